//! The code in Markdown: fenced blocks, and spans that start with `gh`.

use super::{Language, Scanner};
use crate::text::Text;

impl Scanner<'_> {
    pub(super) fn markdown(&mut self, text: &Text) {
        let was_prose = std::mem::replace(&mut self.is_prose, true);
        let text = text.with_holes(pattern!(r"<[A-Za-z][\w .,|/:#'-]*>|\$\{\{.*?\}\}"));
        let mut lines = text.split('\n').into_iter();
        while let Some(line) = lines.next() {
            let spelled = line.to_string();
            let Some(opening) = pattern!(r"^\s*(`{3,}|~{3,})\s*([\w-]*)[^`]*$").captures(&spelled)
            else {
                self.spans(&line);
                continue;
            };
            let is_inside = |line: &Text| !line.to_string().trim_start().starts_with(&opening[1]);
            let block: Vec<_> = lines.by_ref().take_while(is_inside).collect();
            self.block(&block, &opening[2].to_lowercase());
        }
        self.is_prose = was_prose;
    }

    fn spans(&mut self, line: &Text) {
        let pieces = line.split('`');
        let closed = pieces.iter().take(pieces.len().saturating_sub(1));
        for span in closed.skip(1).step_by(2).filter(|span| span.has_at(0, "gh ")) {
            // Two words may be the name of an extension, or no command at all.
            let is_certain = span.to_string().split_whitespace().count() > 2;
            self.mention(span, 0, is_certain, true);
        }
    }

    fn block(&mut self, lines: &[Text], label: &str) {
        let (mut whole, mut starts) = (Text::default(), Vec::new());
        for line in lines {
            starts.push(whole.len() + line.seek(0, |letter| !letter.is_whitespace()));
            whole.append(line);
            whole.push('\n', whole.origin(whole.len()));
        }
        let has_prompts = starts.iter().any(|start| whole.has_at(*start, "$ "));
        match (Language::named(label), label) {
            (Some(Language::Shell), _) if !has_prompts => self.scan(&whole, Language::Shell),
            // Among the commands is what they print, which no shell could read.
            (Some(Language::Shell), _) | (_, "" | "console" | "shell-session" | "text") => {
                let prompt = if has_prompts { "$ " } else { "" };
                for start in starts {
                    if whole.has_at(start, prompt) && whole.has_at(start + prompt.len(), "gh ") {
                        self.mention(&whole, start + prompt.len(), has_prompts, false);
                    }
                }
            }
            (Some(language), _) => self.scan(&whole, language),
            (None, _) => {}
        }
    }
}
