use super::*;

const RULESETS: &str = "/repos/acme/app/rulesets";
const PUSH: &str = "git commit -q --allow-empty -m More && git push -q";

#[test]
fn a_ruleset_binds_admins_too_and_only_whom_it_lists_may_bypass_it() {
    let hub = hub(
        "rulesets:
  - name: main
    bypass_actors: [helper, {name: acme/core, bypass_mode: pull_request}]
    rules: [deletion, {type: pull_request, parameters: {required_approving_review_count: 2, allowed_merge_methods: [squash]}}]
pulls: [{author: bob}]",
    );
    in_clone(&hub, "alice", PUSH)
        .says("remote: error: GH013: Repository rule violations found for refs/heads/main.")
        .says("remote: - Changes must be made through a pull request.")
        .fails_with("(push declined due to repository rule violations)");
    in_clone(&hub, "dave", PUSH).fails_with("GH013");
    in_clone(&hub, "bot", PUSH).ok();

    assert_eq!(merge_state(&hub, 1), "BLOCKED");
    hub.put(&url(1, "/merge"), json!({})).refuses(
        405,
        "Repository rule violations found\n\nAt least 2 approving reviews are required by reviewers with write access.\n\n\
         Merge commits are not allowed on this repository.\n\n",
    );
    hub.user("dave").put(&url(1, "/merge"), json!({})).ok();
}

#[test]
fn rulesets_guard_tags_names_and_messages_while_they_are_active() {
    let hub = hub(r#"tags: [v1]
rulesets:
  - {name: tags, target: tag, rules: [creation, update, deletion]}
  - {name: off, enforcement: evaluate, rules: [update]}
  - name: style
    conditions: {ref_name: {include: [~ALL], exclude: ["refs/heads/wip/**/*"]}}
    rules:
      - {type: commit_message_pattern, parameters: {operator: regex, pattern: "^(fix|feat): "}}
      - {type: branch_name_pattern, parameters: {operator: contains, pattern: tmp, negate: true}}"#);
    in_clone(&hub, "alice", "git push -q origin HEAD:refs/tags/v2")
        .fails_with("Cannot create ref due to creations being restricted.");
    in_clone(&hub, "alice", "git push -q origin :v1").fails_with("Cannot delete this tag");
    in_clone(&hub, "alice", "git push -q origin HEAD:tmp")
        .fails_with("Branch name must not contain a matching pattern: tmp");
    in_clone(&hub, "alice", PUSH)
        .fails_with("Commit message must match a given regex pattern: ^(fix|feat): ");
    in_clone(&hub, "alice", &format!("{PUSH} origin HEAD:wip/a/b")).ok();
    in_clone(&hub, "alice", "git commit -q --allow-empty -m 'fix: it' && git push -q").ok();
}

#[test]
fn rulesets_are_written_by_rest_and_read_by_every_door() {
    let hub = hub("");
    let checks = json!({"strict_required_status_checks_policy": true, "required_status_checks": [{"context": "test"}]});
    let body = json!({
        "name": "main", "enforcement": "active",
        "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
        "bypass_actors": [{"actor_type": "RepositoryRole", "actor_id": 5}],
        "rules": [{"type": "non_fast_forward"}, {"type": "pull_request"}, {"type": "required_status_checks", "parameters": checks}],
    });
    hub.user("bob").post(RULESETS, body.clone()).status(404);
    let id = hub.post(RULESETS, body.clone()).is(201, json!({"current_user_can_bypass": "always"}))
        ["id"]
        .take();
    hub.post(RULESETS, body).is(422, json!({"errors": ["Name must be unique"]}));
    let own = format!("{RULESETS}/{id}");
    let seen = hub.user("bob").get(&own).is(200, json!({"current_user_can_bypass": "never"}));
    assert!(seen.get("bypass_actors").is_none());
    hub.get(&format!("{RULESETS}?targets=tag")).is(200, json!([]));
    hub.get(&format!("{RULESETS}?includes_parents=false")).is(200, json!([{"name": "main"}]));
    let rules = || hub.anonymous().get("/repos/acme/app/rules/branches/main").each("", "type");
    assert_eq!(rules(), json!(["non_fast_forward", "pull_request", "required_status_checks"]));
    hub.get("/repos/acme/app/branches/main/protection").refuses(404, "Branch not protected");

    hub.sh(&format!("gh ruleset list && gh ruleset view {id} && gh ruleset check main"))
        .says("3 rules apply")
        .ok();
    let found = repository(
        &hub,
        &format!(
            r#"ruleset(databaseId: {id}) {{ id createdAt updatedAt conditions {{ refName {{ include exclude }} }} }}
           ref(qualifiedName: "main") {{ rules(first: 1, orderBy: {{field: TYPE, direction: DESC}}) {{ nodes {{ type repositoryRuleset {{ name }}
             parameters {{ ... on RequiredStatusChecksParameters {{ requiredStatusChecks {{ context }} }} }} }} }} }}"#
        ),
    );
    assert_eq!(found["ruleset"]["conditions"]["refName"]["include"], json!(["~DEFAULT_BRANCH"]));
    assert_eq!(
        found["ref"]["rules"]["nodes"][0]["parameters"],
        json!({"requiredStatusChecks": [{"context": "test"}]})
    );

    hub.put(&own, json!({"rules": [{"type": "required_signatures"}]})).status(501);
    assert_eq!(hub.take_unsupported().len(), 1);
    hub.put(&own, json!({"enforcement": "disabled"})).is(200, json!({"name": "main"}));
    assert_eq!(rules(), json!([]));
    hub.delete(&own).status(204);
    assert_eq!(
        hub.events(),
        ["created", "edited", "deleted"].map(|action| format!("repository_ruleset.{action}"))
    );
}

#[test]
fn an_organizations_ruleset_binds_the_repositories_that_it_names() {
    let rules =
        "rulesets: [{name: all, rules: [deletion], bypass_actors: [admin, helper]}], teams:";
    let hub = Hub::new(&world("").replace("teams:", rules));
    let conditions = json!({"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}, "repository_name": {"include": ["a*"], "exclude": []}});
    let body = json!({"name": "reviews", "enforcement": "active", "conditions": conditions, "rules": [{"type": "pull_request"}]});
    hub.user("bob").post("/orgs/acme/rulesets", body.clone()).status(404);
    let id = hub.post("/orgs/acme/rulesets", body).is(201, json!({"source_type": "Organization"}))
        ["id"]
        .take();
    let own = format!("/orgs/acme/rulesets/{id}");
    in_clone(&hub, "alice", PUSH).fails_with("GH013");
    assert_eq!(hub.get("/orgs/acme/rulesets").each("", "name"), json!(["all", "reviews"]));
    hub.get(&format!("{RULESETS}?includes_parents=false")).is(200, json!([]));
    hub.delete(&format!("{RULESETS}/{id}")).status(404);
    hub.sh("gh ruleset list -o acme -L 5").says("reviews\tacme (org)").ok();
    hub.sh(&format!("gh ruleset view {id} -o acme")).says("repository_name").ok();
    hub.sh(&format!("gh ruleset list && gh ruleset view {id} && gh ruleset check --default"))
        .says("2 rules apply")
        .ok();
    assert_eq!(hub.sh("gh ruleset list --parents=false").ok(), "");
    let found = repository(&hub, "rulesets(first: 1) { nodes { rules(first: 1) { nodes { id } } conditions { repositoryName { include exclude protected } }
        bypassActors(first: 5) { nodes { id bypassMode deployKey organizationAdmin enterpriseOwner enterpriseRole enterpriseRoleDatabaseId
            repositoryRoleName repositoryRoleDatabaseId repositoryRuleset { name } actor { ... on App { slug } } } } } }");
    assert_has(
        &found["rulesets"]["nodes"][0]["bypassActors"]["nodes"],
        &json!([{"repositoryRoleName": "admin"}, {"actor": {"slug": "helper"}}]),
    );

    hub.patch("/repos/acme/app", json!({"name": "web"})).ok();
    let rules = || hub.get("/repos/acme/web/rules/branches/main").each("", "type");
    assert_eq!(rules(), json!(["deletion"]));
    hub.put(&own, json!({"conditions": {"ref_name": {"include": ["~ALL"]}, "repository_name": {"include": ["~ALL"]}}})).ok();
    assert_eq!(rules(), json!(["deletion", "pull_request"]));
    hub.delete(&own).status(204);
    assert_eq!(rules(), json!(["deletion"]));
}

#[test]
fn a_merge_is_held_to_the_rules_on_commit_messages() {
    let hub = hub(r#"pulls: [{title: Tidy, author: bob}]
rulesets:
  - name: style
    rules: [{type: commit_message_pattern, parameters: {operator: starts_with, pattern: "fix: "}}]"#);
    let merge = |method: &str| {
        hub.put(&url(1, "/merge"), json!({"merge_method": method, "commit_title": "fix: it"}))
    };
    let refusal = "Repository rule violations found\n\nCommit message must start with a matching pattern: fix: \n\n";
    merge("merge").refuses(405, refusal);
    merge("rebase").refuses(405, refusal);
    hub.put(&url(1, "/merge"), json!({"merge_method": "squash"})).refuses(405, refusal);
    merge("squash").ok();
}

#[test]
fn a_repositorys_admin_does_not_learn_who_may_bypass_the_organizations_ruleset() {
    let rules = "rulesets: [{name: all, rules: [deletion], bypass_actors: [helper]}], teams:";
    let hub = Hub::new(&world("").replace("teams:", rules).replace("bob: write", "bob: admin"));
    let own = format!("{RULESETS}/{}", hub.get(RULESETS).ok()[0]["id"]);
    assert!(hub.get(&own).ok().get("bypass_actors").is_some());
    assert!(hub.user("bob").get(&own).ok().get("bypass_actors").is_none());
    let found = repository(
        &hub.user("bob"),
        "rulesets(first: 1) { nodes { bypassActors(first: 1) { totalCount } } }",
    );
    assert_eq!(found["rulesets"]["nodes"][0]["bypassActors"]["totalCount"], 0);
}
