//! Files, folders, branches and tags.

use ghsim_core::repos::{Repo, files_in};
use ghsim_git::{Mode, Oid, is_binary};
use maud::{Markup, html};

use super::{
    commits,
    frame::{Tab, tab_link},
    gate::Content,
    parts::{code_path, ref_link, rollup_sign, sha_link, size},
    prose::image_data,
    view::{View, escaped},
};
use crate::kit::{Icon, Tone, blank, counted, tag};

const MOST_LINES: usize = 5000;

/// A path at a revision.
#[derive(Clone)]
pub(super) struct Spot {
    pub revision: String,
    pub commit: Oid,
    pub path: String,
}

impl Spot {
    /// A branch may have slashes in its name, so only the world can tell where the path starts.
    pub(super) fn find(view: &View, repo: &Repo, parts: &[&str]) -> Option<Self> {
        let default = [repo.settings.default_branch.as_str()];
        let parts = if parts.is_empty() { &default } else { parts };
        (1..=parts.len().min(16)).find_map(|length| {
            let (revision, path) = (parts[..length].join("/"), parts[length..].join("/"));
            Some(Self { commit: view.resolve_commit(repo, &revision)?, revision, path })
        })
    }

    fn below(&self, name: &str) -> String {
        format!("{}/{name}", self.path).trim_start_matches('/').to_owned()
    }
}

pub(super) fn root(view: &View, repo: &Repo) -> Option<Content> {
    if repo.head().is_some() {
        return entry(view, repo, &[]);
    }
    let main =
        html! { h1 { (repo.name) } div.box { (blank(Icon::Repo, "This repository is empty")) } };
    Some(view.repo_page(repo, Tab::Code, "Code", main))
}

pub(super) fn raw(view: &View, repo: &Repo, parts: &[&str]) -> Option<Content> {
    let spot = Spot::find(view, repo, parts)?;
    let content = view.objects(repo.id).ok()?.file_at(spot.commit, &spot.path)?;
    Some(match str::from_utf8(content) {
        Ok(text) if !is_binary(content) => Content::Text(text.to_owned()),
        _ => Content::Download(content.clone()),
    })
}

pub(super) fn entry(view: &View, repo: &Repo, parts: &[&str]) -> Option<Content> {
    let (spot, objects) = (Spot::find(view, repo, parts)?, view.objects(repo.id).ok()?);
    let mode = match spot.path.as_str() {
        "" => Mode::Tree,
        path => objects.entry_at(objects.commit(spot.commit).ok()?.tree, path).ok()??.mode,
    };
    let shown = match mode {
        Mode::Tree => folder(view, repo, &spot)?,
        _ => file(view, repo, &spot, objects.file_at(spot.commit, &spot.path)?),
    };
    let link =
        |icon: Icon, to: String, text: String| html! { a.button href=(to) { (icon) (text) } };
    let name = &repo.full_name;
    let main = html! {
        div {
            h1.path { (crumbs(repo, &spot)) }
            @if let Some(text) = repo.settings.description.as_ref().filter(|_| spot.path.is_empty()) {
                p.quiet { bdi { (text) } }
            }
        }
        div.line {
            (link(Icon::Branch, format!("/{name}/branches"), spot.revision.clone()))
            (link(Icon::Tag, format!("/{name}/tags"), counted(repo.tags().count(), "tag")))
            span.end {
                (link(Icon::Clock, code_path(repo, "commits", &spot.revision, &spot.path), "History".into()))
            }
        }
        (shown)
    };
    let title = if spot.path.is_empty() { "Code" } else { &spot.path };
    Some(view.repo_page(repo, Tab::Code, title, main))
}

fn crumbs(repo: &Repo, spot: &Spot) -> Markup {
    let names: Vec<_> = spot.path.split('/').filter(|name| !name.is_empty()).collect();
    html! {
        @for (depth, name) in [repo.name.as_str()].iter().chain(&names).enumerate() {
            @if depth == names.len() { bdi { (name) } } @else {
                a href=(code_path(repo, "tree", &spot.revision, &names[..depth].join("/"))) { bdi { (name) } }
                span.quiet { " / " }
            }
        }
    }
}

fn folder(view: &View, repo: &Repo, spot: &Spot) -> Option<Markup> {
    let objects = view.objects(repo.id).ok()?;
    let commit = objects.commit(spot.commit).ok()?;
    let tree = match spot.path.as_str() {
        "" => commit.tree,
        path => objects.entry_at(commit.tree, path).ok()??.oid,
    };
    let mut entries = objects.tree(tree).ok()?;
    entries.sort_by_key(|(_, entry)| entry.mode != Mode::Tree);
    let readme =
        files_in(objects, spot.commit, &spot.path).into_iter().find_map(|(path, entry)| {
            let is_readme = path.rsplit('/').next()?.eq_ignore_ascii_case("readme.md");
            objects.blob(entry.oid).ok().filter(|_| is_readme)
        });
    Some(html! {
        div.box {
            div.head {
                span.grow {
                    (commits::author(view, &commit)) " " bdi { (commit.headline()) } " "
                    (rollup_sign(repo, spot.commit))
                }
                span.aside { (sha_link(repo, spot.commit)) " · " (commits::date(view, &commit)) }
            }
            ul.rows {
                @for (name, entry) in entries {
                    @let is_folder = entry.mode == Mode::Tree;
                    @let kind = if is_folder { "tree" } else { "blob" };
                    li.row.entry {
                        @if is_folder { span.sign.info { (Icon::Folder) } } @else { span.sign.quiet { (Icon::File) } }
                        span.grow {
                            @if entry.mode == Mode::Submodule { (name) " @ " code { (entry.oid.short()) } }
                            @else { a.plain href=(code_path(repo, kind, &spot.revision, &spot.below(&name))) { (name) } }
                        }
                        @if let Ok(content) = objects.blob(entry.oid) { span.aside { (size(content.len())) } }
                    }
                }
            }
        }
        @if let Some(readme) = readme {
            section.box {
                div.head { h2 { "README" } }
                div.body.roomy { (view.document(repo, spot, &String::from_utf8_lossy(readme))) }
            }
        }
    })
}

fn file(view: &View, repo: &Repo, spot: &Spot, content: &[u8]) -> Markup {
    let text = (!is_binary(content)).then(|| String::from_utf8_lossy(content));
    let lines = text.as_ref().map(|text| text.lines().count());
    let is_rendered = spot.path.ends_with(".md") && view.parameter("plain").is_none();
    let folder = spot.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    html! {
        div.box {
            div.head {
                span.quiet.small.grow {
                    @if let Some(lines) = lines { (counted(lines, "line")) " · " } (size(content.len()))
                }
                @if is_rendered { a.button href=(view.with("plain", 1)) { "Source" } }
                a.button href=(code_path(repo, "raw", &spot.revision, &spot.path)) { "Raw" }
            }
            @match (image_data(&spot.path, content), text) {
                (Some(data), _) => div.body.markdown { img src=(data) alt=(spot.path); },
                (_, None) => (blank(Icon::File, "A binary file")),
                (_, Some(text)) if is_rendered => div.body.roomy {
                    (view.document(repo, &Spot { path: folder.to_owned(), ..spot.clone() }, &text))
                },
                (_, Some(text)) => {
                    ol.source {
                        @for (number, line) in (1..=MOST_LINES).zip(text.lines()) {
                            li id={ "L" (number) } { span { (line) } }
                        }
                    }
                    @if lines > Some(MOST_LINES) { (blank(Icon::File, "The raw file has the rest")) }
                }
            }
        }
    }
}

pub(super) fn refs(view: &View, repo: &Repo, of_tags: bool) -> Content {
    let all = if of_tags { repo.tags_by_version() } else { repo.branches().collect() };
    let (shown, pager) = view.paged(all);
    let (title, name) = (if of_tags { "Tags" } else { "Branches" }, &repo.full_name);
    let default = repo.settings.default_branch.as_str();
    let row = |(ref_name, oid): (&str, Oid)| {
        let objects = view.objects(repo.id).ok()?;
        let oid = objects.peel(oid);
        let commit = objects.commit(oid).ok()?;
        let range = format!("{}...{}", escaped(default), escaped(ref_name));
        Some(html! {
            li.row {
                div.grow {
                    (ref_link(repo, ref_name)) " " (rollup_sign(repo, oid))
                    p.quiet.small { bdi { (commit.headline()) } " · " (commits::date(view, &commit)) }
                }
                @if ref_name == default && !of_tags { (tag(Tone::Quiet, "default")) }
                @else { a.button href={ "/" (name) "/compare/" (range) } { "Compare" } }
            }
        })
    };
    let rows: Vec<_> = shown.into_iter().filter_map(row).collect();
    let main = html! {
        h1 { (title) }
        nav.tabs aria-label="Kinds of ref" {
            (tab_link(&format!("/{name}/branches"), Icon::Branch, "Branches", repo.branches().count(), !of_tags))
            (tab_link(&format!("/{name}/tags"), Icon::Tag, "Tags", repo.tags().count(), of_tags))
        }
        div.box {
            @if rows.is_empty() { (blank(Icon::Branch, "None yet")) }
            @else { ul.rows { @for row in rows { (row) } } }
        }
        (pager)
    };
    view.repo_page(repo, Tab::Code, title, main)
}
