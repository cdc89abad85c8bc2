//! Errors of the crates below, as problems that block a run.

use std::fmt::Display;

use ghsim_yaml::Diagnostic;

use crate::{Problem, ProblemKind};

pub(super) fn bad_file(diagnostic: &Diagnostic) -> Problem {
    Problem::from_diagnostic(ProblemKind::BadFile, diagnostic)
}

pub(super) fn broken(what: &str, error: impl Display) -> Problem {
    Problem::new(ProblemKind::Infrastructure, format!("{what}: {error}"))
}

pub(crate) fn server_problem(error: ghsim_server::Error) -> Problem {
    match error {
        ghsim_server::Error::Input(diagnostic) => bad_file(&diagnostic),
        ghsim_server::Error::Blocked(why) => {
            Problem::from_diagnostic(ProblemKind::Unsupported, &why)
        }
        ghsim_server::Error::Process(error) => process_problem(error),
        other => Problem::new(ProblemKind::Infrastructure, other.to_string()),
    }
}

pub(super) fn process_problem(error: ghsim_process::Error) -> Problem {
    let kind = match error {
        ghsim_process::Error::NotFound(_) | ghsim_process::Error::NoGh => {
            ProblemKind::MissingProgram
        }
        ghsim_process::Error::NoWorkingFolder { .. } => ProblemKind::Unmet,
        _ => ProblemKind::Infrastructure,
    };
    Problem::new(kind, error.to_string())
}
