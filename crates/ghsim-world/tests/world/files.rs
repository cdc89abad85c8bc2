use std::process::Command;

use ghsim_git::Mode;

use crate::support::{app, file, folder, load, open, with_repo};

#[test]
fn layers_write_rename_and_remove() {
    let seed = load(&with_repo(
        "files: [{run.sh: {text: a, executable: true}, old/a: a, ./from: {base64: aGk=}}, {repeat: 2, 'f{{n}}': 1.10}],
         commits: [{files: {run.sh: b, old: null, f1: {rename: g1}}}]",
    ));
    let paths: Vec<_> = seed.outline().repos["acme/app"].files.keys().cloned().collect();
    assert_eq!(paths, ["f2", "from", "g1", "run.sh"]);
    assert_eq!(
        (file(&seed, "main", "g1").unwrap(), file(&seed, "main", "from").unwrap()),
        ("1.10".into(), "hi".into())
    );
    let objects = seed.world.objects(app(&seed).id).unwrap();
    let tree = objects.commit(app(&seed).head().unwrap()).unwrap().tree;
    assert_eq!(objects.entry_at(tree, "run.sh").unwrap().unwrap().mode, Mode::Executable);
}

#[test]
fn a_repository_without_files_is_empty() {
    assert!(app(&load(&with_repo("files: {}"))).refs.is_empty());
}

#[test]
fn a_template_is_filled_and_a_from_file_never() {
    let dir = folder(&[
        ("t.txt", "{{lang}} ${{ lang }}\r\n"),
        (
            "world.yaml",
            "repos: {'acme/{{lang}}': {each: {lang: [app]}, files: {a: {template: t.txt}, b: {from: t.txt}}}}",
        ),
    ]);
    let seed = open(&dir, "world.yaml");
    assert_eq!(file(&seed, "main", "a").unwrap(), "app ${{ lang }}\n");
    assert_eq!(file(&seed, "main", "b").unwrap(), "{{lang}} ${{ lang }}\r\n");
}

#[test]
fn workflows_from_a_folder_run_only_when_allowed() {
    let dir = folder(&[
        ("src/.github/workflows/ci.yml", "on: push"),
        ("src/.gitignore", "*.log"),
        ("src/build.log", ""),
        ("world.yaml", "repos: {acme/app: {files: {from: src}}}"),
        (
            "allowed.yaml",
            "{extends: world.yaml, actions: {run: [ci.yml], uses: {'a/b@*': {path: src}}}}",
        ),
    ]);
    let (seed, allowed) = (open(&dir, "world.yaml"), open(&dir, "allowed.yaml").setup.actions);
    assert_eq!(file(&seed, "main", "build.log"), None);
    assert!(!seed.setup.actions.may_run(".github/workflows/ci.yml"));
    assert!(
        allowed.may_run(".github/workflows/ci.yml")
            && !allowed.may_run(".github/workflows/deploy.yml")
    );
    assert_eq!(
        allowed.uses["a/b@*"],
        ghsim_world::ActionSource::Path(dir.path().join("src").canonicalize().unwrap())
    );
    assert!(
        load(&with_repo("files: {.github/workflows/ci.yml: 'on: push'}"))
            .setup
            .actions
            .may_run("ci.yml")
    );
}

#[test]
fn git_brings_its_history_and_tags() {
    let dir = folder(&[
        ("repo/.github/workflows/ci.yml", "on: push"),
        ("world.yaml", "repos: {acme/app: {files: [{git: repo}, {extra: e}]}}"),
    ]);
    let git = |arguments: &str| {
        let mut command = Command::new("git");
        command
            .args(["-c", "user.name=A", "-c", "user.email=a@example.com"])
            .args(arguments.split(' '));
        let output = command
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .current_dir(dir.path().join("repo"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    for arguments in ["init -q -b main", "add .", "commit -qm One", "tag -am One v1"] {
        git(arguments);
    }

    let seed = open(&dir, "world.yaml");
    assert_eq!(
        seed.world.resolve_commit(app(&seed), "v1").unwrap().to_string(),
        git("rev-parse HEAD").trim()
    );
    assert_eq!(
        (file(&seed, "v1", "extra"), file(&seed, "main", "extra")),
        (None, Some("e".into()))
    );
    assert!(seed.setup.actions.imported_workflows);
}

#[test]
fn a_folders_workflows_are_held_back_wherever_it_is_put() {
    for files in ["{from: app}", "{.: {from: app}}", "{.github: {from: app/.github}}"] {
        let world = format!("repos: {{acme/app: {{files: {files}}}}}");
        let dir = folder(&[("w.yaml", &world), ("app/.github/workflows/ci.yml", "on: push")]);
        let seed = open(&dir, "w.yaml");
        assert!(file(&seed, "main", ".github/workflows/ci.yml").is_some(), "{files}");
        assert!(!seed.setup.actions.may_run(".github/workflows/ci.yml"), "{files}");
    }
}
