//! What was measured, so that a resumed run does not mix two subjects.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use ghsim_world::ActionSource;
use ghsim_yaml::Node;
use ignore::WalkBuilder;

use super::{Plan, Provenance};
use crate::{Action, Case, Suite, evidence::sha256, scenario::real_path, suite::git};

pub(super) fn provenance(suite: &Suite) -> Provenance {
    let Some(case) = suite.cases.first() else { return Provenance::default() };
    match &case.subject {
        Some(subject) => Provenance {
            git_ref: Some(subject.name.clone()),
            commit: Some(subject.commit.clone()),
            clean: Some(true),
        },
        None => Provenance {
            git_ref: None,
            commit: git(&case.folder, &["rev-parse", "--verify", "--quiet", "HEAD"]).ok(),
            clean: git(&case.folder, &["status", "--porcelain"])
                .ok()
                .map(|changes| changes.is_empty()),
        },
    }
}

/// Hashes the repository of each scenario, or without one its folder, and what it names outside.
pub(super) fn hashes(suite: &Suite) -> BTreeMap<PathBuf, String> {
    let (home, mut roots) = (home(suite), BTreeSet::new());
    for case in &suite.cases {
        if roots.insert(real_path(&case.folder)) && case.subject.is_none() {
            roots.extend(git(&case.folder, &["rev-parse", "--show-toplevel"]).map(PathBuf::from));
        }
        roots.extend(named_by(case).into_iter().filter_map(|path| path.canonicalize().ok()));
    }
    let files: BTreeSet<_> = roots.iter().flat_map(|root| files_under(root)).collect();
    let read = files.into_iter().filter_map(|file| Some((fs::read(&file).ok()?, file)));
    // An empty file is most often a log that the shell has just opened.
    read.filter(|(bytes, _)| !bytes.is_empty())
        .map(|(bytes, file)| (way(&home, &file), sha256(&bytes)))
        .collect()
}

/// Hashes are kept by the way from here, so that they follow a project that is moved or copied.
fn home(suite: &Suite) -> PathBuf {
    suite.cases.first().map(|case| real_path(&case.folder)).unwrap_or_default()
}

fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(ours, theirs)| ours == theirs).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}

fn named_by(case: &Case) -> Vec<PathBuf> {
    let scenario = &case.scenario;
    let mut paths = vec![PathBuf::from(&case.id.file)];
    paths.extend(
        scenario.workspace.iter().filter_map(|source| Some(source.from.as_ref()?.path.clone())),
    );
    scenario.world.iter().for_each(|world| world_files(world, &mut paths));
    if case.subject.is_some() {
        return paths;
    }
    let skills = scenario.agent_steps().flat_map(|step| &step.agent.skills);
    paths.extend(skills.map(|skill| skill.absolute()));
    let steps = scenario.steps.iter().filter_map(|step| match &step.action {
        Action::Run(step) => Some(&step.run),
        _ => None,
    });
    let words = steps
        .chain(scenario.services.values().map(|service| &service.run))
        .flat_map(|script| script.split_whitespace());
    let scripts =
        words.map(|word| word.trim_matches(['"', '\'', ';'])).filter(|word| word.contains(".."));
    paths.extend(scripts.map(|word| case.folder.join(word)).filter(|path| path.is_file()));
    let mut ports =
        scenario.services.keys().map(|name| (format!("port.{name}"), "1".to_owned())).collect();
    let actions = case
        .build(&mut ports)
        .into_iter()
        .flat_map(|(seed, _)| seed.setup.actions.uses.into_values());
    paths.extend(actions.filter_map(|action| {
        if let ActionSource::Path(folder) = action { Some(folder) } else { None }
    }));
    paths
}

fn world_files(world: &Node, found: &mut Vec<PathBuf>) {
    if world.as_map().is_some() {
        world
            .get("extends")
            .map_or(&[][..], Node::items)
            .iter()
            .for_each(|base| world_files(base, found));
    } else if let Ok(Ok(path)) = world.path().map(|path| path.canonicalize())
        && !found.contains(&path)
    {
        found.push(path.clone());
        Node::read(path)
            .iter()
            .filter(|base| base.as_map().is_some())
            .for_each(|base| world_files(base, found));
    }
}

fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).parents(true).git_ignore(true).require_git(false).filter_entry(
        |entry| {
            let is_bulk = [".git", ".ghsim", "node_modules", "__pycache__"]
                .iter()
                .any(|name| entry.file_name() == *name);
            !is_bulk && !Plan::is_in(entry.path())
        },
    );
    let files = walk.build().flatten().filter(|entry| entry.path().is_file());
    files.map(ignore::DirEntry::into_path)
}

/// What differs from the plan. A new file does not count, since subjects leave logs and caches.
pub(super) fn changes(plan: &Plan, suite: &Suite, control: Option<&Suite>) -> Vec<String> {
    let (subject, control) = (provenance(suite), control.map(provenance));
    let mut changes = Vec::new();
    if plan.version != env!("CARGO_PKG_VERSION") {
        changes.push(format!("ghsim was {}", plan.version));
    }
    let at_ref = |it: Option<&Provenance>| {
        it.filter(|it| it.git_ref.is_some()).and_then(|it| it.commit.clone())
    };
    for (flag, then, now) in [
        ("--ref", Some(&plan.subject), Some(&subject)),
        ("--control", plan.control.as_ref(), control.as_ref()),
    ] {
        if at_ref(then) != at_ref(now) {
            changes.push(format!(
                "{flag} was {}",
                at_ref(then).unwrap_or_else(|| "not given".to_owned())
            ));
        }
    }
    let (home, here) = (home(suite), real_path(Path::new(".")));
    for (path, hash) in &plan.hashes {
        let file = real_path(&home.join(path));
        let name = way(&here, &file).display().to_string();
        match fs::read(&file) {
            Ok(bytes) if sha256(&bytes) == *hash => {}
            Ok(_) => changes.push(format!("{name} has changed")),
            Err(_) => changes.push(format!("{name} is gone")),
        }
    }
    changes
}
