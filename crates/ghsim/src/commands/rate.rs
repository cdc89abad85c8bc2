use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ghsim_harness::rate::{Arm, Draw, Drawn, Plan, Rating, Terms};
use ghsim_harness::{CaseId, RUNS_FOLDER, Selection, counted, create_run_folder};

use super::positive;
use super::running::{Cases, Display, Running, load, raise_on_signals};
use crate::exit::Exit;
use crate::launch;
use crate::terminal::{self, BAD, DIM, WARN};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    cases: Cases,
    /// Run each case this many times [default: 12]
    #[arg(long, short = 'n', value_name = "N", value_parser = draws)]
    draws: Option<usize>,
    /// Let this many draws of a case fail [default: 1]
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    /// Start no draw once the reported costs add up to this
    #[arg(long, value_name = "AMOUNT", value_parser = amount)]
    max_cost: Option<f64>,
    /// Report pass^K, the chance that K runs in a row all pass [default: 3]
    #[arg(long, value_name = "K", value_parser = positive)]
    pass_k: Option<NonZeroUsize>,
    /// Go on with the run in --out, or else with the newest one
    #[arg(long)]
    resume: bool,
    /// Draw again in place of each draw that was blocked, or that blamed its infrastructure
    #[arg(long)]
    redraw_infra: bool,
    /// Also draw the subject as it was at this git ref, and compare
    #[arg(long, value_name = "REF")]
    control: Option<String>,
    #[command(flatten)]
    running: Running,
}

fn draws(text: &str) -> Result<usize, &'static str> {
    let number = text.parse().ok().filter(|number| (1..=10_000).contains(number));
    number.ok_or("write a whole number from 1 to 10000")
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|amount: &f64| *amount > 0.0).ok_or("write a number above 0")
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (mut rating, folder) = open(&args)?;
    let (due, billed) = rating.due();
    let billed = if billed > 0 {
        format!(", of which {billed} call a real model and may be billed")
    } else {
        String::new()
    };
    terminal::say(format_args!(
        "{} to make{billed}; the run is kept in {}",
        counted(due, "draw"),
        folder.display()
    ));

    if rating.cannot_fail() {
        terminal::warning("every draw may fail, so no case can; lower --max-failures");
    }

    let (running, options) = (&args.running, args.running.options());
    let display = Display::new(due, true);
    let rates = launch::runtime()?.block_on(async {
        raise_on_signals(&options.interrupt)?;
        let mut wants_cost = args.max_cost.is_some();
        let on_draw = |case: &CaseId, draw: &Draw| {
            display.count(&line(case, draw));
            if wants_cost && draw.cost.is_none() && draw.outcome != Drawn::Infra {
                wants_cost = false;
                display.warn("this draw reported no cost, so --max-cost cannot count it");
            }
        };
        anyhow::Ok(
            rating
                .run(running.jobs(), &options, |progress| display.show(progress), on_draw)
                .await?,
        )
    });
    drop(display);
    let rates = rates?;
    if rating.is_spent() {
        terminal::warning("--max-cost was reached; raise it and add --resume to go on");
    }
    running.print(&format!("\n{}", rates.screen(&folder).trim_end()));
    running.publish(&rates.summary(&folder), &rates.to_json(), &rates.markdown(&[]))?;
    Ok(match rates.are_ok() {
        _ if options.interrupt.is_raised() => Exit::INTERRUPTED,
        true => Exit::GOOD,
        false => Exit::FAILED,
    })
}

fn open(args: &Args) -> Result<(Rating, PathBuf)> {
    let (mut selection, mut control) = (args.cases.selection(), args.control.clone());
    let earlier = earlier_run(args, &mut selection)?;
    let plan = earlier.as_deref().map(Plan::read).transpose()?;
    if let Some(plan) = &plan {
        plan.complete(&mut selection);
        control = control.or_else(|| plan.control.as_ref()?.git_ref.clone());
    }
    let subject = load(&selection)?;
    let control = control
        .map(|name| load(&Selection { git_ref: Some(name), ..selection.clone() }))
        .transpose()?;
    let terms = Terms {
        draws: args.draws,
        max_failures: args.max_failures,
        k: args.pass_k.map(NonZeroUsize::get),
        max_cost: args.max_cost,
        redraw_infra: args.redraw_infra,
        selection,
    };
    Ok(match earlier.zip(plan) {
        Some((folder, plan)) => (Rating::resume(&folder, plan, subject, control, terms)?, folder),
        None => {
            let folder = create_run_folder(args.running.out.as_deref())?;
            (Rating::begin(&folder, subject, control, terms)?, folder)
        }
    })
}

/// The folder of the run to go on with, which may also be named among the paths.
fn earlier_run(args: &Args, selection: &mut Selection) -> Result<Option<PathBuf>> {
    if !args.resume && !args.redraw_infra {
        return Ok(None);
    }
    let named = selection
        .paths
        .iter()
        .position(|path| Plan::is_in(path))
        .map(|at| selection.paths.remove(at));
    match named.or(args.running.out.clone()) {
        Some(folder) if Plan::is_in(&folder) => Ok(Some(folder)),
        _ if !args.resume => Ok(None),
        Some(folder) => bail!(
            "cannot resume: {} holds no run of `ghsim rate`; name one with --out",
            folder.display()
        ),
        None => {
            let runs =
                fs::read_dir(RUNS_FOLDER).into_iter().flatten().flatten().map(|entry| entry.path());
            let newest =
                runs.filter_map(|folder| Some((Plan::read(&folder).ok()?.started, folder))).max();
            newest
                .map(|(_, folder)| Some(folder))
                .context("cannot resume: there is no run of `ghsim rate` here; name one with --out")
        }
    }
}

fn line(case: &CaseId, draw: &Draw) -> String {
    let (style, word) = match draw.outcome {
        Drawn::Ok => (DIM, "ok"),
        Drawn::Failed => (BAD, "failed"),
        Drawn::Infra => (WARN, "infra"),
    };
    let arm = if draw.arm == Arm::Control { "control" } else { "draw" };
    format!("{style}{word:7}{style:#}  {arm} {}  {}", draw.number, case.title())
}
