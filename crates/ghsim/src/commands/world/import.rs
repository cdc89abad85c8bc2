//! `ghsim world import`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ghsim_import::{Import, Imported, Progress};
use ghsim_net::Outbound;
use ghsim_world::When;
use ghsim_yaml::{Node, Place};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;

use super::show::census;
use crate::commands::positive;
use crate::exit::Exit;
use crate::launch;
use crate::terminal;

/// How many conversations pass between two lines of progress where stderr is no terminal.
const CONVERSATIONS_A_LINE: usize = 100;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The repository, by its name or URL
    #[arg(value_name = "OWNER/REPO")]
    repo: String,
    /// Write the world to this file, and its git history to a folder beside it [default: REPO.yaml]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Take only issues, pull requests and releases updated since then: 2026-01-31, or 30d for 30 days ago
    #[arg(long, value_name = "TIME", value_parser = past_time, allow_hyphen_values = true)]
    since: Option<Timestamp>,
    /// Take only the N issues and pull requests that were updated last, and the N newest releases
    #[arg(long, value_name = "N", value_parser = positive)]
    limit: Option<NonZeroUsize>,
    /// Replace people with user-1, user-2 and so on, in commits too; file contents stay as they are
    #[arg(long)]
    anonymize: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let repo = args
        .repo
        .trim_start_matches("https://github.com/")
        .trim_end_matches('/')
        .trim_end_matches(".git");
    let out = args
        .out
        .unwrap_or_else(|| format!("{}.yaml", repo.rsplit('/').next().unwrap_or(repo)).into());
    let token = launch::users_token();
    if token.is_none() {
        terminal::warning(launch::WITHOUT_TOKEN);
    }
    let display = Display::new()?;
    let import = Import {
        repo,
        out: &out,
        token: token.as_deref(),
        since: args.since,
        limit: args.limit.map(usize::from),
        anonymize: args.anonymize,
        outbound: &Outbound::from_variables(|name| std::env::var(name).ok()),
        progress: &|progress| display.show(progress),
    };
    let outcome = launch::runtime()?.block_on(async {
        let interruption = launch::interruption()?;
        anyhow::Ok(tokio::select! {
            imported = ghsim_import::import(&import) => Ok(imported),
            signal = interruption => Err(signal),
        })
    });
    display.bar.finish_and_clear();
    let Imported { seed, left_out } = match outcome? {
        Ok(imported) => imported?,
        Err(signal) => return Ok(Exit(ghsim_process::Exit::Signal(signal))),
    };
    for part in left_out {
        terminal::warning(format_args!("left out {}", part.replace(char::is_control, " ")));
    }
    terminal::wrote(&out, format_args!(": {}", census(&seed.outline())));
    Ok(Exit::GOOD)
}

/// A length alone can only mean the past here.
fn past_time(text: &str) -> Result<Timestamp> {
    let read = |text: &str| Node::text(text, &Place::default()).to::<When>();
    let when = read(text).or_else(|error| read(&format!("-{text}")).map_err(|_| error))?;
    Timestamp::from_second(when.seconds(Timestamp::now().as_second()))
        .context("this time is out of range")
}

/// A line that changes on a terminal, and plain lines elsewhere.
struct Display {
    bar: ProgressBar,
}

impl Display {
    fn new() -> Result<Self> {
        let bar =
            ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {msg}")?);
        bar.enable_steady_tick(std::time::Duration::from_millis(120));
        Ok(Self { bar })
    }

    fn show(&self, progress: Progress<'_>) {
        let (line, is_news) = match progress {
            Progress::Stage(stage) => (stage.to_owned(), true),
            Progress::Waiting { seconds, why } => {
                (format!("waiting {seconds} s after {why}"), true)
            }
            Progress::Conversations { done, total } => (
                format!("reading issues and pull requests: {done} of {total}"),
                done.is_multiple_of(CONVERSATIONS_A_LINE),
            ),
        };
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
        } else if is_news {
            terminal::say(line);
        }
    }
}
