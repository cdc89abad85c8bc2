//! Workflows and their runs.

use ghsim_core::{
    Id, Number,
    actions::{Run, Workflow},
    repos::Repo,
};
use maud::{Markup, html};

use super::{
    checks,
    frame::{Tab, tab_link},
    gate::Content,
    parts::{progress_sign, progress_word, sha_link, size},
    view::{View, escaped},
};
use crate::kit::{Icon, blank};

pub(super) fn path(repo: &Repo, run: &Run) -> String {
    format!("/{}/actions/runs/{}", repo.full_name, run.id)
}

pub(super) fn runs(view: &View, repo: &Repo, only: Option<&Workflow>) -> Content {
    let (only_id, title) = (only.map(|it| it.id), only.map_or("Workflow runs", |it| &it.name));
    let runs = repo.actions.runs.values().rev();
    let (runs, pager) = view.paged(runs.filter(|run| only_id.is_none_or(|id| run.workflow == id)));
    let all = format!("/{}/actions", repo.full_name);
    let main = html! {
        h1 { bdi { (title) } }
        nav.tabs aria-label="Workflows" {
            (tab_link(&all, Icon::Play, "All workflows", 0, only.is_none()))
            @for it in repo.actions.workflows.values() {
                @let to = format!("{all}/workflows/{}", escaped(it.file_name()));
                (tab_link(&to, Icon::File, &it.name, 0, only_id == Some(it.id)))
            }
        }
        div.box {
            @if runs.is_empty() { (blank(Icon::Play, "No runs yet")) }
            @else { ul.rows { @for run in runs { (row(view, repo, run)) } } }
        }
        (pager)
    };
    view.repo_page(repo, Tab::Actions, title, main)
}

fn row(view: &View, repo: &Repo, run: &Run) -> Markup {
    html! {
        li.row id={ "run-" (run.id) } {
            (progress_sign(run.progress()))
            div.grow {
                a.plain.title href=(path(repo, run)) { bdi { (run.title) } }
                p.quiet.small {
                    bdi { (run.name) } " #" (run.number) " · " (run.event) " by "
                    (view.account(run.actor).login) " on " span.ref { (run.branch) }
                }
            }
            span.aside { (view.ago(run.created)) }
        }
    }
}

pub(super) fn run(view: &View, repo: &Repo, id: Id, attempt: Option<Number>) -> Option<Content> {
    let run = repo.run(id).ok()?;
    let attempt = run.attempt_numbered(attempt.unwrap_or(run.attempt.number)).ok()?;
    let checks: Vec<_> =
        repo.jobs_of(attempt).filter_map(|job| repo.check_run(job.id).ok()).collect();
    let artifacts: Vec<_> = repo.artifacts_of(id).collect();
    let main = html! {
        div.stack.tight {
            h1.signed {
                (progress_sign(attempt.progress))
                span { bdi { (run.title) } " " span.number.quiet { "#" (run.number) } }
            }
            p.quiet {
                bdi { (run.name) } " · " (progress_word(attempt.progress)) " · " (run.event) " by "
                (view.person(attempt.actor)) " " (view.ago(attempt.started))
                " on " span.ref { (run.branch) } " " (sha_link(repo, run.sha))
            }
        }
        @if !run.earlier.is_empty() {
            nav.tabs aria-label="Attempts" {
                @for it in run.attempts() {
                    @let to = format!("{}/attempts/{}", path(repo, run), it.number);
                    (tab_link(&to, Icon::Play, &format!("Attempt {}", it.number), 0, it.number == attempt.number))
                }
            }
        }
        section.box {
            div.head { h2 { "Jobs" } }
            @if let Some(failure) = &attempt.failure { pre.body.message.bad { (failure) } }
            @else if checks.is_empty() { (blank(Icon::Play, "No job has started")) }
            @if !checks.is_empty() { ul.rows { @for check in &checks { (checks::row(view, repo, check)) } } }
        }
        (checks::annotations(&checks))
        @for job in repo.jobs_of(attempt) { (checks::summary(view, repo, job)) }
        @if !artifacts.is_empty() {
            section.box {
                div.head { h2 { "Artifacts" } }
                ul.rows {
                    @for it in artifacts {
                        @let name = format!("{}{}", it.name, if it.media_type.is_none() { ".zip" } else { "" });
                        (download(&format!("{}/artifacts/{}", path(repo, run), it.id), &name, it.content.0.len()))
                    }
                }
            }
        }
    };
    Some(view.repo_page(repo, Tab::Actions, &run.title, main))
}

pub(super) fn download(to: &str, name: &str, bytes: usize) -> Markup {
    html! {
        li.row {
            span.sign.quiet { (Icon::Cube) }
            span.grow { a href=(to) download=(name) { (name) } }
            span.aside { (size(bytes)) }
        }
    }
}
