use ghsim_core::identity::{Grant, Resource, Role};
use ghsim_world::Seed;
use serde_json::json;

use crate::support::{app, file, folder, load, open, with_repo};

#[test]
fn the_default_world_is_octocat_and_a_repository_with_a_readme() {
    let seed = Seed::open(None).unwrap();
    let octocat = seed.credential(&seed.setup.viewer).unwrap().1.account;
    assert_eq!(seed.world.account(octocat).login, "octocat");
    assert_eq!(seed.world.role(octocat, app(&seed)), Some(Role::Admin));
    assert_eq!(file(&seed, "main", "README.md").unwrap(), "# app\n");
    assert_eq!(app(&seed).issues.labels.len(), 9);
}

#[test]
fn an_undeclared_author_is_an_outsider_who_can_act() {
    let seed = load(&with_repo("issues: [{author: carol}, {author: 'dependabot[bot]'}]"));
    let carol = seed.credential("carol").unwrap().1.account;
    assert_eq!(seed.world.role(carol, app(&seed)), None);
    let bot = app(&seed).issue(2).unwrap().post.author;
    assert_eq!(seed.world.app_of(bot).unwrap().slug, "dependabot");
}

#[test]
fn a_viewer_may_be_a_token_whose_user_then_owns_things() {
    let seed = load(
        "{viewer: reader, users: [alice, bob], rate_limits: {core: 7}, repos: {acme/app: },
          tokens: {reader: {user: bob, permissions: {pull-requests: READ}}, old: {scopes: 'repo, gist', value: ghp_fixed}}}",
    );
    let (secret, reader) = seed.credential("reader").unwrap();
    assert!(
        secret.starts_with("github_pat_") && matches!(*reader.grant, Grant::FineGrained { .. })
    );
    assert_eq!(seed.world.role(reader.account, app(&seed)), Some(Role::Admin));
    let (secret, old) = seed.credential("old").unwrap();
    assert_eq!(
        (secret, json!(old.grant)),
        ("ghp_fixed", json!({"classic": {"scopes": ["repo", "gist"]}}))
    );
    assert_eq!(seed.world.identities.quotas.limits[&Resource::Core], 7);
}

#[test]
fn given_numbers_are_reserved_first() {
    let seed = load(&with_repo(
        "issues: [a, b, {number: 40, title: c}], pulls: [d, {number: 1, title: e}]",
    ));
    let issues = || app(&seed).issues.by_number.values();
    let titles: Vec<_> = issues().map(|issue| (issue.number, issue.title.as_str())).collect();
    assert_eq!(titles, [(1, "e"), (2, "a"), (3, "b"), (4, "d"), (40, "c")]);
    assert!(issues().map(|issue| issue.post.created).is_sorted());
}

#[test]
fn things_happen_in_the_order_of_their_dates() {
    let seed = load(&with_repo(
        "issues: [{state: CLOSED, labels: [{name: bug, at: -15d}], comments: [{body: late, at: -2d}, later, {body: early, at: -20d}]}]",
    ));
    let (issue, day) =
        (app(&seed).issue(1).unwrap(), |time| seed.world.clock.report(time).to_string());
    let comments: Vec<_> =
        app(&seed).comments_on(issue).map(|comment| comment.post.body.as_str()).collect();
    assert_eq!(comments, ["early", "late", "later"]);
    assert_eq!(day(issue.post.created), "2026-09-17T12:00:00Z");
    assert_eq!(day(issue.timeline[0].at), "2026-09-22T12:00:00Z");
    assert_eq!(day(issue.closed.unwrap().at), "2026-10-05T12:00:00Z");
}

#[test]
fn history_is_files_commits_merged_pulls_branches_and_other_pulls() {
    let seed = load(&with_repo(
        "pulls: [{files: {open: o}}, {state: merged, merge_method: squash, files: {merged: m}}, {state: merged, base: next}],
         branches: {next: {files: {next: n}}, old: v1}, tags: {v1: first, v2: {target: main, message: Two}},
         commits: [{id: first, files: {first: f}}], files: {README.md: r}",
    ));
    let has = |revision, path| file(&seed, revision, path).is_some();
    assert!(has("v1", "first") && has("v1", "README.md") && !has("old", "merged"));
    assert!(has("v2", "merged") && has("next", "merged") && has("next", "pull-3.txt"));
    assert!(has("patch-1", "merged") && has("patch-1", "open") && !has("main", "open"));
}

#[test]
fn a_pull_request_has_its_fork_reviews_threads_and_checks() {
    let seed = load(&with_repo(
        "pulls: [{author: carol, fork: true, draft: yes, body: 'At {{head}}', files: {a.txt: a}, reviewers: [bob],
          checks: {lint: success, test: {status: in_progress}, cover: {app: codecov, conclusion: neutral}},
          statuses: {ci/legacy: pending}, reviews: [{author: alice, state: changes requested}],
          threads: [{path: a.txt, line: 1, resolved: true, comments: [Why, {author: carol, body: Because}]}],
          reactions: {+1: 2, heart: [bob]}}]",
    ));
    let (pull, issue) = (app(&seed).pull(1).unwrap(), app(&seed).issue(1).unwrap());
    assert_eq!(seed.world.repo(pull.head.repo).unwrap().full_name, "carol/app");
    assert_eq!(seed.only_repo().unwrap().full_name, "acme/app");
    assert_eq!(issue.post.body, format!("At {}", pull.head.sha));
    assert_eq!(
        (issue.post.reactions.len(), pull.requested.len(), pull.threads[0].comments.len()),
        (3, 1, 2)
    );
    let outline = json!(seed.outline().repos["acme/app"].issues[&1]);
    assert_eq!(
        outline["checks"],
        json!({"lint": "success", "test": "in_progress", "cover": "neutral", "ci/legacy": "pending"})
    );
    assert_eq!(
        (&outline["state"], &outline["reviews"][0]),
        (&json!("draft"), &json!("alice: changes_requested"))
    );
}

#[test]
fn a_sha_can_stand_anywhere_even_in_a_later_commit() {
    let seed = load(&with_repo(
        "issues: [{body: '{{sha.b}}'}], tags: {v1: '{{sha.b}}'},
         commits: [{id: a, files: {a: a}}, {id: b, files: {b: '{{sha.a}}'}}]",
    ));
    assert_eq!(file(&seed, "v1", "b").unwrap(), seed.setup.shas["a"].to_string());
    assert_eq!(app(&seed).issue(1).unwrap().post.body, app(&seed).head().unwrap().to_string());
}

#[test]
fn ids_and_undated_shas_do_not_depend_on_the_clock() {
    let repos = "repos: {acme/app: {issues: [a], pulls: [{state: merged}, {created: -3d}], tags: {v1: {message: One}}}}";
    let (real, fixed) = (load(repos), load(&format!("now: 2031-01-01\n{repos}")));
    assert_eq!(app(&real).refs, app(&fixed).refs);
    assert_eq!(app(&real).issue(3).unwrap().post.id, app(&fixed).issue(3).unwrap().post.id);
}

#[test]
fn a_scenario_lends_its_world_with_the_first_cell_of_its_matrix() {
    let dir = folder(&[
        ("base/world.yaml", "repos: {x-own: 1, acme/app: {labels: [{from: labels.yaml}], issues: [{number: 1, title: Old}]}}"),
        ("base/labels.yaml", "[bug, {name: docs, color: '#000000'}]"),
        (
            "a.scenario.yaml",
            "matrix: {lang: [fa, ml]}\nworld:\n  extends: base/world.yaml\n  repos:\n    acme/app:
      labels: [{name: bug, color: 123456}]\n      issues: [{number: 1, body: '{{matrix.lang}}'}, New]",
        ),
    ]);
    let repo = &open(&dir, "a.scenario.yaml").outline().repos["acme/app"];
    assert_eq!(json!(repo.labels), json!({"bug": "123456", "docs": "000000"}));
    assert_eq!(
        [&repo.issues[&1].title, &repo.issues[&1].body, &repo.issues[&2].title],
        ["Old", "fa", "New"]
    );
}

#[test]
fn the_examples_of_the_manual_load() {
    for example in crate::support::manual_examples() {
        load(example);
    }
}

#[test]
fn the_files_of_many_merged_pull_requests_are_spread_over_folders() {
    let seed = load(&with_repo("pulls: [{repeat: 101, state: merged}]"));
    assert!(file(&seed, "main", "pull-100.txt").is_some());
    assert!(file(&seed, "main", "more-pulls/1/pull-101.txt").is_some());
}
