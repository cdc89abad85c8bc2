//! One run: every part, whatever the others found.

use std::path::PathBuf;

use ghsim_yaml::{FilePath, Place, Result};
use strum::{EnumString, IntoEnumIterator, VariantNames};

use crate::{
    Downloads, Finding, Kind, Report, clis, extract::Found, gh, graphql, project::Project,
    waivers::Waivers, workflows,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Part {
    Graphql,
    Gh,
    Workflows,
    Clis,
}

impl Part {
    pub const NAMES: &[&str] = Self::VARIANTS;
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// None means the working folder.
    pub paths: Vec<PathBuf>,
    /// None means all.
    pub only: Vec<Part>,
    /// A GraphQL schema in place of the built-in one.
    pub schema: Option<PathBuf>,
    /// Finished runs, or call logs.
    pub calls: Vec<PathBuf>,
    pub downloads: Downloads,
}

/// An error is a bad option or a bad `ghsim.yaml`. `tell` hears of each step that takes long.
pub fn check(options: &Options, tell: &dyn Fn(&str)) -> Result<Report> {
    let project = Project::open(&options.paths)?;
    let waivers = Waivers::of(&project)?;
    let given = options.schema.clone().map(|path| FilePath { path, place: Place::default() });
    let schema = given.as_ref().or(project.config.check.schema.as_ref());
    let graphql = graphql::Checker::new(schema, &options.calls)?;
    let world = workflows::world_of(&project)?;
    let clis = clis::Cli::all(&project.config)?;

    let found = Found::in_files(&project.files);
    let mut report = Report { findings: found.findings.clone(), ..Report::default() };
    report.findings.extend(project.obstacles.iter().map(|obstacle| {
        let fix = "make it readable, or list it in .gitignore";
        Finding::new(Kind::CannotCheck, project.place(), "walk", obstacle, fix)
    }));
    for part in Part::iter().filter(|part| options.only.is_empty() || options.only.contains(part)) {
        let (noun, count, findings) = match part {
            Part::Graphql => {
                ("GraphQL document", found.documents.len(), graphql.check(&found.documents))
            }
            Part::Gh => ("gh call", found.calls.len(), gh::check(&found.calls, &project)),
            Part::Workflows => {
                let (files, downloads) = (&found.workflows, options.downloads);
                (
                    "workflow",
                    files.len(),
                    workflows::check(files, &project, &world, downloads, tell),
                )
            }
            // They are slow, and have nothing to do with the few files that a commit hook names.
            Part::Clis if !project.is_whole && options.only.is_empty() => continue,
            Part::Clis => ("CLI", clis.len(), clis.iter().flat_map(|it| it.check(tell)).collect()),
        };
        report.checked.push((noun, count));
        report.findings.extend(findings);
    }

    let is_complete = project.is_whole && options.only.is_empty();
    let was_sought = |kind| match kind {
        Kind::GraphqlNeverSent => is_complete && !options.calls.is_empty(),
        Kind::SchemaBehind => is_complete && schema.is_some(),
        _ => is_complete,
    };
    let idle = waivers.apply(&mut report.findings, was_sought);
    report.findings.extend(idle);
    report.sort();
    Ok(report)
}
