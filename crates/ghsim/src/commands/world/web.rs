//! `world show --web`: a world that can only be looked at.

use std::net::Ipv4Addr;
use std::process::Stdio;

use anyhow::Result;
use ghsim_server::{Options, Server};
use ghsim_world::Seed;
use tokio::process::Command;

use crate::commands::serve::with_port_cure;
use crate::launch;
use crate::terminal::{self, DIM};

pub(super) fn show(seed: Seed, port: u16) -> Result<()> {
    // Other users of the machine can read the key among the browser's arguments. With no control
    // API and no writes, it lets them look and no more.
    let options = Options {
        address: (Ipv4Addr::LOCALHOST, port).into(),
        read_only: Some("this world is only being shown; `ghsim serve` takes writes".to_owned()),
        equip: vec![ghsim_pages::equip],
        ..Options::default()
    };
    let runtime = launch::runtime()?;
    let _entered = runtime.enter();
    let interruption = launch::interruption()?;
    let server = Server::start(runtime.handle(), seed, options).map_err(with_port_cure)?;
    let link = ghsim_pages::link(&server.url(), server.control_key());
    terminal::data(&link)?;
    terminal::say(format_args!("{DIM}The pages are up until Ctrl-C.{DIM:#}"));
    runtime.spawn(async move {
        if browse(&link).await.is_none() {
            terminal::warning("cannot start a browser; open the link yourself, or set BROWSER");
        }
    });
    runtime.block_on(interruption);
    Ok(())
}

async fn browse(link: &str) -> Option<()> {
    let usual = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let chosen = std::env::var("BROWSER").ok().filter(|line| !line.trim().is_empty());
    let words = shlex::split(chosen.as_deref().unwrap_or(usual))?;
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .arg(link)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, a browser that this starts outlives our Ctrl-C.
    command.process_group(0).status().await.ok()?.success().then_some(())
}
