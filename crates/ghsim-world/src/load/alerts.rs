//! `alerts`.

use ghsim_core::alerts::{
    Advisory, AlertEdit, Ecosystem, Leak, Location, NewAnalysis, Rule, RuleLevel, ScanResult,
    Scanner, Scope, Severity, Tool, Validity,
};
use ghsim_core::{Id, Number, Time};
use ghsim_yaml::{Joined, Located, Place, Result, Short, Shorthand};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::When;
use crate::blame::Blame;

type Entry<T> = Short<Joined<T, Triage>>;

/// A list that is given, even an empty one, turns its scanner on. Alerts are numbered in order.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Alerts {
    /// Results of analyses of the default branch.
    code_scanning: Option<Located<Vec<Entry<CodeAlert>>>>,
    /// Dependencies with known vulnerabilities.
    dependabot: Option<Located<Vec<Entry<DependabotAlert>>>>,
    /// Secrets that have leaked.
    secret_scanning: Option<Located<Vec<Entry<SecretAlert>>>>,
}

/// What every kind of alert has.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Triage {
    /// Default: `now`.
    #[serde(alias = "created_at")]
    created: Option<Located<When>>,
    /// Why it is dismissed or resolved.
    #[serde(alias = "dismissed_reason", alias = "resolution")]
    reason: Option<Located<String>>,
    /// Goes with `reason`.
    comment: Option<String>,
    /// Who dismissed it. Default: the viewer's user.
    by: Option<Located<String>>,
    /// Their logins.
    assignees: Vec<Located<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CodeAlert {
    /// The rule's id.
    rule: String,
    /// Default: warning.
    severity: Option<CodeSeverity>,
    /// Of the rule. Default: its id.
    description: Option<String>,
    /// Default: the description.
    message: Option<String>,
    /// Of the rule, such as `security`.
    #[serde(default)]
    tags: Vec<String>,
    /// Default: CodeQL.
    tool: Option<String>,
    /// Default: README.md.
    path: Option<String>,
    /// Default: the alert's number.
    line: Option<u32>,
    /// Whether a later analysis no longer found it.
    #[serde(default)]
    fixed: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum CodeSeverity {
    Note,
    Warning,
    Error,
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DependabotAlert {
    package: String,
    /// Default: npm.
    #[serde(default)]
    ecosystem: Ecosystem,
    /// Default: the ecosystem's usual one, such as package-lock.json.
    manifest: Option<String>,
    /// Default: high.
    severity: Option<Severity>,
    /// Of the advisory. Default: `Vulnerability in PACKAGE`.
    summary: Option<String>,
    /// Of the advisory. Default: the summary.
    description: Option<String>,
    /// The advisory's id. Default: one that is made up.
    ghsa: Option<String>,
    /// Such as `CVE-2021-23337`.
    cve: Option<String>,
    /// The first version that is safe.
    patched: Option<String>,
    /// The vulnerable versions, as `>= 1.0, < 1.2`. Default: all below `patched`.
    range: Option<String>,
    /// The score of its severity, from 0 to 10.
    cvss: Option<Located<f64>>,
    /// The chance that it is exploited, from 0 to 1.
    epss: Option<Located<f64>>,
    /// When the package is needed.
    #[serde(default)]
    scope: Scope,
    /// Whether another dependency brings the package in.
    #[serde(default)]
    transitive: bool,
    /// Whether the advisory is about malware.
    #[serde(default)]
    malware: bool,
    /// Whether the vulnerable version is gone.
    #[serde(default)]
    fixed: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SecretAlert {
    /// Such as `github_personal_access_token`.
    #[serde(rename = "type", alias = "secret_type")]
    secret_type: String,
    /// The type as people read it.
    name: Option<String>,
    /// Who issued the secret.
    provider: Option<String>,
    /// Its text. Default: `secret-NUMBER`.
    secret: Option<String>,
    /// A file of the default branch that holds the secret.
    path: Option<String>,
    /// Whether the secret still works.
    #[serde(default)]
    validity: Validity,
    /// Whether it was found in public too.
    #[serde(default)]
    publicly_leaked: bool,
}

impl Shorthand for CodeAlert {
    const KEY: &str = "rule";
}

impl Shorthand for DependabotAlert {
    const KEY: &str = "package";
}

impl Shorthand for SecretAlert {
    const KEY: &str = "type";
}

impl Alerts {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        if let Some(alerts) = &self.code_scanning {
            seeder.tx.turn_scanner(repo, Scanner::Code, true).at(&alerts.place)?;
            seed_code_scanning(seeder, repo, alerts)?;
        }
        if let Some(alerts) = &self.dependabot {
            seeder.tx.turn_scanner(repo, Scanner::Dependabot, true).at(&alerts.place)?;
            for (number, Short { value: Joined(alert, triage), place }) in (1..).zip(&alerts.value)
            {
                seeder.act(&None, triage.created(seeder)?)?;
                alert.raise(seeder, repo, number, place)?;
                triage.seed(seeder, (repo, Scanner::Dependabot, number), place)?;
                seeder.tx.fix_dependabot_alert(repo, number, alert.fixed).at(place)?;
            }
        }
        if let Some(alerts) = &self.secret_scanning {
            seeder.tx.turn_scanner(repo, Scanner::Secret, true).at(&alerts.place)?;
            for (number, Short { value: Joined(alert, triage), place }) in (1..).zip(&alerts.value)
            {
                seeder.act(&None, triage.created(seeder)?)?;
                let path = alert.path.as_deref();
                seeder.tx.raise_secret_alert(repo, alert.leak(number), path).at(place)?;
                triage.seed(seeder, (repo, Scanner::Secret, number), place)?;
            }
        }
        Ok(())
    }
}

/// Alerts come from analyses of the default branch, and a last one lacks those that are fixed.
fn seed_code_scanning(
    seeder: &mut Seeder,
    repo: Id,
    alerts: &Located<Vec<Entry<CodeAlert>>>,
) -> Result<()> {
    let stored = seeder.repo(repo)?;
    let (git_ref, head) = (stored.default_ref(), stored.head());
    let head = head.ok_or_else(|| alerts.error("code scanning needs a repository with `files`"))?;
    let analyse = |seeder: &mut Seeder, tool: &str, results: Vec<ScanResult>| {
        let tool = Tool { name: tool.into(), ..Tool::default() };
        let rules =
            results.iter().map(|result| &result.rule.id).collect::<indexmap::IndexSet<_>>().len();
        let runs = Ok(vec![NewAnalysis { tool, rules, results, ..NewAnalysis::default() }]);
        seeder.act(&None, seeder.now)?;
        seeder.tx.upload_analyses(repo, &git_ref, head, runs).at(&alerts.place)
    };
    let numbered: Vec<(Number, _)> = (1..).zip(&alerts.value).collect();
    let mut by_tool = IndexMap::<_, Vec<(Number, &CodeAlert)>>::new();
    // One analysis for each stretch of a tool keeps the numbers in the order of the list.
    for stretch in numbered.chunk_by(|(_, one), (_, other)| one.0.tool() == other.0.tool()) {
        let tool = stretch[0].1.0.tool();
        let so_far = by_tool.entry(tool).or_default();
        so_far.extend(stretch.iter().map(|(number, entry)| (*number, &entry.0)));
        analyse(seeder, tool, so_far.iter().map(|(number, own)| own.result(*number)).collect())?;
        for (number, Short { value: Joined(_, triage), place }) in stretch {
            if seeder.repo(repo)?.alert(Scanner::Code, *number).is_err() {
                let error = place.error("two alerts have the same rule, path and line");
                return Err(error.with_hint("give one of them another `line`"));
            }
            seeder.tx.date_code_alert(repo, *number, triage.created(seeder)?).at(place)?;
            triage.seed(seeder, (repo, Scanner::Code, *number), place)?;
        }
    }
    if by_tool.is_empty() {
        analyse(seeder, "CodeQL", Vec::new())?;
    }
    for (tool, all) in by_tool.iter().filter(|(_, all)| all.iter().any(|(_, own)| own.fixed)) {
        let left = all.iter().filter(|(_, own)| !own.fixed);
        analyse(seeder, tool, left.map(|(number, own)| own.result(*number)).collect())?;
    }
    Ok(())
}

impl Triage {
    fn created(&self, seeder: &Seeder) -> Result<Time> {
        Ok(seeder.past(&self.created)?.unwrap_or(seeder.now))
    }

    fn seed(
        &self,
        seeder: &mut Seeder,
        (repo, scanner, number): (Id, Scanner, Number),
        place: &Place,
    ) -> Result<()> {
        seeder.act(&self.by, self.created(seeder)?)?;
        let edit = AlertEdit {
            dismissed: self.reason.as_ref().map(|_| true),
            reason: self.reason.as_deref().cloned(),
            comment: self.comment.clone(),
            assignees: Some(self.assignees.iter().map(|login| login.value.clone()).collect()),
        };
        seeder.tx.triage_alert(repo, scanner, number, edit).at(place)
    }
}

impl CodeAlert {
    fn tool(&self) -> &str {
        self.tool.as_deref().unwrap_or("CodeQL")
    }

    fn result(&self, number: Number) -> ScanResult {
        let (level, security_severity) = match self.severity.unwrap_or(CodeSeverity::Warning) {
            CodeSeverity::Note => (RuleLevel::Note, None),
            CodeSeverity::Warning => (RuleLevel::Warning, None),
            CodeSeverity::Error => (RuleLevel::Error, None),
            CodeSeverity::Low => (RuleLevel::Warning, Some(Severity::Low)),
            CodeSeverity::Medium => (RuleLevel::Warning, Some(Severity::Medium)),
            CodeSeverity::High => (RuleLevel::Error, Some(Severity::High)),
            CodeSeverity::Critical => (RuleLevel::Error, Some(Severity::Critical)),
        };
        let description = self.description.as_ref().unwrap_or(&self.rule);
        let (path, line) =
            (self.path.as_deref().unwrap_or("README.md"), self.line.unwrap_or(number));
        ScanResult {
            rule: Rule {
                id: self.rule.clone(),
                name: self.rule.clone(),
                level,
                security_severity,
                description: description.clone(),
                full_description: description.clone(),
                tags: self.tags.clone(),
                ..Rule::default()
            },
            message: self.message.as_ref().unwrap_or(description).clone(),
            location: Location { path: path.into(), lines: (line, line), columns: (1, 1) },
            fingerprint: None,
        }
    }
}

impl DependabotAlert {
    fn raise(
        &self,
        seeder: &mut Seeder,
        repo: Id,
        number: Number,
        place: &Place,
    ) -> Result<Number> {
        let score = |given: &Option<Located<f64>>, most: f64| match given {
            Some(score) if !(0.0..=most).contains(&score.value) => {
                Err(score.error(format!("this score is from 0 to {most}")))
            }
            _ => Ok(given.as_deref().copied()),
        };
        let summary =
            self.summary.clone().unwrap_or_else(|| format!("Vulnerability in {}", self.package));
        let below_patch = || self.patched.as_ref().map_or(">= 0".into(), |own| format!("< {own}"));
        let advisory = Advisory {
            ghsa: self.ghsa.clone().unwrap_or_else(|| invented_ghsa(repo, number)),
            cve: self.cve.clone(),
            description: self.description.as_ref().unwrap_or(&summary).clone(),
            summary,
            severity: self.severity.unwrap_or(Severity::High),
            malware: self.malware,
            cvss: score(&self.cvss, 10.0)?,
            epss: score(&self.epss, 1.0)?,
            ecosystem: self.ecosystem,
            package: self.package.clone(),
            range: self.range.clone().unwrap_or_else(below_patch),
            patched: self.patched.clone(),
        };
        let manifest = self.manifest.as_deref().unwrap_or(usual_manifest(self.ecosystem)).into();
        seeder
            .tx
            .raise_dependabot_alert(repo, advisory, manifest, self.scope, self.transitive)
            .at(place)
    }
}

impl SecretAlert {
    fn leak(&self, number: Number) -> Leak {
        Leak {
            secret_type: self.secret_type.clone(),
            display_name: self.name.clone().unwrap_or_else(|| self.secret_type.replace('_', " ")),
            provider: self.provider.clone(),
            secret: self.secret.clone().unwrap_or_else(|| format!("secret-{number}")),
            validity: self.validity,
            publicly_leaked: self.publicly_leaked,
        }
    }
}

/// In the form and the letters of a real one.
fn invented_ghsa(repo: Id, number: Number) -> String {
    const LETTERS: &[u8; 20] = b"23456789cfghjmpqrvwx";
    let group = |value: u64| -> String {
        [8000, 400, 20, 1]
            .iter()
            .map(|unit| char::from(LETTERS[(value / unit % 20) as usize]))
            .collect()
    };
    format!("GHSA-xxxx-{}-{}", group(repo), group(number.into()))
}

fn usual_manifest(ecosystem: Ecosystem) -> &'static str {
    match ecosystem {
        Ecosystem::Actions => ".github/workflows/ci.yml",
        Ecosystem::Composer => "composer.lock",
        Ecosystem::Erlang => "mix.lock",
        Ecosystem::Go => "go.mod",
        Ecosystem::Maven => "pom.xml",
        Ecosystem::Npm => "package-lock.json",
        Ecosystem::Nuget => "packages.config",
        Ecosystem::Pip => "requirements.txt",
        Ecosystem::Pub => "pubspec.lock",
        Ecosystem::Rubygems => "Gemfile.lock",
        Ecosystem::Rust => "Cargo.lock",
        Ecosystem::Swift => "Package.resolved",
    }
}
