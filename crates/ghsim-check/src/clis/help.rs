//! Reads `--help` as clap, commander, yargs, cobra, argparse and click print it.

pub(super) struct Help {
    text: String,
    pub flags: Vec<Flag>,
}

pub(super) struct Flag {
    pub names: Vec<String>,
    pub takes_value: bool,
    /// Empty unless the help enumerates them.
    pub values: Vec<String>,
    pub is_deprecated: bool,
}

impl Help {
    pub(super) fn read(text: String) -> Self {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let starts_with_flag = |line: &str| pattern!(r"^\s*--?[\[\w]").is_match(line);
        // A description may wrap just before a flag that it mentions, but is indented further.
        let margin = text.lines().filter(|line| starts_with_flag(line)).map(indent).min();
        let (mut entries, mut is_open) = (Vec::<(&str, String)>::new(), false);
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if starts_with_flag(line) && Some(indent(line).saturating_sub(4)) <= margin {
                let gap = pattern!(r"\s\s|\t").find(line.trim());
                let (head, rest) =
                    line.trim().split_at(gap.map_or(line.trim().len(), |gap| gap.start()));
                entries.push((head, rest.to_owned()));
                is_open = true;
            } else if indent(line) == 0 {
                is_open = false;
            } else if let Some((_, description)) = entries.last_mut().filter(|_| is_open) {
                *description += &format!("\n{}", line.trim());
            }
        }
        let mut flags: Vec<_> = entries.iter().map(|(head, rest)| Flag::read(head, rest)).collect();
        let usage = text.lines().filter(|line| line.to_lowercase().starts_with("usage"));
        let in_usage = usage.flat_map(|line| pattern!(r"[\s\[|](--?\w[\w-]*)").captures_iter(line));
        flags.extend(in_usage.map(|found| Flag::read(&found[1], "")));
        Self { text, flags }
    }

    pub(super) fn flag(&self, name: &str) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.names.iter().any(|known| known == name))
    }

    /// Whether a line lists it first, after the program's name at most, or argparse's braces do.
    pub(super) fn has_command(&self, word: &str) -> bool {
        self.text.lines().filter(|line| line.starts_with([' ', '\t'])).any(|line| {
            let head = line.trim().split("  ").next().unwrap_or_default();
            let names =
                head.split([' ', ',', '|', ':', '{', '}', '\t']).filter(|it| !it.is_empty());
            let most = if head.starts_with('{') { usize::MAX } else { 2 };
            !head.starts_with('-') && names.take(most).any(|name| name == word)
        })
    }
}

impl Flag {
    fn read(head: &str, description: &str) -> Self {
        let (mut names, mut takes_value) = (Vec::new(), false);
        for word in head.split([' ', ',', '/']).filter(|word| !word.is_empty()) {
            let Some(found) = pattern!(r"^(--?)(\[no-\])?(\w[\w.-]*\w|\w)(=?)").captures(word)
            else {
                takes_value |= !word.starts_with('[') || word.contains('|');
                continue;
            };
            names.push(format!("{}{}", &found[1], &found[3]));
            if found.get(2).is_some() || description.contains("[boolean]") {
                names.push(format!("--no-{}", &found[3]));
            }
            takes_value |= !found[4].is_empty();
        }
        takes_value |= pattern!(r"\[(string|array|number|choices:)").is_match(description);
        let is_deprecated = pattern!(r"(?i)^\W*deprecated|[(\[]deprecated").is_match(description);
        Self { names, takes_value, values: values(head, description), is_deprecated }
    }
}

fn values(head: &str, description: &str) -> Vec<String> {
    if let Some((_, list)) = description.split_once("Possible values:\n") {
        let items = pattern!(r"(?m)^- ([^\s:]+)").captures_iter(list);
        return items.map(|found| found[1].to_owned()).collect();
    }
    let listed =
        pattern!(r"[(\[](?:choices|possible\svalues):([^)\]]*)|\{([^\s{}|]+(?:\|[^{}|]+)+)\}");
    let in_head = pattern!(r"\{([^{}]+,[^{}]+)\}|\[([^\[\]]+\|[^\[\]]+)\]");
    let Some(found) = listed.captures(description).or_else(|| in_head.captures(head)) else {
        return Vec::new();
    };
    let list = found.get(1).or(found.get(2)).map_or("", |list| list.as_str());
    // Commander goes on with `default:` inside the same brackets.
    let items =
        list.split([',', '|']).take_while(|item| !item.contains(": ") && !item.contains(":\n"));
    items.map(|item| item.trim().trim_matches(['"', '\'']).to_owned()).collect()
}
