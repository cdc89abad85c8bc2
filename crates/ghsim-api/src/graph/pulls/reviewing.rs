//! The mutations that request, give and withdraw reviews.

use ghsim_core::{
    Error, Id, Number,
    pulls::{NewReview, NewThread, ReviewState, Reviewer, Side, Target},
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::{At, locate, locate_pull};
use crate::{
    graph::{Failure, Graph, Result, Writer},
    node_id::{Kind, NodeId},
};

pub(super) fn request<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        user_ids: Option<Vec<String>>,
        bot_ids: Option<Vec<String>>,
        team_ids: Option<Vec<String>>,
        union: Option<bool>,
    }
    let Input { pull_request_id, user_ids, bot_ids, team_ids, union } = field.input()?;
    let graph = writer.graph();
    let identities = &graph.world().identities;
    let find = |id: &NodeId| match id.kind {
        Kind::Team => Some(Reviewer::Team(identities.teams.get(&id.id()?)?.id)),
        Kind::User | Kind::Bot => Some(Reviewer::User(identities.accounts.get(&id.id()?)?.id)),
        _ => None,
    };
    let ids = [user_ids, bot_ids, team_ids].into_iter().flatten().flatten();
    let reviewers = ids.map(|id| graph.find(&id, find)).collect::<Result<_>>()?;
    ask(writer, &pull_request_id, reviewers, union, "RequestReviewsPayload")
}

pub(super) fn request_by_login<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        user_logins: Option<Vec<String>>,
        bot_logins: Option<Vec<String>>,
        team_slugs: Option<Vec<String>>,
        union: Option<bool>,
    }
    let Input { pull_request_id, user_logins, bot_logins, team_slugs, union } = field.input()?;
    let world = &writer.tx.world;
    let missing =
        |what: &str, name: &str| Failure::not_found(format!("Could not resolve {what} '{name}'."));
    let accounts = [user_logins, bot_logins].into_iter().flatten().flatten().map(|login| {
        let account =
            world.account_named(&login).ok_or_else(|| missing("user with login", &login))?;
        Ok(Reviewer::User(account.id))
    });
    let teams = team_slugs.into_iter().flatten().map(|name| {
        let team = name
            .split_once('/')
            .and_then(|(org, slug)| world.team_named(world.account_named(org)?.id, slug));
        Ok(Reviewer::Team(team.ok_or_else(|| missing("team with slug", &name))?.id))
    });
    let reviewers = accounts.chain(teams).collect::<Result<_>>()?;
    ask(writer, &pull_request_id, reviewers, union, "RequestReviewsByLoginPayload")
}

pub(super) fn add<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        #[serde(rename = "commitOID")]
        commit: Option<String>,
        body: Option<String>,
        event: Option<String>,
        comments: Option<Vec<Option<Draft>>>,
        threads: Option<Vec<Option<Draft>>>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Draft {
        path: Option<String>,
        body: String,
        position: Option<i64>,
        line: Option<i64>,
        side: Option<Side>,
        start_line: Option<i64>,
        start_side: Option<Side>,
    }
    let Input { pull_request_id, commit, body, event, comments, threads } = field.input()?;
    let (repo, number) = locate_pull(writer.graph(), &pull_request_id)?;
    let threads = [comments, threads].into_iter().flatten().flatten().flatten().map(|draft| {
        let Draft { path, body, position, line, side, start_line, start_side } = draft;
        let target = Target::at(position, (start_side, start_line), (side, line));
        NewThread { path: path.unwrap_or_default(), target, body }
    });
    let state = ReviewState::after(event.as_deref());
    let new =
        NewReview { state, body: body.unwrap_or_default(), commit, threads: threads.collect() };
    let id = writer.tx.add_review(repo, number, new)?;
    payload("AddPullRequestReviewPayload", writer.graph(), (repo, number, id))
}

pub(super) fn submit<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: Option<String>,
        pull_request_review_id: Option<String>,
        event: String,
        body: Option<String>,
    }
    let Input { pull_request_id, pull_request_review_id, event, body } = field.input()?;
    let (repo, number, given) =
        locate_review(writer.graph(), pull_request_id, pull_request_review_id)?;
    let id = given.or(writer.tx.own_pending_review(writer.tx.pull(repo, number)?));
    let id =
        id.ok_or_else(|| Error::invalid("Could not find a pending review for this pull request."))?;
    writer.tx.submit_review(repo, number, id, ReviewState::after(Some(&event)), body)?;
    payload("SubmitPullRequestReviewPayload", writer.graph(), (repo, number, id))
}

pub(super) fn update<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ((repo, number, id), body) = review_and_text(writer, field)?;
    writer.tx.edit_review(repo, number, id, body)?;
    payload("UpdatePullRequestReviewPayload", writer.graph(), (repo, number, id))
}

pub(super) fn dismiss<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ((repo, number, id), message) = review_and_text(writer, field)?;
    writer.tx.dismiss_review(repo, number, id, message)?;
    payload("DismissPullRequestReviewPayload", writer.graph(), (repo, number, id))
}

pub(super) fn delete<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    let ((repo, number, id), _) = review_and_text(writer, field)?;
    writer.tx.discard_review(repo, number, id)?;
    payload("DeletePullRequestReviewPayload", writer.graph_before(), (repo, number, id))
}

/// For an input that names a pull request, a review of one, or both.
pub(super) fn locate_review(
    graph: Graph<'_>,
    pull: Option<String>,
    review: Option<String>,
) -> Result<(Id, Number, Option<Id>)> {
    match (review, pull) {
        (Some(review), _) => locate(graph, &review, Kind::PullRequestReview)
            .map(|(repo, number, id)| (repo, number, Some(id))),
        (None, Some(pull)) => locate_pull(graph, &pull).map(|(repo, number)| (repo, number, None)),
        (None, None) => Err(Error::invalid("Review or Pull Request required").into()),
    }
}

fn ask<'w>(
    writer: &'w mut Writer,
    pull: &str,
    reviewers: Vec<Reviewer>,
    union: Option<bool>,
    name: &'static str,
) -> Result<Value<'w>> {
    let (repo, number) = locate_pull(writer.graph(), pull)?;
    if union == Some(true) {
        reviewers
            .into_iter()
            .try_for_each(|reviewer| writer.tx.request_review(repo, number, reviewer))?;
    } else {
        writer.tx.set_review_requests(repo, number, &reviewers)?;
    }
    Ok(At::new(writer.graph(), repo, number)?.payload(name).into())
}

fn review_and_text(writer: &Writer, field: &Field) -> Result<((Id, Number, Id), String)> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_review_id: String,
        #[serde(default, alias = "message")]
        body: String,
    }
    let Input { pull_request_review_id, body } = field.input()?;
    Ok((locate(writer.graph(), &pull_request_review_id, Kind::PullRequestReview)?, body))
}

fn payload<'w>(
    name: &'static str,
    graph: Graph<'w>,
    (repo, number, id): (Id, Number, Id),
) -> Result<Value<'w>> {
    let at = At::new(graph, repo, number)?;
    let review = at.review(at.pull.review(id)?);
    let edge = Record::new("PullRequestReviewEdge").with("node", review.clone());
    Ok(Record::new(name).with("pullRequestReview", review).with("reviewEdge", edge).into())
}
