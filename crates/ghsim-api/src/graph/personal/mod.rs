mod gist;

use ghsim_core::repos::Repo;
use ghsim_graphql::{Edge, Field, Record, Value};
use serde::Deserialize;

use super::{Area, Graph, Order, Result, Writer};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    repository,
    kinds: &[Kind::Gist],
    node,
    mutations: &[
        ("addStar", |writer, field| star(writer, field, "AddStarPayload", true)),
        ("removeStar", |writer, field| star(writer, field, "RemoveStarPayload", false)),
    ],
    ..Area::EMPTY
};

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    let stars = graph.world().stars(repo);
    Ok(Some(match field.name() {
        "viewerHasStarred" => graph.tx.own_star(repo).is_some().into(),
        "stargazerCount" => stars.len().into(),
        "stargazers" => field
            .page_of_edges(Order::of(field)?.directed(stars.to_vec()), |star| {
                Edge::new(graph.user(star.user)).with("starredAt", graph.time(star.at))
            })?
            .into(),
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let name = id.name().filter(|_| id.kind == Kind::Gist)?;
    Some(graph.gist(graph.world().gist_named(name).ok()?))
}

fn star<'w>(
    writer: &'w mut Writer,
    field: &Field,
    payload: &'static str,
    starred: bool,
) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        starrable_id: String,
    }
    let Input { starrable_id } = field.input()?;
    if starrable_id.parse().is_ok_and(|id: NodeId| matches!(id.kind, Kind::Gist | Kind::Topic)) {
        return Ok(field.unsupported()?);
    }
    let repo = writer.graph().find_repo(&starrable_id)?.id;
    writer.tx.set_star(repo, starred)?;
    let graph = writer.graph();
    Ok(Record::new(payload).with("starrable", graph.repository(graph.world().repo(repo)?)).into())
}
