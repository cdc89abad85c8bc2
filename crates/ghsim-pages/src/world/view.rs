//! What a page is drawn from: a copy of the world, and the address that was asked for.

use std::{
    fmt::Display,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
};

use ghsim_core::{Tx, World};
use ghsim_server::Sim;
use jiff::Timestamp;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const PAGE_SIZE: usize = 50;

pub(super) struct View {
    pub sim: Sim,
    /// Sees all, as whoever holds the control key does, and is never committed.
    pub tx: Tx,
    /// Differs whenever a page may.
    pub pulse: String,
    /// Decoded, without the first slash.
    pub path: String,
    query: Vec<(String, String)>,
}

impl Deref for View {
    type Target = World;

    fn deref(&self) -> &World {
        &self.tx.world
    }
}

impl View {
    pub(super) fn new(sim: Sim, address: &http::Uri) -> Self {
        // First, so that a change in between is drawn twice and never missed.
        let pulse = pulse(&sim);
        let query = form_urlencoded::parse(address.query().unwrap_or_default().as_bytes());
        Self {
            tx: Tx::seed(&sim.world(), Timestamp::now()),
            sim,
            pulse,
            path: decoded(address.path()).trim_matches('/').to_owned(),
            query: query.into_owned().collect(),
        }
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&str> {
        let found = self.query.iter().find(|(key, value)| key == name && !value.is_empty());
        found.map(|(_, value)| value.as_str())
    }

    /// This page with one parameter changed. A list that is narrowed anew starts at its first page.
    pub(super) fn with(&self, name: &str, value: impl Display) -> String {
        let kept = self.query.iter().filter(|(key, _)| key != name && key != "page");
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(kept).append_pair(name, &value.to_string());
        format!("/{}?{}", escaped(&self.path), query.finish())
    }

    /// The part of a long list that was asked for, and the links to its neighbours.
    pub(super) fn paged<T>(&self, items: impl IntoIterator<Item = T>) -> (Vec<T>, Markup) {
        let page = self.parameter("page").and_then(|page| page.parse().ok()).unwrap_or(1_usize);
        let before = page.saturating_sub(1).saturating_mul(PAGE_SIZE);
        let mut items = items.into_iter().skip(before);
        let shown: Vec<_> = items.by_ref().take(PAGE_SIZE).collect();
        let newer = (page > 1).then(|| self.with("page", page - 1));
        (shown, pager(newer, items.next().map(|_| self.with("page", page.max(1) + 1))))
    }
}

pub(super) fn pager(newer: Option<String>, older: Option<String>) -> Markup {
    html! {
        @if newer.is_some() || older.is_some() {
            nav.line.pager aria-label="Pages" {
                @if let Some(newer) = newer { a.button href=(newer) rel="prev" { "← Previous" } }
                @if let Some(older) = older { a.button href=(older) rel="next" { "Next →" } }
            }
        }
    }
}

fn pulse(sim: &Sim) -> String {
    let mut hasher = DefaultHasher::new();
    // After a reset the numbers start again, so the last line itself counts.
    let last = sim.calls_since(sim.last_seq().saturating_sub(1)).unwrap_or_default();
    let world = sim.world();
    // A job's log grows without a line in the call log.
    let mut runs = world.repos.all().flat_map(|repo| repo.actions.runs.values());
    let is_running = runs.any(|run| !run.scripted && !run.progress().is_completed());
    let second = is_running.then(|| Timestamp::now().as_second());
    (serde_json::json!(last).to_string(), world.advanced, second).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// A name or a path as it stands in a URL. Slashes stay.
pub(super) fn escaped(text: &str) -> impl Display {
    const UNSAFE: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'/');
    utf8_percent_encode(text, UNSAFE)
}

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
