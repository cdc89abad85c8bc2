//! Azure's block blobs: one `PUT` of the whole, or one for each block and one that lists them.

use ghsim_core::{Error, Result, Tx};
use http::StatusCode;

use super::{parse, signing::parameter};
use crate::{Request, Response};

pub(super) fn put(tx: &mut Tx, path: &str, request: &Request) -> Result<Response> {
    let ("uploads", ids) = parse(path)? else { return Err(Error::not_found()) };
    let [repo, upload] = ids[..] else { return Err(Error::not_found()) };
    let (query, body) = (&request.query, request.body.clone());
    match parameter(query, "comp").as_str() {
        "" => tx.upload_whole(repo, upload, body)?,
        "block" => tx.upload_block(repo, upload, parameter(query, "blockid"), body)?,
        "blocklist" => tx.join_blocks(repo, upload, &blocks(&String::from_utf8_lossy(&body)))?,
        _ => return Err(Error::invalid("The value of the comp parameter is invalid.")),
    }
    let mut response = Response::default();
    *response.status_mut() = StatusCode::CREATED;
    Ok(response)
}

/// The ids in `<BlockList><Latest>ID</Latest>…</BlockList>`. They are base64, so nothing in them is escaped.
fn blocks(list: &str) -> Vec<&str> {
    let elements = list.split('<').filter_map(|element| element.split_once('>'));
    let blocks = elements.filter(|(tag, _)| matches!(*tag, "Latest" | "Uncommitted" | "Committed"));
    blocks.map(|(_, id)| id.trim()).collect()
}
