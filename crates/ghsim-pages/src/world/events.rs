//! The one-line events between the comments of a timeline.

use ghsim_core::{
    Id,
    issues::{Closer, Happening, TimelineEvent},
    pulls::PullHappening,
    repos::Repo,
};
use ghsim_git::Oid;
use maud::{Markup, html};

use super::{
    parts::{label, sha_link},
    view::View,
};
use crate::kit::{Icon, Tone, words};

pub(super) fn event(view: &View, repo: &Repo, event: &TimelineEvent) -> Markup {
    // GitHub's API lists these, and its pages do not.
    if matches!(event.what, Happening::Mentioned | Happening::Subscribed) {
        return html! {};
    }
    let (icon, deed) = deed(view, repo, &event.what);
    let tone = match event.what {
        Happening::Closed { .. } | Happening::Pull(PullHappening::Merged { .. }) => Tone::Done,
        Happening::Reopened => Tone::Good,
        _ => Tone::Quiet,
    };
    let text = html! {
        (view.person(event.actor)) " " (deed) " · " (view.ago(event.at))
        @if let Some(why) = &event.intent.rationale { ": " bdi { (why) } }
    };
    line(&format!("event-{}", event.id), icon, tone, text)
}

pub(super) fn line(id: &str, icon: Icon, tone: Tone, text: Markup) -> Markup {
    html! { div.event id=(id) { span.badge.(tone.class()) { (icon) } p { (text) } } }
}

fn deed(view: &View, repo: &Repo, what: &Happening) -> (Icon, Markup) {
    use Happening::*;
    let issue = |at| view.issue_link(repo, at);
    let commit = |home: Id, sha: Oid| sha_link(view.repo(home).unwrap_or(repo), sha);
    let name = |text: &str| html! { b { bdi { (text) } } };
    match what {
        Closed { reason, closer, duplicate_of } => {
            let text = html! {
                "closed this"
                @if let Some(reason) = reason { " as " (words(*reason)) }
                @if let Some(other) = duplicate_of { " of " (issue(*other)) }
                @match closer {
                    Some(Closer::Pull(pull)) => { " in " (issue(*pull)) }
                    Some(Closer::Commit { repo, sha }) => { " in " (commit(*repo, *sha)) }
                    None => {}
                }
            };
            (Icon::Passed, text)
        }
        Reopened => (Icon::Issue, html! { "reopened this" }),
        Renamed { from, to } => {
            (Icon::Pencil, html! { "changed the title " del { bdi { (from) } } " to " (name(to)) })
        }
        Labeled { name, color, .. } => (Icon::Tag, html! { "added " (label(repo, name, color)) }),
        Unlabeled { name, color, .. } => {
            (Icon::Tag, html! { "removed " (label(repo, name, color)) })
        }
        Assigned { user } => (Icon::Person, html! { "assigned " (view.person(*user)) }),
        Unassigned { user } => (Icon::Person, html! { "unassigned " (view.person(*user)) }),
        Milestoned { title } => (Icon::Flag, html! { "added this to " (name(title)) }),
        Demilestoned { title } => (Icon::Flag, html! { "removed this from " (name(title)) }),
        Typed { after, .. } => match after.and_then(|id| view.issue_type(repo.owner, id)) {
            Some(kind) => (Icon::Issue, html! { "set the type to " (name(&kind.name)) }),
            None => (Icon::Issue, html! { "removed the type" }),
        },
        Locked { reason } => (
            Icon::Lock,
            html! { "locked this" @if let Some(reason) = reason { " as " (words(*reason)) } },
        ),
        Unlocked => (Icon::Lock, html! { "unlocked this" }),
        Pinned => (Icon::Flag, html! { "pinned this" }),
        Unpinned => (Icon::Flag, html! { "unpinned this" }),
        CommentDeleted { author } => {
            (Icon::Cross, html! { "deleted a comment by " (view.person(*author)) })
        }
        Linked { link, added } => {
            let verb = if *added { "linked " } else { "unlinked " };
            (Icon::Link, html! { (verb) (issue(link.other)) " as " (words(link.relation)) })
        }
        Duplicate { canonical, marked } => {
            let verb = if *marked { "marked" } else { "unmarked" };
            (Icon::Link, html! { (verb) " this as a duplicate of " (issue(*canonical)) })
        }
        Transferred { from } => {
            let from = view.repo(*from).map_or("a deleted repository", |it| &it.full_name);
            (Icon::Link, html! { "transferred this from " (name(from)) })
        }
        CrossReferenced { source } => (Icon::Link, html! { "mentioned this in " (issue(*source)) }),
        Connected { other } => (Icon::Link, html! { "linked " (issue(*other)) }),
        Referenced { repo, sha } => {
            (Icon::Commit, html! { "referenced this in " (commit(*repo, *sha)) })
        }
        Pull(happening) => pull_deed(view, repo, happening),
        other => (Icon::Pencil, html! { (words(other.name())) }),
    }
}

fn pull_deed(view: &View, repo: &Repo, what: &PullHappening) -> (Icon, Markup) {
    use PullHappening::*;
    let forced = |end: &str, before: Oid, after: Oid| {
        html! { "force-pushed the " (end) " from " (sha_link(repo, before)) " to " (sha_link(repo, after)) }
    };
    match what {
        Merged { commit } => (Icon::Merge, html! { "merged this as " (sha_link(repo, *commit)) }),
        HeadForcePushed { before, after } => (Icon::Commit, forced("branch", *before, *after)),
        BaseForcePushed { before, after } => (Icon::Commit, forced("base", *before, *after)),
        HeadDeleted => (Icon::Branch, html! { "deleted the branch" }),
        HeadRestored => (Icon::Branch, html! { "restored the branch" }),
        BaseChanged { from, to, .. } => (
            Icon::Branch,
            html! { "changed the base from " span.ref { (from) } " to " span.ref { (to) } },
        ),
        ReadyForReview => (Icon::Eye, html! { "marked this as ready for review" }),
        ConvertedToDraft => (Icon::Pencil, html! { "marked this as a draft" }),
        AutoMergeEnabled(method) => {
            (Icon::Merge, html! { "enabled auto-merge (" (words(*method)) ")" })
        }
        AutoMergeDisabled { reason } => {
            (Icon::Merge, html! { "disabled auto-merge (" (reason) ")" })
        }
        ReviewRequested(who) => {
            (Icon::Eye, html! { "requested a review from " b { (who.name(view)) } })
        }
        ReviewRequestRemoved(who) => {
            (Icon::Eye, html! { "removed the request for a review from " b { (who.name(view)) } })
        }
        ReviewDismissed { message, .. } => (
            Icon::Cross,
            html! { "dismissed a review" @if let Some(message) = message { " (" bdi { (message) } ")" } },
        ),
        other => (Icon::Pencil, html! { (words(other.name())) }),
    }
}
