//! Skills: putting them where a harness looks, and telling which an agent read.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Component, Path},
};

use globset::Glob;
use ignore::WalkBuilder;

use super::{Harness, transcript::Deeds};
use crate::{evidence::sha256, run::copy_folder};

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) struct Installed {
    pub name: String,
    pub hash: String,
    /// From the workspace.
    pub files: Vec<String>,
}

pub(super) fn is_inside(folder: &str) -> bool {
    Path::new(folder)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Copies a skill's folder into a workspace, where git ignores it. It replaces nothing.
pub(crate) fn install(source: &Path, harness: &Harness, workspace: &Path) -> io::Result<Installed> {
    let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (_, hash) = contents(source)?;
    let there = folder_of(&name, harness, workspace);
    let folder = there.clone().unwrap_or_else(|| format!("{}/{name}", harness.skill_folders()[0]));
    if there.is_none() {
        copy_folder(source, &workspace.join(&folder))?;
        fs::create_dir_all(workspace.join(".git/info"))?;
        let mut exclude = fs::File::options()
            .create(true)
            .append(true)
            .open(workspace.join(".git/info/exclude"))?;
        writeln!(exclude, "/{folder}/")?;
    }
    let (files, installed) = contents(&workspace.join(&folder))?;
    if installed != hash {
        return Err(io::Error::other(format!("the workspace has a different skill at {folder}")));
    }
    Ok(Installed {
        name,
        hash,
        files: files.iter().map(|file| format!("{folder}/{file}")).collect(),
    })
}

/// The files of a folder, and one hash of their names and bytes.
fn contents(folder: &Path) -> io::Result<(Vec<String>, String)> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != ".ghsim");
    let (mut files, mut listing) = (Vec::new(), String::new());
    for entry in walk.build() {
        let entry = entry.map_err(io::Error::other)?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).display();
            listing += &format!("{}  {name}\n", sha256(&fs::read(entry.path())?));
            files.push(name.to_string());
        }
    }
    Ok((files, sha256(listing.as_bytes())))
}

/// Where in the workspace the harness finds this skill.
pub(crate) fn folder_of(name: &str, harness: &Harness, workspace: &Path) -> Option<String> {
    let mut folders = harness.skill_folders().into_iter().map(|folder| format!("{folder}/{name}"));
    folders.find(|folder| workspace.join(folder).join(SKILL_FILE).is_file())
}

/// The skills that the harness finds in the workspace.
pub(crate) fn present(harness: &Harness, workspace: &Path) -> BTreeSet<String> {
    let folders = harness.skill_folders().into_iter();
    let entries =
        folders.flat_map(|folder| fs::read_dir(workspace.join(folder))).flatten().flatten();
    let skills = entries.filter(|entry| entry.path().join(SKILL_FILE).is_file());
    skills.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// Those that a tool loaded, and those whose SKILL.md a tool or a command named, by a glob or not.
pub(crate) fn read(deeds: &Deeds, present: &BTreeSet<String>) -> BTreeSet<String> {
    let mut read: BTreeSet<_> = deeds.skills.iter().cloned().collect();
    for text in deeds.files.iter().chain(&deeds.commands) {
        for (end, _) in text.match_indices(&format!("/{SKILL_FILE}")) {
            let is_border = |c: char| c.is_whitespace() || "/'\"=<".contains(c);
            let name = text[..end].rsplit(is_border).next().unwrap_or_default();
            if !name.contains(['*', '?', '{', '[', '$']) {
                read.insert(name.to_owned());
            } else if let Ok(glob) = Glob::new(name).map(|glob| glob.compile_matcher()) {
                read.extend(present.iter().filter(|skill| glob.is_match(skill)).cloned());
            }
        }
    }
    read
}
