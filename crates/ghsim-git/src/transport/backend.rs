//! Objects on disk, for the two jobs that git itself does: making packs and checking them.

use std::{
    collections::HashSet,
    env, fs,
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::{Mutex, PoisonError},
};

use flate2::{Compression, write::ZlibEncoder};
use ring::digest;
use tempfile::TempDir;

use super::{Error, Result};
use crate::{Kind, Object, Objects, Oid};

const CONFIG: &str = "\
[core]
bare = true
fsync = none
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[uploadpackfilter \"sparse:oid\"]
allow = false
";

/// A temporary folder that gains each object once, when a fetch or a push first needs it there.
///
/// Any number of threads and of unrelated [`Objects`] may share one. A request is given only what
/// its own [`Objects`] hold. The folder is made on first use and removed on drop.
#[derive(Debug, Default)]
pub struct Backend {
    parent: Option<PathBuf>,
    cache: Mutex<Option<Cache>>,
}

#[derive(Debug)]
struct Cache {
    repository: Bare,
    written: HashSet<Oid>,
}

impl Backend {
    /// Keeps its folder in `parent`, where the default is the system's temporary folder.
    pub fn inside(parent: impl Into<PathBuf>) -> Self {
        Self { parent: Some(parent.into()), cache: Mutex::default() }
    }

    /// A repository without refs, for one request, that borrows at least these objects.
    pub(super) fn view(&self, objects: &Objects) -> Result<Bare> {
        let mut slot = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        // A long-lived server can lose its folder to the system's cleaning.
        let cache = match slot.take().filter(|cache| cache.repository.path("HEAD").exists()) {
            Some(cache) => slot.insert(cache),
            None => {
                let repository = Bare::new(&self.parent.clone().unwrap_or_else(env::temp_dir))?;
                slot.insert(Cache { repository, written: HashSet::new() })
            }
        };

        let (oids, new): (Vec<_>, Vec<_>) =
            objects.iter().filter(|(oid, _)| !cache.written.contains(oid)).unzip();
        if !new.is_empty() {
            let output = cache.repository.git(&["index-pack", "--stdin"], "", &pack(&new)?)?;
            if !output.status.success() {
                return Err(Error::Index(String::from_utf8_lossy(&output.stderr).trim().into()));
            }
            cache.written.extend(oids);
        }

        let view = Bare::new(cache.repository.0.path())?;
        fs::write(view.path(ALTERNATES), "../../objects\n")?;
        Ok(view)
    }
}

pub(super) const ALTERNATES: &str = "objects/info/alternates";

/// A bare repository that is removed on drop.
#[derive(Debug)]
pub(super) struct Bare(TempDir);

impl Bare {
    fn new(parent: &Path) -> io::Result<Self> {
        let bare = Self(TempDir::with_prefix_in("ghsim-git-", parent)?);
        for folder in ["objects", "objects/info", "objects/pack", "refs"] {
            fs::create_dir(bare.path(folder))?;
        }
        fs::write(bare.path("config"), CONFIG)?;
        fs::write(bare.path("HEAD"), "ref: refs/heads/main\n")?;
        Ok(bare)
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Runs git here, with none of the user's settings.
    pub(super) fn git(&self, arguments: &[&str], protocol: &str, input: &[u8]) -> Result<Output> {
        // With a pipe, git could wait for us to read while we wait for it to.
        let mut stdin = tempfile::tempfile_in(self.0.path())?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        Command::new("git")
            .args(arguments)
            .current_dir(self.0.path())
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("GIT_DIR", "."), ("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_PROTOCOL", protocol)])
            .stdin(stdin)
            .output()
            .map_err(Error::NoGit)
    }
}

/// A pack without deltas or compression, which would cost more time than they save on loopback.
fn pack(objects: &[&Object]) -> io::Result<Vec<u8>> {
    let mut pack = b"PACK\0\0\0\x02".to_vec();
    pack.extend(u32::try_from(objects.len()).map_err(io::Error::other)?.to_be_bytes());
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
    for object in objects {
        let kind = match object.kind {
            Kind::Commit => 1,
            Kind::Tree => 2,
            Kind::Blob => 3,
            Kind::Tag => 4,
        };
        let mut byte = kind << 4 | (object.data.len() & 0xf) as u8;
        let mut size = object.data.len() >> 4;
        while size > 0 {
            pack.push(byte | 0x80);
            byte = (size & 0x7f) as u8;
            size >>= 7;
        }
        pack.push(byte);
        zlib.write_all(&object.data)?;
        pack.append(&mut zlib.reset(Vec::new())?);
    }
    let checksum = digest::digest(&digest::SHA1_FOR_LEGACY_USE_ONLY, &pack);
    pack.extend_from_slice(checksum.as_ref());
    Ok(pack)
}
