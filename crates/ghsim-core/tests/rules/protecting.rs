//! Which protection applies to a ref, and who may see or change it.

use ghsim_core::{
    Tx,
    pulls::{Actors, Protection, PullRequestRule, ReviewProtection, RulesetSpec},
};
use ghsim_yaml::Node;

use crate::support::{Hub, OK, classic, ruleset, said};

fn spec(keys: &str) -> RulesetSpec {
    let node = Node::parse("ruleset.yaml", &format!("{{{keys}}}")).unwrap();
    serde_json::from_value(node.to_json()).unwrap()
}

fn effects(tx: &Tx) -> Vec<String> {
    tx.events().iter().map(|event| event.effect().event).collect()
}

#[test]
fn of_classic_rules_the_one_that_names_the_branch_applies_or_else_the_oldest_that_fits() {
    let hub = Hub::with("protection: {'v*': {}, 'v1*': {}, v1: {}, 'qa/**/*': {}, 'old/**': {}}");
    for (branch, pattern) in [
        ("v1", Some("v1")),
        ("v1.2", Some("v*")),
        ("v1/fix", None),
        ("qa/a/b/c", Some("qa/**/*")),
        ("old/a", Some("old/**")),
        ("old/a/b", None),
        ("main", None),
    ] {
        assert_eq!(hub.app().protection_of(branch).map(|rule| &*rule.pattern), pattern, "{branch}");
        assert_eq!(hub.app().is_protected(branch), pattern.is_some(), "{branch}");
    }
}

#[test]
fn every_active_ruleset_applies_that_includes_the_ref_and_does_not_exclude_it() {
    let hub = Hub::with(
        "rulesets: [
           {name: default},
           {name: most, conditions: {ref_name: {include: ['~ALL'], exclude: ['refs/heads/wip/*']}}},
           {name: tags, target: tag},
           {name: trial, enforcement: evaluate},
           {name: unused, enforcement: disabled}]",
    );
    let rows: [(&str, &[&str]); 4] = [
        ("refs/heads/main", &["default", "most"]),
        ("refs/heads/next", &["most"]),
        ("refs/heads/wip/a", &[]),
        ("refs/tags/main", &["tags"]),
    ];
    for (name, wanted) in rows {
        let found: Vec<_> = hub.app().rulesets_on(name).iter().map(|it| &*it.spec.name).collect();
        assert_eq!(found, wanted, "{name}");
    }
}

#[test]
fn an_organizations_ruleset_applies_by_name_and_no_repository_can_drop_it() {
    let hub = Hub::load(
        "
users: [ann]
orgs:
  acme:
    rulesets:
      - {name: all}
      - {name: some, conditions: {repository_name: {include: ['A*'], exclude: [attic]}}}
repos: {acme/app: {}, acme/attic: {}, acme/lib: {}}
",
    );
    let on_main = |name| hub.world.repo_named(name).unwrap().rulesets_on("refs/heads/main");
    assert_eq!(["acme/app", "acme/attic", "acme/lib"].map(|name| on_main(name).len()), [2, 1, 1]);
    let (id, mut tx) = (on_main("acme/app")[0].id, hub.turn("ann"));
    assert_eq!(said(tx.delete_ruleset(hub.repo, id)), "Not Found");
    assert_eq!(said(tx.save_ruleset(hub.repo, Some(id), spec("name: mine"))), "Not Found");
    assert_eq!(said(tx.save_ruleset(hub.repo, None, spec("name: all"))), OK);
}

#[test]
fn a_merged_head_that_may_not_be_deleted_stays() {
    for (settings, stays) in [("", true), ("allow_deletions: true", false)] {
        let keys = format!(
            "settings: {{delete_branch_on_merge: true}}, protection: {{patch-1: {{{settings}}}}}"
        );
        let mut hub = Hub::with_pull(&keys, "");
        hub.act("admin", |tx, repo| tx.merge_pull(repo, 1, Default::default())).unwrap();
        assert_eq!(hub.app().branch("patch-1").is_some(), stays, "{settings}");
    }
}

#[test]
fn only_an_admin_whose_token_may_administer_reads_or_changes_protection() {
    let hub = Hub::with(&format!("{}, {}", classic(""), ruleset("deletion")));
    let rule = hub.app().protection_of("main").unwrap().id;
    let set = hub.app().rulesets_on("refs/heads/main")[0].id;
    for (who, may) in [
        ("admin", true),
        ("butler", true),
        ("maintainer", false),
        ("no-pulls", false),
        ("job", false),
    ] {
        let mut tx = hub.turn(who);
        let found = [
            tx.may_read_protection(hub.app()),
            tx.protect_branch(hub.repo, "next", Protection::default()).is_ok(),
            tx.delete_protection(hub.repo, rule).is_ok(),
            tx.save_ruleset(hub.repo, None, spec("name: new")).is_ok(),
            tx.delete_ruleset(hub.repo, set).is_ok(),
        ];
        assert_eq!(found, [may; 5], "{who}");
        assert_eq!(tx.world.repo(hub.repo).unwrap().is_protected("main"), !may, "{who}");
    }
}

#[test]
fn only_those_who_may_change_a_ruleset_see_who_may_bypass_it() {
    let hub = Hub::load(
        "
users: [owner, admin, writer]
orgs: {acme: {members: {owner: admin}, rulesets: [{name: inherited}]}}
repos: {acme/app: {collaborators: {admin: admin, writer: write}, rulesets: [{name: own}]}}
",
    );
    let rows: [(&str, &[&str]); 3] =
        [("owner", &["inherited", "own"]), ("admin", &["own"]), ("writer", &[])];
    for (who, wanted) in rows {
        let mut rulesets = hub.app().rulesets_on("refs/heads/main");
        rulesets.retain(|ruleset| hub.turn(who).sees_bypass_actors(hub.app(), ruleset));
        let mut found: Vec<_> = rulesets.iter().map(|ruleset| &*ruleset.spec.name).collect();
        found.sort_unstable();
        assert_eq!(found, wanted, "{who}");
    }
}

#[test]
fn required_reviews_without_a_number_mean_one_approval() {
    assert_eq!(ReviewProtection::of_one_approval().rule.required_approving_review_count, 1);
}

#[test]
fn writers_dismiss_reviews_unless_the_protection_names_who_may() {
    let rows: [(&str, &[&str]); 2] = [
        ("approvals: 1", &["admin", "writer", "teammate"]),
        ("dismissal_restrictions: [acme/core]", &["admin", "teammate"]),
    ];
    for (settings, wanted) in rows {
        let hub = Hub::with(&classic(settings));
        let mut found = vec!["admin", "writer", "teammate", "triager"];
        found.retain(|who| hub.turn(who).may_dismiss_reviews(hub.app(), "main"));
        assert_eq!(found, wanted, "{settings}");
    }
}

#[test]
fn saving_changes_a_rule_in_place_and_is_news_only_if_it_differs() {
    let mut hub = Hub::with("");
    let locked = Protection { lock_branch: true, ..Protection::default() };
    let (mut tx, repo) = (hub.turn("admin"), hub.repo);
    let rule = tx.protect_branch(repo, "main", Protection::default()).unwrap();
    let set = tx.save_ruleset(repo, None, spec("name: a")).unwrap();
    assert_eq!(effects(&tx), ["branch_protection_rule.created", "repository_ruleset.created"]);
    hub.world = tx.commit().0;

    let mut tx = hub.turn("admin");
    for _ in 0..2 {
        assert_eq!(tx.save_protection(repo, Some(rule), "next", locked.clone()).unwrap(), rule);
        let changed = spec("name: a, enforcement: disabled");
        assert_eq!(tx.save_ruleset(repo, Some(set), changed).unwrap(), set);
    }
    let saved = tx.world.repo(repo).unwrap().protection_rule(rule).unwrap();
    assert_eq!((&*saved.pattern, &saved.protection, saved.updated), ("next", &locked, tx.now));
    tx.delete_protection(repo, rule).unwrap();
    assert_eq!(
        effects(&tx),
        [
            "branch_protection_rule.edited",
            "repository_ruleset.edited",
            "branch_protection_rule.deleted"
        ]
    );
}

#[test]
fn classic_protection_that_github_would_refuse_is_refused() {
    let hub = Hub::load("{users: [ann], repos: {acme/app: {protection: {main: {}}}, ann/own: {}}}");
    let ann = Actors { users: vec![hub.id("ann")], ..Actors::default() };
    let with = |reviews| Protection { reviews: Some(reviews), ..Protection::default() };
    let approvals = |count| {
        let rule = PullRequestRule { required_approving_review_count: count, ..Default::default() };
        with(ReviewProtection { rule, ..Default::default() })
    };
    let restricted = Protection { restrictions: Some(ann.clone()), ..Protection::default() };
    let dismissers = with(ReviewProtection { dismissers: Some(ann.clone()), ..Default::default() });
    let bypassers = with(ReviewProtection { bypassers: ann, ..Default::default() });
    let only_orgs = "Only organization repositories can have users and team restrictions";
    for (repo, pattern, protection, wanted) in [
        ("acme/app", " ", approvals(1), "Name can't be blank"),
        ("acme/app", "main", approvals(1), "Name already protected: main"),
        ("acme/app", "next", restricted.clone(), OK),
        ("ann/own", "main", approvals(6), OK),
        ("ann/own", "main", approvals(7), "Invalid request.\n\n7 must be less than or equal to 6."),
        ("ann/own", "main", restricted, only_orgs),
        ("ann/own", "main", dismissers, only_orgs),
        ("ann/own", "main", bypassers, only_orgs),
    ] {
        let id = hub.world.repo_named(repo).unwrap().id;
        let found = said(hub.turn("ann").save_protection(id, None, pattern, protection));
        assert_eq!(found, wanted, "{pattern} in {repo}");
    }
}

#[test]
fn a_ruleset_that_github_would_refuse_is_refused() {
    let hub =
        Hub::load("{users: [ann], repos: {acme/app: {rulesets: [{name: old}]}, ann/own: {}}}");
    let on =
        |pattern: &str| format!("name: a, conditions: {{ref_name: {{include: ['{pattern}']}}}}");
    let rule = |kind: &str, parameters: &str| {
        format!("rules: [{{type: {kind}, parameters: {{{parameters}}}}}]")
    };
    let name_rule = |operator: &str| {
        format!(
            "name: a, {}",
            rule("branch_name_pattern", &format!("operator: {operator}, pattern: '('"))
        )
    };
    let queue = |start: &str| format!("{start}, {}", rule("merge_queue", ""));
    let invalid = |kind: &str| format!("Invalid rule '{kind}': Invalid parameters");
    let wildcard = "Invalid rule 'merge_queue': Wildcard ref names are not supported when merge queue is enabled";
    for (repo, keys, wanted) in [
        ("acme/app", "name: ' '".into(), "Name can't be blank"),
        ("acme/app", "name: old".into(), "Name must be unique"),
        ("acme/app", on("main"), "Invalid target patterns: 'main'"),
        ("acme/app", on("refs/tags/v1"), "Invalid target patterns: 'refs/tags/v1'"),
        ("acme/app", name_rule("contains"), OK),
        ("acme/app", name_rule("regex"), &*invalid("branch_name_pattern")),
        (
            "acme/app",
            format!("name: a, {}", rule("pull_request", "allowed_merge_methods: []")),
            &*invalid("pull_request"),
        ),
        ("acme/app", queue(&on("refs/heads/main")), OK),
        ("acme/app", queue(&on("refs/heads/*")), wildcard),
        ("acme/app", queue(&on("~ALL")), wildcard),
        ("acme/app", queue("name: a, target: tag"), &*invalid("merge_queue")),
        ("ann/own", queue("name: a"), &*invalid("merge_queue")),
    ] {
        let id = hub.world.repo_named(repo).unwrap().id;
        assert_eq!(said(hub.turn("ann").save_ruleset(id, None, spec(&keys))), wanted, "{keys}");
    }
}
