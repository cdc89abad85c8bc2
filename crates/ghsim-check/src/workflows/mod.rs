//! Each `uses:` against the action or the reusable workflow that it names.

mod calls;
mod resolve;
mod steps;

use std::{collections::HashSet, path::Path};

use ghsim_workflow::{Action, Error, JobKind, Position, Reference, Runs, Workflow};
use ghsim_world::Seed;
use ghsim_yaml::{Place, Result};

pub use self::resolve::Downloads;
use self::resolve::Resolver;
use crate::{Finding, Kind, extract::WorkflowFile, project::Project};

pub(crate) fn world_of(project: &Project) -> Result<Option<Seed>> {
    let world = project.config.check.world.as_ref();
    world.map(|file| Seed::open(Some(&file.path)).map_err(|it| it.at(&file.place))).transpose()
}

/// Whether GitHub would run it, which it would not an example or a template.
pub(crate) fn is_installed(file: &Path) -> bool {
    let file = std::path::absolute(file).unwrap_or_default();
    file.parent().is_some_and(|folder| folder.ends_with(".github/workflows"))
}

pub(crate) fn check(
    files: &[WorkflowFile],
    project: &Project,
    world: &Option<Seed>,
    downloads: Downloads,
    tell: &dyn Fn(&str),
) -> Vec<Finding> {
    let mut resolver = Resolver::new(&project.root, world.as_ref(), downloads, tell);
    let mut findings = Vec::new();
    for WorkflowFile { file, is_action } in files {
        let (resolver, findings) = (&mut resolver, &mut findings);
        let mut reading = Reading { file, resolver, findings, unresolved: HashSet::new() };
        let text = file.source().text();
        let outcome = match is_action {
            true => Action::parse(text).map(|action| reading.action(&action)),
            false => Workflow::parse(text).map(|workflow| reading.workflow(&workflow)),
        };
        if let Err(error) = outcome {
            reading.invalid(&error, *is_action || is_installed(file.path()));
        }
    }
    findings
}

/// The checking of one file.
struct Reading<'a, 'r> {
    file: &'a Place,
    resolver: &'a mut Resolver<'r>,
    findings: &'a mut Vec<Finding>,
    /// Each is reported once a file.
    unresolved: HashSet<String>,
}

impl Reading<'_, '_> {
    fn action(&mut self, action: &Action) {
        if let Runs::Composite(steps) = &action.runs {
            self.steps(steps, &action.references);
        }
    }

    fn workflow(&mut self, workflow: &Workflow) {
        for job in &workflow.jobs {
            match &job.kind {
                JobKind::Steps(own) => self.steps(&own.steps, &job.references),
                JobKind::Call(call) => self.call(workflow, &job.id, call),
            }
        }
    }

    fn invalid(&mut self, error: &Error, is_live: bool) {
        let kind = if is_live { Kind::CannotCheck } else { Kind::NotChecked };
        for problem in error.problems.iter().take(1) {
            let place = self.word(problem.at.unwrap_or(Position { line: 1, column: 1 }));
            let message = format!("GitHub would refuse this file: {}", problem.message);
            self.report(kind, place, "file", message, "mend it; actionlint finds more such faults");
        }
    }

    fn report(&mut self, kind: Kind, at: Place, name: &str, message: String, fix: impl AsRef<str>) {
        self.findings.push(Finding::new(kind, at, name, message, fix));
    }

    fn offset(&self, at: Position) -> usize {
        self.file.offset_of(at.line, at.column)
    }

    /// The key or the plain value that starts there.
    fn word(&self, at: Position) -> Place {
        let start = self.offset(at);
        let rest = &self.file.source().text()[start..];
        let length = rest.find(|it: char| it.is_whitespace() || ":,}".contains(it));
        self.file.span(start..start + length.unwrap_or(rest.len()))
    }

    /// Where the output of a reference is named, which may be lines into its string.
    fn output(&self, reference: &Reference) -> Place {
        let (start, written) = (self.offset(reference.at), reference.path[..4].join("."));
        let rest = &self.file.source().text()[start..];
        let is_whole = |(at, _): &(usize, &str)| {
            !rest[at + written.len()..]
                .starts_with(|it: char| it.is_alphanumeric() || "_-".contains(it))
        };
        match rest.match_indices(&written).find(is_whole) {
            Some((at, _)) => self.file.span(start + at..start + at + written.len()),
            None => self.word(reference.at),
        }
    }
}

/// The name of the output that a reference reads of this step or job.
fn output_read<'a>(reference: &'a Reference, context: &str, id: &str) -> Option<&'a str> {
    let [read, owner, outputs, name, ..] = &reference.path[..] else { return None };
    let pairs = [(read, context), (owner, id), (outputs, "outputs")];
    pairs.iter().all(|(written, wanted)| written.eq_ignore_ascii_case(wanted)).then_some(name)
}

fn lacks<'a>(mut names: impl Iterator<Item = &'a str>, name: &str) -> bool {
    !names.any(|known| known.eq_ignore_ascii_case(name))
}
