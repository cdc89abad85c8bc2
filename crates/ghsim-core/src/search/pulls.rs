//! The qualifiers that only a pull request can satisfy.

use super::{
    FoundIssue,
    filter::{Meaning, test, unbuilt},
};
use crate::{
    Id, Tx, World,
    checks::StatusState,
    pulls::{Pull, ReviewDecision, Reviewer},
    repos::Repo,
};

impl Tx {
    /// `wanted` is in lower case.
    pub(super) fn pull_qualifier<'w>(
        &'w self,
        key: &str,
        wanted: &str,
    ) -> Meaning<'w, FoundIssue<'w>> {
        let (world, value) = (&self.world, wanted.to_owned());
        let by = |holds: fn(&World, &Pull, Id) -> bool| {
            let user = self.account_in_query(wanted);
            of_pull(move |_, pull| user.is_some_and(|user| holds(world, pull, user)))
        };
        match (key, wanted) {
            ("is" | "state", "merged") => of_pull(|_, pull| pull.merged.is_some()),
            ("is", "unmerged") => of_pull(|_, pull| pull.merged.is_none()),
            ("is", "draft") | ("draft", "true") => of_pull(|_, pull| pull.draft),
            ("draft", _) => of_pull(|_, pull| !pull.draft),
            ("is", "queued") => of_pull(|repo, pull| repo.queue_entry(pull).is_some()),
            // A branch matches by its start, which is how `head:fix` also finds `fix-2`.
            ("head", _) => {
                of_pull(move |_, pull| pull.head.branch.to_lowercase().starts_with(&value))
            }
            ("base", _) => {
                of_pull(move |_, pull| pull.base.branch.to_lowercase().starts_with(&value))
            }
            ("hash", _) => of_pull(move |repo, pull| self.has_commit(repo, pull, &value)),
            ("reviewed-by", _) => by(|_, pull, user| {
                pull.reviews.iter().any(|own| own.post.author == user && !own.is_pending())
            }),
            ("user-review-requested", _) => by(|_, pull, user| pull.request_to(user).is_some()),
            ("review-requested", _) => by(|world, pull, user| {
                pull.requested.iter().any(|request| request.reviewer.includes(world, user))
            }),
            ("team-review-requested", _) => {
                let team = wanted.split_once('/').and_then(|(org, slug)| {
                    Some(Reviewer::Team(world.team_named(world.org_named(org)?.id, slug)?.id))
                });
                of_pull(move |_, pull| pull.requested.iter().any(|own| Some(own.reviewer) == team))
            }
            ("review", "none") => of_pull(|_, pull| pull.opinions().is_empty()),
            ("review", "required" | "approved" | "changes_requested") => {
                of_pull(move |repo, pull| match world.review_decision(repo, pull) {
                    Some(ReviewDecision::ReviewRequired) => value == "required",
                    decision => decision.is_some_and(|own| value.eq_ignore_ascii_case(own.into())),
                })
            }
            ("status", "success" | "failure" | "pending") => {
                of_pull(move |repo, pull| match repo.rollup(pull.head.sha).state() {
                    None | Some(StatusState::Pending) => value == "pending",
                    Some(StatusState::Success) => value == "success",
                    Some(_) => value == "failure",
                })
            }
            ("review" | "status", _) => Err(unbuilt(key, wanted)),
            _ => Ok(None),
        }
    }

    pub(super) fn has_commit(&self, repo: &Repo, pull: &Pull, digits: &str) -> bool {
        let commits = self.world.objects(repo.id).and_then(|objects| pull.commits(objects));
        let commits = commits.unwrap_or_default();
        let mut shas = commits.iter().map(|(sha, _)| sha).chain(&pull.merged);
        shas.any(|sha| sha.to_string().starts_with(digits))
    }
}

fn of_pull<'w>(holds: impl Fn(&Repo, &Pull) -> bool + 'w) -> Meaning<'w, FoundIssue<'w>> {
    test(move |found: &FoundIssue| found.pull().is_some_and(|pull| holds(found.repo, pull)))
}
