//! Git's pkt-line framing: four hex digits of length, which count themselves, and then the data.

use super::{Error, Result};

const MAX_DATA: usize = 65516;

#[derive(Clone, Copy)]
pub(super) enum Band {
    Data = 1,
    Messages = 2,
}

#[derive(Default)]
pub(super) struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub(super) fn line(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MAX_DATA - 1)];
        self.packet(text.as_bytes(), b"\n");
    }

    pub(super) fn band(&mut self, band: Band, data: &[u8]) {
        for chunk in data.chunks(MAX_DATA - 1) {
            self.packet(&[band as u8], chunk);
        }
    }

    pub(super) fn flush(&mut self) {
        self.0.extend(b"0000");
    }

    fn packet(&mut self, start: &[u8], end: &[u8]) {
        self.0.extend(format!("{:04x}", 4 + start.len() + end.len()).as_bytes());
        self.0.extend_from_slice(start);
        self.0.extend_from_slice(end);
    }
}

/// Takes the lines up to the next flush off the front of `rest`. Delimiters are passed over.
pub(super) fn take_section<'a>(rest: &mut &'a [u8]) -> Result<Vec<&'a str>> {
    let bad = |problem: &str| Error::BadRequest(problem.into());
    let mut lines = Vec::new();
    loop {
        let digits = rest.split_off(..4).ok_or_else(|| bad("it ends too early"))?;
        let mut length = [0; 2];
        hex::decode_to_slice(digits, &mut length).map_err(|_| bad("a line has no length"))?;
        match usize::from(u16::from_be_bytes(length)) {
            0 => return Ok(lines),
            1 => {}
            2 | 3 => return Err(bad("a line is shorter than its own length")),
            length => {
                let data = rest.split_off(..length - 4).ok_or_else(|| bad("it ends too early"))?;
                let line = str::from_utf8(data).map_err(|_| bad("a line is not UTF-8"))?;
                lines.push(line.strip_suffix('\n').unwrap_or(line));
            }
        }
    }
}
