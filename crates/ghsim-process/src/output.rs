//! What a child writes: kept within a bound, and told line by line.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Text over the limit keeps its start and its end, around a line that says how much is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    /// Both, in the order in which they were read.
    pub combined: String,
    /// Whether `stdout` or `stderr` was cut.
    pub truncated: bool,
}

const GAP: &str = " bytes left out]\n";

impl Output {
    /// Whether this text of an output has the line that stands for a part left out.
    pub fn has_gap(text: &str) -> bool {
        text.contains(GAP)
    }
}

pub(crate) type OnLine = Box<dyn FnMut(Stream, &str) + Send>;

pub(crate) struct Recorder {
    streams: [Bounded; 2],
    combined: Bounded,
    unfinished_lines: [Vec<u8>; 2],
    on_line: Option<OnLine>,
}

impl Recorder {
    /// A longer line is told in pieces, so that memory stays bounded.
    const LONGEST_LINE: usize = 16 << 20;

    pub(crate) fn new(limit: usize, on_line: Option<OnLine>) -> Self {
        let empty = || Bounded { half: limit / 2, ..Bounded::default() };
        let unfinished_lines = Default::default();
        Self { streams: [empty(), empty()], combined: empty(), unfinished_lines, on_line }
    }

    pub(crate) fn record(&mut self, stream: Stream, bytes: &[u8]) {
        self.streams[stream as usize].push(bytes);
        self.combined.push(bytes);
        if self.on_line.is_none() {
            return;
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.unfinished_lines[stream as usize];
            line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || line.len() >= Self::LONGEST_LINE {
                self.finish_line(stream);
            }
        }
    }

    pub(crate) fn finish_line(&mut self, stream: Stream) {
        let line = &mut self.unfinished_lines[stream as usize];
        if let Some(on_line) = &mut self.on_line
            && !line.is_empty()
        {
            on_line(stream, String::from_utf8_lossy(line).trim_end_matches(['\n', '\r']));
            line.clear();
        }
    }

    pub(crate) fn output(&self) -> Output {
        let [stdout, stderr] = &self.streams;
        Output {
            stdout: stdout.text(),
            stderr: stderr.text(),
            combined: self.combined.text(),
            truncated: stdout.dropped + stderr.dropped > 0,
        }
    }
}

#[derive(Default)]
struct Bounded {
    half: usize,
    start: Vec<u8>,
    end: VecDeque<u8>,
    dropped: usize,
}

impl Bounded {
    fn push(&mut self, bytes: &[u8]) {
        let (start, end) = bytes.split_at(bytes.len().min(self.half - self.start.len()));
        self.start.extend_from_slice(start);
        self.end.extend(end);
        let excess = self.end.len().saturating_sub(self.half);
        self.end.drain(..excess);
        self.dropped += excess;
    }

    fn text(&self) -> String {
        let mut bytes = self.start.clone();
        if self.dropped > 0 {
            bytes.extend(format!("\n[{}{GAP}", self.dropped).bytes());
        }
        bytes.extend(&self.end);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
