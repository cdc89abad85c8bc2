//! What protection asks of a merge, and who gets past it.

use ghsim_core::{
    identity::ACTIONS_APP,
    pulls::{
        MergeMethod::{Merge, Rebase, Squash},
        MergeRequest,
        MergeState::{Behind, Blocked, Clean, Dirty, Draft, Unstable},
        ReviewDecision::{Approved, ChangesRequested, ReviewRequired},
    },
};

use crate::support::{Hub, NOT_AUTHORIZED, OK, by, classic, ruleset, violation};

const ONE_APPROVAL: &str =
    "At least 1 approving review is required by reviewers with write access.";
const NEEDS_ONE: &str = "{type: pull_request, parameters: {required_approving_review_count: 1}}";

/// A writer's merge gets this answer, and the merge state foretells it.
#[track_caller]
fn check(hub: &Hub, wanted: &str, case: &str) {
    assert_eq!(hub.try_merge("writer", by(Merge)), wanted, "{case}");
    assert_eq!(hub.merge_state().allows_merge(), wanted == OK, "{case}");
}

/// The key `reviews` for a list such as `writer approved, admin commented`.
fn reviews(list: &str) -> String {
    let pairs = list.split(", ").filter_map(|review| review.split_once(' '));
    let each: Vec<_> =
        pairs.map(|(who, state)| format!("{{author: {who}, state: {state}}}")).collect();
    format!("reviews: [{}]", each.join(", "))
}

#[test]
fn the_merge_state_is_the_first_that_applies() {
    let strict = "strict: true, checks: [test]";
    for (settings, pull, base_writes, wanted) in [
        ("", "", None, Clean),
        ("", "checks: {lint: success}", Some("b.txt"), Clean),
        ("", "checks: {lint: failure, test: success}", None, Unstable),
        ("", "statuses: {lint: pending}", None, Unstable),
        ("checks: [test]", "checks: {lint: failure}", None, Blocked),
        ("checks: [test]", "checks: {test: success}", Some("b.txt"), Clean),
        ("strict: true", "", Some("b.txt"), Clean),
        (strict, "checks: {test: success}", None, Clean),
        (strict, "checks: {test: failure}", Some("b.txt"), Behind),
        (strict, "draft: true", Some("b.txt"), Draft),
        (strict, "draft: true", Some("a.txt"), Dirty),
    ] {
        let mut hub =
            Hub::with_pull(&classic(settings), &format!("files: {{a.txt: ours}}, {pull}"));
        if let Some(path) = base_writes {
            hub.write("admin", "main", path, "theirs").unwrap();
        }
        assert_eq!(hub.merge_state(), wanted, "{settings}; {pull}; {base_writes:?}");
    }
}

#[test]
fn only_the_standing_opinions_of_writers_count() {
    let two = "At least 2 approving reviews are required by reviewers with write access.";
    let objection = "1 review requesting changes by reviewers with write access.";
    let objections = "2 reviews requesting changes by reviewers with write access.";
    for (needed, given, wanted, decision) in [
        (0, "", OK, None),
        (1, "", ONE_APPROVAL, Some(ReviewRequired)),
        (1, "writer approved", OK, Some(Approved)),
        (1, "writer approved, admin approved", OK, Some(Approved)),
        (1, "triager approved, outsider approved", ONE_APPROVAL, Some(ReviewRequired)),
        (1, "writer approved, writer commented", OK, Some(Approved)),
        (1, "writer changes_requested, writer approved", OK, Some(Approved)),
        (1, "writer approved, reader changes_requested", OK, Some(Approved)),
        (1, "writer approved, admin changes_requested", objection, Some(ChangesRequested)),
        (
            0,
            "writer changes_requested, admin changes_requested",
            objections,
            Some(ChangesRequested),
        ),
        (2, "writer approved, writer approved", two, Some(ReviewRequired)),
    ] {
        let hub = Hub::with_pull(&classic(&format!("approvals: {needed}")), &reviews(given));
        let case = format!("{needed} of [{given}]");
        check(&hub, wanted, &case);
        assert_eq!(hub.world.review_decision(hub.app(), hub.pull()), decision, "{case}");
    }
    let unprotected = Hub::with_pull("", &reviews("admin changes_requested"));
    check(&unprotected, OK, "an objection where no review is required");
}

#[test]
fn each_changed_file_needs_one_of_its_code_owners() {
    let keys = format!(
        r#"files: {{CODEOWNERS: "*.rs @maintainer @acme/core\n*.md @admin\n*.txt @author\n"}}, {}"#,
        classic("require_code_owner_reviews: true")
    );
    let waiting = |owners: &str| format!("Waiting on code owner review from {owners}.");
    for (files, given, wanted) in [
        ("a.rs: a", "writer approved", waiting("maintainer and/or acme/core")),
        ("a.rs: a", "teammate approved", OK.into()),
        ("a.rs: a, a.md: a", "maintainer approved", waiting("admin")),
        // Nobody approves their own pull request.
        ("a.txt: a, unowned: a", "", OK.into()),
    ] {
        let hub = Hub::with_pull(&keys, &format!("files: {{{files}}}, {}", reviews(given)));
        check(&hub, &wanted, &format!("{files} with [{given}]"));
    }
}

#[test]
fn the_last_push_needs_a_later_approval_by_someone_else() {
    let refusal = "New changes require approval from someone other than maintainer because they \
        were the last pusher.";
    let keys = classic("approvals: 1, require_last_push_approval: true");
    let mut hub = Hub::with_pull(&keys, &reviews("writer approved"));
    check(&hub, OK, "before the push");
    hub.write("maintainer", "patch-1", "a.txt", "a").unwrap();
    check(&hub, refusal, "approved before the push");
    hub.approve("maintainer");
    check(&hub, refusal, "approved by the pusher");
    hub.approve("writer");
    check(&hub, OK, "approved again");
}

#[test]
fn a_required_check_passes_as_success_neutral_or_skipped() {
    for (name, results, trouble) in [
        ("test", "checks: {test: success, lint: failure}", None),
        ("test", "checks: {test: neutral}", None),
        ("test", "checks: {test: skipped}", None),
        ("test", "statuses: {test: success}", None),
        ("test", "checks: {lint: success}, statuses: {build: success}", Some("expected")),
        ("test", "checks: {test: queued}", Some("queued")),
        ("test", "checks: {test: in_progress}", Some("in progress")),
        ("test", "statuses: {test: pending}", Some("pending")),
        ("test", "checks: {test: cancelled}", Some("cancelled")),
        ("test", "statuses: {test: error}", Some("errored")),
        ("test", "checks: {test: timed_out}", Some("failing")),
        // A check run and a status of one name must both pass.
        ("test", "checks: {test: success}, statuses: {test: failure}", Some("failing")),
        ("test", "checks: {test: failure}, statuses: {test: success}", Some("failing")),
        ("{name: test, app: bot}", "checks: {test: {app: bot}}", None),
        ("{name: test, app: bot}", "checks: {test: success}", Some("expected")),
        ("{name: test, app: bot}", "statuses: {test: success}", Some("expected")),
    ] {
        let hub = Hub::with_pull(&classic(&format!("checks: [{name}]")), results);
        let wanted = trouble.map(|state| format!("Required status check \"test\" is {state}."));
        check(&hub, wanted.as_deref().unwrap_or(OK), &format!("{name} with {results}"));
    }
}

#[test]
fn several_unmet_checks_are_counted() {
    for (results, wanted) in [
        ("a: success", "2 of 3 required status checks are expected."),
        (
            "a: failure",
            "3 of 3 required status checks have not succeeded: 2 expected and 1 failing.",
        ),
    ] {
        let hub = Hub::with_pull(&classic("checks: [a, b, c]"), &format!("checks: {{{results}}}"));
        check(&hub, wanted, results);
    }
}

#[test]
fn a_check_is_required_by_its_name_and_perhaps_its_app() {
    let hub = Hub::with(&classic("checks: [lint, {name: test, app: github-actions}]"));
    for (branch, name, app, wanted) in [
        ("main", "lint", None, true),
        ("main", "test", Some(ACTIONS_APP), true),
        ("main", "test", None, false),
        ("main", "build", Some(ACTIONS_APP), false),
        ("next", "lint", None, false),
    ] {
        assert_eq!(hub.app().requires_check(branch, name, app), wanted, "{name} on {branch}");
    }
}

#[test]
fn a_status_is_required_by_its_context_in_any_case_and_perhaps_its_app() {
    let keys = classic("checks: [Lint, {name: test, app: bot}]");
    let hub = Hub::with_pull(&keys, "statuses: {lint: success, test: success, build: success}");
    let statuses = hub.app().statuses_on(hub.tip("patch-1")).iter();
    let required = statuses.filter(|status| hub.app().requires_status("main", status));
    assert_eq!(required.map(|status| &*status.context).collect::<Vec<_>>(), ["lint"]);
}

#[test]
fn a_commit_has_a_rollup_once_a_check_or_a_status_has_reported() {
    for (results, is_empty) in
        [("", true), ("checks: {a: queued}", false), ("statuses: {a: pending}", false)]
    {
        let hub = Hub::with_pull("", results);
        assert_eq!(hub.app().rollup(hub.tip("patch-1")).is_empty(), is_empty, "{results}");
    }
}

#[test]
fn a_pattern_holds_the_commits_that_the_base_would_gain() {
    let rule = "{type: commit_message_pattern, parameters: {operator: starts_with, pattern: Fix}}";
    let refusal = violation("Commit message must start with a matching pattern: Fix");
    for (last, wanted) in [("Fix more", [&*refusal, OK, OK]), ("Oops", [&*refusal, OK, &*refusal])]
    {
        let commits = format!(
            "commits: [{{message: Fix, files: {{a: a}}}}, {{message: {last}, files: {{b: b}}}}]"
        );
        let hub = Hub::with_pull(&ruleset(rule), &commits);
        let found = [Merge, Squash, Rebase].map(|method| hub.try_merge("writer", by(method)));
        assert_eq!(found, wanted, "{last}");
    }
}

#[test]
fn strict_checks_count_only_on_a_head_that_is_up_to_date() {
    let lint =
        "{type: required_status_checks, parameters: {required_status_checks: [{context: lint}]}}";
    let keys = format!("{}, {}", classic("strict: true, checks: [test]"), ruleset(lint));
    let hub = Hub::with_pull(&keys, "checks: {test: success, lint: success}, merge_state: behind");
    check(&hub, "Required status check \"test\" is expected.", "behind");

    let keys = format!("{}, {}", classic("strict: true, checks: [test]"), ruleset("merge_queue"));
    let behind = "commits: [{id: first, files: {a: a}}, {files: {b: b}}]";
    let queued =
        Hub::with_pull(&format!("{keys}, {behind}"), "from: first, checks: {test: success}");
    assert!(queued.world.is_behind(queued.pull()).unwrap());
    assert_eq!(queued.merge_state(), Clean, "a queue tests it on the newest base");
}

#[test]
fn conversations_must_be_resolved_only_where_a_rule_says_so() {
    let by_classic = classic("required_conversation_resolution: true, approvals: 0");
    let by_ruleset =
        ruleset("{type: pull_request, parameters: {required_review_thread_resolution: true}}");
    let unresolved =
        violation("A conversation must be resolved before this pull request can be merged.");
    for (keys, resolved, wanted) in [
        (&by_classic, false, "All comments must be resolved."),
        (&by_classic, true, OK),
        (&by_ruleset, false, &*unresolved),
        (&by_ruleset, true, OK),
        (&ruleset("pull_request"), false, OK),
    ] {
        let thread = format!("{{path: a.txt, line: 1, resolved: {resolved}, comments: [Why]}}");
        let hub = Hub::with_pull(keys, &format!("files: {{a.txt: a}}, threads: [{thread}]"));
        check(&hub, wanted, &format!("{keys}, resolved: {resolved}"));
    }
}

#[test]
fn some_rules_bar_a_method_and_some_every_merge() {
    let (merges, rebases) = (
        "Merge commits are not allowed on this repository.",
        "Rebase merges are not allowed on this repository.",
    );
    let squash_only =
        ruleset("{type: pull_request, parameters: {allowed_merge_methods: [squash]}}");
    let ok = || OK.to_owned();
    for (keys, state, wanted) in [
        (classic("required_linear_history: true"), Clean, [merges.into(), ok(), ok()]),
        (squash_only, Clean, [violation(merges), ok(), violation(rebases)]),
        (
            ruleset("merge_queue"),
            Clean,
            [(); 3].map(|_| violation("Changes must be made through the merge queue")),
        ),
        (
            ruleset("update"),
            Blocked,
            [(); 3].map(|_| violation("Cannot update this protected ref.")),
        ),
        (
            classic("lock_branch: true"),
            Blocked,
            [(); 3].map(|_| "Cannot change this locked branch".into()),
        ),
    ] {
        let hub = Hub::with_pull(&keys, "");
        let found = [Merge, Squash, Rebase].map(|method| hub.try_merge("writer", by(method)));
        assert_eq!((hub.merge_state(), found), (state, wanted), "{keys}");
    }
}

#[test]
fn all_rules_apply_together_and_each_reason_is_given_once() {
    let expected = "Required status check \"test\" is expected.";
    let protection = classic("approvals: 1, checks: [test]");
    for (rules, wanted) in [
        ("deletion", format!("{ONE_APPROVAL} {expected}")),
        (NEEDS_ONE, violation(&format!("{ONE_APPROVAL}\n\n{expected}"))),
    ] {
        check(&Hub::with_pull(&format!("{protection}, {}", ruleset(rules)), ""), &wanted, rules);
    }
    let hub = Hub::with_pull(&protection, "");
    assert_eq!(hub.world.merge_obstacles(hub.app(), hub.pull()).unwrap(), [ONE_APPROVAL, expected]);
}

const WRITERS: [&str; 7] = ["owner", "admin", "maintainer", "writer", "teammate", "bot", "butler"];

/// Those of [`WRITERS`] whose merge goes through.
fn mergers(hub: &Hub) -> Vec<&'static str> {
    WRITERS.into_iter().filter(|who| hub.try_merge(who, by(Merge)) == OK).collect()
}

#[test]
fn classic_protection_lets_admins_and_those_it_names_past() {
    let allowances = "bypass_pull_request_allowances: [writer, acme/core, bot]";
    let rows: [(&str, &[&str]); 6] = [
        ("approvals: 1", &["owner", "admin", "butler"]),
        ("approvals: 1, enforce_admins: true", &[]),
        (
            &format!("approvals: 1, enforce_admins: true, {allowances}"),
            &["writer", "teammate", "bot"],
        ),
        // An allowance lifts the reviews and no other rule.
        (&format!("checks: [test], enforce_admins: true, {allowances}"), &[]),
        ("restrictions: [writer]", &["owner", "admin", "maintainer", "writer", "butler"]),
        (
            "restrictions: [acme/core, bot]",
            &["owner", "admin", "maintainer", "teammate", "bot", "butler"],
        ),
    ];
    for (settings, wanted) in rows {
        assert_eq!(mergers(&Hub::with_pull(&classic(settings), "")), wanted, "{settings}");
    }
    let restricted = Hub::with_pull(&classic("restrictions: []"), "");
    assert_eq!(restricted.try_merge("writer", by(Merge)), NOT_AUTHORIZED);
}

#[test]
fn a_ruleset_lets_only_those_past_whom_it_lists() {
    let rows: [(&str, &[&str]); 9] = [
        ("", &[]),
        ("admin", &["owner", "admin"]),
        ("maintain", &["owner", "admin", "maintainer"]),
        ("write", &["owner", "admin", "maintainer", "writer", "teammate"]),
        ("{actor_type: OrganizationAdmin}", &["owner"]),
        ("{actor_type: DeployKey}", &[]),
        ("acme/core", &["teammate"]),
        ("bot", &["bot"]),
        ("{name: writer, bypass_mode: pull_request}", &["writer"]),
    ];
    for (actor, wanted) in rows {
        let keys =
            format!("rulesets: [{{name: a, bypass_actors: [{actor}], rules: [{NEEDS_ONE}]}}]");
        assert_eq!(mergers(&Hub::with_pull(&keys, "")), wanted, "{actor}");
    }
}

#[test]
fn a_bypass_must_hold_for_every_rule_and_can_be_declined() {
    let protected = Hub::with_pull(&classic("approvals: 1"), "");
    let twice = Hub::with(&format!("{}, {}", classic("approvals: 1"), ruleset("update")));
    for (hub, who, branch, wanted) in [
        (&protected, "admin", "main", true),
        (&protected, "writer", "main", false),
        (&protected, "admin", "patch-1", false),
        (&twice, "admin", "main", false),
    ] {
        assert_eq!(hub.turn(who).may_bypass_rules(hub.app(), branch), wanted, "{who} on {branch}");
    }
    let obedient = MergeRequest { obey_rules: true, ..by(Merge) };
    assert_eq!(protected.try_merge("admin", obedient), ONE_APPROVAL);
}
