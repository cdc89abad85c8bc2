use ghsim_core::{
    personal::{Gist, GistFile},
    repos::{Language, signed_at},
};

use crate::{
    json::{Json, Null},
    node_id::Kind,
    site::{GIST_FILES, GISTS, escaped},
    views::simple_user,
};

/// The API gives no more of a file.
pub(crate) const MAX_GIST_TEXT: usize = 1 << 20;

pub(crate) fn base_gist(out: &mut Json, gist: &Gist) {
    common(out, gist, |_, _| {});
}

pub(crate) fn gist_simple(out: &mut Json, gist: &Gist) {
    common(out, gist, |out, file| {
        out.put("truncated", file.text.len() > MAX_GIST_TEXT);
        out.put("content", &file.text[..file.text.floor_char_boundary(MAX_GIST_TEXT)]);
        out.put("encoding", "utf-8");
    });
    if out.is_before_2026() {
        out.list("forks", [(); 0], |_, ()| {});
        out.list("history", gist.revisions(), |out, (oid, commit)| {
            out.object("user", |out| simple_user(out, gist.owner));
            out.put("version", oid);
            out.put("committed_at", signed_at(&commit.committer));
            out.put("url", format_args!("{}/gists/{}/{oid}", out.site().api, gist.name));
        });
    }
}

fn common(out: &mut Json, gist: &Gist, more_of_file: impl Fn(&mut Json, &GistFile)) {
    let (name, login) = (&gist.name, &out.world().account(gist.owner).login);
    let url = format!("{}/gists/{name}", out.site().api);
    out.put("url", &url);
    out.put("forks_url", format_args!("{url}/forks"));
    out.put("commits_url", format_args!("{url}/commits"));
    out.put("id", name);
    out.put("node_id", Kind::Gist.name_in(gist.owner, name));
    out.put("git_pull_url", format_args!("{GISTS}/{name}.git"));
    out.put("git_push_url", format_args!("{GISTS}/{name}.git"));
    out.put("html_url", format_args!("{GISTS}/{login}/{name}"));
    out.object("files", |out| {
        for file in gist.files() {
            out.object_named(&file.name, |out| {
                let (blob, path) = (file.blob, escaped(&file.name));
                out.put("filename", &file.name);
                out.put("type", "text/plain");
                out.put("language", Language::of(&file.name).map_or("Text", |it| it.name));
                out.put("raw_url", format_args!("{GIST_FILES}/{login}/{name}/raw/{blob}/{path}"));
                out.put("size", file.text.len());
                more_of_file(out, &file);
            });
        }
    });
    out.put("public", gist.public);
    out.put("created_at", gist.created);
    out.put("updated_at", gist.updated);
    out.put("description", &gist.description);
    out.put("comments", 0);
    out.put("user", Null);
    out.put("comments_enabled", true);
    out.put("comments_url", format_args!("{url}/comments"));
    out.object("owner", |out| simple_user(out, gist.owner));
    out.put("truncated", false);
}
