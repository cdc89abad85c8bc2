use super::{APP, numbers, scanned};
use crate::support::{Hub, Ran, Value, json};

const ALERTS: &str = "/repos/acme/app/code-scanning/alerts";

/// One run whose results have these fingerprints.
fn sarif(hashes: &[&str]) -> Value {
    let result = |hash: &&str| {
        json!({
            "ruleId": "xss", "message": {"text": "Tainted"}, "partialFingerprints": {"primaryLocationLineHash": hash},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": "file:///src/a%20b.js"}, "region": {"startLine": 3}}}],
        })
    };
    let rule = json!({"id": "xss", "shortDescription": {"text": "XSS"}, "defaultConfiguration": {"level": "error"},
        "properties": {"security-severity": "7.5", "tags": ["security"]}});
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "Lint", "version": "2", "rules": [rule]}},
        "automationDetails": {"id": "js/1"}, "results": hashes.iter().map(result).collect::<Value>()}]})
}

fn upload(hub: &Hub, branch: &str, sarif: &Value) -> Ran {
    let sha = hub.get(&format!("{APP}/commits/main")).ok()["sha"].take();
    hub.folder.write("out.sarif", sarif.to_string());
    hub.sh(&format!(
        "GH_TOKEN=$GH_SIM_TOKEN_CI gh api {APP}/code-scanning/sarifs -f commit_sha={sha} -f ref=refs/heads/{branch} \
         -f checkout_uri=file:///src -f sarif=\"$(gzip -c out.sarif | base64)\""
    ))
}

#[test]
fn uploads_open_fix_and_reopen_alerts() {
    let hub = scanned("branches: [next]");
    hub.get(ALERTS).refuses(404, "no analysis found");
    let receipt = upload(&hub, "main", &sarif(&["a", "b"])).json();
    let status = hub
        .get(receipt["url"].as_str().unwrap())
        .is(200, json!({"processing_status": "complete", "errors": null}));
    hub.get(&format!("{ALERTS}/1")).is(
        200,
        json!({
            "state": "open", "tool": {"name": "Lint", "version": "2"},
            "rule": {"id": "xss", "severity": "error", "security_severity_level": "high", "description": "XSS", "tags": ["security"]},
            "most_recent_instance": {"ref": "refs/heads/main", "category": "js", "location": {"path": "a b.js", "start_line": 3}},
        }),
    );

    upload(&hub, "main", &sarif(&["b"])).ok();
    upload(&hub, "next", &sarif(&["b", "c"])).ok();
    assert_eq!(numbers(&hub, "code-scanning", "state=fixed"), json!([1]));
    assert_eq!(numbers(&hub, "code-scanning", "ref=next"), json!([3, 2]));
    hub.get(&format!("{ALERTS}/3")).is(200, json!({"state": null}));
    assert_eq!(
        hub.get(&format!("{ALERTS}/2/instances")).each("", "ref"),
        json!(["refs/heads/next", "refs/heads/main"])
    );
    hub.get(&format!("{ALERTS}/1/instances?ref=main")).is(200, json!([{"state": "fixed"}]));
    upload(&hub, "main", &sarif(&["a", "b"])).ok();
    assert_eq!(
        hub.events().join(" ").replace("code_scanning_alert.", "").replace("sarif.", ""),
        "uploaded created created uploaded fixed uploaded appeared_in_branch created uploaded reopened"
    );

    let first = json!({"results_count": 2, "rules_count": 1, "deletable": false, "sarif_id": receipt["id"]});
    let listed = hub.get(status["analyses_url"].as_str().unwrap()).is(200, json!([first]));
    hub.get(listed[0]["url"].as_str().unwrap()).is(200, first);
    let analyses = hub.get(&format!("{APP}/code-scanning/analyses?ref=main&tool_name=Lint"));
    assert_eq!(analyses.each("", "results_count"), json!([2, 1, 2]));
}

#[test]
fn a_bad_upload_is_refused_or_fails() {
    let hub = scanned("");
    upload(&hub, "none", &sarif(&[])).fails_with("ref 'refs/heads/none' not found");
    let sha = hub.get(&format!("{APP}/commits/main")).ok()["sha"].take();
    hub.post(
        &format!("{APP}/code-scanning/sarifs"),
        json!({"commit_sha": sha, "ref": "refs/heads/main", "sarif": "e30="}),
    )
    .status(400);
    assert!(hub.events().is_empty());
    let mut placeless = sarif(&["a"]);
    placeless["runs"][0]["results"][0]["locations"] = json!([]);
    let receipt = upload(&hub, "main", &placeless).json();
    hub.get(receipt["url"].as_str().unwrap())
        .is(200, json!({"processing_status": "failed", "analyses_url": null}));
    hub.get(ALERTS).status(404);
}

#[test]
fn an_upload_is_held_to_githubs_limits() {
    let hub = scanned("");
    let mut tagged = sarif(&["a"]);
    tagged["runs"][0]["tool"]["driver"]["rules"][0]["properties"]["tags"] = json!(vec!["tag"; 21]);
    let receipt = upload(&hub, "main", &tagged).json();
    let why = "rejecting SARIF, as there are more tags per rule than allowed (21 > 20)";
    hub.get(receipt["url"].as_str().unwrap()).is(200, json!({"errors": [why]}));

    // Only the last has a rule with a security severity.
    let mut crowded = sarif(&["a"; 5001]);
    for result in &mut crowded["runs"][0]["results"].as_array_mut().unwrap()[..5000] {
        result["ruleId"] = json!("style");
    }
    upload(&hub, "main", &crowded).ok();
    hub.get(&format!("{ALERTS}?severity=high")).is(200, json!([{"rule": {"id": "xss"}}]));
}

#[test]
fn writers_list_dismiss_and_reopen_alerts() {
    let hub = scanned(
        "alerts:
      code_scanning:
        - {rule: js/xss, severity: high, created: -2d}
        - {rule: style, tool: ESLint, created: -3d, reason: \"won't fix\", by: bob}
        - {rule: js/old, created: -1d, fixed: true}",
    );
    for (query, expected) in [
        ("", json!([3, 1, 2])),
        ("state=open", json!([1])),
        ("state=closed&direction=asc", json!([2, 3])),
        ("tool_name=ESLint", json!([2])),
        ("severity=high", json!([1])),
    ] {
        assert_eq!(numbers(&hub, "code-scanning", query), expected, "{query}");
    }
    hub.user("carol")
        .get(ALERTS)
        .refuses(403, "You are not authorized to read code scanning alerts.");
    hub.anonymous().get(ALERTS).status(401);
    hub.get("/repos/acme/secret/code-scanning/alerts").status(403);

    let (first, bob) = (format!("{ALERTS}/1"), hub.user("bob"));
    let dismissal = json!({"state": "dismissed", "dismissed_reason": "mitigated", "dismissed_comment": "Escaped"});
    bob.patch(&first, json!({"state": "dismissed"})).status(400);
    bob.patch(&format!("{ALERTS}/3"), dismissal.clone()).refuses(400, "Alert is already fixed.");
    let dismissed = bob.patch(&first, dismissal.clone()).is(200, dismissal.clone());
    assert_eq!(dismissed["dismissed_by"]["login"], "bob");
    bob.patch(&first, dismissal).refuses(400, "Alert is already dismissed.");
    bob.patch(&first, json!({"state": "open", "assignees": ["carol"]})).status(422);
    bob.patch(&first, json!({"state": "open", "assignees": ["bob"]})).is(
        200,
        json!({"state": "open", "dismissed_reason": null, "assignees": [{"login": "bob"}]}),
    );
    assert_eq!(
        hub.events().join(" ").replace("code_scanning_alert.", ""),
        "closed_by_user reopened_by_user assigned"
    );
}
