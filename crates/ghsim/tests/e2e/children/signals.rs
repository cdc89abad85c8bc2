use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use super::folder;
use crate::support::Folder;

/// Sends `signal` to an `exec` once its script has printed a line.
fn signalled(folder: &Folder, signal: &str, script: &str) -> ExitStatus {
    folder.write("script", script);
    let mut command =
        folder.command("mkdir -p tmp; TMPDIR=$PWD/tmp exec ghsim exec -- bash script");
    let mut exec = command.stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(exec.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    folder.sh(&format!("kill -{signal} {}", exec.id())).ok();
    let status = exec.wait().unwrap();
    assert_eq!(folder.sh("ls -A tmp").ok(), "");
    status
}

#[test]
fn the_status_and_the_streams_pass_through() {
    let ran = folder().sh("echo in | ghsim exec -- bash -c 'cat; echo err >&2; exit 42'").exits(42);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("in", "err"));
}

#[test]
fn a_command_that_cannot_run_has_the_status_of_a_shell() {
    folder().sh("ghsim exec -- no-such-program").exits(127).says("cannot run `no-such-program`");
    folder().sh("ghsim exec -- ./world.yaml").exits(126).says("Permission denied").says("chmod +x");
    folder().sh("ghsim exec -- ./bot.sh").exits(127).says("there is no such file");
    let script = "echo '#!/no/such/shell' >bot.sh; chmod +x bot.sh; ghsim exec -- ./bot.sh";
    folder().sh(script).exits(127).says("the program in its `#!` line");
}

#[test]
fn a_signal_reaches_the_command_which_decides_what_follows() {
    for signal in ["TERM", "USR1"] {
        let script = format!("trap 'exit 9' {signal}; sleep 600 & echo ready; wait");
        assert_eq!(signalled(&folder(), signal, &script).code(), Some(9), "{signal}");
    }
}

#[test]
fn exec_dies_of_the_signal_that_killed_the_command() {
    assert_eq!(signalled(&folder(), "TERM", "echo ready; exec sleep 600").signal(), Some(15));
}

/// `cat` ends only when every process that holds the pipe has ended.
#[cfg(target_os = "linux")]
#[test]
fn nothing_that_the_command_started_is_left_running() {
    let script =
        "ghsim exec -- bash -c '(sleep 600; echo late) & setsid -f sleep 600' | timeout 60 cat";
    folder().sh(script).ok();
}

#[test]
fn at_a_terminal_the_command_reads_the_keyboard_and_gets_ctrl_c_once() {
    let folder = folder();
    let script = r#"trap 'count=$((count + 1))' INT
        read -rp 'name? ' name </dev/tty
        echo "hello $name"
        until [ "$count" ]; do sleep 0.01; done
        gh label list --json name >/dev/null
        echo "interrupted $count time""#;
    folder.write("script", script).write("terminal.py", include_str!("../../clients/terminal.py"));
    let screen = folder
        .sh(r"python terminal.py 'name? ' $'Al\n' 'hello Al' $'\003' -- ghsim exec -- bash script");
    screen.exits(0).says("interrupted 1 time");
}
