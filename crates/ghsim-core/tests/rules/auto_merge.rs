//! A merge that waits for the rules of its base.

use ghsim_core::{
    Result,
    checks::{NewStatus, StatusState},
    identity::OrgRole,
    pulls::{
        MergeMethod::{self, Merge, Squash},
        MergeRequest,
    },
};

use crate::support::{Hub, OK, by, classic, ruleset, said};

const ALLOWED: &str = "settings: {allow_auto_merge: true, allow_rebase_merge: false}";

fn waiting_for(settings: &str, pull: &str) -> Hub {
    Hub::with_pull(&format!("{ALLOWED}, {}", classic(settings)), pull)
}

fn enable(hub: &mut Hub, who: &str, method: MergeMethod) -> Result<()> {
    hub.act(who, |tx, repo| tx.enable_auto_merge(repo, 1, by(method)))
}

#[test]
fn it_is_for_an_open_pull_request_that_a_rule_holds_back() {
    let review = classic("approvals: 1");
    let allowed = |keys: &str| format!("{ALLOWED}, {keys}");
    for (keys, pull, why) in [
        (allowed(&review), "", None),
        (review.clone(), "", Some("Auto merge is not allowed for this repository")),
        (allowed(&review), "state: closed", Some("Pull request is closed")),
        (allowed(&review), "draft: true", Some("Pull request is a draft")),
        (allowed(&classic("")), "", Some("Pull request is in clean status")),
        (allowed(&classic("")), "checks: {a: failure}", Some("Pull request is in unstable status")),
        (
            allowed(""),
            "merge_state: dirty",
            Some("Protected branch rules not configured for this branch"),
        ),
    ] {
        let found = said(enable(&mut Hub::with_pull(&keys, pull), "writer", Merge));
        let wanted = why.map_or(OK.into(), |why| format!("Pull request {why}"));
        assert_eq!(found, wanted, "{keys}; {pull}");
    }
}

#[test]
fn it_takes_a_writer_with_both_permissions_and_a_request_that_could_succeed() {
    const TOKEN: &str = "Resource not accessible by personal access token";
    let hub = waiting_for("approvals: 1", "");
    let barred = "Pull request Merge method rebase merging is not allowed on this repository";
    let stale = MergeRequest { expected_head: Some(hub.tip("main").to_string()), ..by(Merge) };
    for (who, request, wanted) in [
        ("job", by(Merge), OK),
        ("triager", by(Merge), "Not Found"),
        ("no-contents", by(Merge), TOKEN),
        ("no-pulls", by(Merge), TOKEN),
        ("writer", by(MergeMethod::Rebase), barred),
        ("writer", stale, "Head branch was modified. Review and try the merge again."),
    ] {
        assert_eq!(said(hub.turn(who).enable_auto_merge(hub.repo, 1, request)), wanted, "{who}");
    }
}

#[test]
fn it_merges_the_newest_head_once_the_last_rule_is_met_even_for_an_admin() {
    let mut hub = waiting_for("approvals: 2", "");
    let request = MergeRequest { expected_head: Some(hub.tip("patch-1").to_string()), ..by(Merge) };
    hub.act("admin", |tx, repo| tx.enable_auto_merge(repo, 1, request)).unwrap();
    let head = hub.write("author", "patch-1", "a.txt", "a").unwrap();
    hub.approve("writer");
    assert!(hub.pull().merged.is_none() && hub.pull().auto_merge.is_some());
    hub.approve("maintainer");
    let merge = hub.commit(hub.pull().merged.unwrap());
    assert_eq!((&*merge.author.name, merge.parents[1]), ("admin", head));
}

#[test]
fn it_merges_when_a_required_check_passes() {
    let mut hub = waiting_for("checks: [test]", "");
    enable(&mut hub, "writer", Merge).unwrap();
    let head = hub.tip("patch-1");
    for (state, is_merged) in [(StatusState::Failure, false), (StatusState::Success, true)] {
        let status =
            NewStatus { context: "test".into(), state, description: None, target_url: None };
        hub.act("job", |tx, repo| tx.create_status(repo, head, status)).unwrap();
        assert_eq!(hub.pull().merged.is_some(), is_merged, "{state:?}");
    }
}

#[test]
fn it_never_merges_a_head_that_a_push_has_just_replaced() {
    let mut hub = Hub::with(&format!(
        "{ALLOWED}, {}, branches: {{next: main}}, ci: {{lint: [success]}}, pulls: [
           {{title: Backport, author: author, head: fix, base: next}},
           {{title: Fix, author: author, head: fix, auto_merge: merge,
             reviews: [{{author: outsider, state: approved}}]}}]",
        classic("approvals: 1")
    ));
    // Now the approval counts. The first news after that is the other pull request's check.
    let (org, reviewer) = (hub.id("acme"), hub.id("outsider"));
    hub.act("owner", |tx, _| tx.add_member(org, reviewer, OrgRole::Admin)).unwrap();
    let head = hub.write("author", "fix", "a.txt", "a").unwrap();
    assert_eq!(hub.commit(hub.tip("main")).parents.last(), Some(&head));
}

#[test]
fn it_ends_when_it_is_disabled_or_cannot_be_completed() {
    let mut waiting = waiting_for("approvals: 1, required_linear_history: true", "");
    enable(&mut waiting, "admin", Merge).unwrap();
    assert_eq!(said(waiting.turn("reader").disable_auto_merge(waiting.repo, 1)), "Not Found");
    let endings: [fn(&mut Hub); 3] = [
        |hub| hub.act("author", |tx, repo| tx.disable_auto_merge(repo, 1)).unwrap(),
        |hub| hub.act("author", |tx, repo| tx.close_issue(repo, 1, None)).unwrap(),
        // The history must stay linear, and no admin's bypass is used.
        |hub| hub.approve("writer"),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let mut hub = waiting.clone();
        end(&mut hub);
        assert!(hub.pull().auto_merge.is_none() && hub.pull().merged.is_none(), "ending {index}");
    }
}

#[test]
fn enabling_it_again_is_news_only_if_something_differs() {
    let mut hub = waiting_for("approvals: 1", "");
    enable(&mut hub, "writer", Merge).unwrap();
    for (who, method, events) in [("writer", Merge, 0), ("writer", Squash, 1), ("admin", Merge, 1)]
    {
        let mut tx = hub.turn(who);
        tx.enable_auto_merge(hub.repo, 1, by(method)).unwrap();
        assert_eq!(tx.events().len(), events, "{method:?} by {who}");
    }
}

#[test]
fn with_a_queue_it_joins_the_queue_as_soon_as_it_may() {
    let queue = ruleset("{type: merge_queue, parameters: {merge_method: SQUASH}}");
    let keys = format!("{ALLOWED}, {queue}, {}", classic("approvals: 1, checks: [test]"));
    let mut early = Hub::with_pull(&keys, "checks: {test: success}");
    let mut late = early.clone();
    let is_queued = |hub: &Hub| hub.app().queue_entry(hub.pull()).is_some();

    enable(&mut early, "writer", Merge).unwrap();
    assert!(!is_queued(&early));
    assert_eq!(early.pull().auto_merge.as_ref().unwrap().request.method, Squash);
    early.approve("writer");
    late.approve("writer");
    enable(&mut late, "writer", Merge).unwrap();
    assert!(is_queued(&early) && is_queued(&late));
    let again = said(enable(&mut late, "writer", Merge));
    assert_eq!(again, "Pull request Pull request is already queued to merge");
}
