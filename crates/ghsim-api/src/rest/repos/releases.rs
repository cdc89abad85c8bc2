use ghsim_core::{
    Error, Id, Result,
    releases::{MakeLatest, NotesRequest, Release, ReleaseEdit},
};
use http::StatusCode;
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.list(call.tx.releases(repo), |out, release| views::release(out, repo, release))
}

pub(super) fn get(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, named_release(call)?.id)
}

pub(super) fn latest(call: &mut Call) -> Reply {
    show(call, StatusCode::OK, call.repo()?.releases.latest().ok_or_else(Error::not_found)?.id)
}

pub(super) fn by_tag(call: &mut Call) -> Reply {
    show(
        call,
        StatusCode::OK,
        call.repo()?.releases.tagged(call.param("tag")).ok_or_else(Error::not_found)?.id,
    )
}

pub(super) fn create(call: &mut Call) -> Reply {
    let (repo, (mut edit, wants_notes)) = (call.repo()?.id, read_edit(call)?);
    if wants_notes {
        edit = call.tx.with_release_notes(repo, edit, &call.site.web)?;
    }
    let id = call.tx.create_release(repo, edit)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let (id, (edit, _)) = (call.parsed("release_id")?, read_edit(call)?);
    call.tx.edit_release(call.repo()?.id, id, edit)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_release(call.repo()?.id, call.parsed("release_id")?)?;
    Ok(no_content())
}

pub(super) fn notes(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        tag_name: String,
        target_commitish: Option<String>,
        previous_tag_name: Option<String>,
        configuration_file_path: Option<String>,
    }
    let Body {
        tag_name: tag,
        target_commitish: target,
        previous_tag_name: previous_tag,
        configuration_file_path: configuration,
    } = call.body()?;
    let request = NotesRequest { tag, target, previous_tag, configuration };
    let notes = call.tx.release_notes(call.repo()?.id, &request, &call.site.web)?;
    call.ok(|out| {
        out.put("name", &request.tag);
        out.put("body", notes);
    })
}

pub(super) fn named_release<'c>(call: &'c Call) -> Result<&'c Release> {
    call.tx.release(call.repo()?.id, call.parsed("release_id")?)
}

/// Also whether notes are to be generated.
fn read_edit(call: &Call) -> Result<(ReleaseEdit, bool)> {
    #[derive(Deserialize)]
    struct Body {
        tag_name: Option<String>,
        target_commitish: Option<String>,
        name: Option<String>,
        body: Option<String>,
        draft: Option<bool>,
        prerelease: Option<bool>,
        make_latest: Option<MakeLatest>,
        discussion_category_name: Option<String>,
        generate_release_notes: Option<bool>,
    }
    let sent: Body = call.body()?;
    let Body {
        tag_name: tag,
        target_commitish: target,
        name,
        body,
        draft,
        prerelease,
        make_latest,
        discussion_category_name: discussion_category,
        ..
    } = sent;
    let edit = ReleaseEdit {
        tag,
        target,
        name,
        body,
        draft,
        prerelease,
        make_latest,
        discussion_category,
    };
    Ok((edit, sent.generate_release_notes == Some(true)))
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let repo = call.repo()?;
    let release = call.tx.release(repo.id, id)?;
    call.reply(status, |out| views::release(out, repo, release))
}
