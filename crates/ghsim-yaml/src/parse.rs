//! From the parser's events to a tree.

use std::collections::HashMap;
use std::sync::Arc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, Tag};

use crate::place::Position;
use crate::{Diagnostic, Entry, Map, Node, Place, Result, Scalar, Source, Value, syntax};

/// How deep lists and maps may nest. Everything that walks a tree recurses.
pub const MAX_DEPTH: usize = 100;
/// How many values the aliases of one file may stand for in all.
const MAX_ALIASED_NODES: usize = 1_000_000;

/// What becomes of the key `<<`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merges {
    Apply,
    Keep,
}

pub(crate) fn parse(source: Arc<Source>, merges: Merges) -> Result<Node> {
    let events = Parser::new_from_str(source.text());
    let mut builder =
        Builder { source: &source, events, merges, anchors: HashMap::new(), aliased: 0 };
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
    merges: Merges,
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
            Some(Err(error)) => Err(syntax::explain(self.source, &error)),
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
                    self.collection(place, depth, |items, place, _| Ok(Node::list(items, place)))?,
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
        build: fn(Vec<Node>, &Place, Merges) -> Result<Node>,
    ) -> Result<Measured> {
        let (mut children, mut size, mut height) = (Vec::<Node>::new(), 1, 0);
        loop {
            let (event, at) = self.next()?;
            if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                place.end = at.end;
                return Ok(Measured { node: build(children, &place, self.merges)?, size, height });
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
}

pub(crate) fn too_deep(place: &Place) -> Diagnostic {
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
fn map(children: Vec<Node>, place: &Place, merges: Merges) -> Result<Node> {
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
        if merges == Merges::Apply && scalar.text() == "<<" && !scalar.is_quoted() {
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
