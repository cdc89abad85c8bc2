use std::{fs, thread};

use ghsim_git::transport::{Backend, Error, Protocol};

use crate::{
    client::Client,
    server::{Repository, Server, packet},
};

const PROTOCOLS: [&str; 2] = ["-c protocol.version=0", "-c protocol.version=2"];

#[test]
fn a_clone_gets_all_and_a_pull_what_is_new() {
    for protocol in PROTOCOLS {
        let server = Server::start(Repository::sample());
        let client = Client::cloning(&format!("{protocol} {}", server.url));
        assert_eq!(client.run("branch --show-current"), "trunk");
        assert_eq!(client.run("describe"), "v1");
        let tip = server.repository().branch("trunk").unwrap();
        assert!(client.run("ls-remote origin").contains(&format!("{tip}\trefs/tags/v1^{{}}")));

        let new = server.repository().commit("four");
        client.run("pull");
        assert_eq!(client.oid("rev-parse HEAD"), new);
        assert_eq!(client.run("fsck --strict"), "");
    }
}

#[test]
fn an_empty_repository_clones_with_its_default_branch() {
    let server = Server::start(Repository::empty());
    assert_eq!(Client::cloning(&server.url).run("branch --show-current"), "trunk");
    assert_eq!(Client::new().run(&format!("{} ls-remote {}", PROTOCOLS[0], server.url)), "");
}

#[test]
fn a_shallow_clone_can_be_deepened() {
    for protocol in PROTOCOLS {
        let server = Server::start(Repository::sample());
        let client = Client::cloning(&format!("{protocol} --depth=1 {}", server.url));
        assert_eq!(client.run("rev-list --count HEAD"), "1");
        client.run("fetch --deepen=1");
        assert_eq!(client.run("rev-list --count HEAD"), "2");
        client.run("fetch --unshallow");
        assert_eq!(client.run("rev-list --count HEAD"), "3");
    }
}

#[test]
fn a_partial_clone_gets_its_blobs_on_demand() {
    for protocol in PROTOCOLS {
        let server = Server::start(Repository::sample());
        let client = Client::cloning(&format!("{protocol} --filter=blob:none {}", server.url));
        assert_eq!(client.run("rev-list --objects --missing=print HEAD").matches('?').count(), 2);
        assert_eq!(client.run("show HEAD~2:file"), "one");
    }
}

#[test]
fn a_commit_is_fetched_by_sha_but_only_from_the_fork_that_holds_it() {
    for protocol in PROTOCOLS {
        let original = Server::start(Repository::sample());
        let mut diverged = original.repository().clone();
        let unnamed = diverged.commit("four");
        diverged.refs = original.repository().refs.clone();
        let fork = original.beside(diverged);

        let client = Client::new();
        client.run("init");
        client.run(&format!("{protocol} fetch --depth=1 {} {unnamed}", fork.url));
        assert_eq!(client.run("show FETCH_HEAD:file"), "four");

        let client = Client::cloning(&format!("{protocol} {}", original.url));
        let refusal = client.fail(&format!("fetch origin {unnamed}"));
        assert!(refusal.contains(&format!("not our ref {unnamed}")), "{refusal}");
    }
}

#[test]
fn clones_run_beside_each_other_while_the_repository_grows() {
    let server = Server::start(Repository::sample());
    thread::scope(|scope| {
        for index in 0..4 {
            let server = &server;
            scope.spawn(move || {
                let own = server.repository().commit(&index.to_string());
                Client::cloning(&server.url).run(&format!("merge-base --is-ancestor {own} HEAD"));
            });
        }
    });
}

#[test]
fn the_folder_is_made_by_the_first_fetch_and_removed_on_drop() {
    let parent = tempfile::tempdir().unwrap();
    let folders =
        || -> Vec<_> { fs::read_dir(&parent).unwrap().map(|e| e.unwrap().path()).collect() };
    let repository = Repository::sample();
    let backend = Backend::inside(parent.path());
    let ask = |request: &str| {
        backend.fetch(Protocol::V2, &repository.objects, &repository.refs, request.as_bytes())
    };
    ask(&(packet("command=ls-refs") + "0000")).unwrap();
    assert!(folders().is_empty());

    let want = packet(&format!("want {}", repository.branch("trunk").unwrap()));
    let request = packet("command=fetch") + "0001" + &want + &packet("done") + "0000";
    for _ in 0..2 {
        assert!(ask(&request).unwrap().starts_with(b"000dpackfile\n"));
    }
    let files = fs::read_dir(folders()[0].join("objects/pack")).unwrap();
    let packs = files.filter(|file| file.as_ref().unwrap().path().extension().unwrap() == "pack");
    assert_eq!(packs.count(), 1);

    fs::remove_dir_all(&folders()[0]).unwrap();
    assert!(ask(&request).unwrap().starts_with(b"000dpackfile\n"));
    drop(backend);
    assert!(folders().is_empty());
}

#[test]
fn a_request_that_is_not_gits_is_an_error() {
    let Repository { objects, refs, .. } = Repository::sample();
    let backend = Backend::default();
    let ask = |request: &str| backend.fetch(Protocol::V2, &objects, &refs, request.as_bytes());
    let fetch = packet("command=fetch") + "0001";
    let (unknown, bad_want) = (packet("command=dance") + "0000", fetch.clone() + "000awant x0000");
    for request in ["", "hello", "0003", "00ffshort", &unknown, &bad_want] {
        assert!(matches!(ask(request), Err(Error::BadRequest(_))), "{request}");
    }
    assert_eq!(ask("0000").unwrap(), b"");
    assert!(ask(&(fetch + &packet("dance") + "0000")).unwrap()[4..].starts_with(b"ERR "));
}
