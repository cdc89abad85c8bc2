use bytes::Bytes;
use ghsim_core::{
    Error, ErrorKind, Result,
    repos::{Authorship, FileWrite, submodules},
};
use ghsim_git::{Entry, Mode, Oid};
use http::StatusCode;
use serde::Deserialize;

use super::objects::{Signer, decode, raw};
use crate::{
    exchange::response,
    json::Json,
    markdown,
    rest::{Call, Reply},
    views::{self, Spot},
};

const MAX_FOLDER: usize = 1000;

pub(super) fn get(call: &mut Call) -> Reply {
    let commit = commit(call)?;
    let spot = find(call, commit, call.param("path").trim_matches('/'))?;
    let objects = call.tx.world.objects(spot.repo.id)?;
    match spot.entry.mode {
        Mode::Tree => folder(call, spot),
        Mode::File | Mode::Executable => file(call, spot, |_| {}),
        Mode::Submodule => {
            let module =
                submodules(objects, commit).into_iter().find(|module| module.path == spot.path);
            call.ok(|out| {
                views::content_entry(out, spot, "submodule");
                out.put("submodule_git_url", module.map(|module| module.url).unwrap_or_default());
            })
        }
        Mode::Symlink => {
            let target = String::from_utf8_lossy(objects.blob(spot.entry.oid)?);
            let path = follow(spot.path, &target).unwrap_or_default();
            match find(call, commit, &path) {
                Ok(
                    found @ Spot {
                        entry: Entry { mode: Mode::File | Mode::Executable, .. }, ..
                    },
                ) => file(call, found, |_| {}),
                _ if call.accepts("raw") => file(call, spot, |_| {}),
                _ => call.ok(|out| {
                    views::content_entry(out, spot, "symlink");
                    out.put("target", &*target);
                }),
            }
        }
    }
}

pub(super) fn readme(call: &mut Call) -> Reply {
    let (world, repo, commit) = (&call.tx.world, call.repo()?, commit(call)?);
    let path = match call.param("dir") {
        "" => world.community_file(repo, commit, "readme"),
        folder => world.file_named(repo, commit, folder, "readme"),
    };
    file(call, find(call, commit, &path.ok_or_else(Error::not_found)?)?, |_| {})
}

pub(super) fn license(call: &mut Call) -> Reply {
    let commit = commit(call)?;
    let (path, license) =
        call.tx.world.license_at(call.repo()?, commit).ok_or_else(Error::not_found)?;
    file(call, find(call, commit, &path)?, |out| {
        out.object("license", |out| views::license_simple(out, license))
    })
}

/// Creates, updates or deletes: only a deletion has no `content`.
pub(super) fn write(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        message: String,
        content: Option<String>,
        sha: Option<String>,
        branch: Option<String>,
        committer: Option<Signer>,
        author: Option<Signer>,
    }
    let Body { message, content, sha, branch, committer, author } = call.body()?;
    let content = content.filter(|_| call.request.method != http::Method::DELETE);
    let content = content
        .map(|text| decode(&text).ok_or_else(|| Error::invalid("content is not valid Base64")))
        .transpose()?;
    let committer = Signer::signature(committer, call)?;
    let authorship = Authorship {
        author: Signer::signature(author, call)?.or(committer.clone()),
        committer,
        signature: None,
    };
    let (path, branch) =
        (call.param("path").to_owned(), branch.filter(|branch| !branch.is_empty()));
    let write = FileWrite { path, content, sha, branch: branch.clone(), message, authorship };
    let (commit, is_new) = call.tx.write_file(call.repo()?.id, write)?;

    let repo = call.repo()?;
    let revision = branch.as_ref().unwrap_or(&repo.settings.default_branch);
    let spot = find(call, commit, call.param("path")).ok().map(|spot| Spot { revision, ..spot });
    call.reply(if is_new { StatusCode::CREATED } else { StatusCode::OK }, |out| {
        out.object_or_null("content", spot, |out, spot| views::content_entry(out, spot, "file"));
        out.object("commit", |out| views::git_commit(out, repo, commit));
    })
}

/// The one that `ref` names.
fn commit(call: &Call) -> Result<Oid> {
    let (repo, revision) = (call.repo()?, call.query("ref").unwrap_or("HEAD"));
    call.tx.world.resolve_commit(repo, revision).ok_or_else(|| match repo.is_empty() {
        true => Error::new(ErrorKind::NotFound, "This repository is empty."),
        false => Error::new(ErrorKind::NotFound, format!("No commit found for the ref {revision}")),
    })
}

fn find<'a>(call: &'a Call, commit: Oid, path: &'a str) -> Result<Spot<'a>> {
    let repo = call.repo()?;
    let objects = call.tx.world.objects(repo.id)?;
    // Clients ask for the root as `.`, and for files as `./name`.
    let path = if path == "." { "" } else { path.trim_start_matches("./") };
    let entry =
        objects.entry_at(objects.commit(commit)?.tree, path)?.ok_or_else(Error::not_found)?;
    Ok(Spot {
        repo,
        revision: call.query("ref").unwrap_or(&repo.settings.default_branch),
        path,
        entry,
    })
}

/// In the media type that is asked for. `more` adds to the JSON.
fn file(call: &Call, spot: Spot<'_>, more: impl FnOnce(&mut Json)) -> Reply {
    let content = call.tx.world.objects(spot.repo.id)?.blob(spot.entry.oid)?;
    if call.accepts("raw") {
        return Ok(raw(content));
    }
    if call.accepts("html") {
        return html(spot.path, content);
    }
    call.ok(|out| {
        views::content_file(out, spot, content);
        more(out);
    })
}

fn html(path: &str, content: &Bytes) -> Reply {
    if content.len() > views::MAX_INLINE_CONTENT {
        let refusal = Error::field("Blob", "data", "too_large");
        return Err(Error {
            kind: ErrorKind::Forbidden,
            message: "This API returns blobs up to 1 MB in size.".into(),
            ..refusal
        });
    }
    let (text, name) = (String::from_utf8_lossy(content), path.to_lowercase());
    let (class, inner) = if name.ends_with(".md") || name.ends_with(".markdown") {
        (
            "md",
            format!(
                "<article class=\"markdown-body entry-content container-lg\" itemprop=\"text\">{}</article>",
                markdown::html(&text)
            ),
        )
    } else {
        ("", format!("<div class=\"plain\"><pre>{}</pre></div>", markdown::escaped(&text)))
    };
    let page = format!(
        "<div id=\"file\" class=\"{class}\" data-path=\"{}\">{inner}</div>",
        markdown::escaped(path)
    );
    Ok(response(StatusCode::OK, "application/vnd.github.html; charset=utf-8", page))
}

fn folder(call: &Call, spot: Spot<'_>) -> Reply {
    let entries =
        call.tx.world.objects(spot.repo.id)?.tree(spot.entry.oid)?.into_iter().take(MAX_FOLDER);
    let item = |out: &mut Json, (name, entry): (String, Entry)| {
        let kind = match entry.mode {
            Mode::Tree => "dir",
            Mode::Symlink => "symlink",
            Mode::Submodule if !out.is_before_2026() => "submodule",
            _ => "file",
        };
        let path = format!("{}/{name}", spot.path);
        views::content_entry(out, Spot { path: path.trim_start_matches('/'), entry, ..spot }, kind);
    };
    if !call.accepts("object") {
        return call.whole_list(entries, item);
    }
    call.ok(|out| {
        views::content_entry(out, spot, "dir");
        out.list("entries", entries, item);
    })
}

/// The path at which a link's target lies, unless it leaves the repository.
fn follow(link: &str, target: &str) -> Option<String> {
    let mut path: Vec<_> = link.split('/').collect();
    path.pop().filter(|_| !target.starts_with('/'))?;
    for name in target.split('/') {
        match name {
            "" | "." => {}
            ".." => path.truncate(path.len().checked_sub(1)?),
            name => path.push(name),
        }
    }
    Some(path.join("/"))
}
