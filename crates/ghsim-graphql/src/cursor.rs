//! Cursors in GitHub's look: base64 of `cursor:v2:` and a MessagePack array.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// Where an item sorts: by a value such as a time, then by its id.
pub(crate) type Key = (i64, u64);

const PREFIX: &[u8] = b"cursor:v2:";
const ARRAY_OF_ONE: u8 = 0x91;
const ARRAY_OF_TWO: u8 = 0x92;
const UINT32: u8 = 0xce;
const UINT64: u8 = 0xcf;
const INT64: u8 = 0xd3;

/// The cursor of the item with this key in a keyed connection.
pub fn encode((rank, id): Key) -> String {
    STANDARD.encode(match u32::try_from(id) {
        Ok(id) if rank == 0 => [PREFIX, &[ARRAY_OF_ONE, UINT32], &id.to_be_bytes()].concat(),
        _ => [PREFIX, &[ARRAY_OF_TWO, INT64], &rank.to_be_bytes(), &[UINT64], &id.to_be_bytes()]
            .concat(),
    })
}

pub(crate) fn decode(cursor: &str) -> Option<Key> {
    match STANDARD.decode(cursor).ok()?.strip_prefix(PREFIX)? {
        [ARRAY_OF_ONE, UINT32, id @ ..] => {
            Some((0, u32::from_be_bytes(id.try_into().ok()?).into()))
        }
        [ARRAY_OF_TWO, INT64, rest @ ..] => {
            let (rank, rest) = rest.split_first_chunk()?;
            let id = rest.strip_prefix(&[UINT64])?.try_into().ok()?;
            Some((i64::from_be_bytes(*rank), u64::from_be_bytes(id)))
        }
        _ => None,
    }
}
