use serde_json::Value;

use super::{CommitComment, DeployKey, Settings};
use crate::{Effect, Event, Id, identity::Role};

#[derive(Clone, Debug)]
pub enum RepoChange {
    Created,
    /// Its event alone holds the world just before the change, so that the repository can be read.
    Deleted,
    Edited {
        before: Box<Settings>,
    },
    Renamed {
        from: String,
    },
    Transferred {
        from: Id,
    },
    Archived,
    Unarchived,
    Publicized,
    Privatized,
    Forked {
        fork: Id,
    },
    MemberAdded {
        user: Id,
        role: Role,
    },
    /// GitHub sends a webhook only for `created`.
    CommitComment {
        action: &'static str,
        comment: Box<CommitComment>,
    },
    DeployKey {
        action: &'static str,
        key: DeployKey,
    },
    /// GitHub sends no webhook for this.
    Autolink {
        action: &'static str,
        prefix: String,
    },
}

impl RepoChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let world = &event.world;
        match self {
            Self::Created => Effect::new("repository.created"),
            Self::Deleted => Effect::new("repository.deleted"),
            Self::Edited { before } => {
                let now = world.repo(event.repo).map_or(&**before, |repo| &repo.settings);
                Effect::new("repository.edited").with("settings", differences(before, now))
            }
            Self::Renamed { from } => Effect::new("repository.renamed").with("from", &**from),
            Self::Transferred { from } => {
                Effect::new("repository.transferred").with("from", &*world.account(*from).login)
            }
            Self::Archived => Effect::new("repository.archived"),
            Self::Unarchived => Effect::new("repository.unarchived"),
            Self::Publicized => Effect::new("repository.publicized"),
            Self::Privatized => Effect::new("repository.privatized"),
            Self::Forked { fork } => {
                Effect::new("fork").with("forkee", world.repo(*fork).ok().map(|r| &*r.full_name))
            }
            Self::CommitComment { action, comment } => {
                Effect::new(format!("commit_comment.{action}"))
                    .with("sha", comment.place.commit.to_string())
                    .with_body(world, &comment.post.body)
            }
            Self::DeployKey { action, key } => {
                Effect::new(format!("deploy_key.{action}")).with("title", &*key.title)
            }
            Self::Autolink { action, prefix } => {
                Effect::new(format!("autolink.{action}")).with("key_prefix", &**prefix)
            }
            Self::MemberAdded { user, role } => Effect::new("member.added")
                .with("member", &*world.account(*user).login)
                .with("role", <&str>::from(role)),
        }
    }
}

/// The settings that changed, with their new values.
fn differences(before: &Settings, now: &Settings) -> Value {
    let [before, mut now] =
        [before, now].map(|settings| serde_json::to_value(settings).unwrap_or_default());
    if let Some(now) = now.as_object_mut() {
        now.retain(|key, value| before.get(key) != Some(value));
    }
    now
}
