use ghsim_core::{
    Error, Result,
    issues::{Place, PostKind},
    posts::Emoji,
};
use http::StatusCode;
use serde::Deserialize;

use super::addressed;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, post) = (call.repo()?, subject(call)?.post);
    let content = call.query("content").map(str::parse::<Emoji>).transpose();
    let content = content.map_err(|_| Error::field("Reaction", "content", "invalid"))?;
    let reactions = post
        .reactions
        .iter()
        .filter(|given| content.is_none_or(|content| content == given.content));
    call.list(reactions, |out, reaction| views::reaction(out, repo, reaction))
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        content: Emoji,
    }
    let (Place { issue, post, .. }, Body { content }) = (subject(call)?, call.body()?);
    let (repo, number, post) = (call.repo()?.id, issue.number, post.id);
    let (id, is_new) = call.tx.react(repo, number, Some(post), content)?;
    let (repo, reaction) = (call.repo()?, subject(call)?.post.reaction(id)?);
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    call.reply(status, |out| views::reaction(out, repo, reaction))
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.unreact(call.repo()?.id, subject(call)?.post.id, call.parsed("reaction_id")?)?;
    Ok(no_content())
}

/// The issue, comment or review comment of the path.
fn subject<'c>(call: &'c Call) -> Result<Place<'c>> {
    let path = call.route.operation.path;
    let (kind, id) = if path.contains("{issue_number}") {
        (PostKind::Issue, addressed(call)?.1.post.id)
    } else if path.contains("/pulls/") {
        (PostKind::ReviewComment, call.parsed("comment_id")?)
    } else {
        (PostKind::Comment, call.parsed("comment_id")?)
    };
    Some(call.repo()?.place_of(id)?).filter(|place| place.kind == kind).ok_or_else(Error::not_found)
}
