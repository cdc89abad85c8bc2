use std::fs;

use super::{
    Backend, Error, Protocol, Refs, Result,
    advertise::list_refs,
    packet::{Writer, take_section},
};
use crate::Objects;

impl Backend {
    /// The answer to one `git-upload-pack` request. A refusal that git's protocol can carry is an
    /// answer too, which the client prints.
    pub fn fetch(
        &self,
        protocol: Protocol,
        objects: &Objects,
        refs: &Refs,
        request: &[u8],
    ) -> Result<Vec<u8>> {
        let lines = take_section(&mut &*request)?;
        let command = lines.iter().find_map(|line| line.strip_prefix("command="));
        let version = match (protocol, command) {
            // Git probes with an empty request before it sends a large one.
            _ if lines.is_empty() => return Ok(Vec::new()),
            (Protocol::V0, None) => "version=0",
            (Protocol::V2, Some("fetch")) => "version=2",
            (Protocol::V2, Some("ls-refs")) => return Ok(list_refs(objects, refs, &lines)),
            (Protocol::V2, _) => return Err(bad("the command is neither `ls-refs` nor `fetch`")),
            (Protocol::V0, Some(_)) => return Err(bad("a command needs protocol version 2")),
        };

        // Git would hand out any object in the folder, also one that came from other `Objects`.
        for want in lines.iter().filter_map(|line| line.strip_prefix("want ")) {
            let oid = want.split(' ').next().and_then(|sha| sha.parse().ok());
            let oid = oid.ok_or_else(|| bad("a `want` line has no SHA"))?;
            if objects.get(oid).is_none() {
                return Ok(refusal(&format!("upload-pack: not our ref {oid}")));
            }
        }

        let view = self.view(objects)?;
        let packed: String =
            refs.refs.iter().map(|(name, oid)| format!("{oid} {name}\n")).collect();
        fs::write(view.path("packed-refs"), packed)?;
        fs::write(view.path("HEAD"), format!("ref: {}\n", refs.head))?;
        let output = view.git(&["upload-pack", "--stateless-rpc", "."], version, request)?;
        // Once git has begun to answer, it reports its failures in that answer.
        if output.stdout.is_empty() && !output.status.success() {
            return Ok(refusal(String::from_utf8_lossy(&output.stderr).trim()));
        }
        Ok(output.stdout)
    }
}

fn bad(problem: &str) -> Error {
    Error::BadRequest(problem.into())
}

fn refusal(message: &str) -> Vec<u8> {
    let mut out = Writer::default();
    out.line(&format!("ERR {message}"));
    out.0
}
