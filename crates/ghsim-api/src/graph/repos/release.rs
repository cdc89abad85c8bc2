use ghsim_core::{
    identity::{Permission, Role},
    releases::{Asset, Release},
    repos::{Repo, tag_ref},
};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Order, Result},
    markdown,
    node_id::Kind,
    views,
};

struct ReleaseNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    release: &'w Release,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn release(self, repo: &'w Repo, release: &'w Release) -> Value<'w> {
        ReleaseNode { graph: self, repo, release }.value()
    }

    pub(super) fn asset(self, repo: &'w Repo, release: &'w Release, asset: &'w Asset) -> Value<'w> {
        let url = format!("{}{}", self.site.web, views::asset_path(repo, release, asset));
        Record::new("ReleaseAsset")
            .with("id", Kind::ReleaseAsset.id_in(repo.id, asset.id))
            .with("name", &asset.name)
            .with("contentType", &asset.content_type)
            .with("digest", &asset.digest)
            .with("size", asset.content.0.len())
            .with("downloadCount", asset.downloads)
            .with("downloadUrl", url.clone())
            .with("url", url)
            .with("createdAt", self.time(asset.created))
            .with("updatedAt", self.time(asset.updated))
            .with("uploadedBy", self.user(asset.uploader))
            .with("release", self.release(repo, release))
            .into()
    }
}

pub(super) fn repository_field<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Option<Value<'w>>> {
    if !matches!(field.name(), "release" | "releases" | "latestRelease") {
        return Ok(None);
    }
    graph.tx.require_read(repo.id, Permission::Contents)?;
    let (mut releases, node) = (graph.tx.releases(repo), |release| graph.release(repo, release));
    Ok(Some(match field.name() {
        "latestRelease" => repo.releases.latest().map(node).into(),
        "release" => {
            let tag: String = field.arg("tagName")?;
            // Unlike REST, this finds a draft by the tag that it is to have.
            releases.into_iter().rfind(|release| release.tag == tag).map(node).into()
        }
        _ => {
            let order = Order::of(field)?;
            match &*order.field {
                "CREATED_AT" => releases.sort_by_key(|release| (release.created, release.id)),
                "NAME" => releases.sort_by_key(|release| &release.name),
                _ => {}
            }
            field.connection(order.directed(releases), node)?
        }
    }))
}

impl<'w> Node<'w> for ReleaseNode<'w> {
    fn type_name(&self) -> &'static str {
        "Release"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, release } = *self;
        let body = release.body.as_deref().unwrap_or_default();
        Ok(match field.name() {
            "id" => Kind::Release.id_in(repo.id, release.id).into(),
            "databaseId" => release.id.into(),
            "name" => release.name.as_ref().into(),
            "description" => release.body.as_ref().into(),
            "descriptionHTML" => markdown::html(body).into(),
            "shortDescriptionHTML" => markdown::escaped(
                &markdown::text(body).chars().take(field.arg("limit")?).collect::<String>(),
            )
            .into(),
            "author" => graph.user(release.author),
            "createdAt" => graph.time(release.created),
            "updatedAt" => graph.time(release.updated),
            "publishedAt" => graph.time(release.published),
            "isDraft" => release.is_draft().into(),
            "isPrerelease" => release.prerelease.into(),
            "isLatest" => {
                repo.releases.latest().is_some_and(|latest| latest.id == release.id).into()
            }
            "immutable" => false.into(),
            "reactionGroups" => graph.reaction_groups(repo, release.id, &release.reactions),
            "reactions" => graph.reactions(repo, release.id, &release.reactions, field)?,
            "mentions" => {
                field.connection(graph.world().users_mentioned_in(body), |user| graph.user(user))?
            }
            "viewerCanReact" => {
                graph.tx.require_write(repo.id, Permission::Contents, Role::Read).is_ok().into()
            }
            "tagName" => release.tag.as_str().into(),
            "tag" => graph.git_ref(repo, &tag_ref(&release.tag)),
            "tagCommit" => graph
                .world()
                .resolve_commit(repo, &tag_ref(&release.tag))
                .map(|oid| graph.commit(repo, oid))
                .into(),
            "releaseAssets" => {
                let name: Option<String> = field.arg("name")?;
                let assets = release
                    .assets
                    .iter()
                    .filter(|asset| name.as_ref().is_none_or(|name| *name == asset.name));
                field.connection(assets, |asset| graph.asset(repo, release, asset))?
            }
            "repository" => graph.repository(repo),
            "resourcePath" => views::release_path(repo, release).into(),
            "url" => format!("{}{}", graph.site.web, views::release_path(repo, release)).into(),
            _ => field.unsupported()?,
        })
    }
}
