//! For each kind of event: from which commit workflows run, and what their filters see.

use std::sync::Arc;

use ghsim_core::{
    Change, Event, Id,
    actions::{NewRun, RunChange},
    pulls::{Pull, PullAction, PullChange},
    repos::{DeploymentChange, RefChange, RefUpdate, Repo, branch_ref, tag_ref},
};
use ghsim_git::Oid;
use ghsim_workflow::{Workflow, skips_ci};
use serde_json::Value;

/// One of the names under `on`, as it has just happened.
pub(super) struct Occasion {
    pub name: String,
    action: Option<String>,
    /// What `branches` is held against, but for a push.
    branch: Option<String>,
    /// The workflow that a `workflow_run` is about.
    workflow: Option<String>,
    /// Of the pull request that it is about.
    author: Option<Id>,
    changes: Changes,
    /// All of the run but what its workflow decides.
    pub run: NewRun,
}

/// Where the paths for a `paths` filter come from. They are worked out only for a workflow that listens.
enum Changes {
    Unknown,
    Push(RefUpdate),
    Between(Oid, Oid),
}

impl Occasion {
    pub(super) fn all_of(
        event: &Event,
        repo: &Repo,
        payload: &dyn Fn() -> Arc<Value>,
    ) -> Vec<Self> {
        if let Change::Ref(RefChange::Pushed(update)) = &event.change {
            return Self::of_push(event, update).into_iter().collect();
        }
        let effect = event.effect();
        let (name, action) = effect
            .event
            .split_once('.')
            .map_or((&*effect.event, None), |(name, action)| (name, Some(action)));
        let number = effect
            .facts
            .get("number")
            .and_then(Value::as_u64)
            .and_then(|number| number.try_into().ok());
        let on_default =
            || Self::on_ref(event, repo, name, &branch_ref(&repo.settings.default_branch));

        let mut occasions: Vec<_> = match (name, &event.change) {
            ("pull_request" | "pull_request_review" | "pull_request_review_comment", _) => number
                .and_then(|number| repo.pull(number).ok())
                .map(|pull| Self::of_pull(event, repo, name, action, pull))
                .unwrap_or_default(),
            (_, Change::Pull(PullChange { action: PullAction::GroupRequested(group), .. })) => {
                vec![Self {
                    branch: Some(group.base.clone()),
                    ..Self::new(name, &branch_ref(&group.branch), group.sha)
                }]
            }
            ("merge_group", _) => Vec::new(),
            (_, Change::Ref(RefChange::Created { name: git_ref })) => {
                Self::on_ref(event, repo, name, git_ref).into_iter().collect()
            }
            (
                _,
                Change::Deployment(
                    DeploymentChange::Created { id } | DeploymentChange::Reported { id },
                ),
            ) => Self::of_deployment(repo, name, *id).into_iter().collect(),
            ("release", _) => {
                let release = &payload()["release"];
                let tag =
                    release["tag_name"].as_str().filter(|_| release["draft"] != true).map(tag_ref);
                tag.and_then(|tag| Self::on_ref(event, repo, name, &tag).or_else(on_default))
                    .into_iter()
                    .collect()
            }
            // The checks of workflows start no workflows.
            ("check_run" | "check_suite", _)
                if !listens(repo) || payload()[name]["app"]["slug"] == "github-actions" =>
            {
                Vec::new()
            }
            _ => on_default().into_iter().collect(),
        };
        for occasion in &mut occasions {
            occasion.action = action.map(String::from);
            occasion.describe(event, repo, number);
        }
        occasions
    }

    pub(super) fn fires(&self, workflow: &Workflow, event: &Event) -> bool {
        workflow.events().any(|name| name == self.name)
            && workflow.fires_on(&ghsim_workflow::Event {
                name: &self.name,
                action: self.action.as_deref(),
                git_ref: Some(&self.run.git_ref),
                branch: self.branch.as_deref(),
                changed_paths: self.changed_paths(event).as_deref(),
                workflow: self.workflow.as_deref(),
            })
    }

    pub(super) fn is_new_code(&self) -> bool {
        self.name == "pull_request"
            && matches!(self.action.as_deref(), Some("opened" | "synchronize" | "reopened"))
    }

    /// Whether it would run a fork's code on the word of someone whom the repository does not trust.
    pub(super) fn is_strangers(&self, event: &Event, repo: &Repo) -> bool {
        let author = self.author.filter(|_| self.name != "pull_request_target");
        self.run.head_repo.is_some_and(|head| head != repo.id)
            && author.is_some_and(|author| {
                [author, event.actor]
                    .into_iter()
                    .any(|account| event.world.needs_approval_from_fork(repo, account))
            })
    }

    fn new(name: &str, git_ref: &str, sha: Oid) -> Self {
        let run = NewRun::on_ref("", name, git_ref, sha);
        Self {
            name: name.into(),
            action: None,
            branch: None,
            workflow: None,
            author: None,
            changes: Changes::Unknown,
            run,
        }
    }

    fn on_ref(event: &Event, repo: &Repo, name: &str, git_ref: &str) -> Option<Self> {
        Some(Self::new(name, git_ref, event.world.resolve_commit(repo, git_ref)?))
    }

    /// Deleting a ref starts no `push` workflow: there is no commit to take one from.
    fn of_push(event: &Event, update: &RefUpdate) -> Option<Self> {
        let sha = event.world.objects(event.repo).ok()?.peel(update.after?);
        let changes = if update.branch().is_some() {
            Changes::Push(update.clone())
        } else {
            Changes::Unknown
        };
        (!is_skipped(event, sha)).then(|| Self { changes, ..Self::new("push", &update.name, sha) })
    }

    /// The deployment that a job's environment makes starts nothing. One of a bare SHA has no ref.
    fn of_deployment(repo: &Repo, name: &str, id: Id) -> Option<Self> {
        let deployment = repo.deployment(id).ok().filter(|_| repo.run_behind(id).is_none())?;
        let revision = &deployment.order.revision;
        let mut names = [revision.clone(), branch_ref(revision), tag_ref(revision)].into_iter();
        let git_ref = names.find(|name| repo.refs.contains_key(name)).unwrap_or_default();
        Some(Self::new(name, &git_ref, deployment.sha))
    }

    fn of_pull(
        event: &Event,
        repo: &Repo,
        name: &str,
        action: Option<&str>,
        pull: &Pull,
    ) -> Vec<Self> {
        // With a conflict there is no merge to run on.
        let own = match pull.merged {
            Some(merged) if action == Some("closed") => {
                Some(Self::new(name, &branch_ref(&pull.base.branch), merged))
            }
            _ => pull
                .test_merge
                .map(|merge| Self::new(name, &format!("refs/pull/{}/merge", pull.number), merge)),
        };
        let own = own.filter(|_| name != "pull_request" || !is_skipped(event, pull.head.sha));
        let default_branch = branch_ref(&repo.settings.default_branch);
        let target = Self::on_ref(event, repo, "pull_request_target", &default_branch)
            .filter(|_| name == "pull_request");
        let about_head = |occasion: Self| Self {
            author: repo.issue(pull.number).ok().map(|issue| issue.post.author),
            branch: Some(pull.base.branch.clone()),
            changes: Changes::Between(pull.merge_base, pull.head.sha),
            run: NewRun {
                sha: pull.head.sha,
                branch: pull.head.branch.clone(),
                head_repo: Some(pull.head.repo),
                ..occasion.run
            },
            ..occasion
        };
        own.into_iter().chain(target).map(about_head).collect()
    }

    fn describe(&mut self, event: &Event, repo: &Repo, number: Option<ghsim_core::Number>) {
        match &event.change {
            Change::Run(RunChange::RepositoryDispatched { event_type, .. }) => {
                (self.action, self.run.title) =
                    (Some(event_type.clone()), Some(event_type.clone()));
            }
            Change::Run(
                RunChange::Requested(run) | RunChange::InProgress(run) | RunChange::Completed(run),
            ) => {
                (self.workflow, self.branch) =
                    repo.run(*run).ok().map(|run| (run.name.clone(), run.branch.clone())).unzip();
            }
            Change::Discussion(change) => self.run.title = Some(change.discussion.title.clone()),
            _ if self.name.starts_with("issue") || self.name.starts_with("pull_request") => {
                self.run.title = number
                    .and_then(|number| repo.issue(number).ok())
                    .map(|issue| issue.title.clone());
            }
            _ => {}
        }
    }

    fn changed_paths(&self, event: &Event) -> Option<Vec<String>> {
        let objects = event.world.objects(event.repo).ok()?;
        let tree = |commit: &Oid| objects.commit(*commit).ok().map(|commit| commit.tree);
        let changes = match &self.changes {
            Changes::Unknown => return None,
            Changes::Push(update) => {
                update.changes(event.world.repo(event.repo).ok()?, objects).ok()?
            }
            Changes::Between(old, new) => objects.changes(tree(old), tree(new)).ok()?,
        };
        Some(changes.into_iter().map(|change| change.path).collect())
    }
}

fn listens(repo: &Repo) -> bool {
    repo.actions.workflows.values().any(|workflow| workflow.file.is_some())
}

fn is_skipped(event: &Event, head: Oid) -> bool {
    event
        .world
        .objects(event.repo)
        .is_ok_and(|objects| objects.commit(head).is_ok_and(|commit| skips_ci(&commit.message)))
}
