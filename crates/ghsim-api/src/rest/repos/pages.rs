use ghsim_core::{Error, ErrorKind, Id, Result, repos::Pages};
use http::StatusCode;
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply, nullable},
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK)
}

pub(super) fn create(call: &mut Call) -> Reply {
    if call.body["source"].is_null() && call.body["build_type"] != "workflow" {
        return Err(Error::invalid("A source branch is required unless build_type is workflow."));
    }
    let site = read_over(call, Pages { by_workflow: false, ..call.repo()?.default_site() })?;
    call.tx.create_site(call.repo()?.id, site)?;
    show(call, StatusCode::CREATED)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let site = read_over(call, call.repo()?.site()?.clone())?;
    call.tx.save_site(call.repo()?.id, Some(site)).map(|()| no_content())
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.repo()?.site()?;
    call.tx.save_site(call.repo()?.id, None).map(|()| no_content())
}

pub(super) fn deploy(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        artifact_id: Option<Id>,
        artifact_url: Option<String>,
        environment: Option<String>,
        pages_build_version: String,
        oidc_token: String,
    }
    let Body { artifact_id, artifact_url, environment, pages_build_version: version, oidc_token } =
        call.body()?;
    let malformed = |message| Error::new(ErrorKind::Malformed, message);
    if environment.is_some_and(|name| name != "github-pages") {
        return Err(Error::unsupported(
            "a Pages deployment to another environment than `github-pages`",
        ));
    } else if oidc_token.is_empty() {
        return Err(malformed("Invalid OIDC token"));
    }
    let in_url = || artifact_url?.split_once("/artifacts/")?.1.split('/').next()?.parse().ok();
    let artifact = artifact_id
        .or_else(in_url)
        .ok_or_else(|| malformed("Either artifact_id or artifact_url is required"))?;
    call.tx.deploy_site(call.repo()?.id, artifact, version.clone())?;
    let (repo, site) = (call.repo()?, call.repo()?.site()?);
    call.ok(|out| {
        out.put("id", &version);
        out.put(
            "status_url",
            format_args!("{}/repos/{}/pages/deployments/{version}", call.site.api, repo.full_name),
        );
        out.put("page_url", call.tx.world.site_url(repo, site));
        out.put("preview_url", "");
    })
}

/// A deployment is done as soon as it is made.
pub(super) fn get_deployment(call: &mut Call) -> Reply {
    let mut deployed = call.repo()?.site()?.deployed.iter();
    deployed
        .find(|version| *version == call.param("pages_deployment_id"))
        .ok_or_else(Error::not_found)?;
    call.ok(|out| out.put("status", "succeed"))
}

/// `site` with what the body gives in place of its own.
fn read_over(call: &Call, site: Pages) -> Result<Pages> {
    #[derive(Deserialize)]
    struct Body {
        build_type: Option<String>,
        source: Option<Source>,
        #[serde(default, deserialize_with = "nullable")]
        cname: Option<Option<String>>,
        https_enforced: Option<bool>,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Source {
        Parts {
            branch: String,
            path: Option<String>,
        },
        /// As `master /docs`.
        Text(String),
    }
    let Body { build_type, source, cname, https_enforced } = call.body()?;
    let (branch, path) = match source {
        None => (site.branch, site.path),
        Some(Source::Parts { branch, path }) => (branch, path.unwrap_or("/".into())),
        Some(Source::Text(text)) => {
            let (branch, path) = text.split_once(' ').unwrap_or((&text, "/"));
            (branch.into(), path.into())
        }
    };
    Ok(Pages {
        by_workflow: build_type.map_or(site.by_workflow, |kind| kind == "workflow"),
        branch,
        path,
        cname: cname.unwrap_or(site.cname),
        https_enforced: https_enforced.unwrap_or(site.https_enforced),
        deployed: site.deployed,
    })
}

fn show(call: &Call, status: StatusCode) -> Reply {
    let (repo, site) = (call.repo()?, call.repo()?.site()?);
    call.reply(status, |out| views::page(out, repo, site))
}
