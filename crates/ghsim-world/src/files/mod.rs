//! `files`, in all its forms. Everything on disk is read when the value is, so it stands alone.

mod apply;
mod folder;
mod history;

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use ghsim_git::Mode;
use ghsim_yaml::{Entry, FilePath, Located, Node, OrMap, Place, Result, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

pub(crate) use history::GitHistory;

const WORKFLOWS: &str = ".github/workflows/";

/// The keys of a [`File`] that cannot go with a folder.
const CONTENT_KEYS: [&str; 5] = ["text", "base64", "template", "symlink", "executable"];

/// Changes to a tree, in order.
#[derive(Clone, Debug, Default)]
pub struct Files {
    edits: Vec<Edit>,
    /// A repository on disk whose history comes first.
    pub(crate) history: Option<GitHistory>,
    /// Whether a folder held workflows, which the user may never have looked at.
    pub(crate) imports_workflows: bool,
}

#[derive(Clone, Debug)]
struct Edit {
    path: String,
    place: Place,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    /// What is not given stays as it was.
    Set {
        content: Option<Bytes>,
        mode: Option<Mode>,
    },
    Rename(String),
    Remove,
}

/// One file. Its content comes from one of `text`, `base64`, `from`, `template` and `symlink`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct File {
    /// The content itself.
    text: Option<String>,
    /// Content that is not text.
    base64: Option<Located<String>>,
    /// A file or folder to take as it is.
    from: Option<FilePath>,
    /// A file whose placeholders are filled.
    #[schemars(with = "Option<String>")]
    template: Option<Node>,
    /// The target of a symbolic link.
    symlink: Option<String>,
    /// Default: as it was, or as the file of `from` is.
    executable: Option<bool>,
    /// The file's new path.
    rename: Option<String>,
}

impl Files {
    /// A single file of text.
    pub fn one(path: &str, text: String) -> Self {
        let mut files = Self::default();
        let content = Some(text.into());
        files.push(path, &Place::default(), Change::Set { content, mode: None });
        files
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.history.is_none()
    }

    fn read(node: &Node) -> Result<Self> {
        let mut files = Self::default();
        for layer in node.items() {
            if layer.as_map().is_none() {
                let hint = "write `PATH: TEXT`, or `from: FOLDER` to take a folder";
                return Err(layer.expected("a map of paths").with_hint(hint));
            }
            files.read_layer(layer)?;
        }
        Ok(files)
    }

    /// `git` and `from` lie beneath the paths of their layer, wherever they are written.
    fn read_layer(&mut self, layer: &Node) -> Result<()> {
        let git = layer.get("git");
        if let Some(git) = git {
            if !self.is_empty() {
                return Err(git.error("`git` must be the first layer of `files`"));
            }
            let revision = layer.get("ref").map(Node::to).transpose()?;
            self.history = Some(GitHistory { path: git.to()?, revision });
        }
        if let Some(folder) = layer.get("from") {
            self.read_folder("", &folder.to()?)?;
        }
        let is_source =
            |key: &str| matches!(key, "git" | "from") || (key == "ref" && git.is_some());
        layer
            .entries()
            .filter(|entry| !is_source(entry.name()))
            .try_for_each(|e| self.read_entry(e))
    }

    fn read_entry(&mut self, entry: &Entry) -> Result<()> {
        let (mut path, place) = (entry.name().to_owned(), &entry.key.place);
        if entry.value.is_null() {
            self.push(&path, place, Change::Remove);
            return Ok(());
        }
        let file = match entry.value.to::<OrMap<String, File>>() {
            Ok(OrMap::Map(file)) => file,
            Ok(OrMap::Short(text)) => {
                self.push(&path, place, Change::Set { content: Some(text.into()), mode: None });
                return Ok(());
            }
            Err(error) if error.message().starts_with("unknown key") => {
                let note = "a file's text goes in quotes or after `|`, and a folder in its path: `src/a.txt`";
                return Err(error.with_note(note));
            }
            Err(error) => return Err(error),
        };
        if let Some(new_path) = &file.rename {
            self.push(&path, place, Change::Rename(tidy(new_path).into()));
            path.clone_from(new_path);
        }
        if let Some(folder) = file.from.as_ref().filter(|from| from.is_dir()) {
            if let Some(other) = CONTENT_KEYS.iter().find(|key| entry.value.get(key).is_some()) {
                let error =
                    entry.value.error(format!("`{other}` is for one file, not for a folder"));
                return Err(error.with_hint("change a file of the folder in a later entry"));
            }
            return self.read_folder(&format!("{}/", tidy(&path)), folder);
        }
        let change = file.into_change(&entry.value)?;
        self.push(&path, place, change);
        Ok(())
    }

    fn push(&mut self, path: &str, place: &Place, change: Change) {
        self.edits.push(Edit { path: tidy(path).into(), place: place.clone(), change });
    }
}

/// `./from` is how a file called `from` is written.
fn tidy(path: &str) -> &str {
    path.strip_prefix("./").unwrap_or(path).trim_end_matches('/')
}

impl File {
    fn into_change(self, node: &Node) -> Result<Change> {
        let mut mode = self.from.as_ref().and_then(|file| folder::executable_mode(file));
        if let Some(executable) = self.executable {
            mode = Some(if executable { Mode::Executable } else { Mode::File });
        }
        if self.symlink.is_some() {
            mode = Some(Mode::Symlink);
        }
        let decode = |text: Located<String>| {
            let packed: String = text.split_whitespace().collect();
            BASE64_STANDARD.decode(packed).map_err(|_| text.error("this is not base64"))
        };
        let contents = [
            self.text.map(|text| Ok(text.into_bytes())),
            self.symlink.map(|target| Ok(target.into_bytes())),
            self.base64.map(decode),
            self.from.map(|file| file.read_bytes()),
            self.template.map(|file| file.read_template().map(String::into_bytes)),
        ];
        let mut contents = contents.into_iter().flatten();
        let content = contents.next().transpose()?.map(Bytes::from);
        if contents.next().is_some() {
            return Err(
                node.error("give only one of `text`, `base64`, `from`, `template` and `symlink`")
            );
        }
        Ok(Change::Set { content, mode })
    }
}

impl<'de> Deserialize<'de> for Files {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

/// As layers that name nothing on disk.
impl Serialize for Files {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.edits.iter().map(|edit| {
            let file = match &edit.change {
                Change::Remove => json!(null),
                Change::Rename(new_path) => json!({"rename": new_path}),
                Change::Set { content: Some(target), mode: Some(Mode::Symlink) } => {
                    json!({"symlink": String::from_utf8_lossy(target)})
                }
                Change::Set { content, mode } => json!({
                    "base64": content.as_ref().map(|content| BASE64_STANDARD.encode(content)),
                    "executable": mode.map(|mode| mode == Mode::Executable),
                }),
            };
            json!({format!("./{}", edit.path): file})
        }))
    }
}

impl JsonSchema for Files {
    fn schema_name() -> Cow<'static, str> {
        "Files".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Files by path, or a list of such layers. Null removes a file.",
            "type": "array",
            "items": {
                "type": "object",
                "properties": {
                    "from": {"type": "string", "description": "A folder, without what it ignores."},
                    "git": {"type": "string", "description": "A repository, with its history."},
                    "each": {"description": "Copies this layer, as it does any item of a list."},
                },
                "additionalProperties": generator.subschema_for::<Option<OrMap<String, File>>>(),
            },
        })
    }
}
