use ghsim_core::pulls::{Review, ReviewRequest, Reviewer};
use ghsim_graphql::{Field, Record, Value};

use super::At;
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

struct ReviewNode<'w> {
    at: At<'w>,
    review: &'w Review,
}

impl<'w> At<'w> {
    pub(super) fn review(self, review: &'w Review) -> Value<'w> {
        ReviewNode { at: self, review }.value()
    }

    pub(super) fn request(self, request: &ReviewRequest) -> Value<'w> {
        Record::new("ReviewRequest")
            .with("id", Kind::ReviewRequest.id_in(self.repo.id, request.id))
            .with("databaseId", request.id)
            .with("asCodeOwner", request.as_code_owner)
            .with("pullRequest", self.value())
            .with("requestedReviewer", reviewer(self.graph, request.reviewer))
            .into()
    }
}

pub(super) fn reviewer(graph: Graph<'_>, reviewer: Reviewer) -> Value<'_> {
    match reviewer {
        Reviewer::User(id) => graph.account(id),
        Reviewer::Team(id) => graph.team(id),
    }
}

impl<'w> Node<'w> for ReviewNode<'w> {
    fn type_name(&self) -> &'static str {
        "PullRequestReview"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { at, review } = *self;
        let (At { graph, repo, pull }, post) = (at, &review.post);
        Ok(match field.name() {
            "id" => Kind::PullRequestReview.id_in(repo.id, post.id).into(),
            "databaseId" => post.id.into(),
            "fullDatabaseId" => post.id.to_string().into(),
            "state" => <&str>::from(review.state).to_uppercase().into(),
            "submittedAt" | "publishedAt" => graph.time(review.submitted),
            "commit" => graph.commit(repo, review.commit),
            "comments" => {
                field.connection(pull.comments_of(post.id), |comment| at.comment(comment))?
            }
            "onBehalfOf" => field.connection(&review.on_behalf_of, |team| graph.team(*team))?,
            "authorCanPushToRepository" => graph.world().is_by_writer(repo, review).into(),
            "isCopilotCodeReview" => false.into(),
            "viewerCanDelete" => review.is_pending().into(),
            "pullRequest" => at.value(),
            "repository" => graph.repository(repo),
            "url" | "resourcePath" => {
                at.page(field, format_args!("#pullrequestreview-{}", post.id))
            }
            _ => graph.post_field(repo, post, field)?.map_or_else(|| field.unsupported(), Ok)?,
        })
    }
}
