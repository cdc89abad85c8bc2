//! The limits of a title and a body, in the words that discussions and projects have for them.

use crate::{
    Error, Result,
    posts::{self, MAX_BODY},
};

pub(super) const MAX_TITLE: usize = 256;

/// The title as it is stored.
pub(crate) fn checked_title(title: &str) -> Result<String> {
    match title.trim().chars().count() {
        0 => Err(Error::invalid("Title can't be blank")),
        1..=MAX_TITLE => Ok(title.trim().into()),
        _ => Err(Error::invalid(format!("Title is too long (maximum is {MAX_TITLE} characters)"))),
    }
}

pub(crate) fn check_body_length(body: &str) -> Result<()> {
    if posts::is_too_long(body) {
        return Err(Error::invalid(format!("Body is too long (maximum is {MAX_BODY} characters)")));
    }
    Ok(())
}
