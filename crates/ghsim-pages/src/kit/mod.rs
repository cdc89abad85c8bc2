//! What the world's pages and the report are both made of.

pub(crate) mod call;
pub(crate) mod diff;
pub(crate) mod log;
pub(crate) mod markdown;

mod icon;

use std::fmt::Display;

use base64::{Engine, engine::general_purpose::STANDARD};
pub(crate) use ghsim_harness::counted;
pub(crate) use icon::{Icon, Tone};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ring::digest::{SHA256, digest};

const STYLE: &str = include_str!("kit.css");
const FAVICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' \
    viewBox='0 0 16 16' fill='none' stroke='%236f5bd8' stroke-width='1.5' stroke-linejoin='round'%3E\
    %3Cpath d='M8 1.5l5.7 3.2v6.6L8 14.5l-5.7-3.2V4.7zM2.3 4.7L8 8l5.7-3.3M8 8v6.5'/%3E%3C/svg%3E";

/// What a kind of page adds to the kit.
pub(crate) struct Shell {
    pub style: &'static str,
    pub script: &'static str,
}

impl Shell {
    pub(crate) fn document(&self, title: &str, header: Markup, main: Markup) -> String {
        // Should a user's text ever get through as markup, it still could not run or fetch.
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; \
             connect-src 'self'; form-action 'self'; base-uri 'none'",
            STANDARD.encode(digest(&SHA256, self.script.as_bytes()))
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="referrer" content="no-referrer";
                    title { (title) " · ghsim" }
                    link rel="icon" href=(FAVICON);
                    style { (PreEscaped(STYLE)) (PreEscaped(self.style)) }
                }
                body {
                    header {
                        a.skip href="#main" { "Skip to content" }
                        (header)
                    }
                    main #main tabindex="-1" { (main) }
                    script type="module" { (PreEscaped(self.script)) }
                }
            }
        };
        page.into_string()
    }
}

/// `timed_out` as "timed out".
pub(crate) fn words(name: impl Into<&'static str>) -> String {
    name.into().replace(['_', '-'], " ").to_lowercase()
}

/// The first line, cut to so many characters.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let text = text.trim();
    let line: String = text.lines().next().unwrap_or_default().chars().take(most).collect();
    if line.len() < text.len() { line + "…" } else { line }
}

/// One of ghsim's own messages, which put names between backticks.
pub(crate) fn message(text: &str) -> Markup {
    html! {
        @if text.matches('`').count() % 2 == 1 { (text) } @else {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code.name { (part) } } @else { (part) }
            }
        }
    }
}

pub(crate) fn tag(tone: Tone, text: impl Display) -> Markup {
    html! { span.tag.(tone.class()) { (text.to_string()) } }
}

/// What stands in the place of a list with nothing in it.
pub(crate) fn blank(icon: Icon, text: &str) -> Markup {
    html! { div.blank { (icon) p { (text) } } }
}
