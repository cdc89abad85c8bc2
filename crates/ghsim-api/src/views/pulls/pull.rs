use ghsim_core::{
    Id,
    issues::Issue,
    lag::Work,
    pulls::{AutoMerge, End, MergeState, Pull, Reviewer},
    repos::Repo,
};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    views::{self, simple_user},
};

pub(crate) fn pull_request_simple(out: &mut Json, repo: &Repo, pull: &Pull) {
    let Ok(issue) = repo.issue(pull.number) else { return };
    let (world, number) = (out.world(), pull.number);
    let (Site { api, web, .. }, name) = (out.site(), &repo.full_name);
    let (url, html) =
        (format!("{api}/repos/{name}/pulls/{number}"), format!("{web}/{name}/pull/{number}"));
    out.put("id", pull.id);
    out.put("node_id", Kind::PullRequest.id_in(repo.id, pull.id));
    out.put("diff_url", format_args!("{html}.diff"));
    out.put("patch_url", format_args!("{html}.patch"));
    let links = [
        ("self", "url", url.clone()),
        ("html", "html_url", html),
        ("issue", "issue_url", format!("{api}/repos/{name}/issues/{number}")),
        ("comments", "comments_url", format!("{api}/repos/{name}/issues/{number}/comments")),
        ("review_comments", "review_comments_url", format!("{url}/comments")),
        (
            "review_comment",
            "review_comment_url",
            format!("{api}/repos/{name}/pulls/comments{{/number}}"),
        ),
        ("commits", "commits_url", format!("{url}/commits")),
        ("statuses", "statuses_url", format!("{api}/repos/{name}/statuses/{}", pull.head.sha)),
    ];
    for (_, key, href) in &links {
        out.put(key, href);
    }
    conversation(out, repo, issue);
    out.put("merged_at", pull.merged.and(issue.closed).map(|closed| closed.at));
    if out.is_before_2026() {
        let is_exempt = out.scene.viewer.is_some_and(|viewer| viewer.actor.origin.world_step);
        let is_known = is_exempt || !world.lag.is_pending(Work::Mergeable(pull.id));
        out.put("merge_commit_sha", pull.merged.or(pull.test_merge.filter(|_| is_known)));
    }
    review_requests(out, pull, ["requested_reviewers", "requested_teams"]);
    out.put("draft", pull.draft);
    out.object("head", |out| end(out, &pull.head));
    out.object("base", |out| end(out, &pull.base));
    out.object("_links", |out| links.iter().for_each(|(key, _, href)| link(out, key, href)));
    out.object_or_null("auto_merge", pull.auto_merge.as_ref(), auto_merge);
}

pub(crate) fn pull_request(out: &mut Json, repo: &Repo, pull: &Pull) {
    let (world, viewer) = (out.world(), out.scene.viewer);
    let (Ok(issue), Ok(objects)) = (repo.issue(pull.number), world.objects(repo.id)) else {
        return;
    };
    let is_known = match viewer {
        Some(viewer) => viewer.knows_mergeability(pull),
        None => pull.merged.is_none() && !world.lag.is_pending(Work::Mergeable(pull.id)),
    };
    let state = is_known.then(|| world.merge_state(repo, pull).ok()).flatten();
    let files = pull.diff(objects).unwrap_or_default();
    pull_request_simple(out, repo, pull);
    out.put("merged", pull.merged.is_some());
    out.put("mergeable", is_known.then_some(pull.test_merge.is_some()));
    out.put("rebaseable", is_known.then(|| world.can_rebase(pull).ok()).flatten());
    out.put("mergeable_state", <&str>::from(state.unwrap_or(MergeState::Unknown)));
    out.object_or_null(
        "merged_by",
        pull.merged.and(issue.closed).map(|closed| closed.by),
        simple_user,
    );
    out.put("comments", issue.comments.len());
    out.put("review_comments", pull.published_comments().count());
    out.put("maintainer_can_modify", pull.maintainer_can_modify && issue.is_open());
    out.put("commits", pull.commits(objects).unwrap_or_default().len());
    out.put("additions", files.iter().map(|file| file.additions).sum::<usize>());
    out.put("deletions", files.iter().map(|file| file.deletions).sum::<usize>());
    out.put("changed_files", files.len());
}

/// The users and the teams whose review is awaited, under these two keys.
pub(crate) fn review_requests(
    out: &mut Json,
    pull: &Pull,
    [users_key, teams_key]: [&'static str; 2],
) {
    let (mut users, mut teams) = (Vec::new(), Vec::new());
    for request in &pull.requested {
        match request.reviewer {
            Reviewer::User(id) => users.push(id),
            Reviewer::Team(id) => teams.push(id),
        }
    }
    out.list(users_key, users, simple_user);
    team_list(out, teams_key, &teams);
}

/// `requested_reviewer` or `requested_team`.
pub(crate) fn requested_reviewer(out: &mut Json, reviewer: Reviewer) {
    match reviewer {
        Reviewer::User(id) => out.object("requested_reviewer", |out| simple_user(out, id)),
        Reviewer::Team(id) => {
            if let Some(team) = out.world().identities.teams.get(&id) {
                out.object("requested_team", |out| views::team_simple(out, team));
            }
        }
    }
}

pub(super) fn team_list(out: &mut Json, key: &'static str, ids: &[Id]) {
    let teams = &out.world().identities.teams;
    out.list(key, ids.iter().filter_map(|id| teams.get(id)), views::team_simple);
}

pub(super) fn link(out: &mut Json, key: &'static str, href: &str) {
    out.object(key, |out| out.put("href", href));
}

fn conversation(out: &mut Json, repo: &Repo, issue: &Issue) {
    let post = &issue.post;
    out.put("number", issue.number);
    out.put("state", if issue.is_open() { "open" } else { "closed" });
    out.put("locked", issue.lock.is_some());
    out.put("active_lock_reason", issue.lock_reason());
    out.put("title", &issue.title);
    out.object("user", |out| simple_user(out, post.author));
    out.body(Some(&*post.body).filter(|body| !body.is_empty()));
    out.put("created_at", post.created);
    out.put("updated_at", post.updated);
    out.put("closed_at", issue.closed.map(|closed| closed.at));
    if out.is_before_2026() {
        out.object_or_null("assignee", issue.assignees.first().copied(), simple_user);
    }
    out.list("assignees", issue.assignees.iter().copied(), simple_user);
    let labels = issue.labels.iter().filter_map(|id| repo.label(*id).ok());
    out.list("labels", labels, |out, label| views::label(out, repo, label));
    out.object_or_null("milestone", repo.milestone_of(issue), |out, milestone| {
        views::milestone(out, repo, milestone)
    });
    out.put("author_association", <&str>::from(out.world().association(post.author, repo)));
}

fn end(out: &mut Json, end: &End) {
    let repo = out.world().repo(end.repo).ok();
    out.put("label", end.label(out.world()));
    out.put("ref", &end.branch);
    out.put("sha", end.sha);
    out.object_or_null("user", repo.map(|repo| repo.owner), simple_user);
    out.object_or_null("repo", repo, views::repository);
}

fn auto_merge(out: &mut Json, AutoMerge { by, request, .. }: &AutoMerge) {
    out.object("enabled_by", |out| simple_user(out, *by));
    out.put("merge_method", <&str>::from(request.method));
    out.put("commit_title", &request.title);
    out.put("commit_message", &request.message);
}
