//! The small things that many pages show: people, times, labels, states.

use ghsim_core::{
    Id, Time,
    checks::{Conclusion, Progress, StatusState},
    identity::AccountKind,
    issues::{Issue, IssueRef, StateReason},
    repos::Repo,
};
use ghsim_git::Oid;
use maud::{Markup, html};

use super::view::{View, escaped};
use crate::kit::{Icon, Tone, counted, words};

impl View {
    pub(super) fn avatar(&self, account: Id) -> Markup {
        let account = self.account(account);
        let hue = account.login.bytes().fold(0, |hue, byte| (hue * 37 + u32::from(byte)) % 360);
        let letter: String = account.login.chars().take(1).collect();
        html! {
            span.avatar.square[account.kind != AccountKind::User] style={ "--hue:" (hue) }
                data-letter=(letter) aria-hidden="true" {}
        }
    }

    pub(super) fn person(&self, account: Id) -> Markup {
        let login = &self.account(account).login;
        html! { a.plain.person href={ "/" (escaped(login).to_string()) } { (login) } }
    }

    pub(super) fn moment(&self, time: Time) -> String {
        self.clock.report(time).strftime("%-d %b %Y, %H:%M UTC").to_string()
    }

    /// By the world's clock.
    pub(super) fn ago(&self, time: Time) -> Markup {
        let stamp = self.clock.report(time);
        let ago = |count: i64, unit| counted(count.unsigned_abs() as usize, unit) + " ago";
        let text = match self.tx.now.seconds_since(time) {
            -5..60 => "just now".to_owned(),
            seconds @ 60..3600 => ago(seconds / 60, "minute"),
            seconds @ 3600..86_400 => ago(seconds / 3600, "hour"),
            seconds @ 86_400..5_184_000 => ago(seconds / 86_400, "day"),
            _ => stamp.strftime("on %-d %b %Y").to_string(),
        };
        html! { time datetime=(stamp.to_string()) title=(self.moment(time)) { (text) } }
    }

    /// A link to an issue, named as it would be written in `from`.
    pub(super) fn issue_link(&self, from: &Repo, at: IssueRef) -> Markup {
        let Some((repo, issue)) = self.issue_at(at) else { return html! { "a deleted issue" } };
        html! {
            a.plain href=(issue.web_path(repo)) {
                (state_sign(repo, issue)) " " b { bdi { (issue.title) } } " "
                span.quiet { @if repo.id != from.id { (repo.full_name) } "#" (issue.number) }
            }
        }
    }
}

/// How many issues are open, and how many pull requests.
pub(super) fn open_counts(repo: &Repo) -> (usize, usize) {
    let pulls = repo.open_pulls().count();
    (repo.issues.open.len().saturating_sub(pulls), pulls)
}

/// "4s", "2m 5s".
pub(super) fn took(started: Time, ended: Option<Time>) -> String {
    match ended.map(|ended| ended.seconds_since(started).max(0)) {
        None => String::new(),
        Some(seconds @ ..60) => format!("{seconds}s"),
        Some(seconds) => format!("{}m {}s", seconds / 60, seconds % 60),
    }
}

pub(super) fn size(bytes: usize) -> String {
    match bytes {
        ..1024 => counted(bytes, "byte"),
        1024..1_048_576 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MB", bytes as f64 / 1_048_576.0),
    }
}

pub(super) fn label(repo: &Repo, name: &str, color: &str) -> Markup {
    let rgb = u32::from_str_radix(color, 16).unwrap_or(0x00ed_eded) & 0x00ff_ffff;
    html! {
        a.label style=(format!("--label:#{rgb:06x}"))
            href={ "/" (repo.full_name) "/labels/" (escaped(name).to_string()) } {
            bdi { (name) }
        }
    }
}

pub(super) fn state(repo: &Repo, issue: &Issue) -> (Icon, Tone, &'static str) {
    match (repo.pull(issue.number), issue.is_open(), issue.state_reason) {
        (Ok(pull), ..) if pull.merged.is_some() => (Icon::Merge, Tone::Done, "Merged"),
        (Ok(pull), true, _) if pull.draft => (Icon::Pull, Tone::Quiet, "Draft"),
        (Ok(_), true, _) => (Icon::Pull, Tone::Good, "Open"),
        (Ok(_), false, _) => (Icon::Pull, Tone::Bad, "Closed"),
        (_, true, _) => (Icon::Issue, Tone::Good, "Open"),
        (.., Some(StateReason::NotPlanned)) => (Icon::Skipped, Tone::Quiet, "Not planned"),
        (.., Some(StateReason::Duplicate)) => (Icon::Skipped, Tone::Quiet, "Duplicate"),
        _ => (Icon::Passed, Tone::Done, "Closed"),
    }
}

pub(super) fn state_sign(repo: &Repo, issue: &Issue) -> Markup {
    let (icon, tone, word) = state(repo, issue);
    icon.meaning(tone, word)
}

pub(super) fn progress_word(progress: Progress) -> String {
    progress.conclusion().map_or_else(|| words(progress), words)
}

pub(super) fn progress_sign(progress: Progress) -> Markup {
    let (icon, tone) = match progress.conclusion() {
        None => (Icon::Clock, Tone::Warn),
        Some(Conclusion::Success) => (Icon::Passed, Tone::Good),
        Some(Conclusion::ActionRequired) => (Icon::Alert, Tone::Warn),
        Some(other) if other <= Conclusion::Cancelled => (Icon::Skipped, Tone::Quiet),
        Some(_) => (Icon::Failed, Tone::Bad),
    };
    icon.meaning(tone, &progress_word(progress))
}

/// How the checks of a commit stand, if it has any.
pub(super) fn rollup_sign(repo: &Repo, sha: Oid) -> Markup {
    match repo.rollup(sha).state() {
        None => html! {},
        Some(StatusState::Success) => Icon::Check.meaning(Tone::Good, "Checks passed"),
        Some(StatusState::Pending) => Icon::Clock.meaning(Tone::Warn, "Checks are pending"),
        Some(_) => Icon::Cross.meaning(Tone::Bad, "Checks failed"),
    }
}

pub(super) fn sha_link(repo: &Repo, sha: Oid) -> Markup {
    html! { a.plain.mono href={ "/" (repo.full_name) "/commit/" (sha.to_string()) } { (sha.short()) } }
}

/// The address of a file or folder, under `tree`, `blob`, `raw` or `commits`.
pub(super) fn code_path(repo: &Repo, kind: &str, revision: &str, path: &str) -> String {
    let place = format!("{revision}/{path}");
    format!("/{}/{kind}/{}", repo.full_name, escaped(place.trim_end_matches('/')))
}

pub(super) fn ref_link(repo: &Repo, name: &str) -> Markup {
    html! { a.ref href=(code_path(repo, "tree", name, "")) { (name) } }
}
