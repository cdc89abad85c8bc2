use std::fmt::Display;

use ghsim_yaml::{Place, Result};

/// Points a refusal of core or git at the line that asked for it.
pub(crate) trait Blame<T> {
    fn at(self, place: &Place) -> Result<T>;
}

impl<T, E: Display> Blame<T> for std::result::Result<T, E> {
    fn at(self, place: &Place) -> Result<T> {
        self.map_err(|error| place.error(error.to_string()))
    }
}
