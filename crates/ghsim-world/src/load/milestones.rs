//! `milestones`.

use ghsim_core::issues::NewMilestone;
use ghsim_core::{Id, Number};
use ghsim_yaml::{Located, Result, Shorthand, suggestion_or};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use super::issues::State;
use crate::When;
use crate::blame::Blame;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Milestone {
    title: Located<String>,
    description: Option<String>,
    /// It may lie ahead, as `+2w` does.
    #[serde(alias = "due_on")]
    due: Option<When>,
    /// Default: open.
    state: Option<State>,
    /// Default: the viewer's user.
    author: Option<Located<String>>,
    /// Default: 2020-01-01.
    created: Option<Located<When>>,
}

impl Shorthand for Milestone {
    const KEY: &str = "title";
}

impl Milestone {
    pub(super) fn seed(&self, seeder: &mut Seeder, repo: Id) -> Result<()> {
        seeder.act(&self.author, seeder.past(&self.created)?.unwrap_or(seeder.dawn))?;
        let new = NewMilestone {
            title: self.title.value.clone(),
            description: self.description.clone(),
            due: self.due.map(|due| seeder.time(due)),
            closed: self.state == Some(State::Closed),
        };
        seeder.tx.create_milestone(repo, new).at(&self.title.place).map(drop)
    }
}

impl Seeder {
    /// By its title, or else its number.
    pub(super) fn milestone(&self, repo: Id, name: &Located<String>) -> Result<Number> {
        let repo = self.repo(repo)?;
        let found = repo.milestone_titled(name).or_else(|| repo.milestone(name.parse().ok()?).ok());
        found.map(|milestone| milestone.number).ok_or_else(|| {
            let titles = repo.issues.milestones.values().map(|milestone| milestone.title.as_str());
            let error = name.error(format!("unknown milestone `{name}`"));
            error.with_hint(suggestion_or(
                name,
                titles,
                "declare it under the repository's `milestones`",
            ))
        })
    }
}
