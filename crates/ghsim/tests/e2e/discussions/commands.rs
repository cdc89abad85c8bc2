use super::forum;
use crate::support::{assert_has, json};

#[test]
fn gh_starts_edits_and_answers_a_discussion() {
    let hub = forum("issues: [First]\n    discussions: []");
    let script = r#"export GH_REPO=acme/app
        gh discussion create -t Help -b 'How?' -c 'Q&A' -l bug,question
        echo 'How so?' | gh discussion edit 2 -t 'Help me' -F - -c ideas --add-label duplicate --remove-label bug
        first=$(gh discussion comment 2 -b One)
        reply=$(echo Two | gh discussion comment "$first" -F -)
        gh discussion comment "$reply" --edit -b Three
        gh discussion comment "$(gh discussion comment 2 -b Gone)" --delete --yes
        gh discussion view "$first" | grep Three
        gh discussion view 2 --comments --order oldest -L 5 | grep One"#;
    hub.sh(script).exits(0).says("https://github.com/acme/app/discussions/2");
    let fields = "answerChosenAt,answerChosenBy,answered,author,body,category,closed,closedAt,comments,\
                  createdAt,id,labels,locked,number,reactionGroups,state,stateReason,title,updatedAt,url";
    assert_has(
        &hub.sh(&format!("gh discussion view 2 -R acme/app --json {fields}")).json(),
        &json!({
            "title": "Help me", "body": "How so?\n", "category": {"name": "Ideas"}, "state": "OPEN",
            "labels": [{"name": "duplicate"}, {"name": "question"}], "author": {"login": "alice"},
            "comments": {"totalCount": 1, "nodes": [{"body": "One", "replies": {"nodes": [{"body": "Three"}]}}]},
        }),
    );
    let events = hub.events().join(" ").replace("discussion", "d");
    assert_eq!(
        events,
        "d.created d.labeled d.labeled d.edited d.category_changed d.unlabeled d.labeled d_comment.created \
         d_comment.created d_comment.edited d_comment.created d_comment.deleted"
    );
    assert_eq!(hub.post("/repos/acme/app/issues", json!({"title": "Next"})).ok()["number"], 3);
    hub.get("/repos/acme/app/issues/2").status(404);
    hub.sh("gh discussion list -R acme/lib").fails_with("has discussions disabled");
}

#[test]
fn gh_lists_and_searches_discussions() {
    let hub = forum(
        "discussions:
      - {title: Old crash, created: -9d, author: carol, labels: [bug], comments: [{body: Seen on Linux, at: -1h}]}
      - {title: Asked, created: -8d, category: q-a}
      - {title: Answered, created: -7d, comments: [{body: So, author: bob, answer: true}]}
      - {title: Done, created: -6d, reason: outdated}",
    );
    for (flags, numbers) in [
        ("", "1 3 2"),
        ("-s all --sort created --order asc", "1 2 3 4"),
        ("-s closed", "4"),
        ("-c 'Q&A'", "3 2"),
        ("--answered", "3"),
        ("--answered=false", "2"),
        ("-A carol -l bug -c general", "1"),
        ("-S 'linux in:comments'", "1"),
        ("-S 'answered-by:bob' --answered", "3"),
        ("-L 1 --after $(gh discussion list -L 1 --json number -q .next)", "3"),
    ] {
        let script = format!(
            "export GH_REPO=acme/app; gh discussion list {flags} --json number -q '[.discussions[].number]|join(\" \")'"
        );
        assert_eq!(hub.sh(&script).ok(), numbers, "{flags}");
    }
    hub.sh("gh discussion list -R acme/app").exits(0).says("Old crash");
}

#[test]
fn a_release_starts_its_discussion_if_the_token_may() {
    let hub = forum("discussions: []");
    let create = "gh release create v1 -R acme/app -t One -n Notes --discussion-category General";
    hub.sh(&format!("GH_TOKEN=$GH_SIM_TOKEN_TRACKER {create}"))
        .fails_with("Resource not accessible");
    hub.sh(create).ok();
    hub.get("/repos/acme/app/releases/latest")
        .is(200, json!({"discussion_url": "https://github.com/acme/app/discussions/1"}));
    assert_eq!(super::select(&hub, 1, "title body"), json!({"title": "One", "body": "Notes"}));
}

#[test]
fn a_workflow_answers_a_new_discussion() {
    let hub = forum(
        r#"discussions: []
    files:
      .github/workflows/greet.yml: |
        on: {discussion: {types: [created]}}
        permissions: {discussions: write}
        jobs:
          greet:
            runs-on: ubuntu-latest
            env: {GH_TOKEN: "${{ github.token }}"}
            steps:
              - run: gh discussion comment ${{ github.event.discussion.html_url }} -b "In ${{ github.event.discussion.category.slug }}""#,
    );
    hub.sh("gh discussion create -R acme/app -t Hi -b There -c 'Show and tell'").ok();
    hub.sim.settle();
    assert_eq!(
        super::select(&hub, 1, "comments(first: 2) {nodes {body author {login}}}")["comments"]["nodes"],
        json!([{"body": "In show-and-tell", "author": {"login": "github-actions"}}])
    );
    let runs = hub.get("/repos/acme/app/actions/runs");
    assert_eq!(runs.each("/workflow_runs", "display_title"), json!(["Hi"]));
}
