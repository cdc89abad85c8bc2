//! Which files a run looks at.

use std::{
    collections::HashSet,
    env,
    path::{Path, PathBuf},
};

use ghsim_harness::Config;
use ghsim_yaml::{Diagnostic, Located, Place, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use ignore::WalkBuilder;

/// Other people's code and what a build made, which projects often commit.
const FOREIGN_FOLDERS: [&str; 7] =
    [".git", ".ghsim", ".venv", ".yarn", "dist", "node_modules", "vendor"];

pub(crate) struct Project {
    pub config: Config,
    /// The folder of `ghsim.yaml`, or else of the git repository, or else of the first path.
    pub root: PathBuf,
    /// Whether the paths take in the whole of `root`.
    pub is_whole: bool,
    pub files: Vec<PathBuf>,
    /// What the walk could not enter.
    pub obstacles: Vec<String>,
}

impl Project {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let here = [PathBuf::from(".")];
        let paths = if paths.is_empty() { &here } else { paths };
        let real = paths.iter().map(|path| {
            path.canonicalize().map_err(|error| {
                Diagnostic::new(format!("cannot read {}: {error}", path.display()))
                    .with_hint("name the files or folders to check")
            })
        });
        let real = real.collect::<Result<Vec<_>>>()?;
        let start = real[0].ancestors().find(|folder| folder.is_dir()).unwrap_or(&real[0]);
        let config = Config::find(start)?;
        let has_config =
            |folder: &Path| Config::FILE_NAMES.iter().any(|it| folder.join(it).exists());
        let root = start.ancestors().find(|it| has_config(it) || is_repository(it));
        let root = root.unwrap_or(start).to_owned();
        let is_whole = real.iter().any(|path| root.starts_with(path));
        let mut project = Self { config, root, is_whole, files: Vec::new(), obstacles: Vec::new() };
        let ignored = globs(&project.config.check.ignore)?;
        paths.iter().for_each(|path| project.walk(path, &ignored));
        let mut seen = HashSet::new();
        project.files.retain(|file| seen.insert(file.canonicalize().unwrap_or(file.clone())));
        Ok(project)
    }

    fn walk(&mut self, path: &Path, ignored: &GlobSet) {
        let mut walk = WalkBuilder::new(path);
        walk.hidden(false).require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
        walk.filter_entry(|entry| !FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name));
        for entry in walk.build() {
            match entry {
                Ok(entry) if entry.path().is_file() => {
                    let file = entry.path().strip_prefix(".").unwrap_or(entry.path());
                    if !covers(ignored, &self.within(file)) {
                        self.files.push(file.to_owned());
                    }
                }
                Ok(_) => {}
                Err(error) => self.obstacles.push(error.to_string()),
            }
        }
    }

    /// The path from the root, which patterns are held against.
    pub(crate) fn within(&self, file: &Path) -> PathBuf {
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        real.strip_prefix(&self.root).unwrap_or(&real).to_owned()
    }

    /// Where a finding about no file in particular goes.
    pub(crate) fn place(&self) -> Place {
        let here = env::current_dir().unwrap_or_default();
        let shown = self.root.strip_prefix(here).unwrap_or(&self.root);
        Place::file(if shown.as_os_str().is_empty() { Path::new(".") } else { shown })
    }
}

/// A worktree has a file in place of the folder. Some sandboxes leave an empty `.git` about.
pub(crate) fn is_repository(folder: &Path) -> bool {
    folder.join(".git").is_file() || folder.join(".git/HEAD").is_file()
}

pub(crate) fn globs(patterns: &[Located<String>]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let plain = pattern.trim_start_matches("./").trim_matches('/');
        let glob = GlobBuilder::new(plain).literal_separator(true).build();
        set.add(glob.map_err(|error| pattern.error(error.to_string()))?);
    }
    set.build().map_err(|error| Diagnostic::new(error.to_string()))
}

/// Whether a pattern matches the file or a folder that holds it.
pub(crate) fn covers(patterns: &GlobSet, file: &Path) -> bool {
    file.ancestors().any(|path| !path.as_os_str().is_empty() && patterns.is_match(path))
}
