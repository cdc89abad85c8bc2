//! The call log. Old lines move to a nameless file, so that a long-lived world does not grow.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::Call;

const LINES_IN_MEMORY: usize = 2048;

#[derive(Default)]
pub(crate) struct Log {
    file: Option<File>,
    /// Where each batch of [`LINES_IN_MEMORY`] lines ends in the file.
    batch_ends: Vec<u64>,
    recent: Vec<Call>,
}

impl Log {
    pub(crate) fn last_seq(&self) -> u64 {
        (self.spilled() + self.recent.len()) as u64
    }

    pub(crate) fn push(&mut self, call: Call) {
        self.recent.push(call);
        if self.recent.len().is_multiple_of(LINES_IN_MEMORY) {
            // Without a disk the lines stay in memory, and none is lost.
            let _ = self.spill();
        }
    }

    /// The lines after the one numbered `seq`.
    pub(crate) fn since(&self, seq: u64) -> io::Result<Vec<Call>> {
        let seen = usize::try_from(seq).unwrap_or(usize::MAX);
        let mut calls = Vec::new();
        for batch in seen / LINES_IN_MEMORY..self.batch_ends.len() {
            calls.extend(self.read_batch(batch)?.into_iter().filter(|call| call.seq > seq));
        }
        calls.extend(self.recent.iter().skip(seen.saturating_sub(self.spilled())).cloned());
        Ok(calls)
    }

    fn spilled(&self) -> usize {
        self.batch_ends.len() * LINES_IN_MEMORY
    }

    fn start_of(&self, batch: usize) -> u64 {
        batch.checked_sub(1).map_or(0, |previous| self.batch_ends[previous])
    }

    fn spill(&mut self) -> io::Result<()> {
        let bytes = serde_json::to_vec(&self.recent[..LINES_IN_MEMORY])?;
        let start = self.start_of(self.batch_ends.len());
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        file.write_all_at(&bytes, start)?;
        self.batch_ends.push(start + bytes.len() as u64);
        self.recent.drain(..LINES_IN_MEMORY);
        Ok(())
    }

    fn read_batch(&self, batch: usize) -> io::Result<Vec<Call>> {
        let start = self.start_of(batch);
        let mut bytes = vec![0; (self.batch_ends[batch] - start) as usize];
        self.file.as_ref().ok_or(io::ErrorKind::NotFound)?.read_exact_at(&mut bytes, start)?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
