//! Trees, blobs and annotated tags, and what they share with commits.

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::repos::{Language, Repo, submodules};
use ghsim_git::{Entry, Kind, Mode, Oid, is_binary};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Result},
    node_id::NodeId,
};

/// `Blob.text` stops here.
const MAX_TEXT: usize = 512_000;

struct ObjectNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    oid: Oid,
    kind: Kind,
    /// Where a tree was found, which its entries' paths start with.
    path: String,
}

struct EntryNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    path: String,
    entry: Entry,
}

impl<'w> Graph<'w> {
    /// A `GitObject` of any kind, or null.
    pub(super) fn git_object(self, repo: &'w Repo, oid: Oid, path: &str) -> Value<'w> {
        match self
            .world()
            .objects(repo.id)
            .ok()
            .and_then(|objects| objects.get(oid))
            .map(|object| object.kind)
        {
            None => Value::Null,
            Some(Kind::Commit) => self.commit(repo, oid),
            Some(kind) => {
                ObjectNode { graph: self, repo, oid, kind, path: path.trim_matches('/').into() }
                    .value()
            }
        }
    }

    pub(super) fn git_object_field(
        self,
        repo: &'w Repo,
        oid: Oid,
        kind: Kind,
        field: &Field,
    ) -> Result<Value<'w>> {
        Ok(match field.name() {
            "id" => NodeId::of_object(repo.id, kind, oid).into(),
            "oid" => oid.to_string().into(),
            "abbreviatedOid" => oid.short().into(),
            "commitResourcePath" => format!("/{}/commit/{oid}", repo.full_name).into(),
            "commitUrl" => format!("{}/{}/commit/{oid}", self.site.web, repo.full_name).into(),
            "repository" => self.repository(repo),
            _ => field.unsupported()?,
        })
    }

    pub(super) fn tree_entry(self, repo: &'w Repo, path: String, entry: Entry) -> Value<'w> {
        EntryNode { graph: self, repo, path, entry }.value()
    }

    pub(super) fn submodules(
        self,
        repo: &'w Repo,
        commit: Option<Oid>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let objects = self.world().objects(repo.id)?;
        Ok(field.connection(
            commit.into_iter().flat_map(|commit| submodules(objects, commit)),
            |module| {
                Record::new("Submodule")
                    .with("nameRaw", BASE64_STANDARD.encode(&module.name))
                    .with("pathRaw", BASE64_STANDARD.encode(&module.path))
                    .with("name", module.name)
                    .with("path", module.path)
                    .with("gitUrl", module.url)
                    .with("branch", module.branch)
                    .with("subprojectCommitOid", module.commit.map(|oid| oid.to_string()))
                    .into()
            },
        )?)
    }
}

pub(super) fn language<'w>(language: &Language) -> Value<'w> {
    let id = crate::node_id::Kind::Language.named(language.name);
    Record::new("Language")
        .with("id", id)
        .with("name", language.name)
        .with("color", language.color)
        .into()
}

impl<'w> Node<'w> for ObjectNode<'w> {
    fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Commit => "Commit",
            Kind::Tree => "Tree",
            Kind::Blob => "Blob",
            Kind::Tag => "Tag",
        }
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, oid, kind, ref path } = *self;
        let objects = graph.world().objects(repo.id)?;
        Ok(match field.name() {
            "entries" => Value::list(objects.tree(oid)?.into_iter().map(|(name, entry)| {
                graph.tree_entry(
                    repo,
                    if path.is_empty() { name } else { format!("{path}/{name}") },
                    entry,
                )
            })),
            "byteSize" => objects.blob(oid)?.len().into(),
            "isBinary" => is_binary(objects.blob(oid)?).into(),
            "isTruncated" => (objects.blob(oid)?.len() > MAX_TEXT).into(),
            "text" => {
                let content = objects.blob(oid)?;
                (!is_binary(content))
                    .then(|| String::from_utf8_lossy(&content[..content.len().min(MAX_TEXT)]))
                    .into()
            }
            "name" => objects.tag(oid)?.name.into(),
            "message" => objects.tag(oid)?.message.into(),
            "tagger" => objects.tag(oid)?.tagger.map(|tagger| graph.git_actor(tagger)).into(),
            "target" => graph.git_object(repo, objects.tag(oid)?.target, ""),
            _ => graph.git_object_field(repo, oid, kind, field)?,
        })
    }
}

impl<'w> Node<'w> for EntryNode<'w> {
    fn type_name(&self) -> &'static str {
        "TreeEntry"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, ref path, entry } = *self;
        let name = path.rsplit('/').next().unwrap_or(path);
        let content = graph.world().objects(repo.id)?.blob(entry.oid).ok();
        Ok(match field.name() {
            "name" => name.to_owned().into(),
            "nameRaw" => BASE64_STANDARD.encode(name).into(),
            "path" => path.clone().into(),
            "pathRaw" => BASE64_STANDARD.encode(path).into(),
            "extension" => name
                .rfind('.')
                .filter(|dot| *dot > 0)
                .map_or("", |dot| &name[dot..])
                .to_owned()
                .into(),
            "language" => content.and(Language::of(path)).map(language).into(),
            "lineCount" => content
                .filter(|content| !is_binary(content))
                .map(|text| text.split_inclusive(|byte| *byte == b'\n').count())
                .into(),
            "mode" => entry.mode.bits().into(),
            "type" => entry.mode.kind().name().into(),
            "oid" => entry.oid.to_string().into(),
            "size" => content.map_or(0, |content| content.len()).into(),
            "object" if entry.mode == Mode::Submodule => Value::Null,
            "object" => graph.git_object(repo, entry.oid, path),
            "submodule" if entry.mode != Mode::Submodule => Value::Null,
            "repository" => graph.repository(repo),
            _ => field.unsupported()?,
        })
    }
}
