//! The zip archives of artifacts and caches.

use std::{
    fs,
    io::{self, Cursor},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use bytes::Bytes;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::error::{Result, Trouble};

/// What the files of one artifact or cache may come to. The archive itself is kept in memory.
const MAX_ARCHIVED: u128 = 4 << 30;

/// What an archive keeps of a file besides its content.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    /// An artifact loses modes and links, which has surprised many.
    ContentOnly,
    ModesAndLinks,
}

pub(crate) fn zip(files: impl IntoIterator<Item = (String, PathBuf)>, keep: Keep) -> Result<Bytes> {
    let files: Vec<_> = files.into_iter().collect();
    let size_of = |path: &Path| match keep {
        Keep::ContentOnly => path.metadata(),
        Keep::ModesAndLinks => path.symlink_metadata(),
    };
    check_size(
        files.iter().flat_map(|(_, path)| size_of(path)).map(|it| u128::from(it.len())).sum(),
    )?;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, path) in files {
        let options = SimpleFileOptions::default();
        if keep == Keep::ModesAndLinks && path.is_symlink() {
            archive
                .add_symlink(name, fs::read_link(&path)?.to_string_lossy(), options)
                .map_err(Trouble::failed)?;
        } else if path.is_file() {
            let mode = if keep == Keep::ContentOnly {
                0o644
            } else {
                path.metadata()?.permissions().mode()
            };
            archive.start_file(name, options.unix_permissions(mode)).map_err(Trouble::failed)?;
            io::copy(&mut fs::File::open(&path)?, &mut archive)?;
        }
    }
    Ok(archive.finish().map_err(Trouble::failed)?.into_inner().into())
}

/// No name in the archive can lead out of `folder`.
pub(crate) fn unzip(archive: &[u8], folder: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).map_err(Trouble::failed)?;
    let count = archive.len();
    let size_of =
        |index| Ok(u128::from(archive.by_index_raw(index).map_err(Trouble::failed)?.size()));
    check_size((0..count).map(size_of).sum::<Result<_>>()?)?;
    fs::create_dir_all(folder)?;
    archive.extract(folder).map_err(Trouble::failed)
}

fn check_size(bytes: u128) -> Result<()> {
    if bytes > MAX_ARCHIVED {
        let most = MAX_ARCHIVED >> 30;
        return Err(Trouble::Unsupported(format!("an archive of more than {most} GiB of files")));
    }
    Ok(())
}
