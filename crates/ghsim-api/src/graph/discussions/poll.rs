use ghsim_core::{
    Id,
    discussions::{Discussion, Poll, PollOption},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use crate::{
    graph::{Graph, Node, Order, Result, Writer, issues::payload},
    node_id::Kind,
};

#[derive(Clone, Copy)]
struct PollNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    discussion: &'w Discussion,
    poll: &'w Poll,
}

impl<'w> Graph<'w> {
    pub(super) fn poll(
        self,
        repo: &'w Repo,
        discussion: &'w Discussion,
        poll: &'w Poll,
    ) -> Value<'w> {
        PollNode { graph: self, repo, discussion, poll }.value()
    }

    /// A poll, or one of its options.
    pub(super) fn poll_part(self, repo: &'w Repo, kind: Kind, id: Id) -> Option<Value<'w>> {
        let discussion = repo.discussion_holding(id).ok()?;
        let node = PollNode { graph: self, repo, discussion, poll: discussion.poll.as_ref()? };
        match kind {
            Kind::DiscussionPoll => (node.poll.id == id).then(|| node.value()),
            _ => node.poll.options.iter().find(|own| own.id == id).map(|own| node.option(own)),
        }
    }
}

impl<'w> PollNode<'w> {
    fn option(self, option: &'w PollOption) -> Value<'w> {
        Record::new("DiscussionPollOption")
            .with("id", Kind::DiscussionPollOption.id_in(self.repo.id, option.id))
            .with("option", &option.text)
            .with("poll", self.value())
            .with("totalVoteCount", option.voters.len())
            .with("viewerHasVoted", self.is_viewers_choice(option))
            .into()
    }

    fn is_viewers_choice(self, option: &PollOption) -> bool {
        self.graph.tx.actor.account.is_some_and(|me| option.voters.contains(&me))
    }
}

impl<'w> Node<'w> for PollNode<'w> {
    fn type_name(&self) -> &'static str {
        "DiscussionPoll"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, discussion, poll } = *self;
        Ok(match field.name() {
            "id" => Kind::DiscussionPoll.id_in(repo.id, poll.id).into(),
            "question" => poll.question.as_str().into(),
            "discussion" => graph.discussion(repo, discussion),
            "options" => {
                let (order, mut options) = (Order::of(field)?, Vec::from_iter(&poll.options));
                if order.field == "VOTE_COUNT" {
                    options.sort_by_key(|option| option.voters.len());
                }
                field.connection(order.directed(options), |option| self.option(option))?
            }
            "totalVoteCount" => {
                poll.options.iter().map(|option| option.voters.len()).sum::<usize>().into()
            }
            "viewerHasVoted" => poll.options.iter().any(|own| self.is_viewers_choice(own)).into(),
            "viewerCanVote" => graph.tx.require_to_upvote(repo.id, poll.id).is_ok().into(),
            _ => field.unsupported()?,
        })
    }
}

pub(super) fn vote<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        poll_option_id: String,
    }
    let (Input { poll_option_id: id }, graph) = (field.input()?, writer.graph());
    graph.node(&id)?;
    let (&Repo { id: repo, .. }, option) = graph.find_in_repo(&id, Kind::DiscussionPollOption)?;
    writer.tx.vote_in_poll(repo, option)?;
    Ok(payload().with("pollOption", writer.graph().node(&id)?).into())
}
