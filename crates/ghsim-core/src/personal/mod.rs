//! What belongs to a user and to no repository: gists, keys, stars and notifications.

mod feed;
mod gists;
mod keys;
mod notifications;
mod openpgp;
mod stars;

use serde::{Deserialize, Serialize};

pub use feed::{Deed, FeedEntry};
pub use gists::{Gist, GistFile, GistFileEdit};
pub use keys::{Key, KeyKind};
pub use notifications::Notification;
pub use openpgp::{PgpKey, PgpPart};
pub use stars::Star;

use crate::{Effect, Event, Id, Table, Time};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Personal {
    pub gists: Table<Id, Gist>,
    pub keys: Table<Id, Key>,
    /// By repository, oldest first.
    stars: Table<Id, Vec<Star>>,
    /// By user, and then by the id of an issue: until when its notification was read.
    read: Table<Id, imbl::OrdMap<Id, Time>>,
}

/// GitHub sends webhooks only for stars. The other events name the user in place of a repository.
#[derive(Clone, Debug)]
pub enum PersonalChange {
    Gist { action: &'static str, gist: Box<Gist> },
    Key { action: &'static str, kind: KeyKind, title: String },
    Starred,
    Unstarred,
    NotificationsRead,
}

impl PersonalChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        match self {
            Self::Gist { action, gist } => {
                let files = gist.files().map(|file| (file.name, file.text.into_owned().into()));
                Effect::new(format!("gist.{action}"))
                    .with("title", &*gist.description)
                    .with("public", gist.public)
                    .with("content", files.collect::<serde_json::Map<_, _>>())
            }
            Self::Key { action, kind, title } => {
                Effect::new(format!("{}.{action}", <&str>::from(kind))).with("title", &**title)
            }
            Self::Starred => Effect::new("watch.started"),
            Self::Unstarred => Effect::new("star.deleted"),
            Self::NotificationsRead => Effect::new("notifications.read"),
        }
    }
}
