//! SARIF 2.1.0, as GitHub's code scanning reads it.

use std::{collections::BTreeSet, path::Path};

use serde_json::{Value, json};

use crate::{Finding, Kind, Level, Report};

impl Report {
    pub fn sarif(&self, root: &Path) -> Value {
        let kinds: BTreeSet<_> = self.findings.iter().map(|finding| finding.kind).collect();
        let rules = kinds.into_iter().map(|kind| {
            json!({
                "id": kind.id(),
                "shortDescription": {"text": kind.id().replace('-', " ")},
                "fullDescription": {"text": kind.why()},
                "defaultConfiguration": {"level": level(kind)},
            })
        });
        let driver = json!({
            "name": "ghsim",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.collect::<Value>(),
        });
        let results: Value = self.findings.iter().map(|finding| result(finding, root)).collect();
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
        })
    }
}

fn level(kind: Kind) -> &'static str {
    match kind.level() {
        Level::Failed => "error",
        Level::Blocked => "warning",
        Level::Note => "note",
    }
}

fn result(finding: &Finding, root: &Path) -> Value {
    let Finding { kind, place, waived, .. } = finding;
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let uri: String = finding.path_from(root).bytes().map(escape).collect();
    let suppressions = waived.iter().map(|it| json!({"kind": "external", "justification": it}));
    json!({
        "ruleId": kind.id(),
        "level": level(*kind),
        "message": {"text": finding.account()},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": place.line().max(1), "startColumn": place.column()},
        }}],
        "suppressions": suppressions.collect::<Value>(),
    })
}
