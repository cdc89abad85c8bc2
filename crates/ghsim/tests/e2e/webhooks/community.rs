use super::Watched;
use crate::support::{assert_has, json};

#[test]
fn a_discussion_tells_of_its_answer() {
    let hub = Watched::repo("    discussions: [{title: Why, category: Q&A}]");
    let url = hub.sh("gh discussion comment 1 -R acme/app -b Because").ok();
    let made = hub.got_one(
        "discussion_comment.created",
        json!({"discussion": {"number": 1, "comments": 1, "category": {"slug": "q-a"}}, "comment": {"html_url": url}}),
    );
    hub.mutate(
        "markDiscussionCommentAsAnswer",
        json!({"id": made["comment"]["node_id"]}),
        "clientMutationId",
    );
    hub.got_one(
        "discussion.answered",
        json!({"answer": {"body": "Because"}, "discussion": {"answer_html_url": url}}),
    );
}

#[test]
fn only_an_organizations_project_tells_of_its_items() {
    let hub = Watched::repo("    issues: [One]\nprojects: [{title: Plan, items: [acme/app#1]}]");
    hub.sh("gh project create --owner @me --title Mine && gh issue close 1 -R acme/app").ok();
    let [closed, edited] = hub.got(["issues.closed", "projects_v2_item.edited"]);
    assert_has(
        &edited,
        &json!({
            "organization": {"login": "acme"}, "projects_v2_item": {"content_node_id": closed["issue"]["node_id"]},
            "changes": {"field_value": {"field_name": "Status", "from": null, "to": {"name": "Done"}}},
        }),
    );
}

#[test]
fn a_dismissed_alert_is_told_without_its_secret() {
    let hub = Watched::repo("    alerts: {secret_scanning: [{type: key, secret: hunter2}]}");
    hub.patch(
        "/repos/acme/app/secret-scanning/alerts/1",
        json!({"state": "resolved", "resolution": "revoked"}),
    )
    .ok();
    let told = hub.got_one(
        "secret_scanning_alert.resolved",
        json!({"alert": {"number": 1, "resolution": "revoked"}}),
    );
    assert!(!told.to_string().contains("hunter2"));
}
