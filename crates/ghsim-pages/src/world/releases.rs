//! Releases, with their notes and assets.

use ghsim_core::{releases::Release, repos::Repo};
use maud::{Markup, html};

use super::{
    actions::download,
    conversation::reactions,
    frame::Tab,
    gate::Content,
    parts::ref_link,
    view::{View, escaped},
};
use crate::kit::{Icon, Tone, blank, tag};

pub(super) fn named<'r>(repo: &'r Repo, slug: &str) -> Option<&'r Release> {
    repo.releases.all().find(|release| release.slug() == slug)
}

pub(super) fn list(view: &View, repo: &Repo) -> Content {
    let (releases, pager) = view.paged(view.tx.releases(repo));
    let main = html! {
        h1 { "Releases" }
        @if releases.is_empty() { div.box { (blank(Icon::Tag, "No releases yet")) } }
        @for release in releases { (card(view, repo, release)) }
        (pager)
    };
    view.repo_page(repo, Tab::Releases, "Releases", main)
}

pub(super) fn one(view: &View, repo: &Repo, release: &Release) -> Content {
    let main = html! { h1 { "Release " bdi { (release.tag) } } (card(view, repo, release)) };
    view.repo_page(repo, Tab::Releases, &release.tag, main)
}

fn card(view: &View, repo: &Repo, release: &Release) -> Markup {
    let name = release.name.as_ref().filter(|name| !name.is_empty()).unwrap_or(&release.tag);
    let under =
        |kind: &str| format!("/{}/releases/{kind}/{}", repo.full_name, escaped(&release.slug()));
    html! {
        article.box id={ "release-" (release.id) } {
            div.head {
                h2 { a.plain.title href=(under("tag")) { bdi { (name) } } }
                @if release.is_draft() { (tag(Tone::Quiet, "Draft")) }
                @if release.prerelease { (tag(Tone::Warn, "Pre-release")) }
                @if repo.releases.latest().is_some_and(|it| it.id == release.id) { (tag(Tone::Good, "Latest")) }
                span.quiet.small.end {
                    (view.person(release.author)) " " (view.ago(release.published.unwrap_or(release.created)))
                    @if !release.is_draft() { " " (ref_link(repo, &release.tag)) }
                }
            }
            div.rows {
                div.body {
                    @match release.body.as_deref().filter(|body| !body.trim().is_empty()) {
                        Some(body) => (view.prose(repo, body)),
                        None => p.quiet { i { "No notes provided." } },
                    }
                    (reactions(view, &release.reactions))
                }
                @if !release.assets.is_empty() {
                    ul.rows {
                        @for it in &release.assets {
                            (download(&format!("{}/{}", under("download"), escaped(&it.name)), &it.name, it.content.0.len()))
                        }
                    }
                }
            }
        }
    }
}
