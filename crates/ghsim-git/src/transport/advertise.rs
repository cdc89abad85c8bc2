//! Lists of refs. They need no git process and no folder.

use super::{Protocol, Refs, Service, packet::Writer};
use crate::{Objects, Oid};

const FETCH: &str = "multi_ack thin-pack side-band side-band-64k ofs-delta shallow deepen-since \
                     deepen-not deepen-relative no-progress include-tag multi_ack_detailed \
                     allow-tip-sha1-in-want allow-reachable-sha1-in-want no-done filter";
const PUSH: &str = "report-status delete-refs side-band-64k quiet atomic ofs-delta push-options";
const COMMANDS: [&str; 3] =
    ["ls-refs=unborn", "fetch=shallow wait-for-done filter", "server-option"];
const ALWAYS: [&str; 2] = ["object-format=sha1", "agent=git/ghsim"];

/// The answer to `info/refs?service=…`. A push always speaks version 0.
pub fn advertise(service: Service, protocol: Protocol, objects: &Objects, refs: &Refs) -> Vec<u8> {
    let mut out = Writer::default();
    out.line(&format!("# service={}", service.name()));
    out.flush();
    match (service, protocol) {
        (Service::UploadPack, Protocol::V2) => {
            ["version 2"].iter().chain(&COMMANDS).chain(&ALWAYS).for_each(|line| out.line(line));
        }
        (Service::UploadPack, Protocol::V0) => {
            let mut lines = Vec::new();
            let mut capabilities = FETCH.to_owned();
            if let Some(oid) = refs.refs.get(&refs.head) {
                lines.push(format!("{oid} HEAD"));
                capabilities += &format!(" symref=HEAD:{}", refs.head);
            }
            for (name, oid) in &refs.refs {
                lines.push(format!("{oid} {name}"));
                lines.extend(peeled(objects, *oid).map(|target| format!("{target} {name}^{{}}")));
            }
            write_v0(&mut out, lines, &capabilities);
        }
        (Service::ReceivePack, _) => {
            let lines = refs.refs.iter().map(|(name, oid)| format!("{oid} {name}"));
            write_v0(&mut out, lines.collect(), PUSH);
        }
    }
    out.flush();
    out.0
}

fn write_v0(out: &mut Writer, lines: Vec<String>, capabilities: &str) {
    let mut lines = lines.into_iter();
    let first = lines.next().unwrap_or_else(|| format!("{} capabilities^{{}}", Oid::ZERO));
    out.line(&format!("{first}\0{capabilities} {}", ALWAYS.join(" ")));
    lines.for_each(|line| out.line(&line));
}

/// The `ls-refs` command of version 2.
pub(super) fn list_refs(objects: &Objects, refs: &Refs, arguments: &[&str]) -> Vec<u8> {
    let prefixes: Vec<_> = arguments.iter().filter_map(|a| a.strip_prefix("ref-prefix ")).collect();
    let is_wanted =
        |name: &str| prefixes.is_empty() || prefixes.iter().any(|p| name.starts_with(p));
    let [peel, symrefs, unborn] = ["peel", "symrefs", "unborn"].map(|a| arguments.contains(&a));

    let mut out = Writer::default();
    if is_wanted("HEAD") {
        let target = if symrefs { format!(" symref-target:{}", refs.head) } else { String::new() };
        match refs.refs.get(&refs.head) {
            Some(oid) => out.line(&format!("{oid} HEAD{target}")),
            None if unborn && symrefs => out.line(&format!("unborn HEAD{target}")),
            None => {}
        }
    }
    for (name, oid) in refs.refs.iter().filter(|(name, _)| is_wanted(name)) {
        match peeled(objects, *oid).filter(|_| peel) {
            Some(target) => out.line(&format!("{oid} {name} peeled:{target}")),
            None => out.line(&format!("{oid} {name}")),
        }
    }
    out.flush();
    out.0
}

fn peeled(objects: &Objects, oid: Oid) -> Option<Oid> {
    Some(objects.peel(oid)).filter(|target| *target != oid)
}
