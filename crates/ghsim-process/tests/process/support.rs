use std::process::Command;
use std::time::Duration;

use ghsim_process::{Base, Environment, Identity, Io, Routing, run};

pub(crate) fn shell(script: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", script]);
    command
}

pub(crate) fn environment(routing: &Routing, base: Base) -> Environment {
    let identity = Identity {
        token: "viewers-token".into(),
        name: r#"Alice "Al" O\Neil #1"#.into(),
        email: "alice@example.com".into(),
    };
    Environment::new(routing, base, Some(&identity)).unwrap()
}

/// The stdout of a script that must succeed, run in the environment's own folder.
pub(crate) async fn stdout(environment: &Environment, script: &str) -> String {
    let mut command = environment.command("bash");
    command.args(["-eo", "pipefail", "-c", script]).current_dir(environment.folder());
    let (exit, output) = run(command, Io::default(), None).await.unwrap();
    assert!(exit.success(), "{script} {exit}: {}", output.combined);
    output.stdout
}

pub(crate) async fn eventually(mut holds: impl FnMut() -> bool) {
    let poll = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), poll).await.unwrap();
}
