use ghsim_core::{
    pulls::{
        AutoMerge, End, MAX_LISTED_COMMITS, MAX_LISTED_FILES, MergeRequest, MergeState, Pull,
        ReviewState,
    },
    repos::{Repo, branch_ref},
};
use ghsim_git::{FileDiff, FileStatus, Oid};
use ghsim_graphql::{Field, Record, Value};

use super::At;
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

impl<'w> Graph<'w> {
    pub(in crate::graph) fn pull(self, repo: &'w Repo, pull: &'w Pull) -> Value<'w> {
        At { graph: self, repo, pull }.value()
    }
}

impl<'w> Node<'w> for At<'w> {
    fn type_name(&self) -> &'static str {
        "PullRequest"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, pull } = *self;
        let (world, issue) = (graph.world(), repo.issue(pull.number)?);
        let objects = world.objects(repo.id)?;
        let head_repo = || graph.tx.visible_repo(pull.head.repo).ok();
        let merging = pull.merged.and(issue.closed);
        Ok(match field.name() {
            "id" => Kind::PullRequest.id_in(repo.id, pull.id).into(),
            "databaseId" => pull.id.into(),
            "fullDatabaseId" => pull.id.to_string().into(),
            "state" => <&str>::from(repo.pull_state(pull)).into(),
            "isDraft" => pull.draft.into(),
            "url" | "permalink" | "resourcePath" => self.page(field, ""),
            "checksUrl" | "checksResourcePath" => self.page(field, "/checks"),
            "revertUrl" | "revertResourcePath" => self.page(field, "/revert"),

            "baseRef" => self.branch(&pull.base),
            "baseRefName" => pull.base.branch.as_str().into(),
            "baseRefOid" => pull.base.sha.to_string().into(),
            "baseRepository" => graph.repository(repo),
            "headRef" => self.branch(&pull.head),
            "headRefName" => pull.head.branch.as_str().into(),
            "headRefOid" => pull.head.sha.to_string().into(),
            "headRepository" => head_repo().map(|repo| graph.repository(repo)).into(),
            "headRepositoryOwner" => head_repo().map(|repo| graph.account(repo.owner)).into(),
            "isCrossRepository" => pull.is_from_fork().into(),
            "maintainerCanModify" => (pull.maintainer_can_modify && issue.is_open()).into(),

            "additions" => {
                pull.diff(objects)?.iter().map(|file| file.additions).sum::<usize>().into()
            }
            "deletions" => {
                pull.diff(objects)?.iter().map(|file| file.deletions).sum::<usize>().into()
            }
            "changedFiles" => pull.diff(objects)?.len().into(),
            "files" => field
                .connection(pull.diff(objects)?.into_iter().take(MAX_LISTED_FILES), changed_file)?,
            "commits" => {
                let commits = pull.commits(objects)?;
                // The newest are kept, since `last: 1` is how clients find the head.
                let listed = commits.iter().skip(commits.len().saturating_sub(MAX_LISTED_COMMITS));
                field
                    .page(listed, |(oid, _)| self.commit(*oid))?
                    .with("totalCount", commits.len())
                    .into()
            }
            "totalCommentsCount" => {
                let with_text =
                    pull.submitted_reviews().filter(|review| !review.post.body.is_empty());
                (issue.comments.len() + pull.published_comments().count() + with_text.count())
                    .into()
            }

            "merged" => pull.merged.is_some().into(),
            "mergedAt" => graph.time(merging.map(|merging| merging.at)),
            "mergedBy" => merging.map(|merging| graph.account(merging.by)).into(),
            "mergeCommit" => pull.merged.map(|oid| graph.commit(repo, oid)).into(),
            "mergeable" if !graph.tx.knows_mergeability(pull) => "UNKNOWN".into(),
            "mergeable" => {
                if pull.test_merge.is_some() { "MERGEABLE" } else { "CONFLICTING" }.into()
            }
            "mergeStateStatus" => {
                let is_known = graph.tx.knows_mergeability(pull);
                let state =
                    if is_known { world.merge_state(repo, pull)? } else { MergeState::Unknown };
                <&str>::from(state).to_uppercase().into()
            }
            "potentialMergeCommit" => {
                let commit = pull.test_merge.filter(|_| graph.tx.knows_mergeability(pull));
                commit.map(|oid| graph.commit(repo, oid)).into()
            }
            "canBeRebased" => (graph.tx.knows_mergeability(pull) && world.can_rebase(pull)?).into(),
            "autoMergeRequest" => {
                note_stack(field)?;
                pull.auto_merge.as_ref().map(|auto_merge| self.auto_merge(auto_merge)).into()
            }
            "isInMergeQueue" => repo.queue_entry(pull).is_some().into(),
            "isMergeQueueEnabled" => repo.queue_rule(&pull.base.branch).is_some().into(),
            "mergeQueue" => super::queue::queue(graph, repo, &pull.base.branch),
            "mergeQueueEntry" => self.queue_entry(),
            // A world has no stacks.
            "stack" | "stackEntry" => Value::Null,

            "reviewDecision" => world.review_decision(repo, pull).map(<&str>::from).into(),
            "reviewRequests" => {
                field.connection(&pull.requested, |request| self.request(request))?
            }
            "reviews" => self.reviews(field)?,
            "latestReviews" => {
                let mut reviews =
                    pull.latest_reviews(|review| review.post.author != issue.post.author);
                reviews.retain(|review| pull.request_to(review.post.author).is_none());
                field.connection(reviews, |review| self.review(review))?
            }
            "latestOpinionatedReviews" => {
                let writers_only = field.arg::<Option<bool>>("writersOnly")? == Some(true);
                let mut reviews = pull.opinions();
                reviews.retain(|review| !writers_only || world.is_by_writer(repo, review));
                field.connection(reviews, |review| self.review(review))?
            }
            "statusCheckRollup" => graph.rollup(repo, pull.head.sha),
            "reviewThreads" => {
                let threads =
                    pull.threads.iter().filter(|thread| graph.tx.sees_thread(pull, thread));
                field.connection(threads, |thread| self.thread(thread))?
            }
            _ => match self.viewer_field(field)? {
                Some(value) => value,
                None => graph
                    .issue_field(repo, issue, field)?
                    .map_or_else(|| field.unsupported(), Ok)?,
            },
        })
    }
}

impl<'w> At<'w> {
    /// A `PullRequestCommit`.
    pub(super) fn commit(self, oid: Oid) -> Value<'w> {
        let Self { graph, repo, pull } = self;
        let path = format!("/{}/pull/{}/commits/{oid}", repo.full_name, pull.number);
        Record::new("PullRequestCommit")
            .with(
                "id",
                Kind::PullRequestCommit.name_in(repo.id, format_args!("{}:{oid}", pull.number)),
            )
            .with("commit", graph.commit(repo, oid))
            .with("pullRequest", self.value())
            .with("url", format!("{}{path}", graph.site.web))
            .with("resourcePath", path)
            .into()
    }

    /// The `Ref`, while there is one.
    pub(super) fn branch(self, end: &End) -> Value<'w> {
        let repo = self
            .graph
            .tx
            .visible_repo(end.repo)
            .ok()
            .filter(|repo| repo.branch(&end.branch).is_some());
        repo.map(|repo| self.graph.git_ref(repo, &branch_ref(&end.branch))).into()
    }

    fn viewer_field(self, field: &Field) -> Result<Option<Value<'w>>> {
        let Self { graph, repo, pull } = self;
        let (tx, world, me) = (graph.tx, graph.world(), graph.tx.me()?);
        let is_open = repo.is_open_pull(pull);
        let message = || -> Result<(String, String)> {
            let method = field.arg::<Option<_>>("mergeType")?.unwrap_or_default();
            Ok(world.merge_message(
                repo,
                pull,
                &MergeRequest { method, ..MergeRequest::default() },
            )?)
        };
        Ok(Some(match field.name() {
            "viewerCanApplySuggestion" | "viewerCanEditFiles" => {
                (is_open && tx.may_push_to_head(pull)).into()
            }
            "viewerCanDeleteHeadRef" => tx.may_delete_head(repo, pull).into(),
            "viewerCanUpdateBranch" => tx.is_offered_update(repo, pull)?.into(),
            "viewerCanEnableAutoMerge" => {
                note_stack(field)?;
                (pull.auto_merge.is_none() && tx.check_can_auto_merge(repo, pull).is_ok()).into()
            }
            "viewerCanDisableAutoMerge" => {
                note_stack(field)?;
                (is_open && pull.auto_merge.is_some() && tx.may_change_pull(pull)).into()
            }
            "viewerCanMergeAsAdmin" => tx.may_bypass_rules(repo, &pull.base.branch).into(),
            "viewerLatestReview" => pull
                .reviews
                .iter()
                .rfind(|review| review.post.author == me)
                .map(|review| self.review(review))
                .into(),
            "viewerLatestReviewRequest" => {
                pull.request_to(me).map(|request| self.request(request)).into()
            }
            "viewerMergeHeadlineText" => message()?.0.into(),
            "viewerMergeBodyText" => message()?.1.into(),
            _ => return Ok(None),
        }))
    }

    fn reviews(self, field: &Field) -> Result<Value<'w>> {
        let states = field.arg::<Option<Vec<String>>>("states")?;
        let is_wanted = |state: ReviewState| {
            states.as_ref().is_none_or(|states| {
                states.iter().any(|name| name.eq_ignore_ascii_case(state.into()))
            })
        };
        let author = field.arg::<Option<String>>("author")?;
        let author =
            author.map(|login| self.graph.world().account_named(&login).map(|account| account.id));
        let reviews = self.pull.reviews.iter().filter(|review| {
            self.graph.tx.sees_review(review)
                && is_wanted(review.state)
                && author.is_none_or(|author| author == Some(review.post.author))
        });
        Ok(field.connection(reviews, |review| self.review(review))?)
    }

    fn auto_merge(self, AutoMerge { by, at, request, .. }: &'w AutoMerge) -> Value<'w> {
        Record::new("AutoMergeRequest")
            .with("authorEmail", request.author_email.as_ref())
            .with("commitHeadline", request.title.as_ref())
            .with("commitBody", request.message.as_ref())
            .with("mergeMethod", <&str>::from(request.method).to_uppercase())
            .with("enabledAt", self.graph.time(*at))
            .with("enabledBy", self.graph.account(*by))
            .with("pullRequest", self.value())
            .into()
    }
}

/// No pull request is in a stack, so `includeStack` changes nothing.
fn note_stack(field: &Field) -> Result<()> {
    Ok(field.arg::<Option<bool>>("includeStack").map(drop)?)
}

fn changed_file<'w>(file: FileDiff) -> Value<'w> {
    let change = match file.status {
        FileStatus::Added => "ADDED",
        FileStatus::Removed => "DELETED",
        FileStatus::Modified => "MODIFIED",
        FileStatus::Renamed { .. } => "RENAMED",
    };
    Record::new("PullRequestChangedFile")
        .with("path", file.path)
        .with("additions", file.additions)
        .with("deletions", file.deletions)
        .with("changeType", change)
        .with("viewerViewedState", "UNVIEWED")
        .into()
}
