//! Who imports the repository, who owns it, and who has a role in it.

use serde_json::{Map, Value};

use crate::Result;
use crate::anonymize::Pseudonyms;
use crate::capture::Capture;
use crate::client::optional;
use crate::tree::login;

pub(crate) struct People {
    pub(crate) viewer: String,
    pub(crate) owner: String,
    /// Whether the owner is a user.
    is_personal: bool,
    roles: Map<String, Value>,
}

impl People {
    pub(crate) async fn read(capture: &Capture<'_>) -> Result<Self> {
        Ok(Self {
            viewer: capture.viewer().await?.unwrap_or("octocat".into()),
            owner: login(&capture.repo["owner"]).to_owned(),
            is_personal: capture.repo["owner"]["type"] == "User",
            roles: capture.collaborators().await?,
        })
    }

    pub(crate) fn anonymize(&mut self, names: &mut Pseudonyms) {
        self.viewer = names.of(&self.viewer);
        if self.is_personal {
            self.owner = names.of(&self.owner);
        }
        self.roles =
            self.roles.iter().map(|(login, role)| (names.of(login), role.clone())).collect();
    }

    /// The repository's `collaborators` and the world's `users`.
    pub(crate) fn declared(&self) -> (Map<String, Value>, Vec<String>) {
        let Self { viewer, owner, is_personal, .. } = self;
        let mut roles = self.roles.clone();
        roles.shift_remove(owner);
        // The viewer of an organization's repository becomes its admin by default.
        if *is_personal && viewer != owner {
            roles.insert(viewer.clone(), "admin".into());
        }
        let others = is_personal.then_some(owner).into_iter().chain(roles.keys());
        let users = [viewer].into_iter().chain(others.filter(|login| *login != viewer));
        let users = users.filter(|login| !login.ends_with("[bot]")).cloned().collect();
        (roles, users)
    }
}

impl Capture<'_> {
    /// The login of the token's user, if it has one.
    async fn viewer(&self) -> Result<Option<String>> {
        if self.client.token.is_none() {
            return Ok(None);
        }
        Ok(optional(self.client.get("/user").await)?.map(|user| login(&user).to_owned()))
    }

    /// Roles by login. Only who may push is told them.
    async fn collaborators(&self) -> Result<Map<String, Value>> {
        let Some(users) = optional(self.client.all(&self.path("collaborators")).await)? else {
            self.leave_out("collaborators, which only a token that may push can read".into());
            return Ok(Map::new());
        };
        let role = |user: &Value| {
            let mut roles = [
                ("admin", "admin"),
                ("maintain", "maintain"),
                ("push", "write"),
                ("triage", "triage"),
            ]
            .into_iter();
            roles
                .find(|(right, _)| user["permissions"][right] == true)
                .map_or("read", |(_, role)| role)
        };
        Ok(users.iter().map(|user| (login(user).to_owned(), role(user).into())).collect())
    }
}
