use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};

use nix::sys::signal::{self, SigHandler, SigSet, Signal};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(u8),
    Signal(i32),
    /// It was ended at its deadline.
    TimedOut,
}

impl Exit {
    pub fn success(self) -> bool {
        self == Self::Code(0)
    }

    /// The status as a shell reports it, and for a deadline as `timeout` does.
    pub fn status(self) -> u8 {
        match self {
            Self::Code(code) => code,
            Self::Signal(number) => 128 | number as u8,
            Self::TimedOut => 124,
        }
    }

    /// Makes this process end the same way. Call it last: no destructor runs after a signal.
    ///
    /// A shell leaves a loop on Ctrl-C only if its child died of the signal; 130 is not enough.
    #[allow(unsafe_code)]
    pub fn pass_on(self) -> ExitCode {
        use Signal::{SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM, SIGUSR1, SIGUSR2};
        // Other signals would dump the core of a process that has done nothing wrong.
        if let Self::Signal(number) = self
            && let Ok(fatal @ (SIGHUP | SIGINT | SIGKILL | SIGPIPE | SIGTERM | SIGUSR1 | SIGUSR2)) =
                Signal::try_from(number)
        {
            // SAFETY: the default action runs no code of ours.
            let _ = unsafe { signal::signal(fatal, SigHandler::SigDfl) };
            let _ = SigSet::from(fatal).thread_unblock();
            let _ = signal::raise(fatal);
        }
        ExitCode::from(self.status())
    }
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        match status.signal() {
            Some(number) => Self::Signal(number),
            None => Self::Code(status.code().unwrap_or(1) as u8),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with status {code}"),
            Self::Signal(number) => match Signal::try_from(number) {
                Ok(signal) => write!(f, "was ended by {signal}"),
                Err(_) => write!(f, "was ended by signal {number}"),
            },
            Self::TimedOut => f.write_str("was ended at its deadline"),
        }
    }
}
