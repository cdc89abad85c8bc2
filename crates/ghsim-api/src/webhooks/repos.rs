use ghsim_core::{
    identity::AccountKind,
    releases::{ReleaseAction, ReleaseChange},
    repos::{Repo, RepoChange},
};
use serde_json::json;

use super::{Webhook, former, former_if_changed, former_text};
use crate::views;

pub(super) fn repository<'e>(repo: &'e Repo, change: &'e RepoChange) -> Vec<Webhook<'e>> {
    let own = |action| Webhook::new("repository", action);
    let of_member = |action, user| {
        Webhook::new("member", action)
            .with_object("member", move |out| views::simple_user(out, user))
    };
    let one = match change {
        RepoChange::Created => own("created"),
        RepoChange::Deleted => own("deleted"),
        RepoChange::Edited { before } => own("edited").with_object("changes", move |out| {
            let now = &repo.settings;
            former_if_changed(out, "default_branch", &before.default_branch, &now.default_branch);
            former_if_changed(out, "description", &before.description, &now.description);
            former_if_changed(out, "homepage", &before.homepage, &now.homepage);
            former_if_changed(out, "topics", json!(before.topics), json!(now.topics));
        }),
        RepoChange::Renamed { from } => own("renamed").with_object("changes", move |out| {
            out.object("repository", |out| former(out, "name", from))
        }),
        RepoChange::Transferred { from } => own("transferred").with_object("changes", move |out| {
            let owner = out.world().account(*from);
            out.object("owner", |out| {
                out.object("from", |out| match owner.kind {
                    AccountKind::Organization => {
                        out.object("organization", |out| views::organization_simple(out, owner))
                    }
                    _ => out.object("user", |out| views::simple_user(out, owner.id)),
                });
            });
        }),
        RepoChange::Archived => own("archived"),
        RepoChange::Unarchived => own("unarchived"),
        // The first is the one that starts workflows.
        RepoChange::Publicized => {
            return vec![Webhook::without_action("public"), own("publicized")];
        }
        RepoChange::Privatized => own("privatized"),
        RepoChange::Forked { fork } => Webhook::without_action("fork").with(move |out| {
            out.object_or_null("forkee", out.world().repo(*fork).ok(), |out, fork| {
                views::repository(out, fork);
                out.put("public", !fork.settings.private);
            });
        }),
        RepoChange::CommitComment { action: "created", comment } => {
            Webhook::new("commit_comment", "created")
                .with_object("comment", move |out| views::commit_comment(out, repo, comment))
        }
        RepoChange::DeployKey { action, key } => Webhook::new("deploy_key", action)
            .with_object("key", move |out| views::deploy_key(out, repo, key)),
        RepoChange::CommitComment { .. }
        | RepoChange::CommitCommentReacted { .. }
        | RepoChange::Autolink { .. }
        | RepoChange::Invitation { .. }
        | RepoChange::TransferRequested { .. }
        | RepoChange::Pages { .. }
        | RepoChange::PagesDeployed { .. }
        | RepoChange::Attested { .. }
        | RepoChange::Attached { .. } => return Vec::new(),
        RepoChange::MemberEdited { user, before, role } => {
            of_member("edited", *user).with_object("changes", move |out| {
                out.object("permission", |out| {
                    out.put("from", <&str>::from(before));
                    out.put("to", <&str>::from(role));
                });
            })
        }
        RepoChange::MemberRemoved { user } => of_member("removed", *user),
        RepoChange::MemberAdded { user, role } => of_member("added", *user).with(move |out| {
            out.object("changes", |out| {
                out.object("permission", |out| out.put("to", <&str>::from(role.basic())));
                out.object("role_name", |out| out.put("to", <&str>::from(role)));
            });
        }),
    };
    vec![one]
}

pub(super) fn release<'e>(repo: &'e Repo, change: &'e ReleaseChange) -> Option<Webhook<'e>> {
    use ReleaseAction::*;
    let release = &*change.release;
    let own = |action| {
        Webhook::new("release", action)
            .with_object("release", move |out| views::release(out, repo, release))
    };
    Some(match &change.action {
        Created => own("created"),
        Published => own("published"),
        Released => own("released"),
        Prereleased => own("prereleased"),
        Unpublished => own("unpublished"),
        Edited { before } => own("edited").with_object("changes", move |out| {
            former_text(out, "name", &before.name, &release.name);
            former_text(out, "body", &before.body, &release.body);
            former_if_changed(out, "tag_name", &before.tag, &release.tag);
        }),
        Deleted => own("deleted"),
        AssetUploaded(_) | AssetEdited(_) | AssetDeleted(_) | Reacted { .. } => return None,
    })
}
