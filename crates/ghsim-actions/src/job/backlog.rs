//! The lines that a process has printed and its step has yet to hear.

use std::sync::Arc;

use ghsim_process::Io;
use ghsim_workflow::CommandReader;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::log::MAX_LOG_BYTES;

#[derive(Default)]
pub(super) struct Backlog {
    /// Each with its ending.
    lines: Mutex<String>,
    grown: Notify,
}

impl Backlog {
    /// Sends a process's output here for as long as the backlog lives.
    pub(super) fn io(self: &Arc<Self>) -> Io {
        let backlog = Arc::downgrade(self);
        Io::default().merged().limit(0).on_line(move |_, line| {
            if let Some(backlog) = backlog.upgrade() {
                backlog.add(line);
            }
        })
    }

    pub(super) async fn wait(&self) {
        self.grown.notified().await;
    }

    pub(super) fn take(&self) -> String {
        std::mem::take(&mut self.lines.lock())
    }

    /// A process can print faster than it is heard. Behind more than the log holds, only commands count.
    fn add(&self, line: &str) {
        let mut lines = self.lines.lock();
        if lines.len() <= 2 * MAX_LOG_BYTES || CommandReader::may_hold_command(line) {
            lines.extend([line, "\n"]);
            self.grown.notify_one();
        }
    }
}
