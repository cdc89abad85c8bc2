use ghsim_core::{
    Error,
    issues::{Issue, Proposal, Suggestion},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::{constant, payload};
use crate::{
    graph::{Graph, Result, Writer},
    node_id::Kind,
};

impl<'w> Graph<'w> {
    pub(super) fn pending_suggestions(self, repo: &'w Repo, issue: &'w Issue) -> Value<'w> {
        let may = self.tx.sees_suggestions(repo);
        Value::list(
            issue.pending_suggestions().filter(|_| may).map(|own| self.suggestion(repo, own)),
        )
    }

    pub(super) fn suggestion(self, repo: &'w Repo, own: &'w Suggestion) -> Record<'w> {
        let world = self.world();
        let record = match &own.proposal {
            Proposal::Type(id) => Record::new("PendingTypeSuggestion").with(
                "issueType",
                world.issue_type(repo.owner, *id).map(|own| self.issue_type(own)),
            ),
            Proposal::Label(id) => Record::new("PendingLabelSuggestion")
                .with("label", repo.label(*id).ok().map(|own| self.label(repo, own))),
            Proposal::Field(id, value) => Record::new("PendingFieldSuggestion")
                .with(
                    "issueField",
                    world.issue_field(repo.owner, *id).ok().map(|own| self.field_definition(own)),
                )
                .with("suggestedValue", value.to_string()),
            Proposal::Assignee(id) => {
                Record::new("PendingAssigneeSuggestion").with("assignee", self.account(*id))
            }
            Proposal::Close { reason, duplicate_of } => Record::new("PendingCloseSuggestion")
                .with("stateReason", constant(Some(*reason)))
                .with("duplicateOf", self.issue_at(*duplicate_of)),
        };
        record
            .with("id", Kind::IssueSuggestion.id_in(repo.id, own.id))
            .with("actor", self.account(own.actor))
            .with("rationale", own.intent.rationale.as_ref())
            .with("createdAt", self.time(own.created))
            .with("updatedAt", self.time(own.updated))
    }
}

/// `applyPendingIssueSuggestions` and `rejectPendingIssueSuggestions`.
pub(super) fn resolve<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        issue_id: String,
        /// Who made the suggestions.
        actor_id: String,
        suggestions: Vec<Named>,
    }
    #[derive(Deserialize)]
    struct Named {
        kind: String,
        #[serde(
            rename = "labelId",
            alias = "assigneeId",
            alias = "issueFieldId",
            alias = "issueTypeId"
        )]
        target: Option<String>,
    }
    let (Input { issue_id, actor_id, suggestions }, graph) = (field.input()?, writer.graph());
    let (at, actor) = (graph.find_plain_issue(&issue_id)?, graph.find_assignee(&actor_id)?);
    for Named { kind, target } in suggestions {
        let graph = writer.graph();
        let target = target.map(|id| graph.find(&id, |id| id.id())).transpose()?;
        let found = graph.tx.issue(at.repo, at.number)?.pending_suggestions().find(|own| {
            own.actor == actor
                && kind_of(&own.proposal) == kind
                && (target.is_none() || own.proposal.target(graph.world()) == target)
        });
        let id = found.ok_or_else(|| Error::invalid("No such suggestion is pending"))?.id;
        writer.tx.resolve_suggestion(at, id, field.name().starts_with("apply"))?;
    }
    Ok(payload().with("issue", writer.graph().issue_at(at)).into())
}

fn kind_of(proposal: &Proposal) -> &'static str {
    match proposal {
        Proposal::Type(_) => "TYPE",
        Proposal::Label(_) => "LABEL",
        Proposal::Field(..) => "FIELD",
        Proposal::Assignee(_) => "ASSIGNEE",
        Proposal::Close { .. } => "CLOSE",
    }
}
