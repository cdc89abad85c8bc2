//! The little of an OpenPGP public key (RFC 9580) that GitHub shows. No signature is checked.

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};

use crate::{Error, Result};

const SIGNATURE: u8 = 2;
const PUBLIC_KEY: u8 = 6;
const USER_ID: u8 = 13;
const SUBKEY: u8 = 14;
const LIFETIME: u8 = 9;
const FLAGS: u8 = 27;

pub struct PgpKey {
    pub primary: PgpPart,
    pub subkeys: Vec<PgpPart>,
    pub emails: Vec<String>,
}

/// The primary key or a subkey.
pub struct PgpPart {
    pub key_id: String,
    /// Its packet in base64.
    pub public_key: String,
    pub expires: Option<Timestamp>,
    pub revoked: bool,
    /// From the lowest bit: certify, sign, encrypt communications, encrypt storage.
    pub flags: u8,
    created: i64,
}

impl PgpKey {
    pub fn parse(armored: &str) -> Result<Self> {
        let bytes = unarmored(armored).unwrap_or_default();
        if packet(&bytes).is_some_and(|(tag, body, _)| tag == PUBLIC_KEY && body.first() > Some(&4))
        {
            return Err(Error::unsupported("an OpenPGP key of a version after 4"));
        }
        Self::read(&bytes).ok_or_else(|| {
            Error::custom(
                "GpgKey",
                "We got an error adding your GPG key. Please verify the input is a valid GPG key.",
            )
        })
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (_, body, mut rest) = packet(bytes).filter(|(tag, ..)| *tag == PUBLIC_KEY)?;
        let primary = PgpPart::read(PUBLIC_KEY, body)?;
        let mut key = Self { primary, subkeys: Vec::new(), emails: Vec::new() };
        while !rest.is_empty() {
            let (tag, body, after) = packet(rest)?;
            match tag {
                SUBKEY => key.subkeys.push(PgpPart::read(tag, body)?),
                SIGNATURE => key.subkeys.last_mut().unwrap_or(&mut key.primary).apply(body)?,
                USER_ID => {
                    let user = String::from_utf8_lossy(body);
                    let email = user.rsplit_once('<').and_then(|(_, it)| it.strip_suffix('>'));
                    key.emails.extend(email.map(String::from));
                }
                _ => {}
            }
            rest = after;
        }
        Some(key)
    }
}

impl PgpPart {
    fn read(tag: u8, body: &[u8]) -> Option<Self> {
        let length = u16::try_from(body.len()).ok()?.to_be_bytes();
        let fingerprint = digest(&SHA1_FOR_LEGACY_USE_ONLY, &[&[0x99][..], &length, body].concat());
        let header = [0x81 | (tag << 2), length[0], length[1]];
        Some(Self {
            key_id: format!("{:016X}", number(&fingerprint.as_ref()[12..])),
            public_key: BASE64_STANDARD.encode([&header[..], body].concat()),
            expires: None,
            revoked: false,
            flags: 0,
            created: number(body.get(1..5)?) as i64,
        })
    }

    fn apply(&mut self, signature: &[u8]) -> Option<()> {
        let [4, kind, _, _, high, low, rest @ ..] = signature else { return Some(()) };
        self.revoked |= matches!(kind, 0x20 | 0x28);
        let mut hashed = rest.get(..number(&[*high, *low]) as usize)?;
        while !hashed.is_empty() {
            let (subpacket, after) = sized(hashed)?;
            let (kind, value) = subpacket.split_first()?;
            // The highest bit only marks it as critical.
            match (kind & 0x7f, value) {
                (FLAGS, [flags, ..]) => self.flags = *flags,
                (LIFETIME, [_, _, _, _]) if number(value) > 0 => {
                    self.expires = Timestamp::from_second(self.created + number(value) as i64).ok();
                }
                _ => {}
            }
            hashed = after;
        }
        Some(())
    }
}

fn unarmored(text: &str) -> Option<Vec<u8>> {
    let (_, inside) = text.split_once("-----BEGIN PGP PUBLIC KEY BLOCK-----")?;
    // Headers have a colon, and the checksum starts with `=`.
    let lines = inside.lines().map(str::trim).take_while(|line| !line.starts_with(['=', '-']));
    BASE64_STANDARD.decode(lines.filter(|line| !line.contains(':')).collect::<String>()).ok()
}

/// The tag and the body of the first packet, and what follows it.
fn packet(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (header, rest) = bytes.split_first()?;
    if header & 0x40 != 0 {
        return sized(rest).map(|(body, rest)| (header & 0x3f, body, rest));
    }
    let (length, rest) = rest.split_at_checked(1 << (header & 3))?;
    let (body, rest) = rest.split_at_checked(usize::try_from(number(length)).ok()?)?;
    Some(((header >> 2) & 0x0f, body, rest))
}

/// Splits off what a length of one, two or five bytes announces.
fn sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    match bytes {
        [length @ ..192, rest @ ..] => rest.split_at_checked(usize::from(*length)),
        [255, rest @ ..] => {
            rest[4.min(rest.len())..].split_at_checked(number(rest.get(..4)?) as usize)
        }
        [high, low, rest @ ..] => rest.split_at_checked(number(&[high - 192, *low]) as usize + 192),
        _ => None,
    }
}

fn number(big_endian: &[u8]) -> u64 {
    big_endian.iter().fold(0, |sum, byte| (sum << 8) | u64::from(*byte))
}
