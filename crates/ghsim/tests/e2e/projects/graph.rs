use super::{ROADMAP, board, events, select};
use crate::support::{Value, assert_has, json};

#[test]
fn every_field_of_a_project_and_its_items_resolves() {
    let hub = board(ROADMAP);
    let values = "fieldValues(first: 20) {nodes {
        ... on ProjectV2ItemFieldValueCommon {id databaseId createdAt updatedAt creator {login} item {id} field {__typename}}
        ... on ProjectV2ItemFieldTextValue {text} ... on ProjectV2ItemFieldNumberValue {number} ... on ProjectV2ItemFieldDateValue {date}
        ... on ProjectV2ItemFieldSingleSelectValue {name nameHTML optionId color description descriptionHTML}
        ... on ProjectV2ItemFieldMultiSelectValue {value options {name}}
        ... on ProjectV2ItemFieldIterationValue {title titleHTML iterationId startDate duration}
        ... on ProjectV2ItemFieldReviewerValue {reviewers {totalCount}}}}";
    let fields = format!(
        r#"id fullDatabaseId resourcePath closedAt createdAt updatedAt creator {{login}} owner {{id}} viewerCanUpdate viewerCanClose
        viewerCanReopen statusUpdates {{totalCount}}
        status: field(name: "Status") {{... on ProjectV2SingleSelectField {{options(names: ["Done"]) {{id color}}}}}}
        areas: field(name: "Areas") {{... on ProjectV2MultiSelectField {{multiSelectOptions {{name}} isIssueField issueField {{__typename}}}}}}
        sprint: field(name: "Sprint") {{... on ProjectV2IterationField {{databaseId dataType createdAt updatedAt project {{number}}
            configuration {{duration startDay iterations {{title}} completedIterations {{title}}}}}}}}
        items(first: 9) {{nodes {{fullDatabaseId type isArchived createdAt updatedAt creator {{login}} {values}
            content {{... on DraftIssue {{bodyHTML bodyText assignees {{totalCount}} creator {{login}} createdAt updatedAt
                projectV2Items {{totalCount}} projectsV2 {{totalCount}}}}}}}}}}"#
    );
    assert_has(
        &select(&hub, &fields),
        &json!({
            "status": {"options": [{"id": "98236657", "color": "PURPLE"}]},
            "sprint": {"configuration": {"iterations": [{"title": "Two"}, {"title": "Three"}], "completedIterations": [{"title": "One"}]}},
            "items": {"nodes": [
                {"type": "ISSUE", "fieldValues": {"nodes": [
                    {"text": "Crash"}, {}, {"name": "Todo"}, {}, {}, {}, {}, {"text": "Soon"}, {"number": 3.0}, {"date": "2026-11-01"},
                    {"value": "API, CLI"}, {"title": "Two", "startDate": "2026-10-04"},
                ]}},
                {"type": "PULL_REQUEST", "fieldValues": {"nodes": [{"text": "Fix"}, {}, {"reviewers": {"totalCount": 1}}]}},
                {"type": "DRAFT_ISSUE", "content": {"bodyText": "All"}},
            ]},
        }),
    );
    let query = r#"{organization(login: "acme") {viewerCanCreateProjects recentProjects {totalCount}
            team(slug: "core") {projectsV2 {totalCount}} projectsV2(query: "road is:open", minPermissionLevel: ADMIN) {totalCount}}
        repository(owner: "acme", name: "app") {projectV2(number: 1) {title} issue(number: 1) {projectsV2 {totalCount}
            timelineItems(first: 2, itemTypes: [ADDED_TO_PROJECT_V2_EVENT, PROJECT_V2_ITEM_STATUS_CHANGED_EVENT]) {nodes {... on ProjectV2Event {project {title} wasAutomated}
                ... on ProjectV2ItemStatusChangedEvent {previousStatus status}}}}}}"#;
    assert_has(
        &hub.user("bob").data(query, json!({})),
        &json!({
            "organization": {"viewerCanCreateProjects": true, "recentProjects": {"totalCount": 1}, "projectsV2": {"totalCount": 0}},
            "repository": {"issue": {"timelineItems": {"nodes": [{"project": {"title": "Roadmap"}}, {"previousStatus": "", "status": "Todo"}]}}},
        }),
    );
}

#[test]
fn items_are_filtered_as_in_a_view() {
    let hub = board(ROADMAP);
    for (filter, expected) in [
        ("assignee:bob -status:Done", "Crash"),
        ("status:Todo,Done", "Crash,Write docs"),
        ("no:status", "Fix"),
        ("points:>3", "Write docs"),
        ("due:@today..@today+4w sprint:@current areas:cli label:bug repo:acme/app", "Crash"),
        ("is:pr reviewers:bob is:open", "Fix"),
        ("is:draft docs", "Write docs"),
    ] {
        let title =
            r#"fieldValueByName(name: "Title") {... on ProjectV2ItemFieldTextValue {text}}"#;
        let found = select(
            &hub,
            &format!(r#"items(first: 9, query: "{filter}") {{nodes {{title: {title}}}}}"#),
        );
        let titles = found["items"]["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["title"]["text"].as_str().unwrap());
        assert_eq!(titles.collect::<Vec<_>>().join(","), expected, "{filter}");
    }
}

#[test]
fn a_bot_reshapes_a_board() {
    let hub = board(ROADMAP);
    let known = select(
        &hub,
        r#"id items(first: 9) {nodes {id}} status: field(name: "Status") {... on Node {id}}"#,
    );
    let (project, status) = (&known["id"], &known["status"]["id"]);
    let item = |place: usize| &known["items"]["nodes"][place]["id"];
    let issue = hub.get("/repos/acme/app/issues/1").ok()["node_id"].take();
    let again = hub.mutate(
        "addProjectV2ItemById",
        json!({"projectId": project, "contentId": issue}),
        "item {id}",
    );
    assert_eq!(&again["item"]["id"], item(0));

    let set = |value: Value| json!({"projectId": project, "itemId": item(0), "fieldId": status, "value": value});
    for (name, input, why) in [
        (
            "updateProjectV2ItemFieldValue",
            set(json!({"singleSelectOptionId": "Done"})),
            "does not belong to the field",
        ),
        (
            "updateProjectV2ItemFieldValue",
            set(json!({"text": "Done"})),
            "field of type single_select",
        ),
        ("deleteProjectV2Field", json!({"fieldId": status}), "Only custom fields"),
        (
            "createProjectV2Field",
            json!({"projectId": project, "name": "points", "dataType": "TEXT"}),
            "already been taken",
        ),
    ] {
        assert!(hub.refusal(name, input).contains(why), "{why}");
    }

    let option =
        |id: Option<&str>, name| json!({"id": id, "name": name, "color": "RED", "description": ""});
    let options = json!({"fieldId": status, "singleSelectOptions": [option(Some("98236657"), "Shipped"), option(None, "Todo")]});
    hub.mutate("updateProjectV2Field", options, "clientMutationId");
    let repo = hub.get("/repos/acme/app").ok()["node_id"].take();
    hub.mutate(
        "convertProjectV2DraftIssueItemToIssue",
        json!({"itemId": item(2), "repositoryId": repo}),
        "item {type}",
    );
    let fields = r#"items(first: 2) {nodes {content {... on Issue {number}}
        status: fieldValueByName(name: "Status") {... on ProjectV2ItemFieldSingleSelectValue {name}}}}"#;
    assert_eq!(
        hub.mutate(
            "updateProjectV2ItemPosition",
            json!({"projectId": project, "itemId": item(2)}),
            fields
        )["items"]["nodes"],
        json!([{"content": {"number": 4}, "status": {"name": "Shipped"}}, {"content": {"number": 1}, "status": null}])
    );
    assert_eq!(events(&hub), "field.edited issues.opened item.converted item.reordered");

    let carol = json!([{"userId": hub.get("/users/carol").ok()["node_id"], "role": "READER"}]);
    hub.mutate(
        "updateProjectV2Collaborators",
        json!({"projectId": project, "collaborators": carol}),
        "collaborators {totalCount}",
    );
    assert_eq!(
        select(
            &hub.user("carol"),
            "viewerCanUpdate items(first: 9, archivedStates: ARCHIVED) {nodes {type content {__typename}}}"
        ),
        json!({"viewerCanUpdate": false, "items": {"nodes": [{"type": "REDACTED", "content": null}]}})
    );
}

#[test]
fn a_bad_project_names_its_fault() {
    for (keys, fault) in [
        ("items: [acme/app#9]", "there is no issue `acme/app#9`"),
        ("items: [{draft: D, fields: {Status: Don}}]", "did you mean `Done`"),
        (
            "fields: [{name: N, type: number}], items: [{draft: D, fields: {N: many}}]",
            "`many` is not a number",
        ),
        ("fields: [{name: S, type: single_select}]", "from 1 to 50 options"),
    ] {
        let world = format!("repos: {{acme/app: {{}}}}\nprojects: [{{title: P, {keys}}}]");
        let error = ghsim::Sim::builder().start(&world).err().unwrap().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
