use ghsim_core::{checks::Status, repos::Repo};
use ghsim_git::Oid;

use crate::{json::Json, node_id::Kind, views::simple_user};

pub(crate) fn simple_commit_status(out: &mut Json, repo: &Repo, sha: Oid, status: &Status) {
    out.put("url", format_args!("{}/repos/{}/statuses/{sha}", out.site().api, repo.full_name));
    out.put("avatar_url", status_avatar(status));
    out.put("id", status.id);
    out.put("node_id", Kind::StatusContext.id_in(repo.id, status.id));
    out.put("state", <&str>::from(status.state));
    out.put("description", &status.description);
    out.put("target_url", &status.target_url);
    out.put("context", &status.context);
    out.put("created_at", status.created);
    out.put("updated_at", status.created);
}

pub(crate) fn status(out: &mut Json, repo: &Repo, sha: Oid, status: &Status) {
    simple_commit_status(out, repo, sha, status);
    out.object("creator", |out| simple_user(out, status.creator));
}

pub(crate) fn status_avatar(status: &Status) -> String {
    let (kind, id) = status.app.map_or(("u", status.creator), |app| ("in", app));
    format!("https://avatars.githubusercontent.com/{kind}/{id}?v=4")
}
