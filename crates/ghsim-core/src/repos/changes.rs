use ghsim_git::Oid;
use serde_json::Value;

use super::{CommitComment, DeployKey, Invitation, Settings};
use crate::{Effect, Event, Id, identity::Role, posts::Emoji};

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
    MemberEdited {
        user: Id,
        before: Role,
        role: Role,
    },
    MemberRemoved {
        user: Id,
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
    /// GitHub sends no webhook for this one and all that follow.
    Autolink {
        action: &'static str,
        prefix: String,
    },
    Invitation {
        action: &'static str,
        invitation: Invitation,
    },
    TransferRequested {
        to: Id,
    },
    Pages {
        action: &'static str,
    },
    PagesDeployed {
        version: String,
    },
    Attested {
        subjects: Vec<String>,
    },
    Attached {
        name: String,
    },
    CommitCommentReacted {
        commit: Oid,
        content: Emoji,
        added: bool,
    },
}

impl RepoChange {
    pub(crate) fn effect(&self, event: &Event) -> Effect {
        let world = &event.world;
        let of_member =
            |name: &str, user: &Id| Effect::new(name).with("member", &*world.account(*user).login);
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
            Self::MemberAdded { user, role } => {
                of_member("member.added", user).with("role", <&str>::from(role))
            }
            Self::MemberEdited { user, role, .. } => {
                of_member("member.edited", user).with("role", <&str>::from(role))
            }
            Self::MemberRemoved { user } => of_member("member.removed", user),
            Self::Invitation { action, invitation: Invitation { invitee, role, .. } } => {
                of_member(&format!("repository_invitation.{action}"), invitee)
                    .with("role", <&str>::from(role))
            }
            Self::TransferRequested { to } => {
                Effect::new("repository.transfer_requested").with("to", &*world.account(*to).login)
            }
            Self::Pages { action } => Effect::new(format!("pages.{action}")),
            Self::PagesDeployed { version } => {
                Effect::new("pages.deployed").with("version", &**version)
            }
            Self::Attached { name } => Effect::new("attachment.uploaded").with("name", &**name),
            Self::Attested { subjects } => {
                Effect::new("attestation.created").with("subjects", subjects.clone())
            }
            Self::CommitCommentReacted { commit, content, added } => {
                Effect::new(if *added { "reaction.created" } else { "reaction.deleted" })
                    .with("sha", commit.to_string())
                    .with("reaction", <&str>::from(content))
            }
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
