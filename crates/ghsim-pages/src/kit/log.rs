//! What a program printed: colours kept, other escapes dropped, and Actions' markers understood.

use anstream::adapter::WinconBytes;
use anstyle::{Color, Effects, Style};
use maud::{Markup, html};

use super::counted;

/// A program says last why it stopped, so a longer log loses its start.
const MOST_LINES: usize = 2000;
const MOST_CHARACTERS: usize = 4000;
const MARKERS: [(&str, &str, &str); 6] = [
    ("##[error]", "error", "Error: "),
    ("##[warning]", "warning", "Warning: "),
    ("##[notice]", "notice", "Notice: "),
    ("##[debug]", "debug", "Debug: "),
    ("##[group]", "group", ""),
    ("[command]", "command", ""),
];

pub(crate) fn log<'a>(lines: impl Iterator<Item = &'a str>) -> Markup {
    let lines: Vec<_> = lines.filter(|line| !line.ends_with("##[endgroup]")).collect();
    let skipped = lines.len().saturating_sub(MOST_LINES);
    html! {
        div.log {
            @if skipped > 0 { p { (counted(skipped, "earlier line")) " left out" } }
            ol style=(format!("counter-reset: line {skipped}")) {
                @for text in &lines[skipped..] { (line(text)) }
            }
        }
    }
}

fn line(text: &str) -> Markup {
    let marked = MARKERS
        .iter()
        .find_map(|&(marker, class, word)| Some((Some(class), word, text.strip_prefix(marker)?)));
    let (class, word, text) = marked.unwrap_or((None, "", text));
    // A progress bar draws over itself, and only its last state stays on a screen.
    let text = text.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default();
    let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let parts: Vec<_> = WinconBytes::new().extract_next(&text.as_bytes()[..end]).collect();
    html! {
        li class=[class] {
            span {
                @if !word.is_empty() { b { (word) } }
                @for (style, part) in parts {
                    @match classes(style) {
                        Some(classes) => span class=(classes) { (part) },
                        None => (part),
                    }
                }
                @if end < text.len() { "…" }
            }
        }
    }
}

fn classes(style: Style) -> Option<String> {
    let color = match style.get_fg_color() {
        Some(Color::Ansi(color)) => Some(format!("ansi{}", color as u8 % 8)),
        _ => None,
    };
    let bold = style.get_effects().contains(Effects::BOLD).then(|| "bold".to_owned());
    color.into_iter().chain(bold).reduce(|color, bold| format!("{color} {bold}"))
}
