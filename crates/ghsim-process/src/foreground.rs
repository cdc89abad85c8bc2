//! Running a command as if this process were not in between.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use nix::libc::siginfo_t;
use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, kill, sigaction};
use nix::unistd::Pid;

use crate::family::{Family, die_with_parent};
use crate::process::GRACE;
use crate::{Exit, Result};

/// Who gets the signals: a process, a process group if negative, or nobody yet.
static TARGET: AtomicI32 = AtomicI32::new(0);
/// A signal that came while there was no target.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// Runs a command on this process's streams and passes signals on to it. Then ends whatever it left
/// running. A process can run one such command at a time.
pub async fn run_foreground(mut command: Command) -> Result<Exit> {
    // Under a terminal the command stays in our process group, so that prompts, Ctrl-Z and a pager
    // further down the pipeline work as they would without us.
    let own_group = std::fs::File::open("/dev/tty").is_err();
    die_with_parent(&mut command);
    let forwarding = Forwarding::start();
    let mut family = Family::spawn(command, own_group)?;
    let leader = family.leader().as_raw();
    forwarding.aim_at(if own_group { -leader } else { leader });
    let exit = family.wait().await;
    forwarding.aim_at(0);
    family.end(GRACE).await?;
    exit
}

/// While it lives, signals that would end this process go to a child instead.
pub(crate) struct Forwarding {
    earlier: Vec<(Signal, SigAction)>,
}

impl Forwarding {
    pub(crate) fn start() -> Self {
        let flags = SaFlags::SA_RESTART | SaFlags::SA_SIGINFO;
        let action = SigAction::new(SigHandler::SigAction(forward), flags, SigSet::empty());
        let install = |signal| {
            // SAFETY: `forward` uses only atomics and kill(2), and an ignored signal runs no code.
            let earlier = unsafe { sigaction(signal, &action) }.ok()?;
            if matches!(earlier.handler(), SigHandler::SigIgn) {
                // As under nohup: the child inherits this.
                unsafe { sigaction(signal, &earlier) }.ok()?;
            }
            Some((signal, earlier))
        };
        PENDING.store(0, SeqCst);
        let signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
        Self { earlier: signals.into_iter().filter_map(install).collect() }
    }

    pub(crate) fn aim_at(&self, target: i32) {
        TARGET.store(target, SeqCst);
        send(target, PENDING.swap(0, SeqCst));
    }
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        TARGET.store(0, SeqCst);
        for (signal, earlier) in &self.earlier {
            // SAFETY: this puts back what the process had installed.
            let _ = unsafe { sigaction(*signal, earlier) };
        }
    }
}

extern "C" fn forward(number: c_int, info: *mut siginfo_t, _: *mut c_void) {
    let errno = nix::errno::Errno::last_raw();
    // SAFETY: the kernel passes valid information to a handler with SA_SIGINFO.
    let from_keyboard = unsafe { (*info).si_pid() } == 0 && number != SIGHUP as c_int;
    match TARGET.load(SeqCst) {
        0 => PENDING.store(number, SeqCst),
        // The terminal has already sent it to our whole process group.
        1.. if from_keyboard && number != SIGTERM as c_int => {}
        target => send(target, number),
    }
    nix::errno::Errno::set_raw(errno);
}

fn send(target: i32, number: c_int) {
    if let Ok(signal) = Signal::try_from(number)
        && target != 0
    {
        let _ = kill(Pid::from_raw(target), signal);
    }
}
