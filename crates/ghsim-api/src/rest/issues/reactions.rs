use ghsim_core::{
    Error, Id, Result,
    identity::Permission,
    issues::{Place, PostKind},
    posts::{Emoji, Reactions},
};
use http::StatusCode;
use serde::Deserialize;

use super::addressed;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

#[derive(Deserialize)]
struct Body {
    content: Emoji,
}

pub(super) fn list_for_release(call: &mut Call) -> Reply {
    list_of(call, of_release(call)?)
}

pub(super) fn create_for_release(call: &mut Call) -> Reply {
    let Body { content } = call.body()?;
    let given = call.tx.react_to_release(call.repo()?.id, call.parsed("release_id")?, content)?;
    show(call, of_release(call)?, given)
}

pub(super) fn delete_for_release(call: &mut Call) -> Reply {
    call.tx.unreact_to_release(
        call.repo()?.id,
        call.parsed("release_id")?,
        call.parsed("reaction_id")?,
    )?;
    Ok(no_content())
}

pub(super) fn list_for_commit_comment(call: &mut Call) -> Reply {
    list_of(call, of_commit_comment(call)?)
}

pub(super) fn create_for_commit_comment(call: &mut Call) -> Reply {
    let Body { content } = call.body()?;
    let given =
        call.tx.react_to_commit_comment(call.repo()?.id, call.parsed("comment_id")?, content)?;
    show(call, of_commit_comment(call)?, given)
}

pub(super) fn delete_for_commit_comment(call: &mut Call) -> Reply {
    call.tx.unreact_to_commit_comment(
        call.repo()?.id,
        call.parsed("comment_id")?,
        call.parsed("reaction_id")?,
    )?;
    Ok(no_content())
}

pub(super) fn list(call: &mut Call) -> Reply {
    list_of(call, &subject(call)?.post.reactions)
}

pub(super) fn create(call: &mut Call) -> Reply {
    let (Place { issue, post, .. }, Body { content }) = (subject(call)?, call.body()?);
    let (repo, number, post) = (call.repo()?.id, issue.number, post.id);
    let given = call.tx.react(repo, number, Some(post), content)?;
    show(call, &subject(call)?.post.reactions, given)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.unreact(call.repo()?.id, subject(call)?.post.id, call.parsed("reaction_id")?)?;
    Ok(no_content())
}

fn list_of(call: &Call, reactions: &Reactions) -> Reply {
    let (repo, content) =
        (call.repo()?, call.query("content").map(str::parse::<Emoji>).transpose());
    let content = content.map_err(|_| Error::field("Reaction", "content", "invalid"))?;
    let reactions =
        reactions.iter().filter(|given| content.is_none_or(|content| content == given.content));
    call.list(reactions, |out, reaction| views::reaction(out, repo, reaction))
}

fn show(call: &Call, reactions: &Reactions, (id, is_new): (Id, bool)) -> Reply {
    let (repo, reaction) = (call.repo()?, reactions.with_id(id)?);
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    call.reply(status, |out| views::reaction(out, repo, reaction))
}

fn of_commit_comment<'c>(call: &'c Call) -> Result<&'c Reactions> {
    Ok(&call.repo()?.commit_comment(call.parsed("comment_id")?)?.post.reactions)
}

fn of_release<'c>(call: &'c Call) -> Result<&'c Reactions> {
    let repo = call.repo()?.id;
    call.tx.require_read(repo, Permission::Contents)?;
    Ok(&call.tx.release(repo, call.parsed("release_id")?)?.reactions)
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
    Some(call.tx.shown_place(call.repo()?, id)?)
        .filter(|place| place.kind == kind)
        .ok_or_else(Error::not_found)
}
