use ghsim_git::{DiskError, DiskRepository, Oid};

use crate::{
    client::Client,
    server::{Repository, Server},
    support::RealGit,
};

fn read(client: &Client, folder: &str) -> DiskRepository {
    DiskRepository::read(&client.path(folder)).unwrap()
}

#[test]
fn packed_and_loose_history_is_read_with_its_refs() {
    let client = Client::new();
    client.run("init");
    assert_eq!(read(&client, "").head, None);

    let first = client.commit("file", "one");
    client.run("tag --message First v1");
    client.run("gc");
    client.run(&format!("update-index --add --cacheinfo 160000,{},module", "1".repeat(40)));
    let second = client.commit("file", "two");
    client.run("update-ref refs/remotes/origin/main HEAD");
    for folder in ["", ".git"] {
        let disk = read(&client, folder);
        assert_eq!(Vec::from_iter(disk.refs.keys()), ["refs/heads/main", "refs/tags/v1"]);
        assert_eq!((disk.head, disk.branch.as_deref()), (Some(second), Some("refs/heads/main")));
        assert_eq!(disk.objects.peel(disk.refs["refs/tags/v1"]), first);
        assert_eq!(disk.objects.file_at(first, "file").unwrap(), "one");
    }
}

#[test]
fn a_worktree_has_its_own_head_which_may_be_detached() {
    let client = Client::new();
    client.run("init");
    let first = client.commit("file", "one");
    client.commit("file", "two");
    client.run("worktree add --detach linked HEAD~");
    let disk = read(&client, "linked");
    assert_eq!((disk.head, disk.branch, disk.refs.len()), (Some(first), None, 1));
}

#[test]
fn a_shallow_clone_becomes_a_whole_history() {
    let server = Server::start(Repository::sample());
    let client = Client::cloning(&format!("--depth=2 {}", server.url));
    client.run("worktree add linked");
    for folder in ["", "linked"] {
        let disk = read(&client, folder);
        let head = disk.head.unwrap();
        assert!(disk.shallow);
        assert_eq!(disk.objects.peel(disk.refs["refs/tags/v1"]), head);
        let log = disk.objects.log(head, &[]).unwrap();
        let text = |(oid, _): &(Oid, _)| disk.objects.file_at(*oid, "file").unwrap();
        assert_eq!(log.iter().map(text).collect::<Vec<_>>(), ["three", "two"]);
        assert!(RealGit::holding(&disk.objects).run(&["fsck", "--strict"]).is_some());
    }
}

#[test]
fn what_cannot_be_read_is_explained() {
    let server = Server::start(Repository::sample());
    let client = Client::cloning(&format!("--filter=blob:none {}", server.url));
    std::fs::create_dir(client.path("inner")).unwrap();
    let error = |folder| DiskRepository::read(&client.path(folder)).unwrap_err();
    assert!(matches!(error("absent"), DiskError::NoFolder(_)));
    assert!(matches!(error("inner"), DiskError::NotARepository(_)));
    assert!(error("").to_string().ends_with("clone it again without `--filter`"));
}
