//! Which faults fire on a call.

mod spoil;

use std::collections::BTreeSet;
use std::time::Duration;

use ghsim_api::{Answer, Distortion, FieldError, InjectedError, Request, Via};
use ghsim_core::{Id, World};
use ghsim_world::{Fault, FaultAction, FaultMatch, GitService, WorldStep};
use ghsim_yaml::Diagnostic;
use http::{Method, StatusCode};
use parking_lot::Mutex;

use crate::Sim;
use crate::watch::path_by_name;

pub(crate) struct Faults {
    armed: Vec<Armed>,
    /// Those that a `faults` step replaced before they had fired.
    missed: Vec<Fault>,
}

struct Armed {
    /// Its `skip` and `times` count down.
    fault: Fault,
    has_fired: bool,
}

/// What the faults that fired do to one call. Any number may delay or distort it, and one may fail it.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) before: Vec<WorldStep>,
    /// The repository of the call, for `before` steps that name none.
    pub(crate) home: Option<Id>,
    pub(crate) delay: Duration,
    pub(crate) distortion: Option<Distortion>,
    pub(crate) failure: Option<Fault>,
    labels: Vec<String>,
}

impl Sim {
    /// A remark at the place of each fault that has not fired.
    pub fn unfired_faults(&self) -> Vec<Diagnostic> {
        let faults = &self.lock().faults;
        let remark = |fault: &Fault| {
            let hint = match fault.matches {
                FaultMatch::Operation(_) => {
                    "gh does much by GraphQL; `{effect: EVENT}` matches a write by any door"
                }
                _ => "",
            };
            fault
                .place
                .error(format!("the fault on `{}` never fired", fault.matches))
                .with_hint(hint)
        };
        faults.unfired().map(remark).collect()
    }
}

impl Faults {
    pub(crate) fn new(faults: &[Fault]) -> Self {
        let armed = faults.iter().map(|fault| Armed { fault: fault.clone(), has_fired: false });
        Self { armed: armed.collect(), missed: Vec::new() }
    }

    pub(crate) fn succeeding(self, earlier: &Self) -> Self {
        Self { missed: earlier.unfired().cloned().collect(), ..self }
    }

    pub(crate) fn remaining(&self) -> Vec<Fault> {
        self.armed
            .iter()
            .map(|armed| armed.fault.clone())
            .filter(|fault| fault.times != Some(0))
            .collect()
    }

    fn unfired(&self) -> impl Iterator<Item = &Fault> {
        self.missed
            .iter()
            .chain(self.armed.iter().filter(|armed| !armed.has_fired).map(|armed| &armed.fault))
    }

    pub(crate) fn fire_on_command(&mut self, argv: &[String]) -> Plan {
        self.fire(|fault| fault.matches.matches_gh(argv))
    }

    /// `answer` is what the request would get without faults.
    pub(crate) fn fire_on_request(
        &mut self,
        world: &World,
        request: &Request,
        answer: &Answer,
    ) -> Plan {
        if self.armed.is_empty() {
            return Plan::default();
        }
        let sighting = Sighting::new(world, request, answer);
        let mut plan = self.fire(|fault| sighting.suits(fault));
        plan.home = answer.events.first().map(|event| event.repo).or_else(|| sighting.repo(world));

        // The engine fails a root field before it acts, and lets the request's other fields go on.
        let is_for_engine = |fault: &mut Fault| matches!(&fault.action, FaultAction::GraphQlError { path, .. } if path.is_empty() && !fault.applied);
        if let Some(first) = sighting.fields.first()
            && let Some(Fault {
                matches,
                action: FaultAction::GraphQlError { kind, message, .. },
                ..
            }) = plan.failure.take_if(is_for_engine)
        {
            let field = sighting
                .fields
                .iter()
                .find(|field| matches.matches_graphql(field))
                .unwrap_or(first)
                .clone();
            let error =
                FieldError::new(interned(&kind), spoil::error_message(&kind, message.as_deref()));
            plan.distortion
                .get_or_insert_default()
                .field_errors
                .push(InjectedError { field, error });
        }
        plan
    }

    /// Counts a call for each fault that it suits, and fires those that are due.
    pub(crate) fn fire(&mut self, suits: impl Fn(&Fault) -> bool) -> Plan {
        let mut plan = Plan::default();
        for Armed { fault, has_fired } in &mut self.armed {
            if fault.times == Some(0) || !suits(fault) {
                continue;
            }
            if fault.skip > 0 {
                fault.skip -= 1;
            } else if plan.add(fault) {
                fault.times = fault.times.map(|times| times - 1);
                *has_fired = true;
            }
        }
        plan
    }
}

impl Plan {
    /// Whether there was room for the fault.
    fn add(&mut self, fault: &Fault) -> bool {
        match fault.action {
            FaultAction::Proceed => {}
            FaultAction::PageSize(size) => {
                self.distortion.get_or_insert_default().page_size = Some(size)
            }
            FaultAction::InsecureRedirect => {
                self.distortion.get_or_insert_default().insecure_redirect = true
            }
            _ if self.failure.is_some() => return false,
            _ => self.failure = Some(fault.clone()),
        }
        self.before.extend(fault.before.iter().cloned());
        self.delay = self.delay.saturating_add(fault.delay.unwrap_or_default());
        self.labels.extend(labels(fault));
        true
    }

    /// Whether GitHub does the work, whatever becomes of the answer.
    pub(crate) fn lets_through(&self) -> bool {
        self.failure.as_ref().is_none_or(|fault| match &fault.action {
            // These spoil a real answer, which only finished work has.
            FaultAction::Cut => true,
            FaultAction::GraphQlError { path, .. } if !path.is_empty() => true,
            _ => fault.applied,
        })
    }

    /// What the log says, such as `status 502, applied`.
    pub(crate) fn label(&self) -> Option<String> {
        (!self.labels.is_empty()).then(|| self.labels.join(", "))
    }
}

/// The engine's error types are static. Each distinct one of the user's is kept once.
fn interned(kind: &str) -> &'static str {
    static KINDS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kinds = KINDS.lock();
    let kind = kinds.get(kind).copied().unwrap_or_else(|| kind.to_owned().leak());
    kinds.insert(kind);
    kind
}

fn labels(fault: &Fault) -> impl Iterator<Item = String> {
    let action = match &fault.action {
        FaultAction::Proceed => None,
        FaultAction::Status { status, .. } => Some(format!("status {status}")),
        FaultAction::GraphQlError { kind, .. } => Some(format!("error {kind}")),
        FaultAction::PageSize(size) => Some(format!("page_size {size}")),
        FaultAction::Exit { exit, .. } => Some(format!("exit {exit}")),
        FaultAction::Html { .. } => Some("html".into()),
        FaultAction::RateLimit { .. } => Some("rate_limit".into()),
        FaultAction::SecondaryRateLimit { .. } => Some("secondary_rate_limit".into()),
        FaultAction::Hang => Some("hang".into()),
        FaultAction::Reset => Some("reset".into()),
        FaultAction::Cut => Some("cut".into()),
        FaultAction::InsecureRedirect => Some("insecure_redirect".into()),
        FaultAction::Drop => Some("drop".into()),
        FaultAction::Duplicate => Some("duplicate".into()),
        FaultAction::Reorder => Some("reorder".into()),
    };
    let before = (!fault.before.is_empty()).then(|| "before".into());
    let delay = fault.delay.map(|delay| format!("delay {delay:?}"));
    [before, delay, action, fault.applied.then(|| "applied".into())].into_iter().flatten()
}

/// A request in the terms by which faults match.
struct Sighting<'a> {
    request: &'a Request,
    answer: &'a Answer,
    path: String,
    /// Such as `mutation.closeIssue`.
    fields: Vec<String>,
    effects: Vec<String>,
}

impl<'a> Sighting<'a> {
    fn new(world: &World, request: &'a Request, answer: &'a Answer) -> Self {
        let root = if answer.is_write { "mutation" } else { "query" };
        let fields = answer.operation.iter().flat_map(|operation| operation.root_fields());
        Self {
            request,
            answer,
            path: path_by_name(world, request),
            fields: fields.map(|field| format!("{root}.{field}")).collect(),
            effects: answer.events.iter().map(|event| event.effect().event).collect(),
        }
    }

    fn suits(&self, fault: &Fault) -> bool {
        let Fault { matches, action, .. } = fault;
        let operation = self.answer.op.as_deref().filter(|_| self.answer.via == Via::Rest);
        let is_match = matches.matches_request(operation, self.request.method.as_str(), &self.path)
            || self.fields.iter().any(|field| matches.matches_graphql(field))
            || self.effects.iter().any(|effect| matches.matches_effect(effect))
            || self.git_service().is_some_and(|service| matches.matches_git(service));
        is_match
            && match action {
                FaultAction::GraphQlError { path, .. } if !path.is_empty() => {
                    spoil::holds(&self.answer.response, path)
                }
                FaultAction::InsecureRedirect => self.answer.response.status().is_redirection(),
                _ => true,
            }
    }

    /// One command of git is several requests. Only one of them counts, so that `times` counts commands.
    fn git_service(&self) -> Option<GitService> {
        if self.answer.via != Via::Git || self.answer.response.status() == StatusCode::UNAUTHORIZED
        {
            return None;
        }
        // Before a large push, git tries its credentials with an empty one.
        let is_push = self.path.ends_with("/git-receive-pack") && self.request.body != "0000";
        let is_fetch =
            self.request.method == Method::GET && self.request.query.contains("git-upload-pack");
        is_push.then_some(GitService::Push).or(is_fetch.then_some(GitService::Fetch))
    }

    fn repo(&self, world: &World) -> Option<Id> {
        let mut parts = self.path.strip_prefix("/repos").unwrap_or(&self.path).split('/').skip(1);
        let name = format!("{}/{}", parts.next()?, parts.next()?.trim_end_matches(".git"));
        Some(world.repo_named(&name)?.id)
    }
}
