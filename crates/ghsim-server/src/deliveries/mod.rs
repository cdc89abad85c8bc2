//! Webhooks on their way. A hook gets its own one at a time and in order, unless a fault steps in.

mod wire;

use std::collections::{BTreeMap, VecDeque};

use ghsim_api::webhooks::{Letter, Outbox};
use ghsim_api::{Finding, FindingKind};
use ghsim_core::hooks::{Delivery, Receipt};
use ghsim_core::{Event, Id};
use ghsim_world::FaultAction;
use jiff::Timestamp;
use serde_json::{Map, Value};

use self::wire::{Failure, Post};
use crate::sim::State;
use crate::{Call, Sim, Via};

/// By hook.
pub(crate) type Queues = BTreeMap<Id, Queue>;

#[derive(Default)]
pub(crate) struct Queue {
    due: VecDeque<Parcel>,
    /// Those that wait for a later one to overtake them.
    held: Vec<Parcel>,
    has_sender: bool,
}

/// A letter, and what faults do to it.
#[derive(Clone)]
struct Parcel {
    letter: Letter,
    action: Option<FaultAction>,
    fault: Option<String>,
    findings: Vec<Finding>,
}

impl Sim {
    /// Starts the deliveries for the events of one transaction.
    pub(crate) fn deliver(&self, state: &mut State, events: &[Event]) {
        let Outbox { letters, findings } = Outbox::of(events, &wire::new_guid);
        if !findings.is_empty() {
            self.append(state, Call { via: Via::Github, findings, ..Call::default() });
        }
        for letter in letters {
            let name = letter.message.name();
            let mut plan = state.faults.fire(|fault| fault.matches.matches_webhook(&name));
            plan.home = letter.message.repo;
            let action = plan.failure.as_ref().map(|fault| fault.action.clone());
            let mut parcel = Parcel { letter, action, fault: plan.label(), findings: Vec::new() };
            if plan.before.is_empty() && plan.delay.is_zero() {
                self.enqueue(state, parcel);
                continue;
            }
            let sim = self.clone();
            self.spawn_work(async move {
                parcel.findings.extend(sim.run_before(&plan).await);
                tokio::time::sleep(plan.delay).await;
                sim.enqueue(&mut sim.lock(), parcel);
            });
        }
    }

    /// Sends what is still held back for a later delivery to overtake. Tells whether there was any.
    pub(crate) fn release_held_deliveries(&self) -> bool {
        let mut any = false;
        for (hook, queue) in
            self.lock().queues.iter_mut().filter(|(_, queue)| !queue.held.is_empty())
        {
            self.release(*hook, queue);
            any = true;
        }
        any
    }

    fn enqueue(&self, state: &mut State, parcel: Parcel) {
        let hook = parcel.letter.hook.id;
        let queue = state.queues.entry(hook).or_default();
        match parcel.action {
            Some(FaultAction::Reorder) => return queue.held.push(parcel),
            Some(FaultAction::Duplicate) => queue.due.extend([parcel.clone(), parcel]),
            _ => queue.due.push_back(parcel),
        }
        self.release(hook, queue);
    }

    /// Puts the held ones at the end, the newest first, and sees to it that the queue is worked off.
    fn release(&self, hook: Id, queue: &mut Queue) {
        queue.due.extend(queue.held.drain(..).rev());
        if !std::mem::replace(&mut queue.has_sender, true) {
            let sim = self.clone();
            self.spawn_work(async move {
                while let Some(parcel) = sim.next_due(hook) {
                    sim.attempt(parcel).await;
                }
            });
        }
    }

    fn next_due(&self, hook: Id) -> Option<Parcel> {
        let mut state = self.lock();
        let queue = state.queues.get_mut(&hook)?;
        let next = queue.due.pop_front();
        queue.has_sender = next.is_some();
        next
    }

    /// There is only one: GitHub does not retry.
    async fn attempt(&self, parcel: Parcel) {
        let Parcel { letter, action, fault, mut findings } = parcel;
        let post = Post::of(&letter);
        let outcome = match action {
            Some(FaultAction::Drop) => Err(Failure::Dropped),
            _ => post.send(self).await,
        };
        if let Err(Failure::Refused(host)) = &outcome {
            let message = format!(
                "a webhook to {host} was not sent; to let it through, add `network: {{allow: [{host}]}}` to the world"
            );
            findings.push(Finding::new(FindingKind::RefusedHost, message));
        }
        let call = Call { fault, findings, ..describe(&letter, &post, &outcome) };
        let receipt = outcome.unwrap_or_else(|failure| failure.receipt());

        let Letter { hook, message, redelivery } = letter;
        let state = &mut *self.lock();
        let world = &mut state.world;
        if world.hooks.get(&hook.id).is_some() {
            let (id, at) = (world.deliveries.next_id(), world.clock.now(Timestamp::now()));
            let (url, headers) = (hook.config.url, post.headers);
            world
                .deliveries
                .add(hook.id, Delivery { id, at, message, redelivery, url, headers, receipt });
        }
        self.append(state, call);
    }
}

fn describe(letter: &Letter, post: &Post, outcome: &Result<Receipt, Failure>) -> Call {
    let payload: Value = serde_json::from_str(&letter.message.payload).unwrap_or_default();
    let details = [
        ("delivery", letter.message.guid.as_str().into()),
        ("hook", letter.hook.id.into()),
        ("redelivery", letter.redelivery.into()),
    ];
    Call {
        via: Via::Webhook,
        op: Some(letter.message.name()),
        actor: payload["sender"]["login"].as_str().map(String::from),
        host: post.target.as_ref().map(|(origin, _)| origin.authority()),
        method: Some("POST".into()),
        path: post.target.as_ref().map(|(_, url)| url.path().to_owned()),
        status: outcome.as_ref().ok().map(|receipt| receipt.code),
        error: match outcome {
            Ok(receipt) => (!(200..300).contains(&receipt.code)).then(|| receipt.status.clone()),
            Err(failure) => Some(failure.to_string()),
        },
        request: Some(payload),
        details: Map::from_iter(details.map(|(key, value): (&str, Value)| (key.to_owned(), value))),
        ..Call::default()
    }
}
