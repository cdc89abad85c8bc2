use std::{cell::RefCell, collections::BTreeSet, mem, sync::Arc};

use jiff::Timestamp;

use crate::{
    Change, Event, Id, Result, Time, World,
    identity::{Actor, GHOST, Permission},
    lag::Work,
};

/// One actor's turn at a world, to read it or to change it.
///
/// It works on a copy: [`commit`](Self::commit) hands the copy over, and dropping it, as `?` does
/// after a refusal, leaves no trace.
#[derive(Clone)]
pub struct Tx {
    pub world: World,
    pub actor: Actor,
    /// The permission that the turn is about. A scope such as `repo:status` shows a private
    /// repository for its own purpose and no other.
    pub purpose: Permission,
    /// The time that this turn's writes bear.
    pub now: Time,
    pub real_now: Timestamp,
    /// Dates new commits in place of `now`, so that a seed's SHAs do not depend on the day.
    pub commit_date: Option<Timestamp>,
    pub(crate) awaited: RefCell<BTreeSet<Work>>,
    /// Shared, since a turn is copied before each part of it that may fail alone.
    events: imbl::Vector<Arc<Event>>,
    seeding: bool,
    deriving: bool,
}

impl Tx {
    pub fn begin(world: &World, actor: Actor, real_now: Timestamp) -> Self {
        Self {
            world: world.clone(),
            actor,
            purpose: Permission::Metadata,
            now: world.clock.ticked().now(real_now),
            real_now,
            commit_date: None,
            awaited: RefCell::default(),
            events: imbl::Vector::new(),
            seeding: false,
            deriving: false,
        }
    }

    /// A turn that builds a world: consistency is checked, rights and protection are not, and no
    /// event is kept.
    pub fn seed(world: &World, real_now: Timestamp) -> Self {
        let now = world.clock.now(real_now);
        Self { now, seeding: true, ..Self::begin(world, Actor::unchecked(GHOST), real_now) }
    }

    /// In a seed: who does what follows, and when.
    pub fn act_as(&mut self, account: Id, at: Time) {
        self.actor = Actor::unchecked(account);
        self.now = at;
    }

    pub fn commit(mut self) -> (World, Vec<Event>) {
        if self.events.is_empty() {
            self.world.lag.count_read(&self.awaited.take());
        } else {
            self.world.clock = self.world.clock.ticked();
        }
        (self.world, self.events.into_iter().map(Arc::unwrap_or_clone).collect())
    }

    pub fn events(&self) -> &imbl::Vector<Arc<Event>> {
        &self.events
    }

    pub fn is_seeding(&self) -> bool {
        self.seeding
    }

    /// Runs what GitHub itself does in consequence, in the name of `account` and without asking for
    /// its rights. The events are marked as derived.
    pub fn in_consequence<T>(
        &mut self,
        account: Id,
        act: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let stand_in = self.actor.standing_in_for(account);
        let actor = mem::replace(&mut self.actor, stand_in);
        let deriving = mem::replace(&mut self.deriving, true);
        let result = act(self);
        (self.actor, self.deriving) = (actor, deriving);
        result
    }

    /// Announces a change that has just been made, and lets the other resources react to it.
    pub(crate) fn emit(&mut self, repo: Id, change: impl Into<Change>) -> Result<()> {
        let (change, actor) = (change.into(), self.actor.account.unwrap_or(GHOST));
        if !self.seeding {
            self.events.push_back(Arc::new(Event {
                repo,
                change: change.clone(),
                actor,
                origin: self.actor.origin.clone(),
                at: self.now,
                derived: self.deriving,
                world: self.world.clone(),
            }));
        }
        self.in_consequence(actor, |tx| change.follow(tx, repo))
    }
}
