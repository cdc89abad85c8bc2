//! Sigstore bundles, kept by the digests that they speak of. No signature is checked.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::RepoChange;
use crate::{
    Error, Id, Result, Tx,
    identity::{Permission, Role},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attestation {
    pub id: Id,
    pub bundle: Value,
    /// Each as `sha256:HEX`.
    pub subjects: Vec<String>,
    pub predicate_type: String,
}

impl Attestation {
    /// `wanted` is a whole type, or one of GitHub's names for several.
    pub fn has_predicate(&self, wanted: &str) -> bool {
        let starts: &[_] = match wanted {
            "provenance" => &["https://slsa.dev/provenance/"],
            "sbom" => &["https://spdx.dev/Document", "https://cyclonedx.org/bom"],
            "release" => &["https://in-toto.io/attestation/release/"],
            _ => return self.predicate_type == wanted,
        };
        starts.iter().any(|start| self.predicate_type.starts_with(start))
    }

    fn read(id: Id, bundle: Value) -> Option<Self> {
        let payload = BASE64_STANDARD.decode(bundle["dsseEnvelope"]["payload"].as_str()?).ok()?;
        let statement: Value = serde_json::from_slice(&payload).ok()?;
        let digests = statement["subject"]
            .as_array()?
            .iter()
            .filter_map(|subject| subject["digest"].as_object());
        let subjects: Vec<_> = digests
            .flatten()
            .filter_map(|(algorithm, hex)| Some(format!("{algorithm}:{}", hex.as_str()?)))
            .collect();
        let predicate_type = statement["predicateType"].as_str()?.into();
        (!subjects.is_empty()).then_some(Self { id, bundle, subjects, predicate_type })
    }
}

impl Tx {
    pub fn attest(&mut self, repo: Id, bundle: Value) -> Result<Id> {
        self.require_write(repo, Permission::Attestations, Role::Write)?;
        let id = self.world.new_small_id();
        let attestation = Attestation::read(id, bundle).ok_or_else(|| {
            Error::invalid("Invalid Argument - the bundle's dsseEnvelope must hold an in-toto statement with a subject and a predicateType")
        })?;
        let subjects = attestation.subjects.clone();
        self.repo_mut(repo)?.attestations.insert(id, attestation);
        self.emit(repo, RepoChange::Attested { subjects })?;
        Ok(id)
    }
}
