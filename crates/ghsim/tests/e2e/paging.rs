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
