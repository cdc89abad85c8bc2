//! Check runs and statuses. A job of Actions is a check run with steps and a log.

use ghsim_core::{
    actions::{Job, Step},
    checks::{AnnotationLevel, CheckRun, Conclusion, Progress, Status, StatusState},
    repos::Repo,
};
use ghsim_git::Oid;
use maud::{Markup, html};

use super::{
    actions,
    frame::Tab,
    gate::Content,
    parts::{progress_sign, progress_word, sha_link, took},
    view::View,
};
use crate::kit::{Icon, Tone, blank, log::log, markdown::is_web_address, words};

fn path(repo: &Repo, check: &CheckRun) -> String {
    match repo.job(check.id) {
        Ok(job) => format!("/{}/actions/runs/{}/job/{}", repo.full_name, job.run, job.id),
        Err(_) => format!("/{}/runs/{}", repo.full_name, check.id),
    }
}

/// All that is known of a commit.
pub(super) fn rollup(view: &View, repo: &Repo, sha: Oid) -> Markup {
    let rollup = repo.rollup(sha);
    html! {
        @if rollup.is_empty() { (blank(Icon::Passed, "No checks have run on this commit")) } @else {
            ul.rows {
                @for check in rollup.runs { (row(view, repo, check)) }
                @for status in rollup.statuses { (status_row(view, status)) }
            }
        }
    }
}

/// Its workflow, or else its App.
fn source<'a>(view: &'a View, repo: &'a Repo, check: &CheckRun) -> &'a str {
    let workflow = repo.job(check.id).and_then(|job| repo.run(job.run)).map(|run| &run.name);
    workflow.or_else(|_| view.app(check.app).map(|app| &app.name)).map_or("", String::as_str)
}

pub(super) fn row(view: &View, repo: &Repo, check: &CheckRun) -> Markup {
    html! {
        li.row {
            (progress_sign(check.progress))
            span.grow {
                a.plain.bold href=(path(repo, check)) { bdi { (check.name) } }
                span.quiet.small {
                    " " bdi { (source(view, repo, check)) } " · " (progress_word(check.progress))
                    @if let Some(title) = &check.output.title { " · " bdi { (title) } }
                }
            }
            span.aside { (took(check.started, check.completed)) }
        }
    }
}

fn status_row(view: &View, status: &Status) -> Markup {
    let (icon, tone) = match status.state {
        StatusState::Success => (Icon::Passed, Tone::Good),
        StatusState::Pending => (Icon::Clock, Tone::Warn),
        _ => (Icon::Failed, Tone::Bad),
    };
    html! {
        li.row {
            (icon.meaning(tone, &words(status.state)))
            span.grow {
                b { bdi { (status.context) } }
                span.quiet.small {
                    " " (words(status.state))
                    @if let Some(text) = &status.description { " · " bdi { (text) } }
                }
            }
            span.aside { (details_link(view, status.target_url.as_deref())) }
        }
    }
}

fn details_link(view: &View, address: Option<&str>) -> Markup {
    html! {
        @if let Some(address) = address.filter(|address| is_web_address(address)) {
            a href=(view.localized(address)) { "Details" }
        }
    }
}

pub(super) fn check(view: &View, repo: &Repo, check: &CheckRun) -> Content {
    let job = repo.job(check.id).ok();
    let output = &check.output;
    let texts: Vec<_> = [&output.summary, &output.text].into_iter().flatten().collect();
    let main = html! {
        div.stack.tight {
            h1.signed { (progress_sign(check.progress)) bdi { (check.name) } }
            p.quiet {
                @match job.and_then(|job| repo.run(job.run).ok()) {
                    Some(run) => a href=(actions::path(repo, run)) { bdi { (run.name) } " #" (run.number) },
                    None => bdi { (source(view, repo, check)) },
                }
                " · " (progress_word(check.progress)) " · "
                (view.ago(check.completed.unwrap_or(check.started)))
                " · " (sha_link(repo, check.sha)) " "
                (details_link(view, check.details_url.as_deref()))
            }
        }
        @if output.title.is_some() || !texts.is_empty() {
            section.box {
                div.head { h2 { bdi { (output.title.as_deref().unwrap_or("Output")) } } }
                div.body.stack { @for text in texts { (view.prose(repo, text)) } }
            }
        }
        (annotations(&[check]))
        @if let Some(job) = job { (steps(job, &path(repo, check))) (summary(view, repo, job)) }
    };
    view.repo_page(repo, Tab::Actions, &check.name, main)
}

fn steps(job: &Job, path: &str) -> Markup {
    let is_telling = |step: &Step| match step.progress {
        Progress::Completed(conclusion) => conclusion > Conclusion::Success,
        progress => progress == Progress::InProgress,
    };
    html! {
        section.box #steps {
            div.head { h2 { "Steps" } a.end.small href={ (path) "/log" } { "Raw log" } }
            @if job.steps.is_empty() { (blank(Icon::Play, "No step has run")) }
            div.rows {
                @for step in &job.steps {
                    details id={ "step-" (step.number) } open[is_telling(step)] {
                        summary.row {
                            (progress_sign(step.progress)) span.grow { bdi { (step.name) } }
                            span.aside { (took(step.started, step.completed)) }
                        }
                        @if step.log.is_empty() { p.row.quiet { "It printed nothing." } }
                        @else { (log(step.log.lines())) }
                    }
                }
            }
        }
    }
}

pub(super) fn summary(view: &View, repo: &Repo, job: &Job) -> Markup {
    let name = repo.check_run(job.id).map_or("", |check| &check.name);
    html! {
        @if !job.summary.trim().is_empty() {
            section.box {
                div.head { h2 { "Summary of " bdi { (name) } } }
                div.body { (view.prose(repo, &job.summary)) }
            }
        }
    }
}

pub(super) fn annotations(checks: &[&CheckRun]) -> Markup {
    let all = checks.iter().flat_map(|check| check.output.annotations.iter());
    let all: Vec<_> = all.map(|(_, annotation)| annotation).collect();
    html! {
        @if !all.is_empty() {
            section.box {
                div.head { h2 { "Annotations" } }
                ul.rows {
                    @for it in all {
                        li.row {
                            @match it.level {
                                AnnotationLevel::Failure => (Icon::Failed.meaning(Tone::Bad, "failure")),
                                AnnotationLevel::Warning => (Icon::Alert.meaning(Tone::Warn, "warning")),
                                AnnotationLevel::Notice => (Icon::Comment.meaning(Tone::Info, "notice")),
                            }
                            div.grow {
                                @if let Some(title) = &it.title { p.bold { bdi { (title) } } }
                                pre.message { (it.message) }
                                // GitHub puts one that names no file there.
                                @if it.path != ".github" { p.quiet.small { (it.path) ":" (it.start_line) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
