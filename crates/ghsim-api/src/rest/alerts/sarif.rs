//! The part of SARIF 2.1.0 that code scanning reads.

use std::{cmp::Reverse, collections::HashMap, io::Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::GzDecoder;
use ghsim_core::{
    Error, ErrorKind,
    alerts::{Location, NewAnalysis, Rule, RuleLevel, ScanResult, Severity, Tool},
};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use crate::excess_in;

const MAX_UNPACKED: usize = 256 << 20;
const MAX_RUNS: usize = 20;
const MAX_RESULTS: usize = 25_000;
const MAX_RULES: usize = 25_000;
const MAX_EXTENSIONS: usize = 100;
const MAX_LOCATIONS: usize = 1000;
const MAX_TAGS: usize = 20;
const KEPT_RESULTS: usize = 5000;
const KEPT_TAGS: usize = 10;

/// A result, and the description of its rule or null.
#[derive(Clone, Copy)]
struct Reported<'s> {
    result: &'s Value,
    rule: &'s Value,
}

/// From gzip in base64.
pub(super) fn decode(packed: &str) -> ghsim_core::Result<Value> {
    let refusal = |message: &str| Error::new(ErrorKind::Malformed, message);
    let packed: String = packed.split_whitespace().collect();
    let zipped = BASE64_STANDARD
        .decode(packed)
        .map_err(|_| refusal("Could not decode SARIF content. Expected Base64 encoding."))?;
    let mut bytes = Vec::new();
    GzDecoder::new(&*zipped)
        .take(MAX_UNPACKED as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| refusal("Could not decompress SARIF content. Expected gzip compression."))?;
    if bytes.len() > MAX_UNPACKED {
        let most = MAX_UNPACKED >> 20;
        return Err(Error::unsupported(format_args!("a SARIF file of more than {most} MiB")));
    } else if let Some(excess) = excess_in(&bytes) {
        return Err(Error::unsupported(format_args!("a SARIF file that is {excess}")));
    }
    serde_json::from_slice(&bytes)
        .map_err(|error| refusal(&format!("Invalid SARIF document: {error}")))
}

/// An analysis for each run, or why the file cannot be processed.
pub(super) fn runs(
    log: &Value,
    checkout: Option<&str>,
    tool_name: &str,
) -> Result<Vec<NewAnalysis>, String> {
    let runs = log["runs"].as_array().ok_or("Invalid SARIF document: it has no runs")?;
    at_most("runs", runs.len(), MAX_RUNS)?;
    let all: Vec<_> =
        runs.iter().map(|run| analysis(run, checkout, tool_name)).collect::<Result<_, _>>()?;
    for (place, own) in all.iter().enumerate() {
        let is_twin = |other: &NewAnalysis| {
            (&other.tool.name, &other.category) == (&own.tool.name, &own.category)
        };
        if all[..place].iter().any(is_twin) {
            return Err("A delivery cannot contain multiple runs with the same category".into());
        }
    }
    Ok(all)
}

fn analysis(run: &Value, checkout: Option<&str>, tool_name: &str) -> Result<NewAnalysis, String> {
    let (driver, extensions) = (&run["tool"]["driver"], items(&run["tool"]["extensions"]));
    let parts = [driver].into_iter().chain(extensions);
    let rules: Vec<_> = parts.flat_map(|part| items(&part["rules"])).collect();
    let results = items(&run["results"]);
    at_most("results per run", results.len(), MAX_RESULTS)?;
    at_most("rules per run", rules.len(), MAX_RULES)?;
    at_most("tool extensions per run", extensions.len(), MAX_EXTENSIONS)?;
    for rule in &rules {
        at_most("tags per rule", items(&rule["properties"]["tags"]).len(), MAX_TAGS)?;
    }
    for result in results {
        at_most("locations per result", items(&result["locations"]).len(), MAX_LOCATIONS)?;
    }
    let checkout = checkout.or(run["invocations"][0]["workingDirectory"]["uri"].as_str());
    let results = kept(results, &rules).into_iter().map(|own| own.read(checkout));
    // What follows the last slash names the run, and not its category.
    let automation = run["automationDetails"]["id"].as_str().unwrap_or_default();
    Ok(NewAnalysis {
        tool: Tool {
            name: driver["name"].as_str().unwrap_or(tool_name).into(),
            version: text(&driver["semanticVersion"]).or(text(&driver["version"])),
            guid: text(&driver["guid"]),
        },
        category: automation.rsplit_once('/').map_or("", |(category, _)| category).into(),
        rules: rules.len(),
        results: results.collect::<Result<_, _>>()?,
    })
}

fn at_most(what: &str, count: usize, most: usize) -> Result<(), String> {
    if count > most {
        return Err(format!(
            "rejecting SARIF, as there are more {what} than allowed ({count} > {most})"
        ));
    }
    Ok(())
}

/// Of too many results, GitHub keeps the most severe.
fn kept<'s>(results: &'s [Value], rules: &[&'s Value]) -> Vec<Reported<'s>> {
    let by_id: HashMap<_, _> =
        rules.iter().rev().filter_map(|rule| Some((rule["id"].as_str()?, *rule))).collect();
    let described = |result: &Value| {
        let by_index = || rules.get(usize::try_from(result["ruleIndex"].as_u64()?).ok()?).copied();
        rule_id(result).and_then(|id| by_id.get(id).copied()).or_else(by_index)
    };
    let reported = |result| Reported { result, rule: described(result).unwrap_or(&Value::Null) };
    let mut all: Vec<_> = results.iter().map(reported).collect();
    if all.len() > KEPT_RESULTS {
        all.sort_by_cached_key(|own| Reverse((own.security_severity(), own.level())));
        all.truncate(KEPT_RESULTS);
    }
    all
}

impl Reported<'_> {
    fn read(self, checkout: Option<&str>) -> Result<ScanResult, &'static str> {
        let result = self.result;
        Ok(ScanResult {
            rule: self.read_rule(),
            message: text(&result["message"]["text"]).ok_or("expected a result message")?,
            location: location(&result["locations"][0]["physicalLocation"], checkout)
                .ok_or("locationFromSarifResult: expected a physical location")?,
            fingerprint: text(&result["partialFingerprints"]["primaryLocationLineHash"]),
        })
    }

    fn read_rule(self) -> Rule {
        let rule = self.rule;
        let id = rule_id(self.result).or(rule["id"].as_str()).unwrap_or_default();
        let tags = items(&rule["properties"]["tags"]).iter().filter_map(text);
        Rule {
            id: id.into(),
            name: rule["name"].as_str().unwrap_or(id).into(),
            level: self.level(),
            security_severity: self.security_severity(),
            description: text(&rule["shortDescription"]["text"]).unwrap_or_default(),
            full_description: text(&rule["fullDescription"]["text"]).unwrap_or_default(),
            tags: tags.take(KEPT_TAGS).collect(),
            help: text(&rule["help"]["markdown"]).or(text(&rule["help"]["text"])),
            help_uri: text(&rule["helpUri"]),
        }
    }

    fn level(self) -> RuleLevel {
        let levels = [&self.result["level"], &self.rule["defaultConfiguration"]["level"]];
        levels.into_iter().find_map(|own| RuleLevel::deserialize(own).ok()).unwrap_or_default()
    }

    fn security_severity(self) -> Option<Severity> {
        match self.rule["properties"]["security-severity"].as_str()?.parse::<f64>().ok()? {
            9.0.. => Some(Severity::Critical),
            7.0.. => Some(Severity::High),
            4.0.. => Some(Severity::Medium),
            0.1.. => Some(Severity::Low),
            _ => None,
        }
    }
}

fn rule_id(result: &Value) -> Option<&str> {
    result["ruleId"].as_str().or(result["rule"]["id"].as_str())
}

fn location(physical: &Value, checkout: Option<&str>) -> Option<Location> {
    let uri = physical["artifactLocation"]["uri"].as_str()?;
    let below =
        checkout.and_then(|root| uri.strip_prefix(root.trim_end_matches('/'))?.strip_prefix('/'));
    let number =
        |key: &str| physical["region"][key].as_u64().and_then(|own| u32::try_from(own).ok());
    let (line, column) = (number("startLine").unwrap_or(1), number("startColumn").unwrap_or(1));
    Some(Location {
        path: percent_decode_str(below.unwrap_or(uri)).decode_utf8_lossy().into(),
        lines: (line, number("endLine").unwrap_or(line)),
        columns: (column, number("endColumn").unwrap_or(column)),
    })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}
