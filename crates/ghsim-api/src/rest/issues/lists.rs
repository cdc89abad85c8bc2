use ghsim_core::{
    Error, Id, Result,
    issues::{IssueFilter, IssueSort, Wanted},
    repos::Repo,
};
use ghsim_graphql::cursor_of;

use super::wanted_state;
use crate::{
    Response,
    exchange::set_header,
    rest::{Call, Reply},
    site::escaped,
    views,
};

/// No account has this id.
const NOBODY: Id = 0;

/// The issue that page numbers alone do not reach.
const DEEPEST: usize = 10_000;

pub(super) fn in_repo(call: &mut Call) -> Reply {
    let (repo, world) = (call.repo()?, &call.tx.world);
    let invalid = |field| Error::field("Issue", field, "invalid");
    let user = |login: &str| world.account_named(login).map(|account| account.id);
    let assignee = |login: &str| user(login).ok_or_else(|| invalid("assignee"));
    let milestone = |text: &str| {
        text.parse()
            .ok()
            .filter(|number| repo.milestone(*number).is_ok())
            .ok_or_else(|| invalid("milestone"))
    };
    let filter = IssueFilter {
        assignee: call.query("assignee").map(|text| Wanted::parse(text, assignee)).transpose()?,
        milestone: call
            .query("milestone")
            .map(|text| Wanted::parse(text, milestone))
            .transpose()?,
        creator: call
            .query("creator")
            .map(|name| call.tx.world.author_named(name).unwrap_or(NOBODY)),
        mentioned: call.query("mentioned").map(|login| user(login).unwrap_or(NOBODY)),
        issue_type: wanted_type(call, repo.owner)?,
        fields: wanted_fields(call, repo.owner)?,
        ..common_filter(call)?
    };
    let (sort, descending) = order(call);
    let mut page = call.page(call.tx.list_issues(repo, filter, sort, descending));
    let size =
        call.query("per_page").and_then(|text| text.parse().ok()).unwrap_or(30).clamp(1, 100);
    let is_deep = |number: usize| number.saturating_mul(size) >= DEEPEST;
    if call.query("after").is_none() && is_deep(page.number) {
        return Err(Error::invalid(
            "Pagination with the page parameter is not supported for large datasets, \
             please use cursor based pagination (after/before)",
        ));
    }
    let response =
        call.whole_list(page.items.drain(..), |out, issue| views::issue(out, repo, issue))?;
    let mut response = call.linked(&page, response);
    if is_deep(page.number.saturating_add(1)) && call.query("after").is_none() {
        add_cursor(&mut response);
    }
    Ok(response)
}

/// Lets a client that follows `Link` go on past the deepest page that it may ask for by number.
fn add_cursor(response: &mut Response) {
    const NEXT: &str = ">; rel=\"next\"";
    let cursor = escaped(&cursor_of((0, DEEPEST as u64))).to_string();
    if let Some(links) = response.headers().get("link").and_then(|links| links.to_str().ok()) {
        let links = links.replace(NEXT, &format!("&after={cursor}{NEXT}"));
        set_header(response, "link", links);
    }
}

pub(super) fn everywhere(call: &mut Call) -> Reply {
    across(call, None, |_| true)
}

pub(super) fn in_org(call: &mut Call) -> Reply {
    let org = call.org()?.id;
    across(call, wanted_type(call, org)?, |repo| repo.owner == org)
}

/// In the repositories where the user has a role.
fn across(call: &Call, issue_type: Option<Wanted<Id>>, is_within: impl Fn(&Repo) -> bool) -> Reply {
    let (me, world) = (call.tx.require_user()?, &call.tx.world);
    let mut filter = IssueFilter { issue_type, ..common_filter(call)? };
    match call.query("filter").unwrap_or("assigned") {
        "assigned" => filter.assignee = Some(Wanted::Only(me)),
        "created" => filter.creator = Some(me),
        "mentioned" => filter.mentioned = Some(me),
        "subscribed" => filter.subscriber = Some(me),
        "repos" | "all" => {}
        _ => return Err(Error::field("Issue", "filter", "invalid")),
    }
    let repos = world.repos.all().filter(|repo| is_within(repo) && world.role(me, repo).is_some());
    let (sort, descending) = order(call);
    call.list(
        call.tx.list_issues_in(repos, |_| filter.clone(), sort, descending),
        views::issue_with_repository,
    )
}

fn common_filter(call: &Call) -> Result<IssueFilter> {
    let labels = call.query("labels").into_iter().flat_map(|names| names.split(','));
    Ok(IssueFilter {
        open: wanted_state(call, "Issue")?,
        labels: labels
            .filter(|name| !name.trim().is_empty())
            .map(|name| vec![name.into()])
            .collect(),
        since: call.query_time("since")?,
        ..IssueFilter::default()
    })
}

/// From `priority:High,points:3`.
fn wanted_fields(call: &Call, owner: Id) -> Result<Vec<(Id, String)>> {
    let read = |pair: &str| {
        let (slug, value) = pair.trim().split_once(':')?;
        let mut fields = call.tx.world.issue_fields_of(owner).iter();
        Some((fields.find(|field| field.slug() == slug.to_lowercase())?.id, value.to_owned()))
    };
    let pairs = call.query("issue_field_values").into_iter().flat_map(|all| all.split(','));
    pairs
        .map(|pair| {
            read(pair).ok_or_else(|| Error::field("Issue", "issue_field_values", "invalid"))
        })
        .collect()
}

fn wanted_type(call: &Call, owner: Id) -> Result<Option<Wanted<Id>>> {
    let find = |name: &str| {
        let found = call.tx.world.issue_type_named(owner, name).map(|found| found.id);
        found.ok_or_else(|| Error::field("Issue", "type", "invalid"))
    };
    call.query("type").map(|text| Wanted::parse(text, find)).transpose()
}

fn order(call: &Call) -> (IssueSort, bool) {
    let sort = match call.query("sort") {
        Some("updated") => IssueSort::Updated,
        Some("comments") => IssueSort::Comments,
        _ => IssueSort::Created,
    };
    (sort, call.query("direction") != Some("asc"))
}
