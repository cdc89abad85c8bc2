use ghsim_core::{Id, discussions::Category, repos::Repo};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Result},
    markdown,
    node_id::Kind,
};

/// Those of GitHub's own categories.
const EMOJI: [(&str, &str); 7] = [
    (":ballot_box:", "🗳️"),
    (":bulb:", "💡"),
    (":hash:", "#️⃣"),
    (":mega:", "📣"),
    (":pray:", "🙏"),
    (":raised_hands:", "🙌"),
    (":speech_balloon:", "💬"),
];

impl<'w> Graph<'w> {
    pub(super) fn category(self, repo: &'w Repo, category: &'w Category) -> Value<'w> {
        let known = EMOJI.iter().find(|(name, _)| *name == category.emoji);
        let emoji = markdown::escaped(known.map_or(&*category.emoji, |(_, picture)| picture));
        Record::new("DiscussionCategory")
            .with("id", Kind::DiscussionCategory.id_in(repo.id, category.id))
            .with("name", &category.name)
            .with("slug", category.slug())
            .with("description", &category.description)
            .with("emoji", &category.emoji)
            .with("emojiHTML", format!("<div>{emoji}</div>"))
            .with("isAnswerable", category.is_answerable())
            .with("createdAt", self.time(category.created))
            .with("updatedAt", self.time(category.created))
            .with("repository", self.repository(repo))
            .into()
    }

    pub(super) fn categories(self, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
        let only_usable = field.arg::<Option<bool>>("filterByAssignable")? == Some(true);
        let mut all: Vec<_> = repo.discussions.categories.values().collect();
        all.retain(|category| !only_usable || self.tx.may_use_category(repo, category));
        all.sort_by_cached_key(|category| category.name.to_lowercase());
        Ok(field.connection(all, |category| self.category(repo, category))?)
    }

    pub(super) fn find_category(self, repo: &Repo, id: &str) -> Result<Id> {
        self.find(id, |id| {
            let is_here = (id.kind, id.within) == (Kind::DiscussionCategory, Some(repo.id));
            id.id().filter(|id| is_here && repo.category(*id).is_ok())
        })
    }
}
