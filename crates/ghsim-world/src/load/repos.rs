//! `repos`, and the order in which a repository is filled.

use ghsim_core::Id;
use ghsim_core::actions::Holder;
use ghsim_core::hooks::HookOwner;
use ghsim_core::identity::Role;
use ghsim_core::repos::{PropertyValue, Settings};
use ghsim_yaml::{Located, Node, Result, Short, deserialize_with};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::accounts::{NamedOrListed, named_or_listed};
use super::alerts::Alerts;
use super::checks::Job;
use super::discussions::{self, Category, Discussion};
use super::environments::Environment;
use super::fittings::{Autolink, DeployKey, Property, Site};
use super::history::{self, BranchEntry, CommitEntry, Tag};
use super::issue_fields::IssueField;
use super::issue_types::IssueType;
use super::issues::{self, IssueEntry};
use super::labels::{self, Label};
use super::milestones::Milestone;
use super::numbers::Numbers;
use super::protection::Protection;
use super::pulls::PullEntry;
use super::releases::Release;
use super::rulesets::Ruleset;
use super::runs::{self, Run};
use super::secrets::Secret;
use super::story::Story;
use super::webhooks::Webhook;
use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Files, When};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Repo {
    /// Default: false.
    private: Option<bool>,
    description: Option<String>,
    /// Default: `main`.
    default_branch: Option<String>,
    /// Default: 2020-01-01.
    created: Option<Located<When>>,
    /// The keys of `repos/update`, `topics`, and the `actions_…` settings of Actions.
    settings: Settings,
    /// Roles by user, or by team as `org/team`. Default: write.
    #[serde(deserialize_with = "named_or_listed")]
    #[schemars(with = "NamedOrListed<Option<Role>>")]
    collaborators: Named<Option<Role>>,
    /// Those who have yet to accept a role. Default: write.
    #[serde(deserialize_with = "named_or_listed")]
    #[schemars(with = "NamedOrListed<Option<Role>>")]
    invitations: Named<Option<Role>>,
    /// The values of the organization's custom properties.
    #[schemars(with = "Named<PropertyValue>")]
    properties: Named<Property>,
    /// The first commit. Default: a README. With `{}` the repository is empty.
    files: Option<Located<Files>>,
    /// Further commits on the default branch.
    commits: Vec<CommitEntry>,
    /// Beside the default branch, by name.
    #[serde(deserialize_with = "named_or_listed")]
    #[schemars(with = "NamedOrListed<BranchEntry>")]
    branches: Named<BranchEntry>,
    /// By name.
    #[serde(deserialize_with = "named_or_listed")]
    #[schemars(with = "NamedOrListed<Short<Tag>>")]
    tags: Named<Short<Tag>>,
    /// A release makes its tag, unless `tags` has it.
    releases: Vec<Short<Release>>,
    /// Default: GitHub's nine.
    labels: Option<Vec<Short<Label>>>,
    /// Numbered in order.
    milestones: Vec<Short<Milestone>>,
    /// Beside Task, Bug and Feature, which every organization has.
    issue_types: Vec<Short<IssueType>>,
    /// They join those of the repository's organization.
    issue_fields: Vec<Short<IssueField>>,
    /// They share one sequence of numbers with pull requests and discussions.
    issues: Vec<IssueEntry>,
    /// Its pull requests. Each gets a branch with real commits.
    pulls: Vec<PullEntry>,
    /// Giving this turns discussions on.
    discussions: Option<Vec<Short<Discussion>>>,
    /// Beside GitHub's six.
    discussion_categories: Vec<Short<Category>>,
    /// What its security scanners have found.
    alerts: Alerts,
    /// Classic branch protection, by branch or pattern.
    protection: Named<Protection>,
    /// Rules for its branches and tags, beside classic `protection`.
    rulesets: Vec<Ruleset>,
    /// By name, for its workflows.
    secrets: Named<Short<Secret>>,
    /// By name, for its workflows.
    variables: Named<String>,
    /// What jobs deploy to, by name.
    #[serde(deserialize_with = "named_or_listed")]
    environments: Named<Environment>,
    /// Past runs of workflows. Nothing is run for them.
    runs: Vec<Located<Run>>,
    /// By check, the results that each new head gets in turn. The last repeats.
    ci: Named<Vec<Short<Job>>>,
    /// They hear of what happens once the world runs.
    webhooks: Vec<Short<Webhook>>,
    /// The users who have starred it.
    stars: Vec<Located<String>>,
    /// Its GitHub Pages site.
    pages: Option<Short<Site>>,
    /// Public SSH keys, as the API lists them.
    deploy_keys: Vec<Short<DeployKey>>,
    /// By key prefix.
    autolinks: Named<Short<Autolink>>,
}

/// Among repositories, whose names have a slash, an `x-` key is the user's own too.
pub(super) fn without_own_keys<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Named<Repo>, D::Error> {
    deserialize_with(deserializer, |node| {
        if node.as_map().is_none() {
            return node.to().map_err(|error| error.with_hint("write `repos: {acme/app: {}}`"));
        }
        let ours = node
            .entries()
            .filter(|entry| entry.name().contains('/') || !entry.name().starts_with("x-"));
        Node::map(ours.cloned().collect(), &node.place).to()
    })
}

impl Repo {
    /// Makes it empty, so that tokens and Apps can name it.
    pub(super) fn create(&self, seeder: &mut Seeder, full_name: &Located<String>) -> Result<Id> {
        let Some((owner, name)) = full_name.split_once('/') else {
            let error = full_name.error(format!("the repository `{full_name}` has no owner"));
            return Err(error.with_hint(format!("write `acme/{full_name}`")));
        };
        let owner = seeder.owner(&Located::new(owner.into(), &full_name.place))?;
        let mut settings = self.settings.clone();
        settings.private = self.private.unwrap_or(settings.private);
        settings.has_discussions |=
            self.discussions.is_some() || !self.discussion_categories.is_empty();
        settings.description = self.description.clone().or(settings.description);
        settings.default_branch = self.default_branch.clone().unwrap_or(settings.default_branch);
        if !ghsim_git::is_valid_ref_name(&ghsim_core::repos::branch_ref(&settings.default_branch)) {
            return Err(full_name.error(format!(
                "`{}` cannot be the name of the default branch",
                settings.default_branch
            )));
        }
        seeder.act(&None, seeder.past(&self.created)?.unwrap_or(seeder.dawn))?;
        seeder.tx.create_repo(owner, name, settings).at(&full_name.place)
    }

    /// Returns the stories of its issues, which are still to be told.
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<Vec<Story<'_>>> {
        seeder.act_at_dawn();
        self.seed_collaborators(seeder, repo)?;
        labels::seed(seeder, repo, self.labels.as_deref())?;
        for issue_type in &self.issue_types {
            issue_type.seed(seeder, repo)?;
        }
        for category in &self.discussion_categories {
            category.seed(seeder, repo)?;
        }
        for field in &self.issue_fields {
            field.seed(seeder, repo)?;
        }
        for milestone in &self.milestones {
            milestone.seed(seeder, repo)?;
        }

        let (of_issues, of_pulls) = (
            self.issues.iter().map(|issue| &issue.0.number),
            self.pulls.iter().map(PullEntry::number),
        );
        let of_discussions = self.discussions.iter().flatten().map(|own| &own.number);
        let mut numbers =
            Numbers::reserve(of_issues.chain(of_pulls).chain(of_discussions), seeder.now)?;
        let issues: Vec<_> =
            self.issues.iter().map(|issue| (issue, numbers.take(&issue.0.number))).collect();
        let pulls: Vec<_> =
            self.pulls.iter().map(|pull| (pull, numbers.take(pull.number()))).collect();
        let open = |(issue, slot)| issues::open(seeder, repo, issue, slot);
        let mut stories: Vec<_> = issues.into_iter().map(open).collect::<Result<_>>()?;
        for own in self.discussions.iter().flatten() {
            stories.push(discussions::start(seeder, repo, own, numbers.take(&own.number))?);
        }

        history::seed_default_branch(seeder, repo, self.files.as_ref(), &self.commits)?;
        history::seed_tags(seeder, repo, &self.tags, history::Tags::OfKnownIds)?;
        let (merged, mut others): (Vec<_>, Vec<_>) =
            pulls.into_iter().partition(|(pull, _)| pull.precedes(&self.branches));
        for (pull, slot) in merged {
            pull.seed(seeder, repo, slot)?;
        }
        for (name, branch) in &self.branches {
            history::seed_branch(seeder, repo, name, branch)?;
        }
        let stored = seeder.repo(repo)?;
        others.sort_by_key(|(pull, _)| !pull.falls_behind(stored));
        let numbered: Vec<_> = others.iter().map(|(pull, slot)| (*pull, slot.number)).collect();
        for (pull, slot) in others {
            pull.seed(seeder, repo, slot)?;
        }
        history::seed_tags(seeder, repo, &self.tags, history::Tags::All)?;
        for release in &self.releases {
            release.seed(seeder, repo)?;
        }

        runs::seed(seeder, repo, &self.runs)?;
        self.alerts.seed(seeder, repo)?;

        seeder.act_at_dawn();
        self.seed_configuration(seeder, repo)?;
        self.seed_fittings(seeder, repo)?;
        for (pull, number) in numbered {
            pull.finish(seeder, repo, number)?;
        }
        Ok(stories)
    }

    fn seed_collaborators(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        for (name, role) in &self.collaborators {
            let role = role.unwrap_or(Role::Write);
            if name.contains('/') {
                let team = seeder.team(seeder.repo(repo)?.owner, name)?;
                seeder.tx.grant_team(team, repo, role).at(&name.place)?;
            } else {
                let user = seeder.grantee(name)?;
                seeder.tx.add_collaborator(repo, user, role).at(&name.place)?;
            }
        }
        Ok(())
    }

    fn seed_fittings(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        for (name, value) in &self.properties {
            seeder.tx.set_property(repo, name, value.0.clone()).at(&name.place)?;
        }
        self.pages.iter().try_for_each(|site| site.seed(seeder, repo, &site.place))?;
        self.deploy_keys.iter().try_for_each(|key| key.seed(seeder, repo))?;
        self.autolinks.iter().try_for_each(|(prefix, link)| link.seed(seeder, repo, prefix))?;
        // An invitation lasts only a week.
        seeder.act(&None, seeder.now)?;
        for (login, role) in &self.invitations {
            let user = seeder.grantee(login)?;
            if seeder
                .tx
                .invite_collaborator(repo, user, role.unwrap_or(Role::Write))
                .at(&login.place)?
                .is_none()
            {
                return Err(login
                    .error(format!("`{login}` already has access, and needs no invitation"))
                    .with_hint("move them to `collaborators`"));
            }
        }
        Ok(())
    }

    /// Comes last, so that nothing that is seeded sets any of it off.
    fn seed_configuration(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        for (pattern, protection) in &self.protection {
            protection.seed(seeder, repo, pattern)?;
        }
        for ruleset in &self.rulesets {
            ruleset.seed(seeder, repo)?;
        }
        seeder.fill_vault(Holder::Repo(repo), &self.secrets, &self.variables)?;
        for (name, environment) in &self.environments {
            environment.seed(seeder, repo, name)?;
        }
        for (name, results) in &self.ci {
            if results.is_empty() {
                return Err(name
                    .error(format!("`{name}` has no results"))
                    .with_hint("give one or more, such as `[failure, success]`"));
            }
            let results =
                results.iter().map(|job| job.result(&job.place)).collect::<Result<_>>()?;
            seeder.tx.script_check(repo, name, results).at(&name.place)?;
        }
        for login in &self.stars {
            seeder.act(&Some(login.clone()), seeder.dawn)?;
            seeder.tx.set_star(repo, true).at(&login.place)?;
        }
        seeder.act_at_dawn();
        self.webhooks.iter().try_for_each(|hook| hook.seed(seeder, HookOwner::Repo(repo)))
    }
}
