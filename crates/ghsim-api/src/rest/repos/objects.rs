//! Blobs, trees, commits and tags, as git holds them.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use bytes::Bytes;
use ghsim_core::{
    Error, Result,
    repos::{Authorship, TreeEdit},
};
use ghsim_git::{Entry, Kind, Mode, Oid, Signature, Tag};
use http::StatusCode;
use jiff::fmt::temporal::Pieces;
use serde::Deserialize;

use crate::{
    Response,
    exchange::response,
    node_id::NodeId,
    rest::{Call, Reply, call::nullable},
    views,
};

const MAX_TREE_ENTRIES: usize = 100_000;
const MAX_TREE_BYTES: usize = 7 << 20;

/// An author, committer or tagger in a request.
#[derive(Deserialize)]
pub(super) struct Signer {
    name: Option<String>,
    email: Option<String>,
    date: Option<String>,
}

impl Signer {
    pub(super) fn signature(signer: Option<Self>, call: &Call) -> Result<Option<Signature>> {
        let (name, email, date) = match signer {
            None => return Ok(None),
            Some(Self { name: Some(name), email: Some(email), date }) => (name, email, date),
            Some(Self { name, email, .. }) => {
                let missing = match (name, email) {
                    (None, None) => "\"email\", \"name\" weren't",
                    (None, _) => "\"name\" wasn't",
                    _ => "\"email\" wasn't",
                };
                return Err(Error::invalid(format!("Invalid request.\n\n{missing} supplied.")));
            }
        };
        let mut signature = Signature { name, email, ..call.tx.signature(call.tx.me()?) };
        if let Some(date) = date {
            let time = call.time(&date).ok_or_else(|| {
                Error::invalid(format!("Invalid request.\n\n{date} is not a valid date-time."))
            })?;
            let offset = Pieces::parse(&date).ok().and_then(|pieces| pieces.to_numeric_offset());
            signature.seconds = call.tx.world.clock.report(time).as_second();
            signature.offset_minutes = offset.map_or(0, |offset| offset.seconds() / 60);
        }
        Ok(Some(signature))
    }
}

pub(super) fn get_blob(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    repo.require_content()?;
    let oid = full_sha("sha", call.param("file_sha"))?;
    let content = call.tx.world.objects(repo.id)?.blob(oid)?;
    if call.accepts("raw") {
        return Ok(raw(content));
    }
    call.ok(|out| {
        views::object_link(out, repo, Kind::Blob, oid);
        out.put("node_id", NodeId::of_object(repo.id, Kind::Blob, oid));
        out.put("size", content.len());
        views::base64_content(out, content);
    })
}

pub(super) fn create_blob(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        content: String,
        encoding: Option<String>,
    }
    let Body { content, encoding } = call.body()?;
    let content = match encoding.map(|name| name.to_lowercase()).as_deref() {
        None | Some("utf-8" | "utf8") => content.into(),
        Some("base64") => {
            decode(&content).ok_or_else(|| Error::invalid("content is not valid Base64"))?
        }
        Some(_) => return Err(Error::invalid("encoding must be 'utf-8' or 'base64'")),
    };
    let oid = call.tx.create_blob(call.repo()?.id, content)?;
    let repo = call.repo()?;
    call.created(|out| views::object_link(out, repo, Kind::Blob, oid))
}

pub(super) fn get_tree(call: &mut Call) -> Reply {
    let (world, repo, name) = (&call.tx.world, call.repo()?, call.param("tree_sha"));
    repo.require_content()?;
    let tree = world.resolve_tree(repo, name).ok_or_else(Error::not_found)?;
    // Asked by a commit or a branch, GitHub answers with the commit's SHA.
    let shown = world.resolve_commit(repo, name).unwrap_or(tree);
    show_tree(call, StatusCode::OK, tree, shown, call.query("recursive").is_some())
}

pub(super) fn create_tree(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        tree: Vec<Item>,
        base_tree: Option<String>,
    }
    let Body { tree, base_tree } = call.body()?;
    let edits = tree.into_iter().map(Item::edit).collect::<Result<_>>()?;
    let tree = call.tx.create_tree(
        call.repo()?.id,
        base_tree.as_deref().filter(|base| !base.is_empty()),
        edits,
    )?;
    show_tree(call, StatusCode::CREATED, tree, tree, false)
}

#[derive(Deserialize)]
struct Item {
    path: Option<String>,
    mode: Option<String>,
    r#type: Option<Kind>,
    #[serde(default, deserialize_with = "nullable")]
    sha: Option<Option<String>>,
    content: Option<String>,
}

impl Item {
    fn edit(self) -> Result<(String, TreeEdit)> {
        let path = self.path.ok_or_else(|| Error::invalid("Must supply a valid tree.path"))?;
        let mode = self.mode.and_then(|mode| Mode::from_bits(u32::from_str_radix(&mode, 8).ok()?));
        let mode = mode.ok_or_else(|| Error::invalid("Must supply a valid tree.mode"))?;
        let edit = match (self.sha, self.content) {
            (Some(None), None) => TreeEdit::Remove,
            _ if self.r#type.is_some_and(|kind| kind != mode.kind()) => {
                return Err(Error::invalid("Must supply a valid tree.type"));
            }
            (Some(Some(sha)), None) => {
                let invalid =
                    |_| Error::invalid(format!("tree.sha {sha} is not a valid {}", mode.kind()));
                TreeEdit::Point(Entry { mode, oid: sha.parse().map_err(invalid)? })
            }
            (None | Some(None), Some(content)) if mode.kind() == Kind::Blob => {
                TreeEdit::Write(mode, content.into())
            }
            _ => {
                return Err(Error::invalid(
                    "Must supply either tree.sha or tree.content. Request will be rejected if both are present.",
                ));
            }
        };
        Ok((path, edit))
    }
}

pub(super) fn get_commit(call: &mut Call) -> Reply {
    let (repo, oid) = (call.repo()?, named_object(call, "commit_sha")?);
    call.tx.world.objects(repo.id)?.commit(oid)?;
    call.ok(|out| views::git_commit(out, repo, oid))
}

pub(super) fn create_commit(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        message: String,
        tree: String,
        parents: Option<Vec<String>>,
        author: Option<Signer>,
        committer: Option<Signer>,
        signature: Option<String>,
    }
    let Body { message, tree, parents, author, committer, signature } = call.body()?;
    let parents =
        parents.iter().flatten().map(|sha| full_sha("parents", sha)).collect::<Result<_>>()?;
    let author = Signer::signature(author, call)?;
    let authorship = Authorship {
        committer: Signer::signature(committer, call)?.or(author.clone()),
        author,
        signature,
    };
    let oid = call.tx.create_commit(
        call.repo()?.id,
        full_sha("tree", &tree)?,
        parents,
        message,
        authorship,
    )?;
    let repo = call.repo()?;
    call.created(|out| views::git_commit(out, repo, oid))
}

pub(super) fn get_tag(call: &mut Call) -> Reply {
    show_tag(call, StatusCode::OK, named_object(call, "tag_sha")?)
}

pub(super) fn create_tag(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        tag: String,
        message: String,
        object: String,
        r#type: Kind,
        tagger: Option<Signer>,
    }
    let Body { tag: name, message, object, r#type: target_kind, tagger } = call.body()?;
    let tag = Tag {
        target: full_sha("object", &object)?,
        target_kind,
        name,
        tagger: Signer::signature(tagger, call)?,
        message,
    };
    let oid = call.tx.create_tag_object(call.repo()?.id, tag)?;
    show_tag(call, StatusCode::CREATED, oid)
}

pub(super) fn full_sha(parameter: &str, text: &str) -> Result<Oid> {
    let invalid = |_| {
        Error::invalid(format!(
            "The {parameter} parameter must be exactly 40 characters and contain only [0-9a-f]."
        ))
    };
    text.parse().map_err(invalid)
}

/// GitHub takes line breaks, as its own answers have them, and missing padding.
pub(super) fn decode(base64: &str) -> Option<Bytes> {
    BASE64_STANDARD_NO_PAD
        .decode(base64.replace(['\n', '\r'], "").trim_end_matches('='))
        .ok()
        .map(Bytes::from)
}

pub(super) fn raw(content: &Bytes) -> Response {
    response(StatusCode::OK, "application/vnd.github.raw; charset=utf-8", content.clone())
}

/// By its SHA alone: a branch's name will not do.
fn named_object(call: &Call, parameter: &str) -> Result<Oid> {
    call.repo()?.require_content()?;
    call.parsed(parameter)
}

fn show_tag(call: &Call, status: StatusCode, oid: Oid) -> Reply {
    let repo = call.repo()?;
    let tag = call.tx.world.objects(repo.id)?.tag(oid)?;
    call.reply(status, |out| views::git_tag(out, repo, oid, &tag))
}

fn show_tree(call: &Call, status: StatusCode, tree: Oid, shown: Oid, is_recursive: bool) -> Reply {
    let repo = call.repo()?;
    let objects = call.tx.world.objects(repo.id)?;
    let entries = if is_recursive { objects.walk(tree)? } else { objects.tree(tree)? };
    // Git itself takes 28 bytes for an entry, beside its name.
    let sizes = entries
        .iter()
        .scan(0, |bytes, (path, _)| Some(*bytes + path.len() + 28).inspect(|sum| *bytes = *sum));
    let fitting = sizes.take(MAX_TREE_ENTRIES).take_while(|bytes| *bytes <= MAX_TREE_BYTES).count();
    call.reply(status, |out| {
        views::object_link(out, repo, Kind::Tree, shown);
        out.list("tree", &entries[..fitting], |out, (path, entry)| {
            views::tree_entry(out, repo, path, *entry)
        });
        out.put("truncated", fitting < entries.len());
    })
}
