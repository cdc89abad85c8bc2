//! New repositories: empty, with first files, or from a template.

use ghsim_git::{Commit, Edits, Objects};

use super::{License, Repo, RepoChange, Settings, branch_ref, names::tidy_name};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{AccountKind, Level, Permission, Role},
    issues::{DEFAULT_LABELS, LabelEdit},
};

#[derive(Debug)]
pub struct NewRepo {
    pub owner: Id,
    pub name: String,
    pub settings: Settings,
    /// A team that may read it.
    pub team: Option<Id>,
    pub content: FirstContent,
}

#[derive(Clone, Debug)]
pub enum FirstContent {
    Nothing,
    /// A first commit with any of these. `ignore` is the text of a `.gitignore`.
    Files {
        readme: bool,
        ignore: Option<String>,
        license: Option<&'static License>,
    },
    Template {
        repo: Id,
        all_branches: bool,
    },
}

impl Tx {
    /// An empty repository, without labels. Nothing is asked of the actor.
    pub fn create_repo(&mut self, owner: Id, name: &str, settings: Settings) -> Result<Id> {
        let id = self.add_repo(owner, name, Repo { settings, ..Repo::default() })?;
        self.repo_mut(id)?.network = id;
        self.world.repos.networks.insert(id, Objects::default());
        self.emit(id, RepoChange::Created)?;
        Ok(id)
    }

    /// A repository as the API makes it.
    pub fn start_repo(&mut self, new: NewRepo) -> Result<Id> {
        let NewRepo { owner, name, settings, team, content } = new;
        self.require_repo_creation(owner, settings.private)?;
        settings.check()?;
        let created = self.create_repo(owner, &tidy_name(&name), settings.tidied());
        let repo = created
            .map_err(|error| Error { message: "Repository creation failed.".into(), ..error })?;
        self.furnish(repo)?;
        if let Some(team) = team {
            self.grant_own_team(repo, team)?;
        }
        match content {
            FirstContent::Nothing => {}
            FirstContent::Files { readme, ignore, license } => {
                self.add_first_files(repo, readme, ignore, license)?
            }
            FirstContent::Template { repo: template, all_branches } => {
                self.copy_template(repo, template, all_branches)?
            }
        }
        Ok(repo)
    }

    pub(super) fn require_repo_creation(&self, owner: Id, private: bool) -> Result<()> {
        let (me, account) = (self.me()?, self.world.account(owner));
        let scopes: &[_] = if private { &["repo"] } else { &["repo", "public_repo"] };
        let is_org = account.kind == AccountKind::Organization;
        if !self.token_holds(Permission::Administration, Level::Write, scopes)
            || (self.actor.app().is_some() && !is_org)
        {
            return Err(self.token_refusal());
        }
        if self.actor.is_unchecked() || owner == me || (is_org && self.is_inside(owner)) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Denied,
            "You need admin access to the organization before adding a repository to it.",
        ))
    }

    pub(super) fn grant_own_team(&mut self, repo: Id, team: Id) -> Result<()> {
        let owner = self.world.repo(repo)?.owner;
        if self.world.identities.teams.get(&team).is_none_or(|team| team.org != owner) {
            return Err(Error::field("Repository", "team_id", "invalid"));
        }
        self.grant_team(team, repo, Role::Read)
    }

    pub(super) fn add_repo(&mut self, owner: Id, name: &str, repo: Repo) -> Result<Id> {
        let (id, now) = (self.world.new_small_id(), self.now);
        let (full_name, name) = (self.claim_name(owner, name, id)?, name.to_owned());
        self.world.repos.by_id.insert(
            id,
            Repo { id, owner, name, full_name, created: now, updated: now, pushed: now, ..repo },
        );
        Ok(id)
    }

    /// Adds, without events, GitHub's labels and the maker as an admin.
    pub(super) fn furnish(&mut self, repo: Id) -> Result<()> {
        let (me, mut quiet) = (self.me()?, Self::seed(&self.world, self.real_now));
        quiet.act_as(me, self.now);
        for (name, color, description) in DEFAULT_LABELS {
            let [name, color, description] =
                [name, color, description].map(|text| Some(text.into()));
            quiet.create_label(repo, LabelEdit { name, color, description })?;
        }
        self.world = quiet.world;
        if self.actor.app().is_none()
            && self.world.role(me, self.world.repo(repo)?) < Some(Role::Admin)
        {
            self.repo_mut(repo)?.collaborators.insert(me, Role::Admin);
        }
        Ok(())
    }

    fn add_first_files(
        &mut self,
        repo: Id,
        readme: bool,
        ignore: Option<String>,
        license: Option<&License>,
    ) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let description = stored
            .settings
            .description
            .as_ref()
            .map(|text| format!("\n{text}\n"))
            .unwrap_or_default();
        let (text, branch) =
            (format!("# {}{description}", stored.name), stored.settings.default_branch.clone());
        let (year, holder) = (
            self.world.clock.report(self.now).strftime("%Y"),
            self.world.account(stored.owner).commit_name(),
        );
        let license = license.map(|license| license.notice(year, holder));
        let objects = self.objects_mut(repo)?;
        let files =
            [("README.md", readme.then_some(text)), (".gitignore", ignore), ("LICENSE", license)];
        let edits: Edits = files
            .into_iter()
            .filter_map(|(path, text)| Some((path.into(), Some(objects.write_file(text?)))))
            .collect();
        let tree = objects.edit_tree(None, &edits)?;
        self.start_branch(repo, &branch, tree, "Initial commit".into())
    }

    /// Each branch gets the template's files in one commit, without their history.
    fn copy_template(&mut self, repo: Id, template: Id, all_branches: bool) -> Result<()> {
        self.require_read(template, Permission::Contents)?;
        let (source, objects) =
            (self.world.repo(template)?.clone(), self.world.objects(template)?.clone());
        if !source.settings.is_template {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{} is not a template repository", source.full_name),
            ));
        }
        self.repo_mut(repo)?.template = Some(template);
        let default = &source.settings.default_branch;
        let mut branches: Vec<_> =
            source.branches().filter(|(name, _)| all_branches || name == default).collect();
        branches.sort_by_key(|(name, _)| name != default);
        for (name, tip) in branches {
            let Commit { tree, .. } = objects.commit(tip)?;
            self.objects_mut(repo)?.absorb_history(&objects, tree)?;
            self.start_branch(
                repo,
                name,
                tree,
                if name == default {
                    "Initial commit".into()
                } else {
                    format!("Initialize {name}")
                },
            )?;
        }
        Ok(())
    }

    fn start_branch(
        &mut self,
        repo: Id,
        branch: &str,
        tree: ghsim_git::Oid,
        message: String,
    ) -> Result<()> {
        let me = self.me()?;
        let commit = self.commit_on_behalf(repo, me, tree, Vec::new(), message)?;
        self.in_consequence(me, |tx| tx.update_ref(repo, &branch_ref(branch), Some(commit), false))
    }
}
