use ghsim_core::{
    identity::{Permission, Role},
    repos::{CommitComment, Repo},
};
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

struct CommentNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    comment: &'w CommitComment,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn commit_comment(
        self,
        repo: &'w Repo,
        comment: &'w CommitComment,
    ) -> Value<'w> {
        CommentNode { graph: self, repo, comment }.value()
    }
}

impl<'w> Node<'w> for CommentNode<'w> {
    fn type_name(&self) -> &'static str {
        "CommitComment"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, comment: CommitComment { post, place } } = *self;
        let path =
            || format!("/{}/commit/{}#commitcomment-{}", repo.full_name, place.commit, post.id);
        let may = |role| graph.tx.require_write(repo.id, Permission::Contents, role).is_ok();
        let may_change = || may(graph.tx.role_to_change(post, Role::Write));
        Ok(match field.name() {
            "id" => Kind::CommitComment.id_in(repo.id, post.id).into(),
            "commit" => graph.commit(repo, place.commit),
            "path" => place.path.as_ref().into(),
            "position" => place.position.into(),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "viewerCanReact" => may(Role::Read).into(),
            "viewerCanUpdate" | "viewerCanDelete" | "viewerCanMinimize" | "viewerCanUnminimize" => {
                may_change().into()
            }
            "viewerCannotUpdateReasons" if may_change() => Value::List(Vec::new()),
            _ => graph.post_field(repo, post, field)?.map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}
