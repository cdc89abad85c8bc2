use ghsim_core::{
    releases::{Asset, Release},
    repos::Repo,
};

use crate::{
    Site,
    json::Json,
    node_id::Kind,
    site::escaped,
    views::{reaction_counts, simple_user},
};

pub(crate) fn release(out: &mut Json, repo: &Repo, release: &Release) {
    let (Site { api, web, uploads, .. }, name, id) = (out.site(), &repo.full_name, release.id);
    out.put("url", format_args!("{api}/repos/{name}/releases/{id}"));
    out.put("assets_url", format_args!("{api}/repos/{name}/releases/{id}/assets"));
    out.put(
        "upload_url",
        format_args!("{uploads}/repos/{name}/releases/{id}/assets{{?name,label}}"),
    );
    out.put("html_url", format_args!("{web}{}", release_path(repo, release)));
    out.put("id", id);
    out.object("author", |out| simple_user(out, release.author));
    out.put("node_id", Kind::Release.id_in(repo.id, id));
    out.put("tag_name", &release.tag);
    out.put("target_commitish", &release.target);
    out.put("name", &release.name);
    out.put("draft", release.is_draft());
    out.put("immutable", false);
    out.put("prerelease", release.prerelease);
    out.put("created_at", release.created);
    out.put("updated_at", release.updated);
    out.put("published_at", release.published);
    out.list("assets", &release.assets, |out, asset| release_asset(out, repo, release, asset));
    for (key, format) in [("tarball_url", "tarball"), ("zipball_url", "zipball")] {
        out.put(
            key,
            release
                .published
                .map(|_| format!("{api}/repos/{name}/{format}/{}", escaped(&release.tag))),
        );
    }
    out.body(release.body.as_deref());
    if let Some(discussion) = release.discussion.and_then(|number| repo.discussion(number).ok()) {
        out.put("discussion_url", format_args!("{web}{}", discussion.web_path(repo)));
    }
    if !release.reactions.is_empty() {
        let url = format!("{api}/repos/{name}/releases/{id}");
        out.object("reactions", |out| reaction_counts(out, &release.reactions, url));
    }
}

pub(crate) fn release_asset(out: &mut Json, repo: &Repo, release: &Release, asset: &Asset) {
    let Site { api, web, .. } = out.site();
    out.put("url", format_args!("{api}/repos/{}/releases/assets/{}", repo.full_name, asset.id));
    out.put("id", asset.id);
    out.put("node_id", Kind::ReleaseAsset.id_in(repo.id, asset.id));
    out.put("name", &asset.name);
    out.put("label", &asset.label);
    out.object("uploader", |out| simple_user(out, asset.uploader));
    out.put("content_type", &asset.content_type);
    out.put("state", "uploaded");
    out.put("size", asset.content.0.len());
    out.put("digest", &asset.digest);
    out.put("download_count", asset.downloads);
    out.put("created_at", asset.created);
    out.put("updated_at", asset.updated);
    out.put("browser_download_url", format_args!("{web}{}", asset_path(repo, release, asset)));
}

pub(crate) fn release_path(repo: &Repo, release: &Release) -> String {
    format!("/{}/releases/tag/{}", repo.full_name, escaped(&release.slug()))
}

pub(crate) fn asset_path(repo: &Repo, release: &Release, asset: &Asset) -> String {
    format!(
        "/{}/releases/download/{}/{}",
        repo.full_name,
        escaped(&release.slug()),
        escaped(&asset.name)
    )
}
