//! A GitHub Pages site: its settings and what was deployed to it. Nothing is built or served.

use serde::{Deserialize, Serialize};

use super::{Repo, RepoChange};
use crate::{
    Error, ErrorKind, Id, Result, Tx, World,
    identity::{Permission, Role},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pages {
    /// Whether a workflow deploys it. If not, GitHub builds it from the branch.
    pub by_workflow: bool,
    pub branch: String,
    /// `/` or `/docs`.
    pub path: String,
    pub cname: Option<String>,
    pub https_enforced: bool,
    /// The build versions, oldest first. Each is also its deployment's id.
    pub deployed: Vec<String>,
}

impl Repo {
    pub fn site(&self) -> Result<&Pages> {
        self.pages.as_ref().ok_or_else(Error::not_found)
    }

    /// What a site is unless told otherwise.
    pub fn default_site(&self) -> Pages {
        Pages {
            by_workflow: true,
            branch: self.settings.default_branch.clone(),
            path: "/".into(),
            cname: None,
            https_enforced: true,
            deployed: Vec::new(),
        }
    }
}

impl World {
    pub fn site_url(&self, repo: &Repo, site: &Pages) -> String {
        let scheme = if site.https_enforced { "https" } else { "http" };
        let host = format!("{}.github.io", self.account(repo.owner).login.to_lowercase());
        match &site.cname {
            Some(cname) => format!("{scheme}://{cname}/"),
            None if repo.name.eq_ignore_ascii_case(&host) => format!("{scheme}://{host}/"),
            None => format!("{scheme}://{host}/{}/", repo.name),
        }
    }
}

impl Tx {
    pub fn create_site(&mut self, repo: Id, site: Pages) -> Result<()> {
        if self.visible_repo(repo)?.pages.is_some() {
            return Err(Error::new(ErrorKind::Conflict, "GitHub Pages is already enabled."));
        }
        self.save_site(repo, Some(site))
    }

    /// `None` takes the site down.
    pub fn save_site(&mut self, repo: Id, site: Option<Pages>) -> Result<()> {
        self.require_write(repo, Permission::Pages, Role::Maintain)?;
        let stored = self.world.repo(repo)?;
        let action = match (&stored.pages, &site) {
            (before, after) if before == after => return Ok(()),
            (_, Some(Pages { by_workflow: false, branch, .. }))
                if stored.branch(branch).is_none() =>
            {
                return Err(Error::invalid(format!(
                    "The {branch} branch must exist before GitHub Pages can be built."
                )));
            }
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "edited",
        };
        self.repo_mut(repo)?.pages = site;
        self.emit(repo, RepoChange::Pages { action })
    }

    pub fn deploy_site(&mut self, repo: Id, artifact: Id, version: String) -> Result<()> {
        self.require_write(repo, Permission::Pages, Role::Write)?;
        let stored = self.world.repo(repo)?;
        let mut site = stored.site()?.clone();
        if stored.artifact(artifact).ok().is_none_or(|artifact| artifact.is_expired(self.now)) {
            return Err(Error::new(
                ErrorKind::Malformed,
                format!("No artifact found for id {artifact}"),
            ));
        }
        site.deployed.push(version.clone());
        self.repo_mut(repo)?.pages = Some(site);
        self.emit(repo, RepoChange::PagesDeployed { version })
    }
}
