use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use ring::digest;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Oid, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Commit,
    Tree,
    Blob,
    Tag,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Commit => "commit",
            Self::Tree => "tree",
            Self::Blob => "blob",
            Self::Tag => "tag",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Commit, Self::Tree, Self::Blob, Self::Tag].into_iter().find(|k| k.name() == name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub kind: Kind,
    pub data: Bytes,
}

impl Object {
    pub fn oid(&self) -> Oid {
        let mut sha = digest::Context::new(&digest::SHA1_FOR_LEGACY_USE_ONLY);
        sha.update(format!("{} {}\0", self.kind, self.data.len()).as_bytes());
        sha.update(&self.data);
        let mut oid = Oid::ZERO;
        oid.0.copy_from_slice(sha.finish().as_ref());
        oid
    }
}

/// An append-only object store. Clones share their memory and diverge independently.
#[derive(Clone, Debug, Default)]
pub struct Objects(imbl::OrdMap<Oid, Object>);

impl Objects {
    pub fn insert(&mut self, kind: Kind, data: impl Into<Bytes>) -> Oid {
        let object = Object { kind, data: data.into() };
        let oid = object.oid();
        if !self.0.contains_key(&oid) {
            self.0.insert(oid, object);
        }
        oid
    }

    pub fn get(&self, oid: Oid) -> Option<&Object> {
        self.0.get(&oid)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Oid, &Object)> {
        self.0.iter().map(|(oid, object)| (*oid, object))
    }

    /// The one object whose name starts with these digits, of which git wants four or more.
    pub fn find_prefix(&self, digits: &str) -> Option<Oid> {
        if digits.len() < 4 {
            return None;
        }
        let low: Oid = format!("{digits:0<40}").parse().ok()?;
        let high: Oid = format!("{digits:f<40}").parse().ok()?;
        let mut found = self.0.range(low..=high).map(|(oid, _)| *oid);
        found.next().filter(|_| found.next().is_none())
    }

    pub fn blob(&self, oid: Oid) -> Result<&Bytes> {
        self.data(Kind::Blob, oid)
    }

    pub(crate) fn data(&self, kind: Kind, oid: Oid) -> Result<&Bytes> {
        let object = self.get(oid).filter(|object| object.kind == kind);
        object.map(|object| &object.data).ok_or(Error::Missing { kind, oid })
    }
}

/// Stored as a list of `[kind, base64]`. Names are computed again on loading, so none can be wrong.
impl Serialize for Objects {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.values().map(|o| (o.kind, BASE64_STANDARD.encode(&o.data))))
    }
}

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let mut objects = Self::default();
        for (kind, text) in Vec::<(Kind, String)>::deserialize(deserializer)? {
            objects.insert(kind, BASE64_STANDARD.decode(text).map_err(de::Error::custom)?);
        }
        Ok(objects)
    }
}
