//! What a pack says of its objects' sizes. Git would build each in memory before it could be asked.

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;

const OFFSET_DELTA: u8 = 6;
const REF_DELTA: u8 = 7;

/// Reads no further than `most` bytes of objects. A damaged pack is left for git to fault.
pub(super) fn unfolds_past(pack: &[u8], most: u64) -> bool {
    let Some((&[.., a, b, c, d], mut rest)) = pack.split_first_chunk::<12>() else { return false };
    let mut room = most;
    for _ in 0..u32::from_be_bytes([a, b, c, d]) {
        match take_object(&mut rest, room) {
            Ok(size) if size > room => return true,
            Ok(size) => room -= size,
            Err(_) => return false,
        }
    }
    false
}

/// Gives the next object's size, and moves past it unless that is over `room`.
fn take_object(pack: &mut &[u8], room: u64) -> io::Result<u64> {
    // The three bits of the kind sit in the first byte of the size.
    let header = number(pack)?;
    let (kind, stored) = ((header as u8 >> 4) & 7, (header & 15) | (header >> 7 << 4));
    match kind {
        OFFSET_DELTA => drop(number(pack)?),
        REF_DELTA => pack.read_exact(&mut [0; 20])?,
        _ => {}
    }
    let mut content = ZlibDecoder::new(pack).take(stored.saturating_add(1));
    let mut size = stored;
    if matches!(kind, OFFSET_DELTA | REF_DELTA) {
        let _base_size = number(&mut content)?;
        size = size.max(number(&mut content)?);
    }
    if size <= room {
        io::copy(&mut content, &mut io::sink())?;
    }
    Ok(size)
}

/// Seven bits a byte, the lowest first.
fn number(from: &mut impl Read) -> io::Result<u64> {
    let (mut number, mut byte) = (0, [0]);
    for shift in (0..u64::BITS).step_by(7) {
        from.read_exact(&mut byte)?;
        number |= u64::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            return Ok(number);
        }
    }
    Ok(u64::MAX)
}
