use ghsim_core::{
    posts::Post,
    pulls::{Pull, Review, ReviewComment, Thread},
    repos::Repo,
};

use super::pull::link;
use crate::{
    Site,
    json::Json,
    node_id::Kind,
    views::{self, simple_user},
};

pub(crate) fn pull_request_review(out: &mut Json, repo: &Repo, pull: &Pull, review: &Review) {
    review_without_state(out, repo, pull, review);
    out.put("state", <&str>::from(review.state).to_uppercase());
}

/// A review as timelines and webhooks have it, with its state in lower case.
pub(crate) fn event_review(out: &mut Json, repo: &Repo, pull: &Pull, review: &Review) {
    review_without_state(out, repo, pull, review);
    out.put("state", <&str>::from(review.state));
    out.put("updated_at", review.post.updated);
}

pub(crate) fn pull_request_review_comment(
    out: &mut Json,
    repo: &Repo,
    pull: &Pull,
    thread: &Thread,
    comment: &ReviewComment,
) {
    let (post, original, current) = (&comment.post, thread.original, thread.current);
    let url = format!("{}/repos/{}/pulls/comments/{}", out.site().api, repo.full_name, post.id);
    out.put("url", &url);
    out.put("node_id", Kind::PullRequestReviewComment.id_in(repo.id, post.id));
    remark(out, repo, pull, post, "discussion_r", Some(&url));
    out.put("pull_request_review_id", comment.review);
    out.put("diff_hunk", &thread.hunk);
    out.put("path", &thread.path);
    out.put("commit_id", current.unwrap_or(original).commit);
    out.put("original_commit_id", original.commit);
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.object("reactions", |out| views::reaction_rollup(out, post, &url));
    out.put("start_line", current.and_then(|at| at.start).map(|(_, line)| line));
    out.put("original_start_line", original.start.map(|(_, line)| line));
    out.put("start_side", original.start.map(|(side, _)| <&str>::from(side)));
    out.put("line", current.map(|at| at.line));
    out.put("original_line", original.line);
    out.put("side", <&str>::from(original.side));
    if let Some(parent) = thread.parent_of(comment) {
        out.put("in_reply_to_id", parent.post.id);
    }
    out.put("position", current.map(|at| at.position));
    out.put("original_position", original.position);
    out.put("subject_type", if thread.is_on_file { "file" } else { "line" });
}

fn review_without_state(out: &mut Json, repo: &Repo, pull: &Pull, review: &Review) {
    out.put("node_id", Kind::PullRequestReview.id_in(repo.id, review.post.id));
    remark(out, repo, pull, &review.post, "pullrequestreview-", None);
    if let Some(submitted) = review.submitted {
        out.put("submitted_at", submitted);
    }
    out.put("commit_id", review.commit);
}

/// What a review and a review comment share.
fn remark(out: &mut Json, repo: &Repo, pull: &Pull, post: &Post, anchor: &str, url: Option<&str>) {
    let (Site { api, web, .. }, name, number) = (out.site(), &repo.full_name, pull.number);
    let html_url = format!("{web}/{name}/pull/{number}#{anchor}{}", post.id);
    let pull_url = format!("{api}/repos/{name}/pulls/{number}");
    out.put("id", post.id);
    out.object("user", |out| simple_user(out, post.author));
    out.body(Some(&post.body));
    out.put("html_url", &html_url);
    out.put("pull_request_url", &pull_url);
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
    out.object("_links", |out| {
        if let Some(url) = url {
            link(out, "self", url);
        }
        link(out, "html", &html_url);
        link(out, "pull_request", &pull_url);
    });
}
