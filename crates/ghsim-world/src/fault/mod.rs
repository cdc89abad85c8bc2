//! Faults: what to wait for, and what to do to it.

mod matching;
mod written;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use ghsim_yaml::{Place, deserialize_with};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use matching::check_event;
pub use matching::{FaultMatch, GitService};
use written::Written;

use crate::WorldStep;

/// When it fires, `before` runs, then `delay` passes, then `action` is taken.
#[derive(Clone, Debug)]
pub struct Fault {
    pub matches: FaultMatch,
    /// Matching calls to let pass first.
    pub skip: u32,
    /// Without it, the fault always fires.
    pub times: Option<u32>,
    pub before: Vec<WorldStep>,
    pub delay: Option<Duration>,
    pub action: FaultAction,
    /// The call is carried out, and only its answer fails.
    pub applied: bool,
    pub place: Place,
    /// What a state file holds.
    written: Arc<Written>,
}

/// Each is valid for the fault's match: `Exit` only for `gh`, `Drop` only for a webhook.
#[derive(Clone, Debug, PartialEq)]
pub enum FaultAction {
    /// The call goes on as usual.
    Proceed,
    /// Without `body`, GitHub's error shape with `message`, or with the status's own text.
    Status {
        status: u16,
        message: Option<String>,
        body: Option<serde_json::Value>,
        headers: IndexMap<String, String>,
    },
    /// GitHub's HTML error page.
    Html { status: u16 },
    /// The quota is spent, and is reset after `retry_after` seconds.
    RateLimit { status: u16, retry_after: u64 },
    /// With a `Retry-After` of `retry_after` seconds.
    SecondaryRateLimit { status: u16, retry_after: u64 },
    /// The field at `path` of the answer, by default the matched one, is null with an error of this
    /// type. The rest of the data is there.
    GraphQlError { kind: String, message: Option<String>, path: Vec<String> },
    /// No answer ever comes.
    Hang,
    /// The connection is reset.
    Reset,
    /// The body ends before its announced length.
    Cut,
    /// Pages hold at most this many items.
    PageSize(usize),
    /// A redirect to a log or artifact leads to plain http.
    InsecureRedirect,
    /// `gh` prints this and exits.
    Exit { exit: u8, stdout: String, stderr: String },
    /// The delivery is never sent.
    Drop,
    /// The delivery is sent twice, under one id.
    Duplicate,
    /// The delivery is held until the next one to the same hook has been sent, or the world settles.
    Reorder,
}

impl<'de> Deserialize<'de> for Fault {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_with(deserializer, |node| {
            let written: Written = node.to()?;
            Ok(Self {
                action: written.action(node)?,
                matches: written.matches.clone(),
                skip: written.skip,
                times: written.times,
                before: written.before.clone(),
                delay: written.delay.map(|length| length.0),
                applied: written.applied,
                place: node.place.clone(),
                written: Arc::new(written),
            })
        })
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The server counts these two down, and a saved world goes on from there.
        let mut written = serde_json::to_value(&self.written).map_err(serde::ser::Error::custom)?;
        (written["skip"], written["times"]) = (self.skip.into(), self.times.into());
        written.serialize(serializer)
    }
}

impl JsonSchema for Fault {
    fn schema_name() -> Cow<'static, str> {
        "Fault".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
