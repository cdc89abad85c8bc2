//! `actions/checkout`, by the real git and with the job's token, so that it is refused where GitHub would.

use std::{fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use ghsim_core::repos::{Repo, branch_ref, tag_ref};
use ghsim_workflow::Host;

use crate::{
    error::{Result, Trouble},
    files,
    job::{Inputs, Invocation, Worker},
};

pub(super) const INPUTS: &[&str] = &[
    "repository",
    "ref",
    "token",
    "ssh-key",
    "ssh-known-hosts",
    "ssh-strict",
    "ssh-user",
    "persist-credentials",
    "path",
    "clean",
    "filter",
    "sparse-checkout",
    "sparse-checkout-cone-mode",
    "fetch-depth",
    "fetch-tags",
    "show-progress",
    "lfs",
    "submodules",
    "set-safe-directory",
    "github-server-url",
    "allow-unsafe-pr-checkout",
];

const CREDENTIAL: &str = "http.https://github.com/.extraheader";

/// What to check out.
struct Wanted {
    /// Empty for a bare SHA.
    git_ref: String,
    /// What to ask the server for: a run's own commit, though its branch may have moved on.
    revision: String,
}

struct Git<'g, 'w> {
    worker: &'g mut Worker<'w>,
    folder: PathBuf,
    invocation: &'g Invocation,
}

impl Git<'_, '_> {
    async fn run(&mut self, arguments: &[&str]) -> Result<()> {
        let argv: Vec<_> = ["git"].iter().chain(arguments).map(|word| word.to_string()).collect();
        self.worker.log.line(&format!("[command]{}", argv.join(" ")));
        self.worker.execute(&argv, self.folder.clone(), self.invocation).await
    }
}

pub(super) async fn run(
    worker: &mut Worker<'_>,
    inputs: &Inputs,
    invocation: &Invocation,
) -> Result<()> {
    check_supported(inputs)?;
    let github = |name| {
        invocation.contexts.context("github").get(name).map(ToString::to_string).unwrap_or_default()
    };
    let repository = inputs.get("repository").map_or_else(|| github("repository"), String::from);
    let token = match inputs.0.contains_key("token") {
        true => inputs.required("token")?.into(),
        false => github("token"),
    };
    let folder = folder_of(worker, inputs)?;
    let world = worker.log.run.runner.sim.world();
    let repo = world.repo_named(&repository);
    let wanted = match inputs.get("ref") {
        None if repository.eq_ignore_ascii_case(&github("repository")) => {
            Wanted { git_ref: github("ref"), revision: github("sha") }
        }
        named => Wanted::named(repo, named),
    };

    let login = BASE64_STANDARD.encode(format!("x-access-token:{token}"));
    worker.log.mask(&login);
    let mut git = Git { worker, folder, invocation };
    prepare(&mut git, inputs, &format!("https://github.com/{repository}")).await?;
    git.run(&["config", "--local", CREDENTIAL, &format!("AUTHORIZATION: basic {login}")]).await?;
    fetch_and_check_out(&mut git, inputs, &wanted).await?;
    if let Some(how) = inputs.get("submodules").filter(|how| *how != "false") {
        let (header, recursive) = (
            format!("{CREDENTIAL}=AUTHORIZATION: basic {login}"),
            (how == "recursive").then_some("--recursive"),
        );
        git.run(
            &["-c", &header, "submodule", "update", "--init", "--force"]
                .into_iter()
                .chain(recursive)
                .collect::<Vec<_>>(),
        )
        .await?;
    }
    if !inputs.flag("persist-credentials", true) {
        git.run(&["config", "--local", "--unset-all", CREDENTIAL]).await?;
    }
    worker.output(
        "commit",
        repo.and_then(|repo| world.resolve_commit(repo, &wanted.revision))
            .map_or(wanted.revision, |sha| sha.to_string()),
    );
    worker.output("ref", wanted.git_ref);
    Ok(())
}

fn check_supported(inputs: &Inputs) -> Result<()> {
    let is_elsewhere = |url: &str| url.trim_end_matches('/') != "https://github.com";
    let unsupported = [
        ("ssh-key", inputs.get("ssh-key").is_some()),
        ("lfs", inputs.flag("lfs", false)),
        ("github-server-url", inputs.get("github-server-url").is_some_and(is_elsewhere)),
    ];
    unsupported.iter().find(|(_, is_set)| *is_set).map_or(Ok(()), |(name, _)| {
        Err(Trouble::Unsupported(format!("the input `{name}` of the built-in actions/checkout")))
    })
}

/// The folder is emptied, so no link that a repository brought may lead it to the user's own files.
fn folder_of(worker: &Worker, inputs: &Inputs) -> Result<PathBuf> {
    let (workspace, path) = (&worker.machine.workspace, inputs.get("path").unwrap_or_default());
    let folder = files::normalized(&workspace.join(path));
    if !folder.starts_with(workspace) {
        let (folder, workspace) = (folder.display(), workspace.display());
        return Err(Trouble::Failed(format!(
            "Repository path '{folder}' is not under '{workspace}'"
        )));
    }
    files::inside(worker.machine.folder(), folder).ok_or_else(|| {
        Trouble::Unsupported(format!(
            "checking out to {path}, which a link leads out of the job's own folders"
        ))
    })
}

impl Wanted {
    /// A name is a branch before it is a tag. Without one, it is the default branch.
    fn named(repo: Option<&Repo>, name: Option<&str>) -> Self {
        let name = name.or(repo.map(|repo| &*repo.settings.default_branch)).unwrap_or("main");
        let is_tag = repo.is_some_and(|repo| {
            repo.branch(name).is_none() && repo.refs.contains_key(&tag_ref(name))
        });
        let git_ref = match name {
            _ if name.parse::<ghsim_git::Oid>().is_ok() => {
                return Self { git_ref: String::new(), revision: name.into() };
            }
            _ if name.starts_with("refs/") => name.into(),
            _ if is_tag => tag_ref(name),
            _ => branch_ref(name),
        };
        Self { revision: git_ref.clone(), git_ref }
    }
}

/// Reuses a clone of the same repository, and empties a folder that holds anything else.
async fn prepare(git: &mut Git<'_, '_>, inputs: &Inputs, url: &str) -> Result<()> {
    let config = fs::read_to_string(git.folder.join(".git/config")).unwrap_or_default();
    if config.contains(&format!("url = {url}\n")) {
        return if inputs.flag("clean", true) {
            git.run(&["clean", "-ffdxq"]).await
        } else {
            Ok(())
        };
    }
    if git.folder.exists() {
        fs::remove_dir_all(&git.folder)?;
    }
    fs::create_dir_all(&git.folder)?;
    git.run(&["init", "--quiet", "--initial-branch=master"]).await?;
    git.run(&["remote", "add", "origin", url]).await
}

async fn fetch_and_check_out(
    git: &mut Git<'_, '_>,
    inputs: &Inputs,
    wanted: &Wanted,
) -> Result<()> {
    let Wanted { git_ref, revision } = wanted;
    let branch = git_ref.strip_prefix("refs/heads/");
    let local = match (branch, git_ref.strip_prefix("refs/pull/")) {
        (Some(branch), _) => format!("refs/remotes/origin/{branch}"),
        (_, Some(pull)) => format!("refs/remotes/pull/{pull}"),
        _ => git_ref.clone(),
    };
    let mut fetch: Vec<String> =
        ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"].map(String::from).into();
    fetch.extend(inputs.get("filter").map(|filter| format!("--filter={filter}")));
    let depth = inputs.get("fetch-depth").and_then(|depth| depth.parse::<u32>().ok()).unwrap_or(1);
    fetch.extend((depth > 0).then(|| format!("--depth={depth}")));
    fetch.extend(
        (depth == 0 && git.folder.join(".git/shallow").exists()).then(|| "--unshallow".into()),
    );
    fetch.push("origin".into());
    // With all branches fetched, the run's own commit must not claim a branch that has moved on.
    let is_covered = depth == 0 && !git_ref.starts_with("refs/pull/");
    fetch.push(if local.is_empty() || is_covered {
        revision.clone()
    } else {
        format!("+{revision}:{local}")
    });
    fetch.extend((depth == 0).then(|| "+refs/heads/*:refs/remotes/origin/*".into()));
    fetch.extend(
        (depth == 0 || (inputs.flag("fetch-tags", false) && !git_ref.starts_with("refs/tags/")))
            .then(|| "+refs/tags/*:refs/tags/*".into()),
    );
    git.run(&fetch.iter().map(String::as_str).collect::<Vec<_>>()).await?;

    let sparse = inputs.lines("sparse-checkout");
    if !sparse.is_empty() {
        let mode =
            if inputs.flag("sparse-checkout-cone-mode", true) { "--cone" } else { "--no-cone" };
        git.run(
            &["sparse-checkout", "set", mode]
                .into_iter()
                .chain(sparse.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
        .await?;
    }
    let start =
        if local.is_empty() || (is_covered && revision != git_ref) { revision } else { &local };
    match branch {
        Some(branch) => git.run(&["checkout", "--quiet", "--force", "-B", branch, start]).await,
        None => git.run(&["checkout", "--quiet", "--force", "--detach", start]).await,
    }
}
