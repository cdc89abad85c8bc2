//! From a world file to a world, with a module a section.
//!
//! A section is a struct of its keys and a `seed` method that calls core's rules. To add a key, add
//! a field with a doc comment, which editors show, and a line in `seed`.

mod accounts;
mod alerts;
mod apps;
mod checks;
mod conversation;
mod discussions;
mod environments;
mod fittings;
mod gists;
mod history;
mod issue_fields;
mod issue_types;
mod issues;
mod labels;
mod merging;
mod milestones;
mod numbers;
mod projects;
mod protection;
mod pulls;
mod rate_limits;
mod reactions;
mod releases;
mod repos;
mod reviews;
mod rulesets;
mod runs;
mod secrets;
mod seeder;
mod story;
mod tokens;
mod webhooks;

use std::collections::BTreeMap;

use ghsim_core::markers::Marker;
use ghsim_git::Oid;
use ghsim_yaml::{FilePath, Located, Node, Place, Placeholders, Result, Short, extend};
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use checks::{Check, Head, Status};
pub(crate) use history::commit_files;
use seeder::Seeder;
pub use tokens::random_token;

use crate::setup::ActionsSection;
use crate::{Fault, Network, Seed, Setup, When};

const VERSION: u32 = 1;
/// How many commits may each hold the SHA of the one before.
const MAX_SHA_ROUNDS: usize = 16;

/// Things by name, in the order written.
type Named<T> = IndexMap<Located<String>, T>;

/// A private GitHub for ghsim. Everything is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "World")]
struct WorldFile {
    /// For editors.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of this format.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// World files to build on.
    #[serde(rename = "extends")]
    _extends: Vec<String>,
    /// Fixes the clock. Without it, real time.
    now: Option<Located<When>>,
    /// The user or token that commands act as. Default: the first user, else octocat.
    viewer: Option<Located<String>>,
    /// By login. Each has a token of that name, with every scope.
    #[serde(deserialize_with = "accounts::named_or_listed")]
    #[schemars(with = "accounts::NamedOrListed<Short<accounts::User>>")]
    users: Named<Short<accounts::User>>,
    /// By login. An owner that is declared nowhere is an organization of the viewer's user.
    orgs: Named<accounts::Org>,
    /// GitHub Apps, by slug.
    apps: Named<apps::App>,
    /// Further credentials, by name.
    tokens: Named<tokens::Token>,
    /// Comments that hold a project's state, such as `<!-- lease {{value}} -->`.
    markers: IndexMap<String, String>,
    /// How many reads miss what GitHub works out in the background.
    lag: Lag,
    /// `off`, or quotas that replace GitHub's. Secondary limits come only from faults.
    #[schemars(with = "Option<rate_limits::RateLimits>")]
    rate_limits: Node,
    /// Which outside hosts may be reached.
    network: Network,
    /// By `owner/name`.
    #[serde(deserialize_with = "repos::without_own_keys")]
    repos: Named<repos::Repo>,
    /// Numbered in order, for each owner.
    projects: Vec<Short<projects::Project>>,
    gists: Vec<gists::Gist>,
    /// Which workflows run, and what stands in for their actions and steps.
    actions: ActionsSection,
    /// Failures to inject. Of those that match a call, only the first can fail it.
    faults: Vec<Fault>,
}

/// How many reads come before background work shows.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Lag {
    /// Reads for which a changed pull request's `mergeable` is null. Default: 1.
    mergeable: Option<u32>,
    /// Searches that miss a new issue, pull request or discussion. Default: 0.
    search: Option<u32>,
}

/// The JSON Schema of a world file.
pub fn schema() -> serde_json::Value {
    ghsim_yaml::schema_for::<WorldFile>()
}

pub(crate) fn load(tree: Node, placeholders: &Placeholders, real_now: Timestamp) -> Result<Seed> {
    let tree = placeholders.expand(&extend(tree, placeholders)?)?;
    check_version(&tree)?;
    let mut seed = build(&tree, real_now, BTreeMap::new())?;
    let Some(mention) = mention(&tree, |name| name.starts_with("sha.")) else { return Ok(seed) };
    // `{{sha.ID}}` may stand anywhere, even in a file of a later commit, whose own SHA then changes.
    // So the world is built again from the SHAs of the last round, until they hold still.
    for _ in 0..MAX_SHA_ROUNDS {
        let next =
            build(&seed.setup.sha_placeholders().fill(&tree)?, real_now, seed.setup.shas.clone())?;
        if next.setup.shas == seed.setup.shas {
            return Ok(next);
        }
        seed = next;
    }
    Err(mention.error("a commit cannot hold its own SHA, or that of a commit after it"))
}

/// Comes before all else, since a newer format has keys that are unknown here.
fn check_version(tree: &Node) -> Result<()> {
    let Some(node) = tree.get("version") else { return Ok(()) };
    match node.to::<Option<u32>>()? {
        None | Some(VERSION) => Ok(()),
        Some(0) => Err(node.expected("the version 1")),
        Some(newer) => Err(node
            .error(format!("this world has version {newer}, which is newer than the {VERSION} that this ghsim reads"))
            .with_hint("upgrade ghsim")),
    }
}

/// A value that has such a placeholder, or names a template that might.
fn mention(node: &Node, is_wanted: fn(&str) -> bool) -> Option<&Place> {
    if let Some(text) = node.as_str() {
        return Placeholders::names_in(text).any(is_wanted).then_some(&node.place);
    }
    let mut children =
        node.as_list().into_iter().flatten().chain(node.entries().flat_map(|e| [&e.key, &e.value]));
    children
        .find_map(|child| mention(child, is_wanted))
        .or_else(|| node.get("template").map(|path| &path.place))
}

fn build(tree: &Node, real_now: Timestamp, earlier_shas: BTreeMap<String, Oid>) -> Result<Seed> {
    let file: WorldFile = tree.to()?;
    file.network.check()?;
    let mut seeder = Seeder::new(file.now.as_ref(), real_now, earlier_shas)?;
    let viewer = file.seed(&mut seeder)?;

    let mut actions = file.actions.into_setup()?;
    actions.imported_workflows = seeder.imported_workflows;
    let folder = FilePath { path: tree.place.resolve("."), place: Place::default() };
    actions.folder = tree.place.path().is_file().then(|| folder.absolute());
    let WorldFile { faults, network, .. } = file;
    let setup = Setup {
        viewer: viewer.value.clone(),
        faults,
        network,
        actions,
        shas: seeder.shas,
        loaded: real_now,
    };
    let seed = Seed { world: seeder.tx.commit().0, setup };

    let steps = seed.setup.faults.iter().flat_map(|fault| &fault.before);
    for actor in steps.flat_map(|step| step.actors()).chain([&viewer]) {
        seed.credential(actor).map_err(|error| error.at(&actor.place))?;
    }
    Ok(seed)
}

impl WorldFile {
    /// Returns the viewer's name.
    fn seed(&self, seeder: &mut Seeder) -> Result<Located<String>> {
        let world = &mut seeder.tx.world;
        let marker = |(name, template): (&String, &String)| Marker {
            name: name.clone(),
            template: template.clone(),
        };
        world.markers = self.markers.iter().map(marker).collect::<Vec<_>>().into();
        world.lag.mergeable.reads = self.lag.mergeable.unwrap_or(world.lag.mergeable.reads);
        world.lag.search.reads = self.lag.search.unwrap_or(world.lag.search.reads);
        rate_limits::seed(seeder, &self.rate_limits)?;

        let viewer = accounts::seed_users(seeder, self)?;
        for (login, org) in &self.orgs {
            org.seed(seeder, login)?;
        }
        let create = |(name, repo): (_, &repos::Repo)| repo.create(seeder, name);
        let ids: Vec<_> = self.repos.iter().map(create).collect::<Result<_>>()?;
        for (slug, app) in &self.apps {
            app.seed(seeder, slug)?;
        }
        for (name, token) in &self.tokens {
            token.seed(seeder, name)?;
        }
        // Issues are finished last, so that they can refer to anything in any repository.
        let mut unfinished = Vec::new();
        for (repo, id) in self.repos.values().zip(ids) {
            unfinished.extend(repo.seed(seeder, id)?);
        }
        for story in unfinished {
            story.tell(seeder)?;
        }
        for project in &self.projects {
            project.seed(seeder, &project.place)?;
        }
        for (login, org) in &self.orgs {
            org.finish(seeder, login)?;
        }
        self.gists.iter().try_for_each(|gist| gist.seed(seeder))?;
        Ok(viewer)
    }
}
