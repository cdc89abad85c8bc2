use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use ghsim_world::{ActionSource, Seed};
use ghsim_yaml::{Entry, FilePath, Node, Place, Placeholders, Result, extend, suggestion};
use indexmap::IndexMap;
use tempfile::TempDir;

use super::{Scenario, matrix::Choice};
use crate::{
    AgentOptions, CaseId, Config, Problem, ProblemKind,
    agent::{Casting, skills::SKILL_FILE},
    evidence::sha256,
    grade::shell_words,
    problem::shorten_line,
};

const LONGEST_LABEL: usize = 60;

/// One scenario with one choice from its matrix: what a run runs.
#[derive(Clone, Debug)]
pub struct Case {
    pub id: CaseId,
    /// As it reads before any world is up. A run reads it again, with its own ports and SHAs.
    pub scenario: Scenario,
    /// Where `--ref` put the subject.
    pub subject: Option<Subject>,
    /// Absolute.
    pub folder: PathBuf,
    pub(crate) setup_problem: OnceLock<Problem>,
    pub(crate) casting: Casting,
    source: Source,
}

/// A checkout of the repository that holds a scenario. It is removed with its last clone.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The ref as the user named it.
    pub name: String,
    pub commit: String,
    pub repository: PathBuf,
    pub checkout: Arc<TempDir>,
}

#[derive(Clone, Debug)]
struct Source {
    node: Node,
    choice: Choice,
    /// `{{dir}}` for the expectations, and for all else. They differ under `--ref`.
    folders: [String; 2],
}

impl Subject {
    /// The checkout's counterpart of a path. One outside the repository stays as it is.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.repository)
            .map_or(path.to_owned(), |rest| self.checkout.path().join(rest))
    }
}

/// The absolute folder of a file.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    FilePath { path: Place::file(file).resolve("."), place: Place::default() }.absolute()
}

/// The path without links, or as it is if nothing is there.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn read_file(file: &Path) -> Result<Node> {
    let mut node = Node::read(file)?;
    if node.as_map().is_none() {
        return Err(node
            .expected("a scenario, with keys such as `steps` and `expect`")
            .at(&Place::file(file)));
    }
    let has = |keys: &[&str]| keys.iter().any(|key| node.get(key).is_some());
    if has(&["repos", "users"]) && !has(&["steps", "expect", "extends"]) {
        let error = Place::file(file).error("this is a world, not a scenario");
        return Err(error.with_hint("name it in a scenario's `world`, or give it to `ghsim exec`"));
    }
    node.remove("$schema");
    extend(node, Placeholders::new().set_text("dir", &folder_of(file).to_string_lossy()))
}

impl Case {
    pub(crate) fn new(
        file: &Path,
        node: &Node,
        choice: Choice,
        subject: Option<Subject>,
    ) -> Result<Self> {
        let folder = folder_of(file);
        let subjects = subject.as_ref().map_or(folder.clone(), |subject| subject.path_of(&folder));
        let folders = [&folder, &subjects].map(|folder| folder.to_string_lossy().into_owned());
        let source = Source { node: node.clone(), choice, folders };

        // Ports and SHAs come with a world; any will do to check the rest.
        let services = node.get("services").into_iter().flat_map(Node::entries);
        let mut values: IndexMap<_, _> =
            services.map(|entry| (format!("port.{}", entry.name()), "1".to_owned())).collect();
        let text = node.to_json().to_string();
        let shas = Placeholders::names_in(&text).filter(|name| name.starts_with("sha."));
        values.extend(shas.map(|name| (name.to_owned(), "f".repeat(40))));
        let scenario = source.read(&values)?;

        let id = CaseId {
            name: source.name(file, &scenario),
            file: file.display().to_string(),
            matrix: source
                .choice
                .iter()
                .map(|(key, (_, value))| (key.clone(), value.to_json()))
                .collect(),
            harness: None,
            covers: scenario.covers.clone(),
        };
        let (setup_problem, casting) = Default::default();
        let case = Self { id, scenario, subject, folder, setup_problem, casting, source };
        // A `setup` may make files that the world needs, so that world is checked when it starts.
        if case.scenario.setup.is_none() {
            values.retain(|name, _| name.starts_with("port."));
            case.build(&mut values)?;
        }
        Ok(case)
    }

    /// One case for each harness that is to run this one.
    pub(crate) fn cast(&self, options: &AgentOptions) -> Result<Vec<Self>> {
        let has_agent = self.scenario.agent_steps().next().is_some();
        let config = if has_agent {
            Config::find(options.project.as_ref().unwrap_or(&self.folder))?
        } else {
            Config::default()
        };
        let cases = Casting::all(&self.scenario, options, config)?.into_iter().map(|casting| {
            let id = CaseId { harness: casting.lead(&self.scenario), ..self.id.clone() };
            Self { id, casting, ..self.clone() }
        });
        Ok(cases.collect())
    }

    /// The scenario with these values for `{{port.SERVICE}}` and `{{sha.ID}}`, such as those of
    /// kept evidence.
    pub fn read(&self, placeholders: &IndexMap<String, String>) -> Result<Scenario> {
        self.source.read(placeholders)
    }

    /// A fresh world for these ports, and the scenario that goes with it. Adds the world's SHAs to
    /// `placeholders`.
    pub fn build(&self, placeholders: &mut IndexMap<String, String>) -> Result<(Seed, Scenario)> {
        let world = self.scenario.world.clone().unwrap_or_default();
        let mut seed = Seed::from_node(
            &world,
            &self.source.placeholders(placeholders, &self.source.folders[1]),
        )?;
        for action in seed.setup.actions.uses.values_mut() {
            if let ActionSource::Path(folder) = action {
                *folder = self.subject_path(folder);
            }
        }
        placeholders
            .extend(seed.setup.shas.iter().map(|(id, sha)| (format!("sha.{id}"), sha.to_string())));
        let scenario = self.read(placeholders)?;
        for actor in scenario.actors() {
            seed.credential(actor).map_err(|error| error.at(&actor.place))?;
        }
        check_workspace(&scenario, &seed)?;
        self.check_skills(&scenario)?;
        Ok((seed, scenario))
    }

    fn check_skills(&self, scenario: &Scenario) -> Result<()> {
        let mut skills = scenario.agent_steps().flat_map(|step| &step.agent.skills);
        if let Some(skill) =
            skills.find(|at| !self.subject_path(&at.absolute()).join(SKILL_FILE).is_file())
        {
            let error =
                skill.place.error(format!("there is no {SKILL_FILE} in {}", skill.display()));
            return Err(error.with_hint("name the folder of one skill"));
        }
        Ok(())
    }

    /// Where the subject's steps run, unless they have a workspace.
    pub fn subject_folder(&self) -> PathBuf {
        self.subject_path(&self.folder)
    }

    /// An absolute path of the subject's, as `--ref` moves it.
    pub fn subject_path(&self, path: &Path) -> PathBuf {
        self.subject.as_ref().map_or(path.to_owned(), |subject| subject.path_of(path))
    }

    pub fn calls_a_real_model(&self) -> bool {
        let Scenario { model, expect, .. } = &self.scenario;
        let has_model = self.id.harness.is_some() || model.is_some() || !expect.judge.is_empty();
        has_model && !self.casting.is_scripted(&self.scenario)
    }

    /// The command that runs just this case.
    pub fn repeat_command(&self) -> String {
        self.command("test")
    }

    pub(crate) fn command(&self, name: &str) -> String {
        let mut words = vec!["ghsim".to_owned(), name.to_owned(), self.id.file.clone()];
        for (key, (label, _)) in &self.source.choice {
            words.extend(["--set".to_owned(), format!("{key}={label}")]);
        }
        words.extend(
            self.subject.iter().flat_map(|subject| ["--ref".to_owned(), subject.name.clone()]),
        );
        words.extend(self.casting.flags(&self.scenario));
        shell_words(words.iter().map(String::as_str))
    }

    /// A name for the folder of evidence, which no other case has.
    pub fn slug(&self) -> String {
        let title = self.id.title().to_lowercase();
        let words =
            title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let start: String =
            words.take(6).flat_map(|word| word.chars().take(16).chain(['-'])).collect();
        start + &sha256(format!("{} {}", self.id.title(), self.repeat_command()).as_bytes())[..8]
    }

    pub(crate) fn missing_programs(&self) -> Vec<Problem> {
        let is_missing = |name: &str| {
            which::which_in(name, std::env::var_os("PATH"), self.subject_folder()).is_err()
        };
        let missing = self.scenario.requires.iter().filter(|name| is_missing(name)).map(|name| {
            Problem::new(
                ProblemKind::MissingProgram,
                format!("`{name}` is required, and is not on PATH"),
            )
            .at(&name.place)
            .help("install it")
        });
        let agents = self.scenario.agent_steps().filter_map(|step| {
            let harness = self.casting.harness(step).ok().filter(|it| it.locate().is_none())?;
            let message = format!("`{}` is not installed", harness.program()[0].display());
            let problem = Problem::new(ProblemKind::MissingProgram, message);
            Some(problem.at(&step.agent.place).help(harness.how_to_install()))
        });
        missing.chain(agents.take(1)).collect()
    }
}

fn check_workspace(scenario: &Scenario, seed: &Seed) -> Result<()> {
    let Some(source) = &scenario.workspace else { return Ok(()) };
    if let Some(from) = source.from.as_ref().filter(|from| !from.is_dir()) {
        return Err(from.place.error(format!("there is no folder {}", from.display())));
    }
    let names = || seed.world.repos.all().map(|repo| repo.full_name.as_str());
    match &source.clone {
        Some(name) if !names().any(|known| known.eq_ignore_ascii_case(name)) => Err(name
            .error(format!("the world has no repository `{name}`"))
            .with_hint(suggestion(name, names()))),
        _ => Ok(()),
    }
}

impl Source {
    fn placeholders(&self, values: &IndexMap<String, String>, folder: &str) -> Placeholders {
        let mut placeholders = Placeholders::new();
        placeholders.set_text("dir", folder);
        for (name, value) in values {
            match value.parse() {
                Ok(port) if name.starts_with("port.") => placeholders.set_number(name, port),
                _ => placeholders.set_text(name, value),
            };
        }
        // A value of the matrix may itself hold a placeholder.
        let inner = placeholders.clone();
        for (key, (_, value)) in &self.choice {
            placeholders
                .set(format!("matrix.{key}"), inner.fill(value).unwrap_or_else(|_| value.clone()));
        }
        placeholders.close("matrix").close("port");
        placeholders
    }

    fn read(&self, values: &IndexMap<String, String>) -> Result<Scenario> {
        let mut node = self.node.clone();
        let world = node.remove("world");
        node.remove("matrix");
        let [own, subjects] = &self.folders;
        if own != subjects {
            node = fill_expectations(&node, Placeholders::new().set_text("dir", own))?;
        }
        let node = self.placeholders(values, subjects).close("sha").expand(&node)?;
        Ok(Scenario { world, ..Scenario::read(&node)? })
    }

    fn name(&self, file: &Path, scenario: &Scenario) -> String {
        let of_file = || {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            stem.trim_end_matches(".scenario").to_owned()
        };
        let name = scenario.name.as_ref().map_or_else(of_file, |name| name.trim().to_owned());
        let template = self.node.get("name").and_then(Node::as_str).unwrap_or_default();
        let is_told = |key: &str| {
            Placeholders::names_in(template).any(|name| name.strip_prefix("matrix.") == Some(key))
        };
        let values =
            self.choice.iter().filter(|(key, _)| !is_told(key)).map(|(key, (label, _))| {
                let line = label.split_whitespace().collect::<Vec<_>>().join(" ");
                match shorten_line(&line, LONGEST_LABEL) {
                    whole if whole == *label => format!("{key}={label}"),
                    // Two long values may start alike.
                    start => format!("{key}={start} {}", &sha256(label.as_bytes())[..4]),
                }
            });
        let values: Vec<_> = values.collect();
        if values.is_empty() { name } else { format!("{name} ({})", values.join(", ")) }
    }
}

/// Fills `expect` and `until`, in a scenario and in its steps.
fn fill_expectations(block: &Node, placeholders: &Placeholders) -> Result<Node> {
    let entries = block.entries().map(|entry| {
        let value = match entry.name() {
            "expect" | "until" => placeholders.fill(&entry.value)?,
            "steps" => {
                let steps =
                    entry.value.items().iter().map(|step| fill_expectations(step, placeholders));
                Node::list(steps.collect::<Result<_>>()?, &entry.value.place)
            }
            _ => entry.value.clone(),
        };
        Ok(Entry { key: entry.key.clone(), value })
    });
    let map = entries.collect::<Result<_>>()?;
    Ok(if block.as_map().is_some() { Node::map(map, &block.place) } else { block.clone() })
}
