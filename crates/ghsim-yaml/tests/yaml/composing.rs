use std::fs;

use ghsim_yaml::{Node, Placeholders, extend, merge};
use serde_json::json;

use crate::node;

#[test]
fn trees_merge_by_the_documented_rules() {
    for (base, over, expected) in [
        ("{a: {b: 1, c: 2}}", "{a: {c: null, d: 3, e: null}}", "{a: {b: 1, d: 3, e: null}}"),
        ("[{number: 1, a: 1}]", "[{a: 2}, {number: 1, b: 3}]", "[{number: 1, a: 1, b: 3}, {a: 2}]"),
        ("[{tag: v1, name: a}]", "[{tag: v1, name: b}]", "[{tag: v1, name: b}]"),
        ("{scopes: [a, b]}", "{scopes: [c]}", "{scopes: [c]}"),
        ("{labels: [a, {name: b, c: d}]}", "{labels: [b, e]}", "{labels: [a, {name: b, c: d}, e]}"),
        ("{labels: [a]}", "{labels: [{name: a, c: d}]}", "{labels: [{name: a, c: d}]}"),
        ("{files: [{from: a}]}", "{files: {b: c}}", "{files: [{from: a}, {b: c}]}"),
        ("{issues: [{a: 1}]}", "{issues: []}", "{issues: []}"),
    ] {
        assert_eq!(merge(&node(base), &node(over)).to_json(), node(expected).to_json());
    }
}

#[test]
fn paths_are_relative_to_the_file_that_names_them() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("base")).unwrap();
    fs::write(dir.path().join("base/a.yaml"), "list: [{each: {x: [1]}, template: t.txt}]").unwrap();
    fs::write(dir.path().join("base/t.txt"), "{{x}} {{head}} ${{ x }}").unwrap();
    fs::write(dir.path().join("b.yaml"), "extends: [base/a.yaml]").unwrap();

    let none = Placeholders::new();
    let tree = extend(Node::read(dir.path().join("b.yaml")).unwrap(), &none).unwrap();
    let tree =
        Placeholders::new().set_text("head", "abc").fill(&none.expand(&tree).unwrap()).unwrap();
    let template = tree.get("list").unwrap().items()[0].get("template").unwrap();
    assert_eq!(template.read_template().unwrap(), "1 abc ${{ x }}");
}

#[test]
fn a_cycle_is_named() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.yaml"), "extends: b.yaml").unwrap();
    fs::write(dir.path().join("b.yaml"), "x: 1\nextends: ./a.yaml").unwrap();
    let tree = Node::read(dir.path().join("a.yaml")).unwrap();
    let said = extend(tree, &Placeholders::new()).unwrap_err().to_string();
    let said = said.replace(&format!("{}/", dir.path().display()), "");
    assert!(
        said.starts_with("b.yaml:2: `extends` makes a cycle: a.yaml -> b.yaml -> a.yaml"),
        "{said}"
    );
}

#[test]
fn repeat_and_each_make_copies() {
    let tree = node(
        r#"
"app.{{lang}}":
  each: {lang: [fa, ml]}
  issues: [{repeat: 2, number: "{{n}}", title: "{{ lang }} {{n}} {{head}} ${{n}} {{{n}}}"}]
app.ml: {issues: []}
env: {repeat: 3}
"#,
    );
    let issue =
        |n: u8| json!({"number": n, "title": format!("fa {n} {{{{head}}}} ${{{{n}}}} {{{n}}}")});
    assert_eq!(
        Placeholders::new().expand(&tree).unwrap().to_json(),
        json!({"app.fa": {"issues": [issue(1), issue(2)]}, "app.ml": {"issues": []}, "env": {"repeat": 3}})
    );
}

#[test]
fn copies_are_bounded() {
    let error = Placeholders::new().expand(&node("[{repeat: 99999999999}]")).unwrap_err();
    assert!(error.message().contains("more than 1000000 copies"));
}

#[test]
fn an_unknown_name_of_a_closed_group_is_refused() {
    let mut placeholders = Placeholders::new();
    placeholders.set("matrix.lang", node("{code: [fa]}")).close("matrix");
    let filled = placeholders.fill(&node("['{{matrix.lang.code}}', '{{sha.x}}']")).unwrap();
    assert_eq!(filled.to_json(), json!([["fa"], "{{sha.x}}"]));
    assert_eq!(
        placeholders.fill(&node("a: 1\nb: in {{matrix.lnag}}")).unwrap_err().to_string(),
        "test.yaml:2: unknown placeholder `{{matrix.lnag}}`; did you mean `matrix.lang`?"
    );
}

#[test]
fn placeholders_that_multiply_each_other_are_bounded() {
    let nested = |first: String, next: &str| {
        let inner = format!("[{{each: [{{a: {next}}}], in: ").repeat(30);
        node(&format!("[{{each: [{{a: {first}}}], in: {inner}x{}", "}]".repeat(31)))
    };
    let long = "x".repeat(1 << 20);
    for (tree, said) in [
        (nested(long.clone(), "['{{a}}', '{{a}}']"), "larger than 1 GiB"),
        (nested(long, &format!("'{}'", "{{a}}".repeat(10_000))), "more than 64 MiB"),
        (nested("x".into(), "[[[[[['{{a}}']]]]]]"), "nest more than 100 deep"),
    ] {
        let error = Placeholders::new().expand(&tree).map(drop).unwrap_err();
        assert!(error.message().contains(said), "{error}");
    }
}
