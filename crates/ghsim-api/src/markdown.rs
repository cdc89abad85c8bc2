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
    // GitHub drops comments, which is what makes them markers.
    comrak::markdown_to_html(markdown, &options())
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
