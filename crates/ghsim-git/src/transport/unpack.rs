use std::fs;

use git2::Odb;

use super::{
    Backend, Command, Push, Result,
    backend::{ALTERNATES, Bare},
    pack_size::unfolds_past,
};
use crate::{Error, Kind, Objects, Oid, gather::read_object};

/// A pack's header when no object follows, as when a new ref names a known commit.
const EMPTY_PACK: &[u8] = b"PACK\0\0\0\x02\0\0\0\0";
/// What a pack may unfold to, since all objects are kept in memory.
const MAX_UNPACKED: u64 = 1 << 30;

impl Backend {
    /// Takes from the push's pack the objects that its commands need and `known` lacks, for the
    /// caller to [absorb](Objects::absorb_history).
    ///
    /// Refuses all commands if `git fsck` would fault the pack, and each command whose history is
    /// incomplete or whose branch would not name a commit.
    pub fn unpack(&self, push: &mut Push<'_>, known: &Objects) -> Result<Objects> {
        let mut new = Objects::default();
        let mut updates = push.accepted();
        updates.retain(|command| command.new != Oid::ZERO);
        if updates.is_empty() {
            return Ok(new);
        }

        if unfolds_past(push.pack, MAX_UNPACKED) {
            let most = MAX_UNPACKED >> 30;
            push.say(&format!("error: ghsim takes at most {most} GiB of objects in one push"));
            updates.iter().for_each(|update| push.refuse(&update.name, "pack too large"));
            return Ok(new);
        }

        let has_objects = !push.pack.starts_with(EMPTY_PACK);
        let quarantine = has_objects.then(|| self.view(known)).transpose()?;
        let pack = Odb::new()?;
        if let Some(quarantine) = &quarantine {
            if !index(quarantine, push)? {
                return Ok(new);
            }
            // What follows must see the pack alone, and not what other `Objects` left in the cache.
            fs::remove_file(quarantine.path(ALTERNATES))?;
            pack.add_disk_alternate(&quarantine.path("objects").to_string_lossy())?;
        }

        for Command { name, new: tip, .. } in updates {
            let mut found = new.clone();
            match found.gather(tip, known, |oid| read_object(&pack, oid)) {
                Ok(kind) if kind == Kind::Commit || !name.starts_with("refs/heads/") => new = found,
                Ok(_) => {
                    push.say(&format!(
                        "error: cannot update ref '{name}': trying to write non-commit object \
                         {tip} to branch '{name}'"
                    ));
                    push.refuse(&name, "failed to update ref");
                }
                Err(Error::Library(error)) => return Err(error.into()),
                Err(Error::Missing { kind: Kind::Commit, .. }) if !push.shallow.is_empty() => {
                    push.refuse(&name, "shallow update not allowed");
                }
                Err(error) => {
                    push.say(&format!("error: {error}"));
                    push.refuse(&name, "missing necessary objects");
                }
            }
        }
        Ok(new)
    }
}

/// Has git complete and check the pack, and tells whether it is sound.
fn index(quarantine: &Bare, push: &mut Push<'_>) -> Result<bool> {
    if !push.shallow.is_empty() {
        let lines: String = push.shallow.iter().map(|oid| format!("{oid}\n")).collect();
        fs::write(quarantine.path("shallow"), lines)?;
    }
    let arguments = ["index-pack", "--stdin", "--fix-thin", "--strict"];
    let output = quarantine.git(&arguments, "", push.pack)?;
    if !output.status.success() {
        push.say(String::from_utf8_lossy(&output.stderr).trim_end());
        push.unpack_error = Some("index-pack failed");
        for command in push.commands.clone() {
            push.refuse(&command.name, "failed");
        }
    }
    Ok(output.status.success())
}
