use ghsim_core::identity::{Account, Team};

use crate::{
    Site,
    json::{Json, Null},
    node_id::{Kind, NodeId},
};

pub(crate) fn organization_simple(out: &mut Json, org: &Account) {
    const LINKS: [(&str, &str); 7] = [
        ("url", ""),
        ("repos_url", "/repos"),
        ("events_url", "/events"),
        ("hooks_url", "/hooks"),
        ("issues_url", "/issues"),
        ("members_url", "/members{/member}"),
        ("public_members_url", "/public_members{/member}"),
    ];
    let api = &out.site().api;
    out.put("login", &org.login);
    out.put("id", org.id);
    out.put("node_id", NodeId::of_account(org));
    for (key, path) in LINKS {
        out.put(key, format_args!("{api}/orgs/{}{path}", org.login));
    }
    out.put("avatar_url", format_args!("https://avatars.githubusercontent.com/u/{}?v=4", org.id));
    out.put("description", &org.profile.bio);
}

pub(crate) fn organization_full(out: &mut Json, org: &Account) {
    let (world, web) = (out.world(), &out.site().web);
    let repos = |private| {
        world
            .repos
            .all()
            .filter(|repo| repo.owner == org.id && repo.settings.private == private)
            .count()
    };
    organization_simple(out, org);
    if let Some(name) = &org.profile.name {
        out.put("name", name);
    }
    out.put("is_verified", false);
    out.put("has_organization_projects", true);
    out.put("has_repository_projects", true);
    out.put("public_repos", repos(false));
    out.put("public_gists", 0);
    out.put("followers", 0);
    out.put("following", 0);
    out.put("html_url", format_args!("{web}/{}", org.login));
    out.put("created_at", org.created);
    out.put("updated_at", org.created);
    out.put("archived_at", Null);
    out.put("type", "Organization");
    if out.scene.viewer.is_some_and(|viewer| viewer.can_see_members(org.id)) {
        out.put("total_private_repos", repos(true));
        out.put("owned_private_repos", repos(true));
        out.put("default_repository_permission", "read");
        out.put("members_can_create_repositories", true);
    }
}

/// Away from a repository, a team's `permission` is the one that it gives by default.
pub(crate) fn team_simple(out: &mut Json, team: &Team) {
    team_with_permission(out, team, "pull");
}

pub(crate) fn team_with_permission(out: &mut Json, team: &Team, permission: &str) {
    let (Site { api, web, .. }, org) = (out.site(), out.world().account(team.org));
    let url = format!("{api}/orgs/{}/teams/{}", org.login, team.slug);
    out.put("id", team.id);
    out.put("node_id", Kind::Team.id_in(team.org, team.id));
    out.put("name", &team.name);
    out.put("slug", &team.slug);
    out.put("description", Null);
    out.put("privacy", "closed");
    out.put("notification_setting", "notifications_enabled");
    out.put("url", &url);
    out.put("html_url", format_args!("{web}/orgs/{}/teams/{}", org.login, team.slug));
    out.put("members_url", format_args!("{url}/members{{/member}}"));
    out.put("repositories_url", format_args!("{url}/repos"));
    out.put("type", "organization");
    out.put("organization_id", team.org);
    out.put("permission", permission);
    out.put("parent", Null);
}

pub(crate) fn team_full(out: &mut Json, team: &Team) {
    let org = out.world().account(team.org);
    team_simple(out, team);
    out.put("created_at", team.created);
    out.put("updated_at", team.created);
    out.put("members_count", team.members.len());
    out.put("repos_count", team.repos.len());
    out.object("organization", |out| organization_full(out, org));
}
