//! ghsim's own files.

use std::hint::black_box;

use ghsim_world::{Seed, is_state};
use ghsim_yaml::{Node, Placeholders};

/// The keys that make a world read other files.
const FILE_KEYS: [&str; 5] = ["extends", "from", "git", "template", "world"];

/// A document with `{{name}}`, `repeat` and `each`.
pub fn template(bytes: &[u8]) {
    let Some(tree) = quick_document(bytes) else { return };
    let matrix = Node::parse("matrix.yaml", "{a: 1, b: [é, ~], c: {d: '{{n}}'}}");
    let mut placeholders = Placeholders::new();
    placeholders.set("matrix", matrix.expect("it is YAML")).set_text("dir", "a").close("port");
    black_box(accepted(placeholders.fill(&tree)).map(|filled| filled.to_json()));
    black_box(accepted(placeholders.expand(&tree)).map(|expanded| expanded.to_json()));
}

/// A world that loads can be saved, and is the same when it is opened again.
pub fn world(bytes: &[u8]) {
    let expanded =
        quick_document(bytes).and_then(|tree| accepted(Placeholders::new().expand(&tree)));
    if expanded.is_none_or(|tree| names_a_file(&tree)) || is_state(bytes) {
        return;
    }
    let Some(seed) = accepted(Seed::from_bytes("world.yaml", bytes)) else { return };
    let state = seed.to_state().expect("a world can be saved");
    let opened = Seed::from_bytes("world.state.json", &state).expect("a saved world opens");
    assert!(seed.diff(&opened).is_empty());
}

pub fn state(bytes: &[u8]) {
    // The steps of a fault can name files, as in a world.
    let setup = Node::from_bytes("a.json", bytes).ok().and_then(|mut state| state.remove("setup"));
    if !is_state(bytes) || setup.is_some_and(|setup| names_a_file(&setup)) {
        return;
    }
    if let Some(seed) = accepted(Seed::from_bytes("world.state.json", bytes)) {
        black_box((seed.outline(), accepted(seed.to_state())));
    }
}

fn accepted<T>(result: ghsim_yaml::Result<T>) -> Option<T> {
    crate::accepted(result.map_err(|error| error.render(false)))
}

/// A million copies are allowed, and would count as a hang.
fn quick_document(bytes: &[u8]) -> Option<Node> {
    let repeats_often = |key: &str, value: &Node| {
        key == "repeat" && value.as_str().is_some_and(|count| count.len() > 1)
    };
    accepted(Node::from_bytes("world.yaml", bytes)).filter(|tree| !has_entry(tree, &repeats_often))
}

/// Fuzzing stays off the disk, where a made-up path could name anything.
fn names_a_file(tree: &Node) -> bool {
    has_entry(tree, &|key, _| FILE_KEYS.contains(&key))
}

fn has_entry(node: &Node, is_it: &dyn Fn(&str, &Node) -> bool) -> bool {
    node.as_list().into_iter().flatten().any(|item| has_entry(item, is_it))
        || node.entries().any(|it| is_it(it.name(), &it.value) || has_entry(&it.value, is_it))
}
