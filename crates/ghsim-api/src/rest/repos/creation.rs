use ghsim_core::{
    Error, Id,
    repos::{FirstContent, ForkOptions, License, NewRepo, Settings, ignore_template},
};
use http::StatusCode;
use serde::Deserialize;

use super::repository::settings;
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn for_user(call: &mut Call) -> Reply {
    create(call, call.tx.require_user()?)
}

pub(super) fn in_org(call: &mut Call) -> Reply {
    create(call, call.org()?.id)
}

pub(super) fn from_template(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        owner: Option<String>,
        name: String,
        description: Option<String>,
        include_all_branches: Option<bool>,
        private: Option<bool>,
    }
    let Body { owner, name, description, include_all_branches, private } = call.body()?;
    let owner = match owner {
        Some(login) => {
            call.tx
                .world
                .account_named(&login)
                .ok_or_else(|| Error::unprocessable("Invalid owner selected."))?
                .id
        }
        None => call.tx.require_user()?,
    };
    let settings =
        Settings { description, private: private.unwrap_or(false), ..Settings::default() };
    let content = FirstContent::Template {
        repo: call.repo()?.id,
        all_branches: include_all_branches.unwrap_or(false),
    };
    let repo = call.tx.start_repo(NewRepo { owner, name, settings, team: None, content })?;
    show(call, StatusCode::CREATED, repo)
}

pub(super) fn fork(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        organization: Option<String>,
        name: Option<String>,
        default_branch_only: Option<bool>,
    }
    let Body { organization, name, default_branch_only } = call.body()?;
    let owner = match organization.filter(|login| !login.is_empty()) {
        Some(login) => {
            call.tx
                .world
                .org_named(&login)
                .ok_or_else(|| Error::field("Fork", "organization", "invalid"))?
                .id
        }
        None => call.tx.require_user()?,
    };
    let options = ForkOptions {
        name: name.filter(|name| !name.is_empty()),
        default_branch_only: default_branch_only.unwrap_or(false),
    };
    let fork = call.tx.fork_repo(call.repo()?.id, owner, Some(options))?;
    show(call, StatusCode::ACCEPTED, fork)
}

fn create(call: &mut Call, owner: Id) -> Reply {
    let settings = settings(
        call,
        &Settings::default(),
        &["name", "team_id", "auto_init", "gitignore_template", "license_template"],
    )?;
    let (name, team) =
        (call.body["name"].as_str().unwrap_or_default().into(), call.body["team_id"].as_u64());
    let template = |key: &str| call.body[key].as_str().filter(|name| !name.is_empty());
    let unknown = || {
        Error::field("Repository", "license_template", "custom")
            .saying("license_template is an unknown license template.")
    };
    let license = template("license_template")
        .map(|key| License::named(key).ok_or_else(unknown))
        .transpose()?;
    let (readme, ignore) = (
        call.body["auto_init"] == true,
        template("gitignore_template").map(ignore_template).transpose()?,
    );
    let has_files = readme || ignore.is_some() || license.is_some();
    let content = if has_files {
        FirstContent::Files { readme, ignore, license }
    } else {
        FirstContent::Nothing
    };
    let repo = call.tx.start_repo(NewRepo { owner, name, settings, team, content })?;
    show(call, StatusCode::CREATED, repo)
}

fn show(call: &Call, status: StatusCode, repo: Id) -> Reply {
    let repo = call.tx.world.repo(repo)?;
    call.reply(status, |out| views::full_repository(out, repo))
}
