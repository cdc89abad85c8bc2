use ghsim_core::projects::{Content, Item, Project};

use crate::{json::Json, node_id::Kind, views::simple_user};

/// Without `deleted_at` and `deleted_by`, which only the event knows.
pub(crate) fn projects_v2(out: &mut Json, project: &Project) {
    out.put("id", project.id);
    out.put("node_id", Kind::Project.id_in(project.owner, project.id));
    out.object("owner", |out| simple_user(out, project.owner));
    out.object("creator", |out| simple_user(out, project.creator));
    out.put("number", project.number);
    out.put("title", &project.title);
    out.put("description", &project.readme);
    out.put("short_description", &project.description);
    out.put("public", project.public);
    out.put("state", if project.closed.is_some() { "closed" } else { "open" });
    out.put("is_template", project.template);
    out.put("closed_at", project.closed);
    out.put("created_at", project.created);
    out.put("updated_at", project.updated);
}

pub(crate) fn projects_v2_item(out: &mut Json, project: &Project, item: &Item) {
    let (content_type, content) = match item.content {
        Content::Draft(_) => ("DraftIssue", Kind::DraftIssue.id_in(project.id, item.id)),
        Content::Issue { at, id, is_pull: true } => {
            ("PullRequest", Kind::PullRequest.id_in(at.repo, id))
        }
        Content::Issue { at, id, .. } => ("Issue", Kind::Issue.id_in(at.repo, id)),
    };
    out.put("id", item.id);
    out.put("node_id", Kind::ProjectItem.id_in(project.id, item.id));
    out.put("project_node_id", Kind::Project.id_in(project.owner, project.id));
    out.put("content_node_id", content);
    out.put("content_type", content_type);
    out.object("creator", |out| simple_user(out, item.creator));
    out.put("created_at", item.created);
    out.put("updated_at", item.updated);
    out.put("archived_at", item.archived);
}
