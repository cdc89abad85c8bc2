//! Finds files by pattern, as `@actions/glob` does.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader},
    path::{Component, Path, PathBuf},
};

use globset::{GlobBuilder, GlobMatcher};
use ring::digest::{Context, Digest, SHA256};

use super::{inside, normalized, text};
use crate::error::{Result, Trouble};

/// A line of a `path` input, or an argument of `hashFiles`.
struct Pattern {
    /// The part before the first wildcard.
    root: PathBuf,
    glob: GlobMatcher,
    excludes: bool,
}

pub(crate) struct Found {
    pub files: BTreeSet<PathBuf>,
    /// The deepest folder that holds all that the patterns could find.
    pub root: PathBuf,
}

/// What becomes of a link to a folder.
#[derive(Clone, Copy)]
pub(crate) enum Links<'a> {
    /// It is found as a file is.
    Keep,
    /// It is searched, unless it leads out of this folder.
    FollowWithin(&'a Path),
}

impl Pattern {
    fn new(base: &Path, line: &str) -> Result<Self> {
        let (excludes, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let path = normalized(&base.join(line));
        let is_literal =
            |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '[']);
        // Braces have no meaning there, so `*.{js,ts}` finds nothing.
        let glob = GlobBuilder::new(&text(&path).replace('{', "\\{").replace('}', "\\}"))
            .literal_separator(true)
            .allow_unclosed_class(true)
            .build()
            .map_err(Trouble::failed)?;
        Ok(Self {
            root: path.components().take_while(is_literal).collect(),
            glob: glob.compile_matcher(),
            excludes,
        })
    }

    /// A pattern that finds a folder finds all that is in it.
    fn covers(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.glob.is_match(path))
    }
}

/// The files that the patterns find, of which a later one overrules an earlier.
pub(crate) fn find(base: &Path, lines: &[String], links: Links) -> Result<Found> {
    let patterns = lines.iter().map(|line| Pattern::new(base, line)).collect::<Result<Vec<_>>>()?;
    let roots: Vec<_> =
        patterns.iter().filter(|pattern| !pattern.excludes).map(|pattern| &*pattern.root).collect();
    let is_wanted = |path: &Path| patterns.iter().rfind(|p| p.covers(path)).map(|p| !p.excludes);
    let mut files = BTreeSet::new();
    let mut pending: Vec<_> = roots.iter().map(PathBuf::from).collect();
    while let Some(path) = pending.pop() {
        let is_searched = match links {
            _ if !path.is_dir() => false,
            _ if !path.is_symlink() => true,
            Links::Keep => false,
            _ if is_wanted(&path) == Some(false) || is_loop(&path, &roots) => continue,
            Links::FollowWithin(fence)
                if path.starts_with(fence) && inside(fence, &path).is_none() =>
            {
                let link = path.strip_prefix(base).unwrap_or(&path).display();
                return Err(Trouble::Unsupported(format!(
                    "following the link {link} out of the job's own folders; leave it out with `!`"
                )));
            }
            Links::FollowWithin(_) => true,
        };
        if is_searched {
            pending.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        } else if path.symlink_metadata().is_ok() && is_wanted(&path) == Some(true) {
            files.insert(path);
        }
    }
    let holds_all =
        |folder: &&Path| !folder.is_file() && roots.iter().all(|root| root.starts_with(folder));
    let root =
        roots.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(base).into();
    Ok(Found { files, root })
}

/// Whether the link leads to a folder that the search came through to reach it.
fn is_loop(link: &Path, roots: &[&Path]) -> bool {
    let is_searched = |folder: &&Path| roots.iter().any(|root| folder.starts_with(root));
    let (target, mut way) =
        (link.canonicalize().ok(), link.ancestors().skip(1).filter(is_searched));
    way.any(|folder| folder.canonicalize().ok() == target)
}

/// `hashFiles`: the SHA-256 of each file's SHA-256, or nothing where there is no file.
pub(crate) fn hash(workspace: &Path, patterns: &[String]) -> Result<String> {
    let mut files = find(workspace, patterns, Links::Keep)?.files;
    files.retain(|file| file.starts_with(workspace) && file.is_file());
    let mut all = Context::new(&SHA256);
    for file in &files {
        all.update(digest_of(file)?.as_ref());
    }
    Ok(if files.is_empty() { String::new() } else { hex::encode(all.finish()) })
}

fn digest_of(file: &Path) -> Result<Digest> {
    let (mut reader, mut digest) = (BufReader::new(fs::File::open(file)?), Context::new(&SHA256));
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        digest.update(chunk);
        reader.consume(length);
    }
    Ok(digest.finish())
}
