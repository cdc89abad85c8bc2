//! Commits and annotated tags, which share one text format.

use std::fmt::{self, Write};

use crate::{Error, Kind, Objects, Oid, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub email: String,
    /// Since the Unix epoch.
    pub seconds: i64,
    /// East of UTC.
    pub offset_minutes: i32,
}

impl Signature {
    /// As forgiving as git, which accepts pushed commits with odd dates.
    fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.split_once('<')?;
        let (email, date) = rest.rsplit_once('>')?;
        let mut date = date.split_whitespace();
        let seconds = date.next().and_then(|text| text.parse().ok()).unwrap_or(0);
        let zone: i32 = date.next().and_then(|text| text.parse().ok()).unwrap_or(0);
        let offset_minutes = zone / 100 * 60 + zone % 100;
        Some(Self { name: name.trim().into(), email: email.into(), seconds, offset_minutes })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Git drops these characters too: they would end the field or the header.
        let clean = |text: &str| text.replace(['<', '>', '\n', '\0'], "");
        let sign = if self.offset_minutes < 0 { '-' } else { '+' };
        let minutes = self.offset_minutes.unsigned_abs();
        write!(f, "{} <{}> {} ", clean(&self.name), clean(&self.email), self.seconds)?;
        write!(f, "{sign}{:02}{:02}", minutes / 60, minutes % 60)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub tree: Oid,
    pub parents: Vec<Oid>,
    pub author: Signature,
    pub committer: Signature,
    pub message: String,
}

impl Commit {
    /// The message's first line.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The message after its first line.
    pub fn body(&self) -> &str {
        self.message.split_once('\n').map_or("", |(_, rest)| rest.trim())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub target: Oid,
    pub target_kind: Kind,
    pub name: String,
    pub tagger: Option<Signature>,
    pub message: String,
}

/// A commit or tag, taken apart as a verifier needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signed {
    /// All but the signature.
    pub payload: String,
    pub signature: Option<String>,
}

struct Text<'a> {
    headers: &'a str,
    message: &'a str,
}

impl<'a> Text<'a> {
    fn all(&self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(' '))
    }

    fn first(&self, key: &'a str) -> Option<&'a str> {
        self.all(key).next()
    }
}

impl Objects {
    pub fn commit(&self, oid: Oid) -> Result<Commit> {
        self.parse(Kind::Commit, oid, |text| {
            Some(Commit {
                tree: text.first("tree")?.parse().ok()?,
                parents: text.all("parent").map(|sha| sha.parse().ok()).collect::<Option<_>>()?,
                author: Signature::parse(text.first("author")?)?,
                committer: Signature::parse(text.first("committer")?)?,
                message: text.message.into(),
            })
        })
    }

    pub fn tag(&self, oid: Oid) -> Result<Tag> {
        self.parse(Kind::Tag, oid, |text| {
            Some(Tag {
                target: text.first("object")?.parse().ok()?,
                target_kind: Kind::from_name(text.first("type")?)?,
                name: text.first("tag")?.into(),
                tagger: text.first("tagger").and_then(Signature::parse),
                message: text.message.into(),
            })
        })
    }

    /// What `oid` names once annotated tags are followed.
    pub fn peel(&self, mut oid: Oid) -> Oid {
        while let Ok(tag) = self.tag(oid) {
            oid = tag.target;
        }
        oid
    }

    pub fn write_commit(&mut self, commit: &Commit) -> Oid {
        self.write_signed_commit(commit, None)
    }

    pub fn write_signed_commit(&mut self, commit: &Commit, signature: Option<&str>) -> Oid {
        let Commit { tree, parents, author, committer, message } = commit;
        let mut text = format!("tree {tree}\n");
        for parent in parents {
            let _ = writeln!(text, "parent {parent}");
        }
        let _ = writeln!(text, "author {author}\ncommitter {committer}");
        if let Some(signature) = signature {
            let _ = writeln!(text, "gpgsig {}", signature.trim_end().replace('\n', "\n "));
        }
        self.insert(Kind::Commit, format!("{text}\n{message}"))
    }

    /// A commit holds its signature in a header, and a tag at the end of its message.
    pub fn signed(&self, oid: Oid) -> Option<Signed> {
        let object = self.get(oid)?;
        let text = String::from_utf8_lossy(&object.data);
        let (payload, signature) = match object.kind {
            Kind::Commit => take_signature_header(&text),
            Kind::Tag => {
                let starts = ["PGP SIGNATURE", "SSH SIGNATURE", "SIGNED MESSAGE"];
                let start = starts.iter().find_map(|kind| text.find(&format!("-----BEGIN {kind}")));
                let (payload, signature) = text.split_at(start.unwrap_or(text.len()));
                (payload.into(), signature.into())
            }
            Kind::Tree | Kind::Blob => return None,
        };
        Some(Signed { payload, signature: Some(signature).filter(|text| !text.is_empty()) })
    }

    pub fn write_tag(&mut self, tag: &Tag) -> Oid {
        let Tag { target, target_kind, name, tagger, message } = tag;
        let tagger = tagger.as_ref().map(|who| format!("tagger {who}\n")).unwrap_or_default();
        let text = format!("object {target}\ntype {target_kind}\ntag {name}\n{tagger}\n{message}");
        self.insert(Kind::Tag, text)
    }

    fn parse<T>(&self, kind: Kind, oid: Oid, read: fn(Text<'_>) -> Option<T>) -> Result<T> {
        let text = String::from_utf8_lossy(self.data(kind, oid)?);
        let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
        read(Text { headers, message }).ok_or(Error::Malformed { kind, oid })
    }
}

fn take_signature_header(commit: &str) -> (String, String) {
    let (headers, message) = commit.split_at(commit.find("\n\n").map_or(commit.len(), |at| at + 1));
    let (mut payload, mut signature, mut is_inside) = (String::new(), String::new(), false);
    for line in headers.split_inclusive('\n') {
        let part = line.strip_prefix("gpgsig ").or(line.strip_prefix(' ').filter(|_| is_inside));
        is_inside = part.is_some();
        match part {
            Some(part) => signature += part,
            None => payload += line,
        }
    }
    (payload + message, signature.trim_end().into())
}
