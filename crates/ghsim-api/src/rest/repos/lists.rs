use ghsim_core::{
    Error,
    repos::{Affiliation, Repo, RepoOrder},
};

use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn for_org(call: &mut Call) -> Reply {
    let org = call.org()?.id;
    let kind = call.query("type");
    list(call, "created", &|repo| repo.owner == org && is_of_type(call, repo, kind))
}

pub(super) fn for_user(call: &mut Call) -> Reply {
    let user = call.user()?.id;
    let affiliations: &[_] = match call.query("type") {
        Some("all") => &[Affiliation::Owner, Affiliation::Collaborator],
        Some("member") => &[Affiliation::Collaborator],
        _ => &[Affiliation::Owner],
    };
    list(call, "full_name", &|repo| {
        !repo.settings.private && call.tx.world.is_affiliated(user, repo, affiliations)
    })
}

pub(super) fn own(call: &mut Call) -> Reply {
    let me = call.tx.require_user()?;
    let (kind, visibility, affiliation) =
        (call.query("type"), call.query("visibility"), call.query("affiliation"));
    if kind.is_some() && visibility.or(affiliation).is_some() {
        return Err(Error::invalid(
            "If you specify visibility or affiliation, you cannot specify type.",
        ));
    }
    let names = match kind {
        Some("owner") => "owner",
        Some("member") => "collaborator,organization_member",
        _ => affiliation.unwrap_or("owner,collaborator,organization_member"),
    };
    let affiliations: Vec<_> =
        names.split(',').filter_map(|name| name.trim().parse().ok()).collect();
    let (since, before) = (call.query_time("since")?, call.query_time("before")?);
    list(call, "full_name", &|repo| {
        call.tx.world.is_affiliated(me, repo, &affiliations)
            && is_of_type(call, repo, visibility.or(kind))
            && since.is_none_or(|since| repo.updated > since)
            && before.is_none_or(|before| repo.updated < before)
    })
}

pub(super) fn forks(call: &mut Call) -> Reply {
    let (parent, sort) = (call.repo()?.id, call.query("sort"));
    // REST's watchers are those who have given a star.
    let by_stars = matches!(sort, Some("stargazers" | "watchers"));
    let order = if by_stars { RepoOrder::Stars } else { RepoOrder::Created };
    let mut forks = call.tx.list_repos(order, &|repo| repo.parent == Some(parent));
    if sort != Some("oldest") {
        forks.reverse();
    }
    call.list(forks, views::listed_repository)
}

fn is_of_type(call: &Call, repo: &Repo, kind: Option<&str>) -> bool {
    match kind {
        Some("public") => !repo.settings.private,
        Some("private") => repo.settings.private,
        Some("forks") => repo.parent.is_some(),
        Some("sources") => repo.parent.is_none(),
        Some("member") => call.tx.role(repo).is_some(),
        _ => true,
    }
}

fn list(call: &Call, default_sort: &str, keep: &dyn Fn(&Repo) -> bool) -> Reply {
    let sort = call.query("sort").unwrap_or(default_sort);
    let order = match sort {
        "updated" => RepoOrder::Updated,
        "pushed" => RepoOrder::Pushed,
        "full_name" => RepoOrder::FullName,
        _ => RepoOrder::Created,
    };
    let mut repos = call.tx.list_repos(order, keep);
    if call.query("direction").map_or(sort != "full_name", |direction| direction == "desc") {
        repos.reverse();
    }
    call.list(repos, views::listed_repository)
}
