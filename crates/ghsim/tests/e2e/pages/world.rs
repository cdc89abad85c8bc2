//! What a world's pages show.

use std::collections::BTreeSet;

use super::{Site, WORLD, in_browser};
use crate::support::{Value, json};

fn html_urls(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| html_urls(item, found)),
        Value::Object(map) => {
            found.extend(map.get("html_url").and_then(Value::as_str).map(str::to_owned));
            map.values().for_each(|item| html_urls(item, found));
        }
        _ => {}
    }
}

#[test]
fn every_html_url_leads_to_a_page_and_its_fragment() {
    let site = Site::start(WORLD);
    site.open_issue("Slow on long lists");
    let read = |path: &str| site.api().get(&site.at(&format!("/repos/acme/app{path}"))).ok();
    site.api().post("/repos/acme/app/commits/main/comments", json!({"body": "Nice"})).status(201);
    let lists = "/issues?state=all /issues/comments /pulls?state=all /pulls/3/reviews /pulls/3/comments \
                 /commits /comments /compare/main...fix/last-page /contents /contents/docs /releases \
                 /milestones /actions/runs /actions/workflows /commits/fix/last-page/check-runs";
    let mut urls = BTreeSet::new();
    lists.split_whitespace().for_each(|path| html_urls(&read(path), &mut urls));
    html_urls(&site.api().get(&site.at("/orgs/acme/teams")).ok(), &mut urls);
    let query = r#"{repository(owner: "acme", name: "docs") {
        discussion(number: 1) {html_url: url comments(first: 1) {nodes {html_url: url}}}}}"#;
    html_urls(&site.api().post(&site.at("/graphql"), json!({"query": query})).ok(), &mut urls);
    assert!(urls.iter().any(|url| url.contains("#discussioncomment-")), "{urls:#?}");
    assert!(urls.len() > 35, "{urls:#?}");

    let mut wrong = Vec::new();
    for url in &urls {
        let (address, fragment) = url.split_once('#').unwrap_or((url, "main"));
        let answer = site.visitor().get(address);
        if answer.status != 200 || !answer.text().contains(&format!(" id=\"{fragment}\"")) {
            wrong.push(url);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_link_of_every_page_leads_somewhere() {
    let site = Site::start(WORLD);
    site.open_issue("Slow on long lists");
    let visitor = site.visitor();
    let (mut seen, mut due) = (BTreeSet::new(), vec![("/".to_owned(), String::new())]);
    while let Some((path, from)) = due.pop() {
        let answer = visitor.get(&site.at(&path));
        assert!(matches!(answer.status, 200 | 303), "{path} on {from} is {}", answer.status);
        let page = answer.text();
        let links = page.split(" href=\"").skip(1).filter_map(|rest| rest.split(['"', '#']).next());
        let moved = answer.headers.get("location").map(|to| to.to_str().unwrap());
        for link in links.chain(moved).filter(|link| link.starts_with('/')) {
            let link = link.replace("&amp;", "&");
            if seen.insert(link.clone()) {
                due.push((link, path.clone()));
            }
        }
    }
    assert!(seen.len() > 100, "{seen:#?}");
}

#[test]
fn pages_show_what_the_world_holds() {
    let site = Site::start(WORLD);
    let pages: [(&str, &[&str]); 8] = [
        (
            "/acme/docs/discussions/1",
            &[">answered<", "replied", "href=\"/acme/docs/discussions/2\">#2"],
        ),
        ("/acme/docs/discussions/2", &["Thirty", "1 vote<", "width:100%"]),
        ("/acme/app", &["<h1>Pager</h1>", "href=\"/acme/app/blob/main/src/pager.py\">the source"]),
        (
            "/acme/app/issues/1",
            &[
                "<strong>31 items</strong>",
                "<details><summary>How this was decided</summary>",
                "<a href=\"/acme/app/issues/2\">#2</a>.",
                "&lt;!-- triage:v2 --&gt;",
                "lease <code>run-7</code>",
                "20 days ago",
            ],
        ),
        ("/acme/app/issues?state=closed&q=EMPTY", &["Empty lists give an empty page"]),
        (
            "/acme/app/pull/3",
            &["Merging is blocked", "requested changes", "It never ends.", "94% of lines"],
        ),
        ("/acme/app/pull/4", &["Merged", "merged this as"]),
        ("/acme/app/pull/3.diff", &["+    while start < len(items):"]),
    ];
    for (path, texts) in pages {
        let page = site.page(path);
        texts.iter().for_each(|text| assert!(page.contains(text), "{text} is not in {path}"));
    }
    assert!(!site.page("/acme/app/issues?q=nothing").contains("The last page is missing"));

    let files = site.page("/acme/app/pull/3/files");
    let place = |text| files.find(text).unwrap();
    assert!(
        place("while start &lt; len") < place("What if") && place("What if") < place("yield items")
    );
}

#[test]
fn long_lists_come_in_pages_and_odd_addresses_are_answered() {
    let site = Site::start(
        "repos: {acme/app: {issues: [{repeat: 51, title: 'Issue {{n}}.'}]}, acme/bare: {files: {}}}",
    );
    let first = site.page("/acme/app/issues");
    assert!(first.contains("Issue 2.") && !first.contains("Issue 1.") && first.contains("?page=2"));
    assert!(site.page("/acme/app/issues?page=2").contains("Issue 1."));
    (0..101).for_each(|_| drop(site.api().get("/user")));
    let newest = site.page("/_ghsim/calls");
    assert!(
        newest.contains("\"call-2\"")
            && !newest.contains("\"call-1\"")
            && newest.contains("before=2")
    );
    assert!(site.page("/_ghsim/calls?before=2").contains("\"call-1\""));
    assert!(!site.page("/_ghsim/calls?show=effects").contains("\"call-101\""));
    assert!(site.page("/acme/bare").contains("This repository is empty"));

    for path in [
        "/acme/app/issues?page=18446744073709551615",
        "/acme/app/issues?page=0",
        "/_ghsim/calls?before=0",
    ] {
        site.page(path);
    }
    let missing = "/%ff/%00 /acme/app/issues/99999999999 /acme/app/issues/1/files /acme/app/tree/none \
                   /acme/app/blob/main/../.. /acme/app/compare/... /acme/app/commit/zz /acme/bare/commits \
                   /acme/app/releases/download /acme/app/runs/1 /acme/app/settings";
    for path in missing.split_whitespace() {
        assert_eq!(site.visitor().get(&site.at(path)).status, 404, "{path}");
    }
}

#[test]
fn pages_are_accessible_self_contained_and_live_in_a_browser() {
    let site = Site::start(WORLD);
    site.open_issue("Slow on long lists");
    site.api().patch("/repos/acme/app/issues/6", json!({"colour": "red"})).ok();
    site.api().get("/repos/acme/app/issues/404").status(404);
    let input = json!({"link": site.link(), "token": site.token, "key": site.key});
    in_browser(&site.folder, "world", input);
}

#[test]
fn users_text_stays_text_in_a_worlds_pages() {
    let text = r#""'></title></details></div><img data-planted src=x onerror=alert(1)><script data-planted>alert(1)</script>"#;
    let short = r#""><i data-planted>"#;
    let body = format!(
        "{text}\n\n[a](javascript:alert(1)) ![{short}](https://pictures.test/a.png) ![b](javascript:alert(1)) \
         <b data-planted onclick=alert(1)> <details>\n\n<!-- {text} -->\n\n```{short}\n{text}\n```\n\n\
         - <details><summary>open\n\n</details></details></summary> @alice{short} #1{short}\n\n<!-- {short}"
    );
    let file = format!("{short}.md");
    let check =
        json!({"conclusion": "failure", "log": format!("##[error]{text}\n\u{1b}[31m{text}")});
    let by_app = json!({"app": "cov", "conclusion": "success", "title": text, "summary": body, "details_url": "javascript:alert(1)"});
    let world = json!({
        "users": {"alice": {"name": text, "bio": text}},
        "apps": {"cov": {"installed": ["acme"]}},
        "repos": {"acme/app": {
            "description": text,
            "files": {"README.md": body, &file: body, "page.html": text},
            "commits": [{"message": format!("{text}\n\n{text}"), "files": {"a.txt": text}}],
            "labels": [{"name": short, "description": short}],
            "discussions": [{"number": 9, "title": text, "body": body, "poll": {"question": text, "options": {short: [], "No": []}}}],
            "milestones": [{"title": text, "description": body}],
            "releases": [{"tag": "v1", "target": "main", "name": text, "body": body}],
            "issues": [{"title": text, "body": body, "labels": [short], "comments": [{"body": body, "minimized": "spam"}]}],
            "pulls": [{
                "title": text, "head": "\"><i>", "files": {&file: text},
                "checks": {short: check, "cov": by_app},
                "statuses": {short: {"state": "success", "description": text}},
                "threads": [{"path": file, "line": 1, "comments": [body]}],
            }],
        }},
    });
    let site = Site::start(&world.to_string());
    site.api()
        .post("/repos/acme/app/issues/1/comments", json!({"body": text, short: text}))
        .status(201);
    in_browser(&site.folder, "planted", json!({"link": site.link()}));
}
