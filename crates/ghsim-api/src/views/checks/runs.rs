use ghsim_core::{
    checks::{Annotation, CheckRun, CheckSuite, Progress},
    pulls::{End, Pull},
    repos::{Repo, signed_at},
};
use ghsim_git::{Oid, Signature};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    site::escaped,
    views::{integration, minimal_repository},
};

pub(crate) fn check_run(out: &mut Json, repo: &Repo, run: &CheckRun) {
    check_run_without_suite(out, repo, run);
    out.object("check_suite", |out| out.put("id", run.suite));
}

pub(crate) fn check_run_with_simple_check_suite(out: &mut Json, repo: &Repo, run: &CheckRun) {
    check_run_without_suite(out, repo, run);
    out.object_or_null("check_suite", repo.suite(run.suite).ok(), |out, suite| {
        simple_check_suite(out, repo, suite)
    });
}

fn check_run_without_suite(out: &mut Json, repo: &Repo, run: &CheckRun) {
    let (site @ Site { api, web, .. }, name, id) = (out.site(), &repo.full_name, run.id);
    out.put("id", id);
    out.put("name", &run.name);
    out.put("node_id", Kind::CheckRun.id_in(repo.id, id));
    out.put("head_sha", run.sha);
    out.put("external_id", external_id(repo, run));
    out.put("url", format_args!("{api}/repos/{name}/check-runs/{id}"));
    out.put("html_url", format_args!("{web}{}", check_run_path(repo, run)));
    out.put("details_url", details_url(out.world(), site, repo, run));
    progress(out, run.progress);
    out.put("started_at", run.started);
    out.put("completed_at", run.completed);
    out.object("output", |out| {
        out.put("title", &run.output.title);
        out.put("summary", &run.output.summary);
        out.put("text", &run.output.text);
        out.put("annotations_count", run.output.annotations.len());
        out.put("annotations_url", format_args!("{api}/repos/{name}/check-runs/{id}/annotations"));
    });
    out.object_or_null("app", out.world().app(run.app).ok(), integration);
    pull_requests(out, repo, repo.suite(run.suite).ok());
}

pub(crate) fn check_suite(out: &mut Json, repo: &Repo, suite: &CheckSuite) {
    event_check_suite(out, repo, suite);
    out.object("repository", |out| minimal_repository(out, repo));
}

/// A suite as its webhook has it.
pub(crate) fn event_check_suite(out: &mut Json, repo: &Repo, suite: &CheckSuite) {
    simple_check_suite(out, repo, suite);
    out.put("rerequestable", true);
    out.put("runs_rerequestable", suite.workflow_run.is_none());
    out.put("latest_check_runs_count", repo.latest_runs_of(suite).count());
    out.put(
        "check_runs_url",
        format_args!("{}/check-runs", check_suite_url(out.site(), repo, suite)),
    );
    out.object("head_commit", |out| simple_commit(out, repo, suite.sha));
}

fn simple_check_suite(out: &mut Json, repo: &Repo, suite: &CheckSuite) {
    out.put("id", suite.id);
    out.put("node_id", Kind::CheckSuite.id_in(repo.id, suite.id));
    out.put("head_branch", &suite.branch);
    out.put("head_sha", suite.sha);
    progress(out, suite.progress);
    out.put("url", check_suite_url(out.site(), repo, suite));
    out.put("before", suite.before.unwrap_or(Oid::ZERO));
    out.put("after", suite.sha);
    pull_requests(out, repo, Some(suite));
    out.object_or_null("app", out.world().app(suite.app).ok(), integration);
    out.put("created_at", suite.created);
    out.put("updated_at", suite.updated);
}

fn check_suite_url(site: &Site, repo: &Repo, suite: &CheckSuite) -> String {
    format!("{}/repos/{}/check-suites/{}", site.api, repo.full_name, suite.id)
}

pub(crate) fn check_annotation(out: &mut Json, repo: &Repo, sha: Oid, annotation: &Annotation) {
    out.put("path", &annotation.path);
    out.put("blob_href", blob_url(out.site(), repo, sha, annotation));
    out.put("start_line", annotation.start_line);
    out.put("start_column", annotation.start_column);
    out.put("end_line", annotation.end_line);
    out.put("end_column", annotation.end_column);
    out.put("annotation_level", <&str>::from(annotation.level));
    out.put("title", &annotation.title);
    out.put("message", &annotation.message);
    out.put("raw_details", &annotation.raw_details);
}

pub(crate) fn simple_commit(out: &mut Json, repo: &Repo, oid: Oid) {
    let Some(commit) = out.world().objects(repo.id).ok().and_then(|all| all.commit(oid).ok())
    else {
        return;
    };
    let person = |out: &mut Json, signature: &Signature| {
        out.put("name", &signature.name);
        out.put("email", &signature.email);
    };
    out.put("id", oid);
    out.put("tree_id", commit.tree);
    out.put("message", commit.message.trim_end());
    out.put("timestamp", signed_at(&commit.committer));
    out.object("author", |out| person(out, &commit.author));
    out.object("committer", |out| person(out, &commit.committer));
}

/// The `pull_requests` of a suite, its check runs or its workflow run.
pub(crate) fn pull_requests(out: &mut Json, repo: &Repo, suite: Option<&CheckSuite>) {
    let pulls = suite.into_iter().flat_map(|suite| repo.pulls_of_suite(suite));
    out.list("pull_requests", pulls, |out, pull| pull_request_minimal(out, repo, pull));
}

/// `status` and `conclusion`.
pub(crate) fn progress(out: &mut Json, progress: Progress) {
    out.put("status", progress.status());
    out.put("conclusion", progress.conclusion().map(<&str>::from));
}

pub(crate) fn check_run_path(repo: &Repo, run: &CheckRun) -> String {
    match repo.job(run.id) {
        Ok(job) => format!("/{}/actions/runs/{}/job/{}", repo.full_name, job.run, job.id),
        Err(_) => format!("/{}/runs/{}", repo.full_name, run.id),
    }
}

/// A job leads to its own page, and a run that names none to its App's.
pub(crate) fn details_url(
    world: &ghsim_core::World,
    site: &Site,
    repo: &Repo,
    run: &CheckRun,
) -> String {
    match (&run.details_url, world.app(run.app)) {
        (Some(url), _) => url.clone(),
        (None, Ok(app)) if repo.job(run.id).is_err() => format!("{}/apps/{}", site.web, app.slug),
        (None, _) => format!("{}{}", site.web, check_run_path(repo, run)),
    }
}

pub(crate) fn external_id(repo: &Repo, run: &CheckRun) -> String {
    let of_job = || repo.job(run.id).ok().map(|job| backend_id(job.id));
    run.external_id.clone().or_else(of_job).unwrap_or_default()
}

/// The UUID by which Actions' own services know a run or a job.
pub(crate) fn backend_id(id: ghsim_core::Id) -> String {
    format!("00000000-0000-4000-8000-{id:012x}")
}

pub(crate) fn blob_url(site: &Site, repo: &Repo, sha: Oid, annotation: &Annotation) -> String {
    format!("{}/{}/blob/{sha}/{}", site.web, repo.full_name, escaped(&annotation.path))
}

/// Both of its ends are in `repo`, since CI lists no pull request from a fork.
pub(crate) fn pull_request_minimal(out: &mut Json, repo: &Repo, pull: &Pull) {
    let url = format!("{}/repos/{}", out.site().api, repo.full_name);
    let end = |out: &mut Json, end: &End| {
        out.put("ref", &end.branch);
        out.put("sha", end.sha);
        out.object("repo", |out| {
            out.put("id", repo.id);
            out.put("url", &url);
            out.put("name", &repo.name);
        });
    };
    out.put("url", format_args!("{url}/pulls/{}", pull.number));
    out.put("id", pull.id);
    out.put("number", pull.number);
    out.object("head", |out| end(out, &pull.head));
    out.object("base", |out| end(out, &pull.base));
}
