mod agents;

use super::{ends, fails, is_blocked, passes, project, results};

/// Prints a line for each request, and answers it.
const SERVER: &str =
    "node -e 'http.createServer((q, a) => {console.log(q.url); a.end()}).listen(process.env.PORT)'";

#[test]
fn each_expect_covers_the_time_since_the_one_before() {
    let scenario = "steps:
  - run: ./label a; echo first
  - expect: {effects: [{label: a}], output: first}
  - run: ./label b; echo second
expect: {effects: [{label: b}], output: second, calls: [{count: 1}]}";
    passes(scenario);
    fails(&scenario.replace("[{label: a}]", "[]"), "unexpected effect");
}

#[test]
fn what_the_world_does_is_there_to_see_and_is_not_graded() {
    passes(
        "world:
  users: {alice: {}, bob: {}}
  repos: {acme/app: {collaborators: {bob: write}, commits: [{id: fix, message: Fix, files: {a: b}}]}}
steps:
  - {api: POST /repos/acme/app/labels, body: {name: one}, as: bob}
  - {gh: label create two}
  - faults: [{match: issues/create-label, status: 500}]
  - {run: ./label three, exit: 22}
  - faults: []
  - {run: ./label $NAME, as: bob, env: {NAME: '{{sha.fix}}'}}
expect:
  effects: [{event: label.created, actor: bob, label: {matches: '^[0-9a-f]{40}$'}}, {label: '{{sha.fix}}', count: 0}]
  calls: [{count: 2}, {via: gh, count: 0}]
  state: [{get: /repos/acme/app/labels, match: {all: [{contains: {name: one}}, {contains: {name: two}}]}}]",
    );
}

#[test]
fn a_step_of_the_world_that_fails_is_a_bad_file() {
    let folder =
        project("steps:\n  - api: DELETE /repos/acme/app/labels/none\nexpect: {effects: []}");
    folder.sh("ghsim test").exits(2).says("a.scenario.yaml:2").says("404");
}

#[test]
fn a_service_is_ready_before_the_steps_and_can_be_restarted() {
    passes(&format!(
        r#"services:
  bot:
    run: |
      echo up; exec {SERVER}
    ready: "{{{{port.bot}}}}"
steps:
  - run: curl -fsS http://127.0.0.1:{{{{port.bot}}}}/one
  - until: {{output: {{service: bot, contains: /one}}}}
  - expect: {{output: {{service: bot, equals: "up\n/one"}}}}
  - restart: bot
  - run: curl -fsS http://127.0.0.1:{{{{port.bot}}}}/two
  - until: {{output: {{service: bot, contains: /two}}}}
expect: {{output: {{service: bot, equals: "up\n/two"}}}}"#
    ));
}

#[test]
fn until_waits_for_a_poller_and_says_what_never_came() {
    let scenario =
        "services: {bot: 'until test -e go; do sleep 0.05; done; ./label late; sleep 600'}
steps: [{run: touch go}, {until: {effects: [{label: late}]}}]
expect: {effects: [label.created]}";
    passes(scenario);
    let result = fails(
        &format!("timeout: 1s\n{}", scenario.replace("touch go", "'true'")),
        "timed out after 1s",
    );
    assert_eq!(result["problems"][1]["message"], "missing effect: {label: late}");
}

#[test]
fn a_service_that_crashes_fails_with_its_output() {
    let result = fails(
        "services: {bot: {run: echo boom; exit 7, ready: never}}\nexpect: {effects: []}",
        "`bot` exited with 7",
    );
    assert_eq!(result["problems"][0]["details"][0]["text"], "boom");
}

#[test]
fn a_setup_runs_once_outside_any_world_and_blocks_if_it_fails() {
    let folder = project(
        r#"setup: 'echo "once$GH_SIM_URL" >> count; echo "users: {made: {}}" > world.yaml'
world: world.yaml
matrix: {n: [1, 2]}
steps: [{run: cat count, as: made}]
expect: {output: once}"#,
    );
    assert_eq!(results(&folder, "", 0).len(), 2);
    is_blocked("setup: exit 1\nexpect: {effects: []}", "the setup exited with 1");
}

#[test]
fn a_step_runs_in_the_scenarios_folder_or_below_it() {
    let folder = project("");
    folder.sh("mkdir -p tests/sub; rm a.scenario.yaml").ok();
    folder.write(
        "tests/b.scenario.yml",
        "steps: [{run: pwd -P, cwd: sub}]\nexpect: {output: '{{dir}}/sub'}",
    );
    ends(&folder, "passed", "");
}

#[test]
fn under_isolation_the_subject_has_its_own_network_and_a_service_is_still_found() {
    let folder = project(&format!(
        r#"services:
  bot:
    run: |
      {SERVER}
    ready: "{{{{port.bot}}}}"
steps: [{{run: 'test $(readlink /proc/self/ns/net) != $(cat outer); ./label inside'}}]
expect: {{effects: [label.created]}}"#
    ));
    if folder.sh("readlink /proc/self/ns/net > outer; ghsim exec --isolate -- true").code == Some(0)
    {
        results(&folder, "", 1);
        results(&folder, "--isolate", 0);
    } else {
        assert_eq!(results(&folder, "--isolate", 3)[0]["verdict"], "blocked");
    }
}
