//! The API's code search, which is GitHub's older one: words and no patterns.

use ghsim_git::Oid;

use super::{
    Query, Words,
    filter::{Meaning, Vocabulary, count, test},
};
use crate::{
    Result, Tx,
    identity::{Level, Permission},
    repos::Repo,
};

/// Larger files are not indexed.
const MAX_FILE: usize = 384 * 1024;

pub struct FoundFile<'w> {
    pub repo: &'w Repo,
    pub commit: Oid,
    pub path: String,
    pub blob: Oid,
    pub text: &'w str,
}

impl FoundFile<'_> {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }
}

impl Tx {
    /// Only the default branches of repositories that are neither forks nor archived are searched.
    pub fn search_code(&self, query: &Query) -> Result<Vec<FoundFile<'_>>> {
        self.me()?;
        let (in_file, in_path) = (query.looks_in("file", true), query.looks_in("path", false));
        let vocabulary = Vocabulary::<FoundFile> {
            text: &|words| {
                Box::new(move |file| {
                    (in_file && words.are_in(file.text)) || (in_path && words.are_in(&file.path))
                })
            },
            qualifier: &|key, value| self.file_qualifier(key, value),
            unbuilt: &["fork"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let is_indexed = |repo: &&Repo| repo.parent.is_none() && !repo.settings.archived;
        let mut found = Vec::new();
        for repo in self.searchable_repos().filter(is_indexed) {
            let Some(commit) =
                repo.head().filter(|_| self.token_allows(repo, Permission::Contents, Level::Read))
            else {
                continue;
            };
            let objects = self.world.objects(repo.id)?;
            let files = objects.walk(objects.commit(commit)?.tree)?.into_iter().filter_map(
                |(path, entry)| {
                    let text = str::from_utf8(
                        objects.blob(entry.oid).ok().filter(|data| data.len() < MAX_FILE)?,
                    )
                    .ok()?;
                    Some(FoundFile { repo, commit, path, blob: entry.oid, text })
                },
            );
            found.extend(files.filter(|file| holds(file)));
        }
        Ok(found)
    }

    fn file_qualifier<'w>(&'w self, key: &str, value: &str) -> Meaning<'w, FoundFile<'w>> {
        let (words, trimmed) = (Words::new(value), value.trim_matches(['/', '.']).to_owned());
        match (key, value) {
            ("filename", _) => test(move |file: &FoundFile| words.are_in(file.name())),
            ("extension", _) => {
                test(move |file: &FoundFile| file.name().ends_with(&format!(".{trimmed}")))
            }
            ("path", "/") => test(|file: &FoundFile| !file.path.contains('/')),
            ("path", _) => {
                let folder = format!("/{}/", value.trim_matches('/'));
                test(move |file: &FoundFile| format!("/{}", file.path).contains(&folder))
            }
            ("language", _) => {
                let wanted = value.to_owned();
                test(move |file: &FoundFile| {
                    crate::repos::Language::of(&file.path)
                        .is_some_and(|own| own.name.eq_ignore_ascii_case(&wanted))
                })
            }
            ("size", _) => count(value, |file: &FoundFile| file.text.len()),
            _ => self.place_qualifier(key, value, |file| file.repo),
        }
    }
}
