//! Sorts what a run recorded into the order in which it happened.

use std::path::Path;

use ghsim_harness::{Checkpoint, Evidence, StepRecord, Window, read_calls, scenario::PlannedStep};
use ghsim_server::Call;

pub(super) struct Record {
    evidence: Evidence,
    /// The world's steps included, in the order of `seq`.
    calls: Vec<Call>,
}

/// A step, or what comes before the first or after the last.
#[derive(Default)]
pub(super) struct Stage<'a> {
    /// Counted from 1.
    pub number: Option<usize>,
    pub title: &'a str,
    pub planned: Option<&'a PlannedStep>,
    pub is_skipped: bool,
    /// More than one after a second try.
    pub records: Vec<&'a StepRecord>,
    pub calls: &'a [Call],
    /// What the `expect` here was graded on.
    pub window: Option<&'a Window>,
    /// The `seq` of the last call before it.
    after: u64,
}

impl Record {
    pub(super) fn read(folder: &Path) -> ghsim_harness::Result<Self> {
        Ok(Self { evidence: Evidence::read(folder)?, calls: read_calls(folder)? })
    }

    pub(super) fn stages(&self) -> Vec<Stage<'_>> {
        let Evidence { steps, step_starts, windows, .. } = &self.evidence;
        let window = |checkpoint| windows.iter().find(|window| window.checkpoint == checkpoint);
        let first_run = windows.iter().filter(|window| window.checkpoint != Checkpoint::Rerun);
        let records: Vec<_> = first_run.flat_map(|window| &window.steps).collect();
        // A stage in which nothing acts begins where the next does.
        let idle = |title, window| Stage { title, window, after: u64::MAX, ..Stage::default() };

        let mut stages = vec![Stage { title: "Before the first step", ..Stage::default() }];
        stages.extend((0..steps.len().max(step_starts.len())).map(|index| Stage {
            number: Some(index + 1),
            planned: steps.get(index),
            is_skipped: index >= step_starts.len(),
            records: records.iter().copied().filter(|record| record.index == index).collect(),
            after: step_starts.get(index).copied().unwrap_or(u64::MAX),
            ..idle("Step", window(Checkpoint::Step(index)))
        }));
        stages.push(idle("At the end", window(Checkpoint::End)));
        if let Some(rerun) = window(Checkpoint::Rerun) {
            stages.extend(rerun.steps.iter().map(|record| Stage {
                number: Some(record.index + 1),
                records: vec![record],
                after: record.calls.start.saturating_sub(1),
                ..idle("Rerun of step", None)
            }));
            stages.push(idle("After the rerun", Some(rerun)));
        }

        let mut earlier = &self.calls[..];
        for stage in stages.iter_mut().rev() {
            (earlier, stage.calls) =
                earlier.split_at(earlier.partition_point(|call| call.seq <= stage.after));
        }
        stages
    }
}
