use std::cmp::Reverse;

use ghsim_core::{
    Error, ErrorKind, Result,
    checks::no_commit,
    repos::{Comparison, HistoryFilter, Person},
};
use ghsim_git::{FileDiff, Oid};
use http::StatusCode;

use crate::{
    Response, Site,
    exchange::{no_content, response, set_header},
    rest::{Call, Reply},
    site::escaped,
    views, web,
};

const FILES_A_PAGE: usize = 300;
const MAX_FILES: usize = 3000;
const MAX_UNPAGED_COMMITS: usize = 250;

pub(super) fn list(call: &mut Call) -> Reply {
    let (world, repo) = (&call.tx.world, call.repo()?);
    repo.require_content()?;
    let head = world
        .resolve_commit(repo, call.query("sha").unwrap_or("HEAD"))
        .ok_or_else(Error::not_found)?;
    let person = |name| {
        let account = |text| world.account_named(text).map(|account| Person::Account(account.id));
        call.query(name)
            .map(|text| account(text).unwrap_or_else(|| Person::Emails(vec![text.into()])))
    };
    let time = |name| call.query_time(name).map(|time| time.map(|time| world.clock.report(time)));
    let filter = HistoryFilter {
        path: call.query("path").map(String::from),
        author: person("author"),
        committer: person("committer"),
        since: time("since")?,
        until: time("until")?,
    };
    call.list(world.history(repo.id, head, &filter)?, |out, (oid, _)| views::commit(out, repo, oid))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, oid) = (call.repo()?, named_commit(call, "ref")?);
    let objects = call.tx.world.objects(repo.id)?;
    // The other media types ignore paging.
    call.page([(); 0]);
    if call.accepts("sha") {
        let mut response =
            response(StatusCode::OK, "application/vnd.github.sha; charset=utf-8", oid.to_string());
        set_header(&mut response, "etag", format_args!("\"{oid}\""));
        return Ok(response);
    }
    let files = objects.diff(objects.commit(oid)?.parents.first().copied(), oid)?;
    if let Some(text) = as_text(call, &files, &[oid])? {
        return Ok(text);
    }
    let page = call.page_within(files.iter().take(MAX_FILES), FILES_A_PAGE, FILES_A_PAGE);
    let response = call.ok(|out| {
        views::commit(out, repo, oid);
        out.object("stats", |out| {
            out.put(
                "total",
                files.iter().map(|file| file.additions + file.deletions).sum::<usize>(),
            );
            out.put("additions", files.iter().map(|file| file.additions).sum::<usize>());
            out.put("deletions", files.iter().map(|file| file.deletions).sum::<usize>());
        });
        out.list("files", &page.items, |out, file| views::diff_entry(out, repo, oid, file));
    })?;
    Ok(call.linked(&page, response))
}

pub(super) fn compare(call: &mut Call) -> Reply {
    let (world, repo, range) = (&call.tx.world, call.repo()?, call.param("basehead"));
    let (base_name, head_name) =
        range.split_once("...").unwrap_or((&repo.settings.default_branch, range));
    let end = |name| call.tx.resolve_visible(repo, name).ok_or_else(Error::not_found);
    let ((base_home, base), (head_home, head)) = (end(base_name)?, end(head_name)?);
    let objects = world.objects(repo.id)?;
    let comparison = Comparison::new(objects, base, head)?;
    let unrelated = || {
        Error::new(
            ErrorKind::NotFound,
            format!("No common ancestor between {base_name} and {head_name}."),
        )
    };
    let merge_base = comparison.merge_base.ok_or_else(unrelated)?;
    let (files, ahead) = (objects.diff(Some(merge_base), head)?, &comparison.ahead);
    let is_paged = call.query("page").is_some() || call.query("per_page").is_some();
    let page = is_paged.then(|| call.page(ahead.iter().copied()));
    if let Some(text) = as_text(call, &files, ahead)? {
        return Ok(text);
    }
    let commits = page
        .as_ref()
        .map_or(&ahead[ahead.len().saturating_sub(MAX_UNPAGED_COMMITS)..], |page| &page.items);

    let (Site { api, web, .. }, name, range) = (call.site, &repo.full_name, escaped(range));
    let [base_owner, head_owner] =
        [base_home, head_home].map(|home| &world.account(home.owner).login);
    let response = call.ok(|out| {
        out.put("url", format_args!("{api}/repos/{name}/compare/{range}"));
        out.put("html_url", format_args!("{web}/{name}/compare/{range}"));
        out.put(
            "permalink_url",
            format_args!("{web}/{name}/compare/{base_owner}:{base:.7}...{head_owner}:{head:.7}"),
        );
        out.put("diff_url", format_args!("{web}/{name}/compare/{range}.diff"));
        out.put("patch_url", format_args!("{web}/{name}/compare/{range}.patch"));
        out.object("base_commit", |out| views::commit(out, repo, base));
        out.object("merge_base_commit", |out| views::commit(out, repo, merge_base));
        out.put("status", comparison.status());
        out.put("ahead_by", ahead.len());
        out.put("behind_by", comparison.behind);
        out.put("total_commits", ahead.len());
        out.list("commits", commits, |out, oid| views::commit(out, repo, *oid));
        if page.as_ref().is_none_or(|page| page.number == 1) {
            out.list("files", files.iter().take(FILES_A_PAGE), |out, file| {
                views::diff_entry(out, repo, head, file)
            });
        }
    })?;
    Ok(match &page {
        Some(page) => call.linked(page, response),
        None => response,
    })
}

pub(super) fn contributors(call: &mut Call) -> Reply {
    let (world, repo) = (&call.tx.world, call.repo()?);
    let mut contributors = world.contributors(repo)?;
    if !matches!(call.query("anon"), Some("1" | "true")) {
        contributors.retain(|contributor| contributor.account.is_some());
    }
    contributors.sort_by_key(|contributor| Reverse(contributor.commits));
    let list = call.list(contributors, |out, contributor| {
        match contributor.account {
            Some(account) => views::simple_user(out, account),
            None => {
                out.put("email", &contributor.signature.email);
                out.put("name", &contributor.signature.name);
                out.put("type", "Anonymous");
            }
        }
        out.put("contributions", contributor.commits);
    });
    if repo.is_empty() { Ok(no_content()) } else { list }
}

pub(super) fn tarball(call: &mut Call) -> Reply {
    archive(call, "legacy.tar.gz")
}

pub(super) fn zipball(call: &mut Call) -> Reply {
    archive(call, "legacy.zip")
}

pub(in crate::rest) fn named_commit(call: &Call, parameter: &str) -> Result<Oid> {
    let (repo, revision) = (call.repo()?, call.param(parameter));
    repo.require_content()?;
    call.tx.world.resolve_commit(repo, revision).ok_or_else(|| no_commit(revision))
}

/// The revision is not checked here: a wrong one is codeload's to refuse.
fn archive(call: &Call, format: &str) -> Reply {
    Ok(web::archive_redirect(
        call.site,
        call.request,
        &call.tx,
        call.repo()?,
        format,
        call.param("ref"),
    ))
}

/// The answer in the `diff` or `patch` media type, if one is asked for.
pub(in crate::rest) fn as_text(
    call: &Call,
    files: &[FileDiff],
    commits: &[Oid],
) -> Result<Option<Response>> {
    let (content_type, text) = if call.accepts("diff") {
        (
            "application/vnd.github.diff; charset=utf-8",
            files.iter().map(|file| &*file.text).collect(),
        )
    } else if call.accepts("patch") {
        (
            "application/vnd.github.patch; charset=utf-8",
            call.tx.world.objects(call.repo()?.id)?.format_patch(commits)?,
        )
    } else {
        return Ok(None);
    };
    Ok(Some(response(StatusCode::OK, content_type, text)))
}
