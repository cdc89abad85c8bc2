use std::time::Duration;

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CaseResult, Summary, printable, screen::plain_account};
use crate::{Error, Result, Verdict};

/// JUnit XML, with a suite for each scenario file. A blocked case is an error, since a skipped
/// one would look harmless.
pub fn junit(summary: &Summary) -> Result<String> {
    let mut suites: IndexMap<&str, TestSuite> = IndexMap::new();
    for result in &summary.results {
        let file = result.id.file.as_str();
        suites
            .entry(file)
            .or_insert_with(|| TestSuite::new(line(file)))
            .add_test_case(case(result));
    }
    let mut report = Report::new("ghsim");
    report.set_time(Duration::from_millis(summary.duration_ms));
    report.add_test_suites(suites.into_values());
    report.to_string().map_err(Error::Junit)
}

fn case(result: &CaseResult) -> TestCase {
    let mut status = match result.verdict {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Blocked => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::NotRun => TestCaseStatus::skipped(),
    };
    status.set_message(line(&result.reason));
    status.set_type(result.verdict.to_string());
    status.set_description(legal(&plain_account(result)));
    let mut case = TestCase::new(line(&result.id.title()), status);
    case.set_classname(line(&result.id.file));
    case.set_time(Duration::from_millis(result.duration_ms));
    case
}

fn line(text: &str) -> String {
    legal(&printable(text))
}

/// XML has no way to write these two, and a parser refuses the whole file for one.
fn legal(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
