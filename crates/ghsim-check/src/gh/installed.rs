//! Asks the installed `gh` about itself. It is only ever asked for help, so no command of it runs.

use std::{
    collections::HashMap,
    path::PathBuf,
    process::{Command, Stdio},
    rc::Rc,
};

use tempfile::TempDir;

pub(super) struct Installed {
    program: PathBuf,
    /// Empty, so that no login and no personal alias is read.
    config: TempDir,
    answers: HashMap<Vec<String>, Rc<Help>>,
    pub version: String,
}

/// What gh printed, and what that says of a command.
#[derive(Default)]
pub(super) struct Help {
    /// Such as `pr list`, by whichever alias it was reached.
    pub name: String,
    pub commands: Vec<String>,
    pub extensions: Vec<String>,
    pub flags: Vec<Flag>,
    pub json_fields: Vec<String>,
    /// Whether it hands its arguments to another program.
    pub passes_on: bool,
    /// The first line of stderr.
    pub complaint: String,
}

pub(super) struct Flag {
    pub long: String,
    pub short: Option<String>,
    pub takes_value: bool,
    pub values: Vec<String>,
}

impl Installed {
    pub(super) fn find() -> Result<Self, String> {
        let program = ghsim_process::gh::find_real().map_err(|error| error.to_string())?;
        let config = tempfile::tempdir().map_err(|error| error.to_string())?;
        let mut gh = Self { program, config, answers: HashMap::new(), version: String::new() };
        let (printed, _) = gh.run(&["--version"]);
        let version =
            printed.strip_prefix("gh version ").and_then(|it| it.split_whitespace().next());
        gh.version = format!("gh {}", version.unwrap_or_default());
        match gh.help("").commands.is_empty() {
            true => Err(format!("{} does not list its commands as gh does", gh.program.display())),
            false => Ok(gh),
        }
    }

    pub(super) fn help(&mut self, command: &str) -> Rc<Help> {
        self.ask(["help"].into_iter().chain(command.split_whitespace()).collect())
    }

    /// What gh says against a flag. It reads flags before it shows help, hidden ones too.
    pub(super) fn objection(&mut self, command: &str, flag: &str) -> String {
        self.ask(command.split_whitespace().chain(["--help", flag]).collect()).complaint.clone()
    }

    fn ask(&mut self, arguments: Vec<&str>) -> Rc<Help> {
        let key: Vec<_> = arguments.iter().map(|word| (*word).to_owned()).collect();
        if let Some(known) = self.answers.get(&key) {
            return known.clone();
        }
        let (printed, complaint) = self.run(&arguments);
        let complaint = complaint.lines().next().unwrap_or_default().to_owned();
        let help = Rc::new(Help { complaint, ..Help::read(&printed) });
        self.answers.insert(key, help.clone());
        help
    }

    fn run(&self, arguments: &[&str]) -> (String, String) {
        let mut command = Command::new(&self.program);
        command.args(arguments).stdin(Stdio::null()).env("GH_CONFIG_DIR", self.config.path());
        command.envs([
            ("GH_NO_UPDATE_NOTIFIER", "1"),
            ("GH_TELEMETRY", "false"),
            ("NO_COLOR", "1"),
        ]);
        for name in ["GH_TOKEN", "GITHUB_TOKEN", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG"] {
            command.env_remove(name);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        command.output().map(|it| (text(&it.stdout), text(&it.stderr))).unwrap_or_default()
    }
}

impl Help {
    fn read(printed: &str) -> Self {
        let (mut help, mut section) = (Self::default(), "");
        for line in printed.lines().filter(|line| !line.trim().is_empty()) {
            let command = || line.split_whitespace().next().map(|it| it.replace(':', ""));
            match section {
                _ if !line.starts_with(' ') => section = line,
                "USAGE" => {
                    let is_name =
                        |word: &&str| word.starts_with(|it: char| it.is_ascii_lowercase());
                    let name = line.split_whitespace().skip(1).take_while(is_name);
                    help.name = name.collect::<Vec<_>>().join(" ");
                    help.passes_on = line.contains("[args]");
                    section = "";
                }
                "EXTENSION COMMANDS" => help.extensions.extend(command()),
                "JSON FIELDS" => {
                    let fields = line.split([',', ' ']).filter(|field| !field.is_empty());
                    help.json_fields.extend(fields.map(str::to_owned));
                }
                _ if section.ends_with("COMMANDS") => help.commands.extend(command()),
                _ if section.ends_with("FLAGS") => help.flags.extend(Flag::read(line)),
                _ => {}
            }
        }
        help
    }

    pub(super) fn flag(&self, name: &str) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.long == name || flag.short.as_deref() == Some(name))
    }
}

impl Flag {
    fn read(line: &str) -> Option<Self> {
        let found = pattern!(r"^\s+(?:(-\w), )?(--[\w-]+)( \S+)?").captures(line)?;
        let values = pattern!(r"\{([^{}]+)\}").captures(line);
        let values = values.iter().flat_map(|found| found[1].split(['|', ',']).map(str::to_owned));
        Some(Self {
            long: found[2].to_owned(),
            short: found.get(1).map(|short| short.as_str().to_owned()),
            takes_value: found.get(3).is_some_and(|value| !value.as_str().contains("[=")),
            values: values.collect(),
        })
    }
}
