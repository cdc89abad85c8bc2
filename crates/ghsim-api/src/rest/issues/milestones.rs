use ghsim_core::{
    Error, Number, Result, Time,
    issues::{MilestoneEdit, NewMilestone},
};
use http::StatusCode;
use serde::Deserialize;

use super::wanted_state;
use crate::{
    exchange::no_content,
    rest::{Call, Reply, call::nullable},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, open) = (call.repo()?, wanted_state(call, "Milestone")?);
    let mut milestones: Vec<_> = repo.issues.milestones.values().collect();
    milestones.retain(|milestone| open.is_none_or(|open| open == milestone.closed.is_none()));
    match call.query("sort") {
        Some("completeness") => {
            milestones.sort_by(|a, b| a.progress.percent().total_cmp(&b.progress.percent()))
        }
        _ => milestones.sort_by_key(|milestone| milestone.due),
    }
    if call.query("direction") == Some("desc") {
        milestones.reverse();
    }
    call.list(milestones, |out, milestone| views::milestone(out, repo, milestone))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("milestone_number")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    let MilestoneEdit { title, description, due, closed } = values(call)?;
    let new = NewMilestone {
        title: title.unwrap_or_default(),
        description,
        due: due.flatten(),
        closed: closed == Some(true),
    };
    let number = call.tx.create_milestone(call.repo()?.id, new)?;
    show(call, StatusCode::CREATED, number)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let number = call.parsed("milestone_number")?;
    call.tx.edit_milestone(call.repo()?.id, number, values(call)?)?;
    show(call, StatusCode::OK, number)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_milestone(call.repo()?.id, call.parsed("milestone_number")?)?;
    Ok(no_content())
}

fn values(call: &Call) -> Result<MilestoneEdit> {
    #[derive(Deserialize)]
    struct Body {
        title: Option<String>,
        state: Option<String>,
        description: Option<String>,
        #[serde(default, deserialize_with = "nullable")]
        due_on: Option<Option<String>>,
    }
    let Body { title, state, description, due_on } = call.body()?;
    let time = |text: String| -> Result<Time> {
        call.time(&text).ok_or_else(|| Error::field("Milestone", "due_on", "invalid"))
    };
    let due = due_on.map(|due| due.map(time).transpose()).transpose()?;
    Ok(MilestoneEdit { title, description, due, closed: state.map(|state| state == "closed") })
}

fn show(call: &Call, status: StatusCode, number: Number) -> Reply {
    let (repo, milestone) = (call.repo()?, call.repo()?.milestone(number)?);
    call.reply(status, |out| views::milestone(out, repo, milestone))
}
