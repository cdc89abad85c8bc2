//! A push is a transaction: each ref moves by the core's rules, and a refused one leaves nothing.

use ghsim_core::{
    Error, ErrorKind, Id, Result, Tx,
    repos::{MAX_FILE_SIZE, RefUpdate, is_hidden_ref},
};
use ghsim_git::{
    Objects, Oid,
    transport::{Backend, Command, Push},
};

use super::transport_error;
use crate::{Finding, api::Visit, site::escaped};

/// Why one ref does not move.
#[derive(Default)]
struct Rejection {
    /// Printed in brackets after `[remote rejected]`.
    reason: String,
    /// Printed after `remote: `.
    remote: Option<String>,
    /// The token's permissions that would have done.
    needs: Option<&'static str>,
}

/// Returns the report for the client.
pub(super) fn receive(
    backend: &Backend,
    tx: &mut Tx,
    repo: Id,
    request: &[u8],
    visit: &mut Visit<'_>,
) -> Result<Vec<u8>> {
    let mut push = Push::parse(request).map_err(transport_error)?;
    let new = backend.unpack(&mut push, tx.world.objects(repo)?).map_err(transport_error)?;
    refuse_large_files(&mut push, &new);

    let mut commands = push.accepted();
    // In an empty repository the first branch becomes the default.
    let default = tx.world.repo(repo)?.default_ref();
    commands.sort_by_key(|command| command.name != default);
    let mut trial = tx.clone();
    for command in commands {
        let mut attempt = trial.clone();
        match apply(&mut attempt, repo, &command, &new) {
            Ok(()) => trial = attempt,
            Err(Rejection { reason, remote, needs }) => {
                remote.inspect(|message| push.say(message.trim_end()));
                push.refuse(&command.name, &reason);
                let error = Error::new(ErrorKind::Denied, reason);
                visit.answer.findings.extend(
                    needs.and_then(|needs| Finding::of_refusal(&error, "git/push", true, needs)),
                );
            }
        }
    }
    // An atomic push with one refusal has none accepted.
    if !push.accepted().is_empty() {
        *tx = trial;
        suggest_pull_requests(&mut push, tx, repo, &visit.site.web)?;
    }
    Ok(push.report())
}

fn apply(
    tx: &mut Tx,
    repo: Id,
    command: &Command,
    new: &Objects,
) -> std::result::Result<(), Rejection> {
    let Command { name, .. } = command;
    let [before, after] =
        [command.old, command.new].map(|oid| Some(oid).filter(|oid| *oid != Oid::ZERO));
    let stored = tx.world.repo(repo)?;
    let current = stored.refs.get(name).copied();
    let refused = |reason| Err(Rejection { reason, ..Rejection::default() });
    match (current, after) {
        _ if is_hidden_ref(name) => return refused("deny updating a hidden ref".into()),
        (None, None) => return Ok(()),
        _ if current != before => return refused(stale(command, current)),
        (_, None) if *name == stored.default_ref() => {
            return refused(format!("refusing to delete the current branch: {name}"));
        }
        (_, None) => {}
        (_, Some(tip)) => tx.objects_mut(repo)?.absorb_history(new, tip).map_err(Error::from)?,
    }
    check_rules(tx, repo, &tx.plan_ref_update(repo, name, after)?)?;
    // It is the client that refuses what is no fast-forward.
    Ok(tx.update_ref(repo, name, after, true)?)
}

/// The core checks these again, but git has words of its own for them.
fn check_rules(tx: &Tx, repo: Id, update: &RefUpdate) -> std::result::Result<(), Rejection> {
    if let Some(reason) = tx.workflow_refusal(repo, update)? {
        return Err(Rejection {
            reason,
            remote: None,
            needs: Some("contents=write,workflows=write"),
        });
    }
    match tx.protection_refusal(repo, update)? {
        Some(refusal) => Err(Rejection {
            reason: refusal.reason.into(),
            remote: Some(refusal.remote),
            needs: None,
        }),
        None => Ok(()),
    }
}

fn stale(Command { name, old, .. }: &Command, current: Option<Oid>) -> String {
    match current {
        None => format!("cannot lock ref '{name}': unable to resolve reference '{name}'"),
        Some(_) if *old == Oid::ZERO => {
            format!("cannot lock ref '{name}': reference already exists")
        }
        Some(current) => format!("cannot lock ref '{name}': is at {current} but expected {old}"),
    }
}

fn refuse_large_files(push: &mut Push<'_>, new: &Objects) {
    let Some((oid, large)) = new.iter().find(|(_, object)| object.data.len() > MAX_FILE_SIZE)
    else {
        return;
    };
    let entries = new.iter().filter_map(|(tree, _)| new.tree(tree).ok()).flatten();
    let name = entries
        .into_iter()
        .find(|(_, entry)| entry.oid == oid)
        .map_or(oid.to_string(), |(name, _)| name);
    let megabytes = large.data.len() as f64 / 1024.0 / 1024.0;
    push.say(&format!("error: File {name} is {megabytes:.2} MB; this exceeds GitHub's file size limit of 100.00 MB"));
    push.say("error: GH001: Large files detected. You may want to try Git Large File Storage - https://git-lfs.github.com.");
    for command in push.accepted() {
        push.refuse(&command.name, "pre-receive hook declined");
    }
}

fn suggest_pull_requests(push: &mut Push<'_>, tx: &Tx, repo: Id, web: &str) -> Result<()> {
    let repo = tx.world.repo(repo)?;
    for Command { name, old, new } in push.accepted() {
        let is_new = old == Oid::ZERO && new != Oid::ZERO && name != repo.default_ref();
        if let Some(branch) = name.strip_prefix("refs/heads/").filter(|_| is_new) {
            let url = format!("{web}/{}/pull/new/{}", repo.full_name, escaped(branch));
            push.say(&format!(
                "\nCreate a pull request for '{branch}' on GitHub by visiting:\n     {url}\n"
            ));
        }
    }
    Ok(())
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Denied | ErrorKind::Concealed => Self {
                reason: "permission denied".into(),
                remote: None,
                needs: Some("contents=write"),
            },
            _ => Self { reason: error.summary(), ..Self::default() },
        }
    }
}
