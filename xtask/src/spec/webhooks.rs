use anyhow::Result;
use serde_json::Value;

use super::records::{Records, entries, resolve, text, to_lines};

pub(super) fn schemas(document: &Value) -> Result<String> {
    let mut records = Records::new(document);
    for (_, webhook) in entries(&document["webhooks"]) {
        let id = text(webhook, "/post/operationId")?.replace('-', "_");
        let name = match id.split_once('/') {
            // Its action is the sender's own word, for which the description has a sample.
            Some(("repository_dispatch", _)) => "repository_dispatch:".into(),
            Some((event, action)) => format!("{event}:{action}"),
            None => format!("{id}:"),
        };
        let schema = &webhook["post"]["requestBody"]["content"]["application/json"]["schema"];
        records.add(name, resolve(document, schema)?)?;
    }
    Ok(to_lines(&records.schemas))
}
