//! The pull requests of a repository, a ref or a commit.

use ghsim_core::{
    Id,
    identity::Permission,
    pulls::{Pull, PullFilter, PullOrder},
    repos::Repo,
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};

use super::{protection, ruleset};
use crate::graph::{Graph, Order, Result};

impl<'w> Graph<'w> {
    /// A `PullRequestConnection`, filtered and ordered as the field's arguments say.
    pub(in crate::graph) fn pulls(
        self,
        pulls: impl Iterator<Item = (&'w Repo, &'w Pull)>,
        field: &Field,
    ) -> Result<Value<'w>> {
        connection(self, pulls.collect(), field)
    }

    pub(in crate::graph) fn pulls_by(self, author: Id, field: &Field) -> Result<Value<'w>> {
        let pulls = self
            .world()
            .repos
            .all()
            .flat_map(|repo| repo.pulls.by_number.values().map(move |pull| (repo, pull)));
        self.pulls(
            pulls.filter(|(repo, pull)| {
                repo.issue(pull.number).is_ok_and(|issue| issue.post.author == author)
            }),
            field,
        )
    }

    pub(in crate::graph) fn ref_pulls_field(
        self,
        repo: &'w Repo,
        name: &str,
        field: &Field,
    ) -> Result<Option<Value<'w>>> {
        let branch = name.strip_prefix("refs/heads/");
        let rule = || repo.protection_of(branch?);
        Ok(Some(match field.name() {
            "associatedPullRequests" => {
                let from = |branch: &str| self.world().pulls_from(repo.id, branch);
                self.pulls(branch.into_iter().flat_map(from), field)?
            }
            "branchProtectionRule" => rule()
                .filter(|_| self.tx.may_read_protection(repo))
                .map(|rule| protection::rule(self, repo, rule))
                .into(),
            "refUpdateRule" => rule()
                .zip(branch)
                .map(|(rule, branch)| protection::update_rule(self, repo, rule, branch))
                .into(),
            "rules" => ruleset::rules_on(self, repo, name, field)?,
            _ => return Ok(None),
        }))
    }

    pub(in crate::graph) fn commit_pulls_field(
        self,
        repo: &'w Repo,
        oid: Oid,
        field: &Field,
    ) -> Result<Option<Value<'w>>> {
        if field.name() != "associatedPullRequests" {
            return Ok(None);
        }
        let pulls = self.world().pulls_with_commit(repo, oid)?;
        self.pulls(pulls.into_iter().map(|pull| (repo, pull)), field).map(Some)
    }
}

pub(super) fn of_repository<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Value<'w>> {
    graph.tx.require_read(repo.id, Permission::PullRequests)?;
    graph.pulls(filter(field)?.candidates(repo).into_iter().map(|pull| (repo, pull)), field)
}

pub(super) fn templates<'w>(graph: Graph<'w>, repo: &'w Repo) -> Result<Value<'w>> {
    let templates = graph.world().pull_templates(repo)?.into_iter().map(|(name, body)| {
        let template = Record::new("PullRequestTemplate").with("filename", name);
        template.with("body", body).with("repository", graph.repository(repo))
    });
    Ok(Value::list(templates))
}

fn pull_order(order: &Order) -> PullOrder {
    match &*order.field {
        "UPDATED_AT" => PullOrder::Updated,
        "COMMENTS" => PullOrder::Comments,
        _ => PullOrder::Created,
    }
}

fn connection<'w>(
    graph: Graph<'w>,
    pulls: Vec<(&'w Repo, &'w Pull)>,
    field: &Field,
) -> Result<Value<'w>> {
    let (filter, order) = (filter(field)?, Order::of(field)?);
    let mut keyed = Vec::new();
    for (repo, pull) in pulls {
        if filter.admits(graph.world(), repo, pull)
            && graph.tx.require_read(repo.id, Permission::PullRequests).is_ok()
        {
            keyed.push((pull_order(&order).key(repo.issue(pull.number)?), repo, pull));
        }
    }
    keyed.sort_by_key(|(key, ..)| *key);
    let (descending, pulls) = (order.is_descending(), order.directed(keyed));
    Ok(field.keyed_connection(
        pulls,
        |(key, ..)| *key,
        descending,
        |(_, repo, pull)| graph.pull(repo, pull),
    )?)
}

fn filter(field: &Field) -> Result<PullFilter> {
    Ok(PullFilter {
        states: field.arg::<Option<_>>("states")?.unwrap_or_default(),
        labels: field.arg::<Option<_>>("labels")?.unwrap_or_default(),
        head_owner: None,
        head: field.arg("headRefName")?,
        base: field.arg("baseRefName")?,
    })
}
