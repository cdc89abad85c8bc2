//! The environments of child processes, and the credentials in them.

use ghsim_core::World;
use ghsim_core::identity::{GHOST, Grant, Token};
use ghsim_process::{Base, Environment, Identity, Routing, token_variable};
use ghsim_world::random_token;
use ghsim_yaml::{Diagnostic, suggestion};
use jiff::Timestamp;

use crate::{Result, Sim};

/// No user or token of a world file can have this name.
pub(crate) const OBSERVER: &str = "(observer)";

/// What a child is given.
#[derive(Clone, Copy, Debug)]
pub struct Child<'a> {
    /// A user or token. Without it, the viewer.
    pub actor: Option<&'a str>,
    pub base: Base,
    /// `GH_SIM_TOKEN_<NAME>` for each user and token.
    pub all_tokens: bool,
    /// `GH_REPO`, if the world has one repository.
    pub repo: bool,
}

impl Default for Child<'_> {
    fn default() -> Self {
        Self { actor: None, base: Base::Inherited, all_tokens: true, repo: true }
    }
}

/// A token of the world's own, outside faults, findings, quotas, lag and grading. Drop revokes it.
pub(crate) struct OneTimeToken {
    sim: Sim,
    pub(crate) secret: String,
    pub(crate) token: Token,
}

impl Drop for OneTimeToken {
    fn drop(&mut self) {
        self.sim.lock().world.identities.tokens.remove(&self.secret);
    }
}

impl Sim {
    /// For an environment that is put together elsewhere, as a job's is.
    pub fn routing(&self) -> &Routing {
        &self.0.routing
    }

    /// Adds a variable to the clean environment of every job from now on.
    pub fn set_job_variable(&self, name: impl Into<String>, value: impl Into<String>) {
        self.0.job_variables.write().push((name.into(), value.into()));
    }

    pub fn job_variables(&self) -> Vec<(String, String)> {
        self.0.job_variables.read().clone()
    }

    /// The secret of the user or token `name`.
    pub fn token(&self, name: &str) -> Result<&str> {
        Ok(self.0.seed.credential(name)?.0)
    }

    /// A further secret with the rights of this one, in the form that `gh auth login` gives.
    pub fn as_oauth_token(&self, secret: &str) -> Option<String> {
        let tokens = &mut self.lock().world.identities.tokens;
        let (twin, token) = (random_token("gho_"), tokens.get(secret)?.clone());
        tokens.insert(twin.clone(), token);
        Some(twin)
    }

    pub fn environment(&self, child: Child<'_>) -> Result<Environment> {
        let (secret, token) =
            self.0.seed.credential(child.actor.unwrap_or(&self.setup().viewer))?;
        self.environment_with(secret, token, child)
    }

    /// An environment whose token reads everything and writes nothing, and leaves no trace in the
    /// world or its log. `child.actor` plays no part.
    pub fn observer_environment(&self, child: Child<'_>) -> Result<Environment> {
        let (secret, token) = self.observer();
        self.lock().world.identities.tokens.insert(secret.clone(), token.clone());
        self.environment_with(&secret, &token, child)
    }

    /// The world's time, as `GH_SIM_NOW` has it.
    pub fn now(&self) -> Timestamp {
        let clock = self.lock().world.clock;
        clock.report(clock.now(Timestamp::now()))
    }

    pub(crate) fn environment_with(
        &self,
        secret: &str,
        token: &Token,
        child: Child<'_>,
    ) -> Result<Environment> {
        let world = self.world();
        let account = world.account(token.account);
        let identity = Identity {
            token: secret.into(),
            name: account.commit_name().into(),
            email: account.commit_email(),
        };
        let mut environment = Environment::new(self.routing(), child.base, Some(&identity))?;
        environment.set("GH_SIM_NOW", self.now().to_string());
        if let Some(repo) = self.0.seed.only_repo().filter(|_| child.repo) {
            environment.set("GH_REPO", &repo.full_name);
        }
        if child.all_tokens {
            for (secret, token) in self.0.seed.world.declared_tokens() {
                environment.set(token_variable(&token.name), secret);
            }
        }
        Ok(environment)
    }

    pub(crate) fn observer(&self) -> (String, Token) {
        let viewer =
            self.0.seed.credential(&self.setup().viewer).map_or(GHOST, |(_, token)| token.account);
        let mut token = Token::new(OBSERVER, viewer, Grant::Unchecked);
        token.origin.world_step = true;
        (random_token("ghp_"), token)
    }

    /// A copy of the credential of `name`, who may also be an outsider who has none.
    pub(crate) fn one_time_token(
        &self,
        name: Option<&str>,
    ) -> std::result::Result<OneTimeToken, Diagnostic> {
        let world = &mut self.lock().world;
        let mut token = credential_of(world, name.unwrap_or(&self.setup().viewer))?;
        token.name += " (step)";
        token.origin.world_step = true;
        let secret = random_token("ghp_");
        world.identities.tokens.insert(secret.clone(), token.clone());
        Ok(OneTimeToken { sim: self.clone(), secret, token })
    }
}

fn credential_of(world: &World, name: &str) -> std::result::Result<Token, Diagnostic> {
    let name = name.strip_prefix('@').unwrap_or(name);
    let outsider = || {
        world.account_named(name).map(|user| Token::new(&user.login, user.id, Grant::every_scope()))
    };
    world.token_named(name).map(|(_, token)| token.clone()).or_else(outsider).ok_or_else(|| {
        let mut names: Vec<_> =
            world.identities.tokens.values().map(|token| token.name.as_str()).collect();
        names.sort_unstable();
        Diagnostic::new(format!("unknown user or token `{name}`"))
            .with_hint(suggestion(name, names))
    })
}
