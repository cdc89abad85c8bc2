use ghsim_core::{
    Error, Id, Result,
    actions::{BranchPolicy, Environment, EnvironmentRules},
    pulls::Reviewer,
};
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply, call::nullable},
    views,
};

#[derive(Deserialize)]
struct Body {
    wait_timer: Option<u32>,
    prevent_self_review: Option<bool>,
    #[serde(default, deserialize_with = "nullable")]
    reviewers: Option<Option<Vec<ReviewerId>>>,
    #[serde(default, deserialize_with = "nullable")]
    deployment_branch_policy: Option<Option<Policy>>,
}

#[derive(Deserialize)]
struct ReviewerId {
    r#type: String,
    id: Id,
}

#[derive(Deserialize)]
struct Policy {
    protected_branches: bool,
    custom_branch_policies: bool,
}

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let mut environments: Vec<_> = repo.actions.environments.values().collect();
    environments.sort_by_cached_key(|environment| environment.name.to_lowercase());
    call.counted_list("environments", environments, |out, it| views::environment(out, repo, it))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, environment) = (call.repo()?, named_environment(call)?);
    call.ok(|out| views::environment(out, repo, environment))
}

pub(super) fn put(call: &mut Call) -> Reply {
    let body: Body = call.body()?;
    let old = named_environment(call).map(|known| known.rules.clone()).unwrap_or_default();
    let rules = EnvironmentRules {
        wait_timer: body.wait_timer.unwrap_or(old.wait_timer),
        prevent_self_review: body.prevent_self_review.unwrap_or(old.prevent_self_review),
        reviewers: body.reviewers.map_or(old.reviewers, |reviewers| {
            reviewers.into_iter().flatten().map(ReviewerId::read).collect()
        }),
        branches: match body.deployment_branch_policy {
            Some(policy) => policy.map(Policy::read).transpose()?,
            None => old.branches,
        },
    };
    let name = call.param("environment_name").to_owned();
    call.tx.put_environment(call.repo()?.id, &name, rules)?;
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_environment(call.repo()?.id, named_environment(call)?.id)?;
    Ok(no_content())
}

pub(super) fn named_environment<'c>(call: &'c Call) -> Result<&'c Environment> {
    call.repo()?.environment_named(call.param("environment_name")).ok_or_else(Error::not_found)
}

impl ReviewerId {
    fn read(self) -> Reviewer {
        if self.r#type == "Team" { Reviewer::Team(self.id) } else { Reviewer::User(self.id) }
    }
}

impl Policy {
    fn read(self) -> Result<BranchPolicy> {
        match (self.protected_branches, self.custom_branch_policies) {
            (true, false) => Ok(BranchPolicy::Protected),
            (false, true) => Ok(BranchPolicy::Custom),
            _ => Err(Error::invalid(
                "\"custom_branch_policies\" and \"protected_branches\" cannot have the same value",
            )),
        }
    }
}
