//! `files`, `commits`, `branches` and `tags`.

use ghsim_core::repos::{branch_ref, tag_ref};
use ghsim_core::{Id, Tx};
use ghsim_git::{Kind, Oid};
use ghsim_yaml::{Joined, Located, Place, Placeholders, Result, Short, Shorthand, suggestion};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::checks::{Head, Results};
use super::seeder::DAWN;
use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Files, Text, When};

pub(super) type CommitEntry = Short<Joined<Commit, Results>>;
pub(super) type BranchEntry = Short<Joined<Branch, Results>>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Commit {
    /// A name for `{{sha.ID}}`, tags and `from`.
    id: Option<Located<String>>,
    /// Default: `Update files`.
    message: Option<Text>,
    /// A login. Default: the author of the pull request, or else the viewer's user.
    author: Option<Located<String>>,
    /// Without it, a second after its parent, so that its SHA is always the same.
    #[serde(alias = "at", alias = "created")]
    date: Option<Located<When>>,
    /// What it changes.
    files: Files,
}

impl Shorthand for Commit {
    const KEY: &str = "message";
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Branch {
    /// A commit's `id`, a branch or a tag. Default: the default branch.
    from: Option<Located<String>>,
    /// One commit.
    files: Option<Located<Files>>,
    /// The message of that commit.
    message: Option<Text>,
    /// Further commits, after that of `files`.
    commits: Vec<CommitEntry>,
}

impl Shorthand for Branch {
    const KEY: &str = "from";
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tag {
    /// A commit's `id`, a branch or a tag. Default: the default branch.
    target: Option<Located<String>>,
    /// Makes it an annotated tag.
    message: Option<Text>,
}

impl Shorthand for Tag {
    const KEY: &str = "target";
}

/// Commits to add to a branch.
pub(super) struct Work<'a> {
    pub(super) files: Option<&'a Located<Files>>,
    /// The message of the commit that holds `files`.
    pub(super) message: &'a str,
    pub(super) commits: &'a [CommitEntry],
    /// Who wrote those that name no author.
    pub(super) author: Id,
}

/// A commit by the actor. No ref moves.
pub(crate) fn commit_files(
    tx: &mut Tx,
    repo: Id,
    parent: Option<Oid>,
    files: &Files,
    message: &str,
    place: &Place,
) -> Result<Oid> {
    if let (Some(history), Some(_)) = (&files.history, parent) {
        return Err(history.path.place.error("`git` works only in the `files` of a repository"));
    }
    let author = tx.signature(tx.me().at(place)?);
    let objects = tx.objects_mut(repo).at(place)?;
    let base = parent.map(|parent| objects.commit(parent)).transpose().at(place)?;
    let tree =
        files.apply(objects, base.map(|commit| commit.tree)).map_err(|error| error.at(place))?;
    let (parents, committer) = (parent.into_iter().collect(), author.clone());
    Ok(objects.write_commit(&ghsim_git::Commit {
        tree,
        parents,
        author,
        committer,
        message: message.into(),
    }))
}

pub(super) fn seed_default_branch(
    seeder: &mut Seeder,
    repo: Id,
    files: Option<&Located<Files>>,
    commits: &[CommitEntry],
) -> Result<()> {
    let stored = seeder.repo(repo)?;
    let (branch, readme) = (stored.settings.default_branch.clone(), format!("# {}\n", stored.name));
    let mut files = files
        .cloned()
        .or_else(|| commits.is_empty().then(|| Files::one("README.md", readme).into()));
    let place = files.as_ref().map(|files| files.place.clone()).unwrap_or_default();

    let mut start = None;
    if let Some(history) = files.as_mut().and_then(|files| files.history.take()) {
        let imported = history.import(seeder.tx.objects_mut(repo).at(&place)?)?;
        seeder.imported_workflows |= imported.has_workflows;
        for (name, target) in imported.refs {
            seeder.tx.update_ref(repo, &name, Some(target), false).at(&place)?;
        }
        start = Some(imported.head);
    }
    let message = if start.is_some() { "Update files" } else { "Initial commit" };
    let work = Work {
        files: files.as_ref().filter(|files| !files.is_empty()),
        message,
        commits,
        author: seeder.viewer,
    };
    seeder.grow(repo, &Located::new(branch, &place), start, &work).map(drop)
}

pub(super) fn seed_branch(
    seeder: &mut Seeder,
    repo: Id,
    name: &Located<String>,
    entry: &BranchEntry,
) -> Result<()> {
    let Joined(branch, results) = &entry.value;
    let stored = seeder.repo(repo)?;
    let start = match &branch.from {
        Some(revision) => Some(seeder.revision(repo, revision)?),
        None => stored.branch(name).or(stored.head()),
    };
    let message = branch.message.as_deref().map_or_else(|| format!("Update {name}"), String::from);
    let work = Work {
        files: branch.files.as_ref(),
        message: &message,
        commits: &branch.commits,
        author: seeder.viewer,
    };
    let Some(sha) = seeder.grow(repo, name, start, &work)? else {
        return Err(name
            .error("this branch has no commit")
            .with_hint("give it or the repository `files`"));
    };
    seeder.act(&None, seeder.now)?;
    results.seed(seeder, &Head { repo, sha, branch: name.value.clone(), pull: None })
}

#[derive(PartialEq)]
pub(super) enum Tags {
    /// Made early, so that branches and pull requests can start from them.
    OfKnownIds,
    All,
}

pub(super) fn seed_tags(
    seeder: &mut Seeder,
    repo: Id,
    tags: &Named<Short<Tag>>,
    which: Tags,
) -> Result<()> {
    for (name, tag) in tags {
        let head = Located::new("HEAD".into(), &name.place);
        let target = tag.target.as_ref().unwrap_or(&head);
        if which == Tags::OfKnownIds && seeder.commit_with_id(target).is_none() {
            continue;
        }
        let mut target = seeder.revision(repo, target)?;
        seeder.act(&None, seeder.now)?;
        if let Some(message) = &tag.message {
            seeder.date_commits_after(repo, &[target]);
            let (name, message) = (name.value.clone(), format!("{}\n", message.trim_end()));
            let tagger = Some(seeder.tx.signature(seeder.viewer));
            let annotated =
                ghsim_git::Tag { target, target_kind: Kind::Commit, name, tagger, message };
            target = seeder.tx.objects_mut(repo).at(&tag.place)?.write_tag(&annotated);
        }
        seeder.tx.update_ref(repo, &tag_ref(name), Some(target), true).at(&name.place)?;
    }
    Ok(())
}

impl Seeder {
    /// Adds the commits on top of `start`, moves the branch there, and returns its tip.
    pub(super) fn grow(
        &mut self,
        repo: Id,
        branch: &Located<String>,
        start: Option<Oid>,
        work: &Work,
    ) -> Result<Option<Oid>> {
        let (mut tip, at) = (start, self.now);
        let mut reported = Vec::new();
        if let Some(files) = work.files {
            self.tx.act_as(work.author, at);
            self.date_commits_after(repo, tip.as_slice());
            tip = Some(self.commit(repo, tip, files, work.message, &files.place)?);
        }
        for entry in work.commits {
            let Joined(commit, results) = &entry.value;
            let author =
                commit.author.as_ref().map_or(Ok(work.author), |login| self.account(login))?;
            let date = self.past(&commit.date)?;
            self.tx.act_as(author, date.unwrap_or(at));
            match date {
                Some(_) => self.tx.commit_date = None,
                None => self.date_commits_after(repo, tip.as_slice()),
            }
            let message = commit.message.as_deref().unwrap_or("Update files");
            let sha = self.commit(repo, tip, &commit.files, message, &entry.place)?;
            if let Some(id) = &commit.id
                && self.shas.insert(id.value.clone(), sha).is_some()
            {
                let error = id.error(format!("the id `{id}` is given to two commits"));
                return Err(error.with_hint("ids are shared by all repositories; under `each` or `repeat`, put a placeholder in it"));
            }
            reported.push((results, sha, author, self.tx.now));
            tip = Some(sha);
        }
        if tip.is_some() {
            self.tx.update_ref(repo, &branch_ref(branch), tip, true).at(&branch.place)?;
        }
        for (results, sha, author, at) in reported {
            self.tx.act_as(author, at);
            results.seed(self, &Head { repo, sha, branch: branch.value.clone(), pull: None })?;
        }
        Ok(tip)
    }

    fn commit(
        &mut self,
        repo: Id,
        parent: Option<Oid>,
        files: &Files,
        message: &str,
        place: &Place,
    ) -> Result<Oid> {
        self.imported_workflows |= files.imports_workflows;
        commit_files(&mut self.tx, repo, parent, files, message, place)
    }

    /// Dates what is committed next a second after the latest of `parents`, not by the clock.
    pub(super) fn date_commits_after(&mut self, repo: Id, parents: &[Oid]) {
        let date = |sha: &Oid| {
            Some(self.tx.world.objects(repo).ok()?.commit(*sha).ok()?.committer.seconds)
        };
        let next = parents
            .iter()
            .filter_map(date)
            .max()
            .map(|latest| Timestamp::from_second(latest.saturating_add(1)));
        self.tx.commit_date = Some(next.and_then(|date| date.ok()).unwrap_or(DAWN));
    }

    /// The commit that an `id`, a branch, a tag or a SHA names.
    pub(super) fn revision(&self, repo: Id, name: &Located<String>) -> Result<Oid> {
        let (world, stored) = (&self.tx.world, self.repo(repo)?);
        let by_id = self
            .commit_with_id(name)
            .and_then(|sha| world.resolve_commit(stored, &sha.to_string()));
        by_id.or_else(|| world.resolve_commit(stored, name)).ok_or_else(|| {
            let refs = ["refs/heads/", "refs/tags/"].into_iter();
            let refs = refs.flat_map(|prefix| {
                stored.refs_under(prefix).map(|(name, _)| &name[prefix.len()..])
            });
            let error = name.error(format!(
                "{} has no branch, tag or commit `{name}` at this point",
                stored.full_name
            ));
            error.with_hint(suggestion(name, refs.chain(self.shas.keys().map(String::as_str))))
        })
    }

    /// `name` is an id, or its placeholder: unfilled, or filled with the SHA of the round before.
    fn commit_with_id(&self, name: &str) -> Option<Oid> {
        let unfilled = Placeholders::names_in(name).find_map(|name| name.strip_prefix("sha."));
        let sha = name.parse().ok();
        let filled = || {
            self.earlier_shas
                .iter()
                .find(|(_, earlier)| Some(**earlier) == sha)
                .map(|(id, _)| id.as_str())
        };
        self.shas.get(unfilled.or_else(filled).unwrap_or(name)).copied()
    }
}
