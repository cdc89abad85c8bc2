use crate::{
    Effect, Id, Result, Time, Tx, World,
    actions::{self, RunChange, StoreChange},
    alerts::{self, AlertChange},
    checks::{self, CheckChange},
    discussions::{self, DiscussionChange},
    hooks::HookChange,
    identity::Origin,
    issues::{self, IssueChange, LabelChange, MilestoneChange},
    personal::PersonalChange,
    projects::{self, ProjectChange},
    pulls::{self, ProtectionChange, PullChange},
    releases::ReleaseChange,
    repos::{DeploymentChange, RefChange, RepoChange},
    search,
};

/// Something that happened. Effects, webhooks and workflow triggers are all read from these.
#[derive(Clone, Debug)]
pub struct Event {
    pub repo: Id,
    pub change: Change,
    pub actor: Id,
    pub origin: Origin,
    pub at: Time,
    /// GitHub did this in consequence of what was asked.
    pub derived: bool,
    /// The world just after the change, from which a payload is rendered.
    pub world: World,
}

/// Declares [`Change`] with a variant a resource. Each has an `effect` method that names it.
macro_rules! changes {
    ($($variant:ident($change:ty),)*) => {
        #[derive(Clone, Debug)]
        pub enum Change {
            $($variant($change),)*
        }

        $(impl From<$change> for Change {
            fn from(change: $change) -> Self {
                Self::$variant(change)
            }
        })*

        impl Event {
            fn describe(&self) -> Effect {
                match &self.change {
                    $(Change::$variant(change) => change.effect(self),)*
                }
            }
        }
    };
}

changes! {
    Repo(RepoChange),
    Ref(RefChange),
    Release(ReleaseChange),
    Deployment(DeploymentChange),
    Issue(IssueChange),
    Label(LabelChange),
    Milestone(MilestoneChange),
    Discussion(DiscussionChange),
    Alert(AlertChange),
    Project(ProjectChange),
    Pull(PullChange),
    Protection(ProtectionChange),
    Check(CheckChange),
    Run(RunChange),
    Store(StoreChange),
    Hook(HookChange),
    Personal(PersonalChange),
}

impl Change {
    /// What GitHub does in consequence.
    pub(crate) fn follow(&self, tx: &mut Tx, repo: Id) -> Result<()> {
        issues::follow(tx, repo, self)?;
        discussions::follow(tx, repo, self)?;
        alerts::follow(tx, repo, self)?;
        projects::follow(tx, repo, self)?;
        search::follow(tx, repo, self)?;
        pulls::follow(tx, repo, self)?;
        checks::follow(tx, repo, self)?;
        actions::follow(tx, repo, self)
    }
}

impl Event {
    pub fn effect(&self) -> Effect {
        let mut effect = self.describe();
        effect.actor = self.world.account(self.actor).login.clone();
        effect.derived |= self.derived;
        if let Ok(repo) = self.world.repo(self.repo) {
            effect.repo = repo.full_name.clone();
        }
        effect
    }
}
