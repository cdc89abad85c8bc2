//! A pull request: its conversation, commits, checks and files.

use ghsim_core::{
    Time,
    issues::Issue,
    pulls::{MergeState, Pull, PullEntry, Review, ReviewState, Side, Thread},
    repos::Repo,
};
use ghsim_git::FileDiff;
use maud::{Markup, html};

use super::{
    checks, commits,
    conversation::{facet, heading, post, sidebar, timeline},
    events,
    frame::{Tab, tab_link},
    gate::Content,
    parts::{rollup_sign, sha_link},
    view::View,
};
use crate::kit::{Icon, Tone, counted, diff, tag, words};

pub(super) fn page(
    view: &View,
    repo: &Repo,
    issue: &Issue,
    pull: &Pull,
    tab: &[&str],
) -> Option<Content> {
    let objects = view.objects(repo.id).ok()?;
    let (commits, files) = (pull.commits(objects).ok()?, pull.diff(objects).ok()?);
    let shown = match tab {
        [] => conversation(view, repo, issue, pull),
        ["commits"] => commits::list(view, repo, &commits),
        ["checks"] => html! { div.box { (checks::rollup(view, repo, pull.head.sha)) } },
        ["files"] => commits::changes(&files, &|file| reviewed_lines(view, repo, pull, file)),
        _ => return None,
    };
    let rollup = repo.rollup(pull.head.sha);
    let tabs = [
        ("", Icon::Comment, "Conversation", issue.comments.len()),
        ("commits", Icon::Commit, "Commits", commits.len()),
        ("checks", Icon::Passed, "Checks", rollup.runs.len() + rollup.statuses.len()),
        ("files", Icon::File, "Files", files.len()),
    ];
    let head = if pull.is_from_fork() { pull.head.label(view) } else { pull.head.branch.clone() };
    let byline = html! {
        @match pull.merged.and(issue.closed) {
            Some(closed) => { (view.person(closed.by)) " merged " }
            None => { (view.person(issue.post.author)) " wants to merge " }
        }
        (counted(commits.len(), "commit")) " into " span.ref { (pull.base.branch) }
        " from " span.ref { (head) }
    };
    let main = html! {
        (heading(repo, issue, byline))
        nav.tabs aria-label="Pull request" {
            @for (key, icon, name, count) in tabs {
                @let to = format!("{}/{key}", issue.web_path(repo));
                (tab_link(to.trim_end_matches('/'), icon, name, count, key == tab.concat()))
            }
        }
        (shown)
    };
    Some(view.repo_page(repo, Tab::Pulls, &format!("{} #{}", issue.title, issue.number), main))
}

fn conversation(view: &View, repo: &Repo, issue: &Issue, pull: &Pull) -> Markup {
    let opinions = pull.opinions();
    let reviewed = pull.latest_reviews(|it| it.post.author != issue.post.author);
    let reviewed = reviewed.into_iter().map(|latest| {
        // A later comment does not take back an approval or a request for changes.
        let review =
            opinions.iter().find(|it| it.post.author == latest.post.author).unwrap_or(&latest);
        let (icon, tone, deed) = opinion(review.state);
        html! { (icon.meaning(tone, deed)) " " (view.person(review.post.author)) }
    });
    let awaited = pull.requested.iter().map(|request| {
        html! { (Icon::Clock.meaning(Tone::Warn, "awaited")) " " b { (request.reviewer.name(view)) } }
    });
    html! {
        div.columns {
            div.stack {
                (timeline(view, repo, issue))
                @if issue.is_open() { (merge_box(view, repo, pull)) }
            }
            div.side {
                (facet("Reviewers", reviewed.chain(awaited), Some("No one")))
                (sidebar(view, repo, issue))
            }
        }
    }
}

fn merge_box(view: &View, repo: &Repo, pull: &Pull) -> Markup {
    let state = view.merge_state(repo, pull).unwrap_or(MergeState::Unknown);
    let (icon, tone, text) = match state {
        MergeState::Clean => (Icon::Passed, Tone::Good, "Ready to merge"),
        MergeState::Unstable => (Icon::Alert, Tone::Warn, "Can be merged, but not all checks pass"),
        MergeState::Blocked => (Icon::Failed, Tone::Bad, "Merging is blocked"),
        MergeState::Behind => (Icon::Alert, Tone::Warn, "This branch is behind its base"),
        MergeState::Dirty => (Icon::Failed, Tone::Bad, "This branch has conflicts"),
        MergeState::Draft => (Icon::Pencil, Tone::Quiet, "This is still a draft"),
        MergeState::Unknown => (Icon::Clock, Tone::Quiet, "Mergeability is not known"),
    };
    html! {
        section.box #merging {
            div.head {
                span.sign.(tone.class()) { (icon) } h2.grow { (text) } code.quiet { (words(state)) }
            }
            ul.rows {
                @for obstacle in view.merge_obstacles(repo, pull).unwrap_or_default() {
                    li.row { span.sign.bad { (Icon::Cross) } span { (obstacle) } }
                }
                @if let Some(auto) = &pull.auto_merge {
                    li.row {
                        span.sign.done { (Icon::Merge) }
                        span { (view.person(auto.by)) " enabled auto-merge (" (words(auto.request.method)) ")" }
                    }
                }
                @if !repo.rollup(pull.head.sha).is_empty() { li { (checks::rollup(view, repo, pull.head.sha)) } }
            }
        }
    }
}

pub(super) fn entry(view: &View, repo: &Repo, pull: &Pull, entry: PullEntry, at: Time) -> Markup {
    match entry {
        PullEntry::Review(it) => review(view, repo, pull, it, at),
        PullEntry::Commit(oid) => {
            let commit = view.objects(repo.id).ok().and_then(|objects| objects.commit(oid).ok());
            let text = html! {
                @if let Some(commit) = commit { (commits::author(view, &commit)) " " bdi { (commit.headline()) } " " }
                (sha_link(repo, oid)) " " (rollup_sign(repo, oid))
            };
            events::line(&format!("commit-{oid}"), Icon::Commit, Tone::Quiet, text)
        }
    }
}

fn opinion(state: ReviewState) -> (Icon, Tone, &'static str) {
    match state {
        ReviewState::Approved => (Icon::Check, Tone::Good, "approved these changes"),
        ReviewState::ChangesRequested => (Icon::Cross, Tone::Bad, "requested changes"),
        ReviewState::Commented => (Icon::Eye, Tone::Quiet, "reviewed"),
        ReviewState::Dismissed => (Icon::Eye, Tone::Quiet, "left a review that was dismissed"),
        ReviewState::Pending => (Icon::Clock, Tone::Warn, "began a review that is still pending"),
    }
}

pub(super) fn review(view: &View, repo: &Repo, pull: &Pull, review: &Review, at: Time) -> Markup {
    let is_begun_here =
        |thread: &&Thread| thread.comments.first().is_some_and(|it| it.review == review.post.id);
    let threads: Vec<_> = pull.threads.iter().filter(is_begun_here).collect();
    let (id, has_body) =
        (format!("pullrequestreview-{}", review.post.id), !review.post.body.is_empty());
    // A reply makes a review of its own, and is shown in its thread.
    if threads.is_empty() && !has_body && review.state == ReviewState::Commented {
        return html! { span id=(id) hidden {} };
    }
    let (icon, tone, deed) = opinion(review.state);
    html! {
        (events::line(&id, icon, tone, html! { (view.person(review.post.author)) " " (deed) " · " (view.ago(at)) }))
        @if has_body { div.box.nested { div.body { (view.prose(repo, &review.post.body)) } } }
        @for thread in threads {
            details.box.nested open[thread.resolved_by.is_none()] {
                summary.head { code.grow { (thread.path) } (marks(thread)) }
                div { (diff::diff(&thread.hunk)) }
                (replies(view, repo, pull, thread, "discussion_r"))
            }
        }
    }
}

fn marks(thread: &Thread) -> Markup {
    html! {
        @if thread.current.is_none() { (tag(Tone::Warn, "Outdated")) }
        @if thread.resolved_by.is_some() { (tag(Tone::Done, "Resolved")) }
    }
}

fn replies(view: &View, repo: &Repo, pull: &Pull, thread: &Thread, anchor: &str) -> Markup {
    html! {
        div.replies {
            @for comment in &thread.comments {
                @let deed = if pull.is_published(comment) { "commented" } else { "drafted this" };
                (post(view, repo, &comment.post, anchor, html! { (deed) }))
            }
        }
    }
}

/// A file's diff, with each thread below its line.
fn reviewed_lines(view: &View, repo: &Repo, pull: &Pull, file: &FileDiff) -> Markup {
    let threads_where = |is_here: &dyn Fn(&Thread) -> bool| {
        let found =
            pull.threads.iter().filter(|thread| thread.path == file.path && is_here(thread));
        let found: Vec<_> = found.collect();
        (!found.is_empty()).then(|| {
            html! {
                div.stack.tight {
                    @for thread in found {
                        details.box open[thread.resolved_by.is_none()] {
                            summary.head { span.grow { (counted(thread.comments.len(), "comment")) } (marks(thread)) }
                            (replies(view, repo, pull, thread, "r"))
                        }
                    }
                }
            }
        })
    };
    let at_line = |numbers: diff::Numbers| {
        threads_where(&|thread| {
            thread.current.as_ref().filter(|_| !thread.is_on_file).is_some_and(|place| {
                Some(place.line) == if place.side == Side::Left { numbers.old } else { numbers.new }
            })
        })
    };
    html! {
        @if let Some(threads) = threads_where(&|thread| thread.is_on_file) { div.body { (threads) } }
        (file.hunks().map_or_else(commits::no_lines, |hunks| diff::annotated(hunks, at_line)))
    }
}
