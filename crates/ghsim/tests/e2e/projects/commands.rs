use super::{ROADMAP, board, events, select};
use crate::support::{assert_has, json};

#[test]
fn gh_takes_a_project_through_its_life() {
    let hub = board("[]");
    hub.sh("gh project create --owner acme --title Plan --format json -q .url
            gh project edit 1 --owner acme --title Roadmap -d Short --readme Long --visibility PUBLIC
            gh project link 1 --owner acme -R app && gh project link 1 --owner acme -T core
            gh project mark-template 1 --owner acme
            gh project field-create 1 --owner acme --name Size --data-type SINGLE_SELECT --single-select-options S,L
            gh project field-delete --id $(gh project field-create 1 --owner acme --name X --data-type DATE --format json -q .id)
            gh project item-create 1 --owner acme --title Draft --body Text
            gh project copy 1 --source-owner acme --target-owner @me --title Mine --drafts
            gh project close 1 --owner acme")
        .exits(0)
        .says("https://github.com/orgs/acme/projects/1");
    assert_has(
        &hub.sh("gh project list --owner acme --closed -L 5 --format json").json()["projects"],
        &json!([{"title": "Roadmap", "shortDescription": "Short", "readme": "Long", "public": true, "closed": true}]),
    );
    assert_has(
        &hub.sh("gh project view 1 --owner @me --format json").json(),
        &json!({"url": "https://github.com/users/alice/projects/1", "items": {"totalCount": 1}, "fields": {"totalCount": 11}}),
    );
    hub.sh("gh project view 1 --owner acme").exits(0).says("Size");
    let links = "template repositories {totalCount} teams {totalCount}";
    let linked = |count: u32| json!({"template": count == 1, "repositories": {"totalCount": count}, "teams": {"totalCount": count}});
    assert_eq!(select(&hub, links), linked(1));
    hub.sh(
        "gh project close 1 --owner acme --undo && gh project mark-template 1 --owner acme --undo
            gh project unlink 1 --owner acme -R app && gh project unlink 1 --owner acme -T core",
    )
    .ok();
    assert_eq!(select(&hub, links), linked(0));
    hub.sh("GH_TOKEN=$GH_SIM_TOKEN_BOB gh project delete 1 --owner acme")
        .fails_with("correct permissions");
    hub.sh("gh project delete 1 --owner acme").ok();
    hub.sh("gh project view 1 --owner acme")
        .fails_with("Could not resolve to a ProjectV2 with the number 1.");
    assert_eq!(
        events(&hub),
        "created edited linked linked marked_as_template field.created field.created field.deleted item.created created \
         item.created closed reopened unmarked_as_template unlinked unlinked deleted"
    );
}

#[test]
fn gh_adds_edits_and_removes_items() {
    let hub = board(ROADMAP);
    let script = r#"url=https://github.com/acme/app/issues/2
        project=$(gh project view 1 --owner acme --format json -q .id)
        item=$(gh project item-add 1 --owner acme --url $url --format json -q .id)
        gh project field-list 1 --owner acme -L 20 --format json -q '.fields[] | "\(.name)=\(.id)"' | grep -E '^[A-Za-z]+=' > ids
        . ./ids
        edit() { gh project item-edit --id $item --project-id $project --field-id "$@"; }
        edit $Notes --text Later; edit $Notes --clear; edit $Points --number 1.5; edit $Due --date 2026-12-24
        edit $Status --single-select-option-id f75ad846
        edit $Sprint --iteration-id $(gh api graphql -q '..|.id?|strings' -f query="{node(id: \"$Sprint\") {
            ... on ProjectV2IterationField {configuration {completedIterations {id}}}}}")
        gh project item-edit 1 --owner acme --url $url --field Status --value 'In Progress'
        gh project item-list 1 --owner acme --format json -q '.items[1].id, .items[2].id, .items[2].content.id' > ids
        { read pull; read draft; read text; } < ids
        gh project item-edit --id $text --title Rewrite --body New
        gh project item-archive 1 --owner acme --id $draft; gh project item-archive 1 --owner acme --id $draft --undo
        gh project item-delete 1 --owner acme --id $pull
        gh project item-list 1 --owner acme --field-id $Due
        gh project item-list 1 --owner acme --field Points --query 'status:"In Progress"' -L 5"#;
    hub.sh(script).exits(0).says("1.5");
    assert_has(
        &hub.sh("gh project item-list 1 --owner acme --format json").json()["items"],
        &json!([
            {"title": "Crash", "status": "Todo", "assignees": ["bob"], "labels": ["bug"], "milestone": {"title": "v1"},
             "linked pull requests": ["https://github.com/acme/app/pull/3"], "content": {"type": "Issue", "number": 1}},
            {"content": {"type": "DraftIssue", "title": "Rewrite", "body": "New"}},
            {"title": "Idea", "status": "In Progress", "points": 1.5, "due": "2026-12-24", "sprint": {"title": "One", "duration": 7}},
        ]),
    );
    let edited = &hub.effects()[3];
    assert_eq!(
        (&*edited.repo, &edited.facts["field"], &edited.facts["value"]),
        ("acme/app", &json!("Points"), &json!("1.5"))
    );
}

#[test]
fn gh_puts_issues_and_pull_requests_on_a_board_where_closing_moves_them() {
    let hub = board(ROADMAP);
    let gh = |line: &str| hub.sh(&format!("export GH_REPO=acme/app; {line}"));
    gh("gh issue create -t New -b Text -p Roadmap && gh pr create -H next -t Next -b Text -p Roadmap
        gh issue edit 2 --add-project Roadmap && gh issue edit 4 --remove-project Roadmap
        gh pr edit 5 --remove-project Roadmap && gh pr merge 3 --merge && gh pr edit 5 --add-project Roadmap")
    .ok();
    let done = json!({"projectItems": [{"title": "Roadmap", "status": {"name": "Done", "optionId": "98236657"}}]});
    assert_eq!(gh("gh issue view 1 --json projectItems").json(), done);
    assert_eq!(gh("gh pr view 3 --json projectItems").json(), done);
    gh("gh issue view 1").exits(0).says("Roadmap (Done)");
    let numbers = "--json number -q 'map(.number) | sort | @csv'";
    assert_eq!(
        gh(&format!("gh search issues --include-prs --project acme/1 --repo acme/app {numbers}"))
            .ok(),
        "1,2,3,5"
    );
    assert_eq!(gh(&format!("gh search issues --no-project {numbers}")).ok(), "4");
    let timeline = hub.get("/repos/acme/app/issues/4/timeline").each("", "event");
    assert_eq!(timeline, json!(["added_to_project_v2", "removed_from_project_v2"]));
    gh("gh issue transfer 2 acme/secret && gh issue delete 1 --yes").ok();
    let left = "items(first: 9) {nodes {content {... on Issue {url}}}}";
    assert_has(
        &select(&hub, left)["items"]["nodes"],
        &json!([{}, {}, {"content": {"url": "https://github.com/acme/secret/issues/2"}}, {}]),
    );
}

#[test]
fn a_token_needs_the_scope_or_the_permission() {
    let hub = board(ROADMAP);
    let gh = |token: &str, line: &str| hub.sh(&format!("GH_TOKEN=$GH_SIM_TOKEN_{token} gh {line}"));
    let add = "project item-add 1 --owner acme --url https://github.com/acme/app/issues/2";
    gh("NARROW", add).fails_with("missing required scopes [read:project]");
    gh("READER", add).fails_with("missing required scopes [project]");
    gh("CI", add).fails_with("Could not resolve to a ProjectV2 with the number 1.");
    gh("CAROL", add).fails_with("Could not resolve to a ProjectV2 with the number 1.");
    gh("CI", "issue edit 2 -R acme/app --add-project Roadmap").fails_with("'Roadmap' not found");
    gh("CAROL", "project create --owner acme --title Mine").fails_with("does not have permission");
    gh("NARROW", "issue view 1 -R acme/app").exits(0).says("Crash");
    assert!(hub.events().is_empty());
    gh("BOT", add).ok();
    assert_eq!(hub.effects()[0].actor, "planner[bot]");
}
