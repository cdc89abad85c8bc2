mod repository;

use ghsim_graphql::{Field, Value};

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area { query, node, ..Area::EMPTY };

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "repository" => {
            let name =
                format!("{}/{}", field.arg::<String>("owner")?, field.arg::<String>("name")?);
            let repo = graph.world().repo_named(&name).filter(|repo| graph.tx.can_see(repo));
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

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    match id.kind {
        Kind::Repository => Some(graph.repository(graph.tx.visible_repo(id.id()?).ok()?)),
        _ => None,
    }
}
