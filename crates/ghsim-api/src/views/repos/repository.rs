use ghsim_core::{
    identity::{AccountKind, Role},
    repos::{CommitTitle, License, Repo, SecurityFeature, Switch, SwitchStatus},
};

use crate::{
    Site,
    json::{Json, Null},
    node_id::Kind,
    views::simple_user,
};

const LINKS: [(&str, &str); 37] = [
    ("url", ""),
    ("forks_url", "/forks"),
    ("keys_url", "/keys{/key_id}"),
    ("collaborators_url", "/collaborators{/collaborator}"),
    ("teams_url", "/teams"),
    ("hooks_url", "/hooks"),
    ("issue_events_url", "/issues/events{/number}"),
    ("events_url", "/events"),
    ("assignees_url", "/assignees{/user}"),
    ("branches_url", "/branches{/branch}"),
    ("tags_url", "/tags"),
    ("blobs_url", "/git/blobs{/sha}"),
    ("git_tags_url", "/git/tags{/sha}"),
    ("git_refs_url", "/git/refs{/sha}"),
    ("trees_url", "/git/trees{/sha}"),
    ("statuses_url", "/statuses/{sha}"),
    ("languages_url", "/languages"),
    ("stargazers_url", "/stargazers"),
    ("contributors_url", "/contributors"),
    ("subscribers_url", "/subscribers"),
    ("subscription_url", "/subscription"),
    ("commits_url", "/commits{/sha}"),
    ("git_commits_url", "/git/commits{/sha}"),
    ("comments_url", "/comments{/number}"),
    ("issue_comment_url", "/issues/comments{/number}"),
    ("contents_url", "/contents/{+path}"),
    ("compare_url", "/compare/{base}...{head}"),
    ("merges_url", "/merges"),
    ("archive_url", "/{archive_format}{/ref}"),
    ("downloads_url", "/downloads"),
    ("issues_url", "/issues{/number}"),
    ("pulls_url", "/pulls{/number}"),
    ("milestones_url", "/milestones{/number}"),
    ("notifications_url", "/notifications{?since,all,participating}"),
    ("labels_url", "/labels{/name}"),
    ("releases_url", "/releases{/id}"),
    ("deployments_url", "/deployments"),
];

pub(crate) fn minimal_repository(out: &mut Json, repo: &Repo) {
    let (Site { api, web, .. }, name) = (out.site(), &repo.full_name);
    out.put("id", repo.id);
    out.put("node_id", Kind::Repository.id(repo.id));
    out.put("name", &repo.name);
    out.put("full_name", name);
    out.put("private", repo.settings.private);
    out.object("owner", |out| simple_user(out, repo.owner));
    out.put("html_url", format_args!("{web}/{name}"));
    out.put("description", &repo.settings.description);
    out.put("fork", repo.parent.is_some());
    for (key, path) in LINKS {
        out.put(key, format_args!("{api}/repos/{name}{path}"));
    }
}

pub(crate) fn repository(out: &mut Json, repo: &Repo) {
    let (web, name, settings) = (&out.site().web, &repo.full_name, &repo.settings);
    let forks = out.world().forks(repo.id).count();
    let survey = out.world().survey(repo);
    minimal_repository(out, repo);
    out.put("created_at", repo.created);
    out.put("updated_at", repo.updated);
    out.put("pushed_at", repo.pushed);
    out.put("git_url", format_args!("git://github.com/{name}.git"));
    out.put("ssh_url", format_args!("git@github.com:{name}.git"));
    out.put("clone_url", format_args!("{web}/{name}.git"));
    out.put("svn_url", format_args!("{web}/{name}"));
    out.put("homepage", &settings.homepage);
    out.put("size", survey.kilobytes);
    for key in ["stargazers_count", "watchers_count", "watchers"] {
        out.put(key, out.world().stars(repo).len());
    }
    out.put("language", survey.language().map(|language| language.name));
    out.object_or_null("license", survey.license.as_ref(), |out, (_, license)| {
        license_simple(out, license)
    });
    out.put("mirror_url", Null);
    out.put("has_issues", settings.has_issues);
    out.put("has_projects", settings.has_projects);
    out.put("has_wiki", settings.has_wiki);
    out.put("has_pages", repo.pages.is_some());
    out.put("has_discussions", settings.has_discussions);
    if out.is_before_2026() {
        out.put("has_downloads", settings.has_downloads);
    }
    out.put("forks_count", forks);
    out.put("forks", forks);
    out.put("open_issues_count", repo.issues.open.len());
    out.put("open_issues", repo.issues.open.len());
    out.put("archived", settings.archived);
    out.put("disabled", false);
    out.put("allow_forking", settings.allow_forking);
    out.put("is_template", settings.is_template);
    out.put("web_commit_signoff_required", settings.web_commit_signoff_required);
    out.values("topics", &settings.topics);
    out.put("visibility", if settings.private { "private" } else { "public" });
    out.put("default_branch", &settings.default_branch);
}

/// With what the caller may do there.
pub(crate) fn listed_repository(out: &mut Json, repo: &Repo) {
    repository(out, repo);
    if let Some(viewer) = out.scene.viewer.filter(|viewer| viewer.actor.account.is_some()) {
        out.object("permissions", |out| permissions(out, viewer.role(repo).unwrap_or(Role::Read)));
    }
}

pub(crate) fn full_repository(out: &mut Json, repo: &Repo) {
    let (world, viewer) = (out.world(), out.scene.viewer);
    listed_repository(out, repo);
    if viewer.is_some_and(|viewer| viewer.has_role(repo, Role::Write)) {
        merge_settings(out, repo);
    }
    if viewer.is_some_and(|viewer| viewer.has_role(repo, Role::Admin)) {
        let mut features = repo.settings.security_and_analysis.clone();
        for feature in
            [SecurityFeature::SecretScanning, SecurityFeature::SecretScanningPushProtection]
        {
            features.entry(feature).or_insert(Switch { status: SwitchStatus::Disabled });
        }
        out.put("security_and_analysis", serde_json::json!(features));
    }
    if world.account(repo.owner).kind == AccountKind::Organization {
        out.put("custom_properties", serde_json::json!(repo.properties));
        out.object("organization", |out| simple_user(out, repo.owner));
    }
    let find = |id: Option<_>| world.repo(id?).ok();
    let source = std::iter::successors(find(repo.parent), |parent| find(parent.parent)).last();
    for (key, other) in [
        ("template_repository", find(repo.template)),
        ("parent", find(repo.parent)),
        ("source", source),
    ] {
        if let Some(other) = other.filter(|other| viewer.is_none_or(|viewer| viewer.can_see(other)))
        {
            out.object(key, |out| repository(out, other));
        }
    }
    out.put(
        "network_count",
        world.repos.all().filter(|other| other.network == repo.network).count() - 1,
    );
    out.put("subscribers_count", 0);
}

pub(crate) fn permissions(out: &mut Json, role: Role) {
    out.put("admin", role >= Role::Admin);
    out.put("maintain", role >= Role::Maintain);
    out.put("push", role >= Role::Write);
    out.put("triage", role >= Role::Triage);
    out.put("pull", true);
}

pub(crate) fn license_simple(out: &mut Json, license: &License) {
    let url = license.is_known().then(|| format!("{}/licenses/{}", out.site().api, license.key()));
    out.put("key", license.key());
    out.put("name", license.name);
    out.put("spdx_id", license.spdx_id);
    out.put("url", url);
    out.put("node_id", Kind::License.named(license.key()));
}

fn merge_settings(out: &mut Json, repo: &Repo) {
    let settings = &repo.settings;
    out.put("allow_squash_merge", settings.allow_squash_merge);
    out.put("allow_merge_commit", settings.allow_merge_commit);
    out.put("allow_rebase_merge", settings.allow_rebase_merge);
    out.put("allow_auto_merge", settings.allow_auto_merge);
    out.put("delete_branch_on_merge", settings.delete_branch_on_merge);
    out.put("allow_update_branch", settings.allow_update_branch);
    if out.is_before_2026() {
        out.put(
            "use_squash_pr_title_as_default",
            settings.squash_merge_commit_title == CommitTitle::PrTitle,
        );
    }
    out.put("squash_merge_commit_title", <&str>::from(settings.squash_merge_commit_title));
    out.put("squash_merge_commit_message", <&str>::from(settings.squash_merge_commit_message));
    out.put("merge_commit_title", <&str>::from(settings.merge_commit_title));
    out.put("merge_commit_message", <&str>::from(settings.merge_commit_message));
}
