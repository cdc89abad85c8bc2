use std::borrow::Cow;
use std::ops::Deref;

use ghsim_yaml::{FilePath, Node, OrMap, Result, deserialize_with};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize};

/// Text that is written in place, or read from a file by `{from: FILE}` or `{template: FILE}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text(pub String);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TextFile {
    /// A file to take as it is.
    from: Option<FilePath>,
    /// A file whose placeholders are filled.
    #[schemars(with = "Option<String>")]
    template: Option<Node>,
}

impl Text {
    fn read(node: &Node) -> Result<Self> {
        let is_file = node.get("from").or(node.get("template")).is_some();
        if node.is_null() {
            return Ok(Self::default());
        } else if !is_file {
            check_not_cut(node)?;
            return node.to().map(Self);
        }
        match node.to()? {
            TextFile { from: Some(file), template: None } => file.read_text().map(Self),
            TextFile { from: None, template: Some(file) } => file.read_template().map(Self),
            _ => Err(node.error("give one of `from` and `template`")),
        }
    }
}

/// YAML reads `Fixes #1` as `Fixes`, which is never what was meant.
fn check_not_cut(node: &Node) -> Result<()> {
    if node.as_scalar().is_none_or(|scalar| scalar.is_quoted()) {
        return Ok(());
    }
    let comment = node.place.rest_of_line().strip_prefix(" #");
    if comment.is_some_and(|comment| comment.starts_with(|c: char| c.is_ascii_digit())) {
        let error = node.error("this text ends before its `#`, which starts a comment in YAML");
        return Err(
            error.with_hint("put the text in quotes, or a space after the `#` of a comment")
        );
    }
    Ok(())
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl JsonSchema for Text {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OrMap::<String, TextFile>::json_schema(generator)
    }
}
