use ghsim_core::{Id, repos::CommitPlace};
use http::StatusCode;
use serde::Deserialize;

use super::commits::named_commit;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.list(repo.commit_comments.values(), |out, comment| {
        views::commit_comment(out, repo, comment)
    })
}

pub(super) fn of_commit(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.list(repo.comments_on_commit(named_commit(call, "commit_sha")?), |out, comment| {
        views::commit_comment(out, repo, comment)
    })
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.parsed("comment_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: String,
        path: Option<String>,
        position: Option<u32>,
        line: Option<u32>,
    }
    let Body { body, path, position, line } = call.body()?;
    let place = CommitPlace { commit: named_commit(call, "commit_sha")?, path, position, line };
    let id = call.tx.comment_on_commit(call.repo()?.id, place, body)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        body: String,
    }
    let Body { body } = call.body()?;
    call.tx.edit_commit_comment(call.repo()?.id, call.parsed("comment_id")?, body)?;
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_commit_comment(call.repo()?.id, call.parsed("comment_id")?)?;
    Ok(no_content())
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, comment) = (call.repo()?, call.repo()?.commit_comment(id)?);
    call.reply(status, |out| views::commit_comment(out, repo, comment))
}
