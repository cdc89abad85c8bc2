use std::path::Path;

use ghsim_core::World;
use ghsim_core::actions::SecretValue;
use ghsim_core::identity::Token;
use ghsim_core::repos::Repo;
use ghsim_yaml::{Diagnostic, FilePath, Node, Place, Placeholders, Result, extend, suggestion};

use crate::{Setup, load, state};

const DEFAULT_WORLD: &str = "repos: {acme/app: {}}";

/// A world as it starts, and all around it that is not GitHub's state.
#[derive(Clone, Debug)]
pub struct Seed {
    pub world: World,
    pub setup: Setup,
}

impl Seed {
    /// Opens a world file, a scenario file's `world:` or a state file. With none, the default world.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) => Self::from_bytes(path, &ghsim_yaml::read_bytes(path)?),
            None => Self::from_node(&Node::default(), &Placeholders::new()),
        }
    }

    /// Like [`Seed::open`], for content that messages call `path`, and whose paths are relative to it.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let path = path.as_ref();
        let folder = FilePath { path: Place::file(path).resolve("."), place: Place::default() };
        let mut placeholders = Placeholders::new();
        placeholders.set_text("dir", &folder.absolute().to_string_lossy());
        Self::from_file(path, bytes, placeholders.close("matrix").close("port"), true)
    }

    /// A scenario's `world:`: the path of a file, a world written in place, or null for the default.
    ///
    /// `{{head}}` and `{{sha.ID}}` are the world's own business; the caller gives all others.
    pub fn from_node(node: &Node, placeholders: &Placeholders) -> Result<Self> {
        if node.is_null() {
            return load::load(Node::parse("the default world", DEFAULT_WORLD)?, placeholders);
        } else if node.as_scalar().is_none() {
            return load::load(node.clone(), placeholders);
        }
        let file: FilePath = placeholders.fill(node)?.to()?;
        Self::from_file(&file, &file.read_bytes()?, placeholders, false)
    }

    fn from_file(
        path: &Path,
        bytes: &[u8],
        placeholders: &Placeholders,
        may_be_scenario: bool,
    ) -> Result<Self> {
        if let Some(seed) = state::read(path, bytes)? {
            return Ok(seed);
        }
        let tree = Node::from_bytes(path, bytes)?;
        let is_named_so =
            path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".scenario"));
        if !is_named_so && ["world", "steps"].iter().all(|key| tree.get(key).is_none()) {
            load::load(tree, placeholders)
        } else if may_be_scenario {
            Self::from_scenario(extend(tree, placeholders)?, placeholders.clone())
        } else {
            Err(Place::file(path).error("this is a scenario, where a world file is needed"))
        }
    }

    /// Outside a test, a matrix has its first cell, and no service listens.
    fn from_scenario(scenario: Node, mut placeholders: Placeholders) -> Result<Self> {
        let cells = scenario.get("matrix").and_then(|matrix| matrix.items().first());
        for axis in cells.into_iter().flat_map(Node::entries) {
            let first = axis.value.items().first().cloned().unwrap_or_default();
            placeholders.set(format!("matrix.{}", axis.name()), first);
        }
        for service in scenario.get("services").into_iter().flat_map(Node::entries) {
            placeholders.set_number(format!("port.{}", service.name()), 0);
        }
        Self::from_node(scenario.get("world").unwrap_or(&Node::default()), &placeholders)
    }

    /// The secret and the token of the user or token `name`. An error has no place.
    pub fn credential(&self, name: &str) -> Result<(&str, &Token)> {
        credential(&self.world, name)
    }

    /// The repository, if the world has just one, forks aside.
    pub fn only_repo(&self) -> Option<&Repo> {
        crate::step::only_repo(&self.world)
    }

    /// The variables of ghsim's own environment that secrets name, sorted. An unset one blocks.
    pub fn env_secrets(&self) -> Vec<&str> {
        let secrets = self.world.repos.all().flat_map(|repo| repo.actions.secrets.values());
        let mut names: Vec<_> = secrets
            .filter_map(|secret| match &secret.value {
                SecretValue::Env(name) => Some(name.as_str()),
                SecretValue::Text(_) => None,
            })
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

pub(crate) fn credential<'a>(world: &'a World, name: &str) -> Result<(&'a str, &'a Token)> {
    let found = world.token_named(name.strip_prefix('@').unwrap_or(name));
    found.map(|(secret, token)| (secret.as_str(), token)).ok_or_else(|| {
        let mut names: Vec<_> =
            world.identities.tokens.values().map(|token| token.name.as_str()).collect();
        names.sort_unstable();
        Diagnostic::new(format!("unknown user or token `{name}`"))
            .with_hint(suggestion(name, names))
    })
}
