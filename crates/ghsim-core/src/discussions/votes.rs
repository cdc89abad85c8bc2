//! Reactions, upvotes and polls.

use serde::{Deserialize, Serialize};

use super::{DiscussionAction, Format};
use crate::{
    Error, Id, Number, Result, Tx,
    posts::{Emoji, Reaction},
    repos::Repo,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Poll {
    pub id: Id,
    pub question: String,
    pub options: Vec<PollOption>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PollOption {
    pub id: Id,
    pub text: String,
    pub voters: Vec<Id>,
}

impl Repo {
    pub fn upvoters(&self, post: Id) -> &[Id] {
        self.discussions.upvotes.get(&post).map_or(&[], Vec::as_slice)
    }
}

impl Tx {
    /// Reacts to a discussion or a comment on one.
    pub fn react_in_discussion(&mut self, repo: Id, post: Id, content: Emoji) -> Result<Reaction> {
        let (number, stamp) = (self.joined_discussion(repo, post)?, self.stamp()?);
        let reactions = &mut self.discussion_post_mut(repo, post)?.reactions;
        let (id, is_new) = reactions.add(content, stamp);
        let reaction = reactions.with_id(id)?.clone();
        if is_new {
            self.repo_mut(repo)?.issues.reacted_to.insert(id, post);
            self.emit_discussion(repo, number, DiscussionAction::Reacted { content, given: true })?;
        }
        Ok(reaction)
    }

    /// Takes back the actor's own reaction, if there is one.
    pub(crate) fn unreact_in_discussion(
        &mut self,
        repo: Id,
        post: Id,
        content: Emoji,
    ) -> Result<Option<Reaction>> {
        let (number, me) = (self.joined_discussion(repo, post)?, self.me()?);
        let reactions = &mut self.discussion_post_mut(repo, post)?.reactions;
        let Some(own) = reactions.given_by(me, content).map(|own| own.id) else { return Ok(None) };
        let removed = reactions.take_back(own, me)?;
        self.emit_discussion(repo, number, DiscussionAction::Reacted { content, given: false })?;
        Ok(Some(removed))
    }

    /// Gives the actor's upvote, or takes it back.
    pub fn upvote(&mut self, repo: Id, post: Id, given: bool) -> Result<()> {
        let (number, me) = (self.require_to_upvote(repo, post)?, self.me()?);
        let mut voters = self.world.repo(repo)?.upvoters(post).to_vec();
        if voters.contains(&me) == given {
            return Ok(());
        }
        voters.retain(|voter| *voter != me);
        voters.extend(given.then_some(me));
        self.repo_mut(repo)?.discussions.upvotes.insert(post, voters);
        self.emit_discussion(repo, number, DiscussionAction::Upvoted { given })
    }

    /// Only people vote, and not on replies. Returns the post's discussion.
    pub fn require_to_upvote(&self, repo: Id, post: Id) -> Result<Number> {
        self.require_user()?;
        let number = self.joined_discussion(repo, post)?;
        match self.world.repo(repo)?.discussion_comment(post) {
            Ok(comment) if comment.parent.is_some() => {
                Err(Error::invalid("A reply cannot be upvoted"))
            }
            _ => Ok(number),
        }
    }

    /// GitHub has no API for this. Returns the ids of the options.
    pub fn add_poll(
        &mut self,
        repo: Id,
        number: Number,
        question: String,
        options: Vec<String>,
    ) -> Result<Vec<Id>> {
        let stored = self.world.repo(repo)?;
        if stored.category(stored.discussion(number)?.category)?.format != Format::Poll {
            return Err(Error::invalid("A poll needs a category for polls, such as Polls"));
        } else if !(2..=8).contains(&options.len()) {
            return Err(Error::invalid("A poll has from 2 to 8 options"));
        }
        let id = self.world.new_id();
        let option = |text| PollOption { id: self.world.new_id(), text, voters: Vec::new() };
        let options: Vec<_> = options.into_iter().map(option).collect();
        let ids: Vec<_> = options.iter().map(|option| option.id).collect();
        let held = ids.iter().chain([&id]).map(|id| (*id, number));
        self.repo_mut(repo)?.discussions.holders.extend(held);
        self.discussion_mut_quietly(repo, number)?.poll = Some(Poll { id, question, options });
        Ok(ids)
    }

    /// It replaces the actor's earlier vote.
    pub fn vote_in_poll(&mut self, repo: Id, option: Id) -> Result<()> {
        let (me, number) = (self.require_user()?, self.joined_discussion(repo, option)?);
        let poll = self.discussion_mut_quietly(repo, number)?.poll.as_mut();
        let mut chosen = None;
        for own in poll.into_iter().flat_map(|poll| &mut poll.options) {
            own.voters.retain(|voter| *voter != me);
            if own.id == option {
                own.voters.push(me);
                chosen = Some(own.text.clone());
            }
        }
        let option = chosen.ok_or_else(Error::not_found)?;
        self.emit_discussion(repo, number, DiscussionAction::Voted { option })
    }

    fn joined_discussion(&self, repo: Id, held: Id) -> Result<Number> {
        let number = self.visible_repo(repo)?.discussion_holding(held)?.number;
        self.require_to_join_discussion(repo, number).map(|()| number)
    }
}
