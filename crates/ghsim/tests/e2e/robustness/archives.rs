//! What is small as it comes, and may be of any size or place once it is unpacked.

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_world::Seed;

use super::{APP, hub_with, run_once, world_with};
use crate::support::{Folder, Hub, json};

/// The bytes that a Python program leaves in `out`. It can `gzip` many copies of a text at no cost.
fn made_by(program: &str) -> Vec<u8> {
    let prelude = "import io, struct, zipfile, zlib
def gzip(start, text, copies):
    z = zlib.compressobj(wbits=31)
    head, copy = (z.compress(part) + z.flush(zlib.Z_FULL_FLUSH) for part in (start, text))
    crc = zlib.crc32(start)
    for _ in range(copies): crc = zlib.crc32(text, crc)
    return head + copy * copies + z.flush()[:-8] + struct.pack('<II', crc, len(start) + len(text) * copies)";
    let folder = Folder::new();
    folder.write("make.py", format!("{prelude}\n{program}\nopen('out', 'wb').write(out)"));
    folder.sh("python3 make.py").ok();
    std::fs::read(folder.path().join("out")).unwrap()
}

#[test]
fn a_gzipped_body_past_the_limit_blocks() {
    let (hub, body) = (Hub::new(""), made_by("out = gzip(b'0', bytes(1 << 20), 256)"));
    let client = hub.header("content-encoding", "gzip");
    let url = "https://github.com/acme/app.git/git-receive-pack";
    client.send("POST", url, body).status(501);
    assert!(
        hub.take_unsupported()[0].ends_with("a request body that unfolds to more than 256 MiB")
    );
    client.send("POST", url, "plain").status(400);
}

#[test]
fn a_sarif_file_past_the_limits_blocks() {
    let hub = Hub::new("repos: {acme/app: {alerts: {code_scanning: [js/xss]}}}");
    let sha = hub.get(&format!("{APP}/commits/main")).ok()["sha"].take();
    for (text, copies, said) in [("  ", 256, "256 MiB"), ("0,", 2, "1000000 values")] {
        let sarif = made_by(&format!("out = gzip(b'[', b'{text}' * (1 << 19), {copies})"));
        let sarif = BASE64_STANDARD.encode(sarif);
        let body = json!({"commit_sha": sha, "ref": "refs/heads/main", "sarif": sarif});
        hub.post(&format!("{APP}/code-scanning/sarifs"), body).status(501);
        assert!(hub.take_unsupported()[0].ends_with(said));
    }
}

#[test]
fn a_pack_past_the_limit_is_refused_before_it_is_unpacked() {
    let hub = Hub::new("");
    let prelude = "def number(n): return bytes([n & 127 | 128]) + number(n >> 7) if n > 127 else bytes([n])
def entry(kind, size, base, data): return number(size >> 4 << 7 | kind << 4 | size & 15) + base + zlib.compress(data)
def delta(kind, base, size):
    data = number(1) + number(size)
    return entry(kind, len(data), base, data)
def pack(*entries): return b'PACK' + struct.pack('>II', 2, len(entries)) + b''.join(entries)
blob, gib = entry(3, 1, b'', b'a'), 1 << 30";
    let command = format!("{} {} refs/heads/a\0report-status", "0".repeat(40), "1".repeat(40));
    for (entries, said) in [
        ("blob, entry(3, gib, b'', b'')", "pack too large"),
        (
            "blob, delta(6, bytes([len(blob)]), gib // 2), delta(7, bytes(20), gib // 2)",
            "pack too large",
        ),
        ("blob, delta(7, bytes(20), gib - 1)", "index-pack failed"),
    ] {
        let mut body = format!("{:04x}{command}0000", command.len() + 4).into_bytes();
        body.extend(made_by(&format!("{prelude}\nout = pack({entries})")));
        let report = hub.send("POST", "https://github.com/acme/app.git/git-receive-pack", body);
        assert!(report.text().contains(said), "{entries}: {}", report.text());
    }
    hub.get(&format!("{APP}/branches/a")).status(404);
}

#[test]
fn an_upload_past_the_limit_blocks() {
    let workflow = "on: issues\njobs: {a: {runs-on: x, steps: [
        {run: dd if=/dev/null of=hole bs=1048576 seek=5000}, {uses: actions/upload-artifact@v4, with: {path: hole}}]}}";
    let hub = hub_with(workflow, json!({}));
    run_once(&hub);
    assert!(hub.take_unsupported()[0].ends_with("an archive of more than 4 GiB of files"));
}

/// Runs a job that downloads an artifact with one file into `folder`, whatever size its zip claims.
fn download(name: &str, size: u64, claimed: u64, folder: &Folder) -> (Hub, bool) {
    let zip = made_by(&format!(
        "file = io.BytesIO()
with zipfile.ZipFile(file, 'w', zipfile.ZIP_DEFLATED) as zip:
    zip.writestr('{name}', bytes({size}))
    zip.filelist[0].file_size = {claimed}
out = file.getvalue()"
    ));
    let workflow = format!(
        "on: issues\njobs: {{a: {{runs-on: x, steps: [
        {{id: past, run: 'echo id=$(gh api repos/acme/app/actions/artifacts --jq .artifacts[0].workflow_run.id) >$GITHUB_OUTPUT', env: {{GH_TOKEN: '${{{{ github.token }}}}'}}}},
        {{uses: actions/download-artifact@v4, with: {{name: dist, path: {}, run-id: '${{{{ steps.past.outputs.id }}}}', github-token: '${{{{ github.token }}}}'}}}}]}}}}
permissions: {{actions: read}}",
        json!(folder.path().join("in"))
    );
    let world = world_with(&workflow, json!({"runs": [{"artifacts": {"dist": {"a": "a"}}}]}));
    let state = Seed::from_bytes("world", world.as_bytes()).unwrap().to_state().unwrap();
    // In a state file the zip is the one text that starts so.
    let state = String::from_utf8(state).unwrap();
    let (before, rest) = state.split_once("\"UEsD").unwrap();
    let after = rest.split_once('"').unwrap().1;
    let hub = Hub::new(&format!("{before}\"{}\"{after}", BASE64_STANDARD.encode(zip)));
    let has_succeeded = run_once(&hub)["conclusion"] == "success";
    (hub, has_succeeded)
}

#[test]
fn a_download_writes_no_more_than_the_limit_and_nothing_outside_its_folder() {
    let folder = Folder::new();
    assert!(download("sound", 1, 1, &folder).1);

    let (hub, has_succeeded) = download("huge", 1, 5 << 30, &folder);
    assert!(!has_succeeded);
    assert!(hub.take_unsupported()[0].ends_with("an archive of more than 4 GiB of files"));

    assert!(!download("understated", 4 << 20, 1, &folder).1);
    assert!(!download("../out", 1, 1, &folder).1);
    assert_eq!(folder.sh("ls; find in -name sound -o -type f -size +1000k").ok(), "in\nin/sound");
}
