//! `extends`, and the rules by which one tree is laid over another.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::{Entry, FilePath, MAX_DEPTH, Map, Node, Placeholders, Result};

/// A bound on files read, since a chain of diamonds doubles them at each link.
const MAX_FILES: usize = 1000;
/// The keys by which two list items are known to be the same thing. A release has both a tag and
/// a name, and is known by its tag.
const IDENTITIES: [&str; 3] = ["number", "tag", "name"];

/// Lays `node` over the files that its `extends` names, and those over theirs.
///
/// `placeholders` are filled in the paths only.
pub fn extend(node: Node, placeholders: &Placeholders) -> Result<Node> {
    if node.get("extends").is_none() {
        return Ok(node);
    }
    let path = node.place.path();
    let chain = vec![(path.canonicalize().unwrap_or_default(), path.to_owned())];
    Extender { placeholders, chain, files: 0 }.extend(node)
}

struct Extender<'a> {
    placeholders: &'a Placeholders,
    /// The files being read, each by its canonical path and as it was named.
    chain: Vec<(PathBuf, PathBuf)>,
    files: usize,
}

impl Extender<'_> {
    fn extend(&mut self, mut node: Node) -> Result<Node> {
        let Some(bases) = node.remove("extends") else { return Ok(node) };
        let mut merged: Option<Node> = None;
        for file in self.placeholders.fill(&bases)?.to::<Vec<FilePath>>()? {
            let base = self.read(&file)?;
            merged = Some(match merged {
                Some(earlier) if base.is_null() => earlier,
                Some(earlier) => merge(&earlier, &base),
                None => base,
            });
        }
        Ok(merged.map_or(node.clone(), |base| merge(&base, &node)))
    }

    fn read(&mut self, file: &FilePath) -> Result<Node> {
        let canonical = file.absolute();
        if let Some(start) = self.chain.iter().position(|(known, _)| *known == canonical) {
            let links = self.chain[start..].iter().chain([&self.chain[start]]);
            let names: Vec<_> = links.map(|(_, name)| name.display().to_string()).collect();
            let message = format!("`extends` makes a cycle: {}", names.join(" -> "));
            return Err(file.place.error(message).with_hint("remove one of these `extends`"));
        }
        self.files += 1;
        if self.files > MAX_FILES || self.chain.len() > MAX_DEPTH {
            let message =
                format!("`extends` reads over {MAX_FILES} files or goes {MAX_DEPTH} deep");
            return Err(file.place.error(message).with_hint("extend each base just once"));
        }
        let node = file.read_node()?;
        if node.as_map().is_none() && !node.is_null() {
            return Err(node.expected("a map of keys and values"));
        }
        if let Some(format) =
            node.get("schema").and_then(Node::as_str).filter(|name| name.starts_with("ghsim-"))
        {
            let error = file.place.error(format!(
                "{} is a `{format}` file, which cannot be extended",
                file.display()
            ));
            return Err(error.with_hint("extend the file that it was made from"));
        }
        self.chain.push((canonical, file.path.clone()));
        let node = self.extend(node)?;
        self.chain.pop();
        Ok(node)
    }
}

/// Lays `over` on `base`.
///
/// Maps merge, and null removes a key that `base` has. List items of one number, name or tag merge
/// and others append. Lists of plain values replace, except `labels`, and so does an empty list.
pub fn merge(base: &Node, over: &Node) -> Node {
    merge_under("", base, over)
}

fn merge_under(key: &str, base: &Node, over: &Node) -> Node {
    if let (Some(base), Some(map)) = (base.as_map(), over.as_map()) {
        return Node::map(merge_maps(base, map), &over.place);
    }
    let is_plain = |node: &Node| node.items().iter().all(|item| item.as_scalar().is_some());
    let is_list = base.as_list().is_some() || over.as_list().is_some();
    let replaces = over.items().is_empty()
        || (key != "labels" && (!is_list || (is_plain(base) && is_plain(over))));
    if replaces { over.clone() } else { Node::list(merge_lists(key, base, over), &over.place) }
}

fn merge_maps(base: &Map, over: &Map) -> Map {
    let kept = base.entries().filter_map(|entry| match over.entry(entry.name()) {
        None => Some(entry.clone()),
        Some(other) if other.value.is_null() => None,
        Some(other) => Some(Entry {
            key: other.key.clone(),
            value: merge_under(entry.name(), &entry.value, &other.value),
        }),
    });
    let added = over.entries().filter(|entry| base.get(entry.name()).is_none()).cloned();
    kept.chain(added).collect()
}

fn merge_lists(key: &str, base: &Node, over: &Node) -> Vec<Node> {
    let identity = |item: &Node| match item.as_str() {
        Some(name) => (key == "labels").then(|| ("name", name.to_owned())),
        None => {
            IDENTITIES.into_iter().find_map(|key| Some((key, item.get(key)?.as_str()?.to_owned())))
        }
    };
    let mut items = base.items().to_vec();
    let mut unmerged: HashMap<_, _> =
        items.iter().enumerate().filter_map(|(at, item)| Some((identity(item)?, at))).collect();
    for item in over.items() {
        match identity(item).and_then(|identity| unmerged.remove(&identity)) {
            Some(at) if item.as_map().is_some() => items[at] = merge(&items[at], item),
            Some(_) => {}
            None => items.push(item.clone()),
        }
    }
    items
}
