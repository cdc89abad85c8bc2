//! The deployments that a run waits with, and their reviews.

use std::collections::BTreeMap;

use ghsim_core::{Id, actions::DeploymentReview};
use serde::Deserialize;

use super::runs::run_of;
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list_pending(call: &mut Call) -> Reply {
    let (repo, run) = (call.repo()?, run_of(call)?);
    let gates: BTreeMap<_, _> =
        repo.waiting_jobs(run).map(|(_, gate)| (gate.environment, gate)).collect();
    let pending =
        gates.into_iter().filter_map(|(id, gate)| Some((repo.environment(id).ok()?, gate)));
    call.whole_list(pending, |out, (environment, gate)| {
        out.object("environment", |out| views::environment_short(out, repo, environment));
        out.put("wait_timer", gate.rules.wait_timer);
        out.put("wait_timer_started_at", (gate.rules.wait_timer > 0).then_some(gate.since));
        out.put("current_user_can_approve", call.tx.can_review(run, gate));
        out.list("reviewers", &gate.rules.reviewers, views::deployment_reviewer);
    })
}

pub(super) fn review(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        environment_ids: Vec<Id>,
        state: String,
        comment: String,
    }
    let Body { environment_ids: environments, state, comment } = call.body()?;
    let (is_approval, reviewer) = (state == "approved", call.tx.me()?);
    let review = DeploymentReview { environments, is_approval, reviewer, comment };
    let decided = call.tx.review_deployments(call.repo()?.id, run_of(call)?.id, review)?;
    let repo = call.repo()?;
    let deployments = decided.into_iter().filter_map(|id| repo.deployment(id).ok());
    call.whole_list(deployments, |out, deployment| views::deployment(out, repo, deployment))
}

pub(super) fn list_reviews(call: &mut Call) -> Reply {
    let (repo, run) = (call.repo()?, run_of(call)?);
    call.whole_list(run.attempt.reviews.iter().rev(), |out, review| {
        let environments = review.environments.iter().filter_map(|id| repo.environment(*id).ok());
        out.object("user", |out| views::simple_user(out, review.reviewer));
        out.put("state", if review.is_approval { "approved" } else { "rejected" });
        out.put("comment", &review.comment);
        out.list("environments", environments, |out, environment| {
            views::environment_short(out, repo, environment);
            out.put("created_at", environment.created);
            out.put("updated_at", environment.updated);
        });
    })
}
