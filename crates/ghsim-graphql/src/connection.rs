//! Pages of a list, by `first`, `last`, `after` and `before`.

use std::collections::VecDeque;

use crate::cursor::{self, Key};
use crate::value::DECLARED_TYPE;
use crate::{Field, FieldError, Object, PathSegment, Record, Resolved, Value};

/// The most items that a page of a connection type may hold.
pub(crate) fn page_limit(connection_type: &str) -> usize {
    match connection_type {
        "PullRequestCommitConnection"
        | "PullRequestTimelineItemsConnection"
        | "IssueTimelineItemsConnection" => 250,
        _ => 100,
    }
}

/// A page of items that was served, from which it can be told whether a client read to the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// The connection, as `Type.field`.
    pub field: String,
    pub path: Vec<PathSegment>,
    /// The `first` or `last` that was asked for.
    pub size: usize,
    /// Whether it was `last`.
    pub backward: bool,
    pub after: Option<String>,
    pub before: Option<String>,
    pub start_cursor: Option<String>,
    pub end_cursor: Option<String>,
    pub has_next_page: bool,
    pub has_previous_page: bool,
    /// Whether items were left out for want of room.
    pub cut: bool,
}

/// An item of a connection whose edges have fields of their own.
pub struct Edge<'a>(Record<'a>);

impl<'a> Edge<'a> {
    pub fn new(node: impl Into<Value<'a>>) -> Self {
        Self(Record::new(DECLARED_TYPE).with("node", node))
    }

    #[must_use]
    pub fn with(self, name: &'static str, value: impl Into<Value<'a>>) -> Self {
        Self(self.0.with(name, value))
    }
}

/// A page with its `nodes`, `edges`, `pageInfo` and `totalCount`.
pub struct Connection<'a> {
    edges: Vec<(Key, Edge<'a>)>,
    fields: Record<'a>,
    holds_nothing: bool,
}

impl<'a> Connection<'a> {
    /// Adds a field, or replaces one.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<Value<'a>>) -> Self {
        self.fields = self.fields.with(name, value);
        self
    }
}

impl<'a> Object<'a> for Connection<'a> {
    fn type_name(&self) -> &'static str {
        DECLARED_TYPE
    }

    fn resolve(&self, field: &Field<'_>) -> Resolved<'a> {
        let edges = self.edges.iter();
        match (self.fields.get(field.name()), field.name()) {
            (Some(value), _) => Ok(value),
            (_, "nodes") => Ok(Value::list(edges.map(|(_, edge)| edge.0.get("node")))),
            (_, "edges") => Ok(Value::list(
                edges.map(|(key, edge)| edge.0.clone().with("cursor", cursor::encode(*key))),
            )),
            (_, name) if self.holds_nothing && name.ends_with("Count") => Ok(Value::Int(0)),
            _ => field.unsupported(),
        }
    }
}

impl Field<'_> {
    /// The page of `items` that the client asks for. Cursors are offsets; only that page goes through `node`.
    pub fn connection<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        node: impl Fn(T) -> Value<'a>,
    ) -> Resolved<'a> {
        self.page(items, node).map(Value::from)
    }

    /// Like [`Self::connection`], to be extended by [`Connection::with`].
    pub fn page<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        node: impl Fn(T) -> Value<'a>,
    ) -> Result<Connection<'a>, FieldError> {
        self.page_of_edges(items, |item| Edge::new(node(item)))
    }

    /// Like [`Self::page`], for edges with fields of their own.
    pub fn page_of_edges<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        edge: impl Fn(T) -> Edge<'a>,
    ) -> Result<Connection<'a>, FieldError> {
        self.paginate((1..).map(|position| (0, position)).zip(items), false, edge)
    }

    /// Like [`Self::connection`], with cursors that keep their place while items come and go.
    ///
    /// `items` must come sorted by `key`, which is what they are ordered by and then a unique id.
    pub fn keyed_connection<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        key: impl Fn(&T) -> (i64, u64),
        descending: bool,
        node: impl Fn(T) -> Value<'a>,
    ) -> Resolved<'a> {
        self.keyed_page(items, key, descending, node).map(Value::from)
    }

    /// Like [`Self::keyed_connection`], to be extended by [`Connection::with`].
    pub fn keyed_page<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        key: impl Fn(&T) -> (i64, u64),
        descending: bool,
        node: impl Fn(T) -> Value<'a>,
    ) -> Result<Connection<'a>, FieldError> {
        self.paginate(items.into_iter().map(|item| (key(&item), item)), descending, |item| {
            Edge::new(node(item))
        })
    }

    /// For what the world truly holds none of: no filter or order can change that, so all arguments are honoured.
    pub fn empty_connection<'a>(&self) -> Resolved<'a> {
        self.honour_all_arguments();
        Ok(Connection { holds_nothing: true, ..self.page(None, |node| node)? }.into())
    }

    fn paginate<'a, T>(
        &self,
        items: impl Iterator<Item = (Key, T)>,
        descending: bool,
        edge: impl Fn(T) -> Edge<'a>,
    ) -> Result<Connection<'a>, FieldError> {
        let lists_items = self.selects("nodes") || self.selects("edges");
        let bounds = self.bounds(lists_items, descending)?;
        let window = bounds.cut(items, self.selects("totalCount")).ok_or_else(|| {
            FieldError::internal(format_args!(
                "the items of {} are not sorted by key",
                self.planned.coordinate()
            ))
        })?;
        let start_cursor = window.items.front().map(|(key, _)| cursor::encode(*key));
        let end_cursor = window.items.back().map(|(key, _)| cursor::encode(*key));
        let page_info = Record::new(DECLARED_TYPE)
            .with("startCursor", start_cursor.clone())
            .with("endCursor", end_cursor.clone())
            .with("hasNextPage", window.has_next_page)
            .with("hasPreviousPage", window.has_previous_page);
        let fields = Record::new(DECLARED_TYPE)
            .with("totalCount", window.walked)
            .with("pageInfo", page_info);
        let mut edges = Vec::new();
        if lists_items {
            edges.extend(window.items.into_iter().map(|(key, item)| (key, edge(item))));
            self.served.set(Some(Page {
                field: self.planned.coordinate(),
                path: Vec::new(),
                size: bounds.asked,
                backward: bounds.backward,
                after: bounds.after.map(cursor::encode),
                before: bounds.before.map(cursor::encode),
                start_cursor,
                end_cursor,
                has_next_page: window.has_next_page,
                has_previous_page: window.has_previous_page,
                cut: window.cut,
            }));
        }
        Ok(Connection { edges, fields, holds_nothing: false })
    }

    fn bounds(&self, required: bool, descending: bool) -> Result<Bounds, FieldError> {
        let name = self.name();
        let limit = page_limit(self.planned.definition.ty.inner_named_type());
        let (first, last) = (self.size("first", limit)?, self.size("last", limit)?);
        if first.is_some() && last.is_some() {
            let message = format!(
                "Passing both `first` and `last` to paginate the `{name}` connection is not supported."
            );
            return Err(FieldError::new("INVALID_PAGINATION", message));
        }
        if required && first.or(last).is_none() {
            let message = format!(
                "You must provide a `first` or `last` value to properly paginate the `{name}` connection."
            );
            return Err(FieldError::new("MISSING_PAGINATION_BOUNDARIES", message));
        }
        let asked = first.or(last).unwrap_or(limit);
        Ok(Bounds {
            asked,
            size: self.page_size.map_or(asked, |most| asked.min(most.max(1))),
            backward: last.is_some(),
            descending,
            after: self.cursor("after")?,
            before: self.cursor("before")?,
        })
    }

    fn size(&self, argument: &str, limit: usize) -> Result<Option<usize>, FieldError> {
        let name = self.name();
        match self.arg::<Option<i64>>(argument)?.map(usize::try_from).transpose() {
            Err(_) => Err(FieldError::new(
                "INVALID_PAGINATION",
                format!("`{argument}` on the `{name}` connection cannot be less than zero."),
            )),
            Ok(Some(size)) if size > limit => Err(FieldError::new(
                "EXCESSIVE_PAGINATION",
                format!(
                    "Requesting {size} records on the `{name}` connection exceeds the `{argument}` limit of {limit} records."
                ),
            )),
            Ok(size) => Ok(size),
        }
    }

    fn cursor(&self, argument: &str) -> Result<Option<Key>, FieldError> {
        let Some(text) = self.arg::<Option<String>>(argument)?.filter(|text| !text.is_empty())
        else {
            return Ok(None);
        };
        let invalid = || {
            FieldError::new(
                "INVALID_CURSOR_ARGUMENTS",
                format!("`{text}` does not appear to be a valid cursor."),
            )
        };
        cursor::decode(&text).map(Some).ok_or_else(invalid)
    }
}

struct Bounds {
    asked: usize,
    size: usize,
    backward: bool,
    descending: bool,
    after: Option<Key>,
    before: Option<Key>,
}

struct Window<T> {
    items: VecDeque<(Key, T)>,
    walked: usize,
    has_next_page: bool,
    has_previous_page: bool,
    cut: bool,
}

impl Bounds {
    /// Walks no further than the page needs, unless `count` is set and the length is unknown. Gives nothing if the items are out of order.
    fn cut<T>(&self, mut items: impl Iterator<Item = (Key, T)>, count: bool) -> Option<Window<T>> {
        let precedes =
            |one: Key, other: Key| if self.descending { one > other } else { one < other };
        let mut window = Window {
            items: VecDeque::new(),
            walked: 0,
            has_next_page: false,
            has_previous_page: false,
            cut: false,
        };
        let mut previous = None;
        while let Some((key, item)) = items.next() {
            if previous.replace(key).is_some_and(|previous| !precedes(previous, key)) {
                return None;
            }
            window.walked += 1;
            let is_full = window.items.len() == self.size;
            if self.after.is_some_and(|after| !precedes(after, key)) {
                window.has_previous_page = true;
            } else if self.before.is_some_and(|before| !precedes(key, before)) {
                window.has_next_page = true;
            } else if is_full && !self.backward {
                (window.has_next_page, window.cut) = (true, true);
            } else {
                window.items.push_back((key, item));
                if is_full {
                    window.items.pop_front();
                    (window.has_previous_page, window.cut) = (true, true);
                }
            }
            let (least, most) = items.size_hint();
            if window.has_next_page && (!count || most == Some(least)) {
                window.walked += least;
                break;
            }
        }
        Some(window)
    }
}
