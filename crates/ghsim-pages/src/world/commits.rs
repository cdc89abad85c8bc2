//! Commits, comparisons and the files that they change.

use ghsim_core::repos::{Comparison, HistoryFilter, Repo, signed_at};
use ghsim_git::{Commit, FileDiff, FileStatus, Oid};
use maud::{Markup, html};

use super::{
    checks,
    code::Spot,
    conversation::post,
    frame::Tab,
    gate::Content,
    parts::{code_path, ref_link, rollup_sign, sha_link},
    view::View,
};
use crate::kit::{Icon, Tone, blank, counted, diff::diff, tag};

/// As many as GitHub shows.
const MOST_FILES: usize = 300;
const MOST_COMMITS: usize = 250;

pub(super) fn author(view: &View, commit: &Commit) -> Markup {
    match view.account_with_email(&commit.author.email) {
        Some(account) => view.person(account.id),
        None => html! { bdi.person { (commit.author.name) } },
    }
}

pub(super) fn date(view: &View, commit: &Commit) -> Markup {
    view.ago(view.clock.read(signed_at(&commit.committer)))
}

pub(super) fn list(view: &View, repo: &Repo, commits: &[(Oid, Commit)]) -> Markup {
    let more = commits.len().saturating_sub(MOST_COMMITS);
    html! {
        div.box {
            @if commits.is_empty() { (blank(Icon::Commit, "No commits")) } @else {
                ol.rows {
                    @for (oid, commit) in commits.iter().take(MOST_COMMITS) {
                        li.row {
                            div.grow {
                                a.plain.title href={ "/" (repo.full_name) "/commit/" (oid.to_string()) } {
                                    bdi { (headline(commit)) }
                                }
                                " " (rollup_sign(repo, *oid))
                                p.quiet.small { (author(view, commit)) " committed " (date(view, commit)) }
                            }
                            code.aside { (oid.short()) }
                        }
                    }
                    @if more > 0 { li.row.quiet { "and " (counted(more, "more commit")) } }
                }
            }
        }
    }
}

fn headline(commit: &Commit) -> &str {
    Some(commit.headline()).filter(|line| !line.trim().is_empty()).unwrap_or("No message")
}

pub(super) fn history(view: &View, repo: &Repo, parts: &[&str]) -> Option<Content> {
    let spot = Spot::find(view, repo, parts)?;
    let path = Some(spot.path.clone()).filter(|path| !path.is_empty());
    let filter = HistoryFilter { path, ..HistoryFilter::default() };
    let (commits, pager) = view.paged(view.history(repo.id, spot.commit, &filter).ok()?);
    let main = html! {
        div.line { h1 { "Commits" } (ref_link(repo, &spot.revision)) code { (spot.path) } }
        (list(view, repo, &commits))
        (pager)
    };
    Some(view.repo_page(repo, Tab::Code, "Commits", main))
}

pub(super) fn commit(view: &View, repo: &Repo, revision: &str) -> Option<Content> {
    let (oid, objects) = (view.resolve_commit(repo, revision)?, view.objects(repo.id).ok()?);
    let commit = objects.commit(oid).ok()?;
    let files = objects.diff(commit.parents.first().copied(), oid).ok()?;
    let main = html! {
        div.stack.tight {
            h1 { bdi { (headline(&commit)) } }
            p.quiet {
                (author(view, &commit)) " committed " code { (oid.short()) } " " (date(view, &commit))
                @for parent in &commit.parents { " · parent " (sha_link(repo, *parent)) }
                " · " a href=(code_path(repo, "tree", &oid.to_string(), "")) { "Browse files" }
            }
        }
        @if !commit.body().trim().is_empty() { pre.message { (commit.body().trim()) } }
        @if !repo.rollup(oid).is_empty() { div.box { (checks::rollup(view, repo, oid)) } }
        (changes(&files, &plain))
        @for comment in repo.comments_on_commit(oid) {
            @let place = html! { "commented" @if let Some(path) = &comment.place.path { " on " code { (path) } } };
            div.box { (post(view, repo, &comment.post, "commitcomment-", place)) }
        }
    };
    Some(view.repo_page(repo, Tab::Code, headline(&commit), main))
}

pub(super) fn compare(view: &View, repo: &Repo, range: &str) -> Option<Content> {
    let (base, head) = range.split_once("...").unwrap_or((&repo.settings.default_branch, range));
    let end = |revision| view.resolve_in_network(repo, revision).map(|(_, oid)| oid);
    let objects = view.objects(repo.id).ok()?;
    let found = Comparison::new(objects, end(base)?, end(head)?).ok()?;
    let commits = found.ahead.iter().filter_map(|oid| Some((*oid, objects.commit(*oid).ok()?)));
    let files = objects.diff(found.merge_base, found.head).ok()?;
    let main = html! {
        div.stack.tight {
            h1 { "Comparing changes" }
            p.quiet {
                span.ref { (head) } " is " (counted(found.ahead.len(), "commit")) " ahead of and "
                (found.behind) " behind " span.ref { (base) }
            }
        }
        (list(view, repo, &commits.collect::<Vec<_>>()))
        (changes(&files, &plain))
    };
    Some(view.repo_page(repo, Tab::Code, range, main))
}

fn plain(file: &FileDiff) -> Markup {
    file.hunks().map_or_else(no_lines, diff)
}

pub(super) fn no_lines() -> Markup {
    html! { p.body.quiet { "No lines to show: the file is binary or empty, or only its name or mode changed." } }
}

pub(super) fn changes(files: &[FileDiff], lines: &dyn Fn(&FileDiff) -> Markup) -> Markup {
    let sum = |count: fn(&FileDiff) -> usize| files.iter().map(count).sum::<usize>();
    html! {
        p {
            b { (counted(files.len(), "file")) " changed " }
            (balance(sum(|file| file.additions), sum(|file| file.deletions)))
            @if files.len() > MOST_FILES { span.quiet { " · the first " (MOST_FILES) " are shown" } }
        }
        @for file in files.iter().take(MOST_FILES) {
            details.box open {
                summary.head {
                    span.grow {
                        code {
                            @if let FileStatus::Renamed { from } = &file.status { bdi { (from) } " → " }
                            bdi { (file.path) }
                        }
                        @if file.status == FileStatus::Added { " " (tag(Tone::Good, "added")) }
                        @if file.status == FileStatus::Removed { " " (tag(Tone::Bad, "removed")) }
                    }
                    span.aside { (balance(file.additions, file.deletions)) }
                }
                div { (lines(file)) }
            }
        }
    }
}

fn balance(additions: usize, deletions: usize) -> Markup {
    html! { span.mono { span.good { "+" (additions) } " " span.bad { "−" (deletions) } } }
}
