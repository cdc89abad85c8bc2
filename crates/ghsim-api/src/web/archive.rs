//! `codeload.github.com`: a commit's files as a tarball or a zip.

use std::io::{self, Cursor, Write};

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use ghsim_core::{
    Error, Result, Tx,
    repos::{Repo, signed_at},
};
use ghsim_git::{Mode, Oid};
use http::StatusCode;
use jiff::{Timestamp, tz::Offset};
use tar::{EntryType, Header};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{decoded, found, pass, plain};
use crate::{
    Deferred, Request, Response, Site,
    api::Visit,
    exchange::{response, set_header},
    site::escaped,
};

type Pack = fn(&Archive) -> io::Result<Vec<u8>>;

struct Archive {
    commit: Oid,
    date: Timestamp,
    /// Each folder before what it holds.
    entries: Vec<(String, Mode, Bytes)>,
}

/// A `format` that starts with `legacy.` names its top folder by owner and SHA.
pub(crate) fn redirect(
    site: &Site,
    request: &Request,
    tx: &Tx,
    repo: &Repo,
    format: &str,
    revision: &str,
) -> Response {
    let revision = if revision.is_empty() { "HEAD" } else { revision };
    let revision = repo.find_ref(revision).map_or(revision, |(name, _)| name);
    let path = format!("/{}/{format}/{}", repo.full_name, escaped(revision));
    found(request, &pass::with_pass(Some(tx), repo, &site.codeload, &path))
}

/// The path is `/owner/repo/format/revision`.
pub(super) fn download(tx: &Tx, visit: &Visit<'_>) -> Result<Deferred> {
    let (repo, rest) = pass::admit(tx, visit)?;
    let rest = decoded(rest);
    let (format, revision) = rest.split_once('/').ok_or_else(Error::not_found)?;
    let oid = tx.world.resolve_commit(repo, revision).ok_or_else(Error::not_found)?;
    let (extension, top) = match format.strip_prefix("legacy.") {
        Some(extension) => (extension, format!("{}-{oid:.7}", repo.full_name.replace('/', "-"))),
        None => (format, format!("{}-{}", repo.name, folder_suffix(repo, revision))),
    };
    let (content_type, pack): (_, Pack) = match extension {
        "tar.gz" => ("application/x-gzip", Archive::tarball),
        "zip" => ("application/zip", Archive::zip),
        _ => return Err(Error::not_found()),
    };
    let objects = tx.world.objects(repo.id)?;
    let commit = objects.commit(oid)?;
    let files = objects.walk(commit.tree)?;
    objects.check_size(files.iter().map(|(_, entry)| *entry))?;
    let files = files.into_iter().map(|(path, entry)| {
        (format!("{top}/{path}"), entry.mode, objects.blob(entry.oid).cloned().unwrap_or_default())
    });
    let entries = [(top.clone(), Mode::Tree, Bytes::new())].into_iter().chain(files).collect();
    let archive = Archive { commit: oid, date: signed_at(&commit.committer), entries };
    let disposition = format!("attachment; filename={top}.{extension}");
    Ok(Box::new(move || match pack(&archive) {
        Ok(bytes) => {
            let mut response = response(StatusCode::OK, content_type, bytes);
            set_header(&mut response, "content-disposition", disposition);
            response
        }
        Err(error) => plain(&Error::unsupported(format_args!("this archive: {error}"))),
    }))
}

/// The short name of the ref, and of a version without its `v`.
fn folder_suffix(repo: &Repo, revision: &str) -> String {
    let name = repo
        .find_ref(revision)
        .and_then(|(name, _)| name.splitn(3, '/').nth(2))
        .unwrap_or(revision);
    let version =
        name.strip_prefix('v').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    version.unwrap_or(name).replace('/', "-")
}

impl Archive {
    fn tarball(&self) -> io::Result<Vec<u8>> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        let header = |kind, mode, size: usize| {
            let mut header = Header::new_ustar();
            header.set_entry_type(kind);
            header.set_mode(mode);
            header.set_size(size as u64);
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(self.date.as_second().try_into().unwrap_or(0));
            header
        };
        // Where `git get-tar-commit-id` looks.
        let comment = format!("52 comment={}\n", self.commit);
        tar.append_data(
            &mut header(EntryType::XGlobalHeader, 0o666, comment.len()),
            "pax_global_header",
            comment.as_bytes(),
        )?;
        for (path, mode, content) in &self.entries {
            let file = |mode| header(EntryType::Regular, mode, content.len());
            match mode {
                Mode::File => tar.append_data(&mut file(0o664), path, &content[..]),
                Mode::Executable => tar.append_data(&mut file(0o775), path, &content[..]),
                Mode::Symlink => tar.append_link(
                    &mut header(EntryType::Symlink, 0o777, 0),
                    path,
                    &*String::from_utf8_lossy(content),
                ),
                Mode::Tree | Mode::Submodule => tar.append_data(
                    &mut header(EntryType::Directory, 0o775, 0),
                    format!("{path}/"),
                    io::empty(),
                ),
            }?;
        }
        tar.into_inner()?.finish()
    }

    fn zip(&self) -> io::Result<Vec<u8>> {
        let date = Offset::UTC.to_datetime(self.date);
        let [month, day, hour, minute, second] =
            [date.month(), date.day(), date.hour(), date.minute(), date.second()]
                .map(i8::unsigned_abs);
        let date = zip::DateTime::from_date_and_time(
            date.year().unsigned_abs(),
            month,
            day,
            hour,
            minute,
            second,
        );
        let options = SimpleFileOptions::default().last_modified_time(date.unwrap_or_default());
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, mode, content) in &self.entries {
            match mode {
                Mode::File | Mode::Executable => {
                    zip.start_file(path, options.unix_permissions(mode.bits()))?;
                    zip.write_all(content)?;
                }
                Mode::Symlink => {
                    zip.add_symlink(path, String::from_utf8_lossy(content), options)?
                }
                Mode::Tree | Mode::Submodule => zip.add_directory(path, options)?,
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}
