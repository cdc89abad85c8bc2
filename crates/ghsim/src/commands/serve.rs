use std::io::{ErrorKind, IsTerminal, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use ghsim_server::{Call, Fleet, Options, Ready};
use tempfile::NamedTempFile;

use crate::exit::Exit;
use crate::findings;
use crate::launch::{self, WorldArgs};
use crate::terminal::{self, BOLD, DIM};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// Listen on this port; 0 picks a free one
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = super::port)]
    port: u16,
    /// Listen on this address; whoever reaches it with a token can run workflows on this machine
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into(), value_name = "ADDRESS")]
    bind: IpAddr,
    /// Print one line {"url", "control_key", "env"} when ready
    #[arg(long)]
    json: bool,
    /// End when stdin closes, so that the server never outlives the program that started it
    #[arg(long)]
    until_stdin_closes: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (seed, mut options, records) = args.world.open()?;
    options.address = SocketAddr::new(args.bind, args.port);
    options.equip.push(ghsim_pages::equip);
    if !args.json {
        tell_findings(&mut options);
    }
    let runtime = launch::runtime()?;
    let _entered = runtime.enter();
    let interruption = launch::interruption()?;
    let (fleet, first, ready) =
        Fleet::start(runtime.handle(), seed, options).map_err(with_port_cure)?;
    if !args.bind.is_loopback() {
        terminal::warning(format_args!("{} is open to other machines, without TLS", args.bind));
    }
    let _script = if args.json {
        terminal::data(serde_json::to_string(&ready)?)?;
        None
    } else {
        greet(&ready)?
    };

    runtime.block_on(async {
        tokio::select! {
            _ = interruption => {}
            () = fleet.emptied() => {}
            () = stdin_closed(), if args.until_stdin_closes => {}
        }
    });
    first.log_unfinished();
    records.write(&first)?;
    Ok(Exit::GOOD)
}

/// The server does not know by which flags it got its address.
pub(super) fn with_port_cure(error: ghsim_server::Error) -> anyhow::Error {
    match error {
        ghsim_server::Error::Net(ghsim_net::Error::Listen { ref cause, .. })
            if cause.kind() == ErrorKind::AddrInUse =>
        {
            anyhow!("{error}; name another --port, or 0 for a free one")
        }
        other => other.into(),
    }
}

fn tell_findings(options: &mut Options) {
    let log = options.on_call.take();
    options.on_call = Some(Arc::new(move |call: &Call| {
        log.iter().for_each(|log| log(call));
        call.findings.iter().for_each(|finding| terminal::say(findings::line(finding)));
    }));
}

/// Gives the variables as a script: on stdout, or in a file where they would only fill a screen.
fn greet(ready: &Ready) -> Result<Option<NamedTempFile>> {
    let export = |(name, value): (&String, &String)| {
        anyhow::Ok(format!("export {}={}", shlex::try_quote(name)?, shlex::try_quote(value)?))
    };
    let script = ready.env.iter().map(export).collect::<Result<Vec<_>>>()?.join("\n");
    let (file, advice) = if std::io::stdout().is_terminal() {
        let mut file = tempfile::Builder::new().prefix("ghsim-").suffix(".sh").tempfile()?;
        writeln!(file, "{script}")?;
        let advice = format!(". {}", shlex::try_quote(&file.path().to_string_lossy())?);
        (Some(file), advice)
    } else {
        terminal::data(script)?;
        (None, "source what was printed on stdout".to_owned())
    };
    terminal::say(format_args!("{BOLD}ghsim is serving at {}{BOLD:#}", ready.url));
    let pages = ghsim_pages::link(&ready.url, &ready.control_key);
    terminal::say(format_args!("  In a browser    {pages}"));
    terminal::say(format_args!("  For gh and git  {advice}"));
    terminal::say(format_args!("  Control key     {}", ready.control_key));
    terminal::say(format_args!("{DIM}Findings appear here. Ctrl-C ends the world.{DIM:#}"));
    Ok(file)
}

async fn stdin_closed() {
    let (closed, heard) = tokio::sync::oneshot::channel::<()>();
    // A runtime would wait for a blocking task of its own, and this read may never return.
    std::thread::spawn(move || {
        while std::io::stdin().read(&mut [0; 256]).is_ok_and(|length| length > 0) {}
        drop(closed);
    });
    let _ = heard.await;
}
