//! Which cases a command line means.

use std::{
    collections::{BTreeSet, HashSet},
    io::ErrorKind,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use ghsim_yaml::{Diagnostic, suggestion};
use ignore::WalkBuilder;

use super::{Suite, git_ref::Checkouts};
use crate::{
    AgentOptions, Case, Error, Result,
    scenario::{Matrix, folder_of, read_file, real_path},
};

const ENDINGS: [&str; 3] = [".scenario.yaml", ".scenario.yml", ".scenario.json"];

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Scenario files, and folders to search. Without any, the current folder.
    pub paths: Vec<PathBuf>,
    /// A case is kept if its name or file holds one of these.
    pub filters: Vec<String>,
    /// Matrix keys and values.
    pub settings: Vec<(String, String)>,
    pub shard: Option<Shard>,
    pub git_ref: Option<String>,
    pub agents: AgentOptions,
}

/// `I/N`: every Nth case, from the Ith on.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

impl Suite {
    /// Reads and checks every scenario, so that a bad file shows before anything runs.
    pub fn load(selection: &Selection) -> Result<Self> {
        let mut checkouts = selection.git_ref.as_deref().map(Checkouts::new);
        let (mut cases, mut bad, mut keys) = (Vec::new(), Vec::new(), BTreeSet::new());
        for file in discover(&selection.paths)? {
            let subject =
                checkouts.as_mut().map(|all| all.subject(&folder_of(&file))).transpose()?;
            let of_file = read_file(&file).and_then(|node| {
                let mut matrix = Matrix::of(&node)?;
                keys.extend(matrix.keys().map(str::to_owned));
                matrix.set(&selection.settings);
                let choices = matrix.choices().into_iter();
                choices
                    .map(|choice| {
                        Case::new(&file, &node, choice, subject.clone())?.cast(&selection.agents)
                    })
                    .collect::<ghsim_yaml::Result<Vec<_>>>()
            });
            match of_file {
                Ok(more) => cases.extend(more.into_iter().flatten()),
                Err(diagnostic) => bad.push(diagnostic),
            }
        }
        if !bad.is_empty() {
            return Err(bad_files(bad));
        }
        if let Some((key, _)) = selection.settings.iter().find(|(key, _)| !keys.contains(key)) {
            let hint = match keys.is_empty() {
                true => "add `matrix` to one".to_owned(),
                false => suggestion(key, keys.iter().map(String::as_str)),
            };
            let error = Diagnostic::new(format!("no scenario has `{key}` in its matrix"));
            return Err(Error::Usage(error.with_hint(hint).to_string()));
        }
        Self::narrow(cases, selection)
    }

    pub(crate) fn narrow(mut cases: Vec<Case>, selection: &Selection) -> Result<Self> {
        cases.retain(|case| {
            let names = [case.id.title(), case.id.file.clone()].map(|name| name.to_lowercase());
            let holds =
                |filter: &String| names.iter().any(|name| name.contains(&filter.to_lowercase()));
            selection.filters.is_empty() || selection.filters.iter().any(holds)
        });
        if cases.is_empty() {
            let filters = selection.filters.join("` or `");
            return Err(Error::Usage(format!(
                "no case has `{filters}` in its name or path; shorten --filter"
            )));
        }
        let mut suite = Self::default();
        for (index, case) in cases.into_iter().enumerate() {
            match selection.shard {
                Some(shard) if index % shard.count + 1 != shard.index => {
                    suite.elsewhere.push(case.id)
                }
                _ => suite.cases.push(Arc::new(case)),
            }
        }
        Ok(suite)
    }
}

/// Many scenarios may share one bad world.
fn bad_files(mut diagnostics: Vec<Diagnostic>) -> Error {
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
    Error::BadFiles(diagnostics)
}

fn discover(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let here = [PathBuf::from(".")];
    let mut files = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        let found = match path.metadata() {
            Ok(metadata) if metadata.is_dir() => search(path)?,
            Ok(_) => vec![path.clone()],
            Err(error) => {
                return Err(Error::Usage(match error.kind() {
                    ErrorKind::NotFound => format!("there is no file or folder {}", path.display()),
                    _ => format!("cannot read {}: {error}", path.display()),
                }));
            }
        };
        if found.is_empty() {
            let folder = if paths.is_empty() { Path::new("this folder") } else { path.as_path() };
            return Err(Error::Usage(format!(
                "there is no scenario under {}; their names end in .scenario.yaml, and `ghsim init` writes one",
                folder.display()
            )));
        }
        files.extend(
            found
                .into_iter()
                .map(|file| file.strip_prefix(".").map_or(file.clone(), Path::to_owned)),
        );
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(real_path(file)));
    Ok(files)
}

fn search(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        ![".git", ".ghsim", "node_modules"].iter().any(|name| entry.file_name() == *name)
    });
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry =
            entry.map_err(|error| Error::Usage(format!("cannot search for scenarios: {error}")))?;
        let name = entry.file_name().to_string_lossy();
        if ENDINGS.iter().any(|ending| name.ends_with(ending)) && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
