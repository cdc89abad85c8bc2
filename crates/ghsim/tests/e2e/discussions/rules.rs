use super::{category_id, comment_id, forum, id, repository, select};
use crate::support::{assert_has, json};

#[test]
fn starting_one_takes_the_permission_and_for_an_announcement_a_role() {
    let hub = forum("discussions: []");
    let repo = repository(&hub, "id")["id"].take();
    let new = |slug, body| json!({"repositoryId": repo, "categoryId": category_id(&hub, slug), "title": "T", "body": body});
    for (who, input, refusal) in [
        ("tracker", new("general", "B"), "FORBIDDEN: Resource not accessible by integration"),
        (
            "bob",
            new("announcements", "B"),
            "FORBIDDEN: bob does not have the correct permissions to execute `CreateDiscussion`",
        ),
        ("alice", new("general", " "), "UNPROCESSABLE: Body can't be blank"),
    ] {
        assert_eq!(hub.user(who).refusal("createDiscussion", input), refusal);
    }
    assert!(hub.events().is_empty());
    hub.user("carol").mutate("createDiscussion", new("general", "B"), "discussion {id}");
    hub.user("ci").mutate("createDiscussion", new("announcements", "B"), "discussion {id}");
    let usable = "discussionCategories(first: 9, filterByAssignable: true) {totalCount}";
    assert_eq!(repository(&hub.user("bob"), usable)["discussionCategories"]["totalCount"], 5);
    assert_eq!(hub.events(), ["discussion.created"; 2]);
}

#[test]
fn the_asker_or_a_moderator_chooses_one_answer() {
    let hub = forum(
        "discussions:
      - {title: Why, author: carol, category: Q&A, comments: [One, {body: Two, replies: [Three]}]}
      - {title: Chat, comments: [Four]}",
    );
    let (mark, of) = (
        "markDiscussionCommentAsAnswer",
        |number, place| json!({"id": comment_id(&hub, number, place)}),
    );
    let answer = "discussion {isAnswered answer {body isAnswer} answerChosenBy {login}}";
    assert!(hub.refusal(mark, of(2, 0)).contains("does not accept answers"));
    hub.user("carol").mutate(mark, of(1, 0), answer);
    let reply = select(&hub, 1, "comments(last: 1) {nodes {replies(first: 1) {nodes {id}}}}");
    let reply = &reply["comments"]["nodes"][0]["replies"]["nodes"][0];
    assert_eq!(
        hub.user("tina").mutate(mark, reply.clone(), answer)["discussion"],
        json!({"isAnswered": true, "answer": {"body": "Three", "isAnswer": true}, "answerChosenBy": {"login": "tina"}})
    );
    let unmarked = hub.mutate("unmarkDiscussionCommentAsAnswer", reply.clone(), answer);
    assert_has(&unmarked["discussion"], &json!({"isAnswered": false, "answer": null}));
    assert_eq!(hub.events(), ["discussion.answered", "discussion.unanswered"].repeat(2));

    let nested = json!({"discussionId": id(&hub, 1), "replyToId": reply["id"], "body": "Deeper"});
    assert!(hub.refusal("addDiscussionComment", nested).contains("already in a thread"));
    let wiped = hub.mutate(
        "deleteDiscussionComment",
        of(1, 1),
        "comment {body deletedAt replies {totalCount}}",
    );
    assert_has(&wiped["comment"], &json!({"body": "", "replies": {"totalCount": 1}}));
    assert!(wiped["comment"]["deletedAt"].is_string());
}

#[test]
fn moderators_lock_label_hide_close_and_delete() {
    let hub = forum("discussions: [{title: Hot, labels: [bug], comments: [Spam]}]");
    let (own, comment) = (id(&hub, 1), comment_id(&hub, 1, 0));
    let (carol, tina) = (hub.user("carol"), hub.user("tina"));
    for (name, input, fields, expected) in [
        (
            "lockLockable",
            json!({"lockableId": own, "lockReason": "TOO_HEATED"}),
            "lockedRecord {locked activeLockReason}",
            json!({"lockedRecord": {"locked": true, "activeLockReason": "TOO_HEATED"}}),
        ),
        (
            "clearLabelsFromLabelable",
            json!({"labelableId": own}),
            "labelable {labels {totalCount}}",
            json!({"labelable": {"labels": {"totalCount": 0}}}),
        ),
        (
            "minimizeComment",
            json!({"subjectId": comment, "classifier": "SPAM"}),
            "minimizedComment {minimizedReason}",
            json!({"minimizedComment": {"minimizedReason": "spam"}}),
        ),
        (
            "closeDiscussion",
            json!({"discussionId": own, "reason": "DUPLICATE"}),
            "discussion {closed stateReason}",
            json!({"discussion": {"closed": true, "stateReason": "DUPLICATE"}}),
        ),
        (
            "reopenDiscussion",
            json!({"discussionId": own}),
            "discussion {closedAt stateReason}",
            json!({"discussion": {"closedAt": null, "stateReason": "REOPENED"}}),
        ),
    ] {
        assert!(carol.refusal(name, input.clone()).starts_with("FORBIDDEN"), "{name}");
        assert_eq!(tina.mutate(name, input, fields), expected);
    }
    let remark = json!({"discussionId": own, "body": "Me too"});
    assert_eq!(
        carol.refusal("addDiscussionComment", remark.clone()),
        "FORBIDDEN: Discussion is locked"
    );
    tina.mutate("unlockLockable", json!({"lockableId": own}), "unlockedRecord {locked}");
    carol.mutate("addDiscussionComment", remark, "comment {id}");
    assert_eq!(
        hub.mutate("deleteDiscussion", json!({"id": own}), "discussion {title}")["discussion"]["title"],
        "Hot"
    );
    assert!(
        hub.refusal("deleteDiscussionComment", json!({"id": comment})).starts_with("NOT_FOUND")
    );
    assert_eq!(
        hub.events().join(" ").replace("discussion", "d"),
        "d.locked d.unlabeled d_comment.minimized d.closed d.reopened d.unlocked d_comment.created d.deleted"
    );
}

#[test]
fn people_react_upvote_and_vote() {
    let hub =
        forum("discussions: [{title: Which, poll: {options: {This: [bob, carol], That: []}}}]");
    let (subject, bob) = (json!({"subjectId": id(&hub, 1)}), hub.user("bob"));
    let votes = |name| {
        bob.mutate(name, subject.clone(), "subject {upvoteCount}")["subject"]["upvoteCount"].take()
    };
    assert_eq!([votes("addUpvote"), votes("addUpvote"), votes("removeUpvote")], [2, 2, 1]);
    assert!(
        hub.user("ci")
            .refusal("addUpvote", subject.clone())
            .contains("not accessible by integration")
    );

    let heart = json!({"subjectId": subject["subjectId"], "content": "HEART"});
    let given = bob.mutate("addReaction", heart.clone(), "reaction {id}");
    let query = "query($id: ID!) {node(id: $id) {... on Reaction {reactable {__typename}}}}";
    assert_eq!(
        hub.data(query, given["reaction"].clone())["node"]["reactable"]["__typename"],
        "Discussion"
    );
    let taken = bob.mutate("removeReaction", heart, "subject {reactions {totalCount}}");
    assert_eq!(taken["subject"]["reactions"]["totalCount"], 0);

    let least =
        "poll {options(first: 1, orderBy: {field: VOTE_COUNT, direction: ASC}) {nodes {id}}}";
    let option =
        json!({"pollOptionId": select(&hub, 1, least)["poll"]["options"]["nodes"][0]["id"]});
    let fields = "pollOption {option totalVoteCount viewerHasVoted
        poll {question totalVoteCount viewerCanVote viewerHasVoted discussion {number}}}";
    assert_has(
        &bob.mutate("addDiscussionPollVote", option, fields)["pollOption"],
        &json!({"option": "That", "totalVoteCount": 1, "viewerHasVoted": true, "poll": {"question": "Which", "totalVoteCount": 2}}),
    );
}

#[test]
fn a_private_discussion_is_hidden_from_search_and_node() {
    let hub = forum("private: true\n    discussions: [Secret]");
    let query = r#"query($id: ID!) {node(id: $id) {id} search(query: "secret", type: DISCUSSION, first: 1) {discussionCount}}"#;
    let own = json!({"id": id(&hub, 1)});
    assert_eq!(
        hub.data(query, own.clone()),
        json!({"node": own, "search": {"discussionCount": 1}})
    );
    for who in ["carol", "tracker"] {
        let seen = hub.user(who).graphql(query, own.clone()).ok();
        assert_eq!(seen["data"], json!({"node": null, "search": {"discussionCount": 0}}));
    }
}

#[test]
fn a_bad_discussion_names_its_fault() {
    for (keys, fault) in [
        ("{title: T, category: Idea}", "did you mean `Ideas`"),
        (
            "{title: T, category: Ideas, comments: [{body: B, answer: true}]}",
            "does not accept answers",
        ),
        ("{title: T, poll: {options: {One: []}}}", "from 2 to 8 options"),
        ("{number: 1}, {number: 1}", "given twice"),
    ] {
        let world = format!("repos: {{acme/app: {{discussions: [{keys}]}}}}");
        let error = ghsim::Sim::builder().start(&world).err().unwrap().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_suggested_label_is_refused_and_not_applied() {
    let hub = forum("discussions: [{title: T}]");
    let label = hub.get("/repos/acme/app/labels/bug").ok()["node_id"].take();
    let input =
        json!({"labelableId": id(&hub, 1), "labels": [{"labelId": label, "suggest": true}]});
    assert!(hub.refusal("addLabelsToLabelable", input).starts_with("UNPROCESSABLE"));
    assert!(hub.events().is_empty());
}
