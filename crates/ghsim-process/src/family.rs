//! A child and all that descend from it.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use tokio::process::Child;

use crate::{Error, Exit, Result};

/// The whole family is killed on drop.
pub(crate) struct Family {
    child: Child,
    leader: Pid,
    /// False once the group is empty, for its number may then become another's.
    has_group: bool,
    /// A variable that only this family has. It finds those who left the process group.
    mark: String,
}

impl Family {
    pub(crate) fn spawn(mut command: Command, own_group: bool) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let mark = format!("GH_SIM_PROCESS_{:X}_{now:X}_{count}", std::process::id());
        command.env(&mark, "1");
        if own_group {
            command.process_group(0);
        }
        let mut command = tokio::process::Command::from(command);
        let child = command.spawn().map_err(|cause| Error::spawning(command.as_std(), cause))?;
        let id = child.id().ok_or_else(|| Error::Child(std::io::ErrorKind::NotFound.into()))?;
        Ok(Self { child, leader: Pid::from_raw(id as i32), has_group: own_group, mark: mark + "=" })
    }

    pub(crate) fn leader(&self) -> Pid {
        self.leader
    }

    pub(crate) fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    /// Waits for the first process alone.
    pub(crate) async fn wait(&mut self) -> Result<Exit> {
        let status = self.child.wait().await.map_err(Error::Child)?;
        self.has_group = self.has_group && killpg(self.leader, None).is_ok();
        Ok(status.into())
    }

    /// Signals every member once, and tells whether there was any.
    pub(crate) fn signal(&mut self, signal: Option<Signal>) -> bool {
        self.has_group = self.has_group && killpg(self.leader, signal).is_ok();
        let mut others = marked(self.leader, &self.mark);
        if self.child.id().is_some() && !others.contains(&self.leader) {
            others.push(self.leader);
        }
        let in_group = |pid| self.has_group && nix::unistd::getpgid(Some(pid)) == Ok(self.leader);
        others.retain(|&pid| !in_group(pid) && kill(pid, signal).is_ok());
        self.has_group || !others.is_empty()
    }

    /// Asks all to end, and kills what is left after `grace`.
    pub(crate) async fn end(&mut self, grace: Duration) -> Result<Exit> {
        let start = Instant::now();
        let mut alive = self.signal(Some(Signal::SIGTERM));
        while alive && start.elapsed() < grace {
            tokio::time::sleep(start.elapsed().min(Duration::from_millis(50))).await;
            alive = self.child.try_wait().map_err(Error::Child)?.is_none() || self.has_members();
        }
        self.kill();
        self.wait().await
    }

    /// On Linux the mark decides, since a group also counts the dead that nobody has collected.
    fn has_members(&mut self) -> bool {
        if cfg!(target_os = "linux") {
            !marked(self.leader, &self.mark).is_empty()
        } else {
            self.signal(None)
        }
    }

    fn kill(&mut self) {
        // A member outside the group may start another between the search and the signal.
        for _ in 0..3 {
            if !self.signal(Some(Signal::SIGKILL)) {
                break;
            }
        }
        self.has_group = false;
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The living processes whose environment holds `mark`. Only Linux tells.
fn marked(leader: Pid, mark: &str) -> Vec<Pid> {
    let newest = std::fs::read_to_string("/proc/loadavg")
        .ok()
        .and_then(|line| line.split_whitespace().next_back()?.parse::<i32>().ok());
    // Until the numbers wrap around, a descendant's is higher than the leader's.
    let lowest = if newest >= Some(leader.as_raw()) { leader.as_raw() } else { 2 };
    let has_mark = |pid: &i32| {
        std::fs::read(format!("/proc/{pid}/environ")).is_ok_and(|variables| {
            variables.split(|&byte| byte == 0).any(|entry| entry.starts_with(mark.as_bytes()))
        })
    };
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| pid >= lowest).filter(has_mark).map(Pid::from_raw).collect()
}

/// Has the child killed when the calling thread ends, which covers a parent that is killed itself.
#[allow(unsafe_code)]
pub(crate) fn die_with_parent(command: &mut Command) {
    let ask = || {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        Ok(())
    };
    // SAFETY: the closure makes one system call and allocates nothing.
    unsafe { command.pre_exec(ask) };
}
