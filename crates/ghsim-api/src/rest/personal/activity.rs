//! Stars, feeds and notifications.

use ghsim_core::Error;
use http::StatusCode;
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list_stargazers(call: &mut Call) -> Reply {
    call.list(call.tx.world.stars(call.repo()?), |out, star| {
        if call.accepts("star") {
            out.put("starred_at", star.at);
            out.object("user", |out| views::simple_user(out, star.user));
        } else {
            views::simple_user(out, star.user);
        }
    })
}

pub(super) fn check_star(call: &mut Call) -> Reply {
    call.tx.require_to_read_stars()?;
    call.tx.own_star(call.repo()?).map(|_| no_content()).ok_or_else(Error::not_found)
}

pub(super) fn star(call: &mut Call, starred: bool) -> Reply {
    call.tx.set_star(call.repo()?.id, starred)?;
    Ok(no_content())
}

pub(super) fn list_repo_events(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.list(call.tx.feed(repo), |out, entry| views::event(out, repo, entry))
}

/// In a world, nobody watches a repository or follows a user.
pub(super) fn list_received_events(call: &mut Call) -> Reply {
    call.user()?;
    call.list([(); 0], |_, ()| {})
}

pub(super) fn list_notifications(call: &mut Call) -> Reply {
    // Since nobody watches a repository, each notification is for a participant.
    call.query("participating");
    let (since, before) = (call.query_time("since")?, call.query_time("before")?);
    let with_read = call.query("all") == Some("true");
    let mut found = call.tx.notifications()?;
    found.retain(|it| {
        (with_read || it.is_unread())
            && Some(it.updated) >= since
            && before.is_none_or(|before| it.updated < before)
    });
    let mut page = call.page_within(found, 50, 50);
    let response = call.whole_list(page.items.drain(..), views::thread)?;
    Ok(call.linked(&page, response))
}

pub(super) fn read_all(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        last_read_at: Option<jiff::Timestamp>,
        read: Option<bool>,
    }
    let Body { last_read_at, read } = call.body()?;
    if read == Some(false) {
        return Err(Error::unsupported("activity/mark-notifications-as-read with `read: false`"));
    }
    let until = last_read_at.map_or(call.tx.now, |time| call.tx.world.clock.read(time));
    call.tx.read_notifications(None, until)?;
    reset_content()
}

pub(super) fn read_thread(call: &mut Call) -> Reply {
    call.tx.read_notifications(Some(call.parsed("thread_id")?), call.tx.now)?;
    reset_content()
}

fn reset_content() -> Reply {
    let mut response = no_content();
    *response.status_mut() = StatusCode::RESET_CONTENT;
    Ok(response)
}
