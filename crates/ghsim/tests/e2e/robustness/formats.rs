//! What each release wrote or read, from `tests/formats/VERSION`. `scripts/keep-formats` adds a release.
//!
//! Mend a failure here in the code, and never in a released version's files.

use std::path::Path;

use ghsim_world::Seed;

use crate::support::{Folder, Value, assert_has, json};

/// A copy of each release's files.
fn releases() -> Vec<Folder> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    assert!(all.join(env!("CARGO_PKG_VERSION")).is_dir(), "run scripts/keep-formats");
    let copy = |release: std::fs::DirEntry| {
        let folder = Folder::new();
        folder.sh(&format!("cp -R '{}'/. .", release.path().display())).ok();
        folder
    };
    all.read_dir().unwrap().flatten().map(copy).collect()
}

fn parsed(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn a_kept_world_and_state_file_open_whole() {
    for folder in releases() {
        for world in ["world.yaml", "world.state.json"] {
            let script = "gh issue list --state all --json number --jq length
                gh pr diff 3 --name-only; gh release download v1 -O -";
            let read = folder.sh(&format!("ghsim exec {world} -- bash -ec '{script}'")).ok();
            assert_eq!(read, "2\na.txt\nThe asset", "{world}");
        }
        // A key that was renamed would be dropped in silence, and miss here.
        let saved = Seed::open(Some(&folder.path().join("world.state.json"))).unwrap().to_state();
        let saved: Value = serde_json::from_slice(&saved.unwrap()).unwrap();
        assert_has(&saved["world"], &parsed(&folder, "world.state.json")["world"]);
        assert_has(&saved["setup"], &parsed(&folder, "world.state.json")["setup"]);
    }
}

#[test]
fn a_kept_scenario_run_folder_and_rate_folder_give_their_verdicts() {
    for folder in releases() {
        let verdicts = json!({"results": [{"verdict": "passed"}, {"verdict": "failed"}]});
        for command in ["test --out new", "report run", "test --regrade run --out again"] {
            let ran = folder.sh(&format!("ghsim {command} --json")).exits(1);
            assert_has(&serde_json::from_str(&ran.stdout).unwrap(), &verdicts);
        }
        folder.sh("ghsim report run").exits(1).says("issues.closed on acme/app#2");
        let rates = folder.sh("ghsim report rate --json").json();
        assert_has(&rates, &json!({"cells": [{"verdict": "ok", "ok": 1, "failed": 0}]}));
    }
}

#[test]
fn a_kept_lock_still_pins() {
    for folder in releases() {
        folder
            .sh("GH_SIM_CACHE=$PWD/cache ghsim exec world.yaml -- gh workflow run ci.yml")
            .exits(3)
            .says("`acme/tools@v1` is pinned in ghsim.lock");
    }
}
