//! Users' text stays text in every form of report.

use comrak::nodes::NodeValue;

use super::report_in_browser;
use crate::support::{Folder, Ran, json};

const MARKUP: &str = "</title></details><img data-planted onerror=alert(1)> ]]> &amp; *a* _b_ [c](d) `e` | ~~f~~ $g$ \\ #";
const STEERING: &str = "\u{1b}]0;title\u{7}\u{1b}[2J\u{1b}[8m\u{9b}2J\r\u{ffff}";
const COMMANDS: &str = "\n::add-mask::a\n  ::error::b\nsay ##[error]c %0A::d\n```\n# e\n@alice";

/// A failed scenario with the text wherever a user or a subject can put some.
fn project() -> Folder {
    let text = format!("{MARKUP}{STEERING}{COMMANDS}");
    let job = json!({"runs-on": "ubuntu-latest", "steps": [{"run": "cat <<< \"$TEXT\" | tr -d : | tee \"$GITHUB_STEP_SUMMARY\"; exit 1", "env": {"TEXT": MARKUP}}]});
    let workflow = json!({"on": {"issues": {"types": ["opened"]}}, "jobs": {"job": job}});
    let scenario = json!({
        "name": format!("@alice{STEERING}, a: {MARKUP}"),
        "explain": {"why": text, "fix": MARKUP},
        "world": {"repos": {"acme/app": {"files": {".github/workflows/w.yml": workflow.to_string()}}}},
        "steps": [{"run": "tee said <<< \"$TEXT\"; gh issue create -R acme/app -t Hi -F said", "env": {"TEXT": text}}],
        "expect": {"effects": [], "output": "nothing", "files": {"changed": []}},
    });
    let folder = Folder::new();
    folder.write("a.scenario.json", ascii(&format!("{scenario:#}")));
    folder
}

/// YAML allows some characters only as escapes.
fn ascii(json: &str) -> String {
    json.replace('\u{9b}', "\\u009b").replace('\u{ffff}', "\\uffff")
}

fn test(folder: &Folder, before: &str, arguments: &str) -> Ran {
    folder.sh(&format!("TMPDIR=$HOME {before} ghsim test --out out {arguments}")).exits(1)
}

#[test]
fn in_html() {
    let folder = project();
    test(&folder, "", "");
    folder.sh("ghsim report out --html report.html").exits(1);
    report_in_browser(&folder, "plantedReport");
}

#[test]
fn in_junit() {
    let folder = project();
    test(&folder, "", "--junit junit.xml");
    let read = "import json, xml.etree.ElementTree as x
root = x.parse('junit.xml')
print(json.dumps([[it.tag for it in root.iter()], root.find('.//testcase').get('name'), root.find('.//failure').text]))";
    let found = folder.write("read.py", read).sh("python3 read.py").json();
    assert_eq!(found[0], json!(["testsuites", "testsuite", "testcase", "failure"]));
    assert!(
        found[1].as_str().unwrap().ends_with(MARKUP) && found[2].as_str().unwrap().contains(MARKUP)
    );
}

#[test]
fn in_markdown() {
    let folder = project();
    test(&folder, "", "");
    let page = folder.sh("ghsim report out --markdown").exits(1).stdout;
    assert!(!page.contains(|c: char| c.is_control() && c != '\n'), "{page:?}");

    let (arena, mut options) = (comrak::Arena::new(), comrak::Options::default());
    let extensions = &mut options.extension;
    (extensions.table, extensions.strikethrough, extensions.math_dollars) = (true, true, true);
    let (mut text, mut headings) = (String::new(), 0);
    for node in comrak::parse_document(&arena, &page, &options).descendants() {
        use NodeValue::*;
        match &node.data().value {
            Text(part) => text += part,
            Heading(_) => headings += 1,
            HtmlInline(tag) => assert_eq!(tag, "<br>"),
            Document | Paragraph | Strong(_) | CodeBlock(_) | Table(_) | TableRow(_)
            | TableCell => {}
            other => panic!("{other:?} in\n{page}"),
        }
    }
    // In the heading, why, fix and the table; and nobody is pinged.
    assert_eq!((headings, text.matches(MARKUP).count()), (2, 4), "{page}");
    assert!(!text.contains("@alice"), "{page}");
}

#[test]
fn in_annotations_and_the_log_of_actions() {
    let commands = |ran: Ran| -> Vec<String> {
        let all = format!("{}\n{}", ran.stdout, ran.stderr);
        let is_command = |line: &&str| line.trim().starts_with("::") || line.contains("##[");
        all.split(['\n', '\r']).filter(is_command).map(str::to_owned).collect()
    };
    let folder = project();
    for arguments in ["", "--json"] {
        let found = commands(test(&folder, "GITHUB_ACTIONS=true", arguments));
        assert_eq!(found.len(), 1, "{found:#?}");
        let (properties, message) =
            found[0].strip_prefix("::error ").unwrap().split_once("::").unwrap();
        let keys: Vec<_> =
            properties.split(',').map(|pair| pair.split('=').next().unwrap()).collect();
        assert_eq!(keys, ["file", "line", "title"]);
        assert!(message.contains(MARKUP) && message.contains("c %250A::d"), "{message}");
    }
    for form in ["", "--json", "--markdown"] {
        let found =
            commands(folder.sh(&format!("GITHUB_ACTIONS=true ghsim report out {form}")).exits(1));
        assert!(found.is_empty(), "{found:#?}");
    }
    let json = |before| folder.sh(&format!("{before} ghsim report out --json || true")).json();
    assert_eq!(json("GITHUB_ACTIONS=true"), json(""));
}

#[test]
fn at_a_terminal() {
    let text = format!("shown{STEERING}");
    let issue = json!({"title": text, "labels": [text], "comments": [text]});
    let world = json!({"repos": {"acme/app": {"files": {&text: "a"}, "issues": [issue]}}});
    let folder = project();
    folder
        .write("terminal.py", include_str!("../../clients/terminal.py"))
        .write("world.json", ascii(&world.to_string()))
        .write("bare.json", r#"{"repos": {"acme/app": {}}}"#)
        .write("bad.json", ascii(&json!({&text: 1}).to_string()));
    let commands = [
        "test --out out",
        "report out",
        "world show world.json",
        "world diff bare.json world.json",
        "world check bad.json",
    ];
    for command in commands {
        let screen = folder
            .sh(&format!("TERM=xterm TMPDIR=$HOME python3 terminal.py -- ghsim {command}"))
            .stdout;
        assert!(
            screen.contains("]0;title") && screen.contains("\u{1b}[0m"),
            "{command}: {screen:?}"
        );
        for steering in ["\u{1b}]", "\u{7}", "\u{1b}[2J", "\u{1b}[8m", "\u{9b}"] {
            assert!(!screen.contains(steering), "{command}: {steering:?} is in {screen:?}");
        }
    }
}
