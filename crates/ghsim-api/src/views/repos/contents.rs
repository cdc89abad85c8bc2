use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::repos::Repo;
use ghsim_git::{Entry, Mode};

use crate::{Site, json::Json, site::escaped, web};

/// In bytes. The JSON of a larger file comes without its content.
pub(crate) const MAX_INLINE_CONTENT: usize = 1 << 20;

/// A file or folder, as it was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub repo: &'a Repo,
    pub revision: &'a str,
    pub path: &'a str,
    pub entry: Entry,
}

/// An item of a folder's list. Every other shape of content adds to it.
pub(crate) fn content_entry(out: &mut Json, spot: Spot<'_>, kind: &str) {
    let Spot { repo, revision, path, entry: Entry { mode, oid } } = spot;
    let (Site { api, web, raw, .. }, name) = (out.site(), &repo.full_name);
    let (at, file) = (escaped(revision), escaped(path));
    let content = out.world().objects(repo.id).ok().and_then(|objects| objects.blob(oid).ok());
    let own = format!("{api}/repos/{name}/contents/{file}?ref={at}");
    let git =
        (mode != Mode::Submodule).then(|| format!("{api}/repos/{name}/git/{}s/{oid}", mode.kind()));
    let html = git.as_ref().map(|_| format!("{web}/{name}/{}/{at}/{file}", mode.kind()));
    let download = content
        .map(|_| web::with_pass(out.scene.viewer, repo, raw, &format!("/{name}/{at}/{file}")));
    out.put("name", path.rsplit('/').next());
    out.put("path", path);
    out.put("sha", oid);
    out.put("size", content.map_or(0, |content| content.len()));
    out.put("url", &own);
    out.put("html_url", &html);
    out.put("git_url", &git);
    out.put("download_url", download);
    out.put("type", kind);
    out.object("_links", |out| {
        out.put("self", own);
        out.put("git", git);
        out.put("html", html);
    });
}

pub(crate) fn content_file(out: &mut Json, spot: Spot<'_>, content: &[u8]) {
    content_entry(out, spot, "file");
    if content.len() > MAX_INLINE_CONTENT {
        out.put("content", "");
        out.put("encoding", "none");
    } else {
        base64_content(out, content);
    }
}

/// In lines of 60 characters, which strict decoders refuse.
pub(crate) fn base64_content(out: &mut Json, content: &[u8]) {
    let mut text = String::with_capacity(content.len() / 45 * 61 + 61);
    for line in content.chunks(45) {
        BASE64_STANDARD.encode_string(line, &mut text);
        text.push('\n');
    }
    out.put("content", text);
    out.put("encoding", "base64");
}
