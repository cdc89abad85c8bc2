//! The Twirp services that `@actions/artifact` and `@actions/cache` call, in JSON.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ghsim_core::{
    Error, ErrorKind, Id, Result, Tx,
    actions::{Artifact, CacheKey},
    identity::{ACTIONS_BOT, Actor},
};
use http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::signing::{self, Access};
use crate::{
    Finding, Request, Site,
    api::Visit,
    exchange::response,
    rest::status_of,
    views::{artifact_digest, backend_id},
};

const SERVICE_URL: &str = "https://results-receiver.actions.githubusercontent.com/";
const PACKAGE: &str = "/twirp/github.actions.results.api.v1.";
/// For how many seconds a job may use a URL that a service gave it.
const URL_LIFE: i64 = 3600;

/// The job whose token a request bears.
#[derive(Clone, Copy, Deserialize)]
struct Caller {
    repo: Id,
    run: Id,
    job: Id,
}

/// The fields of all requests together.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    name: String,
    expires_at: Option<Timestamp>,
    mime_type: Option<String>,
    name_filter: Option<String>,
    id_filter: Option<String>,
    key: String,
    restore_keys: Vec<String>,
    /// A number for an artifact, text for a cache.
    version: Value,
}

/// The variables that lead a job's actions to the artifact and cache services, while the job runs.
pub fn service_env(repo: Id, run: Id, job: Id) -> [(&'static str, String); 3] {
    let scope = format!("Actions.Results:{}:{}", backend_id(run), backend_id(job));
    let [header, claims] = [
        json!({"typ": "JWT", "alg": "HS256"}),
        json!({"scp": scope, "repo": repo, "run": run, "job": job}),
    ]
    .map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
    let signed = format!("{header}.{claims}");
    [
        ("ACTIONS_RUNTIME_TOKEN", format!("{signed}.{}", signing::sign(&signed))),
        ("ACTIONS_RESULTS_URL", SERVICE_URL.into()),
        ("ACTIONS_CACHE_SERVICE_V2", "true".into()),
    ]
}

pub(super) fn answer(mut tx: Tx, visit: Visit<'_>) -> Option<Tx> {
    let method = visit.path.strip_prefix(PACKAGE).unwrap_or(visit.path);
    visit.answer.op = Some(method.into());
    let outcome = caller(&tx, visit.request).and_then(|caller| {
        tx.actor = Actor::unchecked(ACTIONS_BOT);
        tx.actor.origin.run = Some(caller.run);
        visit.answer.actor = Some(tx.world.account(ACTIONS_BOT).login.clone());
        visit.answer.origin = tx.actor.origin.clone();
        if visit.request.method == http::Method::GET {
            return Err(Error::unsupported("OIDC tokens; stub the step that asks for one"));
        }
        let message = serde_json::from_slice(&visit.request.body).map_err(|error| {
            Error::new(
                ErrorKind::Malformed,
                format!("the json request could not be decoded: {error}"),
            )
        })?;
        call(&mut tx, visit.site, caller, method, message)
    });
    let (status, body) = match &outcome {
        Ok(body) => (StatusCode::OK, body.to_string()),
        Err(error) => {
            visit.answer.findings.extend(Finding::of_refusal(error, method, false, ""));
            (
                status_of(error.kind),
                json!({"code": code_of(error), "msg": error.message}).to_string(),
            )
        }
    };
    visit.answer.response = response(status, "application/json", body);
    outcome.is_ok().then_some(tx)
}

fn caller(tx: &Tx, request: &Request) -> Result<Caller> {
    let read = || {
        let (signed, signature) =
            request.header("authorization")?.strip_prefix("Bearer ")?.rsplit_once('.')?;
        let (_, claims) =
            signed.split_once('.').filter(|_| signing::is_signed(signed, signature))?;
        let caller: Caller =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
        let job = tx.world.repo(caller.repo).ok()?.check_run(caller.job).ok()?;
        (!job.progress.is_completed()).then_some(caller)
    };
    read().ok_or_else(|| Error::new(ErrorKind::Unauthenticated, "invalid auth token"))
}

fn call(tx: &mut Tx, site: &Site, caller: Caller, method: &str, message: Message) -> Result<Value> {
    let Caller { repo, run, job } = caller;
    let url = |tx: &Tx, kind, id: Id, access| {
        signing::url(site, tx, &format!("/{kind}/{repo}/{id}"), access, URL_LIFE)
    };
    let named = |tx: &Tx| -> Result<Id> {
        let found = tx.world.repo(repo)?.artifacts_of(run).rfind(|it| it.name == message.name);
        found.map(|it| it.id).ok_or_else(|| Error::new(ErrorKind::NotFound, "artifact not found"))
    };
    let key =
        CacheKey { key: message.key, version: message.version.as_str().unwrap_or_default().into() };
    Ok(match method {
        "ArtifactService/CreateArtifact" => {
            // The client counts from its own clock, which is the real one.
            let retention = message.expires_at.map(|end| end.as_second() - tx.real_now.as_second());
            let media_type = message.mime_type.filter(|kind| kind != "application/zip");
            let upload = tx.begin_artifact(repo, job, &message.name, retention, media_type)?;
            json!({"ok": true, "signed_upload_url": url(tx, "uploads", upload, Access::Write)})
        }
        "ArtifactService/FinalizeArtifact" => {
            json!({"ok": true, "artifact_id": tx.finalize_artifact(repo, job, &message.name)?.to_string()})
        }
        "ArtifactService/ListArtifacts" => {
            let artifacts = tx.world.repo(repo)?.artifacts_of(run).filter(|artifact| {
                message.name_filter.as_ref().is_none_or(|name| *name == artifact.name)
                    && message.id_filter.as_ref().is_none_or(|id| id.parse() == Ok(artifact.id))
            });
            json!({"artifacts": artifacts.map(|artifact| listed(tx, artifact)).collect::<Value>()})
        }
        "ArtifactService/GetSignedArtifactURL" => {
            json!({"signed_url": url(tx, "artifacts", named(tx)?, Access::Read)})
        }
        "ArtifactService/DeleteArtifact" => {
            let id = named(tx)?;
            tx.in_consequence(ACTIONS_BOT, |tx| tx.delete_artifact(repo, id))?;
            json!({"ok": true, "artifact_id": id.to_string()})
        }
        "CacheService/CreateCacheEntry" => {
            let upload = tx.begin_cache(repo, job, &key)?;
            json!({"ok": true, "signed_upload_url": url(tx, "uploads", upload, Access::Write)})
        }
        "CacheService/FinalizeCacheEntryUpload" => {
            json!({"ok": true, "entry_id": tx.finalize_cache(repo, job, key)?.to_string()})
        }
        "CacheService/GetCacheEntryDownloadURL" => {
            match tx.restore_cache(repo, run, &key, &message.restore_keys)? {
                None => json!({"ok": false}),
                Some(cache) => json!({
                    "ok": true,
                    "signed_download_url": url(tx, "caches", cache.id, Access::Read),
                    "matched_key": cache.key.key,
                }),
            }
        }
        _ => return Err(Error::unsupported(method)),
    })
}

fn listed(tx: &Tx, artifact: &Artifact) -> Value {
    json!({
        "workflow_run_backend_id": backend_id(artifact.run),
        "workflow_job_run_backend_id": backend_id(artifact.job),
        "database_id": artifact.id.to_string(),
        "name": artifact.name,
        "size": artifact.content.0.len().to_string(),
        "created_at": tx.world.clock.report(artifact.created),
        "digest": artifact_digest(artifact),
    })
}

fn code_of(error: &Error) -> &'static str {
    match error.kind {
        ErrorKind::Unauthenticated => "unauthenticated",
        ErrorKind::NotFound => "not_found",
        ErrorKind::Conflict => "already_exists",
        ErrorKind::Unsupported => "unimplemented",
        _ => "invalid_argument",
    }
}
