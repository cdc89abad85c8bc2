//! Findings that a project has looked at and accepts.

use ghsim_harness::checking::Waiver;
use ghsim_yaml::{Located, Result, suggestion};
use globset::GlobSet;

use crate::{
    Finding, Kind,
    project::{Project, covers, globs},
};

pub(crate) struct Waivers<'a> {
    project: &'a Project,
    all: Vec<(Kind, GlobSet, &'a Located<Waiver>)>,
}

impl<'a> Waivers<'a> {
    pub(crate) fn of(project: &'a Project) -> Result<Self> {
        let all = project.config.check.waive.iter().map(|waiver| {
            let id = &waiver.id;
            let kind = id.parse().map_err(|_| {
                let hint = suggestion(id, Kind::ids());
                id.error(format!("no finding has the id `{id}`")).with_hint(hint)
            })?;
            if waiver.reason.trim().is_empty() {
                let hint = "say why the finding is acceptable, for the next reader";
                return Err(waiver.error("this waiver has no `reason`").with_hint(hint));
            }
            Ok((kind, globs(&waiver.path)?, waiver))
        });
        Ok(Self { project, all: all.collect::<Result<_>>()? })
    }

    /// Marks what is waived. Gives a note for each idle waiver of a kind that was looked for.
    pub(crate) fn apply(
        &self,
        findings: &mut [Finding],
        was_sought: impl Fn(Kind) -> bool,
    ) -> Vec<Finding> {
        let mut idle = Vec::new();
        for (kind, paths, waiver) in &self.all {
            let mut is_used = false;
            for finding in findings.iter_mut().filter(|finding| finding.kind == *kind) {
                if (waiver.name.is_empty() || waiver.name.contains(&finding.name))
                    && (paths.is_empty()
                        || covers(paths, &self.project.within(finding.place.path())))
                {
                    finding.waived = Some(waiver.reason.clone());
                    is_used = true;
                }
            }
            if !is_used && was_sought(*kind) {
                let (place, id) = (waiver.id.place.clone(), kind.id());
                let message = format!("this waiver of `{id}` matches no finding");
                idle.push(Finding::new(Kind::UnusedWaiver, place, id, message, "remove it"));
            }
        }
        idle
    }
}
