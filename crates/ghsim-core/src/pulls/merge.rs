use ghsim_git::{Commit, Oid};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::PullHappening;
use crate::{
    Error, ErrorKind, Id, Number, Result, Tx,
    identity::{Permission, Role},
    issues::Happening,
    repos::{CommitMessage, CommitTitle, branch_ref},
};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum MergeMethod {
    #[default]
    Merge,
    Squash,
    Rebase,
}

#[derive(Clone, Debug, Default)]
pub struct MergeRequest {
    pub method: MergeMethod,
    pub title: Option<String>,
    pub message: Option<String>,
    pub expected_head: Option<Oid>,
}

fn not_allowed(message: &str) -> Error {
    Error::new(ErrorKind::NotAllowed, message)
}

impl Tx {
    /// Returns the new tip of the base.
    pub fn merge_pull(&mut self, repo: Id, number: Number, request: MergeRequest) -> Result<Oid> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let pull = self.pull(repo, number)?.clone();
        let issue = self.issue(repo, number)?;
        let (merger, author) = (self.me()?, issue.post.author);
        let test_merge = pull.test_merge.filter(|_| issue.is_open());
        let test_merge = test_merge.ok_or_else(|| not_allowed("Pull Request is not mergeable"))?;
        if request.expected_head.is_some_and(|expected| expected != pull.head.sha) {
            return Err(Error::new(
                ErrorKind::Conflict,
                "Head branch was modified. Review and try the merge again.",
            ));
        }
        if pull.draft {
            return Err(not_allowed("Pull Request is still a draft"));
        }

        let base = self.base_tip(repo, number)?;
        let tree = self.world.objects(repo)?.commit(test_merge)?.tree;
        let message = self.merge_message(repo, number, &request)?;
        let tip = match request.method {
            MergeMethod::Merge => {
                self.commit_on_behalf(repo, merger, tree, vec![base, pull.head.sha], message)?
            }
            MergeMethod::Squash => {
                self.commit_on_behalf(repo, author, tree, vec![base], message)?
            }
            MergeMethod::Rebase => self.rebase(repo, number, base)?,
        };
        self.pull_mut(repo, number)?.base.sha = base;
        self.mark_merged(repo, number, tip)?;
        self.in_consequence(merger, |tx| {
            tx.update_ref(repo, &branch_ref(&pull.base.branch), Some(tip), false)
        })?;
        Ok(tip)
    }

    pub(super) fn mark_merged(&mut self, repo: Id, number: Number, commit: Oid) -> Result<()> {
        self.pull_mut(repo, number)?.merged = Some(commit);
        let author = self.issue(repo, number)?.post.author;
        self.repo_mut(repo)?.pulls.contributors.insert(author);
        self.record(repo, number, Happening::Pull(PullHappening::Merged { commit }))?;
        self.mark_closed(repo, number, None, None)
    }

    /// Unlike git, GitHub always makes new commits, even where it could fast-forward.
    fn rebase(&mut self, repo: Id, number: Number, mut tip: Oid) -> Result<Oid> {
        let committer = self.signature(self.me()?);
        let commits = self.pull(repo, number)?.commits(self.world.objects(repo)?)?;
        let objects = self.objects_mut(repo)?;
        for (oid, commit) in commits.into_iter().filter(|(_, commit)| commit.parents.len() == 1) {
            let tree = objects
                .cherry_pick(oid, tip)?
                .tree()
                .ok_or_else(|| not_allowed("This branch can't be rebased"))?;
            if tree != objects.commit(tip)?.tree {
                tip = objects.write_commit(&Commit {
                    tree,
                    parents: vec![tip],
                    committer: committer.clone(),
                    ..commit
                });
            }
        }
        Ok(tip)
    }

    fn merge_message(&self, repo: Id, number: Number, request: &MergeRequest) -> Result<String> {
        let (settings, issue, pull) =
            (&self.world.repo(repo)?.settings, self.issue(repo, number)?, self.pull(repo, number)?);
        let (title_style, body_style) = match request.method {
            MergeMethod::Squash => {
                (settings.squash_merge_commit_title, settings.squash_merge_commit_message)
            }
            _ => (settings.merge_commit_title, settings.merge_commit_message),
        };
        let commits = pull.commits(self.world.objects(repo)?)?;
        let title = match (title_style, &commits[..]) {
            (CommitTitle::MergeMessage, _) => {
                let owner = &self.world.account(self.world.repo(pull.head.repo)?.owner).login;
                format!("Merge pull request #{number} from {owner}/{}", pull.head.branch)
            }
            (CommitTitle::CommitOrPrTitle, [(_, only)]) => {
                format!("{} (#{number})", only.headline())
            }
            _ => format!("{} (#{number})", issue.title),
        };
        let body = match (body_style, &commits[..]) {
            (CommitMessage::Blank, _) => String::new(),
            (CommitMessage::PrTitle, _) => issue.title.clone(),
            (CommitMessage::PrBody, _) => issue.post.body.clone(),
            (CommitMessage::CommitMessages, [(_, only)]) => only.body().to_owned(),
            (CommitMessage::CommitMessages, all) => all
                .iter()
                .map(|(_, commit)| format!("* {}", commit.message.trim()))
                .collect::<Vec<_>>()
                .join("\n\n"),
        };
        let (title, body) =
            (request.title.as_ref().unwrap_or(&title), request.message.as_ref().unwrap_or(&body));
        Ok(format!("{title}\n\n{body}").trim_end().to_owned())
    }
}
