use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::Place;

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// What is wrong, where, and the cure.
///
/// It displays as the one line `path:line: message; hint`. [`Diagnostic::render`] shows the source.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, Default)]
struct Parts {
    message: String,
    place: Option<Place>,

    related: Vec<(Place, String)>,
    notes: Vec<String>,
    hint: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Parts { message: message.into(), ..Parts::default() }))
    }

    /// Sets the place, unless a more exact one is already known.
    #[must_use]
    pub fn at(mut self, place: &Place) -> Self {
        if self.0.place.is_none() && !place.is_nowhere() {
            self.0.place = Some(place.clone());
        }
        self
    }

    /// The cure. An empty hint is none.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into()).filter(|hint| !hint.is_empty());
        self
    }

    /// A fact below the source, which may span lines.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// A second place that matters, such as the first of two duplicates.
    #[must_use]
    pub fn with_related(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.0.related.push((place.clone(), label.into()));
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The whole report, headed `error:`, with no final newline.
    pub fn render(&self, color: bool) -> String {
        self.render_at(Level::ERROR, color)
    }

    /// The same under another heading, such as `failed`.
    pub fn render_as(&self, heading: &str, color: bool) -> String {
        self.render_at(Level::ERROR.with_name(heading), color)
    }

    /// The same under a heading in the colour of a warning.
    pub fn render_as_warning(&self, heading: &str, color: bool) -> String {
        self.render_at(Level::WARNING.with_name(heading), color)
    }

    fn render_at<'a>(&'a self, level: Level<'a>, color: bool) -> String {
        let parts = &self.0;
        let mut group = Group::with_title(level.primary_title(&parts.message));
        if let Some(place) = &parts.place {
            group = show(group, place, AnnotationKind::Primary, None);
        }
        for (place, label) in parts.related.iter().filter(|(place, _)| place.line() > 0) {
            group = show(group, place, AnnotationKind::Context, Some(label));
        }
        let group = group
            .elements(parts.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(parts.hint.iter().map(|hint| Level::HELP.message(hint)));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

fn show<'a>(
    group: Group<'a>,
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    let path = place.path().to_string_lossy();
    let text = place.source().text();
    if place.line() == 0 || text.is_empty() {
        return group.element(Origin::path(path));
    }
    // A map may span a whole file, and its first line is enough to find it.
    let span = place.bytes();
    let start = span.start.min(text.trim_end_matches('\n').len());
    let first_line = text[start..span.end].lines().next().unwrap_or_default();
    let annotation = kind.span(start..start + first_line.trim_end().len()).label(label);
    group.element(Snippet::source(text).path(path).annotation(annotation))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        f.write_str(self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Diagnostic {}
