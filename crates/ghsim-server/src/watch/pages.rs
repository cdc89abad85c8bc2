//! `unread-page`: a list was cut, and its reader did not go on.

use std::collections::BTreeMap;

use ghsim_api::{Finding, FindingKind, Host, Page, Request, Response, Site};
use ghsim_core::World;
use http::Uri;

use super::header;

const DEFAULT_SIZE: u64 = 30;
const MAX_SIZE: u64 = 100;
const CURSORS: [&str; 4] = ["after", "before", "cursor", "since"];
/// Of lists, and of connections. A poller whose filters change would otherwise add one with each read.
const MAX_KEPT: usize = 2000;

#[derive(Default)]
pub(crate) struct Pages {
    /// By path and filters.
    lists: BTreeMap<String, List>,
    /// By field, and by the cursor that would go on.
    connections: BTreeMap<(String, String), Unread>,
    /// The path that a reader began with, by the one that `Link` led on to.
    first_paths: BTreeMap<String, String>,
}

#[derive(Default)]
struct List {
    last_read: u64,
    last_size: u64,
    /// The page that was cut.
    unread: Option<(u64, Unread)>,
}

struct Unread {
    seq: u64,
    finding: Finding,
}

impl Pages {
    pub(crate) fn unread(&self) -> impl Iterator<Item = (u64, &Finding)> {
        let lists = self.lists.values().filter_map(|list| Some(&list.unread.as_ref()?.1));
        lists.chain(self.connections.values()).map(|unread| (unread.seq, &unread.finding))
    }

    /// Notes a GET. `blame` is its `seq`, unless the subject is not to answer for its paging.
    pub(crate) fn read_list(
        &mut self,
        world: &World,
        request: &Request,
        response: &Response,
        op: &str,
        blame: Option<u64>,
    ) {
        let next = header(response, "link").and_then(next_link);
        if next.is_none() && self.lists.is_empty() {
            return;
        }
        let query: BTreeMap<_, _> = form_urlencoded::parse(request.query.as_bytes()).collect();
        let number = |name| {
            query.get(name).and_then(|text| text.parse::<u64>().ok()).filter(|number| *number > 0)
        };
        // `since` is a filter in most lists, and a cursor where it is a number.
        let is_cursor =
            |name: &str| CURSORS.contains(&name) && (name != "since" || number("since").is_some());
        let filters = query
            .iter()
            .filter(|(name, _)| !matches!(name.as_ref(), "page" | "per_page") && !is_cursor(name));
        let path = path_by_name(world, request);
        let path = self.first_paths.get(&path).cloned().unwrap_or(path);
        let key = format!("{} {:?}", path.to_lowercase(), filters.collect::<Vec<_>>());
        let is_watched = self.lists.contains_key(&key) || (next.is_some() && self.has_room());
        if !is_watched {
            return;
        }
        // Only the world knows its own ids, and under `--live` it has none of GitHub's.
        if let Some(onward) = next.and_then(path_of).filter(|onward| *onward != path) {
            self.first_paths.insert(onward, path.clone());
        }

        let list = self.lists.entry(key).or_default();
        let by_cursor = query.keys().any(|name| is_cursor(name));
        let page =
            number("page").unwrap_or(if by_cursor { list.last_read.saturating_add(1) } else { 1 });
        let size = number("per_page").map_or(DEFAULT_SIZE, |size| size.min(MAX_SIZE));
        let is_backwards = (list.last_read, list.last_size) == (page.saturating_add(1), size);
        let is_whole = next.is_none() && response.status().is_success();
        (list.last_read, list.last_size) = (page, size);
        list.unread.take_if(|(cut, _)| page > *cut || is_whole);

        if let Some(seq) = blame
            && next.is_some()
            && matches!(size, DEFAULT_SIZE | MAX_SIZE)
            && !is_backwards
        {
            let message = format!(
                "{op} has more than was read of {path}: page {} was never asked for; \
                 follow the `Link` header, as `gh api --paginate` does",
                page.saturating_add(1)
            );
            list.unread = Some((
                page,
                Unread { seq, finding: Finding::new(FindingKind::UnreadPage, message) },
            ));
        }
    }

    /// Forgets the lists that were read to their end, once there are many.
    fn has_room(&mut self) -> bool {
        if self.lists.len() >= MAX_KEPT {
            self.lists.retain(|_, list| list.unread.is_some());
        }
        self.lists.len() < MAX_KEPT
    }

    pub(crate) fn read_connection(&mut self, page: &Page, blame: Option<u64>) {
        let (from, onward, cure) = match page.backward {
            false => (
                &page.after,
                &page.end_cursor,
                "pass `pageInfo.endCursor` as `after` while `hasNextPage`",
            ),
            true => (
                &page.before,
                &page.start_cursor,
                "pass `pageInfo.startCursor` as `before` while `hasPreviousPage`",
            ),
        };
        if let Some(cursor) = from {
            self.connections.remove(&(page.field.clone(), cursor.clone()));
        }
        if let (Some(seq), Some(cursor)) = (blame, onward)
            && page.cut
            && page.size as u64 == MAX_SIZE
            && self.connections.len() < MAX_KEPT
        {
            let message = format!(
                "`{}` has more than was read: its next page was never asked for; {cure}",
                page.field
            );
            let finding = Finding::new(FindingKind::UnreadPage, message);
            self.connections.insert((page.field.clone(), cursor.clone()), Unread { seq, finding });
        }
    }
}

fn next_link(links: &str) -> Option<&str> {
    links.split(',').find(|link| link.contains("rel=\"next\""))
}

fn path_of(link: &str) -> Option<String> {
    let url: Uri = link.split_once('<')?.1.split_once('>')?.0.parse().ok()?;
    Some(decoded(url.path()))
}

fn decoded(path: &str) -> String {
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}

/// A client may build the next URL itself, or follow `Link`, which names the repository by its id.
pub(crate) fn path_by_name(world: &World, request: &Request) -> String {
    let (_, host, path) = Site::locate(&request.origin, &request.path);
    let renamed =
        path.strip_prefix("/repositories/").filter(|_| host == Host::Api).and_then(|rest| {
            let (id, rest) = rest.split_once('/')?;
            Some(format!("/repos/{}/{rest}", world.repo(id.parse().ok()?).ok()?.full_name))
        });
    decoded(renamed.as_deref().unwrap_or(path))
}
