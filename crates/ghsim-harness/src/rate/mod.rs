//! `ghsim rate`: each case many times, and a verdict on how often it fails.

mod draw;
mod inputs;
mod ledger;
mod rates;
pub mod statistics;
mod table;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use jiff::Timestamp;

pub use ledger::{Arm, Draw, Drawn, Plan, Provenance};
pub use rates::{Cell, Comparison, Counts, RateVerdict, Rates};
pub use table::percent;

use self::{
    draw::{Ticket, draw},
    ledger::{Ledger, PLAN_SCHEMA},
};
use crate::{
    CaseId, Error, Progress, Result, RunOptions, Selection, Suite, report::SUMMARY_FILE,
    suite::Pool, write_atomically,
};

/// What a command line says of a rate run. What it leaves out is the default, or what was planned.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub draws: Option<usize>,
    pub max_failures: Option<usize>,
    pub k: Option<usize>,
    pub max_cost: Option<f64>,
    pub redraw_infra: bool,
    pub selection: Selection,
}

/// A rate run that may draw.
pub struct Rating {
    folder: PathBuf,
    plan: Plan,
    terms: Terms,
    subject: Suite,
    control: Option<Suite>,
    ledger: Ledger,
    draws: Vec<Draw>,
}

impl Rating {
    pub fn begin(
        folder: &Path,
        subject: Suite,
        control: Option<Suite>,
        terms: Terms,
    ) -> Result<Self> {
        let plan = Plan {
            schema: PLAN_SCHEMA.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            started: Timestamp::now(),
            draws: terms.draws.unwrap_or(12),
            max_failures: terms.max_failures.unwrap_or(1),
            k: terms.k.unwrap_or(3),
            cells: subject.cases.iter().map(|case| case.id.clone()).collect(),
            settings: terms.selection.settings.clone(),
            models: terms.selection.agents.models.clone(),
            real_model: terms.selection.agents.real_model,
            subject: inputs::provenance(&subject),
            control: control.as_ref().map(inputs::provenance),
            hashes: inputs::hashes(&subject),
        };
        let control = control.map(|control| planned(control, &plan.cells)).transpose()?;
        let (ledger, draws) = Ledger::open(folder)?;
        if Plan::is_in(folder) || !draws.is_empty() {
            let folder = folder.display();
            return Err(Error::Usage(format!(
                "{folder} holds the draws of an earlier run; add --resume, or name another folder"
            )));
        }
        plan.write(folder)?;
        Ok(Self { folder: folder.to_owned(), plan, terms, subject, control, ledger, draws })
    }

    /// Goes on with the plan in `folder`, if what it measured is still the same.
    pub fn resume(
        folder: &Path,
        mut plan: Plan,
        subject: Suite,
        control: Option<Suite>,
        terms: Terms,
    ) -> Result<Self> {
        let subject = planned(subject, &plan.cells)?;
        let control = control.map(|control| planned(control, &plan.cells)).transpose()?;
        let mut changes = inputs::changes(&plan, &subject, control.as_ref());
        let agents = &terms.selection.agents;
        if (&agents.models, agents.real_model) != (&plan.models, plan.real_model) {
            changes.push("--model or --real-model was another".to_owned());
        }
        // To draw on until the result pleases is no measurement.
        changes.extend(
            terms
                .draws
                .filter(|&draws| draws != plan.draws)
                .map(|_| format!("--draws was {}", plan.draws)),
        );
        if !changes.is_empty() {
            let changes = crate::grade::listed(changes).replace('\n', "\n  ");
            return Err(Error::Usage(format!(
                "cannot resume {}, since the new draws would measure something else:\n  {changes}",
                folder.display()
            )));
        }

        let (ledger, draws) = Ledger::open(folder)?;
        plan.max_failures = terms.max_failures.unwrap_or(plan.max_failures);
        plan.k = terms.k.unwrap_or(plan.k);
        plan.write(folder)?;
        Ok(Self { folder: folder.to_owned(), plan, terms, subject, control, ledger, draws })
    }

    /// How many draws are due now, and how many of those call a real model.
    pub fn due(&self) -> (usize, usize) {
        let tickets = self.tickets();
        let is_billed = |ticket: &&Ticket| self.subject.cases[ticket.cell].calls_a_real_model();
        (tickets.len(), tickets.iter().filter(is_billed).count())
    }

    /// Whether a case would be ok even if all its draws failed.
    pub fn cannot_fail(&self) -> bool {
        self.plan.max_failures >= self.plan.draws
    }

    /// Whether `--max-cost` has been reached.
    pub fn is_spent(&self) -> bool {
        self.terms
            .max_cost
            .is_some_and(|most| self.draws.iter().filter_map(|draw| draw.cost).sum::<f64>() >= most)
    }

    pub async fn run(
        &mut self,
        jobs: usize,
        options: &RunOptions,
        mut on_setup: impl FnMut(Progress),
        mut on_draw: impl FnMut(&CaseId, &Draw),
    ) -> Result<Rates> {
        for suite in [&self.subject].into_iter().chain(&self.control).filter(|_| self.due().0 > 0) {
            suite.set_up(options, &mut on_setup).await;
        }
        // Where every draw is infra, redrawing must end too.
        let most = self.draws.len()
            + self.due().0
            + self.plan.draws * self.plan.cells.len() * self.arms().len();
        let mut trouble = None;
        while self.may_draw(options) && trouble.is_none() {
            let tickets: Vec<_> =
                self.tickets().into_iter().take(most - self.draws.len()).collect();
            if tickets.is_empty() {
                break;
            }
            trouble = self.draw_all(tickets, jobs, options, &mut on_draw).await.err();
        }
        let rates = Rates::of(&self.plan, &self.draws);
        write_atomically(&self.folder.join(SUMMARY_FILE), rates.to_json().as_bytes())?;
        trouble.map_or(Ok(rates), Err)
    }

    /// After an error, the draws that are under way still end and are kept.
    async fn draw_all(
        &mut self,
        tickets: Vec<Ticket>,
        jobs: usize,
        options: &RunOptions,
        on_draw: &mut impl FnMut(&CaseId, &Draw),
    ) -> Result<()> {
        let (mut pool, mut outcome) = (Pool::new(jobs), Ok(()));
        for ticket in tickets {
            let suite = self
                .control
                .as_ref()
                .filter(|_| ticket.arm == Arm::Control)
                .unwrap_or(&self.subject);
            let case = &suite.cases[ticket.cell];
            pool.push(
                (),
                &case.id.harness,
                draw(case.clone(), ticket, self.folder.clone(), options.clone()),
            );
        }
        loop {
            if self.may_draw(options) && outcome.is_ok() {
                pool.fill(|()| ());
            }
            match pool.next().await {
                None => return outcome,
                Some(((), Ok(None))) => {}
                Some(((), Err(error))) => outcome = outcome.and(Err(error)),
                Some(((), Ok(Some(draw)))) => {
                    outcome = outcome.and(self.ledger.add(&draw));
                    on_draw(&self.plan.cells[draw.cell], &draw);
                    self.draws.push(draw);
                }
            }
        }
    }

    fn may_draw(&self, options: &RunOptions) -> bool {
        !options.interrupt.is_raised() && !self.is_spent()
    }

    fn arms(&self) -> &'static [Arm] {
        if self.control.is_some() { &[Arm::Subject, Arm::Control] } else { &[Arm::Subject] }
    }

    /// The draws that are due, by number. So cells and arms take turns, and a provider's bad hour
    /// falls on all alike.
    fn tickets(&self) -> Vec<Ticket> {
        let (planned, mut tickets) = (self.plan.draws, Vec::new());
        for cell in 0..self.plan.cells.len() {
            for &arm in self.arms() {
                let ours = || self.draws.iter().filter(|draw| draw.cell == cell && draw.arm == arm);
                let done: HashSet<_> = ours().map(|draw| draw.number).collect();
                let counted = ours().filter(|draw| draw.outcome != Drawn::Infra).count();
                let unfinished = (1..=planned).filter(|number| !done.contains(number)).count();
                let wanted = if self.terms.redraw_infra {
                    planned.saturating_sub(counted).max(unfinished)
                } else {
                    unfinished
                };
                let numbers = (1..).filter(|number| !done.contains(number)).take(wanted);
                tickets.extend(numbers.map(|number| Ticket { cell, arm, number }));
            }
        }
        tickets.sort_by_key(|ticket| ticket.number);
        tickets
    }
}

/// Just the plan's cases, in its order.
fn planned(suite: Suite, cells: &[CaseId]) -> Result<Suite> {
    let find = |cell: &CaseId| {
        let case = suite.cases.iter().find(|case| case.id.is(cell)).cloned();
        case.ok_or_else(|| {
            Error::Usage(format!(
                "the run has the case `{}` of {}, and this command does not; select the same cases",
                cell.title(),
                cell.file
            ))
        })
    };
    Ok(Suite { cases: cells.iter().map(find).collect::<Result<_>>()?, ..Suite::default() })
}
