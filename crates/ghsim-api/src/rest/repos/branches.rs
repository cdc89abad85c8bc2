use ghsim_core::{Error, ErrorKind, repos::Synced};
use serde::Deserialize;

use super::commits::named_commit;
use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list(call: &mut Call) -> Reply {
    let (repo, protected) =
        (call.repo()?, call.query("protected").map(|text| !matches!(text, "false" | "0")));
    let branches = repo
        .branches()
        .filter(|(name, _)| protected.is_none_or(|protected| protected == repo.is_protected(name)));
    call.list(branches, |out, (name, tip)| views::short_branch(out, repo, name, tip))
}

pub(super) fn get(call: &mut Call) -> Reply {
    let (repo, name) = (call.repo()?, call.param("branch"));
    let name = name.strip_prefix("refs/heads/").unwrap_or(name);
    let tip =
        repo.branch(name).ok_or_else(|| Error::new(ErrorKind::NotFound, "Branch not found"))?;
    call.ok(|out| views::branch_with_protection(out, repo, name, tip))
}

pub(super) fn rename(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        new_name: String,
    }
    let (Body { new_name }, old_name) = (call.body()?, call.param("branch").to_owned());
    call.tx.rename_branch(call.repo()?.id, &old_name, &new_name)?;
    let repo = call.repo()?;
    let tip = repo.branch(&new_name).ok_or_else(Error::not_found)?;
    call.created(|out| views::branch_with_protection(out, repo, &new_name, tip))
}

pub(super) fn with_head(call: &mut Call) -> Reply {
    let (repo, commit) = (call.repo()?, named_commit(call, "commit_sha")?);
    let branches = repo.branches().filter(|(_, tip)| *tip == commit);
    call.whole_list(branches, |out, (name, tip)| views::branch_short(out, repo, name, tip))
}

pub(super) fn tags(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let objects = call.tx.world.objects(repo.id)?;
    call.list(repo.tags_by_version(), |out, (name, oid)| {
        views::tag(out, repo, name, objects.peel(oid))
    })
}

pub(super) fn merge(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        base: String,
        head: String,
        commit_message: Option<String>,
    }
    let Body { base, head, commit_message } = call.body()?;
    let Some(merge) = call.tx.merge_branch(call.repo()?.id, &base, &head, commit_message)? else {
        return Ok(no_content());
    };
    let repo = call.repo()?;
    call.created(|out| views::commit(out, repo, merge))
}

pub(super) fn merge_upstream(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        branch: String,
    }
    let Body { branch } = call.body()?;
    let (synced, upstream) = call.tx.merge_upstream(call.repo()?.id, &branch)?;
    let outcome = match synced {
        Synced::None => "This branch is not behind the",
        Synced::FastForward => "Successfully fetched and fast-forwarded from",
        Synced::Merge => "Successfully fetched and merged from",
    };
    call.ok(|out| {
        out.put("message", format_args!("{outcome} upstream {upstream}."));
        out.put("merge_type", <&str>::from(synced));
        out.put("base_branch", &upstream);
    })
}
