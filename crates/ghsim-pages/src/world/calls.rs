//! The call log, newest first.

use ghsim_core::Effect;
use ghsim_server::{Call, Sim};
use maud::{Markup, html};

use super::{
    frame::tab_link,
    gate::Content,
    view::{View, pager},
};
use crate::kit::{Icon, blank, call};

pub(super) const PATH: &str = "/_ghsim/calls";
const PAGE_SIZE: usize = 100;

pub(super) fn log(view: &View) -> Content {
    let show = view.parameter("show").unwrap_or("all");
    let before = view.parameter("before").and_then(|seq| seq.parse().ok());
    let end = before.unwrap_or(u64::MAX).min(view.sim.last_seq() + 1);
    let (from, is_wanted): (_, fn(&Call) -> bool) = match show {
        "effects" => (0, |call| !call.effects.is_empty()),
        "trouble" => (0, call::is_troubled),
        _ => (end.saturating_sub(PAGE_SIZE as u64 + 2), |_| true),
    };
    let list = newest(&view.sim, from, end, is_wanted).map(|mut calls| {
        let older = calls.drain(..calls.len().saturating_sub(PAGE_SIZE)).next_back();
        let older = older.map(|call| view.with("before", call.seq + 1));
        let newer = before.map(|_| format!("{PATH}?show={show}"));
        html! { div.box { (rows(view, &calls)) } (pager(newer, older)) }
    });
    let tabs = [
        ("all", Icon::Pulse, "All"),
        ("effects", Icon::Pencil, "Changes"),
        ("trouble", Icon::Alert, "Errors and findings"),
    ];
    let main = html! {
        h1 { "Calls" }
        nav.tabs aria-label="Kinds of call" {
            @for (key, icon, name) in tabs {
                (tab_link(&format!("{PATH}?show={key}"), icon, name, 0, key == show))
            }
        }
        (list.unwrap_or_else(|error| blank(Icon::Alert, &error.to_string())))
    };
    view.page("Calls", main)
}

/// A page of the wanted calls between two `seq`, and one more, which tells of another page.
fn newest(
    sim: &Sim,
    mut after: u64,
    end: u64,
    is_wanted: fn(&Call) -> bool,
) -> ghsim_server::Result<Vec<Call>> {
    let mut kept = Vec::new();
    // A batch at a time, since a long log is on disk.
    while after + 1 < end {
        let batch = sim.calls_after(after)?;
        let Some(last) = batch.last() else { break };
        after = last.seq;
        kept.extend(batch.into_iter().filter(|call| call.seq < end && is_wanted(call)));
        kept.drain(..kept.len().saturating_sub(PAGE_SIZE + 1));
    }
    Ok(kept)
}

pub(super) fn rows(view: &View, calls: &[Call]) -> Markup {
    let page_of = |effect: &Effect| {
        let repo = view.repo_named(&effect.repo)?;
        let is_of_issue = ["issue", "pull_request"].iter().any(|it| effect.event.starts_with(it));
        let number = effect.facts.get("number").and_then(|number| number.as_u64()?.try_into().ok());
        let issue = number.filter(|_| is_of_issue).and_then(|number| repo.issue(number).ok());
        Some(issue.map_or_else(|| format!("/{}", repo.full_name), |issue| issue.web_path(repo)))
    };
    html! {
        @if calls.is_empty() { (blank(Icon::Pulse, "No calls yet. They appear here as they are made.")) }
        @else {
            ol.rows {
                @for it in calls.iter().rev() { (call::row(it, &format!("call-{}", it.seq), &page_of)) }
            }
        }
    }
}
