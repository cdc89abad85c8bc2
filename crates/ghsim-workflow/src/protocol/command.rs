/// A workflow command that a step printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    AddMask(String),
    AddMatcher(String),
    RemoveMatcher {
        owner: String,
    },
    Annotate(Annotation),
    Debug(String),
    Echo(bool),
    Group(String),
    EndGroup,
    SetOutput {
        name: String,
        value: String,
    },
    SaveState {
        name: String,
        value: String,
    },
    /// The runner refuses these two unless `ACTIONS_ALLOW_UNSECURE_COMMANDS` is true.
    SetEnv {
        name: String,
        value: String,
    },
    AddPath(String),
    /// The reader obeys these two by itself.
    StopCommands,
    ResumeCommands,
    /// A command that cannot be carried out, with the reason. It fails the step.
    Invalid(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationLevel {
    Notice,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    pub level: AnnotationLevel,
    pub message: String,
    pub title: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub end_line: Option<u32>,
    pub column: Option<u32>,
    pub end_column: Option<u32>,
}

impl Annotation {
    /// The line that a step prints to make such an annotation, with its ending.
    pub fn command(
        level: AnnotationLevel,
        file: &str,
        line: usize,
        title: &str,
        message: &str,
    ) -> String {
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let name = match level {
            AnnotationLevel::Notice => "notice",
            AnnotationLevel::Warning => "warning",
            AnnotationLevel::Error => "error",
        };
        let (file, title) = (property(file), property(title));
        format!("::{name} file={file},line={line},title={title}::{}\n", data(message))
    }
}

/// Finds the commands in one step's output.
#[derive(Debug, Default)]
pub struct CommandReader {
    resume_token: Option<String>,
}

impl CommandReader {
    /// Whether [`CommandReader::read`] could take the line for anything but ordinary output.
    pub fn may_hold_command(line: &str) -> bool {
        line.trim_start().starts_with("::") || line.contains("##[")
    }

    /// Takes a line without its ending. `None` is ordinary output.
    pub fn read(&mut self, line: &str) -> Option<Command> {
        [Parts::current(line), Parts::legacy(line)].into_iter().flatten().find_map(|parts| {
            match &self.resume_token {
                Some(token) if token.eq_ignore_ascii_case(&parts.name) => {
                    self.resume_token = None;
                    Some(Command::ResumeCommands)
                }
                Some(_) => None,
                None if parts.name == "stop-commands" => Some(self.stop(parts.data)),
                None => parts.command(),
            }
        })
    }

    fn stop(&mut self, token: String) -> Command {
        let as_command =
            Parts { name: token.to_ascii_lowercase(), properties: Vec::new(), data: String::new() };
        if matches!(as_command.name.as_str(), "" | "pause-logging" | "stop-commands")
            || as_command.command().is_some()
        {
            return Command::Invalid(
                "You cannot use a endToken that is an empty string, the string 'pause-logging', or another workflow command.".to_owned(),
            );
        }
        self.resume_token = Some(token);
        Command::StopCommands
    }
}

type Escapes = &'static [(&'static str, &'static str)];

struct Parts {
    name: String,
    properties: Vec<(String, String)>,
    data: String,
}

impl Parts {
    /// `::name key=value,key=value::data`
    fn current(line: &str) -> Option<Self> {
        let (head, data) = line.trim_start().strip_prefix("::")?.split_once("::")?;
        Some(Self::new(head, ',', &[("%3A", ":"), ("%2C", ",")], unescape(data, &[])))
    }

    /// `##[name key=value;key=value]data`, anywhere in the line.
    fn legacy(line: &str) -> Option<Self> {
        const ESCAPES: Escapes = &[("%3B", ";"), ("%5D", "]")];
        let (head, data) = line.split_once("##[")?.1.split_once(']')?;
        Some(Self::new(head, ';', ESCAPES, unescape(data, ESCAPES)))
    }

    fn new(head: &str, separator: char, escapes: Escapes, data: String) -> Self {
        let (name, properties) = head.split_once(' ').unwrap_or((head, ""));
        let properties = properties
            .trim()
            .split(separator)
            .filter_map(|property| property.split_once('='))
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| (key.to_owned(), unescape(value, escapes)))
            .collect();
        Self { name: name.to_ascii_lowercase(), properties, data }
    }

    fn property(&self, name: &str) -> Option<String> {
        self.properties
            .iter()
            .rfind(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.clone())
    }

    fn command(&self) -> Option<Command> {
        let value = self.data.clone();
        let named = |make: fn(String, String) -> Command| match self.property("name") {
            Some(name) => make(name, self.data.clone()),
            None => Command::Invalid(format!(
                "Required field 'name' is missing in ##[{}] command.",
                self.name
            )),
        };
        Some(match self.name.as_str() {
            "add-mask" => Command::AddMask(value),
            "add-matcher" => Command::AddMatcher(value),
            "remove-matcher" => {
                Command::RemoveMatcher { owner: self.property("owner").unwrap_or_default() }
            }
            "add-path" => Command::AddPath(value),
            "debug" => Command::Debug(value),
            "group" => Command::Group(value),
            "endgroup" => Command::EndGroup,
            "notice" => self.annotation(AnnotationLevel::Notice),
            "warning" => self.annotation(AnnotationLevel::Warning),
            "error" => self.annotation(AnnotationLevel::Error),
            "set-output" => named(|name, value| Command::SetOutput { name, value }),
            "save-state" => named(|name, value| Command::SaveState { name, value }),
            "set-env" => named(|name, value| Command::SetEnv { name, value }),
            "echo" => match value.trim().to_ascii_lowercase().as_str() {
                "on" => Command::Echo(true),
                "off" => Command::Echo(false),
                _ => Command::Invalid(format!(
                    "Invalid echo command value. Possible values can be: 'on', 'off'. Current value is: '{value}'."
                )),
            },
            _ => return None,
        })
    }

    fn annotation(&self, level: AnnotationLevel) -> Command {
        let number = |name| self.property(name).and_then(|text| text.parse::<u32>().ok());
        let line = number("line").or(number("endLine"));
        let end_line = number("endLine").filter(|end| Some(*end) >= line);
        // Columns count only within one line.
        let one_line = line.is_some() && end_line.is_none_or(|end| Some(end) == line);
        let column = number("col").or(number("endColumn")).filter(|_| one_line);
        let end_column = number("endColumn").filter(|end| one_line && Some(*end) >= column);
        let (title, file) = (self.property("title"), self.property("file"));
        Command::Annotate(Annotation {
            level,
            message: self.data.clone(),
            title,
            file,
            line,
            end_line,
            column,
            end_column,
        })
    }
}

fn unescape(text: &str, escapes: Escapes) -> String {
    // The percent sign comes last, so that `%250A` stays `%0A`.
    let all = escapes.iter().chain(&[("%0D", "\r"), ("%0A", "\n"), ("%25", "%")]);
    all.fold(text.to_owned(), |text, (escape, letter)| text.replace(escape, letter))
}
