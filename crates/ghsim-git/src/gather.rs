//! Copies whole histories in from elsewhere, so that no object ever names one that is absent.

use bytes::Bytes;
use git2::{ErrorCode, Odb};

use crate::{Error, Kind, Mode, Object, Objects, Oid, Result};

impl Objects {
    /// Adds from `other` what `tip` reaches.
    pub fn absorb_history(&mut self, other: &Self, tip: Oid) -> Result<()> {
        self.gather(tip, &Self::default(), |oid| Ok(other.get(oid).cloned())).map(drop)
    }

    /// Adds what `tip` reaches and `known` lacks, and gives the kind of `tip`. A failure leaves
    /// part of it added.
    pub(crate) fn gather(
        &mut self,
        tip: Oid,
        known: &Self,
        read: impl Fn(Oid) -> Result<Option<Object>>,
    ) -> Result<Kind> {
        let first = known.get(tip).or(self.get(tip)).cloned();
        let first = if first.is_some() { first } else { read(tip)? };
        let tip_kind = first.map_or(Kind::Commit, |object| object.kind);

        let mut pending = vec![(tip_kind, tip)];
        while let Some((kind, oid)) = pending.pop() {
            if known.get(oid).or(self.get(oid)).is_some_and(|object| object.kind == kind) {
                continue;
            }
            let object = read(oid)?.filter(|object| object.kind == kind);
            self.insert(kind, object.ok_or(Error::Missing { kind, oid })?.data);
            match kind {
                Kind::Commit => {
                    let commit = self.commit(oid)?;
                    pending.extend(commit.parents.iter().map(|parent| (Kind::Commit, *parent)));
                    pending.push((Kind::Tree, commit.tree));
                }
                Kind::Tree => {
                    let entries = self.tree(oid)?.into_iter().map(|(_, entry)| entry);
                    let own = entries.filter(|entry| entry.mode != Mode::Submodule);
                    pending.extend(own.map(|entry| (entry.mode.kind(), entry.oid)));
                }
                Kind::Tag => pending.push(self.tag(oid).map(|tag| (tag.target_kind, tag.target))?),
                Kind::Blob => {}
            }
        }
        Ok(tip_kind)
    }
}

pub(crate) fn read_object(store: &Odb<'_>, oid: Oid) -> Result<Option<Object>> {
    match store.read(git2::Oid::from_bytes(oid.as_bytes())?) {
        Ok(object) => {
            let kind = Kind::from_name(object.kind().str());
            Ok(kind.map(|kind| Object { kind, data: Bytes::copy_from_slice(object.data()) }))
        }
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}
