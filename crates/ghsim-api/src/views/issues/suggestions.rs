use ghsim_core::{
    issues::{Choice, Intent, Issue, Proposal, Suggestion},
    repos::Repo,
};

use crate::json::{Json, Null};

pub(crate) fn issue_suggestion(out: &mut Json, issue: &Issue, own: &Suggestion) {
    out.put("id", own.id);
    out.put("issue_id", issue.post.id);
    out.put("action", <&str>::from(&own.proposal));
    out.put("state", <&str>::from(own.state));
    out.put("target_id", own.proposal.target(out.world()));
    match &own.proposal {
        Proposal::Field(_, value) => out.put("target_value", value),
        Proposal::Close { reason, .. } => out.put("target_value", <&str>::from(reason)),
        _ => out.put("target_value", Null),
    }
    out.put("rationale", &own.intent.rationale);
    out.put("confidence", own.intent.confidence.map(<&str>::from));
    out.put("actor_id", own.actor);
    out.put("issue_event_id", own.event);
    out.put("resolved_by", own.resolver);
    out.put("created_at", own.created);
    out.put("updated_at", own.updated);
}

/// What an update adds to the issue: for each key of its body, the pending suggestions, and those
/// of its own that were passed over.
pub(crate) fn update_suggestions(
    out: &mut Json,
    (repo, issue): (&Repo, &Issue),
    body: &serde_json::Value,
    proposed: &[Choice<Proposal>],
) {
    let pending = issue.pending_suggestions().map(|own| (&own.proposal, &own.intent, false));
    let ignored = proposed.iter().filter(|own| own.value.is_true_of(issue));
    let all = pending.chain(ignored.map(|own| (&own.value, &own.intent, true)));
    let mut all: Vec<_> = all.filter(|(own, ..)| body.get(key_of(own)).is_some()).collect();
    all.sort_by_key(|(own, ..)| key_of(own));
    if all.is_empty() {
        return;
    }
    out.object("suggestions", |out| {
        for group in all.chunk_by(|one, other| key_of(one.0) == key_of(other.0)) {
            out.list(key_of(group[0].0), group, |out, (proposal, intent, is_ignored)| {
                echo(out, repo, proposal, intent);
                if *is_ignored {
                    out.put("ignored", true);
                    out.put("ignored_reason", "already_applied");
                }
            });
        }
    });
}

fn key_of(proposal: &Proposal) -> &'static str {
    match proposal {
        Proposal::Type(_) => "type",
        Proposal::Label(_) => "labels",
        Proposal::Field(..) => "issue_field_values",
        Proposal::Assignee(_) => "assignees",
        Proposal::Close { .. } => "state",
    }
}

fn echo(out: &mut Json, repo: &Repo, proposal: &Proposal, intent: &Intent) {
    let name = proposal.subject(out.world(), repo).unwrap_or_default();
    match proposal {
        Proposal::Type(_) => out.put("value", name),
        Proposal::Label(_) => out.put("name", name),
        Proposal::Assignee(_) => out.put("login", name),
        Proposal::Field(id, value) => {
            out.put("field_id", id);
            out.put("value", value);
        }
        Proposal::Close { .. } => {
            out.put("value", "closed");
            out.put("state_reason", name);
            proposal
                .target(out.world())
                .into_iter()
                .for_each(|id| out.put("duplicate_issue_id", id));
        }
    }
    out.put("suggest", true);
    intent.rationale.iter().for_each(|text| out.put("rationale", text));
    intent
        .confidence
        .iter()
        .for_each(|own| out.put("confidence", <&str>::from(own).to_lowercase()));
}
