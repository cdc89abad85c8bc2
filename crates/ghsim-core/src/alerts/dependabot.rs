//! Dependabot alerts, and the review of changed dependencies.

use std::{cmp::Ordering, collections::BTreeSet};

use ghsim_git::{Entry, Objects, Oid};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Alert, AlertAction, Dependency, Scanner, Severity, manifests, next_number};
use crate::{
    Change, Error, ErrorKind, Id, Number, Result, Time, Tx, World,
    repos::{RefChange, Repo},
    search::{sign_admits, split_sign},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DependabotAlert {
    pub alert: Alert,
    pub advisory: Advisory,
    pub manifest: String,
    pub scope: Scope,
    pub transitive: bool,
    pub fixed: Option<Time>,
}

/// One package's vulnerability.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Advisory {
    pub ghsa: String,
    pub cve: Option<String>,
    pub summary: String,
    pub description: String,
    pub severity: Severity,
    pub malware: bool,
    pub cvss: Option<f64>,
    pub epss: Option<f64>,
    pub ecosystem: Ecosystem,
    pub package: String,
    /// Such as `>= 1.0, < 1.2.3`.
    pub range: String,
    pub patched: Option<String>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ecosystem {
    Actions,
    Composer,
    Erlang,
    Go,
    Maven,
    #[default]
    Npm,
    Nuget,
    Pip,
    Pub,
    Rubygems,
    Rust,
    Swift,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    #[default]
    Runtime,
    Development,
}

/// A new version is one that is removed and one that is added.
#[derive(Clone, Debug)]
pub struct DependencyChange {
    pub added: bool,
    pub manifest: String,
    pub dependency: Dependency,
}

impl DependabotAlert {
    pub fn state(&self) -> &'static str {
        self.alert.state(self.fixed.is_some())
    }

    fn version_at(&self, objects: &Objects, commit: Oid) -> Option<String> {
        let all = manifests::read(&self.manifest, objects.file_at(commit, &self.manifest)?).ok()?;
        all.into_iter().find(|own| self.advisory.affects(own)).map(|own| own.version)
    }
}

impl Advisory {
    fn affects(&self, dependency: &Dependency) -> bool {
        let is_within = |bound: &str| {
            let (sign, version) = split_sign(bound.trim());
            compare_versions(&dependency.version, version)
                .is_some_and(|order| sign_admits(sign, order))
        };
        self.ecosystem == dependency.ecosystem
            && self.package.eq_ignore_ascii_case(&dependency.name)
            && self.range.split(',').all(is_within)
    }
}

/// A requirement such as `^1.2` counts as its lowest version. What has no number has no order.
fn compare_versions(left: &str, right: &str) -> Option<Ordering> {
    let key = |version: &str| {
        let version = version.trim_start_matches(['^', '~', '>', '=', 'v', ' ']);
        let end = version.find(|c: char| c != '.' && !c.is_ascii_digit()).unwrap_or(version.len());
        let parts = version[..end].split('.').map_while(|part| part.parse::<u64>().ok());
        let mut numbers = Some(Vec::from_iter(parts)).filter(|numbers| !numbers.is_empty())?;
        while numbers.pop_if(|last| *last == 0).is_some() {}
        Some((numbers, !version[end..].starts_with('-')))
    };
    Some(key(left)?.cmp(&key(right)?))
}

impl World {
    /// All that a world knows of advisories is in its alerts.
    pub fn advisories_on<'w>(&'w self, dependency: &Dependency) -> Vec<&'w Advisory> {
        let alerts = self.dependabot_alerts();
        let mut found: Vec<_> =
            alerts.map(|own| &own.advisory).filter(|own| own.affects(dependency)).collect();
        found.sort_by_key(|advisory| &advisory.ghsa);
        found.dedup_by_key(|advisory| &advisory.ghsa);
        found
    }

    /// The first alert of this advisory.
    pub fn alert_of_advisory(&self, ghsa: &str) -> Option<&DependabotAlert> {
        self.dependabot_alerts().find(|own| own.advisory.ghsa == ghsa)
    }

    fn dependabot_alerts(&self) -> impl Iterator<Item = &DependabotAlert> {
        self.repos.all().flat_map(|repo| repo.alerts.dependabot.values())
    }

    /// The version at fault in the default branch, if its manifest can be read.
    pub fn vulnerable_version(&self, repo: &Repo, own: &DependabotAlert) -> Option<String> {
        own.version_at(self.objects(repo.id).ok()?, repo.head()?)
    }
}

impl Tx {
    /// Only a seed calls this. It gives the alert its number and times.
    pub fn raise_dependabot_alert(
        &mut self,
        repo: Id,
        advisory: Advisory,
        manifest: String,
        scope: Scope,
        transitive: bool,
    ) -> Result<Number> {
        let now = self.now;
        let alerts = &mut self.repo_mut(repo)?.alerts.dependabot;
        let number = next_number(alerts);
        let alert = Alert::new(number, now);
        alerts.insert(
            number,
            DependabotAlert { alert, advisory, manifest, scope, transitive, fixed: None },
        );
        self.emit_alert(repo, Scanner::Dependabot, number, AlertAction::Created(None))?;
        Ok(number)
    }

    /// No API does this: a push does, or a seed.
    pub fn fix_dependabot_alert(&mut self, repo: Id, number: Number, is_fixed: bool) -> Result<()> {
        let now = self.now;
        let alerts = &mut self.repo_mut(repo)?.alerts.dependabot;
        let own = alerts.get_mut(&number).ok_or_else(Error::not_found)?;
        if own.fixed.is_some() == is_fixed {
            return Ok(());
        }
        (own.fixed, own.alert.updated) = (is_fixed.then_some(now), now);
        let action = if is_fixed { AlertAction::Fixed(None) } else { AlertAction::Returned(None) };
        self.emit_alert(repo, Scanner::Dependabot, number, action)
    }

    /// What `head` changes in the manifests since it left `base`, or in the one at `only`.
    pub fn review_dependencies(
        &self,
        repo: Id,
        (base, head): (Oid, Oid),
        only: Option<&str>,
    ) -> Result<Vec<DependencyChange>> {
        let (stored, objects) = (self.visible_repo(repo)?, self.world.objects(repo)?);
        if stored.parent.is_some() || !stored.scans_with(Scanner::Code) {
            return Err(Error::new(ErrorKind::Forbidden, "Forbidden"));
        }
        let tree = |commit| objects.commit(commit).map(|commit| commit.tree);
        let start = objects.merge_base(base, head)?.unwrap_or(base);
        let mut changes = Vec::new();
        for file in objects.changes(Some(tree(start)?), Some(tree(head)?))? {
            if only.is_some_and(|only| only != file.path) {
                continue;
            }
            let read = |entry: Option<Entry>| {
                let content = entry.and_then(|entry| objects.blob(entry.oid).ok());
                manifests::read(&file.path, content.map(|content| &content[..]).unwrap_or_default())
            };
            let (old, new) = (read(file.old)?, read(file.new)?);
            for (added, own, other) in [(true, &new, &old), (false, &old, &new)] {
                let other = BTreeSet::from_iter(other);
                let differing = own.iter().filter(|dependency| !other.contains(dependency));
                changes.extend(differing.cloned().map(|dependency| DependencyChange {
                    added,
                    manifest: file.path.clone(),
                    dependency,
                }));
            }
        }
        Ok(changes)
    }
}

/// A push to the default branch that takes a vulnerable version out of a manifest fixes its alert,
/// and one that puts it back reopens that.
pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let Change::Ref(RefChange::Pushed(update)) = change else { return Ok(()) };
    let (stored, objects) = (tx.world.repo(repo)?, tx.world.objects(repo)?);
    if !stored.scans_with(Scanner::Dependabot) || update.name != stored.default_ref() {
        return Ok(());
    }
    let judge = |own: &DependabotAlert| {
        let [was, is] = [update.before, update.after]
            .map(|commit| commit.and_then(|commit| own.version_at(objects, commit)).is_some());
        (was != is).then_some((own.alert.number, was))
    };
    let verdicts: Vec<_> = stored.alerts.dependabot.values().filter_map(judge).collect();
    verdicts
        .into_iter()
        .try_for_each(|(number, fixed)| tx.fix_dependabot_alert(repo, number, fixed))
}
