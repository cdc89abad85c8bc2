use ghsim_core::{Error, Id};

use crate::{
    exchange::no_content,
    rest::{Call, Reply, checks::passes},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (on_ref, prefix) = (passes(call, "ref"), call.query("key").unwrap_or_default());
    let mut caches: Vec<_> = call.repo()?.caches(call.tx.now).collect();
    caches.retain(|cache| on_ref(&cache.git_ref) && cache.key.key.starts_with(prefix));
    match call.query("sort") {
        Some("created_at") => caches.sort_by_key(|cache| cache.created),
        Some("size_in_bytes") => caches.sort_by_key(|cache| cache.content.0.len()),
        _ => caches.sort_by_key(|cache| cache.accessed),
    }
    if call.query("direction") != Some("asc") {
        caches.reverse();
    }
    call.counted_list("actions_caches", caches, views::actions_cache)
}

pub(super) fn usage(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let sizes = || repo.caches(call.tx.now).map(|cache| cache.content.0.len());
    call.ok(|out| {
        out.put("full_name", &repo.full_name);
        out.put("active_caches_size_in_bytes", sizes().sum::<usize>());
        out.put("active_caches_count", sizes().count());
    })
}

pub(super) fn delete_by_key(call: &mut Call) -> Reply {
    let missing = || Error::invalid("Invalid request.\n\nMissing required query parameter key");
    let (key, on_ref) = (call.query("key").ok_or_else(missing)?.to_owned(), passes(call, "ref"));
    let repo = call.repo()?.id;
    let caches = call.tx.delete_caches(repo, &|it| it.key.key == key && on_ref(&it.git_ref))?;
    call.ok(|out| {
        out.put("total_count", caches.len());
        out.list("actions_caches", &caches, views::actions_cache);
    })
}

pub(super) fn delete_by_id(call: &mut Call) -> Reply {
    let id: Id = call.parsed("cache_id")?;
    call.tx.delete_caches(call.repo()?.id, &|cache| cache.id == id)?;
    Ok(no_content())
}
