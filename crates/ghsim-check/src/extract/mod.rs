//! Finds what there is to check in a file, through the languages that nest in it.

mod markdown;
mod script;
mod shell;
mod tokens;
mod yaml;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use ghsim_yaml::Place;

use crate::{Finding, Kind, graphql, text::Text};

/// A larger source file is a bundle or data.
const LARGEST_FILE: u64 = 1 << 20;
/// How deep languages may nest, as a script in a script in a workflow.
const DEEPEST: usize = 5;

#[derive(Default)]
pub(crate) struct Found {
    pub documents: Vec<Document>,
    pub calls: Vec<Call>,
    pub workflows: Vec<WorkflowFile>,
    /// About the files themselves.
    pub findings: Vec<Finding>,
}

/// A GraphQL document.
pub(crate) struct Document {
    pub file: Place,
    pub text: Text,
    pub nature: Nature,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    /// A `.graphql` file, whose fragments may serve other files.
    File,
    /// It goes to GitHub as it is.
    Sent,
    /// A string that looks like a document.
    Guessed,
    /// An example or a template, in which some names stand for values.
    Sketch,
}

/// A run of `gh`.
pub(crate) struct Call {
    pub file: Place,
    /// The word `gh`.
    pub program: Text,
    pub words: Vec<Word>,
    /// Otherwise it may be a list of names that happens to start with `gh`.
    pub is_certain: bool,
    /// Whether arguments may be added elsewhere.
    pub is_open: bool,
    /// Whether it stands in Markdown, where words in capitals are placeholders.
    pub is_prose: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Word {
    pub text: Text,
    /// Whether it may become several arguments at run time.
    pub splits: bool,
}

/// A workflow, or an action's `action.yml`.
pub(crate) struct WorkflowFile {
    pub file: Place,
    pub is_action: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Graphql,
    Shell,
    Python,
    JavaScript,
    Markdown,
    Yaml,
}

impl Language {
    /// By a file's ending, a program, or the label of a block of code.
    fn named(name: &str) -> Option<Self> {
        let name = name.rsplit('/').next()?.trim_end_matches(|it: char| !it.is_alphabetic());
        Some(match name {
            "graphql" | "gql" => Self::Graphql,
            "sh" | "bash" | "dash" | "ksh" | "zsh" | "shell" => Self::Shell,
            "py" | "python" => Self::Python,
            "js" | "cjs" | "mjs" | "jsx" | "ts" | "cts" | "mts" | "tsx" | "javascript"
            | "typescript" | "node" | "bun" | "deno" | "zx" => Self::JavaScript,
            "md" | "markdown" | "mdc" => Self::Markdown,
            "yml" | "yaml" => Self::Yaml,
            _ => return None,
        })
    }

    fn of_file(path: &Path) -> Option<Self> {
        // A change log names what once was.
        let is_left_out = pattern!(r"(?i)^(change|history|news|releases).*\.md$|\.min\.js$");
        if is_left_out.is_match(&path.file_name()?.to_string_lossy()) {
            return None;
        } else if let Some(ending) = path.extension() {
            return Self::named(ending.to_str()?);
        }
        let start = read_start(path, 128).ok()?;
        let start = String::from_utf8_lossy(&start);
        start.lines().next()?.strip_prefix("#!")?.split_whitespace().find_map(Self::named)
    }
}

fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Found {
    pub(crate) fn in_files(paths: &[PathBuf]) -> Self {
        let mut found = Self::default();
        for path in paths {
            let Some(language) = Language::of_file(path) else { continue };
            let (kind, message) = match read_start(path, LARGEST_FILE + 1) {
                Ok(bytes) if bytes.len() as u64 <= LARGEST_FILE => {
                    let content = ghsim_yaml::decode(path, &bytes);
                    let content =
                        content.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
                    found.add(Place::text(path, content), language);
                    continue;
                }
                // That is a schema or a package manager's lock.
                Ok(_) if matches!(language, Language::Graphql | Language::Yaml) => continue,
                Ok(_) => (Kind::NotChecked, "this file is over 1 MB, and was not read".to_owned()),
                Err(error) => (Kind::CannotCheck, format!("this file cannot be read: {error}")),
            };
            let fix = "if it is not your source, list it under `check.ignore` in ghsim.yaml";
            found.findings.push(Finding::new(kind, Place::file(path), "file", message, fix));
        }
        found
    }

    fn add(&mut self, file: Place, language: Language) {
        let (text, first) = (Text::of_file(file.source().text()), self.documents.len());
        let mut scanner = Scanner { found: self, file, depth: 0, is_prose: false };
        match language {
            Language::Graphql => scanner.document(text, Nature::File),
            _ => scanner.scan(&text, language),
        }
        // A string is met again where a call sends it, and then more is known of it.
        let mut own = self.documents.split_off(first);
        own.sort_by_key(|it| (it.text.origin(0), it.nature != Nature::Sent));
        own.dedup_by_key(|it| (it.text.origin(0), it.text.to_string()));
        // One that is passed whole by name is likely among the others.
        if own.iter().any(|it| it.text.len() > 1) {
            own.retain(|it| it.text.len() > 1);
        }
        self.documents.extend(own);
    }
}

/// The reading of one file.
struct Scanner<'a> {
    found: &'a mut Found,
    file: Place,
    depth: usize,
    is_prose: bool,
}

impl Scanner<'_> {
    fn scan(&mut self, text: &Text, language: Language) {
        if self.depth == DEEPEST {
            return;
        }
        self.depth += 1;
        match language {
            Language::Graphql => self.string(text),
            Language::Shell => self.shell(text),
            Language::Python | Language::JavaScript => self.script(text, language),
            Language::Markdown => self.markdown(text),
            Language::Yaml if self.depth == 1 => self.yaml(),
            Language::Yaml => {}
        }
        self.depth -= 1;
    }

    /// Any string, which may be a document.
    fn string(&mut self, text: &Text) {
        if graphql::looks_like_document(&text.to_string()) {
            self.document(text.clone(), Nature::Guessed);
        }
    }

    fn document(&mut self, text: Text, nature: Nature) {
        let nature = if self.is_prose { Nature::Sketch } else { nature };
        if nature != Nature::File || !graphql::is_schema(&text.to_string()) {
            self.found.documents.push(Document { file: self.file.clone(), text, nature });
        }
    }

    /// `words` starts with `gh`.
    fn call(&mut self, words: &[Word], is_certain: bool, is_open: bool) {
        let Some((program, words)) = words.split_first().filter(|(_, rest)| !rest.is_empty())
        else {
            return;
        };
        let spelled: Vec<_> = words.iter().map(|word| word.text.to_string()).collect();
        if spelled[0] == "api" && spelled.iter().any(|word| word == "graphql") {
            for (word, spelled) in words.iter().zip(&spelled) {
                let key = pattern!("^(-[fF]|--field=|--raw-field=)?query=").find(spelled);
                if let Some(key) = key.filter(|key| !spelled[key.end()..].starts_with('@')) {
                    self.sent(word.text.after(key.end()));
                }
            }
        }
        self.found.calls.push(Call {
            file: self.file.clone(),
            program: program.text.clone(),
            words: words.to_vec(),
            is_certain,
            is_open,
            is_prose: self.is_prose,
        });
    }

    fn sent(&mut self, text: Text) {
        let is_placeholder = self.is_prose && text.len() == 1;
        let names_file = pattern!(r"\.(graphql|gql)\b").is_match(self.file.source().text());
        if text.len() > 1 || text.has_hole() && !is_placeholder && !names_file {
            self.document(text, Nature::Sent);
        }
    }
}
