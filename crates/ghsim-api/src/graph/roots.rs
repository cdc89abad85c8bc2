//! The `Query` and `Mutation` types, which every area adds to.

use ghsim_core::{Error, ErrorKind, Tx, repos::Repo};
use ghsim_graphql::{Field, FieldError, Resolved, Roots, Value};

use super::{AREAS, Cost, Failure, Graph, Result};
use crate::{
    Finding, Site,
    node_id::{Kind, NodeId},
};

const MAX_IDS: usize = 100;

/// What one area of GitHub adds to the types that all share. `None` leaves a field to the others.
pub(super) struct Area {
    pub query: for<'w> fn(Graph<'w>, &Field) -> Result<Option<Value<'w>>>,
    pub repository: for<'w> fn(Graph<'w>, &'w Repo, &Field) -> Result<Option<Value<'w>>>,
    /// What `node` is asked for. An id of a kind that no area lists is unsupported.
    pub kinds: &'static [Kind],
    /// The node with this id, if the caller may see it.
    pub node: for<'w> fn(Graph<'w>, &NodeId) -> Option<Value<'w>>,
    pub mutations: &'static [(&'static str, Mutation)],
}

pub(super) type Mutation = for<'w> fn(&'w mut Writer, &Field) -> Result<Value<'w>>;

impl Area {
    pub(super) const EMPTY: Self = Self {
        query: |_, _| Ok(None),
        repository: |_, _, _| Ok(None),
        kinds: &[],
        node: |_, _| None,
        mutations: &[],
    };

    /// The value that the first area to know the field gives it.
    pub(super) fn first<'w>(
        field: &Field,
        ask: impl Fn(&Self) -> Result<Option<Value<'w>>>,
    ) -> Result<Value<'w>> {
        AREAS
            .iter()
            .find_map(|area| ask(area).transpose())
            .unwrap_or_else(|| Ok(field.unsupported()?))
    }
}

/// What a mutation is given.
pub(super) struct Writer {
    pub tx: Tx,
    site: Site,
    cost: Cost,
    /// As it was when the current mutation began.
    before: Option<Tx>,
}

impl Writer {
    pub(super) fn graph(&self) -> Graph<'_> {
        Graph { tx: &self.tx, site: &self.site, cost: self.cost }
    }

    /// The world before this mutation, for a payload that shows what was deleted.
    pub(super) fn graph_before(&self) -> Graph<'_> {
        Graph { tx: self.before.as_ref().unwrap_or(&self.tx), ..self.graph() }
    }
}

/// Runs the top-level fields. Each mutation is a transaction of its own.
pub(super) struct Root {
    pub writer: Writer,
    pub refusals: Vec<Finding>,
}

impl Root {
    pub(super) fn new(tx: Tx, site: &Site, cost: Cost) -> Self {
        Self { writer: Writer { tx, site: site.clone(), cost, before: None }, refusals: Vec::new() }
    }
}

impl Roots for Root {
    fn query(&self, field: &Field<'_>) -> Resolved<'_> {
        let graph = self.writer.graph();
        Ok(match field.name() {
            "node" => graph.node(&field.arg::<String>("id")?)?,
            "nodes" => graph.nodes(&field.arg::<Vec<String>>("ids")?)?,
            _ => Area::first(field, |area| (area.query)(graph, field))?,
        })
    }

    fn mutate(&mut self, field: &Field<'_>) -> Resolved<'_> {
        self.writer.before = Some(self.writer.tx.clone());
        let tx = &self.writer.tx;
        let login =
            tx.actor.account.map(|me| tx.world.account(me).login.clone()).unwrap_or_default();
        let mut mutations = AREAS.iter().flat_map(|area| area.mutations);
        let Some((name, mutation)) = mutations.find(|(name, _)| *name == field.name()) else {
            return field.unsupported();
        };
        match mutation(&mut self.writer, field) {
            Err(Failure::Refused(error)) if error.kind != ErrorKind::Unsupported => {
                let error = in_graphql_words(error, &login, name);
                self.refusals.extend(Finding::of_refusal(
                    &error,
                    &format!("mutation.{name}"),
                    true,
                    "",
                ));
                Err(Failure::Refused(error).into())
            }
            other => Ok(other?),
        }
    }

    fn end_mutation(&mut self, keep: bool) {
        if let Some(before) = self.writer.before.take().filter(|_| !keep) {
            self.writer.tx = before;
        }
    }
}

impl<'w> Graph<'w> {
    pub(super) fn node(self, id: &str) -> Result<Value<'w>> {
        self.require_scope_for(id)?;
        let areas_of = |kind: Kind| AREAS.iter().filter(move |area| area.kinds.contains(&kind));
        if id.parse().is_ok_and(|id: NodeId| areas_of(id.kind).next().is_none()) {
            return Err(FieldError::unsupported(format_args!("Query.node(id: {id:?})")).into());
        }
        self.find(id, |id| areas_of(id.kind).find_map(|area| (area.node)(self, id)))
    }

    /// Each id fails by itself.
    fn nodes(self, ids: &[String]) -> Resolved<'w> {
        if ids.len() > MAX_IDS {
            let message = format!(
                "You may not provide more than {MAX_IDS} node ids; you provided {}.",
                ids.len()
            );
            return Err(FieldError::new("ARGUMENT_LIMIT", message));
        }
        let failed = |failure: Failure| Value::Failed(Box::new(failure.into()));
        Ok(Value::list(ids.iter().map(|id| self.node(id).unwrap_or_else(failed))))
    }
}

/// Where REST hides a missing role behind a 404 or asks for an admin, GraphQL names the mutation.
fn in_graphql_words(error: Error, login: &str, mutation: &str) -> Error {
    if error.kind != ErrorKind::Concealed && !error.is_admins_only() {
        return error;
    }
    let name = mutation[..1].to_uppercase() + &mutation[1..];
    Error::new(
        ErrorKind::Denied,
        format!("{login} does not have the correct permissions to execute `{name}`"),
    )
}
