//! Other people's CLIs. `scripts/test-agents` tries the four real agents.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::*;

#[test]
fn help_is_read_in_each_librarys_layout() {
    Project::faulty(
        r#"=== bin/tool
#!/bin/sh
cat <<'EOF'
usage: tool [--only-here] ...

  --commander <mode>    A mode, which wraps at
                        --wrapped (choices: "one",
                        "two", default: "one")
  -y, --yargs           A choice  [string] [choices: "one", "two"]
      --colour          Colour  [boolean]
  -a {one,two}, --argparse {one,two}
                        A choice
  --click [one|two]     A choice
  --[no-]git            Either
  --limit <auto|tokens>  No list of values
      --clap <MODE>
          Possible values:
          - one: The first
          - two: The second
  -q                    Quiet
EOF
=== ghsim.yaml
check:
  clis:
    tool:
      command: [./bin/tool]
      args: [--only-here, --commander, two, -y, one, --no-colour, -qaone, --click=two, --no-git,
             --limit, "9", --clap, two, a prompt,
[cli-unknown-flag]              --wrapped,
[cli-unknown-flag]              -qz,
[cli-bad-value]              --commander, default,
[cli-bad-value]              --yargs=three,
[cli-bad-value]              --argparse, three,
[cli-bad-value]              --click, three,
[cli-bad-value]              --clap, three,
             --, --anything]
"#,
    )
    .gets_its_marks(1);
}

#[test]
fn a_ready_case_has_its_adapters_flags_and_none_of_the_users_keys() {
    let project = Project::faulty(
        r#"=== bin/gemini
#!/bin/sh
if [ "$1" = --help ]; then
  for flag in policy sandbox output-format approval-mode extensions allowed-mcp-server-names prompt; do
    echo "  --$flag  [string]"
  done
elif [ -z "$GEMINI_API_KEY" ] && [ ! -e "$HOME/login" ]; then
  echo "Please set an Auth method"; exit 41
fi
=== ghsim.yaml
check:
  clis:
[cli-unknown-flag cli-unknown-setting]     gemini: {schema: gemini.json}
=== gemini.json
{"properties": {"general": {}, "security": {}}}
"#,
    );
    let command = "touch ~/login; GEMINI_API_KEY=dummy PATH=$PWD/bin:$PATH ghsim check --json";
    let report = project.gets_its_marks_from(command, 1);
    assert_eq!(finding(&report, "cli-unknown-flag")["name"], "gemini --skip-trust");
    assert_eq!(finding(&report, "cli-unknown-setting")["name"], "privacy");
    project.folder.sh("PATH=$PWD/bin:$PATH ghsim check gemini.json").exits(0);
}

/// A project whose lock file pins `tool`, and a registry on loopback that has it.
fn locked(is_signed: bool, group: &str) -> Folder {
    let folder = Project::faulty(
        r#"=== package/package.json
{"name": "tool", "version": "1.0.0", "bin": {"tool": "tool"}}
=== package/tool
#!/bin/sh
test "$1" = --help && echo "  --fast  Hurry" || echo "no key"
=== package/schema.json
{"properties": {"fast": {}}}
=== ghsim.yaml
check:
  clis:
    tool:
      lock: tools/package-lock.json
      args: [--fast]
      missing_key: no key
      schema: node_modules/tool/schema.json
"#,
    )
    .folder;
    folder.sh("tar -czf tool.tgz package").ok();
    let archive = std::fs::read(folder.path().join("tool.tgz")).unwrap();
    let hash = ring::digest::digest(&ring::digest::SHA512, &archive);
    let integrity = format!("sha512-{}", BASE64_STANDARD.encode(hash));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());

    let mut dist =
        json!({"tarball": format!("{url}/tool/-/tool-1.0.0.tgz"), "integrity": integrity});
    if is_signed {
        dist["signatures"] = json!([{"keyid": "a", "sig": "b"}]);
    }
    let version = json!({"name": "tool", "version": "1.0.0", "dist": dist});
    let listing =
        json!({"name": "tool", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}});
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: String = head.take_while(|line| !line.is_empty()).collect();
            let body =
                if head.contains(".tgz") { archive.clone() } else { listing.to_string().into() };
            let head = format!(
                "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });

    let root = json!({group: {"tool": "1.0.0"}});
    let is_optional = group == "optionalDependencies";
    let tool = json!({"version": "1.0.0", "integrity": integrity, "optional": is_optional, "bin": {"tool": "tool"}});
    let lock = json!({"lockfileVersion": 3, "packages": {"": root, "node_modules/tool": tool}});
    folder
        .write("tools/package.json", root.to_string())
        .write("tools/.npmrc", format!("registry={url}"));
    folder.write("tools/package-lock.json", format!("{lock:#}"));
    folder
}

/// The real audit asks Sigstore for keys, so its answer is played; npm does all else.
fn ids_with_audit(folder: &Folder, answer: Value) -> Vec<String> {
    let npm = folder.sh("command -v npm").ok();
    let script = format!("#!/bin/sh\n[ \"$1\" = audit ] && echo '{answer}' || exec {npm} \"$@\"");
    let ran = folder
        .write("bin/npm", script)
        .sh("chmod +x bin/npm; PATH=$PWD/bin:$PATH ghsim check --json");
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    standing(&report).map(|finding| finding["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_locked_cli_is_installed_verified_and_tried() {
    let folder = locked(true, "dependencies");
    assert_eq!(ids_with_audit(&folder, json!({"invalid": [], "missing": []})), [""; 0]);
    folder.write("ghsim.yaml", folder.read("ghsim.yaml").replace("--fast", "--never-tried"));
    assert_eq!(
        ids_with_audit(&folder, json!({"invalid": [{"name": "tool"}]})),
        ["cli-bad-signature"]
    );
}

#[test]
fn a_lock_that_proves_nothing_is_reported() {
    let folder = locked(false, "optionalDependencies");
    assert_eq!(ids_with_audit(&folder, json!({})), ["cli-lock-not-enforced", "cli-unsigned"]);
    folder.write("tools/package.json", r#"{"dependencies": {"tool": "2.0.0"}}"#);
    assert_eq!(ids_with_audit(&folder, json!({})), ["cli-lock-broken"]);
}
