//! What resolvers return.

use std::borrow::Cow;
use std::rc::Rc;

use crate::{Field, FieldError};

/// The type name of an object that has whatever object type its field declares.
pub(crate) const DECLARED_TYPE: &str = "";

/// A value of an object type, whose fields are resolved as they are asked for.
pub trait Object<'a> {
    fn type_name(&self) -> &'static str;
    fn resolve(&self, field: &Field<'_>) -> Resolved<'a>;
}

pub type Resolved<'a> = Result<Value<'a>, FieldError>;

/// The value of a field. Enum values, ids and custom scalars are text.
#[derive(Clone)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Rc<dyn Object<'a> + 'a>),
    /// An item of a list that has an error of its own, while the others stand.
    Failed(Box<FieldError>),
}

impl<'a> Value<'a> {
    pub fn object(object: impl Object<'a> + 'a) -> Self {
        Self::Object(Rc::new(object))
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(value) => format!("{value:?}"),
            Self::List(_) => "a list".to_owned(),
            Self::Failed(_) => "an error".to_owned(),
            Self::Object(object) if object.type_name() == DECLARED_TYPE => {
                "a connection".to_owned()
            }
            Self::Object(object) => format!("an object of type {}", object.type_name()),
        }
    }
}

macro_rules! value_from {
    ($a:lifetime, $value:ident, $($source:ty => $converted:expr,)*) => {$(
        impl<$a> From<$source> for Value<$a> {
            fn from($value: $source) -> Self {
                $converted
            }
        }
    )*};
}

value_from! { 'a, value,
    bool => Self::Bool(value),
    i32 => Self::Int(value.into()),
    i64 => Self::Int(value),
    u32 => Self::Int(value.into()),
    u64 => Self::Int(value.try_into().unwrap_or(i64::MAX)),
    usize => Self::Int(value.try_into().unwrap_or(i64::MAX)),
    f64 => Self::Float(value),
    &'a str => Self::Text(value.into()),
    &'a String => Self::Text(value.into()),
    String => Self::Text(value.into()),
    Cow<'a, str> => Self::Text(value),
    Record<'a> => Self::object(value),
    crate::Connection<'a> => Self::object(value),
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<'a, T: Into<Value<'a>>> From<Vec<T>> for Value<'a> {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

/// A small object whose fields are known beforehand, such as a mutation's payload. Any other field is unsupported.
#[derive(Clone)]
pub struct Record<'a> {
    type_name: &'static str,
    fields: Vec<(&'static str, Value<'a>)>,
}

impl<'a> Record<'a> {
    pub fn new(type_name: &'static str) -> Self {
        Self { type_name, fields: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<Value<'a>>) -> Self {
        self.fields.push((name, value.into()));
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<Value<'a>> {
        self.fields.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }
}

impl<'a> Object<'a> for Record<'a> {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn resolve(&self, field: &Field<'_>) -> Resolved<'a> {
        self.get(field.name()).map_or_else(|| field.unsupported(), Ok)
    }
}
