use super::{APP, numbers, scanned};
use crate::support::{assert_has, json};

const ALERTS: &str = "/repos/acme/app/dependabot/alerts";
const WORLD: &str = r#"files: {requirements.txt: "Flask==2.0.1\n"}
    alerts:
      dependabot:
        - {package: flask, ecosystem: pip, patched: 2.2.5, severity: medium, cve: CVE-2023-30861, cvss: 7.5, epss: 0.2}
        - {package: left-pad, scope: development, transitive: true, assignees: [bob], reason: not_used}
        - {package: lodash, range: ">= 4.0, < 4.17.21", severity: critical, epss: 0.5, fixed: true}"#;

#[test]
fn alerts_are_filtered_and_paged_by_cursor() {
    let hub = scanned(WORLD);
    for (query, expected) in [
        ("state=open,fixed&direction=asc", json!([1, 3])),
        ("severity=medium&ecosystem=pip&manifest=requirements.txt&has=patch", json!([1])),
        ("scope=development&relationship=transitive&assignee=bob&package=left-pad", json!([2])),
        ("epss_percentage=>0.2", json!([3])),
        ("sort=epss_percentage&classification=general", json!([3, 1, 2])),
    ] {
        assert_eq!(numbers(&hub, "dependabot", query), expected, "{query}");
    }
    let link = |url: &str, relation: &str| {
        let page = hub.get(url);
        let found = page.header("link").split(", ").find(|link| link.contains(relation)).unwrap();
        found[1..found.find('>').unwrap()].to_owned()
    };
    let second = link(&format!("{ALERTS}?per_page=1"), "next");
    assert_eq!(hub.get(&second).each("", "number"), json!([2]));
    assert_eq!(hub.get(&link(&second, "prev")).each("", "number"), json!([3]));
    hub.get(&format!("{ALERTS}?page=2")).status(400);
    hub.user("scoped").get(ALERTS).status(200);
    hub.user("ci").get(ALERTS).refuses(403, "Resource not accessible by integration");
    hub.user("carol").get(ALERTS).status(403);
}

#[test]
fn alerts_are_off_until_an_admin_turns_them_on() {
    let hub = scanned("");
    let switch = format!("{APP}/vulnerability-alerts");
    hub.get(&switch).refuses(404, "Vulnerability alerts are disabled.");
    hub.get(ALERTS).refuses(403, "Dependabot alerts are disabled for this repository.");
    hub.user("bob").put(&switch, json!({})).status(404);
    hub.put(&switch, json!({})).status(204);
    hub.get(&switch).status(204);
    hub.get(ALERTS).is(200, json!([]));
    hub.delete(&switch).status(204);
    assert_eq!(hub.events(), ["vulnerability_alerts.enabled", "vulnerability_alerts.disabled"]);
}

#[test]
fn an_alert_is_dismissed_by_either_api_and_fixed_by_a_push() {
    let hub = scanned(WORLD);
    let query = r#"{repository(owner: "acme", name: "app") {hasVulnerabilityAlertsEnabled
        second: vulnerabilityAlert(number: 2) {dismissReason dismissComment dismissedAt dismisser {login} dependencyScope}
        vulnerabilityAlerts(first: 9, states: OPEN) {nodes {id number state createdAt fixedAt autoDismissedAt repository {name}
            dependencyRelationship vulnerableManifestPath vulnerableManifestFilename vulnerableRequirements
            securityVulnerability {package {name ecosystem} severity vulnerableVersionRange firstPatchedVersion {identifier} updatedAt
                advisory {id ghsaId cveId summary description classification permalink references {url} identifiers {type value}}}
            securityAdvisory {severity cvssSeverities {cvssV3 {score}} epss {percentage} cwes {totalCount} publishedAt withdrawnAt
                vulnerabilities {totalCount}}}}}}"#;
    let repo = hub.data(query, json!({}))["repository"].take();
    let open = &repo["vulnerabilityAlerts"]["nodes"];
    assert_has(
        open,
        &json!([{"vulnerableRequirements": "= 2.0.1", "securityAdvisory": {"severity": "MODERATE"}}]),
    );
    assert_eq!(repo["second"]["dismissReason"], "Vulnerable code is not actually used");
    let input =
        json!({"repositoryVulnerabilityAlertId": open[0]["id"], "dismissReason": "FIX_STARTED"});
    hub.mutate(
        "dismissRepositoryVulnerabilityAlert",
        input,
        "repositoryVulnerabilityAlert {state}",
    );

    let first = format!("{ALERTS}/1");
    hub.get(&first).is(
        200,
        json!({"state": "dismissed", "dismissed_reason": "fix_started", "security_vulnerability": {"vulnerable_version_range": "< 2.2.5"}}),
    );
    hub.patch(&first, json!({"state": "open"}))
        .is(200, json!({"state": "open", "dismissed_at": null}));
    hub.patch(&first, json!({"state": "dismissed"})).status(422);
    for (version, state) in [("2.2.4", "open"), ("2.10", "fixed"), ("1.0", "open")] {
        hub.sim
            .step(&format!(
                "push: {{repo: acme/app, files: {{requirements.txt: flask=={version}}}}}"
            ))
            .unwrap();
        hub.get(&first).is(200, json!({"state": state}));
    }
    hub.patch(&format!("{ALERTS}/3"), json!({"state": "open"})).status(409);
}

#[test]
fn a_review_names_changed_dependencies_and_their_advisories() {
    let hub = scanned(&format!(
        r#"{WORLD}
    branches:
      java: {{files: {{pom.xml: "<project/>"}}}}
      next:
        files:
          requirements.txt: "flask==2.2.5 # safe\n"
          package-lock.json: '{{"packages": {{"": {{}}, "node_modules/lodash": {{"version": "4.17.20", "dev": true}}}}}}'
          go.mod: "module x\nrequire (\n\tgolang.org/x/net v0.1.0 // indirect\n)\n"
          Cargo.lock: "[[package]]\nname = \"own\"\nversion = \"1.0.0\"\n[[package]]\nname = \"hex\"\nversion = \"0.4.3\"\nsource = \"registry\"\n"
          web/package.json: '{{"dependencies": {{"@acme/ui": "^1.0.0"}}}}'
          .github/workflows/ci.yml: "jobs:\n  a:\n    steps:\n      - uses: actions/checkout@v4\n""#
    ));
    let compare = |rest: &str| hub.get(&format!("{APP}/dependency-graph/compare/main...{rest}"));
    let mut urls: Vec<String> =
        serde_json::from_value(compare("next").each("", "package_url")).unwrap();
    urls.sort();
    assert_eq!(
        urls.join(" ").replace("pkg:", ""),
        "cargo/hex@0.4.3 githubactions/actions/checkout@4 golang/golang.org/x/net@0.1.0 npm/%40acme/ui npm/lodash@4.17.20 \
         pypi/flask@2.0.1 pypi/flask@2.2.5"
    );
    compare("next?name=requirements.txt").is(
        200,
        json!([{"change_type": "added", "vulnerabilities": []}, {"change_type": "removed", "vulnerabilities": [{"severity": "moderate"}]}]),
    );
    compare("next?name=package-lock.json")
        .is(200, json!([{"scope": "development", "vulnerabilities": [{"severity": "critical"}]}]));
    compare("java").refuses(501, "unsupported: the dependencies of `pom.xml`");
    hub.take_unsupported();
    hub.get("/repos/acme/secret/dependency-graph/compare/main...main").status(403);
}
