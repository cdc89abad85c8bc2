use ghsim_core::repos::Repo;
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Area, Graph, Node, Result},
    node_id::Kind,
};

struct RepositoryNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn repository(self, repo: &'w Repo) -> Value<'w> {
        RepositoryNode { graph: self, repo }.value()
    }
}

impl<'w> Node<'w> for RepositoryNode<'w> {
    fn type_name(&self) -> &'static str {
        "Repository"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo } = *self;
        let settings = &repo.settings;
        Ok(match field.name() {
            "id" => Kind::Repository.id(repo.id).into(),
            "databaseId" => repo.id.into(),
            "name" => repo.name.as_str().into(),
            "nameWithOwner" => repo.full_name.as_str().into(),
            "owner" => graph.account(repo.owner),
            "description" => settings.description.as_ref().into(),
            "url" => format!("{}/{}", graph.site.web, repo.full_name).into(),
            "isPrivate" => settings.private.into(),
            "hasIssuesEnabled" => settings.has_issues.into(),
            "hasWikiEnabled" => settings.has_wiki.into(),
            "mergeCommitAllowed" => settings.allow_merge_commit.into(),
            "rebaseMergeAllowed" => settings.allow_rebase_merge.into(),
            "squashMergeAllowed" => settings.allow_squash_merge.into(),
            "viewerPermission" => match graph.tx.actor.app() {
                Some(_) => Value::Null,
                None => graph.tx.role(repo).map_or("read", <&str>::from).to_uppercase().into(),
            },
            "parent" => repo
                .parent
                .and_then(|id| graph.tx.visible_repo(id).ok())
                .map(|parent| graph.repository(parent))
                .into(),
            _ => Area::first(field, |area| (area.repository)(graph, repo, field))?,
        })
    }
}
