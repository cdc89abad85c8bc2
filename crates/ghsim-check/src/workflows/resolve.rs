//! Finds the files behind a `uses:`.

use std::{collections::HashMap, fs, path::Path};

use ghsim_actions::{Contracts, FetchError};
use ghsim_workflow::{Position, Uses};
use ghsim_world::Seed;

use super::Reading;
use crate::{Kind, project::is_repository};

/// Whether a run may reach GitHub for the actions that it checks against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Downloads {
    #[default]
    Nothing,
    Missing,
    /// Also ask again what each ref means.
    Newest,
}

pub(super) struct Resolver<'a> {
    root: &'a Path,
    contracts: Result<Contracts<'a>, FetchError>,
    downloads: Downloads,
    /// Why each download failed, if it did.
    tried: HashMap<String, Option<String>>,
    tell: &'a dyn Fn(&str),
}

/// Why there is no file, and the cure.
type Obstacle = (String, &'static str);

impl<'a> Resolver<'a> {
    pub(super) fn new(
        root: &'a Path,
        world: Option<&'a Seed>,
        downloads: Downloads,
        tell: &'a dyn Fn(&str),
    ) -> Self {
        Self {
            root,
            contracts: Contracts::open(root, world),
            downloads,
            tried: HashMap::new(),
            tell,
        }
    }

    /// The first of these files that the action has. An empty name means the `uses:` itself.
    pub(super) fn read(
        &mut self,
        from: &Path,
        uses: &Uses,
        names: &[&str],
    ) -> Result<String, Obstacle> {
        let absent = || {
            format!(
                "it has no {}",
                names.first().filter(|it| !it.is_empty()).unwrap_or(&"such file")
            )
        };
        if let Uses::Local(path) = uses {
            let from = from.canonicalize().unwrap_or_default();
            let is_top = |folder: &&Path| folder.join(".github").is_dir() || is_repository(folder);
            let base = from.ancestors().find(is_top).unwrap_or(self.root).join(path);
            let file = |name: &&str| if name.is_empty() { base.clone() } else { base.join(name) };
            let found = names.iter().find_map(|name| fs::read_to_string(file(name)).ok());
            return found.ok_or_else(|| {
                (absent(), "correct the path; if a step puts it there, waive this")
            });
        }
        let contracts =
            self.contracts.as_mut().map_err(|it| (it.to_string(), "restore the lock file"))?;
        let is_wanted = match self.downloads {
            Downloads::Nothing => false,
            Downloads::Missing => !contracts.has(uses),
            Downloads::Newest => true,
        };
        if is_wanted {
            let failure = self.tried.entry(uses.to_string()).or_insert_with(|| {
                let fetched = contracts.fetch(uses, self.downloads == Downloads::Newest);
                if let Ok(Some(sha)) = &fetched {
                    (self.tell)(&format!("fetched {uses} at {sha}"));
                }
                fetched.err().map(|error| error.to_string())
            });
            if let Some(failure) = failure {
                let cause = failure.lines().last().unwrap_or_default();
                return Err((
                    format!("fetching it failed: {cause}"),
                    "correct its name and its ref",
                ));
            }
        }
        if !contracts.has(uses) {
            let fix = "run `ghsim check --fetch`, and commit ghsim.lock";
            return Err(("it is not on this machine".into(), fix));
        }
        let found = names.iter().find_map(|name| contracts.read(uses, name));
        found.ok_or_else(|| (absent(), "correct its path and its ref"))
    }
}

impl Reading<'_, '_> {
    pub(super) fn resolve<T>(
        &mut self,
        uses: &Uses,
        at: Position,
        names: &[&str],
        parse: fn(&str) -> ghsim_workflow::Result<T>,
    ) -> Option<T> {
        let text = self.resolver.read(self.file.path(), uses, names);
        let parsed = text.and_then(|text| {
            parse(&text).map_err(|it| {
                (
                    format!("GitHub would refuse its file: {it}"),
                    "mend that file, or use another ref",
                )
            })
        });
        let name = uses.to_string();
        parsed
            .inspect_err(|(cause, fix)| {
                if self.unresolved.insert(name.clone()) {
                    let message = format!("`{name}` cannot be resolved: {cause}");
                    self.report(Kind::UsesUnresolved, self.word(at), &name, message, fix);
                }
            })
            .ok()
    }
}
