use ghsim_git::{Kind, Oid};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::RunChange;
use crate::{
    Change, Error, ErrorKind, Id, Number, Result, Time, Tx, World,
    repos::{RefChange, Repo, RepoChange},
};

const FOLDER: &str = ".github/workflows";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workflow {
    pub id: Id,
    pub name: String,
    pub path: String,
    pub state: WorkflowState,
    /// Its file on the default branch. One that is scripted, or ran only elsewhere, has none.
    pub file: Option<Oid>,
    pub last_run_number: Number,
    pub created: Time,
    pub updated: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WorkflowState {
    Active,
    DisabledManually,
    Deleted,
}

impl Workflow {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    /// The path of the workflow that has this file name.
    pub fn path_of(file_name: &str) -> String {
        format!("{FOLDER}/{file_name}")
    }
}

impl Repo {
    pub fn workflow(&self, id: Id) -> Result<&Workflow> {
        self.actions.workflows.get(&id).ok_or_else(Error::not_found)
    }

    pub fn workflow_at(&self, path: &str) -> Option<&Workflow> {
        self.actions.workflows.values().find(|workflow| workflow.path == path)
    }

    /// The workflow that an id, a file name or a path names.
    pub fn workflow_named(&self, name: &str) -> Result<&Workflow> {
        let mut all = self.actions.workflows.values();
        let found =
            all.find(|w| name.parse() == Ok(w.id) || w.file_name() == name || w.path == name);
        found.ok_or_else(Error::not_found)
    }

    /// Whether events may start the workflow at this path, known or not.
    pub fn is_workflow_enabled(&self, path: &str) -> bool {
        self.workflow_at(path).is_none_or(|known| known.state != WorkflowState::DisabledManually)
    }
}

impl World {
    /// The path and the blob of each workflow file in a commit.
    pub fn workflow_files(&self, repo: Id, commit: Oid) -> Result<Vec<(String, Oid)>> {
        let objects = self.objects(repo)?;
        let folder = objects.entry_at(objects.commit(commit)?.tree, FOLDER)?;
        let Some(folder) = folder.filter(|entry| entry.mode.kind() == Kind::Tree) else {
            return Ok(Vec::new());
        };
        let files = objects.tree(folder.oid)?.into_iter().filter(|(name, entry)| {
            entry.mode.kind() == Kind::Blob && (name.ends_with(".yml") || name.ends_with(".yaml"))
        });
        Ok(files.map(|(name, entry)| (Workflow::path_of(&name), entry.oid)).collect())
    }
}

pub(super) fn parse(file: &[u8]) -> ghsim_workflow::Result<ghsim_workflow::Workflow> {
    ghsim_workflow::Workflow::parse(&String::from_utf8_lossy(file))
}

/// The list of workflows follows the files of the default branch, and the choice of that branch.
pub(super) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let Ok(stored) = tx.world.repo(repo) else { return Ok(()) };
    match change {
        Change::Ref(RefChange::Pushed(update))
            if update.branch() == Some(&stored.settings.default_branch) =>
        {
            tx.discover_workflows(repo)
        }
        Change::Repo(RepoChange::Forked { fork }) => {
            tx.discover_workflows(*fork)?;
            // The workflows that a fork inherits do not run until its owner allows it.
            let fork = tx.repo_mut(*fork)?;
            fork.settings.actions_enabled = fork.actions.workflows.is_empty();
            Ok(())
        }
        Change::Repo(_) => tx.discover_workflows(repo),
        _ => Ok(()),
    }
}

impl Tx {
    pub fn enable_workflow(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_actions_write(repo)?;
        match self.world.repo(repo)?.workflow(id)?.state {
            WorkflowState::Active => Ok(()),
            WorkflowState::Deleted => Err(Error::new(
                ErrorKind::Forbidden,
                "Unable to enable a workflow that is deleted.",
            )),
            WorkflowState::DisabledManually => {
                self.workflow_mut(repo, id)?.state = WorkflowState::Active;
                self.emit(repo, RunChange::WorkflowEnabled(id))
            }
        }
    }

    pub fn disable_workflow(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_actions_write(repo)?;
        let workflow = self.workflow_mut(repo, id)?;
        if workflow.state != WorkflowState::Active {
            let message = "Unable to disable a workflow that is not active.";
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        workflow.state = WorkflowState::DisabledManually;
        self.emit(repo, RunChange::WorkflowDisabled(id))
    }

    /// The workflow at `path`. One that is not yet known gets `name`.
    pub(super) fn register_workflow(&mut self, repo: Id, path: &str, name: &str) -> Result<Id> {
        if let Some(known) = self.world.repo(repo)?.workflow_at(path) {
            return Ok(known.id);
        }
        let id = self.world.new_small_id();
        let workflow = Workflow {
            id,
            name: name.into(),
            path: path.into(),
            state: WorkflowState::Active,
            file: None,
            last_run_number: 0,
            created: self.now,
            updated: self.now,
        };
        self.repo_mut(repo)?.actions.workflows.insert(id, workflow);
        Ok(id)
    }

    fn discover_workflows(&mut self, repo: Id) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let Some(head) = stored.head() else { return Ok(()) };
        let mut files = self.world.workflow_files(repo, head)?;
        let is_gone = |w: &&Workflow| w.file.is_some() && files.iter().all(|(p, _)| *p != w.path);
        let gone: Vec<_> =
            stored.actions.workflows.values().filter(is_gone).map(|w| w.id).collect();
        files.retain(|(path, blob)| stored.workflow_at(path).is_none_or(|w| w.file != Some(*blob)));
        for id in gone {
            let workflow = self.workflow_mut(repo, id)?;
            (workflow.state, workflow.file) = (WorkflowState::Deleted, None);
        }
        for (path, blob) in files {
            let parsed = parse(self.world.objects(repo)?.blob(blob)?);
            let name = parsed.ok().and_then(|parsed| parsed.name).unwrap_or_else(|| path.clone());
            let id = self.register_workflow(repo, &path, &name)?;
            let workflow = self.workflow_mut(repo, id)?;
            (workflow.name, workflow.file) = (name, Some(blob));
            if workflow.state == WorkflowState::Deleted {
                workflow.state = WorkflowState::Active;
            }
        }
        Ok(())
    }

    fn workflow_mut(&mut self, repo: Id, id: Id) -> Result<&mut Workflow> {
        let now = self.now;
        let workflows = &mut self.repo_mut(repo)?.actions.workflows;
        let workflow = workflows.get_mut(&id).ok_or_else(Error::not_found)?;
        workflow.updated = now;
        Ok(workflow)
    }
}
