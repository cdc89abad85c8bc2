//! `{{name}}` in text. Each pass fills the names that it knows and leaves all others as typed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::expand::Walk;
use crate::{FilePath, Node, Place, Result, Scalar, Value, suggestion};

/// What placeholders may add to one text. Under nested `each`, they can square it at each level.
const MAX_GROWTH: usize = 64 << 20;

/// Values for placeholders, by names such as `n` or `matrix.lang`.
#[derive(Clone, Debug, Default)]
pub struct Placeholders {
    values: Arc<IndexMap<String, Node>>,
    closed: Vec<Arc<str>>,
}

impl Placeholders {
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the value is a map, `{{name.KEY}}` reaches into it.
    pub fn set(&mut self, name: impl Into<String>, value: Node) -> &mut Self {
        Arc::make_mut(&mut self.values).insert(name.into(), value);
        self
    }

    pub fn set_text(&mut self, name: impl Into<String>, text: &str) -> &mut Self {
        self.set(name, Node::text(text, &Place::default()))
    }

    pub fn set_number(&mut self, name: impl Into<String>, number: u64) -> &mut Self {
        self.set(name, Node::plain(number.to_string(), &Place::default()))
    }

    /// Declares that all of `{{group.…}}` are set, so that any other is an error.
    pub fn close(&mut self, group: &str) -> &mut Self {
        self.closed.push(group.into());
        self
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.values.get(name).or_else(|| {
            let (outer, key) = name.rsplit_once('.')?;
            self.get(outer)?.get(key)
        })
    }

    /// Fills keys and values. A value that is one placeholder keeps that value's type.
    pub fn fill(&self, node: &Node) -> Result<Node> {
        Walk::filling().node(node, self)
    }

    /// Like [`Placeholders::fill`], and also spells out `repeat` and `each`: on list items, and on
    /// the entries of a map whose key has a placeholder.
    pub fn expand(&self, node: &Node) -> Result<Node> {
        Walk::expanding().node(node, self)
    }

    fn fill_text<'a>(&self, text: &'a str, place: &Place) -> Result<Cow<'a, str>> {
        let (mut filled, mut done) = (String::new(), 0);
        for (span, name) in find(text) {
            let Some(value) = self.look_up(name, place)? else { continue };
            filled.push_str(&text[done..span.start]);
            match value.as_scalar() {
                Some(scalar) if scalar.is_null() => {}
                Some(scalar) => filled.push_str(scalar.text()),
                None => filled.push_str(&value.to_json().to_string()),
            }
            done = span.end;
            if filled.len() > done + MAX_GROWTH {
                let most = MAX_GROWTH >> 20;
                let error =
                    place.error(format!("placeholders add more than {most} MiB to this text"));
                return Err(error.with_hint("keep a long text in a file, as `{from: FILE}`"));
            }
        }
        Ok(if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(filled + &text[done..]) })
    }

    /// The names of the placeholders in `text`, known or not.
    pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
        find(text).map(|(_, name)| name)
    }

    pub(crate) fn fill_scalar(&self, node: &Node, scalar: &Scalar) -> Result<Node> {
        let text = scalar.text();
        if let Some((span, name)) = find(text).next()
            && span.len() == text.len()
            && let Some(value) = self.look_up(name, &node.place)?
        {
            return Ok(Node { value: value.value.clone(), place: node.place.clone() });
        }
        Ok(match self.fill_text(text, &node.place)? {
            Cow::Borrowed(_) => node.clone(),
            Cow::Owned(filled) => Node::text(filled, &node.place),
        })
    }

    /// Notes on a template's path that its file is owed these placeholders too.
    pub(crate) fn owe(&self, before: &Node, filled: &mut Node) {
        if let (Some(before), Value::Scalar(path)) = (before.as_scalar(), &mut filled.value) {
            let mut owed = before.owed.as_deref().cloned().unwrap_or_default();
            owed.push(self.clone());
            path.owed = Some(Arc::new(owed));
        }
    }

    fn look_up(&self, name: &str, place: &Place) -> Result<Option<&Node>> {
        let value = self.get(name);
        let (None, Some((group, _))) = (value, name.split_once('.')) else { return Ok(value) };
        let map = self.values.get(group).and_then(Node::as_map);
        if map.is_none() && !self.closed.iter().any(|closed| **closed == *group) {
            return Ok(None);
        }
        let prefix = format!("{group}.");
        let mut known: Vec<_> =
            self.values.keys().filter(|k| k.starts_with(&prefix)).cloned().collect();
        known
            .extend(map.into_iter().flat_map(|map| map.keys()).map(|key| format!("{prefix}{key}")));
        let hint = match known.is_empty() {
            true => format!("nothing here defines a `{group}` placeholder"),
            false => suggestion(name, known.iter().map(String::as_str)),
        };
        Err(place.error(format!("unknown placeholder `{{{{{name}}}}}`")).with_hint(hint))
    }
}

impl Node {
    /// Reads the file that this value of a `template` key names, and fills in it all the
    /// placeholders that were filled around the key.
    pub fn read_template(&self) -> Result<String> {
        let mut text = self.to::<FilePath>()?.read_text()?;
        let owed = self.as_scalar().and_then(|path| path.owed.as_deref());
        for placeholders in owed.into_iter().flatten() {
            text = placeholders.fill_text(&text, &self.place)?.into_owned();
        }
        Ok(text)
    }
}

/// Each `{{name}}` or `{{ name }}` that is not the `${{ … }}` of a workflow.
fn find(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/');
    text.match_indices('{').filter_map(move |(start, _)| {
        let inside = text[start..].strip_prefix("{{")?.trim_start_matches(' ');
        let (name, after) = inside.split_at(inside.find(|c| !is_name(c))?);
        let rest = after.trim_start_matches(' ').strip_prefix("}}")?;
        let is_ours = !name.is_empty() && !text[..start].ends_with('$');
        is_ours.then_some((start..text.len() - rest.len(), name))
    })
}
