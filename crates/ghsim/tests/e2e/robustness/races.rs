use std::collections::BTreeSet;
use std::sync::Barrier;

use super::APP;
use crate::support::{Hub, Value, json};

const WRITERS: usize = 64;

/// What each writer gave, after all began at once.
fn at_once<T: Send>(writers: usize, write: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let start = Barrier::new(writers);
    std::thread::scope(|scope| {
        let (start, write) = (&start, &write);
        let spawn = |n| scope.spawn(move || (start.wait(), write(n)).1);
        let threads: Vec<_> = (0..writers).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn count(hub: &Hub, event: &str) -> usize {
    hub.events().iter().filter(|name| *name == event).count()
}

#[test]
fn parallel_writers_lose_nothing_and_never_share_a_number() {
    let hub = Hub::new(
        "repos: {acme/app: {issues: [First], branches: {\"b{{n}}\": {repeat: 64, files: {a: a}}}}}",
    );
    let repo = hub.get(APP).ok()["node_id"].take();
    let numbers = at_once(WRITERS, |n| {
        let title = format!("Writer {n}");
        hub.post(&format!("{APP}/issues/1/comments"), json!({"body": title})).ok();
        hub.post(&format!("{APP}/issues/1/labels"), json!([format!("label {n}")])).ok();
        hub.put(&format!("{APP}/contents/{n}.txt"), json!({"message": title, "content": ""})).ok();
        let mutation =
            "mutation($input: CreateIssueInput!) {createIssue(input: $input) {issue {number}}}";
        let pull = json!({"title": title, "head": format!("b{}", n + 1), "base": "main"});
        let made = match n % 3 {
            0 => hub.post(&format!("{APP}/issues"), json!({"title": title})).ok(),
            1 => hub.post(&format!("{APP}/pulls"), pull).ok(),
            _ => hub.data(mutation, json!({"input": {"repositoryId": repo, "title": title}}))["createIssue"]["issue"].take(),
        };
        made["number"].as_u64().unwrap()
    });
    assert!(BTreeSet::from_iter(numbers).into_iter().eq(2..=65));
    let length =
        |path| hub.get(&format!("{APP}/{path}?per_page=100")).ok().as_array().unwrap().len();
    assert_eq!(
        ["issues/1/comments", "issues/1/labels", "contents", "commits"].map(length),
        [64, 64, 65, 65]
    );
    assert_eq!([count(&hub, "issue_comment.created"), count(&hub, "push")], [64, 64]);
}

#[test]
fn parallel_writers_merge_a_pull_request_once() {
    let hub = Hub::new("repos: {acme/app: {pulls: [Fix]}}");
    let id = hub.get(&format!("{APP}/pulls/1")).ok()["node_id"].take();
    let mutation = "mutation($id: ID!) {mergePullRequest(input: {pullRequestId: $id, mergeMethod: SQUASH}) {clientMutationId}}";
    at_once(WRITERS, |n| match n % 2 {
        0 => hub.put(&format!("{APP}/pulls/1/merge"), json!({"merge_method": "squash"})),
        _ => hub.graphql(mutation, json!({"id": id})),
    });
    assert_eq!([count(&hub, "pull_request.closed"), count(&hub, "push")], [1, 1]);
    assert_eq!(hub.get(&format!("{APP}/commits")).ok().as_array().unwrap().len(), 2);
}

/// Git has seen the branch by the time that it runs its hook, and the server has not seen the push.
#[test]
fn a_push_that_an_api_write_overtakes_is_refused_even_with_force() {
    let hub = Hub::new("");
    hub.sh("git clone -q https://github.com/acme/app . && git commit -q --allow-empty -m Pushed
        echo 'gh api -X PUT repos/acme/app/contents/a -f message=Written -f content= --silent' >.git/hooks/pre-push
        chmod +x .git/hooks/pre-push
        git push --force")
        .fails_with("cannot lock ref 'refs/heads/main': is at");
    let after = hub.sh(
        "git pull -q --rebase && git push -q --no-verify && git log --format=%s -2 origin/main",
    );
    assert_eq!(after.ok(), "Pushed\nWritten");
}

#[test]
fn of_pushes_and_api_writes_that_race_each_lands_or_is_told_that_it_did_not() {
    let hub = Hub::new("");
    hub.sh("git clone -q https://github.com/acme/app .").ok();
    let landed = at_once(8, |n| {
        let message = format!("Writer {n}");
        let has_landed = if n % 2 == 0 {
            let commit = format!("$(git commit-tree -p HEAD -m '{message}' HEAD^{{tree}})");
            hub.sh(&format!("git push -q https://github.com/acme/app {commit}:main")).code
                == Some(0)
        } else {
            hub.sh(&format!(
                "gh api -X PUT repos/acme/app/contents/{n} -f message='{message}' -f content="
            ))
            .ok();
            true
        };
        has_landed.then_some(message)
    });
    let message = |commit: &Value| commit["message"].as_str().unwrap().to_owned();
    let commits = hub.get(&format!("{APP}/commits")).each("", "commit");
    let history = commits.as_array().unwrap().iter().rev().skip(1).map(message);
    assert_eq!(BTreeSet::from_iter(history), landed.into_iter().flatten().collect());
}
