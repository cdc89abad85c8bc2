//! The project's own tasks, run as `cargo xtask TASK`.

mod bench;
mod spec;

use clap::Parser;

/// The project's own tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Cut GitHub's published contracts down into crates/ghsim-spec/contracts
    Spec(spec::Arguments),
    /// Time a release build
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Spec(arguments) => spec::run(&arguments),
    }
}
