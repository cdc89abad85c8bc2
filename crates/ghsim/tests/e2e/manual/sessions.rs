//! A page is followed from top to bottom in a folder of its own.
//!
//! A block whose first line is `# NAME.EXT` is that file. A `console` block's commands are run, and each
//! line that it shows must begin a line of their output, in order. A scenario that no command names must pass.

use std::fs;

use super::root;
use crate::support::Folder;

fn follow(page: &str) {
    let (text, folder) = (fs::read_to_string(root().join(page)).unwrap(), Folder::new());
    let (mut untried, mut ran) = (Vec::new(), 0);
    for (language, block) in
        text.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'))
    {
        let name = block.lines().next().and_then(|line| line.strip_prefix("# "));
        if let Some(name) = name.filter(|name| name.contains('.') && !name.contains(' ')) {
            folder.write(name, block);
            untried.extend(name.ends_with(".scenario.yaml").then_some(name));
        } else if language == "console" {
            for exchange in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                untried.retain(|name| command != "ghsim test" && !command.contains(name));
                check(&folder, command, shown);
                ran += 1;
            }
        }
    }
    for name in &untried {
        folder.sh(&format!("ghsim test {name}")).ok();
    }
    assert!(ran + untried.len() > 0, "{page} has nothing to run");
}

fn check(folder: &Folder, command: &str, shown: &str) {
    let ran = folder.sh(&format!("TMPDIR=$HOME {command} 2>&1"));
    assert!(ran.code == Some(0) || !shown.is_empty(), "{command}\n{}", ran.stdout);
    let mut lines = ran.stdout.lines();
    for line in shown.lines().map(without_duration) {
        assert!(lines.any(|own| own.starts_with(line)), "`{line}` is not in:\n{}", ran.stdout);
    }
}

fn without_duration(line: &str) -> &str {
    let before = line.strip_suffix(" s").or(line.strip_suffix(" ms"));
    before
        .unwrap_or(line)
        .trim_end_matches(|c: char| before.is_some() && (c.is_ascii_digit() || c == '.'))
}

#[test]
fn the_readme_shows_real_output() {
    follow("README.md");
}

#[test]
fn the_guides_can_be_followed() {
    // The guide to agents needs one, so scripts/test-agents runs it.
    ["script", "bot", "action"].iter().for_each(|name| follow(&format!("docs/guides/{name}.md")));
}

#[test]
fn the_topic_pages_show_real_output() {
    for name in ["world", "scenarios", "findings", "merge-queues"] {
        follow(&format!("docs/{name}.md"));
    }
}
