//! Lists of issues and pull requests, and their labels and milestones.

use ghsim_core::{
    issues::{Issue, Milestone},
    repos::Repo,
};
use maud::{Markup, html};

use super::{
    frame::{Tab, tab_link},
    gate::Content,
    parts::{label, rollup_sign, state_sign},
    view::View,
};
use crate::kit::{Icon, Tone, blank, counted, tag};

pub(super) fn list(view: &View, repo: &Repo, of_pulls: bool) -> Content {
    let (tab, title) =
        if of_pulls { (Tab::Pulls, "Pull requests") } else { (Tab::Issues, "Issues") };
    let (wanted_label, text) = (view.parameter("label"), view.parameter("q").unwrap_or_default());
    let lowered = text.to_lowercase();
    let issues = repo.issues.by_number.values().filter(|issue| match wanted_label {
        // A label's page has both kinds, as on GitHub.
        Some(name) => repo.labels_on(issue).any(|label| label.name.eq_ignore_ascii_case(name)),
        None => issue.is_pull == of_pulls,
    });
    let issues = issues.filter(|issue| issue.title.to_lowercase().contains(&lowered));
    let main = html! {
        div.line {
            h1 { (title) }
            @if let Some(it) = wanted_label.and_then(|name| repo.label_named(name)) {
                (label(repo, &it.name, &it.color))
            }
            form.line.end role="search" {
                @for name in ["state", "label"] {
                    @if let Some(value) = view.parameter(name) { input type="hidden" name=(name) value=(value); }
                }
                input #search type="search" name="q" value=(text) placeholder="Search titles" aria-label="Search titles";
                a.button href={ "/" (repo.full_name) "/labels" } { (Icon::Tag) "Labels" }
                a.button href={ "/" (repo.full_name) "/milestones" } { (Icon::Flag) "Milestones" }
            }
        }
        (by_state(view, repo, issues))
    };
    view.repo_page(repo, tab, title, main)
}

fn by_state<'a>(
    view: &View,
    repo: &Repo,
    issues: impl DoubleEndedIterator<Item = &'a Issue>,
) -> Markup {
    let (open, closed): (Vec<_>, Vec<_>) = issues.rev().partition(|issue| issue.is_open());
    let is_open = view.parameter("state") != Some("closed");
    let (shown, pager) = view.paged(if is_open { &open } else { &closed });
    html! {
        div.box {
            nav.head.tabs aria-label="State" {
                (tab_link(&view.with("state", "open"), Icon::Issue, "Open", open.len(), is_open))
                (tab_link(&view.with("state", "closed"), Icon::Check, "Closed", closed.len(), !is_open))
            }
            @if shown.is_empty() { (blank(Icon::Issue, "Nothing here")) }
            @else { ul.rows { @for issue in shown { (row(view, repo, issue)) } } }
        }
        (pager)
    }
}

fn row(view: &View, repo: &Repo, issue: &Issue) -> Markup {
    html! {
        li.row id={ "number-" (issue.number) } {
            (state_sign(repo, issue))
            div.grow {
                a.plain.title href=(issue.web_path(repo)) { bdi { (issue.title) } }
                @if let Ok(pull) = repo.pull(issue.number) { " " (rollup_sign(repo, pull.head.sha)) }
                @for it in repo.labels_on(issue) { " " (label(repo, &it.name, &it.color)) }
                p.quiet.small {
                    "#" (issue.number) " opened " (view.ago(issue.post.created))
                    " by " (view.account(issue.post.author).login)
                    @if let Some(it) = repo.milestone_of(issue) { " · " (Icon::Flag) " " bdi { (it.title) } }
                }
            }
            @if !issue.comments.is_empty() {
                span.aside { (Icon::Comment.meaning(Tone::Quiet, "Comments")) " " (issue.comments.len()) }
            }
        }
    }
}

pub(super) fn labels(view: &View, repo: &Repo) -> Content {
    let (labels, pager) = view.paged(repo.issues.labels.values());
    let main = html! {
        h1 { "Labels" }
        div.box {
            @if labels.is_empty() { (blank(Icon::Tag, "No labels")) }
            ul.rows {
                @for it in labels {
                    li.row {
                        span.grow { (label(repo, &it.name, &it.color)) }
                        bdi.grow.quiet { (it.description.as_deref().unwrap_or_default()) }
                    }
                }
            }
        }
        (pager)
    };
    view.repo_page(repo, Tab::Issues, "Labels", main)
}

pub(super) fn milestones(view: &View, repo: &Repo) -> Content {
    let (milestones, pager) = view.paged(repo.issues.milestones.values().rev());
    let main = html! {
        h1 { "Milestones" }
        div.box {
            @if milestones.is_empty() { (blank(Icon::Flag, "No milestones")) }
            ul.rows {
                @for it in milestones { li.body.stack.tight { p { (milestone_link(repo, it)) } (progress(view, it)) } }
            }
        }
        (pager)
    };
    view.repo_page(repo, Tab::Issues, "Milestones", main)
}

pub(super) fn milestone(view: &View, repo: &Repo, milestone: &Milestone) -> Content {
    let issues = repo.issues.by_number.values();
    let main = html! {
        div.stack.tight { h1 { bdi { (milestone.title) } } (progress(view, milestone)) }
        @if let Some(text) = &milestone.description { (view.prose(repo, text)) }
        (by_state(view, repo, issues.filter(|issue| issue.milestone == Some(milestone.number))))
    };
    view.repo_page(repo, Tab::Issues, &milestone.title, main)
}

pub(super) fn milestone_link(repo: &Repo, milestone: &Milestone) -> Markup {
    html! {
        a.plain.bold href={ "/" (repo.full_name) "/milestone/" (milestone.number) } { bdi { (milestone.title) } }
    }
}

fn progress(view: &View, milestone: &Milestone) -> Markup {
    let progress = milestone.progress;
    html! {
        div.meter { div style=(format!("width:{:.0}%", progress.percent())) {} }
        p.quiet.small {
            @if milestone.closed.is_some() { (tag(Tone::Done, "Closed")) " " }
            (progress.closed) " of " (counted(progress.total(), "issue")) " closed"
            @if let Some(due) = milestone.due {
                " · due " (view.clock.report(due).strftime("%-d %b %Y").to_string())
            }
        }
    }
}
