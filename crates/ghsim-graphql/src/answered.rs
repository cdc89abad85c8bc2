//! Reads the pages of connections back from an answer that another server gave.

use apollo_compiler::ast::{self, Selection};
use serde_json::Value as Json;

use crate::{Page, Prepared};

impl Prepared {
    /// The pages in an answer's `data`, without their paths. One that is full counts as cut, unless
    /// its `pageInfo` or `totalCount` says otherwise. A cursor that was not asked for is empty.
    pub fn pages_in(&self, data: &Json) -> Vec<Page> {
        let mut pages = Vec::new();
        self.find_pages(&self.operation.selection_set, &self.root_type, data, &mut pages);
        pages
    }

    fn find_pages(&self, asked: &[Selection], parent: &str, value: &Json, pages: &mut Vec<Page>) {
        if let Json::Array(items) = value {
            return items.iter().for_each(|item| self.find_pages(asked, parent, item, pages));
        }
        for (narrowed, field) in self.collect(asked, None) {
            let parent = narrowed.map_or(parent, |name| name.as_str());
            if let Some(value) = value.get(field.response_name().as_str())
                && let Some(definition) = self.schema.field(parent, &field.name)
            {
                pages.extend(self.page_of(parent, field, value));
                let own_type = definition.ty.inner_named_type();
                self.find_pages(&field.selection_set, own_type, value, pages);
            }
        }
    }

    fn page_of(&self, parent: &str, connection: &ast::Field, value: &Json) -> Option<Page> {
        let number = |name| self.sent_argument(connection, name)?.as_u64();
        let text = |name| Some(self.sent_argument(connection, name)?.as_str()?.to_owned());
        let (size, backward) = (number("first").or(number("last"))?, number("first").is_none());

        let child = |name| self.child(connection, value, name);
        let edges = child("edges").and_then(|(field, edges)| Some((field, edges.as_array()?)));
        let nodes = child("nodes").and_then(|(_, nodes)| nodes.as_array());
        let length = nodes.or(edges.map(|(_, edges)| edges))?.len() as u64;
        let info = |name| {
            let (field, info) = child("pageInfo")?;
            Some(self.child(field, info, name)?.1)
        };
        let cursor = |name, edge: fn(&[Json]) -> Option<&Json>| {
            let of_edge = || {
                edges.and_then(|(field, edges)| Some(self.child(field, edge(edges)?, "cursor")?.1))
            };
            Some(info(name).or_else(of_edge).and_then(Json::as_str).unwrap_or_default().to_owned())
        };
        let total = child("totalCount").and_then(|(_, total)| total.as_u64());
        let has_more = info(if backward { "hasPreviousPage" } else { "hasNextPage" });
        let seems_cut = length == size && total != Some(length);
        let cut = has_more.and_then(Json::as_bool).unwrap_or(seems_cut);
        Some(Page {
            field: format!("{parent}.{}", connection.name),
            path: Vec::new(),
            size: size.try_into().ok()?,
            backward,
            after: text("after"),
            before: text("before"),
            start_cursor: cursor("startCursor", <[Json]>::first),
            end_cursor: cursor("endCursor", <[Json]>::last),
            has_next_page: cut && !backward,
            has_previous_page: cut && backward,
            cut,
        })
    }

    /// The selection and the value of the field `name` of `value`, under whatever alias.
    fn child<'a>(
        &'a self,
        parent: &'a ast::Field,
        value: &'a Json,
        name: &str,
    ) -> Option<(&'a ast::Field, &'a Json)> {
        let fields = self.collect(&parent.selection_set, None);
        let (_, field) = fields.into_iter().find(|(_, field)| field.name == name)?;
        Some((field, value.get(field.response_name().as_str())?))
    }
}
