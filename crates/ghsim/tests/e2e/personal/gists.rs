use super::hub;
use crate::support::{assert_has, json};

#[test]
fn gh_takes_a_gist_through_its_life() {
    let hub = hub("");
    hub.folder.write("a.py", "print(1)\n").write("b.txt", "b\n").write("new.py", "print(2)\n");
    let url = hub.sh("gh gist create a.py --desc First").ok();
    let name = url.strip_prefix("https://gist.github.com/alice/").unwrap();
    hub.sh("gh gist list --secret").says(&format!("{name}\tFirst\t1 file\tsecret"));
    assert_eq!(hub.sh("gh gist list --public").ok(), "");

    hub.sh(&format!(
        "gh gist edit {name} --add b.txt; gh gist edit {name} --filename a.py new.py --desc Second
         gh gist rename {name} b.txt c.txt"
    ))
    .ok();
    assert_eq!(hub.sh(&format!("gh gist view {name} --files")).ok(), "a.py\nc.txt");
    hub.sh("gh gist list --filter 'print.2' --include-content").says(name);
    let clone =
        format!("gh gist clone {name} it && cat it/a.py && git -C it rev-list --count HEAD");
    assert_eq!(hub.sh(&clone).ok(), "print(2)\n4");

    hub.sh(&format!("gh gist edit {name} --remove c.txt; gh gist delete {name} --yes")).ok();
    hub.get(&format!("/gists/{name}")).status(404);
    assert_has(
        &json!(hub.effects()[..2]),
        &json!([{"event": "gist.created", "content": {"a.py": "print(1)\n"}}, {"event": "gist.edited"}]),
    );
    assert_eq!(hub.events().last().unwrap(), "gist.deleted");
}

#[test]
fn a_secret_gist_is_unlisted_but_open_to_whoever_knows_its_name() {
    let hub = hub("gists: [{files: {a.txt: open}, public: true}, {files: {a b.txt: hidden}}]");
    assert_eq!(hub.get("/gists").each("", "public"), json!([false, true]));
    assert_eq!(hub.user("bob").get("/users/alice/gists").each("", "public"), json!([true]));
    assert_eq!(hub.anonymous().get("/gists").each("", "public"), json!([true]));
    hub.get("/users/alice").is(200, json!({"public_gists": 1}));

    let secret = hub.get("/gists").ok()[0].take();
    let (url, file) = (secret["url"].as_str().unwrap(), &secret["files"]["a b.txt"]);
    hub.anonymous().get(url).is(200, json!({"files": {"a b.txt": {"content": "hidden"}}}));
    assert_eq!(hub.anonymous().get(file["raw_url"].as_str().unwrap()).text(), "hidden");
    hub.user("bob").patch(url, json!({"description": "Mine"})).status(404);
}

#[test]
fn a_gist_takes_its_own_right_and_some_content() {
    let hub = hub("");
    let gist = |name: &str, content: &str| json!({"files": {name: {"content": content}}});
    hub.user("narrow").post("/gists", gist("a", "a")).status(404);
    hub.user("ci")
        .post("/gists", gist("a", "a"))
        .refuses(403, "Resource not accessible by integration");
    hub.post("/gists", gist("a", " ")).is(422, json!({"errors": [{"code": "missing_field"}]}));
    hub.post("/gists", gist("a/b", "a")).is(422, json!({"errors": [{"code": "invalid"}]}));
    assert_eq!(hub.events(), [""; 0]);

    let made = hub.user("fine").post("/gists", gist("a", "a")).ok();
    hub.patch(made["url"].as_str().unwrap(), json!({"files": {"a": null}})).status(422);
    let push = "cd it && git commit -qm More --allow-empty && git push";
    hub.sh(&format!("git clone -q {} it && {push}", made["git_push_url"]))
        .fails_with("unsupported");
    assert_eq!(hub.take_unsupported(), ["unsupported: a push to a gist"]);
}
