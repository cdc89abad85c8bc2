use ghsim_harness::{Expect, Problem, ProblemKind, SeenEffect, Window, grade_window};
use ghsim_yaml::Node;
use serde_json::Value;

pub(crate) fn node(yaml: &str) -> Node {
    Node::parse("test.yaml", yaml).unwrap()
}

pub(crate) fn json(yaml: &str) -> Value {
    node(yaml).to_json()
}

pub(crate) fn window(yaml: &str) -> Window {
    serde_json::from_value(json(yaml)).unwrap()
}

pub(crate) fn with_effects(list: &str) -> Window {
    let effects = node(list).items().iter().map(Node::to_json).collect::<Vec<_>>();
    let effects = effects.into_iter().map(|fields| SeenEffect { call: None, fields });
    Window { effects: effects.collect(), ..Window::default() }
}

pub(crate) fn problems(expect: &str, window: &Window) -> Vec<Problem> {
    grade_window(&node(expect).to::<Expect>().unwrap(), &[], window)
}

/// Grades, and holds each problem against a kind and a part of its message.
#[track_caller]
pub(crate) fn check(expect: &str, window: &Window, wanted: &[(ProblemKind, &str)]) {
    let found = problems(expect, window);
    let agree = found.len() == wanted.len()
        && found
            .iter()
            .zip(wanted)
            .all(|(p, (kind, text))| p.kind == *kind && p.message.contains(text));
    assert!(agree, "{expect}\nwanted {wanted:#?}\nfound {found:#?}");
}
