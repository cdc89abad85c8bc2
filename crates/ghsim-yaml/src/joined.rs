//! Two structs read from one map: serde's `flatten`, but with places and text kept.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use crate::{Diagnostic, Entry, Node, Shorthand, deserialize_with};

/// The keys of `A` and those of `B`, side by side in one map. Both must be plain structs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Joined<A, B>(pub A, pub B);

impl<A: Shorthand, B> Shorthand for Joined<A, B> {
    const KEY: &'static str = A::KEY;
}

impl<'de, A: DeserializeOwned, B: DeserializeOwned> Deserialize<'de> for Joined<A, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_with(deserializer, |node| {
            let (first, second) = (keys_of::<A>(), keys_of::<B>());
            crate::de::check_keys(node, &[first, second].concat())?;
            let part = |keys: &[&str]| {
                let is_in_part = |entry: &&Entry| keys.contains(&entry.name());
                Node::map(node.entries().filter(is_in_part).cloned().collect(), &node.place)
            };
            Ok(Self(part(first).to()?, part(second).to()?))
        })
    }
}

impl<A: Serialize, B: Serialize> Serialize for Joined<A, B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<A, B> {
            #[serde(flatten)]
            first: A,
            #[serde(flatten)]
            second: B,
        }
        Flat { first: &self.0, second: &self.1 }.serialize(serializer)
    }
}

impl<A: JsonSchema, B: JsonSchema> JsonSchema for Joined<A, B> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}And{}", A::schema_name(), B::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let (mut joined, mut other) = (B::json_schema(generator), A::json_schema(generator));
        // `B` is what several kinds share, so its description fits none of them.
        joined.remove("description");
        if let Some(description) = other.remove("description") {
            joined.insert("description".into(), description);
        }
        for key in ["properties", "required"] {
            let both = match (other.remove(key), joined.remove(key)) {
                (Some(Json::Object(a)), Some(Json::Object(b))) => {
                    Some(a.into_iter().chain(b).collect())
                }
                (Some(Json::Array(a)), Some(Json::Array(b))) => {
                    Some(a.into_iter().chain(b).collect())
                }
                (a, b) => a.or(b),
            };
            if let Some(both) = both {
                joined.insert(key.into(), both);
            }
        }
        joined
    }
}

/// A derived `Deserialize` tells its keys to whoever it asks for a struct.
fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(Listener(&mut keys));
    keys
}

struct Listener<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for Listener<'_> {
    type Error = Diagnostic;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Diagnostic> {
        Err(de::Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Diagnostic> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
