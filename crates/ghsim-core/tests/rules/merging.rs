//! What a merge makes, and what refuses it on a branch that nothing protects.

use ghsim_core::{
    lag::Work,
    pulls::{
        MergeMethod::{Merge, Rebase, Squash},
        MergeRequest, MergeState,
    },
};

use crate::support::{Hub, OK, by, ruleset, said};

const TWO_COMMITS: &str =
    "commits: [{message: One, files: {a.txt: a}}, {message: Two, files: {b.txt: b}}]";

#[test]
fn a_merge_takes_a_writer_whose_token_may_write_contents() {
    let hub = Hub::with_pull("", "");
    for (who, wanted) in [
        ("writer", OK),
        ("teammate", OK),
        ("job", OK),
        ("no-pulls", OK),
        ("triager", "Not Found"),
        ("no-contents", "Resource not accessible by personal access token"),
        ("anonymous", "Requires authentication"),
    ] {
        assert_eq!(hub.try_merge(who, by(Merge)), wanted, "{who}");
    }
}

#[test]
fn not_even_an_admin_merges_what_is_over_in_conflict_or_a_draft() {
    for (pull, wanted) in [
        ("state: closed", "Pull Request is not mergeable"),
        ("state: merged", "Pull Request is not mergeable"),
        ("merge_state: dirty", "Pull Request is not mergeable"),
        ("draft: true", "Pull Request is still a draft"),
        ("merge_state: behind", OK),
    ] {
        let rules = "protection: {main: {strict: true, checks: [test]}}";
        let keys = if wanted == OK { rules } else { "" };
        assert_eq!(Hub::with_pull(keys, pull).try_merge("admin", by(Merge)), wanted, "{pull}");
    }
}

#[test]
fn a_merge_that_names_a_head_needs_that_head() {
    const MODIFIED: &str = "Head branch was modified. Review and try the merge again.";
    let hub = Hub::with_pull("", "");
    for (head, wanted) in [
        (hub.tip("patch-1").to_string(), OK),
        (hub.tip("main").to_string(), MODIFIED),
        ("patch-1".into(), MODIFIED),
    ] {
        let request = MergeRequest { expected_head: Some(head), ..by(Merge) };
        assert_eq!(hub.try_merge("writer", request), wanted);
    }
}

#[test]
fn each_method_can_be_turned_off() {
    for (setting, barred, refusal) in [
        ("allow_merge_commit", Merge, "Merge commits are not allowed on this repository."),
        ("allow_squash_merge", Squash, "Squash merges are not allowed on this repository."),
        ("allow_rebase_merge", Rebase, "Rebase merges are not allowed on this repository."),
    ] {
        let hub = Hub::with_pull(&format!("settings: {{{setting}: false}}"), "");
        for method in [Merge, Squash, Rebase] {
            let wanted = if method == barred { refusal } else { OK };
            assert_eq!(hub.try_merge("admin", by(method)), wanted, "{method:?} without {setting}");
        }
    }
}

#[test]
fn each_method_leaves_its_own_history() {
    let open = Hub::with_pull("", TWO_COMMITS);
    let (base, head) = (open.tip("main"), open.tip("patch-1"));
    for (method, author, committer, headline) in [
        (Merge, "writer", "GitHub", "Merge pull request #1 from acme/patch-1"),
        (Squash, "author", "GitHub", "Fix (#1)"),
        (Rebase, "author", "writer", "Two"),
    ] {
        let mut hub = open.clone();
        let tip = hub.act("writer", |tx, repo| tx.merge_pull(repo, 1, by(method))).unwrap();
        let commit = hub.commit(tip);
        let found = (&*commit.author.name, &*commit.committer.name, commit.headline());
        assert_eq!(found, (author, committer, headline));
        assert_eq!(commit.tree, hub.commit(head).tree, "{method:?}");
        match method {
            Merge => assert_eq!(commit.parents, [base, head]),
            Squash => assert_eq!(commit.parents, [base]),
            Rebase => assert_eq!(hub.commit(commit.parents[0]).parents, [base]),
        }
        assert_ne!(tip, head, "GitHub never fast-forwards");
        assert_eq!((hub.tip("main"), hub.pull().merged), (tip, Some(tip)));
        assert!(!hub.app().is_open_pull(hub.pull()));
    }
}

#[test]
fn a_rebase_drops_merge_commits_and_what_the_base_has_already() {
    let mut hub = Hub::with_pull("", TWO_COMMITS);
    hub.write("writer", "main", "a.txt", "a").unwrap();
    hub.write("writer", "main", "c.txt", "old").unwrap();
    hub.merge_branch("patch-1", "main");
    let base = hub.write("writer", "main", "c.txt", "new").unwrap();
    assert!(hub.world.can_rebase(hub.pull()).unwrap());
    let tip = hub.act("writer", |tx, repo| tx.merge_pull(repo, 1, by(Rebase))).unwrap();
    let commit = hub.commit(tip);
    assert_eq!((commit.headline(), &commit.parents[..]), ("Two", &[base][..]));
    let kept = hub.world.objects(hub.repo).unwrap().file_at(tip, "c.txt").unwrap();
    assert_eq!(&kept[..], b"new");
}

#[test]
fn a_conflict_that_a_later_commit_undoes_stops_only_a_rebase() {
    let commits = "commits: [{message: Try, files: {a.txt: ours}}, \
        {message: Undo, files: {a.txt: null, b.txt: b}}]";
    let mut hub = Hub::with_pull("", commits);
    hub.write("writer", "main", "a.txt", "theirs").unwrap();
    assert!(!hub.world.can_rebase(hub.pull()).unwrap());
    assert_eq!(hub.try_merge("writer", by(Rebase)), "This branch can't be rebased");
    assert_eq!(hub.try_merge("writer", by(Squash)), OK);
}

#[test]
fn a_merger_chooses_only_an_address_of_their_own_and_only_for_their_own_commit() {
    let hub = Hub::with_pull("", "");
    let address = |login: &str| format!("{login}@users.noreply.github.com");
    let authors = hub.world.account(hub.id("author")).commit_email();
    for (method, chosen, wanted) in [
        (Merge, "writer", Ok(address("writer"))),
        (Squash, "writer", Ok(authors)),
        (Merge, "admin", Err("Invalid email address".to_owned())),
    ] {
        let mut hub = hub.clone();
        let request = MergeRequest { author_email: Some(address(chosen)), ..by(method) };
        let tip = hub.act("writer", |tx, repo| tx.merge_pull(repo, 1, request));
        let found = tip.map(|tip| hub.commit(tip).author.email).map_err(|error| error.summary());
        assert_eq!(found, wanted, "{method:?} as {chosen}");
    }
}

#[test]
fn a_workflow_from_a_fork_is_merged_only_with_the_right_to_change_workflows() {
    let files = "files: {.github/workflows/ci.yml: 'on: push'}";
    let forked = Hub::with_pull("", &format!("fork: true, {files}"));
    let refusal = |who: &str, right: &str| {
        format!(
            "refusing to allow {who} to create or update workflow `.github/workflows/ci.yml` \
             without {right}"
        )
    };
    for (who, wanted) in [
        ("writer", OK.into()),
        ("no-workflow", refusal("a Personal Access Token", "`workflow` scope")),
        ("job", refusal("a GitHub App", "`workflows` permission")),
    ] {
        assert_eq!(forked.try_merge(who, by(Merge)), wanted, "{who}");
    }
    // The same file on another branch of the repository needs no right.
    assert_eq!(Hub::with_pull("", files).try_merge("job", by(Merge)), OK);
}

#[test]
fn mergeability_is_unknown_just_after_a_push_and_after_the_merge() {
    let mut hub = Hub::with_pull("", "");
    assert!(hub.turn("reader").knows_mergeability(hub.pull()));
    let mut pushed = hub.clone();
    pushed.write("author", "patch-1", "a.txt", "a").unwrap();
    assert!(pushed.world.lag.is_pending(Work::Mergeable(pushed.pull().id)));
    assert!(!pushed.turn("reader").knows_mergeability(pushed.pull()));

    hub.act("writer", |tx, repo| tx.merge_pull(repo, 1, by(Merge))).unwrap();
    assert!(!hub.turn("reader").knows_mergeability(hub.pull()));
    assert_eq!(hub.merge_state(), MergeState::Unknown);
}

#[test]
fn a_merge_in_the_background_is_refused_only_for_rights_and_state() {
    let queue = ruleset("merge_queue");
    for (keys, pull, who, by_queue, wanted) in [
        ("", "", "writer", None, "merged"),
        (&*queue, "", "writer", None, "queued"),
        (&*queue, "", "writer", Some(true), "queued"),
        ("", "", "writer", Some(false), "merged"),
        ("", "", "writer", Some(true), "The base branch has no merge queue."),
        ("", "merge_state: dirty", "writer", None, "failed: Pull Request is not mergeable"),
        ("", "", "reader", None, "Not Found"),
        ("", "state: closed", "writer", None, "Pull request is closed."),
        ("", "draft: true", "writer", None, "Pull request is still a draft."),
    ] {
        let hub = Hub::with_pull(keys, pull);
        let mut tx = hub.turn(who);
        let found = match tx.merge_pull_async(hub.repo, 1, by(Merge), by_queue) {
            Err(error) => error.summary(),
            Ok(uuid) => match &tx.async_merge(hub.repo, 1, &uuid).unwrap().outcome {
                Ok(Some(_)) => "merged".into(),
                Ok(None) => "queued".into(),
                Err(why) => format!("failed: {why}"),
            },
        };
        assert_eq!(found, wanted, "{keys} {pull}");
    }
}

#[test]
fn the_outcome_of_a_merge_in_the_background_is_kept_for_a_day() {
    const DAY: i64 = 86_400;
    let hub = Hub::with_pull("", "");
    let mut tx = hub.turn("writer");
    let (uuid, start) = (tx.merge_pull_async(hub.repo, 1, by(Merge), None).unwrap(), tx.now);
    for (number, age, wanted) in
        [(1, DAY - 1, OK), (1, DAY, "Not Found"), (1, DAY + 1, "Not Found"), (2, 0, "Not Found")]
    {
        tx.now = start.plus(age);
        assert_eq!(
            said(tx.async_merge(hub.repo, number, &uuid)),
            wanted,
            "#{number} after {age} s"
        );
    }
}
