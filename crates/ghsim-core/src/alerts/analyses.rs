//! Uploaded analyses, which open and fix code scanning alerts.

use std::collections::{BTreeMap, BTreeSet};

use ghsim_git::Oid;
use serde::{Deserialize, Serialize};

use super::{Alert, AlertAction, CodeAlert, Instance, Location, Rule, Scanner, Tool, next_number};
use crate::{Error, ErrorKind, Id, Number, Result, Time, Tx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analysis {
    pub id: Id,
    pub upload: String,
    pub git_ref: String,
    pub commit: Oid,
    pub tool: Tool,
    pub category: String,
    pub results: usize,
    pub rules: usize,
    pub created: Time,
}

/// One SARIF file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upload {
    /// Why it could not be processed.
    pub error: Option<String>,
}

/// One run of a tool.
#[derive(Clone, Debug, Default)]
pub struct NewAnalysis {
    pub tool: Tool,
    pub category: String,
    pub rules: usize,
    pub results: Vec<ScanResult>,
}

#[derive(Clone, Debug)]
pub struct ScanResult {
    pub rule: Rule,
    pub message: String,
    pub location: Location,
    /// Without one, its place tells it from others.
    pub fingerprint: Option<String>,
}

impl ScanResult {
    fn identity(&self) -> String {
        let Location { path, lines, columns } = &self.location;
        let place = || format!("{}:{}", lines.0, columns.0);
        format!("{} {path} {}", self.rule.id, self.fingerprint.clone().unwrap_or_else(place))
    }
}

impl Analysis {
    /// Whether both stand in one line of analyses, where the later replaces the earlier.
    pub fn is_alike(&self, other: &Self) -> bool {
        (&self.git_ref, &self.tool.name, &self.category)
            == (&other.git_ref, &other.tool.name, &other.category)
    }

    fn is_home_of(&self, instance: &Instance) -> bool {
        (&self.git_ref, &self.category) == (&instance.git_ref, &instance.category)
    }
}

impl Tx {
    /// Takes the runs of a SARIF file, or the reason why it has none. Returns the upload's id.
    pub fn upload_analyses(
        &mut self,
        repo: Id,
        git_ref: &str,
        commit: Oid,
        runs: std::result::Result<Vec<NewAnalysis>, String>,
    ) -> Result<String> {
        self.require_to_change_alerts(repo, Scanner::Code)?;
        let missing = |what| Err(Error::new(ErrorKind::NotFound, what));
        if self.world.objects(repo)?.commit(commit).is_err() {
            return missing("commit not found".into());
        } else if !self.world.repo(repo)?.refs.contains_key(git_ref) {
            return missing(format!("ref '{git_ref}' not found in this repository"));
        }
        let serial = self.world.new_id();
        let upload = format!("{:08x}-0000-11f0-8000-{repo:012x}", serial as u32);
        let error = runs.as_ref().err().cloned();
        self.repo_mut(repo)?.alerts.uploads.insert(upload.clone(), Upload { error });
        self.emit_alert(repo, Scanner::Code, 0, AlertAction::Uploaded)?;
        for NewAnalysis { tool, category, rules, results } in runs.unwrap_or_default() {
            let analysis = Analysis {
                id: self.world.new_id(),
                upload: upload.clone(),
                git_ref: git_ref.into(),
                commit,
                tool,
                category,
                results: results.len(),
                rules,
                created: self.now,
            };
            self.repo_mut(repo)?.alerts.analyses.insert(analysis.id, analysis.clone());
            self.in_consequence(self.me()?, |tx| tx.apply_analysis(repo, &analysis, results))?;
        }
        Ok(upload)
    }

    /// For a seed, whose alerts have the same analysis and times of their own.
    pub fn date_code_alert(&mut self, repo: Id, number: Number, created: Time) -> Result<()> {
        let alert = self.alert_mut(repo, Scanner::Code, number)?;
        (alert.created, alert.updated) = (created, created);
        Ok(())
    }

    fn apply_analysis(
        &mut self,
        repo: Id,
        analysis: &Analysis,
        results: Vec<ScanResult>,
    ) -> Result<()> {
        let of_tool = |alert: &&CodeAlert| alert.tool.name == analysis.tool.name;
        let earlier = self.world.repo(repo)?.alerts.code.clone();
        let mut known: BTreeMap<_, _> = earlier
            .values()
            .filter(of_tool)
            .map(|own| (own.fingerprint.clone(), own.alert.number))
            .collect();
        let mut seen = BTreeSet::new();
        for result in results {
            let next = next_number(&self.world.repo(repo)?.alerts.code);
            let number = *known.entry(result.identity()).or_insert(next);
            if seen.insert(number) {
                self.record_result(repo, number, analysis, result)?;
            }
        }
        let is_open_here = |own: &Instance| analysis.is_home_of(own) && own.fixed.is_none();
        for own in earlier.values().filter(of_tool) {
            let number = own.alert.number;
            if !seen.contains(&number) && own.instances.iter().any(is_open_here) {
                self.fix_code_alert(repo, number, analysis)?;
            }
        }
        Ok(())
    }

    fn record_result(
        &mut self,
        repo: Id,
        number: Number,
        analysis: &Analysis,
        result: ScanResult,
    ) -> Result<()> {
        let (fingerprint, now, id) = (result.identity(), self.now, analysis.id);
        let alerts = &mut self.repo_mut(repo)?.alerts.code;
        let before = alerts.remove(&number);
        let action = match before.as_ref().map(|own| own.instance_on(&analysis.git_ref)) {
            None => Some(AlertAction::Created(Some(id))),
            Some(None) => Some(AlertAction::AppearedInBranch(id)),
            Some(Some(instance)) => instance.fixed.map(|_| AlertAction::Returned(Some(id))),
        };
        let (mut alert, mut instances) = before.map_or_else(
            || (Alert::new(number, now), Vec::new()),
            |own| (own.alert, own.instances),
        );
        if action.is_some() {
            alert.updated = now;
        }
        instances.retain(|instance| !analysis.is_home_of(instance));
        instances.push(Instance {
            git_ref: analysis.git_ref.clone(),
            category: analysis.category.clone(),
            commit: analysis.commit,
            message: result.message,
            location: result.location,
            fixed: None,
        });
        let (rule, tool) = (result.rule, analysis.tool.clone());
        alerts.insert(number, CodeAlert { alert, rule, tool, fingerprint, instances });
        action.map_or(Ok(()), |action| self.emit_alert(repo, Scanner::Code, number, action))
    }

    /// It stays open on a ref where another category still finds it.
    fn fix_code_alert(&mut self, repo: Id, number: Number, analysis: &Analysis) -> Result<()> {
        let now = self.now;
        let own = self.repo_mut(repo)?.alerts.code.get_mut(&number).ok_or_else(Error::not_found)?;
        for instance in own.instances.iter_mut().filter(|own| analysis.is_home_of(own)) {
            instance.fixed = Some(now);
        }
        if own.instance_on(&analysis.git_ref).is_some_and(|left| left.fixed.is_none()) {
            return Ok(());
        }
        own.alert.updated = now;
        self.emit_alert(repo, Scanner::Code, number, AlertAction::Fixed(Some(analysis.id)))
    }
}
