mod label;

use ghsim_core::{identity::Permission, repos::Repo};
use ghsim_graphql::{Field, Value};

use super::{Area, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    repository,
    node,
    mutations: &[
        ("createLabel", label::create),
        ("updateLabel", label::update),
        ("deleteLabel", label::delete),
    ],
    ..Area::EMPTY
};

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "label" => repo
            .label_named(&field.arg::<String>("name")?)
            .map(|label| graph.label(repo, label))
            .into(),
        "labels" => graph.labels(repo, repo.issues.labels.values(), field)?,
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph.home_of(id, Permission::Metadata)?;
    match id.kind {
        Kind::Label => Some(graph.label(repo, repo.label(id.id()?).ok()?)),
        _ => None,
    }
}
