//! The call log. Old lines move to a nameless file, so that a long-lived world does not grow.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use serde_json::Value;

use crate::Call;

/// About two thousand ordinary reads.
const BYTES_IN_MEMORY: usize = 2 << 20;
/// What a line takes besides its bodies and texts.
const BYTES_A_LINE: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Log {
    file: Option<File>,
    /// Where each batch of lines ends.
    batches: Vec<Mark>,
    recent: Vec<Call>,
    recent_bytes: usize,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    seq: u64,
    offset: u64,
}

impl Log {
    pub(crate) fn last_seq(&self) -> u64 {
        self.start_of(self.batches.len()).seq + self.recent.len() as u64
    }

    pub(crate) fn push(&mut self, call: Call) {
        self.recent_bytes += weight_of(&call);
        self.recent.push(call);
        if self.recent_bytes >= BYTES_IN_MEMORY {
            self.recent_bytes = 0;
            // Without a disk the lines stay in memory, and none is lost.
            let _ = self.spill();
        }
    }

    /// The next lines after the one numbered `seq`, as many as are kept together. At the end, none.
    pub(crate) fn batch_after(&self, seq: u64) -> io::Result<Vec<Call>> {
        let batch = self.batches.partition_point(|end| end.seq <= seq);
        let start = self.start_of(batch);
        let seen = usize::try_from(seq - start.seq).unwrap_or(usize::MAX);
        let (Some(end), Some(file)) = (self.batches.get(batch), &self.file) else {
            return Ok(self.recent.iter().skip(seen).cloned().collect());
        };
        let mut bytes = vec![0; (end.offset - start.offset) as usize];
        file.read_exact_at(&mut bytes, start.offset)?;
        Ok(serde_json::from_slice::<Vec<Call>>(&bytes)?.into_iter().skip(seen).collect())
    }

    fn start_of(&self, batch: usize) -> Mark {
        batch.checked_sub(1).map_or(Mark::default(), |previous| self.batches[previous])
    }

    fn spill(&mut self) -> io::Result<()> {
        let bytes = serde_json::to_vec(&self.recent)?;
        let start = self.start_of(self.batches.len()).offset;
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        file.write_all_at(&bytes, start)?;
        self.batches.push(Mark { seq: self.last_seq(), offset: start + bytes.len() as u64 });
        self.recent.clear();
        Ok(())
    }
}

/// About how much memory a line takes.
fn weight_of(call: &Call) -> usize {
    let facts = call.effects.iter().flat_map(|effect| effect.facts.values());
    let values = call.request.iter().chain(call.query.values()).chain(facts).map(weight);
    let texts = call.argv.iter().flatten().chain(&call.stdin).chain(&call.path).map(String::len);
    BYTES_A_LINE + values.chain(texts).sum::<usize>()
}

fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(weight).sum(),
            Value::Object(map) => map.iter().map(|(key, value)| key.len() + weight(value)).sum(),
            _ => 0,
        }
}
