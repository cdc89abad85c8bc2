use ghsim_core::{issues::Milestone, repos::Repo};

use crate::{Site, json::Json, node_id::Kind, views::simple_user};

pub(crate) fn milestone(out: &mut Json, repo: &Repo, milestone: &Milestone) {
    let (Site { api, web, .. }, name, number) = (out.site(), &repo.full_name, milestone.number);
    out.put("url", format_args!("{api}/repos/{name}/milestones/{number}"));
    out.put("html_url", format_args!("{web}/{name}/milestone/{number}"));
    out.put("labels_url", format_args!("{api}/repos/{name}/milestones/{number}/labels"));
    out.put("id", milestone.id);
    out.put("node_id", Kind::Milestone.id_in(repo.id, milestone.id));
    out.put("number", number);
    out.put("title", &milestone.title);
    out.put("description", &milestone.description);
    out.object("creator", |out| simple_user(out, milestone.creator));
    out.put("open_issues", milestone.progress.open);
    out.put("closed_issues", milestone.progress.closed);
    out.put("state", if milestone.closed.is_some() { "closed" } else { "open" });
    out.put("created_at", milestone.created);
    out.put("updated_at", milestone.updated);
    out.put("due_on", milestone.due);
    out.put("closed_at", milestone.closed);
}
