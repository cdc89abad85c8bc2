use ghsim_core::Tx;
use ghsim_world::{Fault, FaultAction, FaultMatch, GitService, Seed, StepAction, WorldStep};
use ghsim_yaml::{Node, Result};
use serde::de::DeserializeOwned;

use crate::support::{app, file, load, with_repo};

fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    Node::parse("world.yaml", text)?.to()
}

fn on(text: &str) -> FaultMatch {
    read(text).unwrap()
}

#[test]
fn each_form_of_match_picks_its_calls() {
    assert!(on("issues/create").matches_request(Some("issues/create"), "POST", "/"));
    assert!(!on("issues/create").matches_request(Some("issues/create-comment"), "POST", "/"));
    let route = on("GET /repos/{owner}/*/contents/state/**");
    assert!(route.matches_request(None, "GET", "/repos/a/b/contents/state/x/y"));
    assert!(!route.matches_request(None, "PUT", "/repos/a/b/contents/state/x"));
    assert!(!route.matches_request(None, "GET", "/repos/a/b/c/contents/state/x"));
    assert!(on("query.repository").matches_graphql("query.repository"));
    assert!(on("git clone").matches_git(GitService::Fetch));
    assert!(on("{effect: issues}").matches_effect("issues.opened"));
    assert!(!on("{effect: pull_request}").matches_effect("pull_request_review.submitted"));
    assert!(!on("{webhook: issues.closed}").matches_webhook("issues.opened"));

    let gh = |line: &str| {
        on("gh pr merge --squash")
            .matches_gh(&line.split(' ').map(String::from).collect::<Vec<_>>())
    };
    assert!(gh("pr merge 3 --squash") && gh("pr -R a/b merge --squash"));
    assert!(!gh("pr merge 3") && !gh("pr comment merge --squash"));
}

#[test]
fn a_kind_has_the_defaults_of_github() {
    let action =
        |keys: &str| read::<Fault>(&format!("{{match: repos/get, {keys}}}")).unwrap().action;
    assert_eq!(action("kind: html"), FaultAction::Html { status: 502 });
    assert_eq!(
        action("kind: secondary rate limit"),
        FaultAction::SecondaryRateLimit { status: 403, retry_after: 60 }
    );
    assert_eq!(action("delay: 1.5s"), FaultAction::Proceed);
}

#[test]
fn a_fault_that_could_never_work_is_refused() {
    for (text, expected) in [
        ("{match: issues/create-coment, status: 502}", "did you mean `issues/create-comment`?"),
        ("{match: mutation.closeIsue, error: FORBIDDEN}", "did you mean `mutation.closeIssue`?"),
        ("{match: {effect: issues.close}, status: 502}", "did you mean `closed`?"),
        ("{match: repos/get}", "does nothing"),
        ("{match: repos/get, status: 502, exit: 1}", "`exit` does not go with"),
        ("{match: repos/get, kind: drop}", "{webhook: issues}"),
        ("{match: gh pr merge, status: 502}", "takes `exit`"),
        ("{match: repos/get, status: 99}", "from 200 to 599"),
        ("{match: repos/get, delay: 500}", "has no unit"),
    ] {
        let said = read::<Fault>(text).unwrap_err().to_string();
        assert!(said.starts_with("world.yaml:1: ") && said.contains(expected), "{said}");
    }
}

#[test]
fn a_step_does_one_thing() {
    let step: WorldStep = read("{gh: \"pr comment 4 -b 'a b'\", as: bob}").unwrap();
    assert!(
        matches!(step.action, StepAction::Gh(words) if words == ["pr", "comment", "4", "-b", "a b"])
    );
    assert!(
        matches!(read::<WorldStep>("faults: []").unwrap().action, StepAction::Faults(none) if none.is_empty())
    );
    assert!(
        read::<WorldStep>("{gh: status, advance: 1d}")
            .unwrap_err()
            .message()
            .contains("exactly one of")
    );
}

fn apply(seed: &mut Seed, step: &str) -> Result<()> {
    let mut tx = Tx::begin(
        &seed.world,
        ghsim_core::identity::Actor::unchecked(seed.credential("bob")?.1.account),
        jiff::Timestamp::now(),
    );
    match read::<WorldStep>(step)?.action {
        StepAction::Push(push) => push.apply(&mut tx, None)?,
        StepAction::Check(check) => check.apply(&mut tx, None)?,
        StepAction::Status(status) => status.apply(&mut tx, None)?,
        other => panic!("{other:?}"),
    }
    seed.world = tx.commit().0;
    Ok(())
}

#[test]
fn steps_push_to_a_pull_request_and_report_on_its_new_head() {
    let mut seed = load(&with_repo("pulls: [{fork: true, author: carol, checks: {old: success}}]"));
    apply(&mut seed, "push: {pull: 1, files: {a.txt: newer}}").unwrap();
    apply(&mut seed, "check: {pull: 1, name: test, conclusion: failure, log: boom}").unwrap();
    apply(&mut seed, "status: {pull: 1, context: ci/legacy, state: success}").unwrap();
    assert_eq!(
        file(&seed, &app(&seed).pull(1).unwrap().head.sha.to_string(), "a.txt").unwrap(),
        "newer"
    );
    let checks = serde_json::json!(seed.outline().repos["acme/app"].issues[&1])["checks"].clone();
    assert_eq!(checks, serde_json::json!({"ci/legacy": "success", "test": "failure"}));
    assert_eq!(
        apply(&mut seed, "push: {pull: 9}").unwrap_err().to_string(),
        "world.yaml:1: acme/app has no pull request 9"
    );
}

#[test]
fn a_fault_on_an_operation_that_shares_its_route_matches_the_calls_of_that_route() {
    let seed = load("faults: [{match: repos/compare-commits, status: 500}]");
    let served = Some("repos/compare-commits-with-basehead");
    assert!(seed.setup.faults[0].matches.matches_request(served, "GET", "/"));
}
