use std::collections::BTreeMap;

use ghsim_yaml::{Located, Node, OrMap, Short, Shorthand, schema_for};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::node;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Issue {
    title: Located<String>,
    number: u32,
    locked: bool,
    reason: Option<Reason>,
    labels: Vec<Short<Label>>,
    files: BTreeMap<String, OrMap<String, Label>>,
    raw: Node,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Completed,
    NotPlanned,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Label {
    name: String,
    color: Option<String>,
}

impl Shorthand for Label {
    const KEY: &str = "name";
}

fn issue(text: &str) -> Issue {
    node(text).to().unwrap()
}

#[test]
fn the_type_decides_what_a_scalar_means() {
    let read =
        issue("title: 1.10\nlocked: yes\nnumber: '7'\nlabels: [no, {name: 1e3, color: 000000}]");
    assert_eq!((read.title.as_str(), read.locked, read.number), ("1.10", true, 7));
    assert_eq!(read.labels[0].name, "no");
    assert_eq!(*read.labels[1], Label { name: "1e3".into(), color: Some("000000".into()) });
}

#[test]
fn a_variant_has_many_spellings() {
    for spelling in ["not_planned", "NOT_PLANNED", "not planned", "Not-Planned"] {
        assert_eq!(issue(&format!("reason: {spelling}")).reason, Some(Reason::NotPlanned));
    }
}

#[test]
fn one_value_is_a_list_and_null_is_empty() {
    assert_eq!(issue("labels: bug").labels[0].name, "bug");
    assert!(issue("labels:\nfiles:").labels.is_empty());
    assert_eq!(issue("# nothing").number, 0);
}

#[test]
fn x_keys_are_ignored_in_structs_but_kept_in_maps() {
    let read = issue("x-note: [1]\nfiles: {x-ray.txt: 007, null: {name: a}}");
    assert_eq!(read.files["x-ray.txt"], OrMap::Short("007".into()));
    assert!(matches!(read.files["null"], OrMap::Map(_)));
}

#[test]
fn values_keep_their_places() {
    let read = issue("number: 1\ntitle: a\nraw:\n  deep: [007, 1.5]");
    assert_eq!(read.title.place.to_string(), "test.yaml:2");
    assert_eq!(read.raw.get("deep").unwrap().place.line(), 4);
    assert_eq!(read.raw.to_json(), json!({"deep": ["007", 1.5]}));
}

#[test]
fn an_error_names_the_line_and_the_likely_word() {
    for (text, expected) in [
        ("number: 1\ntitel: a", "2: unknown key `titel`; did you mean `title`?"),
        ("labels:\n- name: a\n  colour: b", "3: unknown key `colour`; did you mean `color`?"),
        ("reason: complete", "1: unknown value `complete`; did you mean `completed`?"),
        ("reason: zzz", "1: unknown value `zzz`; use one of `completed`, `not_planned`"),
        ("title: a\nnumber: many", "2: expected a whole number, found `many`"),
        ("labels:\n- a\n- color: b", "3: the key `name` is missing"),
        ("title: #1 fan\nnumber: 1", "1: expected text, found nothing; `#` starts a comment"),
    ] {
        let said = node(text).to::<Issue>().unwrap_err().to_string();
        assert!(said.starts_with(&format!("test.yaml:{expected}")), "{said}");
    }
}

#[test]
fn the_same_types_read_from_plain_json() {
    let read: Issue =
        serde_json::from_str(r#"{"title": "a", "labels": ["b"], "raw": [1]}"#).unwrap();
    assert_eq!((read.title.as_str(), read.labels[0].name.as_str()), ("a", "b"));
    assert_eq!(read.raw.to_json(), json!([1]));
}

#[test]
fn the_schema_offers_both_forms_of_a_shorthand() {
    let schema = schema_for::<Issue>();
    let forms = &schema["definitions"]["LabelOrShort"]["anyOf"];
    assert_eq!(forms[0]["type"][0], "string");
    assert_eq!(forms[1]["patternProperties"]["^x-"], json!({}));
}
