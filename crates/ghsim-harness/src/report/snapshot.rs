//! What may be committed or published of a run. It is built from a list of safe fields: reasons
//! and problems quote the subject, so they stay out.

use indexmap::IndexSet;
use serde_json::json;

use super::{Requirement, Summary, markdown};

/// Results, versions, durations and hashes, as JSON or else as Markdown.
pub fn snapshot(summary: &Summary, requirements: &[Requirement], as_markdown: bool) -> String {
    if as_markdown {
        return page(summary, requirements);
    }
    let results = summary.results.iter().map(|result| {
        json!({
            "name": result.id.name,
            "file": result.id.file,
            "harness": result.id.harness,
            "covers": result.id.covers,
            "verdict": result.verdict,
            "kind": result.problems.first().map(|problem| problem.kind),
            "draws": result.draws,
            "finished": result.finished,
            "duration_ms": result.duration_ms,
            "commit": result.commit,
            "versions": result.versions,
            "hashes": result.hashes,
            "agents": result.agents,
        })
    });
    let trace = requirements.iter().map(|row| json!({"id": row.id, "status": row.status()}));
    let snapshot = json!({
        "schema": "ghsim-snapshot/1",
        "version": summary.version,
        "started": summary.started,
        "results": results.collect::<Vec<_>>(),
        "requirements": trace.collect::<Vec<_>>(),
    });
    format!("{snapshot:#}\n")
}

fn page(summary: &Summary, requirements: &[Requirement]) -> String {
    let date = format!("Run on {}.\n", summary.started.strftime("%Y-%m-%d"));
    let mut parts = vec![markdown::heading(summary), date, markdown::results(summary)];
    if !requirements.is_empty() {
        parts.push(markdown::requirement_trace(requirements));
    }
    let versions = summary.results.iter().flat_map(|result| &result.versions).collect();
    let hashes = summary.results.iter().flat_map(|result| &result.hashes).collect();
    parts.push(pairs(["Program", "Version"], versions));
    parts.push(pairs(["Input", "SHA-256"], hashes));
    parts.join("\n")
}

fn pairs(header: [&str; 2], pairs: IndexSet<(&String, &String)>) -> String {
    let rows = pairs.into_iter().map(|(a, b)| vec![markdown::escape(a), markdown::escape(b)]);
    markdown::table(header.map(str::to_owned).to_vec(), rows)
}
