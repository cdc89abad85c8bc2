mod run;

use ghsim_core::{actions::Environment, identity::Permission, repos::Repo};
use ghsim_graphql::{Field, Record, Value};

use super::{Area, Failure, Graph, Order, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    repository,
    kinds: &[Kind::Environment, Kind::Workflow, Kind::WorkflowRun],
    node,
    ..Area::EMPTY
};

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    if !matches!(field.name(), "environment" | "environments") {
        return Ok(None);
    }
    graph.tx.require_read(repo.id, Permission::Actions)?;
    if field.name() == "environment" {
        let name: String = field.arg("name")?;
        let missing = format!("Could not resolve to an Environment with the name '{name}'.");
        let found = repo.environment_named(&name).ok_or_else(|| Failure::not_found(missing))?;
        return Ok(Some(environment(repo, found)));
    }
    let names = field.arg::<Option<Vec<String>>>("names")?.unwrap_or_default();
    // No environment is ever pinned.
    let only_pinned =
        field.arg::<Option<String>>("pinnedEnvironmentFilter")?.as_deref() == Some("ONLY");
    let mut all: Vec<_> = repo.actions.environments.values().filter(|_| !only_pinned).collect();
    all.retain(|it| {
        names.is_empty() || names.iter().any(|name| name.eq_ignore_ascii_case(&it.name))
    });
    all.sort_by_cached_key(|it| it.name.to_lowercase());
    Ok(Some(field.connection(Order::of(field)?.directed(all), |it| environment(repo, it))?))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph.home_of(id, Permission::Actions)?;
    Some(match id.kind {
        Kind::Workflow => graph.workflow(repo, repo.workflow(id.id()?).ok()?),
        Kind::WorkflowRun => graph.workflow_run(repo, repo.run(id.id()?).ok()?),
        Kind::Environment => environment(repo, repo.environment(id.id()?).ok()?),
        _ => return None,
    })
}

fn environment<'w>(repo: &Repo, environment: &'w Environment) -> Value<'w> {
    Record::new("Environment")
        .with("id", Kind::Environment.id_in(repo.id, environment.id))
        .with("databaseId", environment.id)
        .with("name", &environment.name)
        .with("isPinned", false)
        .with("pinnedPosition", Value::Null)
        .into()
}
