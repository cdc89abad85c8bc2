//! The `agent` step.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use ghsim_process::{Base, Environment, Io};
use ghsim_server::Child;
use serde_json::json;
use tempfile::TempDir;

use super::{
    limit::Cut,
    obstacles::{broken, server_problem},
    player::Player,
    shell,
    versions::agent_version,
};
use crate::{
    AgentRecord, AgentUse, Harness, Problem, ProblemKind, StepRecord,
    agent::{Launch, Transcript, skills, trouble::Attempt},
    grade::shell_words,
    model,
    scenario::AgentStep,
};

/// The terminal event comes last, and a long session's events are many.
const LONGEST_STREAM: usize = 128 << 20;

impl Player<'_> {
    /// Installs every step's skills, and gives their files, which belong to the baseline.
    pub(super) fn install_skills(&mut self, workspace: &Path) -> Result<Vec<String>, Problem> {
        let mut files = Vec::new();
        for step in self.scenario.agent_steps() {
            let harness = self.harness(step)?;
            for skill in &step.agent.skills {
                let source = self.case.subject_path(&skill.absolute());
                let installed = skills::install(&source, &harness, workspace).map_err(|error| {
                    let message = format!("cannot install the skill: {error}");
                    Problem::new(ProblemKind::BadFile, message).at(&skill.place)
                })?;
                self.evidence.hashes.insert(format!("skill {}", installed.name), installed.hash);
                files.extend(installed.files);
            }
        }
        Ok(files)
    }

    /// Whether the agent finished, so that what it left can be graded.
    pub(super) async fn run_agent(
        &mut self,
        index: usize,
        step: &AgentStep,
    ) -> Result<bool, Problem> {
        let (case, place) = (self.case, &step.agent.place);
        let harness = self.harness(step)?;
        let workspace = self.evidence.workspace.clone().unwrap_or_default();
        let (prompt, expanded) = prompt(step, &harness, &workspace)?;
        let present = skills::present(&harness, &workspace);
        let scratch = TempDir::with_prefix("ghsim-agent-")
            .map_err(|error| broken("cannot start the agent", error))?;
        let scripted = self.is_scripted().then(|| model::url(&self.server));
        let model = case.casting.model(step, &harness);
        let model = model.or(harness.scripted_model().filter(|_| scripted.is_some()));

        let shared = self.subject_variables();
        let environment = self.agent_environment(step, &harness)?;
        let words = harness.words(&prompt);
        let mut command = environment.command(&words[0]);
        command.args(&words[1..]).envs(shared).envs(harness.variables()).envs(&step.env);
        command.current_dir(
            step.cwd.as_ref().map_or(workspace.clone(), |cwd| workspace.join(cwd.as_str())),
        );
        let version = agent_version(&harness, environment).await;
        self.evidence.versions.extend(version.map(|version| (harness.name.clone(), version)));
        let mut launch = Launch {
            harness: &harness,
            command,
            stdin: None,
            prompt: &prompt,
            model,
            scripted: scripted.as_deref(),
            workspace: &workspace,
            scratch: scratch.path(),
        };
        launch.complete().map_err(|error| broken("cannot start the agent", error))?;
        let Launch { command, stdin, .. } = launch;
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let words: Vec<_> = words.map(|word| word.to_string_lossy().into_owned()).collect();

        let seq = self.server.last_seq();
        let io =
            stdin.map_or_else(Io::default, |text| Io::default().stdin(text)).limit(LONGEST_STREAM);
        let mut process = shell::spawn(command, io).map_err(|problem| problem.at(place))?;
        let (mut ending, cut) = shell::finish(&mut process, &self.limit).await;
        self.processes.push(process);

        let transcript = harness.read(&ending.printed, ending.exit, scratch.path());
        let calls = self.server.calls_since(seq).map_err(server_problem)?;
        let calls: Vec<_> = calls.iter().map(|call| json!(call)).collect();
        let is_scripted = scripted.is_some();
        let attempt = Attempt {
            harness: &harness,
            transcript: &transcript,
            ending: &ending,
            calls: &calls,
            is_scripted,
        };
        let blocked = match cut {
            None => attempt.obstacle(),
            Some(Cut::Deadline) => attempt.stall(),
            Some(Cut::Interrupt) => None,
        };
        let outcome = match cut.filter(|_| blocked.is_none()) {
            Some(cut) => {
                let last =
                    transcript.deeds.as_ref().and_then(|deeds| deeds.commands.last().cloned());
                let problem = self.cut(cut, &format!("in step {}", index + 1), place);
                Err(problem.detail("last ran", last.unwrap_or_default()))
            }
            None => Ok(blocked.is_none()),
        };

        let mut attachments = BTreeMap::from([("prompt.txt".to_owned(), format!("{prompt}\n"))]);
        if harness.prints_events() {
            attachments
                .insert("events.jsonl".to_owned(), std::mem::take(&mut ending.printed.stdout));
        }
        let used = AgentUse {
            harness: harness.name.clone(),
            model: model.map(str::to_owned),
            scripted: is_scripted,
            usage: transcript.usage.clone(),
            tokens: transcript.tokens,
            cost: transcript.cost.filter(|_| !is_scripted),
        };
        self.records.push(StepRecord {
            index,
            command: shell_words(words.iter().map(String::as_str)),
            ending,
            answer: Some(format!("{}\n", transcript.answer.trim_end())),
            calls: seq + 1..self.server.last_seq() + 1,
            explores: true,
            blocked: blocked.map(|problem| problem.at(place)),
            attachments,
            agent: Some(record(&harness, used, transcript, expanded, &present)),
        });
        outcome
    }

    fn harness(&self, step: &AgentStep) -> Result<Harness, Problem> {
        let harness = self.case.casting.harness(step);
        harness.map_err(|error| Problem::from_diagnostic(ProblemKind::BadFile, &error))
    }

    /// A real model needs the user's login, which is in their home. A scripted one gets a fresh home.
    fn agent_environment(
        &mut self,
        step: &AgentStep,
        harness: &Harness,
    ) -> Result<&Environment, Problem> {
        let actor = step.actor.as_ref().map(|actor| actor.value.clone());
        let key = (actor.clone(), Some(harness.name.clone()));
        if !self.environments.contains_key(&key) {
            let base = if self.is_scripted() && harness.is_built_in() {
                Base::Clean
            } else {
                Base::Inherited
            };
            let child =
                Child { actor: actor.as_deref(), base, all_tokens: false, repo: !self.is_cloned() };
            let mut environment = self.server.environment(child).map_err(server_problem)?;
            // Copilot does not start beside a classic token, even offline.
            let token = environment.get("GH_TOKEN").and_then(|token| token.to_str());
            let classic = token.filter(|token| harness.is_copilot() && token.starts_with("ghp_"));
            if let Some(token) = classic.and_then(|token| self.server.as_oauth_token(token)) {
                environment.set("GH_TOKEN", &token).set("GITHUB_TOKEN", &token);
            }
            self.environments.insert(key.clone(), environment);
        }
        Ok(&self.environments[&key])
    }
}

/// The prompt, and the skill that the CLI will load for it with no tool.
fn prompt(
    step: &AgentStep,
    harness: &Harness,
    workspace: &Path,
) -> Result<(String, Option<String>), Problem> {
    let Some(skill) = &step.agent.invoke else { return Ok((step.agent.prompt.clone(), None)) };
    let folder = skills::folder_of(skill, harness, workspace).ok_or_else(|| {
        let folders = harness.skill_folders().join(" or ");
        Problem::new(
            ProblemKind::BadFile,
            format!("{} finds no skill `{skill}` in {folders}", harness.name),
        )
        .at(&skill.place)
        .help("list its folder under `skills`")
    })?;
    let path = format!("{folder}/{}", skills::SKILL_FILE);
    let path = if step.cwd.is_some() { workspace.join(path).display().to_string() } else { path };
    let (prompt, expands) = harness.invocation(skill, &path, &step.agent.prompt);
    Ok((prompt, expands.then(|| skill.value.clone())))
}

fn record(
    harness: &Harness,
    used: AgentUse,
    transcript: Transcript,
    expanded: Option<String>,
    present: &BTreeSet<String>,
) -> AgentRecord {
    let Some(deeds) = transcript.deeds else {
        return AgentRecord { used, ..AgentRecord::default() };
    };
    let mut read = skills::read(&deeds, present);
    read.extend(expanded);
    AgentRecord {
        used,
        skills_read: Some(read.into_iter().collect()),
        commands: Some(deeds.commands),
        tools: harness.is_built_in().then_some(deeds.tools),
    }
}
