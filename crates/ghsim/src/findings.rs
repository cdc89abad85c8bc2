//! Findings as a person reads them on stderr.

use ghsim_server::{Call, Finding, FindingKind};

use crate::terminal::{self, BAD, BOLD, DIM, WARN};

const MOST_SHOWN: usize = 20;

pub(crate) fn line(finding: &Finding) -> String {
    let style = if finding.kind == FindingKind::Unsupported { BAD } else { WARN };
    let message = finding.message.strip_prefix("unsupported: ").unwrap_or(&finding.message);
    // A message quotes what the subject sent, which must not steer the terminal.
    let message = message.replace(char::is_control, " ");
    format!("{style}{}:{style:#} {message}", finding.kind)
}

/// Prints each distinct finding once, the simulator's own gaps first. Without any, prints nothing.
pub(crate) fn summarize(calls: &[Call]) {
    let mut all: Vec<_> = calls.iter().flat_map(|call| &call.findings).collect();
    all.sort_by_key(|finding| {
        (finding.kind != FindingKind::Unsupported, finding.kind, &finding.message)
    });
    let counts: Vec<_> = all.chunk_by(|a, b| a == b).map(|alike| (alike[0], alike.len())).collect();
    if counts.is_empty() {
        return;
    }

    let noun = if counts.len() == 1 { "finding" } else { "findings" };
    terminal::say(format_args!("{BOLD}ghsim: {} {noun}{BOLD:#}", counts.len()));
    for (finding, count) in counts.iter().take(MOST_SHOWN) {
        let times =
            if *count > 1 { format!(" {DIM}({count} times){DIM:#}") } else { String::new() };
        terminal::say(format_args!("  {}{times}", line(finding)));
    }
    if counts.len() > MOST_SHOWN {
        terminal::say(format_args!(
            "  and {} more, which --log FILE records",
            counts.len() - MOST_SHOWN
        ));
    }
}
