use ghsim_core::{
    Time,
    repos::{Activity, Autolink, DeployKey, Invitation, Pages, Repo},
};
use ghsim_git::Oid;

use crate::{
    json::{Json, Null},
    node_id::Kind,
    views::{minimal_repository, simple_user},
};

pub(crate) fn deploy_key(out: &mut Json, repo: &Repo, key: &DeployKey) {
    out.put("id", key.id);
    out.put("key", &key.key);
    out.put("url", format_args!("{}/repos/{}/keys/{}", out.site().api, repo.full_name, key.id));
    out.put("title", &key.title);
    out.put("verified", true);
    out.put("created_at", key.created);
    out.put("read_only", key.read_only);
    out.put("last_used", Null);
    out.put("added_by", &out.world().account(key.added_by).login);
    out.put("enabled", true);
}

pub(crate) fn autolink(out: &mut Json, link: &Autolink) {
    out.put("id", link.id);
    out.put("key_prefix", &link.key_prefix);
    out.put("url_template", &link.url_template);
    out.put("is_alphanumeric", link.is_alphanumeric);
}

pub(crate) fn invitation(out: &mut Json, repo: &Repo, invitation: &Invitation, now: Time) {
    let id = invitation.id;
    out.put("id", id);
    out.put("node_id", Kind::RepositoryInvitation.id_in(repo.id, id));
    out.object("repository", |out| minimal_repository(out, repo));
    out.object("invitee", |out| simple_user(out, invitation.invitee));
    out.object("inviter", |out| simple_user(out, invitation.inviter));
    out.put("permissions", <&str>::from(invitation.role));
    out.put("created_at", invitation.created);
    out.put("expired", invitation.is_expired(now));
    out.put("url", format_args!("{}/user/repository_invitations/{id}", out.site().api));
    out.put("html_url", format_args!("{}/{}/invitations", out.site().web, repo.full_name));
}

pub(crate) fn activity(out: &mut Json, repo: &Repo, activity: &Activity) {
    out.put("id", activity.id);
    out.put("node_id", Kind::Activity.id_in(repo.id, activity.id));
    out.put("before", activity.before.unwrap_or(Oid::ZERO));
    out.put("after", activity.after.unwrap_or(Oid::ZERO));
    out.put("ref", &activity.name);
    out.put("timestamp", activity.at);
    out.put("activity_type", <&str>::from(activity.kind));
    out.object("actor", |out| simple_user(out, activity.actor));
}

pub(crate) fn page(out: &mut Json, repo: &Repo, site: &Pages) {
    out.put("url", format_args!("{}/repos/{}/pages", out.site().api, repo.full_name));
    out.put("status", (!site.by_workflow || !site.deployed.is_empty()).then_some("built"));
    out.put("cname", &site.cname);
    out.put("custom_404", false);
    out.put("html_url", out.world().site_url(repo, site));
    out.put("build_type", if site.by_workflow { "workflow" } else { "legacy" });
    out.object("source", |out| {
        out.put("branch", &site.branch);
        out.put("path", &site.path);
    });
    out.put("public", true);
    out.put("protected_domain_state", Null);
    out.put("pending_domain_unverified_at", Null);
    out.put("https_enforced", site.https_enforced);
}
