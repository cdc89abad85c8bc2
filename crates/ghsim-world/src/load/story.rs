//! What happened to one issue or pull request, told in the order of time.

use ghsim_core::Time;
use ghsim_yaml::{Located, Result};

use super::Seeder;
use crate::When;

type Act<'a> = Box<dyn FnOnce(&mut Seeder, Time) -> Result<()> + 'a>;

/// An undated act happens with the one before it in its list, and the first at the start.
#[derive(Default)]
pub(super) struct Story<'a> {
    /// Each with its time, if it or one before it in its list is dated.
    acts: Vec<(Option<&'a Located<When>>, Act<'a>)>,
    /// These come after all else where they have no date.
    endings: Vec<(Option<&'a Located<When>>, Act<'a>)>,
    start: Time,
}

impl<'a> Story<'a> {
    /// Adds an act for each item of a list.
    pub(super) fn each<T: 'a>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        date: fn(&T) -> &'a Option<Located<When>>,
        act: impl Fn(&mut Seeder, T, Time) -> Result<()> + Copy + 'a,
    ) {
        let mut last = None;
        for item in items {
            last = date(&item).as_ref().or(last);
            self.acts.push((last, Box::new(move |seeder, at| act(seeder, item, at))));
        }
    }

    /// Adds an act at the start.
    pub(super) fn first(&mut self, act: impl FnOnce(&mut Seeder, Time) -> Result<()> + 'a) {
        self.acts.push((None, Box::new(act)));
    }

    /// Adds an act that comes last unless it is dated, such as closing.
    pub(super) fn last(
        &mut self,
        date: &'a Option<Located<When>>,
        act: impl FnOnce(&mut Seeder, Time) -> Result<()> + 'a,
    ) {
        self.endings.push((date.as_ref(), Box::new(act)));
    }

    /// Settles when the story starts: at `created`, else with its earliest act, else at `otherwise`.
    pub(super) fn begin(
        &mut self,
        seeder: &Seeder,
        created: &Option<Located<When>>,
        otherwise: Time,
    ) -> Result<Time> {
        let given = seeder.past(created)?;
        self.start = given.unwrap_or(otherwise);
        for date in self.acts.iter().chain(&self.endings).filter_map(|(date, _)| *date) {
            let time = seeder.past(&Some(date.clone()))?.unwrap_or(self.start);
            if let Some(created) = created.as_ref().filter(|_| time < self.start) {
                let error = date
                    .error("this happens before its issue, pull request or discussion is created");
                return Err(error.with_related(&created.place, "created here"));
            }
            self.start = self.start.min(time);
        }
        Ok(self.start)
    }

    pub(super) fn tell(self, seeder: &mut Seeder) -> Result<()> {
        let time = |date: Option<&Located<When>>| date.map(|date| seeder.time(date.value));
        let mut acts: Vec<_> = self
            .acts
            .into_iter()
            .map(|(date, act)| (time(date).unwrap_or(self.start), act))
            .collect();
        let mut end = acts.iter().map(|(at, _)| *at).max().unwrap_or(self.start);
        for (date, act) in self.endings {
            let at = time(date).unwrap_or(end);
            end = end.max(at);
            acts.push((at, act));
        }
        acts.sort_by_key(|(at, _)| *at);
        acts.into_iter().try_for_each(|(at, act)| act(seeder, at))
    }
}
