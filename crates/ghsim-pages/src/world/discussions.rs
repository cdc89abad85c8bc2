//! Discussions, with their polls, replies and answers.

use ghsim_core::{
    discussions::{Discussion, DiscussionComment, Poll},
    repos::Repo,
};
use maud::{Markup, html};

use super::{
    conversation::{facet, post},
    frame::Tab,
    gate::Content,
    parts::label,
    view::View,
};
use crate::kit::{Icon, Tone, blank, counted, tag};

const ANCHOR: &str = "discussioncomment-";

pub(super) fn list(view: &View, repo: &Repo) -> Content {
    let (shown, pager) = view.paged(repo.discussions.by_number.values().rev());
    let main = html! {
        h1 { "Discussions" }
        div.box {
            @if shown.is_empty() { (blank(Icon::Comment, "No discussions yet")) }
            ul.rows {
                @for it in shown {
                    li.row id={ "number-" (it.number) } {
                        span.sign.quiet { (Icon::Comment) }
                        div.grow {
                            a.plain.title href=(it.web_path(repo)) { bdi { (it.title) } } " " (marks(it))
                            p.quiet.small { "#" (it.number) " · " (byline(view, repo, it)) }
                        }
                    }
                }
            }
        }
        (pager)
    };
    view.repo_page(repo, Tab::Discussions, "Discussions", main)
}

pub(super) fn one(view: &View, repo: &Repo, discussion: &Discussion) -> Content {
    let labels = repo.discussion_labels(discussion).map(|it| label(repo, &it.name, &it.color));
    let main = html! {
        div.stack.tight {
            h1 { bdi { (discussion.title) } " " span.number.quiet { "#" (discussion.number) } }
            p.quiet { (marks(discussion)) (byline(view, repo, discussion)) }
        }
        div.columns {
            div.timeline {
                div.box { (post(view, repo, &discussion.post, "discussion-", html! { "started this" })) }
                @if let Some(it) = &discussion.poll { (poll(it)) }
                @for it in repo.discussion_comments(&discussion.comments) {
                    div.box id={ "item-" (it.post.id) } {
                        (comment(view, repo, discussion, it))
                        div.replies {
                            @for reply in repo.discussion_comments(&it.replies) { (comment(view, repo, discussion, reply)) }
                        }
                    }
                }
            }
            div.side { (facet("Labels", labels, Some("None"))) }
        }
    };
    view.repo_page(repo, Tab::Discussions, &discussion.title, main)
}

fn marks(discussion: &Discussion) -> Markup {
    html! {
        @if discussion.answer.is_some() { (tag(Tone::Good, "Answered")) " " }
        @if discussion.closed.is_some() { (tag(Tone::Done, "Closed")) " " }
    }
}

fn byline(view: &View, repo: &Repo, discussion: &Discussion) -> Markup {
    html! {
        (view.account(discussion.post.author).login) " started this " (view.ago(discussion.post.created))
        @if let Ok(category) = repo.category(discussion.category) { " in " bdi { (category.name) } }
        " · " (counted(discussion.comments.len(), "comment"))
    }
}

fn comment(view: &View, repo: &Repo, discussion: &Discussion, it: &DiscussionComment) -> Markup {
    let deed = html! {
        @if discussion.is_answered_by(it.post.id) { (tag(Tone::Good, "answered")) }
        @else if it.deleted.is_some() { "left a comment that was deleted" }
        @else if it.parent.is_some() { "replied" }
        @else { "commented" }
    };
    post(view, repo, &it.post, ANCHOR, deed)
}

fn poll(poll: &Poll) -> Markup {
    let votes = poll.options.iter().map(|option| option.voters.len()).sum::<usize>().max(1);
    html! {
        section.box {
            div.head { h2 { bdi { (poll.question) } } }
            ul.body.stack {
                @for option in &poll.options {
                    li.stack.tight {
                        p.line { bdi.grow { (option.text) } span.aside { (counted(option.voters.len(), "vote")) } }
                        div.meter { div style={ "width:" (100 * option.voters.len() / votes) "%" } {} }
                    }
                }
            }
        }
    }
}
