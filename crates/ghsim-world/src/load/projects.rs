//! `projects`.

use ghsim_core::Id;
use ghsim_core::identity::OrgRole;
use ghsim_core::projects::{
    CellValue, FieldDefinition, FieldKind, FieldOption, ProjectEdit, ProjectField, ProjectRole,
    Span,
};
use ghsim_yaml::{Located, Place, Result, Short, Shorthand, suggestion};
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Project {
    title: String,
    /// A user or an organization. Default: the owner of the first repository.
    owner: Option<Located<String>>,
    /// The short description.
    description: Option<String>,
    /// The long description, in Markdown.
    readme: Option<Text>,
    /// Whether anyone may read it. Default: false.
    public: Option<bool>,
    closed: Option<bool>,
    /// Whether it is marked as a template.
    #[serde(default)]
    template: bool,
    /// The repositories that it is linked to.
    #[serde(default)]
    repos: Vec<Located<String>>,
    /// Roles by user, or by team as `org/team`.
    #[serde(default)]
    collaborators: Named<ProjectRole>,
    /// Beside GitHub's own. `Status` gets these options in place of Todo, In Progress and Done.
    #[serde(default)]
    fields: Vec<Short<Field>>,
    /// Its issues, pull requests and drafts, in order.
    #[serde(default)]
    items: Vec<Short<Item>>,
}

impl Shorthand for Project {
    const KEY: &str = "title";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ProjectField")]
struct Field {
    name: String,
    /// Default: single_select with `options`, iteration with `iterations`, else text.
    #[serde(rename = "type")]
    kind: Option<Kind>,
    /// The choices of a select field.
    #[serde(default)]
    options: Vec<String>,
    /// Their titles. One follows the other.
    #[serde(default)]
    iterations: Vec<String>,
    /// When the first iteration starts. Default: today.
    start: Option<When>,
    /// The length of an iteration. Default: 14.
    days: Option<u16>,
}

impl Shorthand for Field {
    const KEY: &str = "name";
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ProjectFieldType")]
enum Kind {
    Text,
    Number,
    Date,
    SingleSelect,
    MultiSelect,
    Iteration,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ProjectItem")]
struct Item {
    /// An issue or pull request, as `owner/name#number`.
    #[serde(alias = "pull")]
    issue: Option<Located<String>>,
    /// The title of a draft, in place of `issue`.
    draft: Option<String>,
    /// Of a draft.
    body: Option<Text>,
    /// Values by field. An option or iteration is given by its name.
    fields: Named<Vec<Located<String>>>,
    /// Whether it is in the project's archive.
    archived: bool,
}

impl Shorthand for Item {
    const KEY: &str = "issue";
}

impl Project {
    pub(super) fn seed(&self, seeder: &mut Seeder, place: &Place) -> Result<()> {
        let first = seeder.tx.world.repos.all().next().map_or(seeder.viewer, |repo| repo.owner);
        let owner = self.owner.as_ref().map_or(Ok(first), |login| seeder.owner(login))?;
        // Its creator is its admin, so another user's project is not the viewer's doing.
        let mut members = seeder.tx.world.account(owner).members.iter();
        let creator =
            members.find(|(_, role)| **role == OrgRole::Admin).map_or(owner, |(user, _)| *user);
        seeder.tx.act_as(creator, seeder.now);

        let id = seeder.tx.create_project(owner, &self.title).at(place)?;
        for repo in &self.repos {
            seeder.tx.link_project(id, seeder.repo_named(repo)?.id, true).at(&repo.place)?;
        }
        for (name, role) in &self.collaborators {
            let holder = if name.contains('/') {
                seeder.team(owner, name)?
            } else {
                seeder.grantee(name)?
            };
            seeder.tx.share_project(id, holder, *role).at(&name.place)?;
        }
        self.fields.iter().try_for_each(|field| field.seed(seeder, id, &field.place))?;
        self.items.iter().try_for_each(|item| item.seed(seeder, id, &item.place))?;
        if self.template {
            seeder.tx.mark_template(id, true).at(place)?;
        }
        let edit = ProjectEdit {
            title: None,
            description: self.description.clone(),
            readme: self.readme.as_deref().map(String::from),
            public: self.public,
            closed: self.closed,
        };
        seeder.tx.edit_project(id, edit).at(place)
    }
}

impl Field {
    fn seed(&self, seeder: &mut Seeder, project: Id, place: &Place) -> Result<()> {
        let kind = match self.kind {
            Some(Kind::Number) => FieldKind::Number,
            Some(Kind::Date) => FieldKind::Date,
            Some(Kind::MultiSelect) => FieldKind::MultiSelect,
            Some(Kind::SingleSelect) => FieldKind::SingleSelect,
            Some(Kind::Iteration) => FieldKind::Iteration,
            None if !self.options.is_empty() => FieldKind::SingleSelect,
            None if !self.iterations.is_empty() => FieldKind::Iteration,
            Some(Kind::Text) | None => FieldKind::Text,
        };
        let is_iteration = kind == FieldKind::Iteration;
        let has_cadence =
            !self.iterations.is_empty() || self.start.is_some() || self.days.is_some();
        if !(self.options.is_empty() || (kind.has_options() && !is_iteration))
            || (has_cadence && !is_iteration)
        {
            return Err(place.error(
                "only a select field has `options`, and only an iteration field `iterations`, `start` and `days`",
            ));
        }
        let known = seeder.tx.world.project(project).at(place)?.field_named(&self.name).cloned();
        let start = self.start.map_or(seeder.now, |start| seeder.time(start));
        let start = Offset::UTC.to_datetime(seeder.tx.world.clock.report(start)).date();
        let cadence = Span { start, days: self.days.unwrap_or(14) };
        let spans = std::iter::successors(Some(cadence), |last| {
            Some(Span { start: last.end(), ..cadence })
        });
        let iteration =
            |(title, span)| FieldOption { span: Some(span), ..FieldOption::named(title) };
        let option = |name: &String| {
            let kept = known.as_ref().and_then(|field| field.option_named(name));
            FieldOption {
                name: name.clone(),
                ..kept.cloned().unwrap_or_else(|| FieldOption::named(name))
            }
        };
        let iterations = self.iterations.iter().zip(spans).map(iteration);
        let definition = FieldDefinition {
            name: Some(self.name.clone()),
            options: Some(self.options.iter().map(option).chain(iterations).collect()),
            cadence: is_iteration.then_some(cadence),
        };
        match known.filter(ProjectField::is_status) {
            Some(status) => {
                let edit = FieldDefinition { name: None, ..definition };
                seeder.tx.edit_project_field(project, status.id, edit).at(place)
            }
            None => seeder.tx.create_project_field(project, kind, definition).map(drop).at(place),
        }
    }
}

impl Item {
    fn seed(&self, seeder: &mut Seeder, project: Id, place: &Place) -> Result<()> {
        let id = match (&self.issue, &self.draft, self.body.as_deref()) {
            (Some(name), None, None) => {
                let found = seeder.tx.world.repos.all().next().filter(|_| name.contains('/'));
                let issue = found.and_then(|any| seeder.tx.world.issue_named_by(any.id, name));
                let missing = || {
                    name.error(format!("there is no issue `{name}`"))
                        .with_hint("write `owner/name#number`")
                };
                let issue = issue.ok_or_else(missing)?;
                // So that the issue stays as old as it was written.
                seeder.tx.now = seeder.tx.issue(issue.repo, issue.number).at(place)?.post.updated;
                seeder.tx.add_to_project(project, issue)
            }
            (None, Some(title), body) => {
                seeder.tx.now = seeder.now;
                seeder.tx.add_draft(project, title, body.unwrap_or_default(), Vec::new())
            }
            _ => {
                return Err(
                    place.error("an item has either an `issue`, or a `draft` and its `body`")
                );
            }
        };
        let id = id.at(place)?;
        for (name, texts) in &self.fields {
            let stored = seeder.tx.world.project(project).at(place)?;
            let field = stored.field_named(name).ok_or_else(|| {
                let known = stored.fields.iter().map(|field| field.name.as_str());
                name.error(format!("unknown field `{name}`")).with_hint(suggestion(name, known))
            })?;
            let (field, value) = (field.id, value(field, texts, &name.place)?);
            seeder.tx.set_cell(project, id, field, Some(value)).at(&name.place)?;
        }
        seeder.tx.archive_item(project, id, self.archived).at(place)
    }
}

fn value(field: &ProjectField, texts: &[Located<String>], place: &Place) -> Result<CellValue> {
    let option = |name: &Located<String>| {
        field.option_named(name).map(|own| own.id.clone()).ok_or_else(|| {
            let known = field.options.iter().map(|own| own.name.as_str());
            name.error(format!("`{}` has no `{name}`", field.name))
                .with_hint(suggestion(name, known))
        })
    };
    match (field.kind, texts) {
        (FieldKind::MultiSelect, _) | (FieldKind::SingleSelect | FieldKind::Iteration, [_]) => {
            texts.iter().map(option).collect::<Result<_>>().map(CellValue::Options)
        }
        (FieldKind::Number, [text]) => text
            .parse()
            .map(CellValue::Number)
            .map_err(|_| text.error(format!("`{text}` is not a number"))),
        (FieldKind::Date, [text]) => {
            let refusal = |_| text.error(format!("`{text}` is not a date such as 2026-10-07"));
            text.parse().map(CellValue::Date).map_err(refusal)
        }
        (_, [text]) => Ok(CellValue::Text(text.value.clone())),
        _ => Err(place.error(format!("`{}` takes one value", field.name))),
    }
}
