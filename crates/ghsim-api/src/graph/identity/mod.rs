mod account;
mod app;
mod team;

use ghsim_core::{
    Error, ErrorKind,
    identity::{Account, AccountKind, Resource},
    repos::Repo,
};
use ghsim_graphql::{Edge, Field, Record, Value};
use jiff::Timestamp;

use super::{Area, Failure, Graph, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    query,
    repository,
    kinds: &[Kind::App, Kind::Bot, Kind::Organization, Kind::Team, Kind::User],
    node,
    ..Area::EMPTY
};

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "viewer" => graph.user(graph.tx.me()?),
        "user" => named(graph, field, AccountKind::User, "a User")?,
        "organization" => named(graph, field, AccountKind::Organization, "an Organization")?,
        "repositoryOwner" => {
            let owner = graph.world().account_named(&field.arg::<String>("login")?);
            owner
                .filter(|owner| owner.kind != AccountKind::Bot)
                .map(|owner| graph.account(owner.id))
                .into()
        }
        "rateLimit" => rate_limit(graph, field)?,
        _ => return Ok(None),
    }))
}

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "collaborators" => collaborators(graph, repo, field)?,
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let identities = &graph.world().identities;
    match id.kind {
        Kind::App => identities.apps.get(&id.id()?).map(|app| graph.app(app.id)),
        Kind::Team => identities
            .teams
            .get(&id.id()?)
            .filter(|team| graph.tx.can_see_members(team.org))
            .map(|team| graph.team(team.id)),
        _ => identities
            .accounts
            .get(&id.id()?)
            .filter(|account| NodeId::of_account(account) == *id)
            .map(|account| graph.account(account.id)),
    }
}

fn named<'w>(graph: Graph<'w>, field: &Field, kind: AccountKind, noun: &str) -> Result<Value<'w>> {
    let login: String = field.arg("login")?;
    let account = graph.world().account_named(&login).filter(|account| account.kind == kind);
    let missing =
        || Failure::not_found(format!("Could not resolve to {noun} with the login of '{login}'."));
    Ok(graph.account(account.ok_or_else(missing)?.id))
}

fn rate_limit<'w>(graph: Graph<'w>, field: &Field) -> Result<Value<'w>> {
    if field.arg("dryRun")? {
        return Err(Error::unsupported("Query.rateLimit(dryRun)").into());
    }
    let quota = graph.world().quota(&graph.tx.actor, Resource::Graphql, graph.tx.real_now);
    Ok(Record::new("RateLimit")
        .with("cost", graph.cost.points)
        .with("nodeCount", graph.cost.nodes)
        .with("limit", quota.limit)
        .with("used", quota.used + graph.cost.points)
        .with("remaining", quota.remaining().saturating_sub(graph.cost.points))
        .with("resetAt", Timestamp::from_second(quota.reset).ok().map(|reset| reset.to_string()))
        .into())
}

fn collaborators<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
    if !graph.tx.can_see_collaborators(repo) {
        return Err(Error::new(
            ErrorKind::Denied,
            "You do not have permission to view repository collaborators.",
        )
        .into());
    }
    let (login, query): (Option<String>, Option<String>) =
        (field.arg("login")?, field.arg("query")?);
    let found = graph.world().collaborators(repo).into_iter().filter(|(user, _)| {
        let user = graph.world().account(*user);
        login.as_ref().is_none_or(|login| user.login.eq_ignore_ascii_case(login))
            && answers_to(user, query.as_deref())
    });
    let edge = |(user, role)| {
        Edge::new(graph.user(user)).with("permission", <&str>::from(role).to_uppercase())
    };
    Ok(field.page_of_edges(found, edge)?.into())
}

/// Whether a `query` argument is part of the account's login or name.
pub(super) fn answers_to(account: &Account, query: Option<&str>) -> bool {
    let query = query.unwrap_or_default().to_lowercase();
    [Some(&account.login), account.profile.name.as_ref()]
        .into_iter()
        .flatten()
        .any(|name| name.to_lowercase().contains(&query))
}
