//! The whole world at a glance, and its accounts.

use ghsim_core::{
    identity::{Account, AccountKind, GHOST, WEB_FLOW},
    repos::Repo,
};
use maud::{Markup, html};

use super::{calls, gate::Content, parts::open_counts, view::View};
use crate::kit::{Icon, Tone, blank, counted, tag, words};

const LATEST_CALLS: u64 = 8;
const MOST_ACCOUNTS: usize = 30;

pub(super) fn world(view: &View) -> Content {
    // GitHub's own organization is in every world, and has no members.
    let is_in_use = |it: &&Account| match it.kind {
        AccountKind::Organization => !it.members.is_empty(),
        _ => ![GHOST, WEB_FLOW].contains(&it.id),
    };
    let accounts: Vec<_> = view.identities.accounts.values().filter(is_in_use).collect();
    let groups = [
        ("Organizations", AccountKind::Organization),
        ("People", AccountKind::User),
        ("Apps", AccountKind::Bot),
    ];
    let latest = view.sim.calls_since(view.sim.last_seq().saturating_sub(LATEST_CALLS));
    let main = html! {
        div {
            h1 { "This world" }
            p.quiet { "Commands act as " b { (view.sim.setup().viewer) } ". Looking changes nothing." }
        }
        div.columns {
            div.stack {
                (repositories(view, view.repos.all()))
                section.box {
                    div.head { h2 { "Latest calls" } a.end.small href=(calls::PATH) { "All calls" } }
                    (calls::rows(view, &latest.unwrap_or_default()))
                }
            }
            div.side {
                @for (title, kind) in groups {
                    @let group: Vec<_> = accounts.iter().filter(|it| it.kind == kind).collect();
                    @if !group.is_empty() {
                        section {
                            h2 { (title) }
                            ul {
                                @for it in group.iter().take(MOST_ACCOUNTS) { li { (view.avatar(it.id)) " " (view.person(it.id)) } }
                                @if group.len() > MOST_ACCOUNTS { li.quiet { "and " (group.len() - MOST_ACCOUNTS) " more" } }
                            }
                        }
                    }
                }
            }
        }
    };
    view.page("This world", main)
}

pub(super) fn account(view: &View, account: &Account) -> Content {
    let (profile, app) = (&account.profile, view.app_of(account.id));
    let facts = [&profile.name, &profile.bio, &profile.company, &profile.location, &profile.email];
    let is_reached = |repo: &&Repo| {
        repo.owner == account.id
            || view.collaborators(repo).iter().any(|(id, _)| *id == account.id)
            || app.is_some_and(|app| view.installation_on(app.id, repo).is_some())
    };
    let main = html! {
        div.line.profile {
            (view.avatar(account.id))
            div.grow {
                h1 { (account.login) }
                p.quiet {
                    (<&str>::from(account.kind))
                    @for fact in facts.into_iter().flatten() { " · " bdi { (fact) } }
                }
            }
        }
        (repositories(view, view.repos.all().filter(is_reached)))
        @if !account.members.is_empty() {
            section.box {
                div.head { h2 { "Members" } }
                ul.rows {
                    @for (member, role) in &account.members {
                        li.row {
                            span.grow { (view.avatar(*member)) " " (view.person(*member)) }
                            span.aside { (words(*role)) }
                        }
                    }
                }
            }
        }
        @for team in view.teams_of(account.id) {
            section.box {
                div.head { h2 { "Team " (team.name) } span.quiet { (counted(team.members.len(), "member")) } }
                ul.rows {
                    @for member in &team.members { li.row { span { (view.avatar(*member)) " " (view.person(*member)) } } }
                }
            }
        }
    };
    view.page(&account.login, main)
}

fn repositories<'a>(view: &View, repos: impl Iterator<Item = &'a Repo>) -> Markup {
    let (repos, pager) = view.paged(repos);
    html! {
        section.box {
            div.head { h2 { "Repositories" } }
            @if repos.is_empty() { (blank(Icon::Repo, "No repositories")) }
            @else { ul.rows { @for repo in repos { (repository(view, repo)) } } }
        }
        (pager)
    }
}

fn repository(view: &View, repo: &Repo) -> Markup {
    let (issues, pulls) = open_counts(repo);
    let parent = repo.parent.and_then(|parent| view.repo(parent).ok());
    html! {
        li.row {
            span.sign.quiet { (Icon::Repo) }
            div.grow {
                a.plain.title href={ "/" (repo.full_name) } { (repo.full_name) }
                @if repo.settings.private { " " (tag(Tone::Quiet, "Private")) }
                @if let Some(text) = &repo.settings.description { p { bdi { (text) } } }
                p.quiet.small {
                    @if let Some(parent) = parent { "Forked from " (parent.full_name) " · " }
                    (counted(issues, "open issue")) " · " (counted(pulls, "open pull request"))
                }
            }
        }
    }
}
