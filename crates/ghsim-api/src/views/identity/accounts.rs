use ghsim_core::{
    Id,
    identity::{AccountKind, Role},
};

use crate::{
    Site,
    json::{Json, Null},
    node_id::NodeId,
    site::escaped,
    views::permissions,
};

pub(crate) fn simple_user(out: &mut Json, id: Id) {
    out.recurring(id, |out| user_keys(out, id));
}

fn user_keys(out: &mut Json, id: Id) {
    const LINKS: [(&str, &str); 9] = [
        ("url", ""),
        ("followers_url", "/followers"),
        ("following_url", "/following{/other_user}"),
        ("gists_url", "/gists{/gist_id}"),
        ("starred_url", "/starred{/owner}{/repo}"),
        ("subscriptions_url", "/subscriptions"),
        ("organizations_url", "/orgs"),
        ("repos_url", "/repos"),
        ("events_url", "/events{/privacy}"),
    ];
    let (account, Site { api, web, .. }) = (out.world().account(id), out.site());
    let login = escaped(&account.login);
    out.put("login", &account.login);
    out.put("id", account.id);
    out.put("node_id", NodeId::of_account(account));
    out.put(
        "avatar_url",
        format_args!("https://avatars.githubusercontent.com/u/{}?v=4", account.id),
    );
    out.put("gravatar_id", "");
    match account.kind {
        AccountKind::Bot => out.put(
            "html_url",
            format_args!("{web}/apps/{}", account.login.trim_end_matches("[bot]")),
        ),
        _ => out.put("html_url", format_args!("{web}/{login}")),
    }
    for (key, path) in LINKS {
        out.put(key, format_args!("{api}/users/{login}{path}"));
    }
    out.put("received_events_url", format_args!("{api}/users/{login}/received_events"));
    out.put("type", <&str>::from(account.kind));
    out.put("user_view_type", "public");
    out.put("site_admin", false);
}

pub(crate) fn public_user(out: &mut Json, id: Id) {
    let account = out.world().account(id);
    let public_repos =
        out.world().repos.all().filter(|repo| repo.owner == id && !repo.settings.private);
    simple_user(out, id);
    out.put("name", &account.profile.name);
    out.put("company", &account.profile.company);
    out.put("blog", "");
    out.put("location", &account.profile.location);
    out.put("email", &account.profile.email);
    out.put("hireable", Null);
    out.put("bio", &account.profile.bio);
    out.put("twitter_username", Null);
    out.put("public_repos", public_repos.count());
    let gists = out.world().personal.gists.values();
    out.put("public_gists", gists.filter(|gist| gist.owner == id && gist.public).count());
    out.put("followers", 0);
    out.put("following", 0);
    out.put("created_at", account.created);
    out.put("updated_at", account.created);
}

pub(crate) fn collaborator(out: &mut Json, id: Id, role: Role) {
    simple_user(out, id);
    out.object("permissions", |out| permissions(out, role));
    out.put("role_name", <&str>::from(role));
}
