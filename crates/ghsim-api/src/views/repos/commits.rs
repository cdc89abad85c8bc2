use ghsim_core::repos::{CommitComment, Repo, Verification, signed_at};
use ghsim_git::{Commit, FileDiff, FileStatus, Oid, Signature};
use jiff::Timestamp;

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    site::escaped,
    views::{reaction_rollup, simple_user},
};

/// Without `stats` and `files`, which only the answer about one commit has.
pub(crate) fn commit(out: &mut Json, repo: &Repo, oid: Oid) {
    let (world, Site { api, web, .. }, name) = (out.world(), out.site(), &repo.full_name);
    let Some(commit) = read(out, repo, oid) else { return };
    out.put("sha", oid);
    out.put("node_id", Kind::Commit.name_in(repo.id, oid));
    out.object("commit", |out| {
        content(out, repo, oid, &commit);
        out.put("comment_count", repo.comments_on_commit(oid).count());
    });
    out.put("url", format_args!("{api}/repos/{name}/commits/{oid}"));
    out.put("html_url", format_args!("{web}/{name}/commit/{oid}"));
    out.put("comments_url", format_args!("{api}/repos/{name}/commits/{oid}/comments"));
    for (key, signature) in [("author", &commit.author), ("committer", &commit.committer)] {
        out.object_or_null(key, world.account_with_email(&signature.email), |out, account| {
            simple_user(out, account.id)
        });
    }
    parents(out, repo, &commit, "commits");
}

pub(crate) fn git_commit(out: &mut Json, repo: &Repo, oid: Oid) {
    let Some(commit) = read(out, repo, oid) else { return };
    out.put("sha", oid);
    out.put("node_id", Kind::Commit.name_in(repo.id, oid));
    out.put("html_url", format_args!("{}/{}/commit/{oid}", out.site().web, repo.full_name));
    content(out, repo, oid, &commit);
    parents(out, repo, &commit, "git/commits");
}

/// A commit as a branch or a tag names it.
pub(crate) fn commit_link(out: &mut Json, repo: &Repo, oid: Oid) {
    out.put("sha", oid);
    out.put("url", format_args!("{}/repos/{}/commits/{oid}", out.site().api, repo.full_name));
}

/// Its URLs lead to the file as the commit `at` has it.
pub(crate) fn diff_entry(out: &mut Json, repo: &Repo, at: Oid, file: &FileDiff) {
    let (Site { api, web, .. }, name) = (out.site(), &repo.full_name);
    let path = escaped(&file.path).to_string().replace('/', "%2F");
    out.put("sha", file.blob);
    out.put("filename", &file.path);
    out.put(
        "status",
        match file.status {
            FileStatus::Added => "added",
            FileStatus::Removed => "removed",
            FileStatus::Modified => "modified",
            FileStatus::Renamed { .. } => "renamed",
        },
    );
    out.put("additions", file.additions);
    out.put("deletions", file.deletions);
    out.put("changes", file.additions + file.deletions);
    out.put("blob_url", format_args!("{web}/{name}/blob/{at}/{path}"));
    out.put("raw_url", format_args!("{web}/{name}/raw/{at}/{path}"));
    out.put("contents_url", format_args!("{api}/repos/{name}/contents/{path}?ref={at}"));
    if let Some(patch) = file.hunks() {
        out.put("patch", patch);
    }
    if let FileStatus::Renamed { from } = &file.status {
        out.put("previous_filename", from);
    }
}

pub(crate) fn commit_comment(
    out: &mut Json,
    repo: &Repo,
    CommitComment { post, place }: &CommitComment,
) {
    let (Site { api, web, .. }, name, id) = (out.site(), &repo.full_name, post.id);
    out.put("url", format_args!("{api}/repos/{name}/comments/{id}"));
    out.put("html_url", format_args!("{web}/{name}/commit/{}#commitcomment-{id}", place.commit));
    out.put("id", id);
    out.put("node_id", Kind::CommitComment.id_in(repo.id, id));
    out.object("user", |out| simple_user(out, post.author));
    out.put("position", place.position);
    out.put("line", place.line);
    out.put("path", &place.path);
    out.put("commit_id", place.commit);
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
    out.body(Some(&post.body));
    out.object("reactions", |out| {
        reaction_rollup(out, post, format_args!("{api}/repos/{name}/comments/{id}"))
    });
}

pub(crate) fn git_user(out: &mut Json, signature: &Signature) {
    out.put("name", &signature.name);
    out.put("email", &signature.email);
    out.put("date", signed_at(signature));
}

pub(super) fn verification(out: &mut Json, repo: &Repo, oid: Oid, made: Timestamp) {
    let (reason, payload, signature) = match out.world().verification(repo.id, oid) {
        Verification::Unsigned => ("unsigned", None, None),
        Verification::ByGitHub { payload } => ("valid", Some(payload), None),
        Verification::UnknownKey { payload, signature } => {
            ("unknown_key", Some(payload), Some(signature))
        }
    };
    out.put("verified", reason == "valid");
    out.put("reason", reason);
    out.put("signature", signature);
    out.put("payload", payload);
    out.put("verified_at", (reason == "valid").then_some(made));
}

fn read(out: &Json, repo: &Repo, oid: Oid) -> Option<Commit> {
    out.world().objects(repo.id).ok()?.commit(oid).ok()
}

fn content(out: &mut Json, repo: &Repo, oid: Oid, commit: &Commit) {
    let (api, name) = (&out.site().api, &repo.full_name);
    out.object("author", |out| git_user(out, &commit.author));
    out.object("committer", |out| git_user(out, &commit.committer));
    out.put("message", commit.message.trim_end());
    out.object("tree", |out| {
        out.put("sha", commit.tree);
        out.put("url", format_args!("{api}/repos/{name}/git/trees/{}", commit.tree));
    });
    out.put("url", format_args!("{api}/repos/{name}/git/commits/{oid}"));
    out.object("verification", |out| verification(out, repo, oid, signed_at(&commit.committer)));
}

fn parents(out: &mut Json, repo: &Repo, commit: &Commit, route: &str) {
    let (Site { api, web, .. }, name) = (out.site(), &repo.full_name);
    out.list("parents", &commit.parents, |out, parent| {
        out.put("sha", parent);
        out.put("url", format_args!("{api}/repos/{name}/{route}/{parent}"));
        out.put("html_url", format_args!("{web}/{name}/commit/{parent}"));
    });
}
