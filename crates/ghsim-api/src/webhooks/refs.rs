//! `push`, `create` and `delete`.

use std::collections::HashSet;

use ghsim_core::{
    Event,
    identity::{Account, AccountKind},
    repos::{RefChange, RefUpdate, Repo, signed_at},
};
use ghsim_git::{Commit, Objects, Oid, Signature};
use jiff::tz::Offset;
use serde_json::{Value, json};

use super::Webhook;
use crate::{json::Json, site::escaped};

const MAX_COMMITS: usize = 2048;

pub(super) fn of<'e>(
    event: &'e Event,
    repo: &'e Repo,
    change: &'e RefChange,
) -> Option<Webhook<'e>> {
    let of_ref = |event, name: &'e str| {
        let (kind, short) = kind_and_short_name(name)?;
        Some(Webhook::without_action(event).with(move |out| {
            out.put("ref", short);
            out.put("ref_type", kind);
            out.put("pusher_type", "user");
        }))
    };
    match change {
        RefChange::Pushed(update) => push(event, repo, update.clone()),
        RefChange::Created { name } => Some(of_ref("create", name)?.with(move |out| {
            out.put("master_branch", &repo.settings.default_branch);
            out.put("description", &repo.settings.description);
        })),
        RefChange::Deleted { name } => of_ref("delete", name),
    }
}

pub(super) fn push<'e>(event: &'e Event, repo: &'e Repo, update: RefUpdate) -> Option<Webhook<'e>> {
    let short = kind_and_short_name(&update.name)?.1.to_owned();
    let (objects, pusher) = (event.world.objects(repo.id).ok()?, event.world.account(event.actor));
    let push = Push { repo, objects, update, short, pusher };
    Some(Webhook::without_action("push").with(move |out| push.put(out)))
}

/// A push shows its repository in an older form, with two of its times in seconds.
pub(super) fn restyle_repository(event: &Event, payload: &mut Value) {
    let world = &event.world;
    let Ok(repo) = world.repo(event.repo) else { return };
    let (owner, shown) = (world.account(repo.owner), &mut payload["repository"]);
    shown["created_at"] = json!(world.clock.report(repo.created).as_second());
    shown["pushed_at"] = json!(world.clock.report(repo.pushed).as_second());
    shown["master_branch"] = json!(repo.settings.default_branch);
    shown["stargazers"] = shown["stargazers_count"].clone();
    shown["owner"]["name"] = json!(owner.login);
    shown["owner"]["email"] = json!(email(owner));
    if owner.kind == AccountKind::Organization {
        shown["organization"] = json!(owner.login);
    }
}

/// Workflows are not told which files a commit touched.
pub(super) fn drop_file_lists(payload: &mut Value) {
    let drop = |commit: &mut Value| {
        if let Some(commit) = commit.as_object_mut() {
            commit.retain(|key, _| !matches!(key.as_str(), "added" | "removed" | "modified"));
        }
    };
    drop(&mut payload["head_commit"]);
    payload["commits"].as_array_mut().into_iter().flatten().for_each(drop);
}

struct Push<'e> {
    repo: &'e Repo,
    objects: &'e Objects,
    update: RefUpdate,
    short: String,
    pusher: &'e Account,
}

impl Push<'_> {
    fn put(&self, out: &mut Json) {
        let Self { objects, update, .. } = self;
        let head = update.after.map(|after| objects.peel(after));
        let others = || self.repo.branches().filter(|(name, _)| Some(*name) != update.branch());
        let log = |hidden: &[Oid]| {
            head.and_then(|head| objects.log(head, hidden).ok()).unwrap_or_default()
        };
        let known: Vec<_> = others().map(|(_, tip)| tip).chain(update.before).collect();
        let unseen = if update.branch().is_some() { log(&known) } else { Vec::new() };
        let distinct: HashSet<_> = unseen.iter().map(|(oid, _)| *oid).collect();
        let mut commits =
            update.branch().and(update.before).map_or(unseen, |before| log(&[before]));
        commits.truncate(MAX_COMMITS);
        commits.reverse();
        let base = others().find(|(_, tip)| Some(*tip) == update.after);

        out.put("ref", &update.name);
        out.put("before", update.before.unwrap_or(Oid::ZERO));
        out.put("after", update.after.unwrap_or(Oid::ZERO));
        out.object("pusher", |out| {
            out.put("name", &self.pusher.login);
            out.put("email", email(self.pusher));
        });
        out.put("created", update.before.is_none());
        out.put("deleted", update.after.is_none());
        out.put("forced", update.forced);
        out.put("base_ref", base.map(|(name, _)| format!("refs/heads/{name}")));
        out.put(
            "compare",
            format_args!(
                "{}/{}/{}",
                out.site().web,
                self.repo.full_name,
                self.comparison(&commits)
            ),
        );
        out.list("commits", &commits, |out, (oid, commit)| {
            self.commit(out, *oid, commit, distinct.contains(oid))
        });
        let head = head.and_then(|oid| Some((oid, objects.commit(oid).ok()?)));
        out.object_or_null("head_commit", head, |out, (oid, commit)| {
            self.commit(out, oid, &commit, commits.is_empty() || distinct.contains(&oid));
        });
    }

    /// The end of the URL of the page that shows what was pushed.
    fn comparison(&self, commits: &[(Oid, Commit)]) -> String {
        let short = |oid: Oid| format!("{:.12}", oid.to_string());
        let after = short(self.update.after.unwrap_or(Oid::ZERO));
        match (self.update.before, commits) {
            (Some(before), _) => format!("compare/{}...{after}", short(before)),
            (None, []) => format!("compare/{}", escaped(&self.short)),
            (None, [_]) => format!("commit/{after}"),
            (None, [(first, _), ..]) => format!("compare/{}^...{after}", short(*first)),
        }
    }

    fn commit(&self, out: &mut Json, oid: Oid, commit: &Commit, distinct: bool) {
        let parent = commit.parents.first().and_then(|parent| self.objects.commit(*parent).ok());
        let files = self
            .objects
            .changes(parent.map(|parent| parent.tree), Some(commit.tree))
            .unwrap_or_default();
        let paths = |existed, exists| {
            let fitting = files
                .iter()
                .filter(move |file| (file.old.is_some(), file.new.is_some()) == (existed, exists));
            fitting.map(|file| &file.path)
        };
        out.put("id", oid);
        out.put("tree_id", commit.tree);
        out.put("distinct", distinct);
        out.put("message", commit.message.trim_end());
        out.put("timestamp", local_time(&commit.committer));
        out.put("url", format_args!("{}/{}/commit/{oid}", out.site().web, self.repo.full_name));
        out.object("author", |out| person(out, &commit.author));
        out.object("committer", |out| person(out, &commit.committer));
        out.values("added", paths(false, true));
        out.values("removed", paths(true, false));
        out.values("modified", paths(true, true));
    }
}

/// Other refs than branches and tags have no events.
fn kind_and_short_name(name: &str) -> Option<(&'static str, &str)> {
    let branch = name.strip_prefix("refs/heads/").map(|short| ("branch", short));
    branch.or_else(|| name.strip_prefix("refs/tags/").map(|short| ("tag", short)))
}

fn email(account: &Account) -> Option<String> {
    match account.kind {
        AccountKind::User => Some(account.commit_email()),
        AccountKind::Organization | AccountKind::Bot => account.profile.email.clone(),
    }
}

fn person(out: &mut Json, signature: &Signature) {
    out.put("name", &signature.name);
    out.put("email", &signature.email);
    if let Some(account) = out.world().account_with_email(&signature.email) {
        out.put("username", &account.login);
    }
}

/// Unlike the API, a push keeps the zone in which a commit was made.
fn local_time(signature: &Signature) -> String {
    let time = signed_at(signature);
    match Offset::from_seconds(signature.offset_minutes.saturating_mul(60)) {
        Ok(offset) if !offset.is_zero() => time.display_with_offset(offset).to_string(),
        _ => time.to_string(),
    }
}
