//! A pull request's `merge_state` and `auto_merge`.

use ghsim_core::lag::Work;
use ghsim_core::pulls::{MergeMethod, MergeRequest, MergeState, Pull};
use ghsim_core::repos::{Repo, branch_ref};
use ghsim_core::{Id, Number, World};
use ghsim_git::{Edits, Objects, Oid};
use ghsim_yaml::{Located, Result, Short, Shorthand};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Seeder;
use crate::blame::Blame;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AutoMerge {
    #[serde(alias = "merge_method")]
    method: MergeMethod,
    /// Who enabled it. Default: the viewer's user.
    #[serde(alias = "enabled_by")]
    by: Option<Located<String>>,
}

impl Shorthand for AutoMerge {
    const KEY: &str = "method";
}

/// Whether the state needs a commit on the base that the head lacks.
pub(super) fn moves_base(state: MergeState) -> bool {
    matches!(state, MergeState::Behind | MergeState::Dirty)
}

/// Adds that commit, unless the history is right as it is.
pub(super) fn build_history(
    seeder: &mut Seeder,
    repo: Id,
    number: Number,
    wanted: &Located<MergeState>,
) -> Result<()> {
    let place = &wanted.place;
    let pull = seeder.tx.pull(repo, number).at(place)?.clone();
    let branch = &pull.base.branch;
    let tip = pull.base.tip(&seeder.tx.world).unwrap_or(pull.base.sha);
    let edits = match wanted.value {
        MergeState::Behind if !seeder.tx.world.is_behind(&pull).at(place)? => Edits::new(),
        MergeState::Dirty if pull.test_merge.is_some() => {
            conflicting_edit(seeder.tx.objects_mut(repo).at(place)?, &pull, tip).at(place)?
        }
        _ => return Ok(()),
    };
    seeder.act(&None, seeder.now)?;
    seeder.date_commits_after(repo, &[tip]);
    let commit =
        seeder.tx.commit_edits(repo, Some(tip), &edits, &format!("Update {branch}")).at(place)?;
    seeder.tx.update_ref(repo, &branch_ref(branch), Some(commit), false).at(place)
}

/// Once the repository is whole: refuses a state that its history and protection do not give.
pub(super) fn check_state(
    seeder: &mut Seeder,
    repo: Id,
    number: Number,
    wanted: &Located<MergeState>,
) -> Result<()> {
    let (stored, place) = (seeder.repo(repo)?, &wanted.place);
    let (world, pull) = (&seeder.tx.world, stored.pull(number).at(place)?);
    if !stored.is_open_pull(pull) {
        return Err(wanted.error("only an open pull request has a `merge_state`"));
    }
    if wanted.value == MergeState::Unknown {
        let work = Work::Mergeable(pull.id);
        seeder.tx.world.lag.hold(work);
        return Ok(());
    }
    let actual = world.merge_state(stored, pull).at(place)?;
    if actual == wanted.value {
        return Ok(());
    }
    let (is, not) = (<&str>::from(actual), <&str>::from(wanted.value));
    let hint = cure(world, stored, pull, actual, wanted.value);
    Err(wanted.error(format!("this pull request is {is}, not {not}")).with_hint(hint))
}

pub(super) fn enable_auto_merge(
    seeder: &mut Seeder,
    repo: Id,
    number: Number,
    entry: &Short<AutoMerge>,
) -> Result<()> {
    let updated = seeder.tx.issue(repo, number).at(&entry.place)?.post.updated;
    seeder.act(&entry.by, updated)?;
    let request = MergeRequest { method: entry.method, ..MergeRequest::default() };
    seeder.tx.enable_auto_merge(repo, number, request).at(&entry.place).map_err(|error| {
        error.with_hint("auto-merge needs `settings: {allow_auto_merge: true}`, and a rule of the base that is not met yet")
    })
}

fn cure(world: &World, repo: &Repo, pull: &Pull, actual: MergeState, wanted: MergeState) -> String {
    let base = &pull.base.branch;
    match (actual, wanted) {
        (_, MergeState::Dirty) => format!("change one line in different ways here and on `{base}`"),
        (MergeState::Dirty, _) => format!("its changes conflict with `{base}`"),
        (MergeState::Draft, _) => "remove `draft`".into(),
        (_, MergeState::Behind) => format!(
            "GitHub says so only where a branch must be up to date: add `protection: {{{base}: {{checks: [test], strict: true}}}}`"
        ),
        (MergeState::Behind, _) => {
            format!("`{base}` is `strict`, and has commits that this pull request lacks")
        }
        (MergeState::Blocked, _) => world.merge_obstacles(repo, pull).unwrap_or_default().join(" "),
        (_, MergeState::Blocked) => {
            format!(
                "add a rule that it does not meet, such as `protection: {{{base}: {{approvals: 1}}}}`"
            )
        }
        (_, MergeState::Unstable) => {
            "add a check that is not required and does not pass, such as `checks: {lint: failure}`"
                .into()
        }
        _ => "one of its `checks` or `statuses` has failed or is not done".into(),
    }
}

/// Puts a line into the base just where the pull request makes its first change.
fn conflicting_edit(objects: &mut Objects, pull: &Pull, tip: Oid) -> ghsim_core::Result<Edits> {
    let mut files = pull.diff(objects)?;
    files.sort_by_key(|file| file.hunks().is_none());
    let Some(path) = files.first().map(|file| file.path.clone()) else { return Ok(Edits::new()) };
    let [ours, theirs] = [tip, pull.head.sha]
        .map(|commit| objects.file_at(commit, &path).cloned().unwrap_or_default());
    let is_newline = |byte: &u8| *byte == b'\n';
    let shared = ours.split_inclusive(is_newline).zip(theirs.split_inclusive(is_newline));
    let split =
        shared.take_while(|(ours, theirs)| ours == theirs).map(|(line, _)| line.len()).sum();
    let (before, after) = ours.split_at(split);
    let line = format!("Changed on {}\n", pull.base.branch);
    Ok(Edits::from([(path, Some(objects.write_file([before, line.as_bytes(), after].concat())))]))
}
