//! What protection asks of a push, or of an API call that moves a ref.

use ghsim_core::{
    identity::Actor,
    pulls::{MergeRequest, Protection},
};

use crate::support::{Hub, NOT_AUTHORIZED, OK, classic, ruleset, said, violation};

const BY_PULL: &str = "Changes must be made through a pull request.";

/// `ahead` adds a commit to main and to `next`, and `aside` leaves one out.
fn branching(keys: &str) -> Hub {
    Hub::with(&format!(
        "commits: [{{id: first, files: {{a: a}}}}, {{files: {{b: b}}}}],
         branches: {{
           next: main,
           ahead: {{commits: [{{message: 'fix: the crash', author: author, files: {{c: c}}}}]}},
           aside: {{from: first, files: {{d: d}}}}}},
         tags: {{v1: main}}, {keys}"
    ))
}

/// A forced push of git's `source:target`, in which the target is a branch unless it says `tags/`.
fn push(hub: &Hub, who: &str, refspec: &str) -> String {
    let (source, target) = refspec.split_once(':').unwrap();
    let folder = if target.starts_with("tags/") { "refs" } else { "refs/heads" };
    let (name, after) = (format!("{folder}/{target}"), hub.app().branch(source));
    said(hub.turn(who).update_ref(hub.repo, &name, after, true))
}

/// A ruleset for all branches or all tags.
fn everywhere(target: &str, rules: &str) -> String {
    let all = "conditions: {ref_name: {include: ['~ALL']}}";
    format!("rulesets: [{{name: all, target: {target}, {all}, rules: [{rules}]}}]")
}

#[test]
fn classic_protection_holds_writers_and_keeps_even_admins_from_rewriting() {
    let (forced, deleted) = ("Cannot force-push to this branch", "Cannot delete this branch");
    let locked = "Cannot change this locked branch";
    let expected = "Required status check \"test\" is expected.";
    // A push, and what a writer and an admin are told.
    type Push<'a> = (&'a str, &'a str, &'a str);
    let rows: [(&str, &[Push]); 9] = [
        (
            "",
            &[
                ("ahead:next", OK, OK),
                ("aside:next", forced, forced),
                (":next", deleted, deleted),
                ("aside:tags/next", OK, OK),
            ],
        ),
        ("allow_force_pushes: true", &[("aside:next", OK, OK), (":next", deleted, deleted)]),
        ("allow_deletions: true", &[("aside:next", forced, forced), (":next", OK, OK)]),
        (
            "allow_deletions: true, lock_branch: true",
            &[("ahead:next", locked, OK), (":next", deleted, deleted), ("ahead:new", OK, OK)],
        ),
        ("approvals: 0", &[("ahead:next", BY_PULL, OK), ("ahead:new", OK, OK)]),
        ("approvals: 0, enforce_admins: true", &[("ahead:next", BY_PULL, BY_PULL)]),
        ("checks: [test]", &[("ahead:next", expected, OK), ("ahead:new", OK, OK)]),
        ("restrictions: []", &[("ahead:next", NOT_AUTHORIZED, OK), ("ahead:new", OK, OK)]),
        ("restrictions: [], block_creations: true", &[("ahead:new", NOT_AUTHORIZED, OK)]),
    ];
    for (settings, pushes) in rows {
        let hub = branching(&format!("protection: {{'ne*': {{{settings}}}}}"));
        for &(refspec, writer, admin) in pushes {
            let found = ["writer", "admin"].map(|who| push(&hub, who, refspec));
            assert_eq!(found, [writer, admin], "{refspec} under {{{settings}}}");
        }
    }
}

#[test]
fn each_rule_of_a_ruleset_refuses_its_kind_of_push_and_no_other() {
    let (creation, update, rewrite, deletion) = ("ahead:new", "ahead:next", "aside:next", ":next");
    let checks = |on_create: bool| {
        format!(
            "{{type: required_status_checks, parameters: {{do_not_enforce_on_create: {}, \
             required_status_checks: [{{context: test}}]}}}}",
            !on_create
        )
    };
    let expected = "Required status check \"test\" is expected.";
    let rows: [(&str, &[&str], &str); 7] = [
        ("creation", &[creation], "Cannot create ref due to creations being restricted."),
        ("update", &[update, rewrite], "Cannot update this protected ref."),
        ("deletion", &[deletion], "Cannot delete this branch"),
        ("non_fast_forward", &[rewrite], "Cannot force-push to this branch"),
        ("pull_request", &[update, rewrite], BY_PULL),
        (&checks(true), &[creation, update, rewrite], expected),
        (&checks(false), &[update, rewrite], expected),
    ];
    for (rule, refused, reason) in rows {
        let hub = branching(&everywhere("branch", rule));
        for refspec in [creation, update, rewrite, deletion, "ahead:tags/v2"] {
            let wanted = if refused.contains(&refspec) { violation(reason) } else { OK.into() };
            assert_eq!(push(&hub, "admin", refspec), wanted, "{refspec} under {rule}");
        }
    }
    let tags = branching(&everywhere("tag", "deletion"));
    assert_eq!(push(&tags, "admin", ":tags/v1"), violation("Cannot delete this tag"));
    assert_eq!(push(&tags, "admin", deletion), OK);
}

#[test]
fn a_bypass_for_pull_requests_lets_no_push_through() {
    let actors = "[{name: writer, bypass_mode: pull_request}, {name: maintain, bypass_mode: always}, \
        {name: author, bypass_mode: exempt}]";
    let hub = branching(&format!(
        "rulesets: [{{name: a, bypass_actors: {actors}, rules: [pull_request]}}]"
    ));
    let found = ["writer", "maintainer", "author"].map(|who| push(&hub, who, "ahead:main"));
    assert_eq!(found, [&*violation(BY_PULL), OK, OK]);

    let mut github = hub.turn_of(Actor::unchecked(hub.id("writer")));
    assert_eq!(
        said(github.update_ref(hub.repo, "refs/heads/main", Some(hub.tip("ahead")), false)),
        OK
    );
}

#[test]
fn a_linear_history_takes_no_new_merge_commit() {
    let mut hub = branching(&classic("required_linear_history: true"));
    assert_eq!(push(&hub, "writer", "ahead:main"), OK);
    hub.merge_branch("ahead", "aside");
    assert_eq!(push(&hub, "writer", "ahead:main"), "This branch must not contain merge commits.");
}

#[test]
fn patterns_hold_new_names_and_new_commits() {
    for (target, kind, parameters, refspec, wanted) in [
        ("branch", "branch_name", "operator: starts_with, pattern: fix/", "ahead:fix/a", OK.into()),
        ("branch", "branch_name", "operator: starts_with, pattern: fix/", "ahead:next", OK.into()),
        (
            "branch",
            "branch_name",
            "operator: starts_with, pattern: fix/",
            "ahead:hotfix/a",
            violation("Branch name must start with a matching pattern: fix/"),
        ),
        ("tag", "tag_name", "operator: regex, pattern: '^v2'", "ahead:tags/v2.0", OK.into()),
        ("tag", "tag_name", "operator: regex, pattern: '^v2'", "ahead:tags/v1", OK.into()),
        (
            "tag",
            "tag_name",
            "operator: regex, pattern: '^v2'",
            "ahead:tags/v3",
            violation("Tag name must match a given regex pattern: ^v2"),
        ),
        ("branch", "commit_message", "operator: ends_with, pattern: crash", "ahead:new", OK.into()),
        (
            "branch",
            "commit_message",
            "operator: contains, pattern: the, negate: true",
            "ahead:next",
            violation("Commit message must not contain a matching pattern: the"),
        ),
        (
            "branch",
            "commit_author_email",
            "operator: contains, pattern: author@",
            "ahead:next",
            OK.into(),
        ),
        (
            "branch",
            "commit_author_email",
            "operator: ends_with, pattern: .org",
            "ahead:next",
            violation("Commit author email address must end with a matching pattern: .org"),
        ),
        (
            "branch",
            "committer_email",
            "operator: ends_with, pattern: .org",
            "ahead:next",
            violation("Committer email address must end with a matching pattern: .org"),
        ),
    ] {
        let rule = format!("{{type: {kind}_pattern, parameters: {{{parameters}}}}}");
        let hub = branching(&everywhere(target, &rule));
        assert_eq!(push(&hub, "writer", refspec), wanted, "{refspec} under {rule}");
    }
}

#[test]
fn the_very_head_of_an_approved_pull_request_may_be_pushed_to_its_base() {
    let keys = "pulls: [{title: Fix, author: author}], protection: {main: {approvals: 1}, next: {approvals: 1}}";
    let mut hub = branching(keys);
    assert_eq!(push(&hub, "writer", "patch-1:main"), BY_PULL);
    hub.approve("maintainer");
    for (refspec, wanted) in
        [("patch-1:main", OK), ("patch-1:next", BY_PULL), ("ahead:main", BY_PULL)]
    {
        assert_eq!(push(&hub, "writer", refspec), wanted, "{refspec}");
    }
}

#[test]
fn a_locked_branch_of_a_fork_may_follow_its_upstream_if_that_is_allowed() {
    const LOCKED: &str = "Cannot change this locked branch";
    let forked = branching("pulls: [{title: Fix, author: author, fork: true}]");
    for (allow_fork_syncing, source, wanted) in
        [(true, "main", OK), (true, "ahead", LOCKED), (false, "main", LOCKED)]
    {
        let mut hub = forked.clone();
        hub.write("writer", "main", "news", "news").unwrap();
        let (fork, mut tx) = (hub.pull().head.repo, hub.turn("author"));
        let lock = Protection {
            lock_branch: true,
            enforce_admins: true,
            allow_fork_syncing,
            ..Default::default()
        };
        tx.protect_branch(fork, "main", lock).unwrap();
        let found = said(tx.update_ref(fork, "refs/heads/main", Some(hub.tip(source)), false));
        assert_eq!(found, wanted, "{source} with allow_fork_syncing: {allow_fork_syncing}");
    }
}

#[test]
fn a_queue_keeps_pushes_off_its_base_its_own_branches_and_the_heads_that_it_holds() {
    let both = "conditions: {ref_name: {include: [refs/heads/main, refs/heads/new]}}";
    let mut hub = branching(&format!(
        "pulls: [{{title: Fix, checks: {{test: success}}}}], {}, \
         rulesets: [{{name: queue, {both}, rules: [merge_queue]}}]",
        classic("checks: [test]")
    ));
    hub.act("writer", |tx, repo| tx.merge_pull_async(repo, 1, MergeRequest::default(), None))
        .unwrap();
    for (refspec, wanted) in [
        (
            "ahead:main",
            "Repository rule violations found\n\nChanges must be made through the merge queue",
        ),
        ("ahead:gh-readonly-queue/main/mine", "Cannot change a merge queue's read-only branch"),
        ("ahead:patch-1", "A pull request for this branch has been added to a merge queue."),
        ("ahead:next", OK),
        ("ahead:new", OK),
    ] {
        let found = push(&hub, "admin", refspec);
        assert!(found.starts_with(wanted), "{refspec}: {found}");
    }
}

#[test]
fn git_is_told_which_kind_of_protection_refused() {
    let by_ruleset = "error: GH013: Repository rule violations found for refs/heads/main.\n\
        Review all repository rules at https://github.com/acme/app/rules?ref=refs%2Fheads%2Fmain";
    let by_classic = "error: GH006: Protected branch update failed for refs/heads/main.";
    for (keys, wanted) in [
        (ruleset("deletion"), None),
        (
            ruleset("pull_request"),
            Some((by_ruleset, "push declined due to repository rule violations")),
        ),
        (classic("approvals: 0"), Some((by_classic, "protected branch hook declined"))),
    ] {
        let hub = branching(&keys);
        let tx = hub.turn("writer");
        let update =
            tx.plan_ref_update(hub.repo, "refs/heads/main", Some(hub.tip("ahead"))).unwrap();
        let found = tx.protection_refusal(hub.repo, &update).unwrap();
        let wanted = wanted.map(|(headline, why)| (format!("{headline}\n\n- {BY_PULL}\n"), why));
        assert_eq!(found.map(|refusal| (refusal.remote, refusal.reason)), wanted, "{keys}");
    }
}

#[test]
fn a_workflow_changes_only_with_the_right_to_unless_another_branch_has_that_text() {
    const WORKFLOW: &str = ".github/workflows/ci.yml";
    let hub = Hub::with(&format!("branches: {{next: {{files: {{{WORKFLOW}: known}}}}}}"));
    for (who, path, text, wanted) in [
        ("writer", WORKFLOW, "new", OK),
        ("no-workflow", WORKFLOW, "new", "Not Found"),
        ("job", WORKFLOW, "new", "Resource not accessible by integration"),
        ("job", WORKFLOW, "known", OK),
        ("job", ".github/dependabot.yml", "new", OK),
    ] {
        assert_eq!(
            said(hub.clone().write(who, "main", path, text)),
            wanted,
            "{who}: {path}, {text}"
        );
    }
}
