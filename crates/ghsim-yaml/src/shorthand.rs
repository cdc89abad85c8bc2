//! Values that may be written short or as a map.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Diagnostic, Map, Node, Place, deserialize_with};

/// A struct that may be written as the value of just one of its keys.
pub trait Shorthand {
    const KEY: &'static str;
}

/// A `T` and its place, where `bug` may stand for `{name: bug}`. See [`Shorthand`].
#[derive(Clone, Debug, Default)]
pub struct Short<T> {
    pub value: T,
    pub place: Place,
}

impl<T> Short<T> {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }
}

impl<T> Deref for Short<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Short<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: PartialEq> PartialEq for Short<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Serialize> Serialize for Short<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, T: Shorthand + DeserializeOwned> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_with(deserializer, |node| {
            let value = if node.as_map().is_some() || node.is_null() {
                node.to()?
            } else {
                let mut map = Map::default();
                map.set(T::KEY, node.clone());
                Node::map(map, &node.place).to()?
            };
            Ok(Self { value, place: node.place.clone() })
        })
    }
}

impl<T: Shorthand + JsonSchema> JsonSchema for Short<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}OrShort", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("Short<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let long = T::json_schema(generator);
        let short = long.get("properties").and_then(|keys| keys.get(T::KEY)).cloned();
        json_schema!({"anyOf": [short.unwrap_or(false.into()), long]})
    }
}

/// An `M` where a map was written, and otherwise an `S`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline, description = "")]
pub enum OrMap<S, M> {
    Short(S),
    Map(M),
}

impl<'de, S: DeserializeOwned, M: DeserializeOwned> Deserialize<'de> for OrMap<S, M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_with(deserializer, |node| match node.as_map() {
            Some(_) => node.to().map(Self::Map),
            None => node.to().map(Self::Short),
        })
    }
}
