//! Pages of lists, and the `Link` header that leads through them.

use std::fmt::Display;

use ghsim_core::{Error, ErrorKind, Id};
use http::StatusCode;

use super::{Call, Reply};
use crate::{
    Response,
    exchange::{json_response, set_header},
    json::Json,
};

const DEFAULT_SIZE: usize = 30;
const MAX_SIZE: usize = 100;

/// The part of a list that a call asks for.
pub(super) struct Page<T> {
    pub items: Vec<T>,
    /// Of the whole list.
    pub total: usize,
    pub number: usize,
    pub size: usize,
    last: usize,
}

impl Call<'_> {
    /// Answers with a page of a list.
    pub(super) fn list<'w, T>(
        &'w self,
        items: impl IntoIterator<Item = T>,
        view: impl FnMut(&mut Json<'w>, T),
    ) -> Reply {
        let mut page = self.page(items);
        let body = self.scene().list(page.items.drain(..), view);
        Ok(self.linked(&page, json_response(StatusCode::OK, body)))
    }

    /// Answers with a page of a list whose ids fall. A `cursor` names the id at which a page starts.
    pub(super) fn list_by_cursor<'w, T>(
        &'w self,
        items: impl Iterator<Item = (Id, T)>,
        view: impl FnMut(&mut Json<'w>, T),
    ) -> Reply {
        let start = self
            .query("cursor")
            .map_or(Some(Id::MAX), |cursor| cursor.strip_prefix("v1_")?.parse().ok());
        let start = start.ok_or_else(|| Error::new(ErrorKind::Malformed, "Invalid cursor"))?;
        let mut rest = items.skip_while(|(id, _)| *id > start);
        let page = rest.by_ref().take(self.page_size(DEFAULT_SIZE, MAX_SIZE));
        let mut response = self.whole_list(page.map(|(_, item)| item), view)?;
        if let Some((next, _)) = rest.next() {
            let url = self.page_url("cursor", format_args!("v1_{next}"));
            set_header(&mut response, "link", format!("<{url}>; rel=\"next\""));
        }
        Ok(response)
    }

    /// Answers with the page that lies `after` or `before` a cursor.
    ///
    /// `items` come sorted by `key`: what they are ordered by, then their id. A cursor holds a key, so
    /// it keeps its place when its item leaves the list.
    pub(super) fn between_cursors<T>(
        &self,
        items: &[T],
        key: impl Fn(&T) -> (i64, Id),
        descending: bool,
        answer: impl FnOnce(&[T]) -> Reply,
    ) -> Reply {
        let cursor = |item: &T| match key(item) {
            (0, id) => format!("v2_{id}"),
            (rank, id) => format!("v2_{id}_{rank}"),
        };
        // How many items lie before the cursor, or with `passed` not after it.
        let index = |name, passed: bool| {
            let find = |sent: &str| {
                let sent = sent.strip_prefix("v2_")?;
                let (id, rank) = sent.split_once('_').unwrap_or((sent, "0"));
                let sent: (i64, Id) = (rank.parse().ok()?, id.parse().ok()?);
                Some(items.partition_point(|item| match key(item) {
                    own if own == sent => passed,
                    own => (own > sent) == descending,
                }))
            };
            self.query(name)
                .map(|sent| find(sent).ok_or_else(|| Error::invalid("Invalid cursor")))
                .transpose()
        };
        let size = self.page_size(DEFAULT_SIZE, MAX_SIZE);
        let (start, end) = match (index("after", true)?, index("before", false)?) {
            (None, Some(before)) => (before.saturating_sub(size), before),
            (after, before) => {
                let start = after.unwrap_or(0);
                (start, before.unwrap_or(items.len()).clamp(start, start + size))
            }
        };
        let page = &items[start..end];
        let mut response = answer(page)?;
        let ends = [
            ("next", "after", page.last().filter(|_| end < items.len())),
            ("prev", "before", page.first().filter(|_| start > 0)),
        ];
        let links: Vec<_> = ends
            .into_iter()
            .filter_map(|(relation, key, item)| {
                Some(format!("<{}>; rel=\"{relation}\"", self.page_url(key, cursor(item?))))
            })
            .collect();
        if !links.is_empty() {
            set_header(&mut response, "link", links.join(", "));
        }
        Ok(response)
    }

    /// Answers with a list that GitHub does not page.
    pub(super) fn whole_list<'w, T>(
        &'w self,
        items: impl IntoIterator<Item = T>,
        view: impl FnMut(&mut Json<'w>, T),
    ) -> Reply {
        Ok(json_response(StatusCode::OK, self.scene().list(items, view)))
    }

    /// Answers with a page of a list, as `{"total_count": …, key: […]}`.
    pub(super) fn counted_list<'w, T>(
        &'w self,
        key: &'static str,
        items: impl IntoIterator<Item = T>,
        view: impl FnMut(&mut Json<'w>, T),
    ) -> Reply {
        let mut page = self.page(items);
        let response = self.ok(|out| {
            out.put("total_count", page.total);
            out.list(key, page.items.drain(..), view);
        })?;
        Ok(self.linked(&page, response))
    }

    pub(super) fn page<T>(&self, items: impl IntoIterator<Item = T>) -> Page<T> {
        self.page_within(items, DEFAULT_SIZE, MAX_SIZE)
    }

    /// For a list whose pages have sizes of their own.
    pub(super) fn page_within<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        default: usize,
        most: usize,
    ) -> Page<T> {
        let (size, number) = (self.page_size(default, most), self.positive("page").unwrap_or(1));

        let mut rest = items.into_iter();
        let before = rest.by_ref().take((number - 1).saturating_mul(size)).count();
        let items: Vec<_> = rest.by_ref().take(size).collect();
        let after = match rest.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => rest.count(),
        };
        let total = before + items.len() + after;
        Page { items, total, number, size, last: total.div_ceil(size).max(1) }
    }

    pub(super) fn linked<T>(&self, page: &Page<T>, mut response: Response) -> Response {
        let Page { number, last, .. } = *page;
        let relations = [
            ("prev", (number - 1).min(last), number > 1),
            ("next", number.saturating_add(1), number < last),
            ("last", last, number != last),
            ("first", 1, number > 1),
        ];
        let links = relations.into_iter().filter(|(.., applies)| *applies);
        let links: Vec<_> = links
            .map(|(relation, number, _)| {
                format!("<{}>; rel=\"{relation}\"", self.page_url("page", number))
            })
            .collect();
        if !links.is_empty() {
            set_header(&mut response, "link", links.join(", "));
        }
        response
    }

    fn page_size(&self, default: usize, most: usize) -> usize {
        let most = self.request.distortion.page_size.unwrap_or(most).clamp(1, most);
        self.positive("per_page").unwrap_or(default).min(most)
    }

    fn positive(&self, name: &'static str) -> Option<usize> {
        self.query(name)?.parse().ok().filter(|value| *value > 0)
    }

    fn page_url(&self, key: &str, value: impl Display) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let is_cursor = |name: &str| matches!(name, "after" | "before");
        query
            .extend_pairs(
                self.query
                    .iter()
                    .filter(|(name, _)| name != key && !(is_cursor(name) && is_cursor(key))),
            )
            .append_pair(key, &value.to_string());
        let (api, query) = (&self.site.api, query.finish());
        match (
            self.repo(),
            self.path.strip_prefix("/repos/").and_then(|rest| rest.splitn(3, '/').nth(2)),
        ) {
            (Ok(repo), Some(rest)) => format!("{api}/repositories/{}/{rest}?{query}", repo.id),
            _ => format!("{api}{}?{query}", self.path),
        }
    }
}
