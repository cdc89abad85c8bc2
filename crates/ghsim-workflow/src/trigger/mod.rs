//! The `on` key.

mod call;
mod filter;
mod inputs;
mod pattern;
mod schedule;

pub use call::{Callable, Mismatch};
use filter::Filter;
pub use filter::{Event, skips_ci};
pub use inputs::{DispatchInputs, Input, InputKind};
pub use schedule::Due;
use schedule::Schedule;

use crate::Workflow;
use crate::error::Problems;
use crate::tree::Tree;

const EVENTS: &str = "branch_protection_rule check_run check_suite create delete deployment deployment_status discussion \
    discussion_comment fork gollum image_version issue_comment issues label merge_group milestone page_build project \
    project_card project_column public pull_request pull_request_comment pull_request_review pull_request_review_comment \
    pull_request_target push registry_package release repository_dispatch schedule status watch workflow_call \
    workflow_dispatch workflow_run";

const MAX_DISPATCH_INPUTS: usize = 25;

#[derive(Clone, Debug, Default)]
pub(crate) struct Triggers {
    filters: Vec<Filter>,
    schedules: Vec<Schedule>,
    dispatch: Option<Vec<Input>>,
    call: Option<Callable>,
}

impl Triggers {
    pub(crate) fn read(on: &Tree, problems: &mut Problems) -> Self {
        let mut triggers = Self::default();
        // A bare name stands in for its own settings, as it has no keys.
        let bare = on.items().iter().map(|name| (name, name));
        for (name, settings) in
            bare.chain(on.entries().iter().map(|(name, settings)| (name, settings)))
        {
            match name.text() {
                "schedule" => {
                    if settings.items().is_empty() {
                        problems.add(
                            name.at,
                            "`schedule` accepts a list of one or more maps with the `cron` key set",
                        );
                    }
                    triggers.schedules.extend(
                        settings
                            .items()
                            .iter()
                            .filter_map(|entry| problems.keep(entry.at, Schedule::read(entry))),
                    );
                }
                "workflow_dispatch" => {
                    let inputs = triggers.dispatch.insert(Input::read_all(settings));
                    if let Some(extra) = inputs.get(MAX_DISPATCH_INPUTS) {
                        problems.add(extra.at, format!("you may only define up to {MAX_DISPATCH_INPUTS} `inputs` for a `workflow_dispatch` event"));
                    }
                }
                "workflow_call" => triggers.call = Some(Callable::read(settings)),
                event if EVENTS.split(' ').any(|known| known == event) => {}
                unknown => problems.add(name.at, format!("Unexpected value '{unknown}'")),
            }
            triggers.filters.push(Filter::read(name, settings, problems));
        }
        if triggers.filters.is_empty() {
            problems.add(on.at, "No event triggers defined in `on`");
        }
        triggers
    }
}

impl Workflow {
    pub fn fires_on(&self, event: &Event) -> bool {
        self.triggers.filters.iter().any(|filter| filter.passes(event))
    }

    /// The names of the events under `on`.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.triggers.filters.iter().map(|filter| filter.event.as_str())
    }

    /// The inputs of `workflow_dispatch`, if it has that trigger.
    fn dispatchable(&self) -> Option<&[Input]> {
        self.triggers.dispatch.as_deref()
    }

    pub fn callable(&self) -> Option<&Callable> {
        self.triggers.call.as_ref()
    }
}
