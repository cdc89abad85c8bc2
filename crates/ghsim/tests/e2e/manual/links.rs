use std::{
    fs,
    path::{Path, PathBuf},
};

use super::root;

fn pages_in(folder: &Path, pages: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if name.ends_with(".md") {
            pages.push(path);
        } else if path.is_dir()
            && !name.starts_with('.')
            && !matches!(&*name, "target" | "node_modules")
        {
            pages_in(&path, pages);
        }
    }
}

/// The page without its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
    heading
        .trim_start_matches('#')
        .trim()
        .to_lowercase()
        .chars()
        .filter(is_kept)
        .collect::<String>()
        .replace(' ', "-")
}

#[test]
fn every_link_within_the_repository_leads_somewhere() {
    let mut pages = vec![root().join("README.md"), root().join("CONTRIBUTING.md")];
    ["docs", "examples"].iter().for_each(|folder| pages_in(&root().join(folder), &mut pages));
    let mut broken = Vec::new();
    for page in pages {
        let outside_code: String = prose(&page).split('`').step_by(2).collect();
        let links = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains(':')) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                prose(&target).lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            if !(target.exists() && (wanted.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
