//! From the parser's events to a tree.

use std::collections::HashMap;
use std::sync::Arc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use crate::place::Position;
use crate::{Diagnostic, Entry, Map, Node, Place, Result, Scalar, Source, Value};

/// How deep lists and maps may nest. Everything that walks a tree recurses.
pub const MAX_DEPTH: usize = 100;
/// How many values the aliases of one file may stand for in all.
pub const MAX_ALIASED_NODES: usize = 1_000_000;

pub(crate) fn parse(source: Arc<Source>) -> Result<Node> {
    let events = Parser::new_from_str(source.text());
    let mut builder = Builder { source: &source, events, anchors: HashMap::new(), aliased: 0 };
    let mut document: Option<Node> = None;
    loop {
        match builder.next()? {
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::StreamEnd, place) => return Ok(document.unwrap_or_else(|| Node::null(&place))),
            (event, place) => {
                let node = builder.node(event, place, 0)?.node;
                if node.is_null() {
                    continue;
                }
                if document.is_some() {
                    let error = node.error("the file holds a second document");
                    return Err(error.with_hint("remove the `---` above, or use two files"));
                }
                document = Some(node);
            }
        }
    }
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Measured>,
    aliased: usize,
}

/// A node, with the size and height that it has once its aliases are spelt out.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Place)> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, self.place(span))),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Ok((Event::StreamEnd, Place::file(self.source.path()))),
        }
    }

    fn place(&self, span: Span) -> Place {
        let position = |mark: Marker| Position { line: mark.line(), column: mark.col() };
        Place { source: self.source.clone(), start: position(span.start), end: position(span.end) }
    }

    fn node(&mut self, event: Event<'a>, place: Place, depth: usize) -> Result<Measured> {
        if depth > MAX_DEPTH {
            return Err(too_deep(&place));
        }
        let (measured, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, &place, depth),
            Event::Scalar(text, style, anchor, tag) => {
                check_tag(tag.as_deref(), &place)?;
                let quoted = style != ScalarStyle::Plain || tag.is_some_and(|t| t.suffix == "str");
                let node = Node { value: Value::Scalar(Scalar::new(text, quoted)), place };
                (Measured { node, size: 1, height: 0 }, anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                check_tag(tag.as_deref(), &place)?;
                (
                    self.collection(place, depth, |items, place| Ok(Node::list(items, place)))?,
                    anchor,
                )
            }
            Event::MappingStart(anchor, tag) => {
                check_tag(tag.as_deref(), &place)?;
                (self.collection(place, depth, map)?, anchor)
            }
            _ => return Err(place.error("invalid YAML: a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, measured.clone());
        }
        Ok(measured)
    }

    fn collection(
        &mut self,
        mut place: Place,
        depth: usize,
        build: fn(Vec<Node>, &Place) -> Result<Node>,
    ) -> Result<Measured> {
        let (mut children, mut size, mut height) = (Vec::<Node>::new(), 1, 0);
        loop {
            let (event, at) = self.next()?;
            if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                place.end = at.end;
                return Ok(Measured { node: build(children, &place)?, size, height });
            }
            let child = self.node(event, at, depth + 1)?;
            size += child.size;
            height = height.max(child.height + 1);
            children.push(child.node);
        }
    }

    fn alias(&mut self, anchor: usize, place: &Place, depth: usize) -> Result<Measured> {
        let Some(target) = self.anchors.get(&anchor) else {
            return Err(place.error("this alias is inside the value that it stands for"));
        };
        self.aliased += target.size;
        if self.aliased > MAX_ALIASED_NODES {
            let message = format!("the aliases stand for more than {MAX_ALIASED_NODES} values");
            return Err(place.error(message).with_hint("nest fewer aliases in each other"));
        }
        if depth + target.height > MAX_DEPTH {
            return Err(too_deep(place));
        }
        Ok(target.clone())
    }

    /// A file that was meant as JSON is better explained in JSON's terms.
    fn json_error(&self) -> Option<Diagnostic> {
        self.source.path().extension().filter(|extension| *extension == "json")?;
        let error = serde_json::from_str::<serde_json::Value>(self.source.text()).err()?;
        let (line, column) = (error.line(), error.column().saturating_sub(1));
        let place = self.place(Span::empty(Marker::new(0, line, column)));
        let text = error.to_string();
        let error = place.error(format!("invalid JSON: {}", text.split(" at line ").next()?));
        Some(error.with_hint("JSON has no comments, trailing commas, NaN or Markdown fences"))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        if let Some(error) = self.json_error() {
            return error;
        }
        let place = self.place(Span::empty(*error.marker()));
        let above = || self.source.text().lines().take(place.line());
        let line = self.source.text().lines().nth(place.line().saturating_sub(1)).unwrap_or("");
        let info = error.info();
        let hint = if line.trim_start_matches(' ').starts_with('\t') {
            "indent with spaces, not tabs"
        } else if line.starts_with("<<<<<<<") || self.source.text().contains("\n=======\n") {
            "resolve the merge conflict in this file"
        } else if above().any(|line| line.starts_with("```")) {
            "remove the ``` lines of Markdown around the content"
        } else if line.contains(['“', '”', '‘', '’']) {
            "use straight quotes, not curly ones"
        } else if above().any(|line| {
            line.contains(":\u{a0}") || line.trim_start_matches(' ').starts_with('\u{a0}')
        }) {
            "there is a no-break space here or above; use an ordinary one"
        } else if info.contains("mapping values are not allowed") {
            "put text that has `: ` in quotes, and check the indentation"
        } else if info.contains("anchor") {
            "put text that starts with `*` or `&` in quotes, or define the anchor further up"
        } else if info.contains("escape") {
            "inside double quotes write a backslash as `\\\\`, or use single quotes"
        } else if above().any(has_hash_in_brackets) {
            "`#` starts a comment; put a value that has one in quotes"
        } else if line.contains(": [")
            && line.contains("] ")
            && !line.trim_end().ends_with([']', '}', ','])
        {
            "put text that starts with `[` in quotes"
        } else if line.contains("{{") {
            "put a value that has `{{` in quotes"
        } else {
            "check the indentation, quotes and brackets here and just above"
        };
        place.error(format!("invalid YAML: {info}")).with_hint(hint)
    }
}

fn has_hash_in_brackets(line: &str) -> bool {
    line.split_once(" #").is_some_and(|(before, after)| {
        before.contains(['{', '[']) && after.contains(['}', ']']) && !before.contains(['"', '\''])
    })
}

fn too_deep(place: &Place) -> Diagnostic {
    place.error(format!("lists and maps nest more than {MAX_DEPTH} deep"))
}

fn check_tag(tag: Option<&Tag>, place: &Place) -> Result<()> {
    const KNOWN: [&str; 8] = ["str", "int", "float", "bool", "null", "timestamp", "seq", "map"];
    match tag {
        Some(tag) if !(tag.is_yaml_core_schema() && KNOWN.contains(&&*tag.suffix)) => Err(place
            .error(format!("unknown YAML tag `!{}`", tag.suffix))
            .with_hint("put text that starts with `!` in quotes")),
        _ => Ok(()),
    }
}

/// Pairs keys with values. A written key wins over a merged one, and an earlier merge over a later.
fn map(children: Vec<Node>, place: &Place) -> Result<Node> {
    let (mut map, mut written) = (Map::default(), HashMap::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        let Some(scalar) = key.as_scalar() else {
            return Err(place
                .error(format!("a key must be text, not {}", key.describe()))
                .with_hint("put a value that starts with `{{` in quotes"));
        };
        if value.as_scalar().is_some_and(|value| value.is_null() && value.text().is_empty()) {
            // A missing value has no span of its own.
            value.place = key.place.clone();
        }
        if scalar.text() == "<<" && !scalar.is_quoted() {
            for merged in value.items() {
                let merged = merged.as_map().ok_or_else(|| merged.expected("a map after `<<`"))?;
                for entry in merged.entries() {
                    if map.get(entry.name()).is_none() {
                        map.insert(entry.clone());
                    }
                }
            }
        } else if let Some(first) = written.insert(scalar.shared_text(), key.place.clone()) {
            return Err(key
                .error(format!("the key `{}` is given twice", scalar.text()))
                .with_related(&first, "first given here")
                .with_hint("remove one, or join the two"));
        } else {
            map.insert(Entry { key, value });
        }
    }
    Ok(Node::map(map, place))
}
