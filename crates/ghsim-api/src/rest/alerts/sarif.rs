//! The part of SARIF 2.1.0 that code scanning reads.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::GzDecoder;
use ghsim_core::{
    Error, ErrorKind,
    alerts::{Location, NewAnalysis, Rule, RuleLevel, ScanResult, Severity, Tool},
};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

const MAX_UNPACKED: u64 = 256 << 20;
const MAX_RUNS: usize = 20;
const MAX_RESULTS: usize = 25_000;
const KEPT_RESULTS: usize = 5000;
const KEPT_TAGS: usize = 10;

/// From gzip in base64.
pub(super) fn decode(packed: &str) -> ghsim_core::Result<Value> {
    let refusal = |message: &str| Error::new(ErrorKind::Malformed, message);
    let packed: String = packed.split_whitespace().collect();
    let zipped = BASE64_STANDARD
        .decode(packed)
        .map_err(|_| refusal("Could not decode SARIF content. Expected Base64 encoding."))?;
    let mut bytes = Vec::new();
    GzDecoder::new(&*zipped)
        .take(MAX_UNPACKED)
        .read_to_end(&mut bytes)
        .map_err(|_| refusal("Could not decompress SARIF content. Expected gzip compression."))?;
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
    if runs.len() > MAX_RUNS {
        return Err(format!(
            "rejecting SARIF, as there are more runs than allowed ({} > {MAX_RUNS})",
            runs.len()
        ));
    }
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
    let (driver, results) = (&run["tool"]["driver"], items(&run["results"]));
    if results.len() > MAX_RESULTS {
        let count = results.len();
        return Err(format!(
            "rejecting SARIF, as there are more results per run than allowed ({count} > {MAX_RESULTS})"
        ));
    }
    let parts = [driver].into_iter().chain(items(&run["tool"]["extensions"]));
    let rules: Vec<_> = parts.flat_map(|part| items(&part["rules"])).collect();
    let checkout = checkout.or(run["invocations"][0]["workingDirectory"]["uri"].as_str());
    let read = |result: &Value| {
        let id = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
        let by_index = || rules.get(usize::try_from(result["ruleIndex"].as_u64()?).ok()?);
        let described =
            rules.iter().find(|rule| id.is_some() && rule["id"].as_str() == id).or_else(by_index);
        let message = text(&result["message"]["text"]);
        Ok(ScanResult {
            rule: rule(described.copied().unwrap_or(&Value::Null), id, &result["level"]),
            message: message.ok_or("expected a result message")?,
            location: location(&result["locations"][0]["physicalLocation"], checkout)
                .ok_or("locationFromSarifResult: expected a physical location")?,
            fingerprint: text(&result["partialFingerprints"]["primaryLocationLineHash"]),
        })
    };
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
        results: results.iter().take(KEPT_RESULTS).map(read).collect::<Result<_, &str>>()?,
    })
}

fn rule(described: &Value, id: Option<&str>, level: &Value) -> Rule {
    let id = id.or(described["id"].as_str()).unwrap_or_default();
    let levels = [level, &described["defaultConfiguration"]["level"]];
    let score =
        described["properties"]["security-severity"].as_str().and_then(|own| own.parse().ok());
    Rule {
        id: id.into(),
        name: described["name"].as_str().unwrap_or(id).into(),
        level: levels
            .into_iter()
            .find_map(|own| RuleLevel::deserialize(own).ok())
            .unwrap_or_default(),
        security_severity: score.and_then(|score: f64| match score {
            9.0.. => Some(Severity::Critical),
            7.0.. => Some(Severity::High),
            4.0.. => Some(Severity::Medium),
            0.1.. => Some(Severity::Low),
            _ => None,
        }),
        description: text(&described["shortDescription"]["text"]).unwrap_or_default(),
        full_description: text(&described["fullDescription"]["text"]).unwrap_or_default(),
        tags: items(&described["properties"]["tags"])
            .iter()
            .filter_map(text)
            .take(KEPT_TAGS)
            .collect(),
        help: text(&described["help"]["markdown"]).or(text(&described["help"]["text"])),
        help_uri: text(&described["helpUri"]),
    }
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
