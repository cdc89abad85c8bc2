use super::{forum, repository, select};
use crate::support::{assert_has, json};

const POST: &str = "id databaseId url resourcePath author {login} authorAssociation body bodyHTML bodyText createdAt
    publishedAt updatedAt createdViaEmail editor {login} lastEditedAt includesCreatedEdit userContentEdits {totalCount}
    reactionGroups {content} reactions {totalCount} upvoteCount viewerCanUpvote viewerHasUpvoted viewerCanDelete
    viewerCanReact viewerCanUpdate viewerDidAuthor";

#[test]
fn every_field_of_a_discussion_and_its_comments_resolves() {
    let hub = forum(
        "discussion_categories: [{name: Help desk, emoji: ':bulb:', description: Ask here, format: question}]
    discussions:
      - {title: Why, body: '**Why**', category: help-desk, author: carol, created: -2d, closed: -1d, pinned: true,
         labels: [new], reactions: {heart: 2}, upvotes: [bob], lock_reason: resolved,
         comments: [{body: So, author: bob, answer: true, replies: [{body: Thanks, minimized: resolved}]}]}",
    );
    let comment = format!(
        "{POST} deletedAt discussion {{number}} isAnswer isMinimized minimizedReason replyTo {{body}} viewerCanMarkAsAnswer
         viewerCanUnmarkAsAnswer viewerCanMinimize viewerCanUnminimize viewerCannotUpdateReasons"
    );
    let fields = format!(
        "{POST} number title activeLockReason locked closed closedAt stateReason isAnswered answerChosenAt poll {{id}}
         answerChosenBy {{login}} labels(first: 1) {{nodes {{name}}}} repository {{name}} viewerCanClose viewerCanReopen
         viewerCanLabel viewerCanSubscribe viewerSubscription comments {{totalCount}}
         category {{id name slug description emoji emojiHTML isAnswerable createdAt updatedAt repository {{name}}}}
         answer {{{comment} replies(first: 1) {{nodes {{{comment}}}}}}}"
    );
    assert_has(
        &select(&hub.user("carol"), 1, &fields),
        &json!({
            "bodyText": "Why", "createdAt": "2026-10-05T12:00:00Z", "closedAt": "2026-10-06T12:00:00Z", "stateReason": "RESOLVED",
            "activeLockReason": "RESOLVED", "upvoteCount": 2, "viewerHasUpvoted": true, "reactions": {"totalCount": 2},
            "labels": {"nodes": [{"name": "new"}]}, "viewerCanClose": true, "viewerCanLabel": false, "viewerCanReact": false,
            "viewerSubscription": "SUBSCRIBED", "answerChosenBy": {"login": "carol"}, "comments": {"totalCount": 1},
            "category": {"name": "Help desk", "emojiHTML": "<div>💡</div>", "isAnswerable": true},
            "answer": {"body": "So", "viewerCanUnmarkAsAnswer": true, "viewerCanUpdate": false, "replies": {"nodes": [
                {"replyTo": {"body": "So"}, "minimizedReason": "resolved", "viewerCanMarkAsAnswer": true},
            ]}},
        }),
    );
    let pins = "pinnedDiscussions(first: 4) {nodes {id databaseId createdAt updatedAt pinnedBy {login} repository {name} discussion {number}}}";
    assert_has(
        &repository(&hub, pins)["pinnedDiscussions"]["nodes"],
        &json!([{"discussion": {"number": 1}}]),
    );
    let own = "{viewer {repositoryDiscussions {totalCount} repositoryDiscussionComments(onlyAnswers: true) {totalCount}}}";
    assert_eq!(
        hub.user("bob").data(own, json!({}))["viewer"],
        json!({"repositoryDiscussions": {"totalCount": 0}, "repositoryDiscussionComments": {"totalCount": 1}})
    );
}
