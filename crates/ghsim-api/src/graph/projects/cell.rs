//! The members of `ProjectV2ItemFieldValue`.

use ghsim_core::{
    Id, Time,
    issues::Issue,
    projects::{CellValue, FieldKind, Item, Project, ProjectField},
    pulls::Reviewer,
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};

use super::field::{option, with_option};
use crate::{
    graph::{Graph, Node, Result},
    node_id::Kind,
};

/// A value that is the issue's own, or a draft's assignees.
#[derive(Clone, Copy)]
struct ShownNode<'w> {
    graph: Graph<'w>,
    project: &'w Project,
    item: &'w Item,
    column: &'w ProjectField,
    issue: Option<(&'w Repo, &'w Issue)>,
    type_name: &'static str,
}

impl<'w> Graph<'w> {
    /// A title has the id of its item.
    pub(super) fn cell_with_id(self, project: &'w Project, id: Id) -> Option<Value<'w>> {
        let (item, column) = match project.item(id) {
            Ok(item) => (item, project.fields.iter().find(|own| own.kind == FieldKind::Title)?),
            Err(_) => project.items().find_map(|item| {
                let (column, _) = item.cells.iter().find(|(_, cell)| cell.id == id)?;
                Some((item, project.field(*column).ok()?))
            })?,
        };
        self.cell(project, item, column)
    }

    /// `None` where it is empty, or the caller may not read the item's issue.
    pub(super) fn cell(
        self,
        project: &'w Project,
        item: &'w Item,
        column: &'w ProjectField,
    ) -> Option<Value<'w>> {
        let issue = match item.issue() {
            Some(at) => Some(self.tx.readable_issue(at)?),
            None => None,
        };
        let record = |name, (id, creator, created, updated): (Id, Id, Time, Time)| {
            Record::new(name)
                .with("id", Kind::ProjectValue.id_in(project.id, id))
                .with("databaseId", id)
                .with("creator", self.account(creator))
                .with("createdAt", self.time(created))
                .with("updatedAt", self.time(updated))
                .with("field", self.project_field(project, column))
                .with("item", self.project_item(project, item))
        };
        if column.kind == FieldKind::Title {
            let start = record(
                "ProjectV2ItemFieldTextValue",
                (item.id, item.creator, item.created, item.updated),
            );
            return Some(start.with("text", item.title(self.world())).into());
        } else if !column.kind.is_custom() {
            return ShownNode { graph: self, project, item, column, issue, type_name: "" }
                .if_filled();
        }

        let cell = item.cells.get(&column.id)?;
        let record = |name| record(name, (cell.id, cell.creator, cell.created, cell.updated));
        let options = cell.value.options(column);
        let record = match (&cell.value, column.kind) {
            (CellValue::Text(text), _) => record("ProjectV2ItemFieldTextValue").with("text", text),
            (CellValue::Number(own), _) => {
                record("ProjectV2ItemFieldNumberValue").with("number", *own)
            }
            (CellValue::Date(own), _) => {
                record("ProjectV2ItemFieldDateValue").with("date", own.to_string())
            }
            (_, FieldKind::MultiSelect) => record("ProjectV2ItemFieldMultiSelectValue")
                .with("value", cell.value.texts(column).join(", "))
                .with("options", Value::list(options.into_iter().map(|own| option(column, own)))),
            (_, FieldKind::Iteration) => {
                let own = *options.first()?;
                with_option(record("ProjectV2ItemFieldIterationValue"), own)
                    .with("iterationId", &own.id)
            }
            _ => {
                let own = *options.first()?;
                with_option(record("ProjectV2ItemFieldSingleSelectValue"), own)
                    .with("optionId", &own.id)
            }
        };
        Some(record.into())
    }
}

impl<'w> ShownNode<'w> {
    fn if_filled(self) -> Option<Value<'w>> {
        let (type_name, is_filled) = match (self.column.kind, self.issue) {
            (FieldKind::Assignees, _) => {
                ("ProjectV2ItemFieldUserValue", !self.item.assignees(self.graph.world()).is_empty())
            }
            (FieldKind::Repository, Some(_)) => ("ProjectV2ItemFieldRepositoryValue", true),
            (FieldKind::Labels, Some((_, issue))) => {
                ("ProjectV2ItemFieldLabelValue", !issue.labels.is_empty())
            }
            (FieldKind::Milestone, Some((_, issue))) => {
                ("ProjectV2ItemFieldMilestoneValue", issue.milestone.is_some())
            }
            (FieldKind::LinkedPullRequests, Some((repo, issue))) => (
                "ProjectV2ItemFieldPullRequestValue",
                !self.graph.tx.pulls_closing(repo, issue).is_empty(),
            ),
            (FieldKind::Reviewers, _) => {
                ("ProjectV2ItemFieldReviewerValue", !self.reviewers().is_empty())
            }
            _ => return None,
        };
        is_filled.then(|| Self { type_name, ..self }.value())
    }

    /// Who was asked, and who has reviewed.
    fn reviewers(self) -> Vec<Reviewer> {
        let Some(pull) = self.issue.and_then(|(repo, issue)| repo.pull(issue.number).ok()) else {
            return Vec::new();
        };
        let mut all: Vec<_> = pull.requested.iter().map(|request| request.reviewer).collect();
        let reviewed = pull.opinions().into_iter().map(|review| Reviewer::User(review.post.author));
        all.extend(
            reviewed.filter(|own| pull.requested.iter().all(|asked| asked.reviewer != *own)),
        );
        all
    }
}

impl<'w> Node<'w> for ShownNode<'w> {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, project, item, column, issue, .. } = *self;
        Ok(match (field.name(), issue) {
            ("field", _) => graph.project_field(project, column),
            ("users", _) => {
                field.connection(item.assignees(graph.world()), |user| graph.user(*user))?
            }
            ("reviewers", _) => field.connection(self.reviewers(), |reviewer| match reviewer {
                Reviewer::User(user) => graph.account(user),
                Reviewer::Team(team) => graph.team(team),
            })?,
            ("repository", Some((repo, _))) => graph.repository(repo),
            ("labels", Some((repo, issue))) => graph.labels(repo, repo.labels_on(issue), field)?,
            ("milestone", Some((repo, issue))) => {
                repo.milestone_of(issue).map(|own| graph.milestone(repo, own)).into()
            }
            ("pullRequests", Some((repo, issue))) => {
                graph.ordered_issues(graph.tx.pulls_closing(repo, issue), field)?
            }
            _ => field.unsupported()?,
        })
    }
}
