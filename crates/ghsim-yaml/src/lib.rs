//! YAML and JSON files as trees that remember their places.
//!
//! [`Node::read`] gives a tree, [`extend`] and [`Placeholders`] compose trees, and [`Node::to`]
//! turns one into any serde type. The type leads: `000000` stays text where text is meant, `yes` is
//! true where a boolean is meant, `OPEN` is the variant `open`, a single value is a list of one, and
//! null is an empty list, map or struct. A struct ignores `x-` keys and refuses other unknown ones.
//!
//! Inside such a type, [`Located`] keeps a value's place, [`Node`] keeps a raw subtree, [`FilePath`]
//! is a path relative to the file that names it, and [`Short`] and [`OrMap`] read shorthands. Avoid
//! serde's `untagged`, and use [`Joined`] for its `flatten`: both lose places and text. Every error
//! is a [`Diagnostic`].

mod de;
mod diagnostic;
mod encoding;
mod expand;
mod extends;
mod joined;
mod json;
mod located;
mod node;
mod parse;
mod place;
mod placeholders;
mod quote;
mod scalar;
mod schema;
mod shorthand;
mod suggest;
mod syntax;

pub use de::deserialize_with;
pub use diagnostic::{Diagnostic, Result};
pub use encoding::{decode, read_bytes, read_text};
pub use extends::{extend, merge};
pub use joined::Joined;
pub use located::{FilePath, Located};
pub use node::{Entry, Map, Node, Value};
pub use parse::MAX_DEPTH;
pub use place::{Place, Source};
pub use placeholders::Placeholders;
pub use scalar::Scalar;
pub use schema::schema_for;
pub use shorthand::{OrMap, Short, Shorthand};
pub use suggest::{closest, nearest_or, suggestion, suggestion_or};
