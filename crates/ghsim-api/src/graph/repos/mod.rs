mod commit;
mod git_ref;
mod object;
mod repository;

use ghsim_core::{identity::Permission, repos::Repo};
use ghsim_graphql::{Field, Value};

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area { query, repository: git_field, node, ..Area::EMPTY };

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "repository" => {
            let name =
                format!("{}/{}", field.arg::<String>("owner")?, field.arg::<String>("name")?);
            let follows_renames: bool = field.arg("followRenames")?;
            let repo = graph.world().repo_named(&name).filter(|repo| {
                graph.tx.can_see(repo)
                    && (follows_renames || repo.full_name.eq_ignore_ascii_case(&name))
            });
            let missing = || {
                Failure::not_found(format!(
                    "Could not resolve to a Repository with the name '{name}'."
                ))
            };
            graph.repository(repo.ok_or_else(missing)?)
        }
        _ => return Ok(None),
    }))
}

/// The fields of `Repository` that show its content.
fn git_field<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    if !matches!(field.name(), "defaultBranchRef" | "ref" | "refs" | "object" | "submodules") {
        return Ok(None);
    }
    graph.tx.require_read(repo.id, Permission::Contents)?;
    Ok(Some(match field.name() {
        "defaultBranchRef" => graph.git_ref(repo, &repo.default_ref()),
        "ref" => repo
            .find_ref(&field.arg::<String>("qualifiedName")?)
            .map(|(name, _)| graph.git_ref(repo, name))
            .into(),
        "refs" => graph.refs(repo, field)?,
        "submodules" => graph.submodules(repo, repo.head(), field)?,
        _ => {
            let (oid, expression): (Option<String>, Option<String>) =
                (field.arg("oid")?, field.arg("expression")?);
            let expression = oid.or(expression).unwrap_or_default();
            let path = expression.split_once(':').map_or("", |(_, path)| path);
            graph
                .world()
                .resolve_object(repo, &expression)
                .map(|oid| graph.git_object(repo, oid, path))
                .into()
        }
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let home = || graph.home_of(id, Permission::Contents);
    let found = match id.kind {
        Kind::Repository => graph.repository(graph.tx.visible_repo(id.id()?).ok()?),
        Kind::Ref => graph.git_ref(home()?, id.name()?),
        Kind::Commit | Kind::Tree | Kind::Blob | Kind::Tag => {
            graph.git_object(home()?, id.name()?.parse().ok()?, "")
        }
        _ => return None,
    };
    Some(found).filter(|found| !matches!(found, Value::Null))
}
