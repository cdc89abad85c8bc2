//! Refs, trees, tags and branches.

use ghsim_core::repos::{Repo, signed_at, tag_ref};
use ghsim_git::{Entry, Kind, Mode, Oid, Tag};

use super::{commit, commit_link, git_user, verification};
use crate::{
    Site,
    json::Json,
    node_id::{self, NodeId},
    site::escaped,
    views::{branch_protection_summary, protection_url},
};

pub(crate) fn git_ref(out: &mut Json, repo: &Repo, name: &str, target: Oid) {
    let object = out.world().objects(repo.id).ok().and_then(|objects| objects.get(target));
    out.put("ref", name);
    out.put("node_id", node_id::Kind::Ref.name_in(repo.id, name));
    out.put(
        "url",
        format_args!("{}/repos/{}/git/{}", out.site().api, repo.full_name, escaped(name)),
    );
    out.object("object", |out| {
        pointer(out, repo, object.map_or(Kind::Commit, |object| object.kind), target)
    });
}

pub(crate) fn object_link(out: &mut Json, repo: &Repo, kind: Kind, oid: Oid) {
    out.put("sha", oid);
    out.put("url", format_args!("{}/repos/{}/git/{kind}s/{oid}", out.site().api, repo.full_name));
}

pub(crate) fn tree_entry(out: &mut Json, repo: &Repo, path: &str, Entry { mode, oid }: Entry) {
    out.put("path", path);
    out.put("mode", format_args!("{:06o}", mode.bits()));
    out.put("type", mode.kind().name());
    if let Some(content) =
        out.world().objects(repo.id).ok().and_then(|objects| objects.blob(oid).ok())
    {
        out.put("size", content.len());
    }
    match mode {
        Mode::Submodule => out.put("sha", oid),
        _ => object_link(out, repo, mode.kind(), oid),
    }
}

pub(crate) fn git_tag(out: &mut Json, repo: &Repo, oid: Oid, tag: &Tag) {
    out.put("node_id", NodeId::of_object(repo.id, Kind::Tag, oid));
    object_link(out, repo, Kind::Tag, oid);
    out.object_or_null("tagger", tag.tagger.as_ref(), git_user);
    out.object("object", |out| pointer(out, repo, tag.target_kind, tag.target));
    out.put("tag", &tag.name);
    out.put("message", &tag.message);
    out.object("verification", |out| {
        verification(out, repo, oid, tag.tagger.as_ref().map(signed_at).unwrap_or_default())
    });
}

pub(crate) fn tag(out: &mut Json, repo: &Repo, name: &str, commit: Oid) {
    let (api, full_name, path) = (&out.site().api, &repo.full_name, escaped(name));
    out.put("name", name);
    out.put("zipball_url", format_args!("{api}/repos/{full_name}/zipball/refs/tags/{path}"));
    out.put("tarball_url", format_args!("{api}/repos/{full_name}/tarball/refs/tags/{path}"));
    out.object("commit", |out| commit_link(out, repo, commit));
    out.put("node_id", node_id::Kind::Ref.name_in(repo.id, tag_ref(name)));
}

pub(crate) fn branch_short(out: &mut Json, repo: &Repo, name: &str, tip: Oid) {
    out.put("name", name);
    out.object("commit", |out| commit_link(out, repo, tip));
    out.put("protected", repo.is_protected(name));
}

pub(crate) fn short_branch(out: &mut Json, repo: &Repo, name: &str, tip: Oid) {
    branch_short(out, repo, name, tip);
    protection(out, repo, name);
}

pub(crate) fn branch_with_protection(out: &mut Json, repo: &Repo, name: &str, tip: Oid) {
    let (Site { api, web, .. }, full_name) = (out.site(), &repo.full_name);
    out.put("name", name);
    out.object("commit", |out| commit(out, repo, tip));
    out.object("_links", |out| {
        out.put("self", format_args!("{api}/repos/{full_name}/branches/{}", escaped(name)));
        out.put("html", format_args!("{web}/{full_name}/tree/{}", escaped(name)));
    });
    out.put("protected", repo.is_protected(name));
    protection(out, repo, name);
}

fn protection(out: &mut Json, repo: &Repo, branch: &str) {
    out.object("protection", |out| branch_protection_summary(out, repo, branch));
    out.put("protection_url", protection_url(out.site(), repo, branch));
}

fn pointer(out: &mut Json, repo: &Repo, kind: Kind, oid: Oid) {
    out.put("type", kind.name());
    object_link(out, repo, kind, oid);
}
