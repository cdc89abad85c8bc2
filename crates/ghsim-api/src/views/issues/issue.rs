use ghsim_core::{
    Id,
    issues::{Comment, Issue, IssueRef, IssueType, Relation},
    pulls::Pull,
    repos::Repo,
};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    views::{integration, issue_field_value, label, milestone, reaction_rollup, simple_user},
};

pub(crate) fn issue(out: &mut Json, repo: &Repo, issue: &Issue) {
    let (Site { api, web, .. }, post) = (out.site(), &issue.post);
    let url = format!("{api}/repos/{}/issues/{}", repo.full_name, issue.number);
    let page = format!("{web}{}", issue.web_path(repo));
    let pull = repo.pulls.by_number.get(&issue.number);
    out.put("url", &url);
    out.put("repository_url", format_args!("{api}/repos/{}", repo.full_name));
    out.put("labels_url", format_args!("{url}/labels{{/name}}"));
    out.put("comments_url", format_args!("{url}/comments"));
    out.put("events_url", format_args!("{url}/events"));
    out.put("html_url", &page);
    out.put("id", post.id);
    match pull {
        Some(pull) => out.put("node_id", Kind::PullRequest.id_in(repo.id, pull.id)),
        None => out.put("node_id", Kind::Issue.id_in(repo.id, post.id)),
    }
    out.put("number", issue.number);
    out.put("title", &issue.title);
    out.object("user", |out| simple_user(out, post.author));
    out.list("labels", repo.labels_on(issue), |out, own| label(out, repo, own));
    out.put("state", state(issue));
    out.put("locked", issue.lock.is_some());
    if out.is_before_2026() {
        out.object_or_null("assignee", issue.assignees.first().copied(), simple_user);
    }
    out.list("assignees", issue.assignees.iter().copied(), simple_user);
    out.object_or_null("milestone", repo.milestone_of(issue), |out, own| milestone(out, repo, own));
    out.put("comments", issue.comments.len());
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.put("closed_at", issue.closed.map(|closed| closed.at));
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
    if !out.world().issue_types_of(repo.owner).is_empty() {
        out.object_or_null("type", out.world().type_of(repo, issue), issue_type);
    }
    out.put("active_lock_reason", issue.lock_reason());
    match pull {
        Some(pull) => pull_links(out, repo, issue, pull, &page),
        None => relations(out, repo, issue),
    }
    out.body(Some(&*post.body).filter(|body| !body.is_empty()));
    out.object_or_null("closed_by", issue.closed.map(|closed| closed.by), simple_user);
    out.object("reactions", |out| reaction_rollup(out, post, &url));
    out.put("timeline_url", format_args!("{url}/timeline"));
    performed_via(out, post.author);
    out.put("state_reason", issue.state_reason.map(<&str>::from));
}

pub(crate) fn issue_comment(out: &mut Json, repo: &Repo, comment: &Comment) {
    let (Site { api, web, .. }, post) = (out.site(), &comment.post);
    let url = format!("{api}/repos/{}/issues/comments/{}", repo.full_name, post.id);
    let issue = repo.issue(comment.issue).ok();
    let page = issue.map(|issue| issue.web_path(repo)).unwrap_or_default();
    out.put("url", &url);
    out.put("html_url", format_args!("{web}{page}#issuecomment-{}", post.id));
    out.put("issue_url", format_args!("{api}/repos/{}/issues/{}", repo.full_name, comment.issue));
    out.put("id", post.id);
    out.put("node_id", Kind::IssueComment.id_in(repo.id, post.id));
    out.object("user", |out| simple_user(out, post.author));
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.body(Some(&post.body));
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
    out.object_or_null("pin", issue.and_then(|issue| issue.pin_of(post.id)), |out, pin| {
        out.put("pinned_at", pin.at);
        out.object("pinned_by", |out| simple_user(out, pin.by));
    });
    out.object_or_null("minimized", post.minimized, |out, reason| {
        out.put("reason", <&str>::from(reason))
    });
    out.object("reactions", |out| reaction_rollup(out, post, &url));
    performed_via(out, post.author);
}

pub(crate) fn issue_type(out: &mut Json, issue_type: &IssueType) {
    out.put("id", issue_type.id);
    out.put("node_id", Kind::IssueType.id_in(issue_type.org, issue_type.id));
    out.put("name", &issue_type.name);
    out.put("description", &issue_type.description);
    out.put("color", issue_type.color.map(<&str>::from));
    out.put("created_at", issue_type.created);
    out.put("updated_at", issue_type.created);
    out.put("is_enabled", true);
}

pub(super) fn state(issue: &Issue) -> &'static str {
    if issue.is_open() { "open" } else { "closed" }
}

pub(super) fn performed_via(out: &mut Json, actor: Id) {
    out.object_or_null("performed_via_github_app", out.world().app_of(actor), integration);
}

/// Another issue, unless the viewer may not read it.
pub(super) fn linked<'w>(out: &Json<'w>, other: IssueRef) -> Option<(&'w Repo, &'w Issue)> {
    match out.scene.viewer {
        Some(viewer) => viewer.readable_issue(other),
        None => out.world().issue_at(other),
    }
}

fn pull_links(out: &mut Json, repo: &Repo, issue: &Issue, pull: &Pull, page: &str) {
    let api = &out.site().api;
    let merged = issue.closed.filter(|_| pull.merged.is_some()).map(|closed| closed.at);
    out.put("draft", pull.draft);
    out.object("pull_request", |out| {
        out.put("url", format_args!("{api}/repos/{}/pulls/{}", repo.full_name, issue.number));
        out.put("html_url", page);
        out.put("diff_url", format_args!("{page}.diff"));
        out.put("patch_url", format_args!("{page}.patch"));
        if merged.is_some() || out.is_before_2026() {
            out.put("merged_at", merged);
        }
    });
}

fn relations(out: &mut Json, repo: &Repo, issue: &Issue) {
    let api = &out.site().api;
    let [children, blockers, blocked] =
        [Relation::SubIssue, Relation::BlockedBy, Relation::Blocking]
            .map(|relation| out.world().progress(issue, relation));
    out.object("sub_issues_summary", |out| {
        out.put("total", children.total());
        out.put("completed", children.closed);
        out.put("percent_completed", children.percent() as u32);
    });
    out.object("issue_dependencies_summary", |out| {
        out.put("blocked_by", blockers.open);
        out.put("total_blocked_by", blockers.total());
        out.put("blocking", blocked.open);
        out.put("total_blocking", blocked.total());
    });
    if let Some((home, parent)) = issue.parent().and_then(|parent| linked(out, parent)) {
        out.put(
            "parent_issue_url",
            format_args!("{api}/repos/{}/issues/{}", home.full_name, parent.number),
        );
    }
    if !out.world().issue_fields_of(repo.owner).is_empty() {
        out.list("issue_field_values", out.world().field_values(repo, issue), issue_field_value);
    }
    let pinned = issue.pinned_comment.and_then(|pin| repo.comment(pin.post).ok());
    out.object_or_null("pinned_comment", pinned, |out, comment| issue_comment(out, repo, comment));
}
