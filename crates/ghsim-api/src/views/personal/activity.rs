use ghsim_core::{
    Id,
    identity::AccountKind,
    personal::{Deed, FeedEntry, Notification},
    repos::{Activity, Repo},
};

use crate::{json::Json, site::escaped, views};

pub(crate) fn thread(out: &mut Json, notification: Notification) {
    let Notification { repo, issue, .. } = notification;
    let (api, id) = (&out.site().api, notification.id());
    out.put("id", format_args!("{id}"));
    out.put("unread", notification.is_unread());
    out.put("reason", notification.reason);
    out.put("updated_at", notification.updated);
    out.put("last_read_at", notification.last_read);
    out.object("subject", |out| {
        let (kind, list) =
            if issue.is_pull { ("PullRequest", "pulls") } else { ("Issue", "issues") };
        let url = format!("{api}/repos/{}/{list}/{}", repo.full_name, issue.number);
        let comment = |id| format!("{api}/repos/{}/issues/comments/{id}", repo.full_name);
        out.put("title", &issue.title);
        out.put("url", &url);
        out.put("latest_comment_url", issue.comments.last().map_or(url, comment));
        out.put("type", kind);
    });
    out.object("repository", |out| views::minimal_repository(out, repo));
    out.put("url", format_args!("{api}/notifications/threads/{id}"));
    out.put("subscription_url", format_args!("{api}/notifications/threads/{id}/subscription"));
}

pub(crate) fn event(out: &mut Json, repo: &Repo, entry: FeedEntry) {
    out.put("id", format_args!("{}", entry.id));
    out.object("actor", |out| actor(out, entry.actor));
    out.object("repo", |out| {
        out.put("id", repo.id);
        out.put("name", &repo.full_name);
        out.put("url", format_args!("{}/repos/{}", out.site().api, repo.full_name));
    });
    let mut kind = "";
    out.object("payload", |out| kind = payload(out, repo, &entry.deed));
    out.put("type", kind);
    out.put("public", !repo.settings.private);
    out.put("created_at", entry.at);
    if out.world().account(repo.owner).kind == AccountKind::Organization {
        out.object("org", |out| actor(out, repo.owner));
    }
}

/// Gives the event's type.
fn payload(out: &mut Json, repo: &Repo, deed: &Deed) -> &'static str {
    match *deed {
        Deed::Issue(action, issue) => {
            out.put("action", action);
            let Ok(pull) = repo.pull(issue.number) else {
                out.object("issue", |out| views::issue(out, repo, issue));
                return "IssuesEvent";
            };
            out.put("number", pull.number);
            out.object("pull_request", |out| views::pull_request_minimal(out, repo, pull));
            "PullRequestEvent"
        }
        Deed::Commented(issue, comment) => {
            out.put("action", "created");
            out.object("issue", |out| views::issue(out, repo, issue));
            out.object("comment", |out| views::issue_comment(out, repo, comment));
            "IssueCommentEvent"
        }
        Deed::Pushed(activity) => branch_payload(out, repo, activity),
        Deed::Released(release) => {
            out.put("action", "published");
            out.object("release", |out| views::release(out, repo, release));
            "ReleaseEvent"
        }
        Deed::Forked(fork) => {
            out.put("action", "forked");
            out.object("forkee", |out| views::minimal_repository(out, fork));
            "ForkEvent"
        }
        Deed::Starred => {
            out.put("action", "started");
            "WatchEvent"
        }
    }
}

fn branch_payload(out: &mut Json, repo: &Repo, activity: &Activity) -> &'static str {
    if let (Some(before), Some(head)) = (activity.before, activity.after) {
        out.put("repository_id", repo.id);
        out.put("push_id", activity.id);
        out.put("ref", &activity.name);
        out.put("head", head);
        out.put("before", before);
        return "PushEvent";
    }
    out.put("ref", activity.name.trim_start_matches("refs/heads/"));
    out.put("ref_type", "branch");
    out.put("full_ref", &activity.name);
    out.put("pusher_type", "user");
    if activity.after.is_none() {
        return "DeleteEvent";
    }
    out.put("master_branch", &repo.settings.default_branch);
    out.put("description", &repo.settings.description);
    "CreateEvent"
}

fn actor(out: &mut Json, id: Id) {
    let login = &out.world().account(id).login;
    out.put("id", id);
    out.put("login", login);
    out.put("display_login", login.trim_end_matches("[bot]"));
    out.put("gravatar_id", "");
    out.put("url", format_args!("{}/users/{}", out.site().api, escaped(login)));
    out.put("avatar_url", format_args!("https://avatars.githubusercontent.com/u/{id}?"));
}
