//! The `text-match` media type: where in a result the words were found.

use std::fmt;

use ghsim_core::search::{Query, Words};

use crate::{json::Json, rest::Call};

/// `None` where the client did not ask for them.
pub(super) struct Matches(Option<Vec<Words>>);

impl Matches {
    pub(super) fn of(call: &Call, query: &Query) -> Self {
        Self(
            call.accepts("text-match").then(|| query.words().into_iter().map(Words::new).collect()),
        )
    }

    /// A fragment is a line of one of the named texts that holds a match.
    pub(super) fn put(
        &self,
        out: &mut Json,
        kind: &str,
        url: fmt::Arguments,
        texts: &[(&str, &str)],
    ) {
        let Some(words) = &self.0 else { return };
        let lines = texts
            .iter()
            .flat_map(|(property, text)| text.lines().map(move |line| (property, line)));
        let found = lines
            .filter(|(_, line)| words.iter().any(|words| words.places_in(line).next().is_some()));
        out.list("text_matches", found, |out, (property, line)| {
            out.put("object_url", url);
            out.put("object_type", kind);
            out.put("property", property);
            out.put("fragment", line);
            out.list(
                "matches",
                words.iter().flat_map(|words| words.places_in(line)),
                |out, place| {
                    out.put("text", &line[place.clone()]);
                    out.values(
                        "indices",
                        [place.start, place.end].map(|byte| line[..byte].chars().count()),
                    );
                },
            );
        });
    }
}
