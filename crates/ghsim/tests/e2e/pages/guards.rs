//! Who may see the pages, and that seeing them leaves no trace.

use std::process::Stdio;

use super::{Site, WORLD, cookie, first_line};
use crate::support::{Client, Folder, json};

const PRIVATE: &str = "repos: {acme/app: {private: true, issues: [{title: Top secret}]}}";

#[test]
fn the_link_trades_the_key_for_a_cookie_that_opens_only_the_pages() {
    let site = Site::start(PRIVATE);
    let deep = site.at(&format!("/acme/app/issues?state=open&key={}", site.key));
    let welcome = site.stranger().get(&deep).status(303);
    assert_eq!(welcome.header("location"), "/acme/app/issues?state=open");
    assert!(welcome.header("set-cookie").ends_with("; HttpOnly; SameSite=Lax"));
    let (_, pass) = cookie(&welcome).split_once('=').unwrap();
    assert!(!pass.contains(&site.key));

    let page = site.page("/acme/app/issues");
    assert!(
        page.contains("Top secret") && !page.contains(&site.key) && !page.contains(&site.token)
    );
    site.control().get(&site.at("/acme/app/issues")).status(200);
    site.visitor().get(&site.at("/_sim/state")).status(401);
    site.stranger().bearer(pass).get(&site.at("/_sim/state")).status(401);
    site.visitor().post(&site.at("/repos/acme/app/issues"), json!({"title": "No"})).status(401);

    let slashes = site.stranger().get(&site.at(&format!("//elsewhere.test/?key={}", site.key)));
    assert_eq!(slashes.header("location"), "/elsewhere.test/");
}

#[test]
fn without_the_key_a_browser_learns_nothing() {
    let (site, other) = (Site::start(PRIVATE), Site::start(PRIVATE));
    let name = cookie(&site.stranger().get(&site.link())).split('=').next().unwrap().to_owned();
    let pass = cookie(&other.stranger().get(&other.link())).split('=').nth(1).unwrap().to_owned();
    let locked = site.stranger().get(&site.at("/")).status(401).text();
    assert!(locked.contains("These pages need the key"));
    for browser in [site.stranger(), site.stranger().header("cookie", &format!("{name}={pass}"))] {
        let wrong_key = format!("/?key={}", other.key);
        for path in
            ["/acme/app/issues/1", "/acme/none", "/_ghsim/calls", "/_ghsim/pulse", &wrong_key]
        {
            assert_eq!(browser.get(&site.at(path)).status(401).text(), locked, "{path}");
        }
    }
    assert_eq!(site.control().get(&site.at("/_sim/calls")).ok(), json!([]));

    // A token is not the key, and neither a foreign name nor github.com leads to the pages.
    site.stranger().bearer(&site.token).get(&site.at("/acme/app/issues/1")).status(404);
    site.visitor().get("http://rebound.test/acme/app/issues/1").status(403);
    site.visitor().get("https://github.com/acme/app/issues/1").status(501);
}

#[test]
fn clients_of_the_api_are_not_taken_for_browsers() {
    let site = Site::start(WORLD);
    let like_java = Client::new(&site.url).header("accept", "text/html, image/gif, */*; q=.2");
    assert!(like_java.get(&site.at("/")).ok()["current_user_url"].is_string());
    site.stranger().get(&site.at("/repos/acme/app")).is(200, json!({"name": "app"}));
    site.visitor().bearer(&site.token).get(&site.at("/user")).is(200, json!({"login": "alice"}));
}

#[test]
fn looking_is_no_call_and_changes_nothing() {
    let world = format!(
        "{WORLD}lag: {{mergeable: 1}}\nfaults: [{{match: 'GET /**', status: 502, times: 1}}]"
    );
    let site = Site::start(&world);
    let push = json!({"push": {"pull": 3, "files": {"new.txt": "new"}}});
    site.control().post(&site.at("/_sim/steps"), push).ok();
    let record = || {
        ["state", "calls?world=true"]
            .map(|it| site.control().get(&site.at(&format!("/_sim/{it}"))).text())
    };
    let before = record();
    for path in ["/", "/acme/app/pull/3", "/acme/app/releases/download/v1.0.0/pager.txt"] {
        site.page(path);
    }
    site.visitor().get(&site.at("/favicon.ico")).status(404);
    assert!(record() == before);
    site.api().get("/repos/acme/app/pulls/3").status(502);
    site.api().get("/repos/acme/app/pulls/3").is(200, json!({"mergeable": null}));
}

#[test]
fn a_fork_has_pages_behind_its_own_key() {
    let site = Site::start(PRIVATE);
    let fork = site.control().post(&site.at("/_sim/fork"), json!({})).status(201).json;
    let (url, key) = (fork["url"].as_str().unwrap(), fork["control_key"].as_str().unwrap());
    let browser = Client::new(url).header("accept", "text/html");
    browser.get(&format!("{url}/?key={key}")).status(303);
    browser.get(&format!("{url}/?key={}", site.key)).status(401);
}

#[test]
fn serve_prints_the_link() {
    let ran = Folder::new().sh("ghsim serve --until-stdin-closes").exits(0);
    let last_word = |label| {
        let line = ran.stderr.lines().find(|line| line.contains(label)).unwrap();
        line.rsplit(' ').next().unwrap()
    };
    let link = format!("{}/?key={}", last_word("serving at"), last_word("Control key"));
    assert_eq!(last_word("In a browser"), link);
}

#[test]
fn world_show_opens_a_browser_on_a_world_that_can_only_be_looked_at() {
    let folder = Folder::new();
    let world = format!(
        "{PRIVATE}\ntokens: {{fixed: {{user: octocat, scopes: [repo], value: ghp_fixed}}}}"
    );
    folder.write("world.yaml", world).write("browser", "echo \"$1\" > opened");
    let script = "mkfifo opened; BROWSER='sh browser' ghsim world show world.yaml --web > link &
                  trap 'kill $!; wait $!' EXIT; cat opened; read -r _ || true";
    let mut command = folder.command(script);
    let mut shown = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let link = first_line(&mut shown);
    assert_eq!(folder.read("link").trim(), link);

    let (url, key) = link.split_once("/?key=").unwrap();
    let client = Client::new(url);
    let browser = client.header("cookie", cookie(&client.get(&link)));
    assert!(browser.get(&format!("{url}/acme/app/issues/1")).text().contains("Top secret"));
    client.bearer(key).post(&format!("{url}/_sim/worlds"), json!({})).status(404);
    let write = client.bearer("ghp_fixed").post("/repos/acme/app/issues", json!({"title": "No"}));
    assert!(write.status >= 400 && write.text().contains("only being shown"));
    assert!(shown.wait().unwrap().success());
}
