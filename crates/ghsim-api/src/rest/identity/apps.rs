use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ghsim_core::{
    Error, Id, Result,
    identity::{Grant, Installation, Level, Narrowing},
};
use jiff::Timestamp;
use ring::rand::{SystemRandom, generate};
use serde::Deserialize;

use crate::{
    auth,
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn get_authenticated(call: &mut Call) -> Reply {
    let (app, installations) = (call.tx.own_app()?, call.tx.own_installations()?.count());
    call.ok(|out| {
        views::integration(out, app);
        out.put("installations_count", installations);
    })
}

pub(super) fn get_by_slug(call: &mut Call) -> Reply {
    let app = call.tx.world.app_named(call.param("app_slug")).ok_or_else(Error::not_found)?;
    call.ok(|out| views::integration(out, app))
}

pub(super) fn list_installations(call: &mut Call) -> Reply {
    let (app, since) = (call.tx.own_app()?, call.query_time("since")?);
    // An App's permissions never change here, so no installation falls behind them.
    let wants_outdated = call.query("outdated") == Some("true");
    let found =
        call.tx.own_installations()?.filter(|found| !wants_outdated && Some(found.created) > since);
    call.list(found, |out, found| views::installation(out, app, found))
}

pub(super) fn get_installation(call: &mut Call) -> Reply {
    let id: Id = call.parsed("installation_id")?;
    installation(call, |found| found.id == id)
}

pub(super) fn get_org_installation(call: &mut Call) -> Reply {
    let org = call.org().ok().map(|org| org.id);
    installation(call, |found| Some(found.account) == org)
}

/// It finds an organization's too, which `actions/create-github-app-token` relies on.
pub(super) fn get_user_installation(call: &mut Call) -> Reply {
    let account = call.user().ok().map(|account| account.id);
    installation(call, |found| Some(found.account) == account)
}

pub(super) fn get_repo_installation(call: &mut Call) -> Reply {
    let repo = call.tx.world.repo_named(&format!("{}/{}", call.param("owner"), call.param("repo")));
    installation(call, |found| repo.is_some_and(|repo| found.covers(repo)))
}

fn installation(call: &Call, wanted: impl Fn(&Installation) -> bool) -> Reply {
    let (app, found) = (call.tx.own_app()?, call.tx.own_installation(wanted)?);
    call.ok(|out| views::installation(out, app, found))
}

pub(super) fn create_token(call: &mut Call) -> Reply {
    let id: Id = call.parsed("installation_id")?;
    let installation = call.tx.own_installation(|found| found.id == id)?.clone();
    let (narrowing, secret) = (narrowing(call, &installation)?, new_secret(installation.app)?);
    let token = call.tx.mint_installation_token(id, narrowing, secret.clone())?;
    let Grant::Installation { repos, permissions, .. } = &*token.grant else {
        return Err(Error::not_found());
    };
    let world = &call.tx.world;
    call.created(|out| {
        out.put("token", &secret);
        out.put(
            "expires_at",
            token.expires.and_then(|expires| Timestamp::from_second(expires - world.advanced).ok()),
        );
        out.object("permissions", |out| views::app_permissions(out, permissions));
        out.put(
            "repository_selection",
            views::repository_selection(repos.is_some() || installation.repos.is_some()),
        );
        if let Some(repos) = repos {
            out.list(
                "repositories",
                repos.iter().filter_map(|repo| world.repo(*repo).ok()),
                views::repository,
            );
        }
    })
}

fn narrowing(call: &Call, installation: &Installation) -> Result<Narrowing> {
    #[derive(Deserialize)]
    struct Body {
        #[serde(default)]
        repositories: Vec<String>,
        #[serde(default)]
        repository_ids: Vec<Id>,
        permissions: Option<BTreeMap<String, Level>>,
    }
    let Body { repositories, repository_ids: mut repos, permissions } = call.body()?;
    let (world, owner) = (&call.tx.world, &call.tx.world.account(installation.account).login);
    for name in repositories {
        repos.push(
            world
                .repo_named(&format!("{owner}/{name}"))
                .ok_or_else(Error::inaccessible_repository)?
                .id,
        );
    }
    // No App here can hold a permission that the simulator has no name for.
    let known = |(name, level): (String, Level)| {
        Ok((name.parse().map_err(|_| Error::ungranted_permission())?, level))
    };
    let permissions =
        permissions.map(|asked| asked.into_iter().map(known).collect::<Result<_>>()).transpose()?;
    Ok(Narrowing { repos: Some(repos).filter(|repos| !repos.is_empty()), permissions })
}

/// In the long `ghs_APPID_JWT` form, so that code which counts on 40 characters fails here too.
fn new_secret(app: Id) -> Result<String> {
    let random: [u8; 96] = generate(&SystemRandom::new())
        .map_err(|_| Error::unsupported("a system without randomness"))?
        .expose();
    let [header, claims, signature] =
        [br#"{"alg":"ES256","typ":"JWT"}"#, &random[..32], &random[32..]]
            .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part));
    Ok(format!("ghs_{app}_{header}.{claims}.{signature}"))
}

pub(super) fn revoke_token(call: &mut Call) -> Reply {
    call.tx.revoke_installation_token(&auth::secret(call.request).unwrap_or_default())?;
    Ok(no_content())
}

pub(super) fn list_repos(call: &mut Call) -> Reply {
    call.tx.require_installation()?;
    let repos = call.tx.world.repos.all().filter(|repo| call.tx.token_reaches(repo));
    call.counted_list("repositories", repos, views::repository)
}

pub(super) fn list_users_installations(call: &mut Call) -> Reply {
    let (app, found) = call.tx.users_installations()?;
    call.counted_list("installations", found, |out, found| views::installation(out, app, found))
}

pub(super) fn list_users_repos(call: &mut Call) -> Reply {
    let repos = call.tx.users_repos(call.parsed("installation_id")?)?;
    call.counted_list("repositories", repos, views::listed_repository)
}
