use ghsim_core::repos::{Autolink, DeployKey, Repo};

use crate::json::{Json, Null};

pub(crate) fn deploy_key(out: &mut Json, repo: &Repo, key: &DeployKey) {
    out.put("id", key.id);
    out.put("key", &key.key);
    out.put("url", format_args!("{}/repos/{}/keys/{}", out.site().api, repo.full_name, key.id));
    out.put("title", &key.title);
    out.put("verified", true);
    out.put("created_at", key.created);
    out.put("read_only", key.read_only);
    out.put("last_used", Null);
    out.put("added_by", &out.world().account(key.added_by).login);
    out.put("enabled", true);
}

pub(crate) fn autolink(out: &mut Json, link: &Autolink) {
    out.put("id", link.id);
    out.put("key_prefix", &link.key_prefix);
    out.put("url_template", &link.url_template);
    out.put("is_alphanumeric", link.is_alphanumeric);
}
