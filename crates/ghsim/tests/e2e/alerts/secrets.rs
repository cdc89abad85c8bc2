use super::{numbers, scanned};
use crate::support::json;

const ALERTS: &str = "/repos/acme/app/secret-scanning/alerts";

#[test]
fn admins_list_resolve_and_assign_alerts() {
    let hub = scanned(
        r#"files: {.env: "A=1\nKEY=hunter2\n"}
    alerts:
      secret_scanning:
        - {type: acme_key, provider: Acme Cloud, secret: hunter2, path: .env, validity: active}
        - {type: other_key, reason: revoked, publicly_leaked: true}"#,
    );
    for (query, expected) in [
        ("after=", json!([2, 1])),
        ("state=open&validity=active&providers=acme_cloud&assignee=none", json!([1])),
        ("resolution=revoked,wont_fix&is_publicly_leaked=true", json!([2])),
        ("exclude_secret_types=acme_key", json!([2])),
        ("is_bypassed=true", json!([])),
    ] {
        assert_eq!(numbers(&hub, "secret-scanning", query), expected, "{query}");
    }
    hub.user("bob").get(ALERTS).status(404);
    hub.get("/repos/acme/secret/secret-scanning/alerts")
        .refuses(404, "Secret scanning is disabled on this repository.");

    let first = format!("{ALERTS}/1");
    let place = json!({"path": ".env", "start_line": 2, "start_column": 5, "end_column": 12});
    hub.get(&first).is(200, json!({"secret": "hunter2", "first_location_detected": place}));
    hub.get(&format!("{first}/locations")).is(200, json!([{"type": "commit", "details": place}]));
    assert!(!hub.get(&format!("{first}?hide_secret=true")).text().contains("hunter2"));

    let resolved =
        json!({"state": "resolved", "resolution": "revoked", "resolution_comment": "Rotated"});
    hub.patch(&first, json!({"state": "resolved"})).status(422);
    hub.patch(&first, resolved.clone()).is(200, resolved.clone());
    hub.patch(&first, resolved).status(400);
    hub.patch(&first, json!({"state": "open", "assignee": "bob", "validity": "inactive"}))
        .is(200, json!({"state": "open", "resolved_by": null, "assigned_to": {"login": "bob"}, "validity": "inactive"}));
    hub.patch(&first, json!({"assignee": null})).is(200, json!({"assigned_to": null}));
    assert_eq!(
        hub.events().join(" ").replace("secret_scanning_alert.", ""),
        "resolved reopened assigned validated unassigned"
    );
}
