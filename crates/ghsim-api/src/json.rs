//! Writes JSON straight to bytes, borrowing from the world.
//!
//! A view is a function that puts the keys of one of GitHub's schemas into an open object. Views
//! compose by calling each other, as GitHub's schemas extend each other.

use std::{fmt, io::Write, ops::Range};

use ghsim_core::{Id, Time, Tx, World};
use ghsim_git::Oid;
use ghsim_spec::ApiVersion;

use crate::{Site, markdown, node_id::NodeId};

/// What a view may look at.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'w> {
    pub world: &'w World,
    pub site: &'w Site,
    pub version: ApiVersion,
    /// A webhook payload has none.
    pub viewer: Option<&'w Tx>,
    pub formats: Formats,
}

/// The forms of Markdown that the media type asks for.
#[derive(Clone, Copy, Default)]
pub(crate) enum Formats {
    #[default]
    Raw,
    Text,
    Html,
    Full,
}

pub(crate) struct Json<'w> {
    pub scene: Scene<'w>,
    bytes: Vec<u8>,
    /// Where [`Json::recurring`] wrote each entity.
    written: Vec<(Id, Range<usize>)>,
}

/// JSON's `null`, where no `Option` is at hand.
pub(crate) struct Null;

impl<'w> Scene<'w> {
    pub(crate) fn object(self, view: impl FnOnce(&mut Json<'w>)) -> Vec<u8> {
        let mut out = Json::new(self);
        out.between(b'{', b'}', view);
        out.bytes
    }

    pub(crate) fn list<T>(
        self,
        items: impl IntoIterator<Item = T>,
        view: impl FnMut(&mut Json<'w>, T),
    ) -> Vec<u8> {
        /// About what an issue takes. A buffer that grows is copied each time.
        const BYTES_AN_ITEM: usize = 2500;
        let (mut out, items) = (Json::new(self), items.into_iter());
        out.bytes.reserve(items.size_hint().0.min(100) * BYTES_AN_ITEM);
        out.objects(items, view);
        out.bytes
    }
}

impl<'w> Json<'w> {
    fn new(scene: Scene<'w>) -> Self {
        Self { scene, bytes: Vec::with_capacity(4096), written: Vec::new() }
    }

    pub(crate) fn world(&self) -> &'w World {
        self.scene.world
    }

    pub(crate) fn site(&self) -> &'w Site {
        self.scene.site
    }

    /// Whether the keys that API version 2026-03-10 removed are still sent.
    pub(crate) fn is_before_2026(&self) -> bool {
        self.scene.version < ApiVersion::V2026_03_10
    }

    #[inline]
    pub(crate) fn put(&mut self, key: &'static str, value: impl Scalar) {
        self.key(key);
        value.write(self);
    }

    pub(crate) fn object(&mut self, key: &'static str, view: impl FnOnce(&mut Self)) {
        self.key(key);
        self.between(b'{', b'}', view);
    }

    /// Like [`Json::put`], for a key that is no literal.
    pub(crate) fn put_named(&mut self, name: &str, value: impl Scalar) {
        self.name(name);
        value.write(self);
    }

    pub(crate) fn object_named(&mut self, name: &str, view: impl FnOnce(&mut Self)) {
        self.name(name);
        self.between(b'{', b'}', view);
    }

    pub(crate) fn object_or_null<T>(
        &mut self,
        key: &'static str,
        item: Option<T>,
        view: impl FnOnce(&mut Self, T),
    ) {
        match item {
            Some(item) => self.object(key, |out| view(out, item)),
            None => self.put(key, Null),
        }
    }

    /// Writes the keys of an entity that a list may show many times, such as a user. After the first
    /// time they are copied, so only one view of each kind of entity may use this.
    pub(crate) fn recurring(&mut self, id: Id, view: impl FnOnce(&mut Self)) {
        /// Keeps the search short where each item has another entity.
        const REMEMBERED: usize = 32;
        self.separate();
        match self.written.iter().find(|(known, _)| *known == id) {
            Some((_, range)) => self.bytes.extend_from_within(range.clone()),
            None => {
                let start = self.bytes.len();
                view(self);
                if self.written.len() < REMEMBERED {
                    self.written.push((id, start..self.bytes.len()));
                }
            }
        }
    }

    /// A list of objects.
    pub(crate) fn list<T>(
        &mut self,
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        view: impl FnMut(&mut Self, T),
    ) {
        self.key(key);
        self.objects(items, view);
    }

    /// A list of plain values.
    pub(crate) fn values(
        &mut self,
        key: &'static str,
        items: impl IntoIterator<Item = impl Scalar>,
    ) {
        self.key(key);
        self.between(b'[', b']', |out| {
            for item in items {
                out.separate();
                item.write(out);
            }
        });
    }

    /// `body`, `body_text` and `body_html`, as far as the media type asks for them.
    pub(crate) fn body(&mut self, markdown: Option<&str>) {
        let formats = self.scene.formats;
        if matches!(formats, Formats::Raw | Formats::Full) {
            self.put("body", markdown);
        }
        if matches!(formats, Formats::Text | Formats::Full) {
            self.put("body_text", markdown::text(markdown.unwrap_or_default()));
        }
        if matches!(formats, Formats::Html | Formats::Full) {
            self.put("body_html", markdown::html(markdown.unwrap_or_default()));
        }
    }

    fn objects<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut view: impl FnMut(&mut Self, T),
    ) {
        self.between(b'[', b']', |out| {
            for item in items {
                out.separate();
                out.between(b'{', b'}', |out| view(out, item));
            }
        });
    }

    fn between(&mut self, open: u8, close: u8, write: impl FnOnce(&mut Self)) {
        self.bytes.push(open);
        write(self);
        self.bytes.push(close);
    }

    /// A view's own keys are literals, which need no escapes.
    fn key(&mut self, key: &'static str) {
        debug_assert!(is_plain(key.as_bytes()));
        self.separate();
        self.bytes.push(b'"');
        self.bytes.extend_from_slice(key.as_bytes());
        self.bytes.extend_from_slice(b"\":");
    }

    fn name(&mut self, name: &str) {
        self.separate();
        name.write(self);
        self.bytes.push(b':');
    }

    #[inline]
    fn separate(&mut self) {
        if !matches!(self.bytes.last(), Some(b'{' | b'[' | b',')) {
            self.bytes.push(b',');
        }
    }

    /// Writing to a `Vec` cannot fail.
    fn serialize(&mut self, value: &(impl serde::Serialize + ?Sized)) {
        let _ = serde_json::to_writer(&mut self.bytes, value);
    }
}

/// Most text needs no escapes. Without an early exit, the compiler checks many bytes at a time.
#[inline]
fn is_plain(text: &[u8]) -> bool {
    text.iter()
        .fold(true, |plain, byte| plain & (*byte >= b' ') & (*byte != b'"') & (*byte != b'\\'))
}

/// A value that [`Json::put`] takes. `format_args!` is one, so a URL needs no allocation.
pub(crate) trait Scalar {
    fn write(&self, out: &mut Json<'_>);
}

macro_rules! scalars_by_serde {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            fn write(&self, out: &mut Json<'_>) {
                out.serialize(self);
            }
        }
    )*};
}

scalars_by_serde!(bool, i32, i64, u32, u64, usize, f64, Oid, serde_json::Value);

impl Scalar for str {
    #[inline]
    fn write(&self, out: &mut Json<'_>) {
        if is_plain(self.as_bytes()) {
            out.between(b'"', b'"', |out| out.bytes.extend_from_slice(self.as_bytes()));
        } else {
            out.serialize(self);
        }
    }
}

impl Scalar for String {
    fn write(&self, out: &mut Json<'_>) {
        self.as_str().write(out);
    }
}

impl Scalar for fmt::Arguments<'_> {
    fn write(&self, out: &mut Json<'_>) {
        let start = out.bytes.len();
        out.bytes.push(b'"');
        if out.bytes.write_fmt(*self).is_ok() && is_plain(&out.bytes[start + 1..]) {
            out.bytes.push(b'"');
        } else {
            out.bytes.truncate(start);
            out.serialize(self);
        }
    }
}

impl Scalar for Null {
    fn write(&self, out: &mut Json<'_>) {
        out.bytes.extend(b"null");
    }
}

impl Scalar for Time {
    fn write(&self, out: &mut Json<'_>) {
        out.world().clock.report(*self).write(out);
    }
}

/// For what follows real time, such as an expiry or a commit's date.
impl Scalar for jiff::Timestamp {
    fn write(&self, out: &mut Json<'_>) {
        format_args!("{self:.0}").write(out);
    }
}

impl Scalar for NodeId {
    fn write(&self, out: &mut Json<'_>) {
        format_args!("{self}").write(out);
    }
}

impl<T: Scalar> Scalar for Option<T> {
    fn write(&self, out: &mut Json<'_>) {
        match self {
            Some(value) => value.write(out),
            None => Null.write(out),
        }
    }
}

impl<T: Scalar + ?Sized> Scalar for &T {
    #[inline]
    fn write(&self, out: &mut Json<'_>) {
        T::write(self, out);
    }
}
