//! Markdown that someone wrote. Of its HTML only a few bare tags count, and the rest stays text.

use comrak::{
    Arena, Node, Options,
    nodes::{NodeLink, NodeValue},
    options::Plugins,
};
use maud::{Markup, PreEscaped, html};

/// Tags that bots use for layout, and that can do nothing without attributes.
const PAIRED: [&str; 12] =
    ["b", "code", "del", "details", "em", "i", "ins", "kbd", "strong", "sub", "summary", "sup"];
const SINGLE: [&str; 2] = ["br", "hr"];

/// Where the links of a text lead.
pub(crate) trait Context {
    /// The address for a link as it was written.
    fn address(&self, written: &str) -> String {
        written.to_owned()
    }

    /// The page of a word such as `#12` or `@alice`.
    fn reference(&self, _word: &str) -> Option<String> {
        None
    }

    /// A `data:` URL for an image. One that has none is shown as a link, and never fetched.
    fn image(&self, _written: &str) -> Option<String> {
        None
    }

    /// As in comments. In files, a line break is a space.
    fn keeps_line_breaks(&self) -> bool {
        true
    }
}

pub(crate) fn markdown(text: &str, context: &dyn Context) -> Markup {
    let mut options = Options::default();
    options.extension.alerts = true;
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options.render.hardbreaks = context.keeps_line_breaks();

    let arena = Arena::new();
    let root = comrak::parse_document(&arena, text, &options);
    for parent in root.descendants().collect::<Vec<_>>() {
        // A tag closes where its parent ends, so that none can reach the page around it.
        let mut open = Vec::new();
        let is_in_link = matches!(parent.data().value, NodeValue::Link(_) | NodeValue::Image(_));
        parent.children().for_each(|child| rewrite(child, context, &mut open, is_in_link));
        if !open.is_empty() {
            parent.append(arena.alloc(NodeValue::Raw(close(&mut open, 0)).into()));
        }
    }
    let mut out = String::new();
    // Writing to a `String` cannot fail.
    let _ = comrak::format_html_with_plugins(root, &options, &mut out, &Plugins::default());
    // What may scroll must be reachable by keyboard, and a checkbox needs a name.
    let out = out
        .replace("<table>", "<table tabindex=\"0\">")
        .replace("<pre>", "<pre tabindex=\"0\">")
        .replace("<input type=\"checkbox\"", "<input aria-label=\"Task\" type=\"checkbox\"");
    html! { div.markdown { (PreEscaped(out)) } }
}

fn rewrite(node: Node<'_>, context: &dyn Context, open: &mut Vec<&'static str>, is_in_link: bool) {
    let value = &mut node.data_mut().value;
    *value = match value {
        NodeValue::HtmlBlock(block) => NodeValue::Raw(tamed(&block.literal, open)),
        NodeValue::HtmlInline(source) => NodeValue::Raw(tamed(source, open)),
        NodeValue::Text(text) if !is_in_link && text.contains(['#', '@']) => {
            NodeValue::Raw(with_references(text, context).into_string())
        }
        NodeValue::Link(link) => NodeValue::Link(leading(link, context.address(&link.url))),
        NodeValue::Image(link) => match context.image(&link.url) {
            Some(data) => NodeValue::Image(leading(link, data)),
            None => {
                let alt: String = (node.children())
                    .filter_map(|child| child.data().value.text().map(str::to_owned))
                    .collect();
                node.children().collect::<Vec<_>>().iter().for_each(|child| child.detach());
                let address = context.address(&link.url);
                NodeValue::Raw(absent_image(&alt, &address, is_in_link).into_string())
            }
        },
        _ => return,
    };
}

fn leading(link: &NodeLink, url: String) -> Box<NodeLink> {
    let mut link = Box::new(link.clone());
    link.url = url;
    link
}

fn absent_image(alt: &str, address: &str, is_in_link: bool) -> Markup {
    let name = if alt.trim().is_empty() { "image" } else { alt };
    html! {
        @if is_in_link || !is_web_address(address) {
            span.image title=(address) { (name) }
        } @else {
            a.image href=(address) { (name) }
        }
    }
}

/// Whether following it can do no more than open a page.
pub(crate) fn is_web_address(address: &str) -> bool {
    ["https://", "http://", "/"].iter().any(|start| address.starts_with(start))
}

fn with_references(text: &str, context: &dyn Context) -> Markup {
    let is_gap = |c: char| !c.is_alphanumeric() && !"#@/-_.".contains(c);
    html! {
        @for piece in text.split_inclusive(is_gap) {
            @let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            @match word.contains(['#', '@']).then(|| context.reference(word)).flatten() {
                Some(page) => { a href=(page) { (word) } (&piece[word.len()..]) }
                None => (piece),
            }
        }
    }
}

fn tamed(source: &str, open: &mut Vec<&'static str>) -> String {
    // Entities stay, since in text they can only ever stand for text.
    let text = |text: &str| text.replace('<', "&lt;").replace('>', "&gt;");
    let (mut out, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once('<') {
        out += &text(before);
        if let Some(comment) = after.strip_prefix("!--") {
            // GitHub hides these, which makes them a bot's markers, and so worth seeing here.
            let (inside, after) = comment.split_once("-->").unwrap_or((comment, ""));
            let marker = html! { span.marker title="Hidden on GitHub" { "<!--" (inside) "-->" } };
            out += &marker.into_string();
            rest = after;
        } else if let Some((inside, after)) = after
            .split_once(['>', '<'])
            .filter(|(inside, _)| after[inside.len()..].starts_with('>'))
            && let Some(tag) = known_tag(inside, open)
        {
            out += &tag;
            rest = after;
        } else {
            out += "&lt;";
            rest = after;
        }
    }
    out + &text(rest)
}

fn known_tag(inside: &str, open: &mut Vec<&'static str>) -> Option<String> {
    let inside = inside.trim_end().to_ascii_lowercase();
    if let Some(name) = inside.strip_prefix('/') {
        let depth = open.iter().rposition(|tag| *tag == name)?;
        return Some(close(open, depth));
    }
    let name = inside.trim_end_matches([' ', '/']);
    if !SINGLE.contains(&name) {
        let bare = if name == "details open" { "details" } else { name };
        open.push(PAIRED.into_iter().find(|tag| *tag == bare)?);
    }
    Some(format!("<{name}>"))
}

fn close(open: &mut Vec<&'static str>, depth: usize) -> String {
    open.drain(depth..).rev().map(|tag| format!("</{tag}>")).collect()
}
