//! Merge queues, their entries, and the mutations that join and leave them.

use ghsim_core::{
    identity::Permission,
    pulls::{QueueEntry, QueueRule},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::{At, locate_pull};
use crate::{
    graph::{Graph, Node, Result, Writer},
    node_id::{Kind, NodeId},
    site::escaped,
};

struct QueueNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    branch: String,
    rule: QueueRule,
}

/// Null where the branch has none.
pub(super) fn queue<'w>(graph: Graph<'w>, repo: &'w Repo, branch: &str) -> Value<'w> {
    repo.queue_rule(branch)
        .map(|rule| QueueNode { graph, repo, branch: branch.into(), rule }.value())
        .into()
}

pub(super) fn node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph.home_of(id, Permission::PullRequests)?;
    if id.kind == Kind::MergeQueue {
        return repo.queue_rule(id.name()?).and(Some(queue(graph, repo, id.name()?)));
    }
    let entry = repo.pulls.queues.values().flatten().find(|entry| Some(entry.id) == id.id())?;
    Some(At { graph, repo, pull: repo.pull(entry.number).ok()? }.queue_entry())
}

impl<'w> At<'w> {
    /// Null unless it is in a queue.
    pub(super) fn queue_entry(self) -> Value<'w> {
        let mut places = self.repo.queue(&self.pull.base.branch).iter().zip(1..);
        let own = places.find(|(entry, _)| entry.number == self.pull.number);
        own.map(|(entry, position)| self.entry_at(entry, position)).into()
    }

    fn entry_at(self, entry: &QueueEntry, position: usize) -> Value<'w> {
        let Self { graph, repo, pull } = self;
        Record::new("MergeQueueEntry")
            .with("id", Kind::MergeQueueEntry.id_in(repo.id, entry.id))
            .with("position", position)
            .with("state", <&str>::from(repo.entry_state(entry, graph.tx.now)))
            .with("baseCommit", entry.group().map(|group| graph.commit(repo, group.base_sha)))
            .with("headCommit", entry.group().map(|group| graph.commit(repo, group.sha)))
            .with("enqueuedAt", graph.time(entry.at))
            .with("enqueuer", graph.account(entry.enqueuer))
            .with("estimatedTimeToMerge", Value::Null)
            .with("jump", entry.jump)
            .with("solo", false)
            .with("mergeQueue", queue(graph, repo, &pull.base.branch))
            .with("pullRequest", self.value())
            .into()
    }
}

impl<'w> Node<'w> for QueueNode<'w> {
    fn type_name(&self) -> &'static str {
        "MergeQueue"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, ref branch, rule } = *self;
        let path = || format!("/{}/queue/{}", repo.full_name, escaped(branch));
        let seconds = |minutes| u64::from(minutes) * 60;
        Ok(match field.name() {
            "id" => Kind::MergeQueue.name_in(repo.id, branch).into(),
            "repository" => graph.repository(repo),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "nextEntryEstimatedTimeToMerge" => Value::Null,
            "entries" => {
                graph.tx.require_read(repo.id, Permission::PullRequests)?;
                let pulls =
                    repo.queue(branch).iter().filter_map(|entry| repo.pull(entry.number).ok());
                field.connection(pulls, |pull| At { graph, repo, pull }.queue_entry())?
            }
            "configuration" => Record::new("MergeQueueConfiguration")
                .with("checkResponseTimeout", seconds(rule.check_response_timeout_minutes))
                .with("maximumEntriesToBuild", rule.max_entries_to_build)
                .with("maximumEntriesToMerge", rule.max_entries_to_merge)
                .with("mergeMethod", <&str>::from(rule.merge_method))
                .with("mergingStrategy", <&str>::from(rule.grouping_strategy))
                .with("minimumEntriesToMerge", rule.min_entries_to_merge)
                .with(
                    "minimumEntriesToMergeWaitTime",
                    seconds(rule.min_entries_to_merge_wait_minutes),
                )
                .into(),
            _ => field.unsupported()?,
        })
    }
}

pub(super) fn enqueue<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        pull_request_id: String,
        expected_head_oid: Option<String>,
        jump: Option<bool>,
    }
    let Input { pull_request_id, expected_head_oid, jump } = field.input()?;
    let (repo, number) = locate_pull(writer.graph(), &pull_request_id)?;
    let (entry, position) =
        writer.tx.enqueue_pull(repo, number, expected_head_oid.as_deref(), jump == Some(true))?;
    // GitHub answers before the queue has done anything with it.
    let entry = At::new(writer.graph(), repo, number)?.entry_at(&entry, position);
    Ok(Record::new("EnqueuePullRequestPayload").with("mergeQueueEntry", entry).into())
}

pub(super) fn dequeue<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    struct Input {
        id: String,
    }
    let (repo, number) = locate_pull(writer.graph(), &field.input::<Input>()?.id)?;
    writer.tx.dequeue_pull(repo, number)?;
    let entry = At::new(writer.graph_before(), repo, number)?.queue_entry();
    Ok(Record::new("DequeuePullRequestPayload").with("mergeQueueEntry", entry).into())
}
