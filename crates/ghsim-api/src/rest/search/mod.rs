mod matches;

use ghsim_core::{
    Error, Result,
    search::{MAX_RESULTS, Query, Syntax},
};

use self::matches::Matches;
use super::{Call, Operation, Reply, op};
use crate::{Site, json::Json, site::escaped, views};

pub(super) const OPERATIONS: &[Operation] = &[
    op("search/issues-and-pull-requests", "", issues),
    op("search/repos", "", repos),
    op("search/commits", "", commits),
    op("search/code", "", code),
    op("search/users", "", users),
    op("search/labels", "metadata=read", labels),
];

fn issues(call: &mut Call) -> Reply {
    let syntax = if call.query("advanced_search") == Some("true") {
        Syntax::Advanced
    } else {
        Syntax::Classic
    };
    let query = read_query(call, syntax)?;
    let (matches, api) = (Matches::of(call, &query), &call.site.api);
    results(call, call.tx.search_issues(&query)?, |out, found| {
        let (repo, issue) = (found.repo, found.issue);
        views::issue(out, repo, issue);
        let url = format_args!("{api}/repos/{}/issues/{}", repo.full_name, issue.number);
        matches.put(out, "Issue", url, &[("title", &issue.title), ("body", &issue.post.body)]);
    })
}

fn repos(call: &mut Call) -> Reply {
    let query = read_query(call, Syntax::Classic)?;
    let (matches, api) = (Matches::of(call, &query), &call.site.api);
    results(call, call.tx.search_repos(&query)?, |out, repo| {
        views::repository(out, repo);
        let texts = [
            ("name", repo.name.as_str()),
            ("description", repo.settings.description.as_deref().unwrap_or_default()),
        ];
        matches.put(out, "Repository", format_args!("{api}/repositories/{}", repo.id), &texts);
    })
}

fn commits(call: &mut Call) -> Reply {
    let query = read_query(call, Syntax::Classic)?;
    let (matches, api) = (Matches::of(call, &query), &call.site.api);
    results(call, call.tx.search_commits(&query)?, |out, found| {
        views::commit(out, found.repo, found.sha);
        out.object("repository", |out| views::minimal_repository(out, found.repo));
        let url = format_args!("{api}/repos/{}/commits/{}", found.repo.full_name, found.sha);
        matches.put(out, "Commit", url, &[("message", &found.commit.message)]);
    })
}

fn code(call: &mut Call) -> Reply {
    let query = read_query(call, Syntax::Classic)?;
    let (matches, Site { api, web, .. }) = (Matches::of(call, &query), call.site);
    results(call, call.tx.search_code(&query)?, |out, file| {
        let (repo, path, commit) = (file.repo, escaped(&file.path), file.commit);
        let url = format!("{api}/repositories/{}/contents/{path}?ref={commit}", repo.id);
        out.put("name", file.name());
        out.put("path", &file.path);
        out.put("sha", file.blob);
        out.put("url", &url);
        out.put("git_url", format_args!("{api}/repositories/{}/git/blobs/{}", repo.id, file.blob));
        out.put("html_url", format_args!("{web}/{}/blob/{commit}/{path}", repo.full_name));
        out.object("repository", |out| views::minimal_repository(out, repo));
        matches.put(out, "FileContent", format_args!("{url}"), &[("content", file.text)]);
    })
}

fn users(call: &mut Call) -> Reply {
    let query = read_query(call, Syntax::Classic)?;
    let (matches, api) = (Matches::of(call, &query), &call.site.api);
    results(call, call.tx.search_users(&query)?, |out, account| {
        views::simple_user(out, account.id);
        let texts = [
            ("login", account.login.as_str()),
            ("name", account.profile.name.as_deref().unwrap_or_default()),
        ];
        matches.put(out, "User", format_args!("{api}/users/{}", account.login), &texts);
    })
}

fn labels(call: &mut Call) -> Reply {
    let query = read_query(call, Syntax::Classic)?;
    let id = call.query("repository_id").and_then(|id| id.parse().ok());
    let repo = call
        .tx
        .visible_repo(id.ok_or_else(|| Error::field("Search", "repository_id", "missing"))?)?;
    let (matches, api) = (Matches::of(call, &query), &call.site.api);
    results(call, repo.search_labels(&query), |out, label| {
        views::label(out, repo, label);
        let texts = [
            ("name", label.name.as_str()),
            ("description", label.description.as_deref().unwrap_or_default()),
        ];
        matches.put(
            out,
            "Label",
            format_args!("{api}/repos/{}/labels/{}", repo.full_name, escaped(&label.name)),
            &texts,
        );
    })
}

fn read_query(call: &Call, syntax: Syntax) -> Result<Query> {
    let text = call.query("q").ok_or_else(|| Error::field("Search", "q", "missing"))?;
    let mut query = Query::parse(text, syntax)?;
    let ascending = call.query("order") == Some("asc");
    if let Some(sort) = call.query("sort") {
        (query.sort, query.ascending) = (Some(sort.into()), ascending);
    }
    call.tx.check_search_names(&query)?;
    Ok(query)
}

fn results<'w, T>(call: &'w Call, found: Vec<T>, view: impl Fn(&mut Json<'w>, T)) -> Reply {
    let total = found.len();
    let mut page = call.page(found.into_iter().take(MAX_RESULTS));
    if (page.number - 1).saturating_mul(page.size) >= MAX_RESULTS {
        return Err(Error::invalid(format!(
            "Only the first {MAX_RESULTS} search results are available"
        )));
    }
    let response = call.ok(|out| {
        out.put("total_count", total);
        out.put("incomplete_results", false);
        out.list("items", page.items.drain(..), |out, item| {
            view(out, item);
            out.put("score", 1.0);
        });
        if call.path == "/search/issues" {
            out.put("search_type", "lexical");
        }
    })?;
    Ok(call.linked(&page, response))
}
