//! One process of a step, with the two ways in which it talks back: commands and files.

use std::{fs, path::PathBuf, sync::Arc, time::Instant};

use ghsim_core::checks::{Annotation, AnnotationLevel};
use ghsim_process::{Exit, Process};
use ghsim_workflow::{Command, CommandReader, Strings, parse_env_file};

use super::{Worker, backlog::Backlog};
use crate::{
    contexts::Contexts,
    error::{Result, Trouble},
    files::{self, text},
};

/// The keys of the `github` context that name a step's files.
const FILES: [&str; 5] = ["env", "path", "output", "state", "step_summary"];
const MAX_SUMMARY_BYTES: usize = 1 << 20;

/// All that a step's processes are given.
#[derive(Clone, Default)]
pub(crate) struct Invocation {
    pub contexts: Contexts,
    pub env: Strings,
    pub deadline: Option<Instant>,
    /// Whether it goes on when the job is cancelled, as a step with `if: always()` does.
    pub outlives_cancel: bool,
}

/// What a step's processes have said so far.
#[derive(Default)]
pub(crate) struct Said {
    pub outputs: Strings,
    pub state: Strings,
    has_bad_command: bool,
}

impl Worker<'_> {
    /// Runs a program to its end. What it leaves in the background lives until the job ends.
    pub(crate) async fn execute(
        &mut self,
        argv: &[String],
        folder: PathBuf,
        invocation: &Invocation,
    ) -> Result<()> {
        let (program, arguments) =
            argv.split_first().ok_or_else(|| Trouble::failed("The step has no command."))?;
        let files = FILES.map(|name| (name, self.machine.fresh_path(&format!("_{name}"))));
        files.iter().try_for_each(|(_, path)| fs::write(path, ""))?;
        let contexts = invocation
            .contexts
            .clone()
            .extended("github", files.iter().map(|(name, path)| (*name, text(path))));
        let mut command = self.machine.command(program, &contexts, &invocation.env);
        command.args(arguments).current_dir(folder);

        let backlog = Arc::<Backlog>::default();
        let mut process = Process::spawn(command, backlog.io())?;
        self.matchers.restart();
        let exit = self.follow(&mut process, &backlog, invocation).await;
        self.machine.processes.push(process);
        for (name, path) in files {
            self.take_file(name, &String::from_utf8_lossy(&fs::read(path).unwrap_or_default()))?;
        }
        match exit? {
            Exit::TimedOut if self.is_overdue() => Err(Trouble::Cancelled),
            Exit::TimedOut => Err(Trouble::failed("The action has timed out.")),
            exit if !exit.success() => {
                Err(Trouble::Failed(format!("Process completed with exit code {}.", exit.status())))
            }
            _ if std::mem::take(&mut self.said.has_bad_command) => {
                Err(Trouble::failed("Unable to process a workflow command."))
            }
            _ => Ok(()),
        }
    }

    async fn follow(
        &mut self,
        process: &mut Process,
        backlog: &Backlog,
        invocation: &Invocation,
    ) -> Result<Exit> {
        let (assignment, mut reader) = (self.assignment, CommandReader::default());
        let deadline = [invocation.deadline, self.deadline.filter(|_| !self.is_overdue())]
            .into_iter()
            .flatten()
            .min();
        let stopped = async {
            if invocation.outlives_cancel {
                assignment.stop.wait(true).await
            } else {
                assignment.stopped().await
            }
        };
        let mut stopped = std::pin::pin!(stopped);
        let exit = loop {
            tokio::select! {
                () = backlog.wait() => self.hear_all(&mut reader, backlog, invocation),
                exit = process.wait(deadline) => break exit.map_err(Trouble::from),
                () = &mut stopped => break process.end().await.map_err(Trouble::from).and(Err(Trouble::Cancelled)),
            }
        };
        self.hear_all(&mut reader, backlog, invocation);
        exit
    }

    fn hear_all(&mut self, reader: &mut CommandReader, backlog: &Backlog, invocation: &Invocation) {
        backlog.take().lines().for_each(|line| self.hear(reader, line, invocation));
    }

    fn hear(&mut self, reader: &mut CommandReader, line: &str, invocation: &Invocation) {
        let Some(command) = reader.read(line) else { return self.print(line) };
        let is_unsecure_allowed = invocation
            .env
            .get("ACTIONS_ALLOW_UNSECURE_COMMANDS")
            .is_some_and(|value| value == "true");
        let deprecated = |name| {
            format!(
                "The `{name}` command is deprecated and will be disabled soon. Please upgrade to using Environment Files."
            )
        };
        match command {
            Command::AddMask(secret) => self.log.mask(&secret),
            Command::Annotate(annotation) => self.log.annotate(self.placed(annotation)),
            Command::Debug(message) if self.is_debugging() => {
                self.log.line(&format!("##[debug]{message}"))
            }
            Command::Group(name) => self.log.line(&format!("##[group]{name}")),
            Command::EndGroup => self.log.line("##[endgroup]"),
            Command::SetOutput { name, value } => {
                self.log.warn(&deprecated("set-output"));
                self.said.outputs.insert(name, value);
            }
            Command::SaveState { name, value } => {
                self.log.warn(&deprecated("save-state"));
                self.said.state.insert(name, value);
            }
            Command::SetEnv { name, value } if is_unsecure_allowed => {
                drop(self.env.insert(name, value))
            }
            Command::AddPath(path) if is_unsecure_allowed => self.machine.paths.insert(0, path),
            Command::SetEnv { .. } => self.refuse(
                "The `set-env` command is disabled. Please upgrade to using Environment Files.",
            ),
            Command::AddPath(_) => self.refuse(
                "The `add-path` command is disabled. Please upgrade to using Environment Files.",
            ),
            Command::Invalid(why) => self.refuse(&why),
            Command::Debug(_)
            | Command::Echo(_)
            | Command::StopCommands
            | Command::ResumeCommands => {}
            Command::AddMatcher(file) => self.add_matchers(&file),
            Command::RemoveMatcher { owner } => self.matchers.remove(&owner),
        }
    }

    fn print(&mut self, line: &str) {
        let Some(mut found) = self.matchers.read(line) else { return self.log.line(line) };
        // A file that is not in the workspace is dropped.
        let workspace = &self.machine.workspace;
        let file = found.file.map(|file| files::normalized(&workspace.join(file)));
        found.file = file
            .filter(|file| file.starts_with(workspace) && file.is_file())
            .map(|file| text(&file));
        self.log.annotate_line(line, self.placed(found));
    }

    fn add_matchers(&mut self, file: &str) {
        let config = fs::read_to_string(self.machine.workspace.join(file));
        match config.map_err(|error| error.to_string()).and_then(|json| self.matchers.add(&json)) {
            Ok(warnings) => warnings.iter().for_each(|warning| self.log.warn(warning)),
            Err(why) => self.refuse(&format!(
                "Unable to process command '::add-matcher::{file}' successfully. {why}"
            )),
        }
    }

    fn refuse(&mut self, why: &str) {
        self.log.annotate_failure(why);
        self.said.has_bad_command = true;
    }

    fn placed(&self, given: ghsim_workflow::Annotation) -> Annotation {
        let level = match given.level {
            ghsim_workflow::AnnotationLevel::Notice => AnnotationLevel::Notice,
            ghsim_workflow::AnnotationLevel::Warning => AnnotationLevel::Warning,
            ghsim_workflow::AnnotationLevel::Error => AnnotationLevel::Failure,
        };
        let default = Annotation::general(level, &given.message);
        let (start_line, workspace) =
            (given.line.unwrap_or(1), text(&self.machine.workspace) + "/");
        Annotation {
            path: given
                .file
                .map_or(default.path, |file| file.strip_prefix(&workspace).unwrap_or(&file).into()),
            start_line,
            end_line: given.end_line.unwrap_or(start_line),
            start_column: given.column,
            end_column: given.end_column.or(given.column),
            title: given.title,
            ..default
        }
    }

    fn take_file(&mut self, name: &str, content: &str) -> Result<()> {
        let pairs = || {
            parse_env_file(content).map_err(|error| {
                Trouble::Failed(format!(
                    "Unable to process file command '{name}' successfully. {error}"
                ))
            })
        };
        match name {
            _ if content.is_empty() => {}
            "output" => self.said.outputs.extend(pairs()?),
            "state" => self.said.state.extend(pairs()?),
            "env" => {
                for (name, value) in pairs()? {
                    if name.eq_ignore_ascii_case("NODE_OPTIONS") {
                        self.log.annotate_failure("Can't store NODE_OPTIONS output parameter using '$GITHUB_ENV' command.");
                    } else {
                        self.env.insert(name, value);
                    }
                }
            }
            "path" => content
                .lines()
                .filter(|line| !line.is_empty())
                .for_each(|line| self.machine.paths.insert(0, line.into())),
            _ if content.len() > MAX_SUMMARY_BYTES => {
                self.log.annotate_failure(
                    "$GITHUB_STEP_SUMMARY upload aborted, supports content up to a size of 1024k.",
                );
            }
            _ => self.log.summarize(content),
        }
        Ok(())
    }
}
