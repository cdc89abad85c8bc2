use ghsim_core::{issues::Label, repos::Repo};

use crate::{
    json::{Json, Null},
    node_id::Kind,
    site::escaped,
};

pub(crate) fn label(out: &mut Json, repo: &Repo, label: &Label) {
    let api = &out.site().api;
    out.put("id", label.id);
    out.put("node_id", Kind::Label.id_in(repo.id, label.id));
    out.put("url", format_args!("{api}/repos/{}/labels/{}", repo.full_name, escaped(&label.name)));
    out.put("name", &label.name);
    out.put("color", &label.color);
    out.put("default", label.is_default());
    out.put("description", &label.description);
    out.put("archived_at", Null);
    out.put("archived_by", Null);
}
