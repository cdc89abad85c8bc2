use ghsim::FindingKind;

use crate::support::{Hub, json};

const WORLD: &str = "repos: {acme/app: {labels: [{repeat: 150, name: 'label {{n}}'}]}}";

#[test]
fn a_list_has_thirty_a_page_and_links_by_repository_id() {
    let hub = Hub::new(WORLD);
    let id = hub.get("/repos/acme/app").ok()["id"].clone();
    let url = |page| format!("https://api.github.com/repositories/{id}/labels?page={page}");
    let first = hub.get("/repos/acme/app/labels");
    assert_eq!(
        first.header("link"),
        format!(r#"<{}>; rel="next", <{}>; rel="last""#, url(2), url(5))
    );
    assert_eq!(first.ok().as_array().unwrap().len(), 30);
    assert_eq!(
        hub.get(&url(5)).header("link"),
        format!(r#"<{}>; rel="prev", <{}>; rel="first""#, url(4), url(1))
    );
    hub.get(&url(6)).is(200, json!([]));
    assert_eq!(hub.get("/repos/acme/app/labels?per_page=500").ok().as_array().unwrap().len(), 100);
}

#[test]
fn gh_reads_to_the_last_item_by_either_api() {
    let hub = Hub::new(WORLD);
    assert_eq!(
        hub.sh("gh api --paginate repos/acme/app/labels -q '.[].name' | sort -u | wc -l")
            .ok()
            .trim(),
        "150"
    );
    assert_eq!(hub.sh("gh label list --limit 200 --json name -q length").ok(), "150");
    assert!(hub.findings(FindingKind::UnreadPage).is_empty());
}

#[test]
fn readers_reach_the_last_of_150_alerts_of_each_kind() {
    let hub = Hub::new(
        "repos:
  acme/app:
    alerts:
      code_scanning: [{repeat: 150, rule: 'rule-{{n}}'}]
      dependabot: [{repeat: 150, package: 'package-{{n}}'}]
      secret_scanning: [{repeat: 150, type: 'type_{{n}}'}]",
    );
    for scanner in ["code-scanning", "dependabot", "secret-scanning"] {
        let url = format!("repos/acme/app/{scanner}/alerts");
        let numbers = hub.sh(&format!("gh api --paginate {url} -q '.[].number'")).ok();
        assert!(numbers.lines().eq((1..=150).rev().map(|number| number.to_string())), "{numbers}");
        assert_eq!(hub.get(&format!("/{url}")).ok().as_array().unwrap().len(), 30);
    }
    let query = r#"query($endCursor: String) { repository(owner: "acme", name: "app") {
        vulnerabilityAlerts(first: 100, after: $endCursor) { nodes { number } pageInfo { hasNextPage endCursor } } } }"#;
    let script = format!(
        "gh api graphql --paginate -f query='{query}' -q '..|.number?|numbers' | uniq | wc -l"
    );
    assert_eq!(hub.sh(&script).ok().trim(), "150");
}
