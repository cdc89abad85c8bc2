//! Text as people's editors and shells save it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::place::Position;
use crate::{Diagnostic, Place, Result, Source};

const CURE: &str = "save the file as UTF-8";
/// Of any file, a state file included.
const MAX_FILE: u64 = 1 << 30;

/// A file's bytes. An error has no place, so that the caller can point at what named the file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_bounded(path).map_err(|error| {
        let shown = path.display();
        match error.kind() {
            ErrorKind::NotFound => {
                Diagnostic::new(format!("there is no file {shown}")).with_hint(neighbour(path))
            }
            ErrorKind::IsADirectory => Diagnostic::new(format!("{shown} is a folder, not a file")),
            ErrorKind::FileTooLarge => {
                Diagnostic::new(format!("{shown} is larger than {} GiB", MAX_FILE >> 30))
                    .with_hint("ghsim keeps a world in memory, so leave this file out")
            }
            _ => Diagnostic::new(format!("cannot read {shown}: {error}")),
        }
    })
}

/// A pipe tells no size beforehand.
fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= MAX_FILE {
        bytes.reserve_exact(size as usize);
        if file.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 <= MAX_FILE {
            return Ok(bytes);
        }
    }
    Err(ErrorKind::FileTooLarge.into())
}

fn neighbour(path: &Path) -> String {
    let entries = Place::file(path).resolve(".").read_dir().into_iter().flatten().flatten();
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    crate::closest(&name, names.iter().map(String::as_str).filter(|other| *other != name))
        .map(|likely| format!("did you mean {}?", path.with_file_name(likely).display()))
        .unwrap_or_default()
}

/// A file's text, by [`decode`].
pub fn read_text(path: &Path) -> Result<String> {
    decode(path, &read_bytes(path)?)
}

/// Reads UTF-8 or UTF-16, drops a byte order mark, and ends every line with `\n`.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let refuse = |message: &str| Place::file(path).error(message).with_hint(CURE);
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
        text.ok_or_else(|| refuse("the file starts as UTF-16, but is cut or damaged"))
    };
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..]
        | [0, 0, 0xFE, 0xFF, ..]
        | [1..0x80, 0, 0, 0, ..]
        | [0, 0, 0, 1..0x80, ..] => {
            return Err(refuse("the file is in UTF-32, or is not text"));
        }
        [0xFF, 0xFE, ..] | [1..0x80, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..0x80, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) if bytes.contains(&0) => return Err(not_text(path)),
            Err(error) => return Err(not_utf8(path, bytes, error.valid_up_to())),
        },
    };
    if text.contains('\0') {
        return Err(not_text(path));
    }
    Ok(normalize(&text))
}

pub(crate) fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

fn not_text(path: &Path) -> Diagnostic {
    Place::file(path)
        .error("the file is not text: it holds NUL bytes")
        .with_hint("use YAML or JSON")
}

fn not_utf8(path: &Path, bytes: &[u8], valid: usize) -> Diagnostic {
    let before = normalize(&String::from_utf8_lossy(&bytes[..valid]));
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
    let place = Place {
        source: Source::new(path, normalize(&String::from_utf8_lossy(bytes))),
        start: Position { line, column },
        end: Position { line, column: column + 1 },
    };
    let message = format!(
        "the byte 0x{:02X} is not UTF-8: the file has another encoding, such as Windows-1252",
        bytes[valid]
    );
    place.error(message).with_hint(CURE)
}
