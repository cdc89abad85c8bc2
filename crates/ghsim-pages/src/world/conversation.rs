//! What issues and pull requests share: a heading, a timeline of posts and events, a sidebar.

use ghsim_core::{
    identity::AccountKind,
    issues::{Issue, IssueRef, TimelineItem},
    posts::{Emoji, Post, Reactions},
    repos::Repo,
};
use maud::{Markup, html};

use super::{
    events,
    frame::Tab,
    gate::Content,
    issues::milestone_link,
    parts::{label, state},
    pull,
    view::View,
};
use crate::kit::{Tone, counted, tag, words};

pub(super) fn issue_page(view: &View, repo: &Repo, issue: &Issue) -> Content {
    let byline = html! {
        (view.person(issue.post.author)) " opened this " (view.ago(issue.post.created))
        " · " (counted(issue.comments.len(), "comment"))
    };
    let main = html! {
        (heading(repo, issue, byline))
        div.columns { (timeline(view, repo, issue)) div.side { (sidebar(view, repo, issue)) } }
    };
    view.repo_page(repo, Tab::Issues, &format!("{} #{}", issue.title, issue.number), main)
}

pub(super) fn heading(repo: &Repo, issue: &Issue, byline: Markup) -> Markup {
    let (icon, tone, word) = state(repo, issue);
    html! {
        div.stack.tight {
            h1 { bdi { (issue.title) } " " span.number.quiet { "#" (issue.number) } }
            div.line { span.state.(tone.class()) { span { (icon) " " (word) } } p.quiet.grow { (byline) } }
        }
    }
}

pub(super) fn timeline(view: &View, repo: &Repo, issue: &Issue) -> Markup {
    let pull = repo.pull(issue.number).ok();
    html! {
        div.timeline {
            div.box { (post(view, repo, &issue.post, "issue-", html! { "opened this" })) }
            @for (at, item) in view.tx.timeline(repo, issue) {
                @match item {
                    TimelineItem::Comment(comment) => div.box id={ "item-" (comment.post.id) } {
                        (post(view, repo, &comment.post, "issuecomment-", html! { "commented" }))
                    },
                    TimelineItem::Event(event) => (events::event(view, repo, event)),
                    TimelineItem::Pull(entry) => @if let Some(pull) = pull {
                        (pull::entry(view, repo, pull, entry, at))
                    },
                }
            }
            // GitHub shows these to their authors alone, but one that was never sent is worth seeing.
            @if let Some(pull) = pull {
                @for review in pull.reviews.iter().filter(|review| review.is_pending()) {
                    (pull::review(view, repo, pull, review, review.post.created))
                }
            }
        }
    }
}

/// `anchor` and the post's id are the fragment of its `html_url`.
pub(super) fn post(view: &View, repo: &Repo, post: &Post, anchor: &str, deed: Markup) -> Markup {
    let id = format!("{anchor}{}", post.id);
    let body = html! {
        @if post.body.trim().is_empty() { p.quiet { i { "No description provided." } } }
        @else { (view.prose(repo, &post.body)) }
        (reactions(view, &post.reactions))
    };
    html! {
        article.post id=(id) {
            div.head {
                span.quiet.grow {
                    (view.avatar(post.author)) " " (view.person(post.author)) " " (deed) " "
                    a.plain href={ "#" (id) } { (view.ago(post.created)) }
                    @if !post.edits.is_empty() { " · edited" }
                }
                @if view.account(post.author).kind == AccountKind::Bot { (tag(Tone::Quiet, "bot")) }
            }
            div.body {
                @match post.minimized {
                    Some(reason) => details { summary.quiet { "Hidden as " (words(reason)) } (body) },
                    None => (body),
                }
            }
        }
    }
}

pub(super) fn reactions(view: &View, reactions: &Reactions) -> Markup {
    const SIGNS: [(Emoji, &str); 8] = [
        (Emoji::ThumbsUp, "👍"),
        (Emoji::ThumbsDown, "👎"),
        (Emoji::Laugh, "😄"),
        (Emoji::Hooray, "🎉"),
        (Emoji::Confused, "😕"),
        (Emoji::Heart, "❤️"),
        (Emoji::Rocket, "🚀"),
        (Emoji::Eyes, "👀"),
    ];
    html! {
        @if !reactions.is_empty() {
            p.line.reactions {
                @for (emoji, sign) in SIGNS {
                    @let given = reactions.iter().filter(|it| it.content == emoji);
                    @let names: Vec<_> = given.map(|it| view.account(it.user).login.as_str()).collect();
                    @if !names.is_empty() { span.tag.quiet title=(names.join(", ")) { (sign) " " (names.len()) } }
                }
            }
        }
    }
}

pub(super) fn sidebar(view: &View, repo: &Repo, issue: &Issue) -> Markup {
    let people =
        issue.assignees.iter().map(|id| html! { (view.avatar(*id)) " " (view.person(*id)) });
    let labels: Vec<_> = repo.labels_on(issue).map(|it| label(repo, &it.name, &it.color)).collect();
    let labels = (!labels.is_empty()).then(|| html! { @for label in labels { (label) " " } });
    let (closing_title, closing) = if issue.is_pull {
        ("Closes", view.issues_closed_by(repo, issue))
    } else {
        let pulls = view.tx.pulls_closing(repo, issue).into_iter();
        ("Linked pull requests", pulls.map(|(home, pull)| IssueRef::of(home, pull)).collect())
    };
    let related = issue.links.iter().map(|link| {
        html! { span.quiet.small { (words(link.relation)) } br; (view.issue_link(repo, link.other)) }
    });
    let markers = view.markers.iter().filter_map(|marker| {
        let posts = [&issue.post].into_iter().chain(repo.comments_on(issue).map(|it| &it.post));
        let value = posts.rev().find_map(|post| marker.value_in(&post.body))?;
        Some(html! { (marker.name) " " code { (value) } })
    });
    html! {
        (facet("Assignees", people, Some("No one")))
        (facet("Labels", labels, Some("None")))
        (facet("Type", view.type_of(repo, issue).map(|it| html! { (it.name) }), None))
        (facet("Milestone", repo.milestone_of(issue).map(|it| milestone_link(repo, it)), None))
        (facet(closing_title, closing.into_iter().map(|it| view.issue_link(repo, it)), None))
        (facet("Relationships", related, None))
        (facet("Markers", markers, None))
    }
}

/// A section of the sidebar. With no items and no word for that, it is left out.
pub(super) fn facet(
    title: &str,
    items: impl IntoIterator<Item = Markup>,
    if_empty: Option<&str>,
) -> Markup {
    let items: Vec<_> = items.into_iter().collect();
    html! {
        @if !items.is_empty() { section { h2 { (title) } ul { @for item in items { li { (item) } } } } }
        @else if let Some(word) = if_empty { section { h2 { (title) } p.quiet { (word) } } }
    }
}
