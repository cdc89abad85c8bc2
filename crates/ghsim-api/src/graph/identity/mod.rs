mod account;

use ghsim_graphql::{Field, Value};

use super::{Area, Graph, Result};
use crate::node_id::NodeId;

pub(super) const AREA: Area = Area { query, node, ..Area::EMPTY };

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "viewer" => graph.user(graph.tx.me()?),
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let account = graph.world().identities.accounts.get(&id.id()?)?;
    (NodeId::of_account(account) == *id).then(|| graph.account(account.id))
}
