use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use crate::parse::{self, Merges};
use crate::{Diagnostic, Place, Result, Scalar, Source, de, encoding, json};

/// As a tree, a document takes many times its size.
const MAX_DOCUMENT: usize = 64 << 20;

/// A value and where it was written. A clone shares the subtree, and equality ignores places.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar),
    List(Arc<Vec<Node>>),
    Map(Arc<Map>),
}

/// Entries in the order written, found by the text of their keys.
#[derive(Clone, Debug, Default)]
pub struct Map(IndexMap<Arc<str>, Entry>);

#[derive(Clone, Debug)]
pub struct Entry {
    /// Always a scalar.
    pub key: Node,
    pub value: Node,
}

impl Node {
    /// Reads a YAML or JSON file. An empty one is null.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(path, &encoding::read_bytes(path)?)
    }

    /// Reads content that messages will call `path`, and whose paths are relative to it.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::with_merges(path.as_ref(), bytes, Merges::Apply)
    }

    fn with_merges(path: &Path, bytes: &[u8], merges: Merges) -> Result<Self> {
        if bytes.len() > MAX_DOCUMENT {
            let message = format!("the file is larger than {} MiB", MAX_DOCUMENT >> 20);
            let cure = "keep long texts in files of their own, as `{from: FILE}`, and use `repeat`";
            return Err(Place::file(path).error(message).with_hint(cure));
        }
        parse::parse(Source::new(path, json::as_yaml(encoding::decode(path, bytes)?)), merges)
    }

    /// Like [`Node::from_bytes`].
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Self::from_bytes(path, text.as_bytes())
    }

    /// Like [`Node::parse`], by YAML 1.2, in which `<<` is a key like any other.
    pub fn parse_without_merges(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        Self::with_merges(path.as_ref(), text.as_bytes(), Merges::Keep)
    }

    pub fn null(place: &Place) -> Self {
        Self::plain("", place)
    }

    /// A value that can only be text.
    pub fn text(text: impl Into<Arc<str>>, place: &Place) -> Self {
        Self { value: Value::Scalar(Scalar::new(text, true)), place: place.clone() }
    }

    /// A value as if typed without quotes, such as a number.
    pub fn plain(text: impl Into<Arc<str>>, place: &Place) -> Self {
        Self { value: Value::Scalar(Scalar::new(text, false)), place: place.clone() }
    }

    pub fn list(items: Vec<Node>, place: &Place) -> Self {
        Self { value: Value::List(Arc::new(items)), place: place.clone() }
    }

    pub fn map(map: Map, place: &Place) -> Self {
        Self { value: Value::Map(Arc::new(map)), place: place.clone() }
    }

    /// Reads the tree as a `T`.
    pub fn to<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(de::Reader(self)).map_err(|error| error.at(&self.place))
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        if let Value::Scalar(scalar) = &self.value { Some(scalar) } else { None }
    }

    /// The text of any scalar but null.
    pub fn as_str(&self) -> Option<&str> {
        self.as_scalar().filter(|scalar| !scalar.is_null()).map(Scalar::text)
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(map) = &self.value { Some(map) } else { None }
    }

    fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(map) = &mut self.value { Some(Arc::make_mut(map)) } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_null)
    }

    /// The items of a list, none for null, and otherwise the value itself.
    pub fn items(&self) -> &[Node] {
        match self.as_list() {
            Some(items) => items,
            None if self.is_null() => &[],
            None => std::slice::from_ref(self),
        }
    }

    /// The entries of a map, and otherwise none.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.as_map().into_iter().flat_map(Map::entries)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    /// Takes a key out of a map.
    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.get(key)?;
        self.as_map_mut()?.remove(key)
    }

    /// The path that this value names, relative to the file that it is in.
    pub fn path(&self) -> Result<PathBuf> {
        let text = self.as_str().filter(|text| !text.is_empty());
        Ok(self.place.resolve(text.ok_or_else(|| self.expected("a path"))?))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }

    /// The error "expected `what`, found …".
    pub fn expected(&self, what: &str) -> Diagnostic {
        let error = self.error(format!("expected {what}, found {}", self.describe()));
        if self.is_null() && self.place.rest_of_line().contains(" #") {
            return error.with_hint("`#` starts a comment; put a value that has one in quotes");
        }
        error
    }

    /// A few words for messages, such as "a list".
    pub fn describe(&self) -> String {
        const LONGEST: usize = 40;
        match &self.value {
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a map".into(),
            Value::Scalar(scalar) if scalar.is_null() => "nothing".into(),
            Value::Scalar(scalar) if scalar.text().is_empty() => "empty text".into(),
            Value::Scalar(scalar) => {
                let text = scalar.text();
                let start: String = text.chars().take_while(|c| *c != '\n').take(LONGEST).collect();
                format!("`{start}{}`", if start.len() < text.len() { "…" } else { "" })
            }
        }
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::null(&Place::default())
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }
}

impl Entry {
    /// The text of the key.
    pub fn name(&self) -> &str {
        self.key.as_scalar().map_or("", Scalar::text)
    }
}

impl Map {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.0.get_mut(key).map(|entry| &mut entry.value)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.get(key)
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> + DoubleEndedIterator {
        self.0.values()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|key| &**key)
    }

    /// Adds or replaces an entry, and returns the replaced one.
    pub fn insert(&mut self, entry: Entry) -> Option<Entry> {
        let name = entry.key.as_scalar().map(Scalar::shared_text).unwrap_or_default();
        self.0.insert(name, entry)
    }

    /// Sets a key that was not written, which takes the place of its value.
    pub fn set(&mut self, key: &str, value: Node) {
        self.insert(Entry { key: Node::text(key, &value.place), value });
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.0.shift_remove(key).map(|entry| entry.value)
    }
}

impl FromIterator<Entry> for Map {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut map = Self::default();
        for entry in entries {
            map.insert(entry);
        }
        map
    }
}
