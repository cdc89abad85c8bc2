//! A serde deserializer over nodes, led by the target type.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value as Json;

use crate::suggest::fold_spelling;
use crate::{Diagnostic, Entry, Node, Place, Result, Value, json, scalar, suggestion};

/// The name by which [`Node`] asks [`Reader`] for the subtree itself.
const CAPTURE: &str = "$ghsim_yaml::Node";

// serde's traits carry only its own data model and an error's text. These two slots hand a node
// and a whole diagnostic across one such call, and are empty at all other times.
thread_local! {
    static CAPTURED: Cell<Option<Node>> = const { Cell::new(None) };
    static RAISED: Cell<Option<Diagnostic>> = const { Cell::new(None) };
}

/// Implements `Deserialize` by a function of the node, whose error keeps its place and hint.
pub fn deserialize_with<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl FnOnce(&Node) -> Result<T>,
) -> std::result::Result<T, D::Error> {
    let node = Node::deserialize(deserializer)?;
    read(&node).map_err(|error| {
        let text = error.to_string();
        RAISED.set(Some(error.at(&node.place)));
        let error = de::Error::custom(text);
        RAISED.take();
        error
    })
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(CAPTURE, Capture)
    }
}

struct Capture;

impl<'de> Visitor<'de> for Capture {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> std::result::Result<Node, E> {
        Ok(CAPTURED.take().unwrap_or_default())
    }

    /// Another deserializer, such as that of JSON, has no places to give.
    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> std::result::Result<Node, D::Error> {
        Ok(Node::from_json(&Json::deserialize(deserializer)?, &Place::default()))
    }
}

impl de::Error for Diagnostic {
    fn custom<T: fmt::Display>(message: T) -> Self {
        RAISED.take().unwrap_or_else(|| Self::new(message.to_string()))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("unknown value `{word}`")).with_hint(suggestion(word, known.to_vec()))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("the key `{key}` is missing"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new(format!("the key `{key}` is given twice, under two names"))
    }
}

fn require_map(node: &Node) -> Result<()> {
    if node.as_map().is_some() || node.is_null() {
        return Ok(());
    }
    Err(node.expected("a map of keys and values"))
}

/// Keys that start with `x-` are the user's.
fn our_entries(node: &Node) -> impl Iterator<Item = &Entry> {
    node.entries().filter(|entry| !entry.name().starts_with("x-"))
}

pub(crate) fn check_keys(node: &Node, known: &[&str]) -> Result<()> {
    require_map(node)?;
    let Some(unknown) = our_entries(node).find(|entry| !known.contains(&entry.name())) else {
        return Ok(());
    };
    let key = unknown.name();
    let hint = match key {
        "repeat" | "each" => {
            format!("`{key}` works on a list item, or under a key that has a placeholder")
        }
        _ if key.contains(':') => "put a space after the `:`".into(),
        _ if key.contains(' ') && unknown.value.is_null() => {
            "inside `{…}` a comma ends a value; put text that has one in quotes".into()
        }
        _ => suggestion(key, known.iter().copied()),
    };
    Err(unknown.key.error(format!("unknown key `{key}`")).with_hint(hint))
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a Node);

impl Reader<'_> {
    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self).map_err(|error| error.at(&self.0.place))
    }

    fn integer<T: TryFrom<i128> + fmt::Display>(self, min: T, max: T) -> Result<T> {
        let text = self.0.as_str().unwrap_or_default().trim();
        let whole = text.strip_suffix(".0").unwrap_or(text).replace('_', "");
        let number = scalar::integer(&whole).ok_or_else(|| self.0.expected("a whole number"))?;
        T::try_from(number).map_err(|_| self.0.expected(&format!("a number from {min} to {max}")))
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.integer(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

macro_rules! same_as {
    ($target:ident: $($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Diagnostic;

    integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
    }
    same_as!(deserialize_f64: deserialize_f32());
    same_as!(deserialize_str: deserialize_string() deserialize_char());
    same_as!(deserialize_str: deserialize_bytes() deserialize_byte_buf());
    same_as!(deserialize_unit: deserialize_unit_struct(&'static str));
    same_as!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.0.value {
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
            Value::Scalar(scalar) => json::scalar_to_json(scalar)
                .deserialize_any(visitor)
                .map_err(|error| Diagnostic::new(error.to_string())),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0.as_str().unwrap_or_default().trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => visitor.visit_bool(true),
            "false" | "no" | "off" | "n" | "0" => visitor.visit_bool(false),
            _ => Err(self.0.expected("`true` or `false`")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.0.as_str().and_then(|text| scalar::float(text.trim()));
        let number = number.filter(|number| number.is_finite());
        visitor.visit_f64(number.ok_or_else(|| self.0.expected("a number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0.as_str() {
            Some(text) => visitor.visit_str(text),
            None if self.0.is_null() => Err(self.0.expected("text")),
            None => Err(self
                .0
                .expected("text")
                .with_hint("put text that has `: `, or starts with `[` or `{`, in quotes")),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() || self.0.as_map().is_some_and(|map| map.is_empty()) {
            return visitor.visit_unit();
        }
        Err(self.0.expected("nothing"))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == CAPTURE {
            CAPTURED.set(Some(self.0.clone()));
            return visitor.visit_unit();
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = Items(self.0.items().iter());
        let value = visitor.visit_seq(&mut items)?;
        items.0.next().map_or(Ok(value), |extra| Err(extra.error("the list has too many items")))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        require_map(self.0)?;
        visitor.visit_map(Entries { entries: self.0.entries(), value: self.0 })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        check_keys(self.0, fields)?;
        visitor.visit_map(Entries { entries: our_entries(self.0), value: self.0 })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut entries = our_entries(self.0);
        let (name, content) = match (entries.next(), entries.next()) {
            (Some(only), None) => (&only.key, only.value.clone()),
            _ => (self.0, Node::null(&self.0.place)),
        };
        let Some(word) = name.as_str() else {
            return Err(self.0.expected("one word").with_hint(suggestion("", variants.to_vec())));
        };
        let exact = variants.iter().find(|variant| **variant == word);
        let alike =
            || variants.iter().find(|variant| fold_spelling(variant) == fold_spelling(word));
        let name_as_known = exact.or_else(alike).map_or(word, |variant| *variant);
        visitor.visit_enum(Variant { name: name_as_known, place: &name.place, content })
    }
}

struct Items<'a>(std::slice::Iter<'a, Node>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Diagnostic;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| Reader(item).read(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a, I> {
    entries: I,
    value: &'a Node,
}

impl<'a, 'de, I: Iterator<Item = &'a Entry>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Diagnostic;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(entry) = self.entries.next() else { return Ok(None) };
        self.value = &entry.value;
        // A key is text even where it reads like null or a number.
        let text = entry.key.as_scalar().map(|key| key.shared_text()).unwrap_or_default();
        Reader(&Node::text(text, &entry.key.place)).read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        Reader(self.value).read(seed)
    }
}

struct Variant<'a> {
    name: &'a str,
    place: &'a Place,
    content: Node,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Diagnostic;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant: Result<_> = seed.deserialize(self.name.into_deserializer());
        Ok((variant.map_err(|error| error.at(self.place))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Diagnostic;

    fn unit_variant(self) -> Result<()> {
        self.content.to()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        Reader(&self.content).read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        Reader(&self.content).deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        Reader(&self.content).deserialize_struct("", fields, visitor)
    }
}
