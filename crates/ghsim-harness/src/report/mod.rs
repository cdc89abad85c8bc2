//! A run's results, and the forms in which people and machines read them.

mod annotations;
mod comment;
mod junit;
mod markdown;
mod screen;
mod snapshot;
mod summary;
mod trace;

pub use annotations::annotations;
pub use comment::comment;
pub use junit::junit;
pub use markdown::markdown;
pub(crate) use markdown::{escape, page, table};
pub(crate) use screen::printable;
pub use screen::{Screen, picture, result_line};
pub use snapshot::snapshot;
pub(crate) use summary::SUMMARY_FILE;
pub use summary::{CaseId, CaseResult, Explain, Summary, duration};
pub use trace::{Requirement, trace};
