//! What becomes of an item when something happens to its issue.

use super::{CellValue, Content, Project};
use crate::{
    Change, Id, Result, Tx,
    issues::{IssueAction, IssueChange, IssueRef},
    repos::RepoChange,
};

pub(crate) fn follow(tx: &mut Tx, repo: Id, change: &Change) -> Result<()> {
    let projects = tx.world.projects.by_id.clone();
    for project in projects.values() {
        match change {
            Change::Issue(IssueChange { number, action }) => {
                if let Some(item) = project.item_of(IssueRef { repo, number: *number }) {
                    follow_issue(tx, project, item.id, action)?;
                }
            }
            Change::Repo(RepoChange::Deleted) => {
                for item in project.by_issue.get(&repo).into_iter().flat_map(|own| own.values()) {
                    tx.delete_item(project.id, *item)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn follow_issue(tx: &mut Tx, project: &Project, item: Id, action: &IssueAction) -> Result<()> {
    match action {
        // The two workflows that a new project has on.
        IssueAction::Closed if project.item(item)?.archived.is_none() => {
            let status = project.fields.iter().find(|field| field.is_status());
            let done = status.and_then(|field| Some((field.id, field.option_named("Done")?)));
            done.map_or(Ok(()), |(field, done)| {
                let value = CellValue::Options(vec![done.id.clone()]);
                tx.store_cell(project.id, item, field, Some(value), true)
            })
        }
        IssueAction::Deleted(_) => tx.delete_item(project.id, item),
        IssueAction::Transferred { to, .. } => {
            let content = Content::of_issue(&tx.world, *to)?;
            tx.project_mut(project.id)?.set_content(item, content);
            Ok(())
        }
        _ => Ok(()),
    }
}
