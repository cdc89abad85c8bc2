use std::path::Path;

use ghsim_workflow::{Annotation, AnnotationLevel};

use super::{CaseResult, Summary, screen::plain_account};
use crate::Verdict;

/// A GitHub Actions workflow command for each case that failed or was blocked. GitHub wants paths
/// from the repository's `root`.
pub fn annotations(summary: &Summary, root: Option<&Path>) -> String {
    let bad = |result: &&CaseResult| matches!(result.verdict, Verdict::Failed | Verdict::Blocked);
    summary.results.iter().filter(bad).map(|result| annotation(result, root)).collect()
}

fn annotation(result: &CaseResult, root: Option<&Path>) -> String {
    let place = result.problems.iter().find_map(|problem| problem.place.as_ref());
    let (file, line) = place.map_or((&result.id.file, 1), |place| (&place.file, place.line));
    let from_root = root.and_then(|root| {
        let (file, root) = (Path::new(file).canonicalize().ok()?, root.canonicalize().ok()?);
        Some(file.strip_prefix(root).ok()?.display().to_string())
    });
    let title = format!("{}: {}", result.verdict, result.id.title());
    let file = from_root.as_ref().unwrap_or(file);
    Annotation::command(AnnotationLevel::Error, file, line, &title, &plain_account(result))
}
