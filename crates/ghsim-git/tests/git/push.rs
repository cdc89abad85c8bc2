use std::fs;

use ghsim_git::{
    Oid,
    transport::{Backend, Push},
};

use crate::{
    client::Client,
    server::{Repository, Server, packet},
};

fn sample() -> (Server, Client) {
    let server = Server::start(Repository::sample());
    let client = Client::cloning(&server.url);
    (server, client)
}

#[test]
fn refs_are_created_moved_and_deleted() {
    let server = Server::start(Repository::empty());
    let client = Client::cloning(&server.url);
    let text: String = (0..2000).map(|line| format!("line {line}\n")).collect();
    client.commit("file", &text);
    client.run("push origin trunk");

    // A small change to a large file travels as a delta against a blob that the pack lacks.
    let edited = text + "more\n";
    let tip = client.commit("file", &edited);
    client.run("tag --message First v1");
    assert!(client.run("push --progress -o ci.skip origin trunk v1").contains("(delta 1)"));
    assert_eq!(server.repository().objects.file_at(tip, "file").unwrap(), edited.as_bytes());
    assert_eq!(server.repository().push_options, ["ci.skip"]);

    client.run("push origin HEAD:topic/é");
    assert_eq!(server.repository().branch("topic/é"), Some(tip));
    client.run("push origin --delete topic/é");
    assert_eq!(server.repository().branch("topic/é"), None);
    assert_eq!(Client::cloning(&server.url).run("describe"), "v1");
}

#[test]
fn a_push_too_large_for_gits_buffer_follows_a_probe() {
    let (server, client) = sample();
    let mut noise = vec![0; 200_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let tip = client.commit("noise", &noise);
    client.run("-c http.postBuffer=65536 push");
    assert_eq!(server.repository().objects.file_at(tip, "noise").unwrap(), &noise);
}

#[test]
fn a_refusal_is_shown_and_spares_other_refs_unless_the_push_is_atomic() {
    let (server, client) = sample();
    let tip = client.commit("file", "new");
    let shown = client.fail("push --atomic origin HEAD:locked HEAD:free");
    assert!(shown.contains("HEAD -> free (atomic push failure)"), "{shown}");
    assert_eq!(server.repository().branch("free"), None);

    let shown = client.fail("push origin HEAD:locked HEAD:free");
    for line in [
        "remote: error: This branch is locked.",
        "remote: Ask its owner.",
        "! [remote rejected] HEAD -> locked (hook declined)",
    ] {
        assert!(shown.contains(line), "{shown}");
    }
    assert_eq!(server.repository().branch("free"), Some(tip));
}

#[test]
fn a_shallow_clone_pushes_only_where_its_history_is() {
    let server = Server::start(Repository::sample());
    let client = Client::cloning(&format!("--depth=1 {}", server.url));
    let tip = client.commit("file", "new");
    client.run("push");
    assert_eq!(server.repository().objects.log(tip, &[]).unwrap().len(), 4);

    for other in [server.beside(Repository::empty()), Server::start(Repository::empty())] {
        let shown = client.fail(&format!("push {} trunk", other.url));
        assert!(shown.contains("(shallow update not allowed)"), "{shown}");
        assert_eq!(other.repository().objects.iter().len(), 0);
    }
}

#[test]
fn a_malformed_object_is_refused() {
    let (server, client) = sample();
    let tree = client.oid("rev-parse HEAD^{tree}");
    let text = format!("tree {tree}\nauthor Al 1 +0000\ncommitter Al 1 +0000\n\nNo email\n");
    fs::write(client.path("commit"), text).unwrap();
    let bad = client.oid("hash-object -w --literally -t commit commit");
    let shown = client.fail(&format!("push origin {bad}:refs/heads/bad"));
    assert!(shown.contains(&format!("remote: error: object {bad}: missingEmail")), "{shown}");
    assert!(server.repository().objects.get(bad).is_none());
}

#[test]
fn a_command_that_git_would_not_carry_out_is_refused() {
    let mut repository = Repository::sample();
    let before = repository.refs.clone();
    let tip = repository.branch("trunk").unwrap();
    let tree = repository.objects.commit(tip).unwrap().tree;
    let absent: Oid = "1".repeat(40).parse().unwrap();
    let empty = "PACK\0\0\0\x02\0\0\0\0";
    for (new, names, pack, expected) in [
        (absent, &["refs/heads/a"][..], empty, "ng refs/heads/a missing necessary objects"),
        (tree, &["refs/heads/a"], empty, "ng refs/heads/a failed to update ref"),
        (tip, &["refs/heads/a", "refs/heads/a"], empty, "ng refs/heads/a failed to update ref"),
        (tip, &["refs/heads/a..b"], empty, "ng refs/heads/a..b funny refname"),
        (tip, &["HEAD"], empty, "ng HEAD funny refname"),
        (tip, &["refs/heads/a"], "PACK\0\0\0\x02\0\0\0\x01cut", "unpack index-pack failed"),
        (tip, &["refs/heads/a"], "", "unpack index-pack failed"),
    ] {
        let command = |name| packet(&format!("{} {new} {name}\0report-status", Oid::ZERO));
        let request = names.iter().map(command).collect::<String>() + "0000" + pack;
        let report = repository.receive(&Backend::default(), request.as_bytes());
        let report = String::from_utf8(report).unwrap();
        assert!(report.contains(expected), "{report}");
        assert_eq!(repository.refs, before);
    }
}

#[test]
fn a_request_that_is_not_gits_is_an_error() {
    for request in ["", "PACK", "0009hello0000", "0011shallow x y z0000", "0009a b c"] {
        assert!(Push::parse(request.as_bytes()).is_err(), "{request}");
    }
}
