//! What GitHub reads out of a repository's files.

use std::cmp::Reverse;

use ghsim_git::{Entry, Kind, Objects, Oid};

use super::{Language, License, Repo, languages};
use crate::World;

/// Where GitHub looks for a README and other community files, in its order.
const COMMUNITY_FOLDERS: [&str; 3] = [".github", "", "docs"];

#[derive(Debug, Default)]
pub struct Survey {
    pub kilobytes: usize,
    /// With their bytes, the most first.
    pub languages: Vec<(&'static Language, usize)>,
    /// With the path of its file.
    pub license: Option<(String, &'static License)>,
}

impl Survey {
    pub fn language(&self) -> Option<&'static Language> {
        self.languages.first().map(|(language, _)| *language)
    }
}

impl World {
    /// Of the default branch.
    pub fn survey<'w>(&self, repo: &'w Repo) -> &'w Survey {
        repo.survey.get_or_init(|| self.take_survey(repo).unwrap_or_default())
    }

    /// The path of the file in `folder` that has this name in any case and with any extension.
    pub fn file_named(&self, repo: &Repo, commit: Oid, folder: &str, stem: &str) -> Option<String> {
        let objects = self.objects(repo.id).ok()?;
        let files = files_in(objects, commit, folder).into_iter().map(|(name, _)| name);
        let named = files.filter(|name| {
            name.split('.').next().is_some_and(|own| own.eq_ignore_ascii_case(stem))
        });
        let best = named.min_by_key(|name| {
            (name.matches('.').count() > 1, !name.to_lowercase().ends_with(".md"))
        })?;
        Some(format!("{}/{best}", folder.trim_matches('/')).trim_start_matches('/').into())
    }

    /// The path of the README, the code of conduct or the like.
    pub fn community_file(&self, repo: &Repo, commit: Oid, stem: &str) -> Option<String> {
        COMMUNITY_FOLDERS.iter().find_map(|folder| self.file_named(repo, commit, folder, stem))
    }

    /// The licence at a commit, with the path of its file.
    pub fn license_at(&self, repo: &Repo, commit: Oid) -> Option<(String, &'static License)> {
        let mut stems = ["license", "licence", "copying", "unlicense"].into_iter();
        let path = stems.find_map(|stem| self.file_named(repo, commit, "", stem))?;
        let text = self.objects(repo.id).ok()?.file_at(commit, &path)?;
        Some((path, License::of(&String::from_utf8_lossy(text))))
    }

    fn take_survey(&self, repo: &Repo) -> Option<Survey> {
        let (objects, head) = (self.objects(repo.id).ok()?, repo.head()?);
        let (mut bytes, mut languages) = (0, Vec::<(&Language, usize)>::new());
        for (path, entry) in objects.walk(objects.commit(head).ok()?.tree).ok()? {
            let Ok(content) = objects.blob(entry.oid) else { continue };
            bytes += content.len();
            let Some(language) = Language::of(&path).filter(|_| languages::counts(&path)) else {
                continue;
            };
            match languages.iter_mut().find(|(known, _)| known.name == language.name) {
                Some((_, size)) => *size += content.len(),
                None => languages.push((language, content.len())),
            }
        }
        languages.retain(|(_, size)| *size > 0);
        languages.sort_by_key(|(_, size)| Reverse(*size));
        Some(Survey { kilobytes: bytes / 1024, languages, license: self.license_at(repo, head) })
    }
}

/// The files of a folder in a commit, by name.
pub fn files_in(objects: &Objects, commit: Oid, folder: &str) -> Vec<(String, Entry)> {
    let folder = objects.commit(commit).and_then(|commit| objects.entry_at(commit.tree, folder));
    let mut entries =
        folder.ok().flatten().and_then(|folder| objects.tree(folder.oid).ok()).unwrap_or_default();
    entries.retain(|(_, entry)| entry.mode.kind() == Kind::Blob);
    entries
}
