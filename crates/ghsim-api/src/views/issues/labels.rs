use ghsim_core::{issues::Label, repos::Repo};

use crate::{json::Json, node_id::Kind, site::escaped, views::simple_user};

pub(crate) fn label(out: &mut Json, repo: &Repo, label: &Label) {
    out.recurring(label.id, |out| label_keys(out, repo, label));
}

fn label_keys(out: &mut Json, repo: &Repo, label: &Label) {
    let api = &out.site().api;
    out.put("id", label.id);
    out.put("node_id", Kind::Label.id_in(repo.id, label.id));
    out.put("url", format_args!("{api}/repos/{}/labels/{}", repo.full_name, escaped(&label.name)));
    out.put("name", &label.name);
    out.put("color", &label.color);
    out.put("default", label.is_default());
    out.put("description", &label.description);
    out.put("archived_at", label.archived.map(|archived| archived.at));
    out.object_or_null("archived_by", label.archived.map(|archived| archived.by), simple_user);
}
