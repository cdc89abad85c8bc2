use ghsim_core::{
    identity::{AccountKind, Role},
    repos::{CommitTitle, License, Repo},
};
use ghsim_graphql::{Edge, Field, Record, Value};

use super::object::language;
use crate::{
    graph::{Area, Graph, Node, Order, Result},
    markdown,
    node_id::Kind,
};

struct RepositoryNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn repository(self, repo: &'w Repo) -> Value<'w> {
        RepositoryNode { graph: self, repo }.value()
    }
}

impl<'w> Node<'w> for RepositoryNode<'w> {
    fn type_name(&self) -> &'static str {
        "Repository"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo } = *self;
        if let Some(value) = setting(repo, field.name()).or_else(|| self.for_viewer(field.name())) {
            return Ok(value);
        }
        let (world, web, name) = (graph.world(), &graph.site.web, &repo.full_name);
        let owner = world.account(repo.owner);
        let description = repo.settings.description.as_deref().unwrap_or_default();
        let other = |id: Option<_>| {
            id.and_then(|id| graph.tx.visible_repo(id).ok())
                .map(|other| graph.repository(other))
                .into()
        };
        Ok(match field.name() {
            "id" => Kind::Repository.id(repo.id).into(),
            "databaseId" => repo.id.into(),
            "fullDatabaseId" => repo.id.to_string().into(),
            "name" => repo.name.as_str().into(),
            "nameWithOwner" => name.into(),
            "owner" => graph.account(repo.owner),
            "isInOrganization" => (owner.kind == AccountKind::Organization).into(),
            "isUserConfigurationRepository" => (owner.kind == AccountKind::User
                && owner.login.eq_ignore_ascii_case(&repo.name))
            .into(),
            "descriptionHTML" => format!("<div>{}</div>", markdown::escaped(description)).into(),
            "shortDescriptionHTML" => markdown::escaped(
                &description.chars().take(field.arg("limit")?).collect::<String>(),
            )
            .into(),
            "resourcePath" => format!("/{name}").into(),
            "url" => format!("{web}/{name}").into(),
            "projectsResourcePath" => format!("/{name}/projects").into(),
            "projectsUrl" => format!("{web}/{name}/projects").into(),
            "sshUrl" => format!("git@github.com:{name}.git").into(),
            "openGraphImageUrl" => format!("https://opengraph.githubassets.com/1/{name}").into(),
            "createdAt" => graph.time(repo.created),
            "updatedAt" => graph.time(repo.updated),
            "pushedAt" => graph.time(repo.pushed),
            "archivedAt" => {
                graph.time(repo.settings.archived.then(|| repo.archived_at.unwrap_or(repo.updated)))
            }
            "parent" => other(repo.parent),
            "templateRepository" => other(repo.template),
            "isFork" => repo.parent.is_some().into(),
            "forkCount" => world.forks(repo.id).count().into(),
            "forks" => graph.repositories(field, &|other| other.parent == Some(repo.id))?,
            "isEmpty" => repo.is_empty().into(),
            "diskUsage" => world.survey(repo).kilobytes.into(),
            "primaryLanguage" => world.survey(repo).language().map(language).into(),
            "languages" => self.languages(field)?,
            "licenseInfo" => {
                world.survey(repo).license.as_ref().map(|(_, found)| license(found)).into()
            }
            "repositoryTopics" => field
                .connection(&repo.settings.topics, |topic| repository_topic(graph, repo, topic))?,
            // A world has no mirrors, locks, images, sponsors or watchers.
            "isDisabled"
            | "isLocked"
            | "isMirror"
            | "usesCustomOpenGraphImage"
            | "hasSponsorshipsEnabled" => false.into(),
            "lockReason" | "mirrorUrl" | "interactionAbility" => Value::Null,
            "watchers" => field.empty_connection()?,
            "viewerSubscription" => "UNSUBSCRIBED".into(),
            _ => Area::first(field, |area| (area.repository)(graph, repo, field))?,
        })
    }
}

impl<'w> RepositoryNode<'w> {
    fn for_viewer(&self, name: &str) -> Option<Value<'w>> {
        let (tx, repo) = (self.graph.tx, self.repo);
        let email = || tx.me().ok().map(|me| tx.world.account(me).commit_email());
        Some(match name {
            "viewerPermission" if tx.actor.app().is_some() => Value::Null,
            "viewerPermission" => tx.role(repo).map_or("read", <&str>::from).to_uppercase().into(),
            "viewerCanAdminister" => tx.has_role(repo, Role::Admin).into(),
            "viewerCanUpdateTopics" => tx.has_role(repo, Role::Maintain).into(),
            "viewerCanSubscribe" => tx.actor.app().is_none().into(),
            "viewerDefaultCommitEmail" => email().into(),
            "viewerPossibleCommitEmails" => Value::list(email()),
            _ => return None,
        })
    }

    fn languages(&self, field: &Field) -> Result<Value<'w>> {
        let languages = &self.graph.world().survey(self.repo).languages;
        let order = Order::of(field)?;
        let mut listed = languages.clone();
        if order.field == "SIZE" && !order.is_descending() {
            listed.reverse();
        }
        let page = field
            .page_of_edges(listed, |(found, size)| Edge::new(language(found)).with("size", size))?;
        Ok(page.with("totalSize", languages.iter().map(|(_, size)| size).sum::<usize>()).into())
    }
}

pub(super) fn repository_topic<'w>(graph: Graph<'w>, repo: &Repo, name: &str) -> Value<'w> {
    Record::new("RepositoryTopic")
        .with("id", Kind::RepositoryTopic.name_in(repo.id, name))
        .with("topic", topic(name))
        .with("resourcePath", format!("/topics/{name}"))
        .with("url", format!("{}/topics/{name}", graph.site.web))
        .into()
}

pub(super) fn topic<'w>(name: &str) -> Value<'w> {
    Record::new("Topic").with("id", Kind::Topic.named(name)).with("name", name.to_owned()).into()
}

fn setting<'w>(repo: &'w Repo, name: &str) -> Option<Value<'w>> {
    let settings = &repo.settings;
    Some(match name {
        "description" => settings.description.as_ref().into(),
        "homepageUrl" => settings.homepage.as_ref().into(),
        "isPrivate" => settings.private.into(),
        "visibility" => if settings.private { "PRIVATE" } else { "PUBLIC" }.into(),
        "isArchived" => settings.archived.into(),
        "isTemplate" => settings.is_template.into(),
        "hasIssuesEnabled" => settings.has_issues.into(),
        "hasProjectsEnabled" => settings.has_projects.into(),
        "hasWikiEnabled" => settings.has_wiki.into(),
        "hasDiscussionsEnabled" => settings.has_discussions.into(),
        "hasPullRequestsEnabled" => true.into(),
        "issueCreationPolicy" | "pullRequestCreationPolicy" => "ALL".into(),
        "forkingAllowed" => settings.allow_forking.into(),
        "mergeCommitAllowed" => settings.allow_merge_commit.into(),
        "rebaseMergeAllowed" => settings.allow_rebase_merge.into(),
        "squashMergeAllowed" => settings.allow_squash_merge.into(),
        "autoMergeAllowed" => settings.allow_auto_merge.into(),
        "allowUpdateBranch" => settings.allow_update_branch.into(),
        "deleteBranchOnMerge" => settings.delete_branch_on_merge.into(),
        "mergeCommitTitle" => <&str>::from(settings.merge_commit_title).into(),
        "mergeCommitMessage" => <&str>::from(settings.merge_commit_message).into(),
        "squashMergeCommitTitle" => <&str>::from(settings.squash_merge_commit_title).into(),
        "squashMergeCommitMessage" => <&str>::from(settings.squash_merge_commit_message).into(),
        "squashPrTitleUsedAsDefault" => {
            (settings.squash_merge_commit_title == CommitTitle::PrTitle).into()
        }
        "webCommitSignoffRequired" => settings.web_commit_signoff_required.into(),
        "viewerDefaultMergeMethod" if settings.allow_merge_commit => "MERGE".into(),
        "viewerDefaultMergeMethod" if settings.allow_squash_merge => "SQUASH".into(),
        "viewerDefaultMergeMethod" => "REBASE".into(),
        _ => return None,
    })
}

pub(super) fn license<'w>(license: &License) -> Value<'w> {
    let [permissions, conditions, limitations] = license.terms().map(|terms| {
        Value::list(terms.split_whitespace().map(|key| Record::new("LicenseRule").with("key", key)))
    });
    Record::new("License")
        .with("permissions", permissions)
        .with("conditions", conditions)
        .with("limitations", limitations)
        .with("featured", license.is_featured())
        .with("id", Kind::License.named(license.key()))
        .with("key", license.key())
        .with("name", license.name)
        .with("nickname", license.nickname)
        .with("spdxId", license.spdx_id)
        .with("pseudoLicense", !license.is_known())
        .with("url", format!("http://choosealicense.com/licenses/{}/", license.key()))
        .into()
}
