//! Closes each open issue that repeats the title of an older one.

use std::collections::HashMap;

use octocrab::models::IssueState;
use octocrab::models::issues::IssueStateReason;
use octocrab::params::Direction;
use octocrab::{Octocrab, Result};

/// Gives the numbers of the issues that were closed.
pub async fn close_duplicates(github: &Octocrab, owner: &str, repo: &str) -> Result<Vec<u64>> {
    let issues = github.issues(owner, repo);
    let first_page = issues.list().direction(Direction::Ascending).per_page(100).send().await?;
    let (mut originals, mut closed) = (HashMap::new(), Vec::new());
    for issue in github.all_pages(first_page).await? {
        if issue.pull_request.is_some() {
            continue;
        }
        let original = *originals.entry(issue.title.to_lowercase()).or_insert(issue.number);
        if original != issue.number {
            issues.create_comment(issue.number, format!("This repeats #{original}.")).await?;
            let update = issues.update(issue.number).state(IssueState::Closed);
            update.state_reason(IssueStateReason::NotPlanned).send().await?;
            closed.push(issue.number);
        }
    }
    Ok(closed)
}
