use ghsim_core::{Id, discussions::Discussion, issues::Pin, repos::Repo};
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Order, Result},
    node_id::Kind,
};

impl<'w> Graph<'w> {
    pub(super) fn discussions_of(self, repo: &'w Repo, field: &Field) -> Result<Value<'w>> {
        let category: Option<String> = field.arg("categoryId")?;
        let category = category.map(|id| self.find_category(repo, &id)).transpose()?;
        let all = repo.discussions.by_number.values();
        let all = all.filter(|own| category.is_none_or(|only| only == own.category));
        self.discussions(all.map(|own| (repo, own)).collect(), field)
    }

    /// A user's `repositoryDiscussions`.
    pub(in crate::graph) fn discussions_by(self, user: Id, field: &Field) -> Result<Value<'w>> {
        let all = self.forums(field)?.flat_map(|repo| {
            repo.discussions.by_number.values().map(move |discussion| (repo, discussion))
        });
        self.discussions(all.filter(|(_, own)| own.post.author == user).collect(), field)
    }

    /// A user's `repositoryDiscussionComments`.
    pub(in crate::graph) fn discussion_comments_by(
        self,
        user: Id,
        field: &Field,
    ) -> Result<Value<'w>> {
        let only_answers = field.arg::<Option<bool>>("onlyAnswers")? == Some(true);
        let all = self.forums(field)?.flat_map(|repo| {
            let comments = repo.discussions.comments.values();
            comments.filter_map(move |own| Some((repo, repo.discussion(own.discussion).ok()?, own)))
        });
        let wanted = all.filter(|(_, discussion, own)| {
            own.post.author == user
                && own.deleted.is_none()
                && (!only_answers || discussion.is_answered_by(own.post.id))
        });
        let node = |(repo, discussion, own)| self.discussion_comment(repo, discussion, own);
        Ok(field.connection(wanted, node)?)
    }

    pub(super) fn pinned_discussion(self, repo: &'w Repo, pin: &Pin) -> Option<Value<'w>> {
        let discussion = repo.discussion_holding(pin.post).ok()?;
        let record = Record::new("PinnedDiscussion")
            .with("id", Kind::Pin.id_in(repo.id, pin.id))
            .with("databaseId", pin.id)
            .with("discussion", self.discussion(repo, discussion))
            .with("repository", self.repository(repo))
            .with("pinnedBy", self.account(pin.by))
            .with("createdAt", self.time(pin.at))
            .with("updatedAt", self.time(pin.at));
        Some(record.into())
    }

    /// The repositories whose discussions the caller may read, or the one that the field names.
    fn forums(self, field: &Field) -> Result<impl Iterator<Item = &'w Repo> + use<'w>> {
        let only: Option<String> = field.arg("repositoryId")?;
        let only = only.map(|id| self.find_repo(&id)).transpose()?;
        Ok(self.world().repos.all().filter(move |repo| {
            only.is_none_or(|only| only.id == repo.id) && self.tx.can_read_discussions(repo)
        }))
    }

    fn discussions(
        self,
        mut all: Vec<(&'w Repo, &'w Discussion)>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let states = field.arg::<Option<Vec<String>>>("states")?.unwrap_or_default();
        let (answered, order): (Option<bool>, _) = (field.arg("answered")?, Order::of(field)?);
        all.retain(|(repo, own)| {
            let state = if own.closed.is_some() { "CLOSED" } else { "OPEN" };
            (states.is_empty() || states.iter().any(|wanted| wanted == state))
                && (answered.is_none() || repo.is_answered(own) == answered)
        });
        let key = |(_, Discussion { post, .. }): &(&Repo, &Discussion)| {
            let time = if order.field == "CREATED_AT" { post.created } else { post.updated };
            (time.seconds_since(Default::default()), post.id)
        };
        all.sort_by_key(key);
        let node = |(repo, own)| self.discussion(repo, own);
        Ok(field.keyed_connection(order.directed(all), key, order.is_descending(), node)?)
    }
}
