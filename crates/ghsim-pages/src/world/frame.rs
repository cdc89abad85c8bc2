//! What stands around every page of a world.

use ghsim_core::{Clock, repos::Repo};
use http::StatusCode;
use maud::{Markup, html};

use super::{calls, gate::Content, parts::open_counts, view::View};
use crate::kit::{Icon, Shell, Tone, tag};

const SHELL: Shell = Shell { style: include_str!("world.css"), script: include_str!("live.js") };

/// A part of a repository.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Code,
    Issues,
    Pulls,
    Discussions,
    Actions,
    Releases,
}

impl View {
    pub(super) fn page(&self, title: &str, main: Markup) -> Content {
        Content::Html(StatusCode::OK, SHELL.document(title, header(self, None, None), main))
    }

    pub(super) fn repo_page(&self, repo: &Repo, tab: Tab, title: &str, main: Markup) -> Content {
        let title = format!("{title} · {}", repo.full_name);
        let header = header(self, Some(repo), Some(tab));
        Content::Html(StatusCode::OK, SHELL.document(&title, header, main))
    }
}

fn header(view: &View, repo: Option<&Repo>, current: Option<Tab>) -> Markup {
    html! {
        div.bar data-pulse=(view.pulse) {
            a.brand.plain href="/" { (Icon::Cube) "ghsim" }
            @if let Some(repo) = repo {
                @let owner = &view.account(repo.owner).login;
                span.crumbs {
                    a.plain href={ "/" (owner) } { (owner) } span.quiet { " / " }
                    a.plain href={ "/" (repo.full_name) } { b { (repo.name) } }
                    @if repo.settings.private { " " (tag(Tone::Quiet, "Private")) }
                    @if repo.settings.archived { " " (tag(Tone::Warn, "Archived")) }
                }
            }
            span.line.end {
                @if let Clock::Fixed { now } = view.clock {
                    span.clock.quiet.small title="The world's clock" {
                        (Icon::Clock) " " (view.moment(now))
                    }
                }
                a.button href=(calls::PATH) { (Icon::Pulse) "Calls" span.count { (view.sim.last_seq()) } }
                button.button #live type="button" hidden title="Pause or resume following the world" {}
            }
        }
        @if let Some(repo) = repo { (repo_tabs(repo, current)) }
    }
}

fn repo_tabs(repo: &Repo, current: Option<Tab>) -> Markup {
    let (issues, pulls) = open_counts(repo);
    let tabs = [
        (Tab::Code, Icon::Code, "Code", "", 0),
        (Tab::Issues, Icon::Issue, "Issues", "/issues", issues),
        (Tab::Pulls, Icon::Pull, "Pulls", "/pulls", pulls),
        (Tab::Discussions, Icon::Comment, "Discussions", "/discussions", 0),
        (Tab::Actions, Icon::Play, "Actions", "/actions", 0),
        (Tab::Releases, Icon::Tag, "Releases", "/releases", 0),
    ];
    let is_on = |tab| tab != Tab::Discussions || repo.settings.has_discussions;
    html! {
        nav.bar.tabs aria-label="Repository" {
            @for (tab, icon, name, path, count) in tabs.into_iter().filter(|it| is_on(it.0)) {
                (tab_link(&format!("/{}{path}", repo.full_name), icon, name, count, Some(tab) == current))
            }
        }
    }
}

pub(super) fn tab_link(to: &str, icon: Icon, name: &str, count: usize, is_current: bool) -> Markup {
    html! {
        a href=(to) aria-current=[is_current.then_some("page")] {
            (icon) (name) @if count > 0 { span.count { (count) } }
        }
    }
}

pub(super) fn missing(view: &View, repo: Option<&Repo>) -> Content {
    let text = html! {
        "This world has nothing at " code { "/" (view.path) } ", or ghsim draws no such page."
    };
    let main = notice(Icon::Skipped, "Not found", text);
    let page = SHELL.document("Not found", header(view, repo, None), main);
    Content::Html(StatusCode::NOT_FOUND, page)
}

/// It tells nothing of the world.
pub(super) fn locked() -> String {
    let text = html! {
        "Open the link that " code { "ghsim serve" } " printed, or add " code { "?key=" }
        " and the control key to this address. Each world has a key of its own."
    };
    bare(Icon::Lock, "These pages need the key", text)
}

pub(super) fn broken() -> String {
    let text = html! { "This is a bug in ghsim. The world is unharmed." };
    bare(Icon::Alert, "This page could not be drawn", text)
}

fn bare(icon: Icon, title: &str, text: Markup) -> String {
    let header = html! { div.bar { span.brand { (Icon::Cube) "ghsim" } } };
    SHELL.document(title, header, notice(icon, title, text))
}

fn notice(icon: Icon, title: &str, text: Markup) -> Markup {
    html! { div.blank.notice { (icon) h1 { (title) } p { (text) } } }
}
