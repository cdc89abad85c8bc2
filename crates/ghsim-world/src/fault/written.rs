//! A fault's keys, and which of them go together.

use ghsim_yaml::{Diagnostic, Node, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FaultAction, FaultMatch};
use crate::{Length, WorldStep};

/// The keys that every fault may have.
const COMMON: [&str; 6] = ["match", "skip", "times", "before", "delay", "applied"];
const DEFAULT_RETRY_AFTER: u64 = 60;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    /// What it waits for: an operation id, `GET /path/*`, `mutation.FIELD`, `gh COMMAND`, `git push`,
    /// an effect or a webhook.
    #[serde(rename = "match")]
    pub(super) matches: FaultMatch,
    /// Matching calls to let pass first.
    #[serde(default)]
    pub(super) skip: u32,
    /// How often it fires. Default: always.
    pub(super) times: Option<u32>,
    /// Steps in which the world acts just before the call.
    #[serde(default)]
    pub(super) before: Vec<WorldStep>,
    /// How late the answer or the delivery comes. A write lands at once.
    pub(super) delay: Option<Length>,
    /// The write lands, and only its answer fails.
    #[serde(default)]
    pub(super) applied: bool,
    /// A failure that is more than a status. The last three are for webhooks.
    kind: Option<Kind>,
    /// The HTTP status of the answer.
    status: Option<u16>,
    /// The text of the error, with `status` or `error`.
    message: Option<String>,
    /// The whole answer: text, or a value to send as JSON.
    body: Option<Node>,
    /// Further headers of the answer, with `status`.
    headers: Option<IndexMap<String, String>>,
    /// In seconds.
    retry_after: Option<u32>,
    /// The type of a GraphQL error, such as `FORBIDDEN`.
    error: Option<String>,
    /// The field of the answer that the error makes null, such as `repository.issue`.
    path: Option<String>,
    /// Pages hold at most so many items, with true links and cursors.
    page_size: Option<u16>,
    /// The exit status of `gh`.
    exit: Option<u8>,
    /// What `gh` prints in place of running.
    stdout: Option<String>,
    /// What `gh` prints in place of running.
    stderr: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FaultKind")]
enum Kind {
    Html,
    #[serde(alias = "primary_rate_limit")]
    RateLimit,
    SecondaryRateLimit,
    Hang,
    Reset,
    #[serde(alias = "cut_body")]
    Cut,
    InsecureRedirect,
    Drop,
    #[serde(alias = "repeat")]
    Duplicate,
    Reorder,
}

impl Written {
    pub(super) fn action(&self, node: &Node) -> Result<FaultAction> {
        let at = |key: &str, message: String| node.get(key).unwrap_or(node).error(message);
        let (action, keys) = self.choose();
        let is_stray =
            |key: &str| !COMMON.contains(&key) && !keys.contains(&key) && !key.starts_with("x-");
        if let Some(stray) =
            node.entries().find(|entry| is_stray(entry.name()) && !entry.value.is_null())
        {
            return Err(stray.key.error(match keys.first() {
                Some(lead) => format!("`{}` does not go with this fault's `{lead}`", stray.name()),
                None => format!("`{}` needs a `status`, `kind` or `error`", stray.name()),
            }));
        }
        if action == FaultAction::Proceed && self.before.is_empty() && self.delay.is_none() {
            let hint = "add `status`, `kind`, `error`, `exit`, `page_size`, `delay` or `before`";
            return Err(node.error("this fault does nothing").with_hint(hint));
        }
        if self.status.is_some_and(|status| !(200..600).contains(&status)) {
            return Err(at("status", "a status is from 200 to 599".into()));
        }
        let zeros = [("times", self.times), ("page_size", self.page_size.map(u32::from))];
        if let Some((key, _)) = zeros.iter().find(|(_, value)| *value == Some(0)) {
            return Err(at(key, format!("`{key}` must be at least 1")));
        }
        // These two must agree with the body. `kind: cut` is the way to have them disagree.
        let frames =
            |name: &str| ["content-length", "transfer-encoding"].contains(&&*name.to_lowercase());
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        if let Some((name, _)) = self.headers.iter().flatten().find(|(name, value)| {
            !is_name(name) || frames(name) || value.contains(char::is_control)
        }) {
            return Err(at("headers", format!("`{name}` cannot be sent as a header")));
        }
        self.check_fit(&action)
            .map_err(|error| error.at(&node.get("match").unwrap_or(node).place))?;
        Ok(action)
    }

    /// The action that the keys ask for, and the keys that it uses, the deciding one first.
    fn choose(&self) -> (FaultAction, &'static [&'static str]) {
        let message = self.message.clone();
        if let Some(kind) = self.kind {
            self.of_kind(kind)
        } else if let Some(status) = self.status {
            let mut headers = self.headers.clone().unwrap_or_default();
            headers.extend(
                self.retry_after.map(|seconds| ("retry-after".into(), seconds.to_string())),
            );
            let body = self.body.as_ref().map(Node::to_json);
            (
                FaultAction::Status { status, message, body, headers },
                &["status", "message", "body", "headers", "retry_after"],
            )
        } else if let Some(kind) = &self.error {
            let path =
                self.path.iter().flat_map(|path| path.split('.')).map(String::from).collect();
            let kind = kind.to_uppercase().replace([' ', '-'], "_");
            (FaultAction::GraphQlError { kind, message, path }, &["error", "message", "path"])
        } else if let Some(size) = self.page_size {
            (FaultAction::PageSize(size.into()), &["page_size"])
        } else if self.exit.is_some() || self.stdout.is_some() || self.stderr.is_some() {
            let (stdout, stderr) =
                (self.stdout.clone().unwrap_or_default(), self.stderr.clone().unwrap_or_default());
            let exit = self.exit.unwrap_or(self.stderr.is_some().into());
            (FaultAction::Exit { exit, stdout, stderr }, &["exit", "stdout", "stderr"])
        } else {
            (FaultAction::Proceed, &[])
        }
    }

    fn of_kind(&self, kind: Kind) -> (FaultAction, &'static [&'static str]) {
        const OF_LIMITS: &[&str] = &["kind", "status", "retry_after"];
        let status = self.status.unwrap_or(403);
        let retry_after = self.retry_after.map_or(DEFAULT_RETRY_AFTER, u64::from);
        match kind {
            Kind::Html => {
                (FaultAction::Html { status: self.status.unwrap_or(502) }, &["kind", "status"])
            }
            Kind::RateLimit => (FaultAction::RateLimit { status, retry_after }, OF_LIMITS),
            Kind::SecondaryRateLimit => {
                (FaultAction::SecondaryRateLimit { status, retry_after }, OF_LIMITS)
            }
            Kind::Hang => (FaultAction::Hang, &["kind"]),
            Kind::Reset => (FaultAction::Reset, &["kind"]),
            Kind::Cut => (FaultAction::Cut, &["kind"]),
            Kind::InsecureRedirect => (FaultAction::InsecureRedirect, &["kind"]),
            Kind::Drop => (FaultAction::Drop, &["kind"]),
            Kind::Duplicate => (FaultAction::Duplicate, &["kind"]),
            Kind::Reorder => (FaultAction::Reorder, &["kind"]),
        }
    }

    fn check_fit(&self, action: &FaultAction) -> Result<()> {
        use {FaultAction as Do, FaultMatch as On};
        let hint = match (&self.matches, action) {
            (_, Do::Proceed)
            | (On::Gh(_), Do::Exit { .. } | Do::Hang)
            | (On::Webhook(_), Do::Drop | Do::Duplicate | Do::Reorder) => return Ok(()),
            (On::Gh(_), _) => {
                "a `gh` command takes `exit`, `stdout` and `stderr`; to fail its request, match `{effect: EVENT}`"
            }
            (On::Webhook(_), _) => {
                "a delivery takes `delay`, or the `kind` `drop`, `duplicate` or `reorder`"
            }
            (_, Do::Exit { .. }) => {
                "`exit`, `stdout` and `stderr` need a match such as `gh pr merge`"
            }
            (_, Do::Drop | Do::Duplicate | Do::Reorder) => {
                "this `kind` needs a match such as `{webhook: issues}`"
            }
            (On::Operation(_) | On::Git(_), Do::GraphQlError { .. }) => {
                "`error` is for GraphQL; use `status`"
            }
            (On::Git(_) | On::Effect(_), Do::PageSize(_) | Do::InsecureRedirect) => {
                "match the call that reads"
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::new(format!("this fault cannot happen to `{}`", self.matches))
            .with_hint(hint))
    }
}
