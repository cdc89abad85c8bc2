//! Only webhooks show discussions in this form.

use ghsim_core::{
    discussions::{Category, Discussion, DiscussionComment},
    posts::Post,
    repos::Repo,
};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    views::{label, reaction_rollup, simple_user},
};

pub(crate) fn discussion(out: &mut Json, repo: &Repo, discussion: &Discussion) {
    let (Site { api, web, .. }, answer) = (out.site(), discussion.answer);
    let url = format!("{api}/repos/{}/discussions/{}", repo.full_name, discussion.number);
    post(out, repo, &discussion.post, Kind::Discussion, &url);
    out.put("html_url", format_args!("{web}{}", discussion.web_path(repo)));
    out.put("timeline_url", format_args!("{url}/timeline"));
    out.put("number", discussion.number);
    out.put("title", &discussion.title);
    out.object_or_null("category", repo.category(discussion.category).ok(), |out, own| {
        discussion_category(out, repo, own)
    });
    let answer_path = answer.map(|answer| discussion.comment_path(repo, answer.comment));
    out.put("answer_html_url", answer_path.map(|path| format!("{web}{path}")));
    out.put("answer_chosen_at", answer.map(|answer| answer.at));
    out.object_or_null("answer_chosen_by", answer.map(|answer| answer.by), simple_user);
    out.list("labels", repo.discussion_labels(discussion), |out, own| label(out, repo, own));
    let state = match (discussion.closed, discussion.lock) {
        (Some(_), _) => "closed",
        (None, Some(_)) => "locked",
        (None, None) => "open",
    };
    out.put("state", state);
    out.put("state_reason", discussion.reason.map(<&str>::from));
    out.put("locked", discussion.lock.is_some());
    out.put("active_lock_reason", discussion.lock.and_then(|lock| lock.reason).map(<&str>::from));
    out.put("comments", repo.thread_of(discussion).count());
}

pub(crate) fn discussion_category(out: &mut Json, repo: &Repo, category: &Category) {
    out.put("id", category.id);
    out.put("node_id", Kind::DiscussionCategory.id_in(repo.id, category.id));
    out.put("repository_id", repo.id);
    out.put("emoji", &category.emoji);
    out.put("name", &category.name);
    out.put("description", &category.description);
    out.put("created_at", category.created);
    out.put("updated_at", category.created);
    out.put("slug", category.slug());
    out.put("is_answerable", category.is_answerable());
}

pub(crate) fn discussion_comment(
    out: &mut Json,
    repo: &Repo,
    discussion: &Discussion,
    comment: &DiscussionComment,
) {
    let (Site { api, web, .. }, id) = (out.site(), comment.post.id);
    let url = format!("{api}/repos/{}/discussions/comments/{id}", repo.full_name);
    post(out, repo, &comment.post, Kind::DiscussionComment, &url);
    out.put("html_url", format_args!("{web}{}", discussion.comment_path(repo, id)));
    out.put("discussion_id", discussion.post.id);
    out.put("parent_id", comment.parent);
    out.put("child_comment_count", comment.replies.len());
}

fn post(out: &mut Json, repo: &Repo, post: &Post, kind: Kind, url: &str) {
    let api = &out.site().api;
    out.put("id", post.id);
    out.put("node_id", kind.id_in(repo.id, post.id));
    out.put("repository_url", format_args!("{api}/repos/{}", repo.full_name));
    out.object("user", |out| simple_user(out, post.author));
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
    out.put("body", &post.body);
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.object("reactions", |out| reaction_rollup(out, post, url));
}
