use serde::{Deserialize, Serialize};

use super::PersonalChange;
use crate::{
    Id, Result, Time, Tx, World,
    identity::{Level, Permission},
    repos::Repo,
};

const SCOPES: [&str; 2] = ["repo", "public_repo"];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Star {
    pub id: Id,
    pub user: Id,
    pub at: Time,
}

impl World {
    /// Oldest first.
    pub fn stars(&self, repo: &Repo) -> &[Star] {
        self.personal.stars.get(&repo.id).map_or(&[][..], Vec::as_slice)
    }
}

impl Tx {
    pub fn own_star(&self, repo: &Repo) -> Option<&Star> {
        self.world.stars(repo).iter().find(|star| Some(star.user) == self.actor.account)
    }

    pub fn require_to_read_stars(&self) -> Result<()> {
        self.require_personal(Permission::Starring, Level::Read, &SCOPES).map(drop)
    }

    pub fn set_star(&mut self, repo: Id, starred: bool) -> Result<()> {
        let user = self.require_personal(Permission::Starring, Level::Write, &SCOPES)?;
        let found = self.visible_repo(repo)?;
        if self.own_star(found).is_some() == starred {
            return Ok(());
        }
        let mut stars = self.world.stars(found).to_vec();
        stars.retain(|star| star.user != user);
        stars.extend(starred.then(|| Star { id: self.world.new_id(), user, at: self.now }));
        self.world.personal.stars.insert(repo, stars);
        self.emit(repo, if starred { PersonalChange::Starred } else { PersonalChange::Unstarred })
    }
}
