//! Why an agent's step says nothing about the agent, and what to do about it.

use serde_json::Value;

use super::{Harness, Transcript};
use crate::{Ending, Problem, ProblemKind, model::UNSCRIPTED};

const LOGIN_WORDS: [&str; 8] = [
    "401",
    "unauthorized",
    "authenticat",
    "auth method",
    "logged in",
    "login",
    "api key",
    "api_key",
];

pub(crate) struct Attempt<'a> {
    pub harness: &'a Harness,
    pub transcript: &'a Transcript,
    pub ending: &'a Ending,
    /// The call log's lines of that time.
    pub calls: &'a [Value],
    pub is_scripted: bool,
}

impl Attempt<'_> {
    /// Of a CLI that ended by itself.
    pub(crate) fn obstacle(&self) -> Option<Problem> {
        let (name, printed) = (&self.harness.name, &self.ending.printed);
        let problem = match (&self.transcript.end, self.ending.exit.unwrap_or_default()) {
            (Some(Ok(())), 0) => return self.denial(),
            (Some(Err(message)), _) => return Some(self.failure(message)),
            (None, 0) => blocked(format!("{name} ended without a terminal event that ghsim knows"))
                .help("its events may have changed; `ghsim doctor` tries the installed version"),
            (None, _) if self.last_refusal().is_some() || speaks_of_login(&printed.stderr) => {
                let mut lines = printed.stderr.lines().filter(|line| !line.trim().is_empty());
                let line = lines.clone().find(|line| speaks_of_login(line)).or(lines.next_back());
                self.failure(line.unwrap_or_default())
            }
            (_, status) => blocked(format!("{name} exited with {status} before it finished"))
                .help("`ghsim doctor` tries the installed version"),
        };
        Some(printed.add_to(problem))
    }

    /// Of a CLI that was stopped at the deadline.
    pub(crate) fn stall(&self) -> Option<Problem> {
        // The scripted model's log knows better than the events whether an answer came since.
        let retrying = self.transcript.retrying.clone().filter(|_| !self.is_scripted);
        let error = self.last_refusal().or(retrying)?;
        let message =
            format!("{} spent the time on its provider's errors: {error}", self.harness.name);
        Some(blocked(message).help(self.cure(&error)))
    }

    fn denial(&self) -> Option<Problem> {
        let (name, tool) = (&self.harness.name, self.transcript.denied.first()?);
        Some(blocked(format!("{name} was denied the tool `{tool}`")).help(format!(
            "allow it in the workspace's settings, or with `harnesses.{name}.args` in ghsim.yaml"
        )))
    }

    fn failure(&self, said: &str) -> Problem {
        let error = self.last_refusal().filter(|_| self.is_scripted);
        let error = error.as_deref().unwrap_or(said.trim());
        let what = if speaks_of_login(error) {
            "could not log in"
        } else {
            "got no answer from its model"
        };
        let problem = blocked(format!("{} {what}: {error}", self.harness.name));
        let refused =
            self.calls.iter().filter(|call| call["allowed"] == false && !self.is_scripted);
        let hosts: indexmap::IndexSet<_> =
            refused.filter_map(|call| call["host"].as_str()).collect();
        problem.detail("refused", Vec::from_iter(hosts).join(", ")).help(self.cure(error))
    }

    fn cure(&self, error: &str) -> String {
        if self.last_attempt().is_some_and(|call| call[UNSCRIPTED] == true) {
            "give the scenario's `model` a reply that fits; an agent stops at a `say`".to_owned()
        } else if self.is_scripted && self.last_refusal().is_some() {
            "the scenario's `model` scripts this error".to_owned()
        } else if self.is_scripted {
            "`ghsim doctor` tries the installed version".to_owned()
        } else if speaks_of_login(error) {
            self.harness.cli.login.to_owned()
        } else {
            let name = &self.harness.name;
            format!(
                "try again later; `harnesses.{name}.hosts` in ghsim.yaml lets further hosts through"
            )
        }
    }

    /// The newest request to the scripted model, or connection to an allowed host.
    fn last_attempt(&self) -> Option<&Value> {
        self.calls.iter().rfind(|call| match self.is_scripted {
            true => call["via"] == "model",
            false => call["allowed"] == true,
        })
    }

    fn last_refusal(&self) -> Option<String> {
        let call = self.last_attempt()?;
        Some(format!("{} {}", call["status"], call["error"].as_str()?))
    }
}

fn blocked(message: String) -> Problem {
    Problem::new(ProblemKind::Infrastructure, message)
}

fn speaks_of_login(text: &str) -> bool {
    let text = text.to_lowercase();
    LOGIN_WORDS.iter().any(|word| text.contains(word))
}
