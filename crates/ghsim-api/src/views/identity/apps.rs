use ghsim_core::identity::{AccountKind, App, Installation, Permission, Permissions};

use crate::{
    Site,
    auth::client_id,
    json::{Json, Null},
    node_id::Kind,
    views::simple_user,
};

pub(crate) fn integration(out: &mut Json, app: &App) {
    let web = &out.site().web;
    out.put("id", app.id);
    out.put("client_id", client_id(app));
    out.put("slug", &app.slug);
    out.put("node_id", Kind::App.id(app.id));
    out.object("owner", |out| simple_user(out, app.owner));
    out.put("name", &app.name);
    out.put("description", "");
    out.put("external_url", format_args!("{web}/apps/{}", app.slug));
    out.put("html_url", format_args!("{web}/apps/{}", app.slug));
    out.put("created_at", app.created);
    out.put("updated_at", app.created);
    rights(out, app);
}

pub(crate) fn installation(out: &mut Json, app: &App, installation: &Installation) {
    let (Site { api, web, .. }, id) = (out.site(), installation.id);
    let account = out.world().account(installation.account);
    let settings = match account.kind {
        AccountKind::Organization => format!("{web}/organizations/{}/settings", account.login),
        _ => format!("{web}/settings"),
    };
    out.put("id", id);
    out.put("client_id", client_id(app));
    out.object("account", |out| simple_user(out, account.id));
    out.put("repository_selection", repository_selection(installation.repos.is_some()));
    out.put("access_tokens_url", format_args!("{api}/app/installations/{id}/access_tokens"));
    out.put("repositories_url", format_args!("{api}/installation/repositories"));
    out.put("html_url", format_args!("{settings}/installations/{id}"));
    out.put("app_id", app.id);
    out.put("app_slug", &app.slug);
    out.put("target_id", account.id);
    out.put("target_type", <&str>::from(account.kind));
    rights(out, app);
    out.put("created_at", installation.created);
    out.put("updated_at", installation.created);
    out.put("single_file_name", Null);
    out.put("has_multiple_single_files", false);
    out.put("suspended_by", Null);
    out.put("suspended_at", Null);
}

pub(crate) fn repository_selection(is_narrowed: bool) -> &'static str {
    if is_narrowed { "selected" } else { "all" }
}

/// Whatever has any permission may read metadata.
pub(crate) fn app_permissions(out: &mut Json, permissions: &Permissions) {
    for (permission, level) in permissions {
        out.put(permission.into(), <&str>::from(level));
    }
    if !permissions.contains_key(&Permission::Metadata) {
        out.put("metadata", "read");
    }
}

fn rights(out: &mut Json, app: &App) {
    out.object("permissions", |out| app_permissions(out, &app.permissions));
    out.values("events", out.world().app_events(app));
}
