//! Pages of lists, and the `Link` header that leads through them.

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
        key: &str,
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
        let positive = |name| {
            self.query(name).and_then(|text| text.parse::<usize>().ok()).filter(|value| *value > 0)
        };
        let most = self.request.distortion.page_size.unwrap_or(most).clamp(1, most);
        let (size, number) =
            (positive("per_page").unwrap_or(default).min(most), positive("page").unwrap_or(1));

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
            .map(|(relation, number, _)| format!("<{}>; rel=\"{relation}\"", self.page_url(number)))
            .collect();
        if !links.is_empty() {
            set_header(&mut response, "link", links.join(", "));
        }
        response
    }

    fn page_url(&self, number: usize) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query
            .extend_pairs(self.query.iter().filter(|(name, _)| name != "page"))
            .append_pair("page", &number.to_string());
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
