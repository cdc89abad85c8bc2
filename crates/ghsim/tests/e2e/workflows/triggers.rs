use super::{RUNS, hub_with, one_step, world};
use crate::support::{Folder, json};

#[test]
fn each_labeled_event_carries_the_labels_as_they_were() {
    let workflow = one_step(
        "{issues: {types: [labeled]}}",
        "echo \"now: ${{ join(github.event.issue.labels.*.name) }}\"",
    );
    let hub = hub_with(&[("main", &workflow)], json!({"issues": ["First"]}), json!({}));
    hub.sh("gh issue edit 1 --add-label bug && gh issue edit 1 --add-label question && gh issue close 1").ok();
    let runs = hub.runs();
    assert_eq!(runs.len(), 2);
    assert!(
        hub.log_of(&runs[0]).contains("now: bug\n")
            && hub.log_of(&runs[1]).contains("now: bug,question\n")
    );
    assert_eq!(runs[0]["display_title"], "First");
}

#[test]
fn a_push_is_filtered_by_branch_tag_and_path() {
    let of = |on| one_step(on, "true");
    let (code, tags) =
        (of("{push: {branches: [main], paths: ['src/**']}}"), of("{push: {tags: ['v*']}}"));
    let hub = hub_with(&[("code", &code), ("tags", &tags)], json!({}), json!({}));
    hub.sh("git clone -q https://github.com/acme/app . && mkdir src
        change() { date +%N > $1 && git add . && git commit -qm \"$2\"; }
        change notes 'Notes' && git push -q
        change src/a 'Quietly [skip ci]' && git push -q
        change src/a 'Code' && git push -q && git push -q origin HEAD:side && git tag v1 && git push -q origin v1 :side")
        .ok();
    assert_eq!(hub.outline(), ["code push success", "tags push success"]);
    assert_eq!([&hub.runs()[0]["display_title"], &hub.runs()[1]["head_branch"]], ["Code", "v1"]);
}

#[test]
fn a_push_of_more_than_three_tags_starts_nothing_for_them() {
    let hub =
        hub_with(&[("main", &one_step("[push, create, delete]", "true"))], json!({}), json!({}));
    hub.sh("git clone -q https://github.com/acme/app . && for n in 1 2 3 4; do git tag v$n; done
        git push -q --tags origin HEAD:side && git push -q --delete origin v1 v2 v3 v4")
        .ok();
    assert!(hub.runs().iter().all(|run| run["head_branch"] == "side") && hub.runs().len() == 2);
    hub.sh("git push -q origin v1 v2 v3").ok();
    assert_eq!(hub.runs().len(), 8);
}

#[test]
fn a_pull_request_runs_on_its_merge_and_its_target_on_the_default_branch() {
    let script = "echo \"at $GITHUB_REF $GITHUB_SHA from $GITHUB_HEAD_REF\"";
    let (own, target) = (one_step("pull_request", script), one_step("pull_request_target", script));
    let hub = hub_with(
        &[("own", &own), ("target", &target)],
        json!({"pulls": [{"head": "fix", "files": {"a": "1"}}]}),
        json!({}),
    );
    hub.sim.step("[{push: {pull: 1, files: {a: '2'}}}, {gh: pr edit 1 --add-label bug}]").unwrap();
    let sha = |name: &str| {
        hub.get(&format!("/repos/acme/app/git/ref/{name}")).ok()["object"]["sha"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let runs = hub.runs();
    assert_eq!(hub.outline(), ["own pull_request success", "target pull_request_target success"]);
    assert!(
        hub.log_of(&runs[0])
            .contains(&format!("at refs/pull/1/merge {} from fix", sha("pull/1/merge")))
    );
    assert!(
        hub.log_of(&runs[1])
            .contains(&format!("at refs/heads/main {} from fix", sha("heads/main")))
    );
    assert_eq!(runs[0]["head_sha"], sha("heads/fix"));
    assert_eq!(hub.sh("gh pr checks 1 --json bucket -q 'map(.bucket) | unique[]'").ok(), "pass");

    hub.sim
        .step("[{push: {branch: main, files: {a: other}}}, {push: {pull: 1, files: {a: '3'}}}]")
        .unwrap();
    assert_eq!(
        hub.outline()[2..],
        ["target pull_request_target success"],
        "a conflict leaves no merge to run on"
    );
}

#[test]
fn a_dispatch_has_typed_inputs_and_a_payload() {
    let on = "{workflow_dispatch: {inputs: {dry: {type: boolean}, who: {required: true}}}, repository_dispatch: {types: [ship]}}";
    let script = "echo 'got ${{ toJSON(inputs.dry) }} ${{ toJSON(github.event.inputs.dry) }} ${{ github.event.client_payload.n }}'";
    let hub = hub_with(&[("main", &one_step(on, script))], json!({}), json!({}));
    hub.sh("gh workflow run main.yml -f dry=true").fails_with("Required input 'who' not provided");
    hub.sh("gh workflow run main.yml -f dry=true -f who=me").ok();
    hub.ended("success", &["got true \"true\""]);
    for kind in ["other", "ship"] {
        hub.post(
            "/repos/acme/app/dispatches",
            json!({"event_type": kind, "client_payload": {"n": 7}}),
        )
        .status(204);
    }
    hub.ended("success", &["got null null 7"]);
    assert_eq!(hub.runs().len(), 2);
}

#[test]
fn workflow_run_chains_stop_at_three_levels() {
    let link = |name: &str, after: &str| {
        format!(
            "name: {name}\n{}",
            one_step(
                &format!("{{workflow_run: {{workflows: [{after}], types: [completed]}}}}"),
                "true"
            )
        )
    };
    let files = [
        format!("name: a\n{}", one_step("issues", "true")),
        link("b", "a"),
        link("c", "b"),
        link("d", "c"),
        link("e", "d"),
    ];
    let hub = hub_with(
        &["a", "b", "c", "d", "e"]
            .into_iter()
            .zip(files.iter().map(String::as_str))
            .collect::<Vec<_>>(),
        json!({}),
        json!({}),
    );
    hub.open_issue();
    assert_eq!(
        hub.outline(),
        [
            "a issues success",
            "b workflow_run success",
            "c workflow_run success",
            "d workflow_run success"
        ]
    );
}

#[test]
fn a_schedule_fires_once_when_the_clock_passes_it() {
    let workflow =
        one_step("{schedule: [{cron: '0 3 * * *'}]}", "echo 'cron ${{ github.event.schedule }}'");
    let hub =
        hub_with(&[("nightly", &workflow)], json!({}), json!({"now": "2026-10-07T12:00:00Z"}));
    hub.advance(3600);
    assert!(hub.runs().is_empty());
    hub.advance(5 * 86_400);
    assert_eq!(hub.outline(), ["nightly schedule success"]);
    hub.ended("success", &["cron 0 3 * * *"]);
    hub.sh("gh workflow disable nightly.yml").ok();
    hub.advance(86_400);
    assert_eq!(hub.runs().len(), 1);
}

#[test]
fn other_events_start_workflows_too() {
    let on = "[issue_comment, label, milestone, create, delete, release, status, fork, pull_request_review]";
    let hub = hub_with(
        &[("main", &one_step(on, "true"))],
        json!({"pulls": [{"author": "bob", "files": {"a": "1"}}]}),
        json!({}),
    );
    hub.sh("gh pr comment 1 -b Hi && gh label create new && gh api repos/acme/app/milestones -f title=v1 && gh pr review 1 --approve
        gh api repos/acme/app/statuses/$(gh api repos/acme/app/commits/main -q .sha) -f state=success
        gh release create v1 -n Notes && gh api -X DELETE repos/acme/app/git/refs/tags/v1 && gh api -X POST repos/acme/app/forks")
        .ok();
    let events: std::collections::BTreeSet<_> =
        hub.runs().iter().map(|run| run["event"].as_str().unwrap().to_owned()).collect();
    assert_eq!(events.len(), 9, "{events:?}");
}

#[test]
fn an_invalid_workflow_fails_at_startup_and_names_its_line() {
    let world = world(
        &[("bad", "on: issues\njobs:\n  a:\n    runs-on: x\n    stepz: []\n")],
        json!({}),
        json!({}),
    );
    let folder = Folder::new();
    let ran = folder.write("world.json", world.to_string()).sh(&format!(
        "ghsim exec world.json -- bash -c 'gh issue create -t Hi -b There; sleep 0.2; gh api {RUNS} -q .workflow_runs[0].conclusion'"
    ));
    let ran = ran
        .exits(0)
        .says("bad.yml of acme/app on issues: startup_failure")
        .says("bad.yml#L5")
        .says("(Line: 5, Col: 5): Unexpected value 'stepz'");
    assert!(ran.stdout.ends_with("startup_failure"));
}

#[test]
fn a_workflow_from_a_folder_runs_only_where_the_world_lets_it() {
    let folder = Folder::new();
    folder
        .write("app/.github/workflows/a.yml", one_step("issues", "true"))
        .write("app/.github/workflows/b.yml", one_step("issues", "true"));
    folder
        .write("world.yaml", "repos: {acme/app: {files: {from: app}}}")
        .write("some.yaml", "extends: world.yaml\nactions: {run: [a.yml]}");
    let run = |world: &str| {
        folder.sh(&format!("ghsim exec {world} -- gh issue create -t Hi -b There")).exits(0)
    };
    assert!(
        !run("world.yaml")
            .says("a.yml was not run; list it under `actions.run`")
            .stderr
            .contains("success")
    );
    run("some.yaml").says("a.yml of acme/app on issues: success").says("b.yml was not run");
}

#[test]
fn the_acceptance_chain_passes() {
    let Some(shared) = crate::support::shared() else { return };
    let chain = shared.join("acceptance/pass/chain.scenario.yaml");
    crate::support::Folder::new().sh(&format!("ghsim test '{}'", chain.display())).ok();
}
