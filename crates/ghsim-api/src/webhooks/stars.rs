use ghsim_core::{Event, personal::PersonalChange};

use super::Webhook;
use crate::json::Null;

/// A new star has two names. Workflows know only the older one, so that comes first.
pub(super) fn of<'e>(event: &'e Event, change: &PersonalChange) -> Vec<Webhook<'e>> {
    match change {
        PersonalChange::Starred => vec![
            Webhook::new("watch", "started"),
            Webhook::new("star", "created").with(move |out| out.put("starred_at", event.at)),
        ],
        PersonalChange::Unstarred => {
            vec![Webhook::new("star", "deleted").with(|out| out.put("starred_at", Null))]
        }
        PersonalChange::Gist { .. }
        | PersonalChange::Key { .. }
        | PersonalChange::NotificationsRead => Vec::new(),
    }
}
