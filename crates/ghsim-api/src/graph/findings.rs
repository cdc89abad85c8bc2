//! What a GraphQL request and its answer say of the subject, or of the simulator.

use std::collections::HashSet;

use ghsim_graphql::{ExecutionError, FieldError, Prepared, Rejected};

use crate::{Finding, FindingKind};

/// Why a request was refused.
pub(crate) fn objections(rejected: &Rejected) -> Vec<Finding> {
    let problems = rejected.problems.iter();
    problems.map(|problem| Finding::new(FindingKind::InvalidRequest, problem.explain())).collect()
}

/// What GitHub passes over in a valid operation.
pub(crate) fn remarks(operation: &Prepared) -> impl Iterator<Item = Finding> {
    let ignored = operation.misspelt_variables().iter().map(|(name, hint)| {
        Finding::new(FindingKind::IgnoredKey, format!("the variable `{name}` is ignored; {hint}"))
    });
    ignored.chain(operation.deprecations().iter().map(|used| {
        let removal = used.removal.as_ref().map(|date| format!(" and is removed on {date}"));
        let message = format!(
            "`{}` is deprecated{}: {}",
            used.name,
            removal.unwrap_or_default(),
            used.reason
        );
        Finding::new(FindingKind::Deprecated, message)
    }))
}

/// What an error of this type in an answer amounts to, if anything.
pub(crate) fn finding_of(error_type: &str, message: &str) -> Option<Finding> {
    let kind = match error_type {
        FieldError::UNSUPPORTED | FieldError::INTERNAL => FindingKind::Unsupported,
        "ARGUMENT_LIMIT"
        | "MISSING_PAGINATION_BOUNDARIES"
        | "EXCESSIVE_PAGINATION"
        | "INVALID_PAGINATION" => FindingKind::InvalidRequest,
        _ => return None,
    };
    Some(Finding::new(kind, message))
}

/// Each once, however many items of a list met its error.
pub(super) fn of_errors(errors: &[ExecutionError]) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::new();
    let distinct = errors.iter().filter(move |&error| seen.insert(&error.message));
    distinct.filter_map(|error| finding_of(error.kind, &error.message))
}
