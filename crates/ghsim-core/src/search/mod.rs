//! Search. One parser reads every kind of query, and each kind of result says what its qualifiers mean.

mod code;
mod commits;
mod discussions;
mod filter;
mod issues;
mod pulls;
mod query;
mod repos;
mod users;
mod values;

pub use code::FoundFile;
pub use commits::FoundCommit;
pub use discussions::FoundDiscussion;
pub use issues::FoundIssue;
pub use query::{Query, Syntax};
pub use values::{Words, split_sign, time_range};
pub(crate) use values::{satisfies, sign_admits, split_outside_quotes};

use crate::{
    Change, Id, Result, Tx,
    issues::{IssueAction, IssueChange},
    lag::Work,
};

/// No search gives more results, whatever it counts.
pub const MAX_RESULTS: usize = 1000;

/// The index hears late of a new issue.
pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    if let Change::Issue(IssueChange { number, action: IssueAction::Opened }) = change {
        tx.start_work(Work::Search(tx.issue(repo, *number)?.post.id));
    }
    Ok(())
}
