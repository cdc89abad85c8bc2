//! Keeps pull requests in step with their branches.

use ghsim_git::Oid;

use super::{End, PullAction, PullHappening};
use crate::{
    Change, Id, Number, Result, Tx,
    issues::{Happening, IssueAction, IssueChange},
    lag::Work,
    repos::{RefChange, RefUpdate},
};

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    match change {
        Change::Ref(RefChange::Pushed(update)) => follow_push(tx, repo, update),
        Change::Issue(IssueChange { number, action: IssueAction::Closed })
            if tx.pull(repo, *number).is_ok() =>
        {
            let repo = tx.repo_mut(repo)?;
            repo.pulls.open.remove(number);
            repo.refs.remove(&format!("refs/pull/{number}/merge"));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn follow_push(tx: &mut Tx, pushed: Id, update: &RefUpdate) -> Result<()> {
    let is_pushed = |end: &End| end.repo == pushed && Some(&*end.branch) == update.branch();
    let network = tx.world.repo(pushed)?.network;
    let open = tx
        .world
        .repos
        .all()
        .filter(|repo| repo.network == network)
        .flat_map(|repo| repo.open_pulls());
    let touched: Vec<_> = open
        .filter(|pull| pull.merged.is_none() && (is_pushed(&pull.head) || is_pushed(&pull.base)))
        .map(|pull| (pull.base.repo, pull.number, is_pushed(&pull.head)))
        .collect();
    for (repo, number, is_head) in touched {
        match update.after {
            None => tx.mark_closed(repo, number, None, None)?,
            Some(after) if is_head => tx.move_head(repo, number, after, update.forced)?,
            Some(after) => tx.move_base(repo, number, after)?,
        }
    }
    Ok(())
}

impl Tx {
    fn move_head(&mut self, repo: Id, number: Number, after: Oid, forced: bool) -> Result<()> {
        let base = self.base_tip(repo, number)?;
        self.issue_mut(repo, number)?;
        let pull = self.pull_mut(repo, number)?;
        let before = std::mem::replace(&mut pull.head.sha, after);
        pull.base.sha = base;
        if forced {
            self.record(
                repo,
                number,
                Happening::Pull(PullHappening::HeadForcePushed { before, after }),
            )?;
        }
        self.refresh_pull(repo, number)?;
        self.emit_pull(repo, number, PullAction::Synchronized { before, after })
    }

    fn move_base(&mut self, repo: Id, number: Number, tip: Oid) -> Result<()> {
        // GitHub notices when someone merges with git and pushes the result.
        if self.world.objects(repo)?.is_ancestor(self.pull(repo, number)?.head.sha, tip)? {
            self.mark_merged(repo, number, tip)
        } else {
            self.refresh_pull(repo, number)
        }
    }

    pub(super) fn base_tip(&self, repo: Id, number: Number) -> Result<Oid> {
        let base = &self.pull(repo, number)?.base;
        Ok(self.world.repo(repo)?.branch(&base.branch).unwrap_or(base.sha))
    }

    /// Works out the merge base and the test merge, and points `refs/pull/N/*` at them.
    pub(super) fn refresh_pull(&mut self, repo: Id, number: Number) -> Result<()> {
        let (base, head) = (self.base_tip(repo, number)?, self.pull(repo, number)?.head.sha);
        let author = self.issue(repo, number)?.post.author;
        let objects = self.objects_mut(repo)?;
        let merge_base = objects.merge_base(base, head)?;
        let tree = objects.merge(base, head)?.tree();
        let commit = |tree| {
            self.commit_on_behalf(
                repo,
                author,
                tree,
                vec![base, head],
                format!("Merge {head} into {base}"),
            )
        };
        let test_merge = tree.map(commit).transpose()?;

        let pull = self.pull_mut(repo, number)?;
        pull.merge_base = merge_base.unwrap_or(pull.merge_base);
        pull.test_merge = test_merge;
        let id = pull.id;
        let refs = &mut self.repo_mut(repo)?.refs;
        refs.insert(format!("refs/pull/{number}/head"), head);
        match test_merge {
            Some(commit) => refs.insert(format!("refs/pull/{number}/merge"), commit),
            None => refs.remove(&format!("refs/pull/{number}/merge")),
        };
        self.start_work(Work::Mergeable(id));
        Ok(())
    }
}
