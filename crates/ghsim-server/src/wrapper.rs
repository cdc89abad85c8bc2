//! The server's side of the `gh` wrapper.

use std::collections::BTreeMap;

use bytes::Bytes;
use ghsim_api::{Finding, FindingKind, audit};
use ghsim_net::{Reply, Request};
use ghsim_process::gh::{self, Report};
use http::StatusCode;

use crate::children::OBSERVER;
use crate::faults::Plan;
use crate::{Call, Sim, Via, json_reply, problem_reply};

/// Any other first word is `api`, an alias or an extension, whose requests are the user's.
const OWN_COMMANDS: [&str; 27] = [
    "agent-task",
    "attestation",
    "auth",
    "browse",
    "cache",
    "co",
    "codespace",
    "discussion",
    "extension",
    "gist",
    "gpg-key",
    "issue",
    "label",
    "org",
    "pr",
    "project",
    "release",
    "repo",
    "ruleset",
    "run",
    "search",
    "secret",
    "skill",
    "ssh-key",
    "status",
    "variable",
    "workflow",
];

/// The `gh` commands that are running, by the number that marks their connections.
#[derive(Default)]
pub(crate) struct GhCommands {
    running: BTreeMap<u64, Running>,
    started: u64,
}

struct Running {
    call: Call,
    pid: Option<u32>,
}

impl GhCommands {
    /// The command that made this request, such as `pr merge`. Its arguments may be secret.
    pub(crate) fn name(&self, request: &Request) -> Option<String> {
        match self.behind(request)?.call.argv.as_deref()? {
            [first, second, ..]
                if OWN_COMMANDS.contains(&first.as_str()) && !second.starts_with('-') =>
            {
                Some(format!("{first} {second}"))
            }
            words => words.first().filter(|first| !first.starts_with('-')).cloned(),
        }
    }

    fn behind(&self, request: &Request) -> Option<&Running> {
        let marked = || self.running.get(&gh::call_of_proxy_user(request.mark.as_deref()?)?);
        let by_pid = || {
            self.running
                .values()
                .find(|command| command.pid.is_some() && command.pid == request.peer)
        };
        marked().or_else(by_pid)
    }

    /// Whether gh built this request for a command of its own.
    pub(crate) fn built(&self, request: &Request) -> bool {
        let header = |name| {
            request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
        };
        if !header("user-agent").starts_with("GitHub CLI") {
            return false;
        }
        match self.behind(request) {
            Some(command) => match command.call.argv.as_deref().unwrap_or_default() {
                // gh takes `--repo` before the command too, but only for commands of its own.
                [first, ..] => {
                    first.starts_with("-R")
                        || first.starts_with("--repo")
                        || OWN_COMMANDS.contains(&first.as_str())
                }
                [] => false,
            },
            // Without the wrapper, this is the best sign there is.
            None => header("accept").contains("merge-info-preview"),
        }
    }
}

impl Sim {
    /// Logs the `gh` commands whose end never came, because they were killed.
    pub fn log_unfinished(&self) {
        let state = &mut *self.lock();
        for command in std::mem::take(&mut state.gh.running).into_values() {
            self.append(state, command.call);
        }
    }

    pub(crate) async fn hear_wrapper(self, body: Bytes) -> Reply {
        match serde_json::from_slice(&body) {
            Ok(Report::Start { argv, stdin, token }) => {
                let call = Call { via: Via::Gh, argv: Some(argv), stdin, ..Call::default() };
                return json_reply(StatusCode::OK, &self.start_gh(call, token).await);
            }
            Ok(Report::Running { call, pid }) => {
                self.lock().gh.running.entry(call).and_modify(|command| command.pid = Some(pid));
            }
            Ok(Report::End { call, exit, refusal }) => self.end_gh(call, exit, refusal),
            Err(error) => return problem_reply(StatusCode::BAD_REQUEST, &error.to_string()),
        }
        json_reply(StatusCode::OK, &())
    }

    async fn start_gh(&self, mut call: Call, secret: Option<String>) -> gh::Answer {
        let plan = {
            let state = &mut *self.lock();
            if let Some(token) =
                secret.and_then(|secret| state.world.identities.tokens.get(&secret))
            {
                call.actor = Some(state.world.account(token.account).login.clone());
                call.token = Some(token.name.clone());
                (call.world, call.run) = (token.origin.world_step, token.origin.run);
            }
            let argv = call.argv.as_deref().unwrap_or_default();
            if call.world { Plan::default() } else { state.faults.fire_on_command(argv) }
        };
        call.fault = plan.label();
        call.findings.extend(self.run_before(&plan).await);
        let number = {
            let commands = &mut self.lock().gh;
            commands.started += 1;
            commands.running.insert(commands.started, Running { call, pid: None });
            commands.started
        };
        gh::Answer { call: number, injected: plan.spoil_command().await }
    }

    fn end_gh(&self, number: u64, exit: u8, refusal: Option<String>) {
        let state = &mut *self.lock();
        let Some(Running { mut call, .. }) = state.gh.running.remove(&number) else { return };
        if call.token.as_deref() == Some(OBSERVER) {
            return;
        }
        call.exit = Some(exit);
        if exit == 0 {
            audit::note_gh(call.argv.as_deref().unwrap_or_default());
        }
        if let Some(refusal) = refusal {
            let message = format!("gh refused its arguments: {refusal}");
            call.findings.push(Finding::new(FindingKind::InvalidRequest, message));
        }
        self.append(state, call);
    }
}
