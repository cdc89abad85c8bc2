use std::collections::BTreeSet;

use ghsim_core::repos::{Comparison, Repo};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Value};

use crate::{
    graph::{Failure, Graph, Node, Order, Result},
    node_id::Kind,
};

struct RefNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    full_name: &'w str,
    /// How much of the full name is the `prefix`.
    prefix: usize,
    target: Oid,
}

struct ComparisonNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    comparison: Comparison,
}

impl<'w> Graph<'w> {
    /// Null if there is no such ref.
    pub(in crate::graph) fn git_ref(self, repo: &'w Repo, full_name: &str) -> Value<'w> {
        let prefix = full_name.match_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
        self.ref_under(repo, full_name, prefix)
    }

    /// `Repository.refs`.
    pub(super) fn refs(self, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
        let prefix: String = field.arg("refPrefix")?;
        if !prefix.ends_with('/') {
            return Err(ghsim_core::Error::invalid("`refPrefix` must end with a `/`").into());
        }
        let query = field.arg::<Option<String>>("query")?.unwrap_or_default().to_lowercase();
        let has_query =
            |(name, _): &(&str, Oid)| name[prefix.len()..].to_lowercase().contains(&query);
        let mut refs: Vec<_> = repo.refs_under(&prefix).filter(has_query).collect();
        let (order, objects) = (Order::of(field)?, self.world().objects(repo.id)?);
        // GitHub orders only tags by date, and branches by name whatever is asked.
        if order.field == "TAG_COMMIT_DATE" && prefix.starts_with("refs/tags/") {
            refs.sort_by_cached_key(|(_, oid)| {
                objects.commit(objects.peel(*oid)).ok().map(|commit| commit.committer.seconds)
            });
        }
        if field.arg::<Option<String>>("direction")?.is_some_and(|direction| direction == "DESC")
            || order.is_descending()
        {
            refs.reverse();
        }
        Ok(field.connection(refs, |(name, _)| self.ref_under(repo, name, prefix.len()))?)
    }

    fn ref_under(self, repo: &'w Repo, full_name: &str, prefix: usize) -> Value<'w> {
        let found = repo.refs.get_key_value(full_name);
        found
            .map(|(full_name, &target)| {
                RefNode { graph: self, repo, full_name, prefix, target }.value()
            })
            .into()
    }
}

/// `range` is `BASE...HEAD`, in SHAs.
pub(super) fn comparison_node<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    range: &str,
) -> Option<Value<'w>> {
    let (base, head) = range.split_once("...")?;
    let objects = graph.world().objects(repo.id).ok()?;
    let comparison = Comparison::new(objects, base.parse().ok()?, head.parse().ok()?).ok()?;
    Some(ComparisonNode { graph, repo, comparison }.value())
}

impl<'w> Node<'w> for RefNode<'w> {
    fn type_name(&self) -> &'static str {
        "Ref"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, full_name, prefix, target } = *self;
        Ok(match field.name() {
            "id" => Kind::Ref.name_in(repo.id, full_name).into(),
            "name" => full_name[prefix..].into(),
            "prefix" => full_name[..prefix].into(),
            "repository" => graph.repository(repo),
            "target" => graph.git_object(repo, target, ""),
            "compare" => {
                let (name, objects): (String, _) =
                    (field.arg("headRef")?, graph.world().objects(repo.id)?);
                let head = graph.tx.resolve_visible(repo, &name);
                let (_, head) = head.ok_or_else(|| {
                    Failure::not_found(format!("Could not resolve head ref '{name}'."))
                })?;
                ComparisonNode {
                    graph,
                    repo,
                    comparison: Comparison::new(objects, objects.peel(target), head)?,
                }
                .value()
            }
            _ => graph
                .ref_pulls_field(repo, full_name, field)?
                .map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}

impl<'w> Node<'w> for ComparisonNode<'w> {
    fn type_name(&self) -> &'static str {
        "Comparison"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, ref comparison } = *self;
        let Comparison { base, head, ref ahead, behind, .. } = *comparison;
        Ok(match field.name() {
            "id" => Kind::Comparison.name_in(repo.id, format_args!("{base}...{head}")).into(),
            "aheadBy" => ahead.len().into(),
            "behindBy" => behind.into(),
            "status" => comparison.status().to_uppercase().into(),
            "baseTarget" => graph.commit(repo, base),
            "headTarget" => graph.commit(repo, head),
            "commits" => {
                let objects = graph.world().objects(repo.id)?;
                let authors: BTreeSet<_> = ahead
                    .iter()
                    .filter_map(|oid| Some(objects.commit(*oid).ok()?.author.email))
                    .collect();
                field
                    .page(ahead, |oid| graph.commit(repo, *oid))?
                    .with("authorCount", authors.len())
                    .into()
            }
            _ => field.unsupported()?,
        })
    }
}
