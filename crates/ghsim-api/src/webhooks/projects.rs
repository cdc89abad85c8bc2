use ghsim_core::{
    Event,
    identity::AccountKind,
    projects::{
        CellValue, FieldKind, Item, ItemAction, Project, ProjectAction, ProjectChange, ProjectField,
    },
};

use super::Webhook;
use crate::{
    json::{Json, Null, Scalar},
    node_id::{Kind, NodeId},
    views,
};

/// Only an organization's projects have webhooks.
pub(super) fn of<'e>(event: &'e Event, change: &'e ProjectChange) -> Option<Webhook<'e>> {
    let ((name, action), project) = (change.name(), &*change.project);
    if event.world.account(project.owner).kind != AccountKind::Organization {
        return None;
    }
    let own = |is_deleted: bool| {
        Webhook::new(name, action).with_object("projects_v2", move |out| {
            views::projects_v2(out, project);
            out.put("deleted_at", is_deleted.then_some(event.at));
            out.object_or_null("deleted_by", is_deleted.then_some(event.actor), views::simple_user);
        })
    };
    Some(match &change.action {
        ProjectAction::Created | ProjectAction::Closed | ProjectAction::Reopened => own(false),
        ProjectAction::Deleted => own(true),
        ProjectAction::Edited { before } => own(false).with_object("changes", move |out| {
            changed(out, "title", &before.title, &project.title);
            changed(out, "description", &before.readme, &project.readme);
            changed(out, "short_description", &before.description, &project.description);
            changed(out, "public", before.public, project.public);
        }),
        ProjectAction::Item { item, action: what } => {
            let webhook = Webhook::new(name, action).with_object("projects_v2_item", move |out| {
                views::projects_v2_item(out, project, item)
            });
            match what {
                ItemAction::Created | ItemAction::Deleted => webhook,
                _ => webhook
                    .with_object("changes", move |out| item_changes(out, project, item, what)),
            }
        }
        ProjectAction::Field { .. }
        | ProjectAction::Linked { .. }
        | ProjectAction::Marked
        | ProjectAction::Shared => return None,
    })
}

fn item_changes(out: &mut Json, project: &Project, item: &Item, action: &ItemAction) {
    let of_field = |out: &mut Json, field: &ProjectField, values: &dyn Fn(&mut Json)| {
        out.object("field_value", |out| {
            out.put("field_node_id", NodeId::of_project_field(project, field));
            out.put("field_type", <&str>::from(field.kind));
            out.put("field_name", &field.name);
            out.put("project_number", project.number);
            values(out);
        })
    };
    match (action, item.draft()) {
        (ItemAction::Edited { field, before }, _) => {
            let Ok(field) = project.field(*field) else { return };
            of_field(out, field, &|out| {
                value(out, "from", field, before.as_ref());
                value(out, "to", field, item.value(field));
            });
        }
        (ItemAction::DraftEdited { before }, Some(now)) if before.body != now.body => {
            changed(out, "body", &before.body, &now.body)
        }
        (ItemAction::DraftEdited { before }, Some(now)) => {
            let kind =
                if before.title == now.title { FieldKind::Assignees } else { FieldKind::Title };
            let field = project.fields.iter().find(|field| field.kind == kind);
            field.into_iter().for_each(|field| of_field(out, field, &|_| {}));
        }
        (ItemAction::Converted, _) => changed(out, "content_type", "DraftIssue", "Issue"),
        (ItemAction::Archived, _) => changed(out, "archived_at", None, item.archived),
        (ItemAction::Restored(archived), _) => changed(out, "archived_at", Some(*archived), None),
        (ItemAction::Reordered { was_after }, _) => {
            let [from, to] = [*was_after, project.item_before(item.id)]
                .map(|other| other.map(|id| Kind::ProjectItem.id_in(project.id, id)));
            changed(out, "previous_projects_v2_item_node_id", from, to);
        }
        _ => {}
    }
}

fn value(out: &mut Json, key: &'static str, field: &ProjectField, value: Option<&CellValue>) {
    let Some(value) = value else { return out.put(key, Null) };
    match (value, &value.options(field)[..]) {
        (CellValue::Number(number), _) if number.fract() == 0.0 => out.put(key, *number as i64),
        (CellValue::Number(number), _) => out.put(key, number),
        (CellValue::Date(date), _) => out.put(key, format_args!("{date}T00:00:00+00:00")),
        (_, [option]) if field.kind != FieldKind::MultiSelect => out.object(key, |out| {
            out.put("id", &option.id);
            if let Some(span) = option.span {
                out.put("title", &option.name);
                out.put("start_date", format_args!("{}", span.start));
                out.put("duration", u32::from(span.days));
            } else {
                out.put("name", &option.name);
                out.put("color", <&str>::from(option.color).to_uppercase());
                out.put("description", &option.description);
            }
        }),
        _ => out.put(key, value.texts(field).join(", ")),
    }
}

/// An entry of `changes`, which here has both values.
fn changed<T: Scalar + PartialEq>(out: &mut Json, key: &'static str, from: T, to: T) {
    if from != to {
        out.object(key, |out| {
            out.put("from", from);
            out.put("to", to);
        });
    }
}
