use ghsim_core::identity::{Quota, Resource};
use ghsim_spec::ApiVersion;
use http::StatusCode;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::{
    Site,
    exchange::{json_response, response},
    json::Json,
    rest::{Call, Reply},
};

const LINKS: [(&str, &str); 30] = [
    ("current_user_url", "/user"),
    ("code_search_url", "/search/code?q={query}{&page,per_page,sort,order}"),
    ("commit_search_url", "/search/commits?q={query}{&page,per_page,sort,order}"),
    ("emails_url", "/user/emails"),
    ("emojis_url", "/emojis"),
    ("events_url", "/events"),
    ("feeds_url", "/feeds"),
    ("followers_url", "/user/followers"),
    ("following_url", "/user/following{/target}"),
    ("gists_url", "/gists{/gist_id}"),
    ("issue_search_url", "/search/issues?q={query}{&page,per_page,sort,order}"),
    ("issues_url", "/issues"),
    ("keys_url", "/user/keys"),
    ("label_search_url", "/search/labels?q={query}&repository_id={repository_id}{&page,per_page}"),
    ("notifications_url", "/notifications"),
    ("organization_url", "/orgs/{org}"),
    ("organization_repositories_url", "/orgs/{org}/repos{?type,page,per_page,sort}"),
    ("organization_teams_url", "/orgs/{org}/teams"),
    ("public_gists_url", "/gists/public"),
    ("rate_limit_url", "/rate_limit"),
    ("repository_url", "/repos/{owner}/{repo}"),
    ("repository_search_url", "/search/repositories?q={query}{&page,per_page,sort,order}"),
    ("current_user_repositories_url", "/user/repos{?type,page,per_page,sort}"),
    ("starred_url", "/user/starred{/owner}{/repo}"),
    ("starred_gists_url", "/gists/starred"),
    ("topic_search_url", "/search/topics?q={query}{&page,per_page}"),
    ("user_url", "/users/{user}"),
    ("user_organizations_url", "/user/orgs"),
    ("user_repositories_url", "/users/{user}/repos{?type,page,per_page,sort}"),
    ("user_search_url", "/search/users?q={query}{&page,per_page,sort,order}"),
];

pub(super) fn root(call: &mut Call) -> Reply {
    let Site { api, web, .. } = call.site;
    call.ok(|out| {
        for (key, path) in LINKS {
            out.put(key, format_args!("{api}{path}"));
        }
        out.put(
            "current_user_authorizations_html_url",
            format_args!("{web}/settings/connections/applications{{/client_id}}"),
        );
        if out.is_before_2026() {
            out.put("authorizations_url", format_args!("{api}/authorizations"));
            out.put("hub_url", format_args!("{api}/hub"));
        }
    })
}

/// This GitHub's addresses are loopback's, so a receiver that checks its sender lets deliveries in.
pub(super) fn get(call: &mut Call) -> Reply {
    call.ok(|out| {
        out.put("verifiable_password_authentication", false);
        for service in ["hooks", "web", "api", "git", "actions"] {
            out.values(service, ["127.0.0.0/8", "::1/128"]);
        }
    })
}

pub(super) fn versions(_: &mut Call) -> Reply {
    Ok(json_response(StatusCode::OK, json!(ApiVersion::ALL.map(ApiVersion::as_str)).to_string()))
}

pub(super) fn zen(_: &mut Call) -> Reply {
    Ok(response(StatusCode::OK, "text/plain;charset=utf-8", "Keep it logically awesome."))
}

pub(super) fn rate_limit(call: &mut Call) -> Reply {
    let quota = |resource| call.tx.world.quota(&call.tx.actor, resource, call.tx.real_now);
    let view = |out: &mut Json, quota: Quota| {
        out.put("limit", quota.limit);
        out.put("used", quota.used);
        out.put("remaining", quota.remaining());
        out.put("reset", quota.reset);
    };
    call.ok(|out| {
        out.object("resources", |out| {
            for resource in Resource::iter() {
                out.object(resource.into(), |out| view(out, quota(resource)));
            }
        });
        if out.is_before_2026() {
            out.object("rate", |out| view(out, quota(Resource::Core)));
        }
    })
}
