use ghsim_yaml::Node;
use serde_json::json;

use crate::node;

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Node::from_bytes("test.yaml", bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = "title: Größe 🎉\nbody: |\n  one\n  two\n";
    let crlf = text.replace('\n', "\r\n");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let saved: [Vec<u8>; 7] = [
        format!("\u{feff}{text}").into(),
        crlf.clone().into(),
        text.replace('\n', "\r").into(),
        format!("---\n{text}...\n---\n").into(),
        utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    for bytes in saved {
        let read = Node::from_bytes("test.yaml", &bytes).unwrap();
        assert_eq!(read.to_json(), json!({"title": "Größe 🎉", "body": "one\ntwo\n"}));
    }
}

#[test]
fn json_reads_as_its_writers_save_it() {
    let text = "{\n\t\"a\":\t\"\\ud83c\\udf89 \\/\",\"b\":[1,2.5,null,true]\n}";
    assert_eq!(node(text).to_json(), json!({"a": "🎉 /", "b": [1, 2.5, null, true]}));
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (text, line, cause) in [
        (&b"a: 1\nb: caf\xe9\n"[..], 2, "Windows-1252"),
        (b"a: 1\nb: 2\na: 3\n", 3, "`a` is given twice"),
        (b"a:\n\t- b\n", 2, "not tabs"),
        (b"a: 1\nb: fix: it\n", 2, "in quotes"),
        (b"a: {{n}}\n", 1, "starts with `{{` in quotes"),
        (b"a: 1\n---\nb: 2\n", 3, "second document"),
        (b"a: &x [*x]\n", 1, "inside the value"),
        (b"```yaml\na: 1\n```\n", 1, "Markdown"),
        (b"a:\xc2\xa01\nb: 2\n", 2, "no-break space"),
        (b"a: [WIP] thing\n", 1, "starts with `[`"),
        (b"a: !important thing\n", 1, "starts with `!`"),
    ] {
        let said = refusal(text);
        assert!(said.starts_with(&format!("test.yaml:{line}: ")) && said.contains(cause), "{said}");
    }
    assert!(refusal(b"\xff\xfe\0\0a\0\0\0").contains("UTF-32"));
    let json =
        Node::parse("a.json", "{\n// note\n\"a\": 1, \"b\": \"\\ud83c\\udf89\"}").unwrap_err();
    assert!(json.to_string().starts_with("a.json:2: invalid JSON"), "{json}");
}

#[test]
fn written_keys_win_over_merged_ones() {
    let read = node("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b], z: 3}");
    assert_eq!(read.get("c").unwrap().to_json(), json!({"x": 3, "y": 1, "z": 3}));
}

#[test]
fn nesting_and_aliases_are_bounded() {
    assert!(refusal("- ".repeat(5000)).contains("100 deep"));
    let mut text = String::from("a0: &a0 [x, x]\n");
    for level in 1..40 {
        text += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    assert!(refusal(text).contains("more than 1000000 values"));
}

#[test]
fn a_report_underlines_the_span() {
    let read = node("é: 1\nlist: [ü, wrong]\n");
    let error = read.get("list").unwrap().items()[1].error("bad").with_hint("fix it");
    let expected = "\
error: bad
 --> test.yaml:2:11
  |
2 | list: [ü, wrong]
  |           ^^^^^
  |
  = help: fix it";
    assert_eq!(error.render(false), expected);
}

#[test]
fn damaged_text_is_read_or_reported_without_a_panic() {
    let text: Vec<char> =
        "a: &x {b: [1, 'é'], c: \"{{n}}\"}\nd:\n  - *x\n  - |\n    🎉\n".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut damaged = text.clone();
        for _ in 0..3 {
            damaged[random.usize(..text.len())] = text[random.usize(..text.len())];
        }
        damaged.truncate(random.usize(1..=text.len()));
        let read = Node::parse("test.yaml", &String::from_iter(damaged));
        if let Err(error) = read.and_then(|node| node.to::<Vec<u8>>()) {
            assert!(error.render(false).contains("test.yaml"));
        }
    }
}
