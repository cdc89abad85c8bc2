mod lifecycle;
mod lists;
mod merging;
mod protecting;
mod protection;
mod pull;
mod queue;
mod review;
mod reviewing;
mod ruleset;
mod thread;
mod threading;
mod timeline;

use ghsim_core::{Id, Number, identity::Permission, pulls::Pull, repos::Repo};
use ghsim_graphql::{Field, Record, Value};

use super::{Area, Failure, Graph, Node, Result};
use crate::node_id::{Kind, NodeId};

pub(super) const AREA: Area = Area {
    repository,
    kinds: &[
        Kind::BranchProtectionRule,
        Kind::MergeQueue,
        Kind::MergeQueueEntry,
        Kind::PullRequest,
        Kind::PullRequestCommit,
        Kind::PullRequestReview,
        Kind::PullRequestReviewComment,
        Kind::PullRequestReviewThread,
        Kind::RepositoryRule,
        Kind::RepositoryRuleset,
        Kind::RepositoryRulesetBypassActor,
        Kind::ReviewRequest,
    ],
    node,
    mutations: &[
        ("createPullRequest", lifecycle::create),
        ("updatePullRequest", lifecycle::update),
        ("closePullRequest", lifecycle::close),
        ("reopenPullRequest", lifecycle::reopen),
        ("markPullRequestReadyForReview", lifecycle::mark_ready),
        ("convertPullRequestToDraft", lifecycle::convert_to_draft),
        ("mergePullRequest", merging::merge),
        ("enablePullRequestAutoMerge", merging::enable_auto_merge),
        ("disablePullRequestAutoMerge", merging::disable_auto_merge),
        ("enqueuePullRequest", queue::enqueue),
        ("dequeuePullRequest", queue::dequeue),
        ("updatePullRequestBranch", merging::update_branch),
        ("revertPullRequest", merging::revert),
        ("requestReviews", reviewing::request),
        ("requestReviewsByLogin", reviewing::request_by_login),
        ("addPullRequestReview", reviewing::add),
        ("submitPullRequestReview", reviewing::submit),
        ("updatePullRequestReview", reviewing::update),
        ("deletePullRequestReview", reviewing::delete),
        ("dismissPullRequestReview", reviewing::dismiss),
        ("addPullRequestReviewThread", threading::add),
        ("addPullRequestReviewThreadReply", threading::reply),
        ("addPullRequestReviewComment", threading::add_comment),
        ("updatePullRequestReviewComment", threading::update_comment),
        ("deletePullRequestReviewComment", threading::delete_comment),
        ("resolveReviewThread", threading::resolve),
        ("unresolveReviewThread", threading::unresolve),
        ("createBranchProtectionRule", protecting::create),
        ("updateBranchProtectionRule", protecting::update),
        ("deleteBranchProtectionRule", protecting::delete),
    ],
    ..Area::EMPTY
};

/// A pull request, as all that belongs to it needs it.
#[derive(Clone, Copy)]
struct At<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    pull: &'w Pull,
}

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "pullRequest" => {
            graph.tx.require_read(repo.id, Permission::PullRequests)?;
            let number = field.arg::<i64>("number")?;
            let pull = number.try_into().ok().and_then(|number| repo.pull(number).ok());
            let missing = || {
                Failure::not_found(format!(
                    "Could not resolve to a PullRequest with the number of {number}."
                ))
            };
            graph.pull(repo, pull.ok_or_else(missing)?)
        }
        "pullRequests" => lists::of_repository(graph, repo, field)?,
        "pullRequestTemplates" => lists::templates(graph, repo)?,
        "codeowners" => protection::code_owners(graph, repo, field)?,
        "branchProtectionRules" => protection::rules(graph, repo, field)?,
        "ruleset" | "rulesets" => ruleset::of_repository(graph, repo, field)?,
        "mergeQueue" => {
            let branch = field.arg::<Option<String>>("branch")?;
            queue::queue(graph, repo, branch.as_ref().unwrap_or(&repo.settings.default_branch))
        }
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    match id.kind {
        Kind::BranchProtectionRule => {
            let repo = graph.home_of(id, Permission::Administration)?;
            return Some(protection::rule(graph, repo, repo.protection_rule(id.id()?).ok()?));
        }
        Kind::RepositoryRuleset | Kind::RepositoryRule | Kind::RepositoryRulesetBypassActor => {
            return ruleset::node(graph, id);
        }
        Kind::MergeQueue | Kind::MergeQueueEntry => return queue::node(graph, id),
        Kind::PullRequestCommit => {
            let (repo, (number, oid)) =
                (graph.home_of(id, Permission::PullRequests)?, id.name()?.split_once(':')?);
            return Some(
                At { graph, repo, pull: repo.pull(number.parse().ok()?).ok()? }
                    .commit(oid.parse().ok()?),
            );
        }
        _ => {}
    }
    let (at, own) = holder(graph, id)?;
    match id.kind {
        Kind::PullRequest => Some(at.value()),
        Kind::PullRequestReview => Some(at.review(at.pull.review(own).ok()?)),
        Kind::PullRequestReviewThread => Some(at.thread(at.pull.thread(own).ok()?)),
        Kind::PullRequestReviewComment => Some(at.comment(at.pull.comment(own).ok()?)),
        _ => at
            .pull
            .requested
            .iter()
            .find(|request| request.id == own)
            .map(|request| at.request(request)),
    }
}

/// The pull request that is or holds what the id names, if the caller may see that.
fn holder<'w>(graph: Graph<'w>, id: &NodeId) -> Option<(At<'w>, Id)> {
    let (repo, own, tx) = (graph.home_of(id, Permission::PullRequests)?, id.id()?, graph.tx);
    let pull = repo.pull_holding(own).ok()?;
    let is_there = match id.kind {
        Kind::PullRequest => pull.id == own,
        Kind::PullRequestReview => tx.visible_review(pull, own).is_ok(),
        Kind::PullRequestReviewThread => {
            pull.thread(own).is_ok_and(|thread| tx.sees_thread(pull, thread))
        }
        Kind::PullRequestReviewComment => tx.visible_review_comment(pull, own).is_ok(),
        kind => kind == Kind::ReviewRequest,
    };
    is_there.then_some((At { graph, repo, pull }, own))
}

/// The repository, the pull request and the own id of what a global id of this kind names.
fn locate(graph: Graph<'_>, id: &str, kind: Kind) -> Result<(Id, Number, Id)> {
    let (at, own) = graph.find(id, |id| holder(graph, id).filter(|_| id.kind == kind))?;
    Ok((at.repo.id, at.pull.number, own))
}

fn locate_pull(graph: Graph<'_>, id: &str) -> Result<(Id, Number)> {
    locate(graph, id, Kind::PullRequest).map(|(repo, number, _)| (repo, number))
}

impl<'w> At<'w> {
    fn new(graph: Graph<'w>, repo: Id, number: Number) -> Result<Self> {
        let repo = graph.world().repo(repo)?;
        Ok(Self { graph, repo, pull: repo.pull(number)? })
    }

    /// A mutation's payload, with the pull request and the actor.
    fn payload(self, name: &'static str) -> Record<'w> {
        let actor = self.graph.tx.actor.account.map(|me| self.graph.account(me));
        Record::new(name)
            .with("pullRequest", self.graph.pull(self.repo, self.pull))
            .with("actor", actor)
    }

    /// A page below the pull request's own: as a path for a `resourcePath` field, else as a URL.
    fn page(self, field: &Field, rest: impl std::fmt::Display) -> Value<'w> {
        let site = if field.name().ends_with("Path") { "" } else { &self.graph.site.web };
        format!("{site}/{}/pull/{}{rest}", self.repo.full_name, self.pull.number).into()
    }
}
