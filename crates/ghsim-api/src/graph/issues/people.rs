//! Who takes part, and who could be assigned or mentioned.

use ghsim_core::{
    identity::{AccountKind, GHOST},
    issues::Issue,
    repos::Repo,
};
use ghsim_graphql::{Field, Value};

use crate::graph::{Graph, Result, identity::answers_to};

impl<'w> Graph<'w> {
    pub(super) fn participants(
        self,
        repo: &Repo,
        issue: &Issue,
        field: &Field,
    ) -> Result<Value<'w>> {
        let mut users = repo.participants(issue);
        users
            .retain(|user| *user != GHOST && self.world().account(*user).kind == AccountKind::User);
        Ok(field.connection(users, |user| self.user(user))?)
    }

    /// `assignableUsers`, `mentionableUsers` and `suggestedActors`.
    pub(super) fn candidates(
        self,
        repo: &Repo,
        issue: Option<&Issue>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let world = self.world();
        let mut users = world.assignable_users(repo);
        let others = match issue {
            Some(issue) => repo.participants(issue),
            None if field.name() == "mentionableUsers" => {
                repo.pulls.contributors.iter().copied().collect()
            }
            None => Vec::new(),
        };
        for user in others {
            if user != GHOST
                && world.account(user).kind == AccountKind::User
                && !users.contains(&user)
            {
                users.push(user);
            }
        }
        // No App of a world can be assigned, so every capability names the same people.
        field.arg::<Option<Vec<String>>>("capabilities")?;
        let (query, logins): (Option<String>, Option<String>) =
            (field.arg("query")?, field.arg("loginNames")?);
        users.retain(|user| {
            let account = world.account(*user);
            let is_named = |logins: &String| {
                logins.split(',').any(|login| login.trim().eq_ignore_ascii_case(&account.login))
            };
            answers_to(account, query.as_deref()) && logins.as_ref().is_none_or(is_named)
        });
        Ok(field.connection(users, |user| self.user(user))?)
    }
}
