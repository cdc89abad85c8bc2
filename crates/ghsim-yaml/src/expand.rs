//! The walk that fills placeholders, and spells out `repeat` and `each`.

use indexmap::IndexMap;

use crate::parse::too_deep;
use crate::{Diagnostic, Entry, MAX_DEPTH, Map, Node, Placeholders, Result, Value, merge};

/// How many copies `repeat` and `each` may make in one tree.
const MAX_COPIES: usize = 1_000_000;
/// How much a tree may weigh once it is spelt out, counting a value as [`VALUE_BYTES`] and its text.
const MAX_BYTES: usize = 1 << 30;
const VALUE_BYTES: usize = 100;
/// After so many copies, their weight tells what all will weigh.
const SAMPLE: usize = 100;

pub(crate) struct Walk {
    expands: bool,
    copies: usize,
    bytes: usize,
}

impl Walk {
    pub(crate) fn filling() -> Self {
        Self { expands: false, copies: 0, bytes: 0 }
    }

    pub(crate) fn expanding() -> Self {
        Self { expands: true, copies: 0, bytes: 0 }
    }

    pub(crate) fn node(&mut self, node: &Node, scope: &Placeholders) -> Result<Node> {
        let filled = self.fill(node, scope)?;
        match node.value {
            Value::Scalar(_) => self.weigh_whole(&filled, 0, node)?,
            Value::List(_) | Value::Map(_) => self.weigh(&filled, node)?,
        }
        Ok(filled)
    }

    fn weigh(&mut self, value: &Node, written: &Node) -> Result<()> {
        self.bytes += VALUE_BYTES + value.as_scalar().map_or(0, |scalar| scalar.text().len());
        if self.bytes > MAX_BYTES { Err(too_heavy(written)) } else { Ok(()) }
    }

    /// A placeholder may stand for a whole tree, which no walk has come through.
    fn weigh_whole(&mut self, value: &Node, depth: usize, written: &Node) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep(&written.place));
        }
        self.weigh(value, written)?;
        let of_map = value.entries().flat_map(|entry| [&entry.key, &entry.value]);
        let mut children = value.as_list().into_iter().flatten().chain(of_map);
        children.try_for_each(|child| self.weigh_whole(child, depth + 1, written))
    }

    fn fill(&mut self, node: &Node, scope: &Placeholders) -> Result<Node> {
        match &node.value {
            Value::Scalar(scalar) => scope.fill_scalar(node, scalar),
            Value::List(items) => {
                let mut filled = Vec::with_capacity(items.len());
                for item in items.iter() {
                    self.for_copies(item, scope, &mut |walk, item, scope| {
                        filled.push(walk.node(item, scope)?);
                        Ok(())
                    })?;
                }
                Ok(Node::list(filled, &node.place))
            }
            Value::Map(map) => {
                let mut filled = Map::default();
                for Entry { key, value } in map.entries() {
                    let mut add = |walk: &mut Self, value: &Node, scope: &Placeholders| {
                        walk.add_entry(&mut filled, key, value, scope)
                    };
                    match Placeholders::names_in(key.as_str().unwrap_or_default()).next() {
                        Some(_) => self.for_copies(value, scope, &mut add)?,
                        None => add(self, value, scope)?,
                    }
                }
                Ok(Node::map(filled, &node.place))
            }
        }
    }

    fn add_entry(
        &mut self,
        map: &mut Map,
        key: &Node,
        value: &Node,
        scope: &Placeholders,
    ) -> Result<()> {
        let mut entry = Entry { key: self.node(key, scope)?, value: self.node(value, scope)? };
        if entry.key.as_scalar().is_none() {
            return Err(entry.key.expected("text as a key"));
        }
        if entry.name() == "template" {
            scope.owe(value, &mut entry.value);
        }
        if let Some(earlier) = map.entry(entry.name()) {
            if earlier.key.place.start == key.place.start
                && earlier.key.place.path() == key.place.path()
            {
                let error = key.error(format!("two copies have the key `{}`", entry.name()));
                return Err(error.with_hint("use every placeholder that varies in the key"));
            }
            // One copy is singled out by its full name, to be changed or removed.
            if entry.value.is_null() {
                map.remove(entry.name());
                return Ok(());
            }
            entry.value = merge(&earlier.value, &entry.value);
        }
        map.insert(entry);
        Ok(())
    }

    /// Calls `emit` for each copy that `item` asks for, with the placeholders of that copy.
    fn for_copies(
        &mut self,
        item: &Node,
        scope: &Placeholders,
        emit: &mut dyn FnMut(&mut Self, &Node, &Placeholders) -> Result<()>,
    ) -> Result<()> {
        let (repeat, each) = (item.get("repeat"), item.get("each"));
        let Some(asker) = repeat.or(each).filter(|_| self.expands) else {
            return emit(self, item, scope);
        };
        let mut bare = item.clone();
        bare.remove("repeat");
        bare.remove("each");
        let rows = match each {
            Some(each) => rows(&self.node(each, scope)?)?,
            None => vec![Vec::new()],
        };
        let counts = repeat.is_some() || scope.get("n").is_none();
        let mut n = 0;
        for row in rows {
            let mut scope = scope.clone();
            for (name, value) in row {
                scope.set(name, value);
            }
            let times = repeat.map_or(Ok(1), |repeat| scope.fill(repeat)?.to::<usize>())?;
            self.copies = self.copies.saturating_add(times.max(1));
            if self.copies > MAX_COPIES {
                return Err(too_many(asker));
            }
            let before = self.bytes;
            for made in 0..times {
                if made == SAMPLE && (self.bytes - before) / made * times > MAX_BYTES {
                    return Err(too_heavy(asker));
                }
                n += 1;
                if counts {
                    scope.set_number("n", n);
                }
                emit(self, &bare, &scope)?;
            }
        }
        Ok(())
    }
}

/// A map of lists gives every combination, and a list of maps gives just those.
fn rows(each: &Node) -> Result<Vec<Vec<(String, Node)>>> {
    if each.as_list().is_some() {
        let rows = each.to::<Vec<IndexMap<String, Node>>>();
        let rows = rows
            .map_err(|error| error.with_hint("name the values, as in `each: {lang: [fa, ml]}`"))?;
        return Ok(rows.into_iter().map(Vec::from_iter).collect());
    }
    let mut rows = vec![Vec::new()];
    for (name, values) in each.to::<IndexMap<String, Vec<Node>>>()? {
        if rows.len().saturating_mul(values.len()) > MAX_COPIES {
            return Err(too_many(each));
        }
        let longer =
            |row: &Vec<_>, value: &Node| [&row[..], &[(name.clone(), value.clone())]].concat();
        rows = rows.iter().flat_map(|row| values.iter().map(|value| longer(row, value))).collect();
    }
    Ok(rows)
}

fn too_many(asker: &Node) -> Diagnostic {
    let error = asker.error(format!("`repeat` and `each` make more than {MAX_COPIES} copies"));
    error.with_hint("make fewer; copies within copies multiply")
}

fn too_heavy(node: &Node) -> Diagnostic {
    let message = format!("spelt out, this makes the file larger than {} GiB", MAX_BYTES >> 30);
    node.error(message).with_hint("make fewer or smaller copies by `repeat`, `each` and aliases")
}
