use std::path::Path;

use ghsim_core::World;
use ghsim_core::actions::SecretValue;
use ghsim_core::identity::Token;
use ghsim_core::repos::Repo;
use ghsim_yaml::{Diagnostic, FilePath, Node, Place, Placeholders, Result, extend};
use jiff::Timestamp;

use crate::{Setup, load, lookup, state};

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
        Opener::beside(path.as_ref(), Timestamp::now()).any_file(path.as_ref(), bytes)
    }

    /// A scenario's `world:`: the path of a file, a world written in place, or null for the default.
    ///
    /// `{{head}}` and `{{sha.ID}}` are the world's own business; the caller gives all others.
    pub fn from_node(node: &Node, placeholders: &Placeholders) -> Result<Self> {
        Opener { placeholders: placeholders.clone(), real_now: Timestamp::now() }.node(node)
    }

    /// Opens two worlds to compare. A world file is loaded as at the time when the other one was,
    /// so that it does not differ in every date from a state that was made of it.
    pub fn open_pair(paths: [&Path; 2]) -> Result<[Self; 2]> {
        let read = |path| {
            let bytes = ghsim_yaml::read_bytes(path)?;
            Ok::<_, Diagnostic>((path, state::read(path, &bytes)?, bytes))
        };
        let files = [read(paths[0])?, read(paths[1])?];
        let loaded = files.iter().find_map(|(_, saved, _)| Some(saved.as_ref()?.setup.loaded));
        let real_now = loaded.unwrap_or_else(Timestamp::now);
        let [first, second] = files.map(|(path, saved, bytes)| {
            saved.map_or_else(|| Opener::beside(path, real_now).any_file(path, &bytes), Ok)
        });
        Ok([first?, second?])
    }

    /// The secret and the token of the user or token `name`. An error has no place.
    pub fn credential(&self, name: &str) -> Result<(&str, &Token)> {
        lookup::credential(&self.world, name)
    }

    /// The repository, if the world has just one, forks aside.
    pub fn only_repo(&self) -> Option<&Repo> {
        lookup::only_repo(&self.world)
    }

    /// The variables of ghsim's own environment that secrets name, sorted. An unset one blocks.
    pub fn env_secrets(&self) -> Vec<&str> {
        let secrets = self.world.all_secrets();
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

/// Tells the kinds of file apart.
struct Opener {
    placeholders: Placeholders,
    real_now: Timestamp,
}

impl Opener {
    fn beside(path: &Path, real_now: Timestamp) -> Self {
        let folder = FilePath { path: Place::file(path).resolve("."), place: Place::default() };
        let mut placeholders = Placeholders::new();
        placeholders.set_text("dir", &folder.absolute().to_string_lossy());
        placeholders.close("matrix").close("port");
        Self { placeholders, real_now }
    }

    fn any_file(self, path: &Path, bytes: &[u8]) -> Result<Seed> {
        if let Some(seed) = state::read(path, bytes)? {
            return Ok(seed);
        }
        let tree = Node::from_bytes(path, bytes)?;
        if is_scenario(path, &tree) { self.scenario(tree) } else { self.world(tree) }
    }

    fn node(&self, node: &Node) -> Result<Seed> {
        if node.is_null() {
            return self.world(Node::parse("the default world", DEFAULT_WORLD)?);
        } else if node.as_scalar().is_none() {
            return self.world(node.clone());
        }
        let file: FilePath = self.placeholders.fill(node)?.to()?;
        let bytes = file.read_bytes()?;
        if let Some(seed) = state::read(&file, &bytes)? {
            return Ok(seed);
        }
        let tree = Node::from_bytes(&file.path, &bytes)?;
        if is_scenario(&file, &tree) {
            return Err(node.error(format!("{} is a scenario, not a world", file.display())));
        }
        self.world(tree)
    }

    /// Outside a test, a matrix has its first cell, and no service listens.
    fn scenario(mut self, tree: Node) -> Result<Seed> {
        let scenario = extend(tree, &self.placeholders)?;
        let cells = scenario.get("matrix").and_then(|matrix| matrix.items().first());
        for axis in cells.into_iter().flat_map(Node::entries) {
            let first = axis.value.items().first().cloned().unwrap_or_default();
            self.placeholders.set(format!("matrix.{}", axis.name()), first);
        }
        for service in scenario.get("services").into_iter().flat_map(Node::entries) {
            self.placeholders.set_number(format!("port.{}", service.name()), 0);
        }
        self.node(scenario.get("world").unwrap_or(&Node::default()))
    }

    fn world(&self, tree: Node) -> Result<Seed> {
        load::load(tree, &self.placeholders, self.real_now)
    }
}

fn is_scenario(path: &Path, tree: &Node) -> bool {
    path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".scenario"))
        || ["world", "steps"].iter().any(|key| tree.get(key).is_some())
}
