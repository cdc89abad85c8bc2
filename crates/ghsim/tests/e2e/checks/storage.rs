use ghsim::FindingKind;

use super::*;

const STORED: &str = "
repos:
  acme/app:
    branches: {next: {files: {b.txt: b}}}
    runs:
      - {artifacts: {dist: {bin/app: built}, notes: {a.md: A}}, caches: {npm-1: short, npm-2: much longer}}
      - {branch: next, caches: {npm-1: other}}
";

/// Runs JavaScript with the real `artifact` and `cache` packages, as an action of the branch's newest job.
fn as_action(hub: &Hub, branch: &str, script: &str) -> Ran {
    let run = run_on(hub, branch);
    let job = hub.get(text(&run["jobs_url"])).ok()["jobs"][0].take();
    let [repo, run, job] = [&run["repository"], &run, &job].map(|it| it["id"].as_u64().unwrap());
    let imports = "import artifact from '@actions/artifact'; import * as cache from '@actions/cache'; import fs from 'node:fs';";
    hub.folder.write("action.mjs", format!("{imports}\n{script}"));
    let mut command = hub.command(r#"ln -sfn "$NODE_PATH" node_modules; GITHUB_WORKSPACE=$PWD RUNNER_TEMP=$HOME node action.mjs"#);
    Ran::of(command.envs(ghsim_api::service_env(repo, run, job)))
}

#[test]
fn artifacts_are_listed_downloaded_deleted_and_expire() {
    let hub = Hub::new(STORED);
    let run = run_on(&hub, "main");
    assert_eq!(
        hub.sh(&format!("gh run download {} -n dist; cat bin/app", run["id"])).ok(),
        "built"
    );
    let names = |url: String| hub.get(&url).each("/artifacts", "name");
    assert_eq!(
        names(format!("{}?direction=asc", text(&run["artifacts_url"]))),
        json!(["dist", "notes"])
    );
    let notes =
        hub.get(&format!("{REPO}/actions/artifacts?name=notes")).ok()["artifacts"][0].take();
    let (url, archive) = (text(&notes["url"]), text(&notes["archive_download_url"]));
    assert_eq!(follow(&hub, archive).bytes.len(), notes["size_in_bytes"]);
    hub.anonymous().get(archive).status(401);
    hub.advance(91 * 86_400);
    hub.get(url).is(200, json!({"expired": true, "workflow_run": {"id": run["id"]}}));
    hub.get(archive).refuses(410, "Artifact has expired");
    hub.delete(url).status(204);
    assert_eq!(names(format!("{REPO}/actions/artifacts")), json!(["dist"]));
}

#[test]
fn gh_lists_and_deletes_caches() {
    let hub = Hub::new(STORED);
    let listed =
        |flags: &str| hub.sh(&format!("gh cache list {flags} --json key,id -q '.[].key'")).ok();
    assert_eq!(
        listed("--key npm --ref refs/heads/main --sort size_in_bytes --order desc"),
        "npm-2\nnpm-1"
    );
    hub.get(&format!("{REPO}/actions/cache/usage"))
        .is(200, json!({"active_caches_count": 3, "active_caches_size_in_bytes": 21}));
    hub.delete(&format!("{REPO}/actions/caches?key=npm")).status(404);
    hub.delete(&format!("{REPO}/actions/caches?key=npm-1&ref=refs/heads/next"))
        .is(200, json!({"total_count": 1}));
    hub.sh("gh cache delete npm-1").ok();
    assert_eq!(listed(""), "npm-2");
    hub.sh("gh cache delete --all").ok();
    assert_eq!(asked(&hub), ["cache.deleted"; 3]);
}

#[test]
fn the_real_artifact_package_uploads_downloads_and_deletes() {
    let hub = Hub::new("repos: {acme/app: {runs: [{status: in_progress}]}}");
    hub.folder.write("out/a.txt", "Grüße").write("out/b.json", "{}");
    let script = "
        const {id, digest} = await artifact.uploadArtifact('dist', ['out/a.txt'], 'out', {retentionDays: 1});
        await artifact.uploadArtifact('dist', ['out/a.txt'], 'out').catch(error => console.log(error.message));
        const got = await artifact.downloadArtifact(id, {path: 'in', expectedHash: `sha256:${digest}`});
        const bare = await artifact.uploadArtifact('', ['out/b.json'], 'out', {skipArchive: true});
        await artifact.downloadArtifact(bare.id, {path: 'in'});
        await artifact.deleteArtifact('b.json');
        const {artifacts} = await artifact.listArtifacts();
        console.log('left:', artifacts.map(it => it.name).join(), got.digestMismatch);";
    as_action(&hub, "main", script)
        .exits(0)
        .says("(409) Conflict: an artifact with this name")
        .says("left: dist false");
    assert_eq!([hub.folder.read("in/a.txt"), hub.folder.read("in/b.json")], ["Grüße", "{}"]);
    assert_eq!(hub.sh("gh run download -n dist; cat a.txt").ok(), "Grüße");
    assert_eq!((asked(&hub), hub.findings(FindingKind::TokenLeak)), (vec![], vec![]));
    hub.advance(2 * 86_400);
    hub.get(&format!("{REPO}/actions/artifacts"))
        .is(200, json!({"artifacts": [{"expired": true}]}));

    hub.sim.step("check: {name: build, conclusion: success}").unwrap();
    as_action(&hub, "main", "await artifact.listArtifacts()").fails_with("(401) Unauthorized");
}

#[test]
fn the_real_cache_package_sees_its_own_branch_and_the_default_one() {
    let hub = Hub::new(
        "repos: {acme/app: {branches: {next: {files: {b: b}}}, runs: [{status: in_progress}, {branch: next, status: in_progress}]}}",
    );
    let prelude = "const save = async key => { fs.writeFileSync('dep', key); return cache.saveCache(['dep'], key) };
        const restore = async (key, ...more) => { fs.rmSync('dep', {force: true});
            return await cache.restoreCache(['dep'], key, more) && fs.readFileSync('dep', 'utf8') };";
    let run =
        |branch, script: &str| as_action(&hub, branch, &format!("{prelude}\n{script}")).exits(0);
    run("main", "await save('a-1'); await save('a-2'); console.log('=', await save('a-1'))")
        .says("= -1");
    run("next", "await save('b-1'); console.log('=', await restore('a-1'), await restore('x', 'a-'), await restore('b-1'))")
        .says("= a-1 a-2 b-1");
    run("main", "console.log('=', await restore('b-1'))").says("= undefined");
    hub.advance(8 * 86_400);
    hub.get(&format!("{REPO}/actions/caches")).is(200, json!({"total_count": 0}));
}

#[test]
fn a_list_of_blocks_cannot_multiply_one() {
    let hub = Hub::new("repos: {acme/app: {runs: [{status: in_progress}]}}");
    let run = run_on(&hub, "main");
    let job = hub.get(text(&run["jobs_url"])).ok()["jobs"][0].take();
    let [repo, run, job] = [&run["repository"], &run, &job].map(|it| it["id"].as_u64().unwrap());
    let [(_, token), (_, service), _] = ghsim_api::service_env(repo, run, job);
    let create =
        format!("{service}twirp/github.actions.results.api.v1.CacheService/CreateCacheEntry");
    let entry = hub.bearer(&token).post(&create, json!({"key": "k", "version": "1"})).ok();
    let put = |query: &str, body: &str| {
        hub.anonymous().send("PUT", &format!("{}&{query}", text(&entry["signed_upload_url"])), body)
    };
    put("comp=block&blockid=QQ", "content").status(201);
    put("comp=blocklist", "<Latest>QQ</Latest>").status(201);
    put("comp=blocklist", "<Latest>QQ</Latest><Latest>QQ</Latest>").status(501);
    assert_eq!(hub.take_unsupported(), ["unsupported: a block list that names a block twice"]);
}
