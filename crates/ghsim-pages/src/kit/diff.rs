//! A unified diff as a table with line numbers.

use maud::{Markup, html};

use super::counted;

const MOST_LINES: usize = 3000;

/// A line's numbers in the old file and in the new.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbers {
    pub old: Option<u32>,
    pub new: Option<u32>,
}

pub(crate) fn diff(text: &str) -> Markup {
    annotated(text, |_| None)
}

/// `note` gives what belongs below a line, such as a review's thread.
pub(crate) fn annotated(text: &str, mut note: impl FnMut(Numbers) -> Option<Markup>) -> Markup {
    let (mut old, mut new) = (None, None);
    let take = |next: &mut Option<u32>| {
        std::mem::replace(next, next.map(|number| number.saturating_add(1)))
    };
    let rows = text.lines().take(MOST_LINES).map(|line| {
        let (class, numbers) = match line.bytes().next() {
            Some(b'@') => {
                (old, new) = (start(line, '-'), start(line, '+'));
                return html! { tr.hunk { td colspan="3" { (line) } } };
            }
            Some(b'+') => ("add", Numbers { old: None, new: take(&mut new) }),
            Some(b'-') => ("del", Numbers { old: take(&mut old), new: None }),
            Some(b'\\') => ("remark", Numbers::default()),
            _ => ("same", Numbers { old: take(&mut old), new: take(&mut new) }),
        };
        let (sign, code) = match line.split_at_checked(1) {
            Some((sign @ ("+" | "-" | " "), code)) => (sign, code),
            _ => (" ", line),
        };
        html! {
            tr.(class) {
                @for number in [numbers.old, numbers.new] {
                    td.number { @if let Some(number) = number { (number) } }
                }
                td.code { span.mark { (sign) } (code) }
            }
            @if let Some(note) = note(numbers) { tr.note { td colspan="3" { (note) } } }
        }
    });
    let rows: Vec<_> = rows.collect();
    let more = text.lines().count() - rows.len();
    html! {
        table.diff {
            colgroup { col; col; col; }
            tbody {
                @for row in rows { (row) }
                @if more > 0 { tr.hunk { td colspan="3" { (counted(more, "more line")) " left out" } } }
            }
        }
    }
}

/// From `@@ -3,2 +3,4 @@`.
fn start(header: &str, sign: char) -> Option<u32> {
    let range = header.split(' ').find_map(|word| word.strip_prefix(sign))?;
    range.split(',').next()?.parse().ok()
}
