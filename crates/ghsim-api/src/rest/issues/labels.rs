use std::collections::BTreeSet;

use ghsim_core::{
    Error, ErrorKind, Result,
    issues::{Choice, IssueRef, Label, LabelEdit},
};

use serde::Deserialize;

use super::{
    address, addressed,
    bodies::{self, Named},
};
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let mut labels: Vec<_> = repo.issues.labels.values().collect();
    labels.sort_by_cached_key(|label| label.name.to_lowercase());
    call.list(labels, |out, label| views::label(out, repo, label))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, label) = (call.repo()?, named_label(call)?);
    call.ok(|out| views::label(out, repo, label))
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        name: Option<String>,
        color: Option<String>,
        description: Option<String>,
    }
    let Body { name, color, description } = call.body()?;
    let id = call.tx.create_label(call.repo()?.id, LabelEdit { name, color, description })?;
    let (repo, label) = (call.repo()?, call.repo()?.label(id)?);
    call.created(|out| views::label(out, repo, label))
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        new_name: Option<String>,
        archived: Option<bool>,
        color: Option<String>,
        description: Option<String>,
    }
    let Body { new_name: name, color, description, archived } = call.body()?;
    let id = named_label(call)?.id;
    call.tx.update_label(call.repo()?.id, id, LabelEdit { name, color, description }, archived)?;
    let (repo, label) = (call.repo()?, call.repo()?.label(id)?);
    call.ok(|out| views::label(out, repo, label))
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_label(call.repo()?.id, named_label(call)?.id)?;
    Ok(no_content())
}

pub(super) fn list_on_issue(call: &mut Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    call.list(repo.labels_on(issue), |out, label| views::label(out, repo, label))
}

pub(super) fn list_for_milestone(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let milestone = Some(repo.milestone(call.parsed("milestone_number")?)?.number);
    let members = repo.issues.by_number.values().filter(|issue| issue.milestone == milestone);
    let used: BTreeSet<_> = members.flat_map(|issue| &issue.labels).collect();
    let labels = used.into_iter().filter_map(|id| repo.issues.labels.get(id));
    call.list(labels, |out, label| views::label(out, repo, label))
}

pub(super) fn add(call: &mut Call) -> Reply {
    let IssueRef { repo, number } = address(call)?;
    call.tx.choose_labels(repo, number, &sent_labels(call)?)?;
    all_on_issue(call)
}

pub(super) fn set(call: &mut Call) -> Reply {
    let IssueRef { repo, number } = address(call)?;
    call.tx.set_labels(repo, number, &sent_labels(call)?)?;
    all_on_issue(call)
}

pub(super) fn remove(call: &mut Call) -> Reply {
    let IssueRef { repo, number } = address(call)?;
    let missing = || Error::new(ErrorKind::NotFound, "Label does not exist");
    let label = named_label(call).map_err(|_| missing())?.id;
    if !call.tx.remove_label(repo, number, label)? {
        return Err(missing());
    }
    all_on_issue(call)
}

pub(super) fn remove_all(call: &mut Call) -> Reply {
    let IssueRef { repo, number } = address(call)?;
    call.tx.set_labels(repo, number, &[])?;
    Ok(no_content())
}

fn sent_labels(call: &Call) -> Result<Vec<Choice<String>>> {
    #[derive(Deserialize)]
    struct Body {
        #[serde(default)]
        labels: Vec<Named>,
    }
    Ok(bodies::names(if call.body.is_array() { call.body()? } else { call.body::<Body>()?.labels }))
}

/// The answer to a change is not paged.
fn all_on_issue(call: &Call) -> Reply {
    let (repo, issue) = addressed(call)?;
    call.whole_list(repo.labels_on(issue), |out, label| views::label(out, repo, label))
}

fn named_label<'c>(call: &'c Call) -> Result<&'c Label> {
    call.repo()?.label_named(call.param("name")).ok_or_else(Error::not_found)
}
