//! GitHub's flavour of Markdown, as HTML and as plain text.

use comrak::{Arena, Options, nodes::NodeValue};

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options.render.hardbreaks = true;
    options
}

pub(crate) fn html(markdown: &str) -> String {
    render(markdown, &options())
}

/// As a README is rendered, where the end of a line is no break.
pub(crate) fn document(markdown: &str) -> String {
    let mut options = options();
    options.render.hardbreaks = false;
    render(markdown, &options)
}

/// Makes a link of each word for which `link` has a class and a URL, except in code and in links.
pub(crate) fn linked(html: &str, link: impl Fn(&str) -> Option<(&'static str, String)>) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "@#/_.-".contains(c);
    let (mut result, mut depth) = (String::new(), 0_usize);
    for piece in html.split_inclusive('>') {
        let (text, tag) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
        for part in text.split_inclusive(|c| !is_in_word(c)) {
            let word = part.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
            match link(word).filter(|_| depth == 0) {
                Some((class, url)) => {
                    result += &format!(
                        "<a class=\"{class}\" href=\"{url}\">{word}</a>{}",
                        &part[word.len()..]
                    )
                }
                None => result += part,
            }
        }
        match tag.split([' ', '>']).next() {
            Some("<a" | "<code") => depth += 1,
            Some("</a" | "</code") => depth = depth.saturating_sub(1),
            _ => {}
        }
        result += tag;
    }
    result
}

fn render(markdown: &str, options: &Options) -> String {
    // GitHub drops comments, which is what makes them markers.
    comrak::markdown_to_html(markdown, options)
        .replace("<!-- raw HTML omitted -->", "")
        .trim()
        .into()
}

/// Text that is no Markdown, as HTML.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn text(markdown: &str) -> String {
    let arena = Arena::new();
    let mut text = String::new();
    for node in comrak::parse_document(&arena, markdown, &options()).descendants() {
        match &node.data.borrow().value {
            NodeValue::Text(part) => text.push_str(part),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::CodeBlock(code) => text.extend(["\n", code.literal.trim_end()]),
            NodeValue::SoftBreak
            | NodeValue::LineBreak
            | NodeValue::Paragraph
            | NodeValue::Heading(_) => text.push('\n'),
            _ => {}
        }
    }
    text.trim().into()
}
