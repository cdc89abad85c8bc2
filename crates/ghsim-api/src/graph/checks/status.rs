use ghsim_core::{checks::Status, repos::Repo};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Value};

use super::upper;
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
    views::status_avatar,
};

struct StatusNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    oid: Oid,
}

struct ContextNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    oid: Oid,
    status: &'w Status,
}

impl<'w> Graph<'w> {
    /// A `Status`, which is null for a commit without statuses.
    pub(super) fn combined_status(self, repo: &'w Repo, oid: Oid) -> Value<'w> {
        (!repo.statuses_on(oid).is_empty())
            .then(|| StatusNode { graph: self, repo, oid }.value())
            .into()
    }

    pub(super) fn status_context(self, repo: &'w Repo, oid: Oid, status: &'w Status) -> Value<'w> {
        ContextNode { graph: self, repo, oid, status }.value()
    }
}

impl<'w> Node<'w> for StatusNode<'w> {
    fn type_name(&self) -> &'static str {
        "Status"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, oid } = *self;
        let (statuses, context) = (
            || repo.latest_statuses(oid).into_iter(),
            |status| graph.status_context(repo, oid, status),
        );
        Ok(match field.name() {
            "id" => Kind::Status.name_in(repo.id, oid).into(),
            "commit" => graph.commit(repo, oid),
            "state" => upper(repo.combined_state(oid)),
            "contexts" => Value::list(statuses().map(context)),
            "context" => {
                let name: String = field.arg("name")?;
                statuses().find(|status| status.has_context(&name)).map(context).into()
            }
            "combinedContexts" => graph.contexts(repo, oid, &repo.rollup(oid), field)?,
            _ => field.unsupported()?,
        })
    }
}

impl<'w> Node<'w> for ContextNode<'w> {
    fn type_name(&self) -> &'static str {
        "StatusContext"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, oid, status } = *self;
        Ok(match field.name() {
            "id" => Kind::StatusContext.id_in(repo.id, status.id).into(),
            "commit" => graph.commit(repo, oid),
            "context" => status.context.as_str().into(),
            "state" => upper(status.state),
            "description" => status.description.as_ref().into(),
            "targetUrl" => status.target_url.as_ref().into(),
            "creator" => graph.account(status.creator),
            "avatarUrl" => {
                let size = field.arg::<Option<i64>>("size")?.unwrap_or(40);
                format!("{}&s={size}", status_avatar(status)).into()
            }
            "createdAt" | "updatedAt" => graph.time(status.created),
            "isRequired" => {
                let (repo, base) = graph.named_base(repo, field)?;
                repo.requires_status(base, status).into()
            }
            _ => field.unsupported()?,
        })
    }
}
