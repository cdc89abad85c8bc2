use std::process::Command;
use std::time::Instant;

use ghsim_process::{Error, Exit, Io, Process, Signal, run};

use crate::support::{eventually, shell};

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

/// Starts a script, and waits for the process id that it prints.
async fn start(script: &str) -> (Process, String) {
    let process = Process::spawn(shell(script), Io::default()).unwrap();
    eventually(|| process.output().stdout.ends_with('\n')).await;
    let pid = process.output().stdout;
    assert!(is_running(&pid));
    (process, pid)
}

#[tokio::test]
async fn a_deadline_ends_grandchildren_and_keeps_the_output() {
    let (mut process, pid) = start("(sleep 600 & echo $!; wait) & wait").await;
    assert_eq!(process.wait(Some(Instant::now())).await.unwrap(), Exit::TimedOut);
    assert_eq!(process.output().stdout, pid);
    eventually(|| !is_running(&pid)).await;
}

#[tokio::test]
async fn a_process_that_ignores_sigterm_is_killed() {
    let (mut process, _) = start("trap '' TERM; echo $$; sleep 600").await;
    assert_eq!(process.end().await.unwrap(), Exit::Signal(Signal::SIGKILL as i32));
}

#[tokio::test]
async fn a_process_may_clean_up_before_it_is_killed() {
    let (mut process, _) = start("trap 'echo bye; exit 7' TERM; sleep 600 & echo $$; wait").await;
    assert_eq!(process.end().await.unwrap(), Exit::Code(7));
    assert!(process.output().stdout.ends_with("bye\n"));
}

#[tokio::test]
async fn a_background_process_outlives_its_parent_until_the_drop() {
    let (mut process, pid) = start("env -i sleep 600 & echo $!").await;
    assert_eq!(process.wait(None).await.unwrap(), Exit::Code(0));
    assert!(is_running(&pid));
    drop(process);
    eventually(|| !is_running(&pid)).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_daemon_in_a_session_of_its_own_is_ended_and_a_neighbour_is_not() {
    let daemon = "setsid -f bash -c 'echo $$; exec sleep 600'";
    let (process, pid) = start(daemon).await;
    let (_neighbour, neighbours_pid) = start(daemon).await;
    drop(process);
    eventually(|| !is_running(&pid)).await;
    assert!(is_running(&neighbours_pid));
}

#[tokio::test]
async fn a_signal_is_told_as_a_shell_would() {
    let (mut process, _) = start("echo $$; exec sleep 600").await;
    assert_eq!(process.try_wait().unwrap(), None);
    process.signal(Signal::SIGTERM);
    let exit = process.wait(None).await.unwrap();
    assert_eq!((exit.status(), exit.to_string().as_str()), (143, "was ended by SIGTERM"));
}

#[tokio::test]
async fn a_missing_program_is_told_from_a_missing_folder() {
    let error = run(Command::new("no-such-program"), Io::default(), None).await.unwrap_err();
    assert!(matches!(&error, Error::NotFound(name) if name == "no-such-program"));
    assert_eq!(error.exit_status(), 127);

    let mut command = shell("true");
    command.current_dir("/no/such/folder");
    let error = run(command, Io::default(), None).await.unwrap_err();
    assert_eq!(error.to_string(), "cannot run `bash` in /no/such/folder: there is no such folder");
}
