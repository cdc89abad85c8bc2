//! Markdown whose links stay inside the world.

use base64::{Engine, engine::general_purpose::STANDARD};
use ghsim_core::repos::Repo;
use maud::Markup;

use super::{
    code::Spot,
    parts::code_path,
    view::{View, decoded, escaped},
};
use crate::kit::markdown::{Context, markdown};

const LARGEST_IMAGE: usize = 2 << 20;

struct Prose<'a> {
    view: &'a View,
    repo: &'a Repo,
    /// For a file, its folder.
    folder: Option<&'a Spot>,
}

impl View {
    /// A comment, a review, a summary.
    pub(super) fn prose(&self, repo: &Repo, text: &str) -> Markup {
        markdown(text, &Prose { view: self, repo, folder: None })
    }

    pub(super) fn document(&self, repo: &Repo, folder: &Spot, text: &str) -> Markup {
        markdown(text, &Prose { view: self, repo, folder: Some(folder) })
    }

    /// An address at github.com that names an account of this world leads to the page here.
    pub(super) fn localized(&self, address: &str) -> String {
        let is_ours = |path: &&str| {
            path.split(['/', '#', '?']).next().and_then(|login| self.account_named(login)).is_some()
        };
        let path = address.strip_prefix("https://github.com/").filter(is_ours);
        path.map_or_else(|| address.to_owned(), |path| format!("/{path}"))
    }
}

impl Prose<'_> {
    /// The file that a relative link in a file names.
    fn file(&self, written: &str) -> Option<(&Spot, String)> {
        let is_relative = !written.contains(':') && !written.starts_with("//");
        let folder = self.folder.filter(|_| is_relative)?;
        let written = decoded(written.split(['#', '?']).next().filter(|path| !path.is_empty())?);
        let start = if written.starts_with('/') { "" } else { &folder.path };
        let mut parts = Vec::new();
        for part in start.split('/').chain(written.split('/')) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        Some((folder, parts.join("/")))
    }
}

impl Context for Prose<'_> {
    fn address(&self, written: &str) -> String {
        match self.file(written) {
            Some((folder, path)) => code_path(self.repo, "blob", &folder.revision, &path),
            None => self.view.localized(written),
        }
    }

    fn reference(&self, word: &str) -> Option<String> {
        if self.folder.is_some() {
            return None;
        }
        if let Some(login) = word.strip_prefix('@') {
            return Some(format!("/{}", escaped(&self.view.account_named(login)?.login)));
        }
        let (name, number) = word.split_once('#')?;
        let repo = if name.is_empty() { self.repo } else { self.view.repo_named(name)? };
        let number = number.parse().ok()?;
        let issue = repo.issue(number).map(|issue| issue.web_path(repo));
        issue.or_else(|_| repo.discussion(number).map(|it| it.web_path(repo))).ok()
    }

    fn image(&self, written: &str) -> Option<String> {
        let (folder, path) = self.file(written)?;
        image_data(&path, self.view.objects(self.repo.id).ok()?.file_at(folder.commit, &path)?)
    }

    fn keeps_line_breaks(&self) -> bool {
        self.folder.is_none()
    }
}

/// A picture as a `data:` URL.
pub(super) fn image_data(path: &str, content: &[u8]) -> Option<String> {
    let ending = path.rsplit_once('.')?.1.to_ascii_lowercase().replace("jpg", "jpeg");
    let is_image = ["png", "jpeg", "gif", "webp"].contains(&ending.as_str());
    (is_image && content.len() <= LARGEST_IMAGE)
        .then(|| format!("data:image/{ending};base64,{}", STANDARD.encode(content)))
}
