use ghsim_core::{
    Error, Id, Number, Result,
    issues::Issue,
    pulls::{NewPull, PullEdit, PullFilter, PullOrder, PullState},
};
use serde::Deserialize;

use super::{contents, named_pull, pull_key};
use crate::{
    exchange::set_header,
    rest::{Call, Reply, call::nullable, repos::named_commit},
    views,
};

const MONTH: i64 = 30 * 24 * 60 * 60;

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, world, now) = (call.repo()?, &call.tx.world, call.tx.now);
    // Without `owner:`, GitHub ignores `head`.
    let head = call.query("head").and_then(|head| head.split_once(':'));
    let filter = PullFilter {
        states: match call.query("state") {
            Some("all") => Vec::new(),
            Some("closed") => vec![PullState::Closed, PullState::Merged],
            _ => vec![PullState::Open],
        },
        head_owner: head.map(|(owner, _)| owner.into()),
        head: head.map(|(_, branch)| branch.into()),
        base: call.query("base").map(String::from),
        labels: Vec::new(),
    };
    let sort = call.query("sort").unwrap_or("created");
    let order = match sort {
        "updated" => PullOrder::Updated,
        "popularity" => PullOrder::Comments,
        _ => PullOrder::Created,
    };
    let is_long_running = |Issue { post, .. }: &Issue| {
        now.seconds_since(post.created) > MONTH && now.seconds_since(post.updated) <= MONTH
    };
    let mut pulls = filter.candidates(repo);
    pulls.retain(|pull| {
        filter.admits(world, repo, pull)
            && (sort != "long-running" || repo.issue(pull.number).is_ok_and(is_long_running))
    });
    pulls.sort_by_cached_key(|pull| repo.issue(pull.number).ok().map(|issue| order.key(issue)));
    if call.query("direction").map_or(sort == "created", |direction| direction == "desc") {
        pulls.reverse();
    }
    call.list(pulls, |out, pull| views::pull_request_simple(out, repo, pull))
}

pub(super) fn list_with_commit(call: &mut Call) -> Reply {
    let (repo, world, name) = (call.repo()?, &call.tx.world, call.param("commit_sha"));
    let pulls = world.pulls_with_revision(repo, name, named_commit(call, "commit_sha")?)?;
    call.list(pulls, |out, pull| views::pull_request_simple(out, repo, pull))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, pull) = named_pull(call)?;
    contents::as_text(call, repo, pull)?
        .map_or_else(|| call.ok(|out| views::pull_request(out, repo, pull)), Ok)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: Option<String>,
        body: Option<String>,
        issue: Option<Number>,
        head: String,
        head_repo: Option<String>,
        base: String,
        draft: Option<bool>,
        maintainer_can_modify: Option<bool>,
    }
    let Body { title, body, issue, head, head_repo, base, draft, maintainer_can_modify } =
        call.body()?;
    let repo = call.repo()?.id;
    let chosen = head_repo.map(|name| named_fork(call, &name, &head)).transpose()?;
    let (head_repo, head) = call.tx.find_head(repo, &head, chosen)?;
    let new = NewPull {
        number: None,
        issue,
        title: title.unwrap_or_default(),
        body: body.unwrap_or_default(),
        head_repo,
        head,
        base,
        draft: draft.unwrap_or(false),
        maintainer_can_modify: maintainer_can_modify.unwrap_or(true),
    };
    let number = call.tx.open_pull(repo, new)?;
    let (repo, pull) = (call.repo()?, call.tx.pull(repo, number)?);
    let mut response = call.created(|out| views::pull_request(out, repo, pull))?;
    set_header(
        &mut response,
        "location",
        format_args!("{}/repos/{}/pulls/{number}", call.site.api, repo.full_name),
    );
    Ok(response)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        title: Option<String>,
        #[serde(default, deserialize_with = "nullable")]
        body: Option<Option<String>>,
        state: Option<String>,
        base: Option<String>,
        maintainer_can_modify: Option<bool>,
    }
    let Body { title, body, state, base, maintainer_can_modify } = call.body()?;
    let (repo, number) = pull_key(call)?;
    let edit = PullEdit {
        title,
        body: body.map(Option::unwrap_or_default),
        open: state.map(|state| state == "open"),
        base,
        maintainer_can_modify,
    };
    call.tx.edit_pull(repo, number, edit)?;
    let (repo, pull) = named_pull(call)?;
    call.ok(|out| views::pull_request(out, repo, pull))
}

/// `head_repo` is `owner/name`, or a name under the owner that `head` gives.
fn named_fork(call: &Call, name: &str, head: &str) -> Result<Id> {
    let owner = head.split_once(':').map_or(call.param("owner"), |(owner, _)| owner);
    let world = &call.tx.world;
    let fork = world.repo_named(name).or_else(|| world.repo_named(&format!("{owner}/{name}")));
    fork.map(|fork| fork.id).ok_or_else(|| Error::field("PullRequest", "head_repo", "invalid"))
}
