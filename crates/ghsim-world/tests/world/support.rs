use std::fs;

use ghsim_core::repos::Repo;
use ghsim_world::Seed;
use tempfile::TempDir;

pub(crate) fn load(text: &str) -> Seed {
    Seed::from_bytes("world.yaml", text.as_bytes())
        .unwrap_or_else(|error| panic!("{}", error.render(false)))
}

pub(crate) fn refusal(text: &str) -> String {
    Seed::from_bytes("world.yaml", text.as_bytes()).map(drop).expect_err(text).to_string()
}

/// A world whose repository acme/app has these keys. They start on its second line.
pub(crate) fn with_repo(keys: &str) -> String {
    format!(
        "{{now: 2026-10-07T12:00:00Z, users: [alice, bob], repos: {{acme/app: {{\n  {keys}\n  }}}}}}"
    )
}

pub(crate) fn app(seed: &Seed) -> &Repo {
    seed.world.repo_named("acme/app").unwrap()
}

pub(crate) fn file(seed: &Seed, revision: &str, path: &str) -> Option<String> {
    let commit = seed.world.resolve_commit(app(seed), revision).unwrap();
    let bytes = seed.world.objects(app(seed).id).unwrap().file_at(commit, path)?;
    Some(String::from_utf8_lossy(bytes).into())
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    dir
}

pub(crate) fn open(dir: &TempDir, name: &str) -> Seed {
    Seed::open(Some(&dir.path().join(name)))
        .unwrap_or_else(|error| panic!("{}", error.render(false)))
}

pub(crate) fn manual_examples() -> Vec<&'static str> {
    let blocks = include_str!("../../../../docs/world.md").split("```yaml\n").skip(1);
    let examples: Vec<_> = blocks.filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() >= 4);
    examples
}
