//! `--ref`: the subject as it was at a commit.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use tempfile::TempDir;

use crate::{Error, Result, Subject};

/// Temporary checkouts of one ref, one for each repository that holds a scenario.
pub(super) struct Checkouts {
    name: String,
    made: Vec<Subject>,
}

impl Checkouts {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), made: vec![] }
    }

    /// The subject of a scenario in `folder`.
    pub(super) fn subject(&mut self, folder: &Path) -> Result<Subject> {
        let refuse = |why: String| Error::Usage(format!("cannot check out `{}`: {why}", self.name));
        let root = git(folder, &["rev-parse", "--show-toplevel"])
            .map_err(|_| refuse(format!("{} is not in a git repository", folder.display())))?;
        let root = PathBuf::from(root);
        let subject = match self.made.iter().find(|subject| subject.repository == root) {
            Some(subject) => subject.clone(),
            None => {
                let subject = self.check_out(root).map_err(refuse)?;
                self.made.push(subject.clone());
                subject
            }
        };
        // The scenario may be younger than the commit.
        let folder = subject.path_of(folder);
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        Ok(subject)
    }

    /// A clone that borrows the objects, since a worktree would leave a record in the repository.
    fn check_out(&self, repository: PathBuf) -> std::result::Result<Subject, String> {
        let wanted = format!("{}^{{commit}}", self.name);
        let commit =
            git(&repository, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])
                .map_err(|_| {
                    format!("{} has no such commit; fetch it first", repository.display())
                })?;
        let folder = TempDir::with_prefix("ghsim-ref-").map_err(|error| error.to_string())?;
        let source = repository.to_string_lossy();
        git(folder.path(), &["clone", "--quiet", "--shared", "--no-checkout", "--", &source, "."])?;
        git(
            folder.path(),
            &["-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--detach", &commit],
        )?;
        Ok(Subject { name: self.name.clone(), commit, repository, checkout: Arc::new(folder) })
    }
}

pub(crate) fn git(folder: &Path, arguments: &[&str]) -> std::result::Result<String, String> {
    let mut command = Command::new("git");
    // Within a git hook these name the user's repository, which a checkout here would then change.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    let output = command.current_dir(folder).args(arguments).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
