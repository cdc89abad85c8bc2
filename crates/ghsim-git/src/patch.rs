//! Commits as the mails that `git am` reads.

use std::fmt::Write;

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};

use crate::{FileDiff, FileStatus, Objects, Oid, Result, Signature};

/// The longest bar of a diffstat.
const MAX_BAR: usize = 50;

impl Objects {
    /// What `git format-patch --stdout` prints for these commits. Like git, it skips merges.
    pub fn format_patch(&self, commits: &[Oid]) -> Result<String> {
        let mut series =
            commits.iter().map(|oid| Ok((oid, self.commit(*oid)?))).collect::<Result<Vec<_>>>()?;
        series.retain(|(_, commit)| commit.parents.len() < 2);
        let mut mails = Vec::new();
        for (number, (oid, commit)) in (1..).zip(&series) {
            let place = if series.len() > 1 {
                format!(" {number}/{}", series.len())
            } else {
                String::new()
            };
            let Signature { name, email, .. } = &commit.author;
            let mut mail = format!("From {oid} Mon Sep 17 00:00:00 2001\nFrom: {name} <{email}>\n");
            let _ = write!(
                mail,
                "Date: {}\nSubject: [PATCH{place}] {}\n\n",
                date(&commit.author),
                commit.headline()
            );
            if !commit.body().is_empty() {
                let _ = writeln!(mail, "{}", commit.body());
            }
            let files = self.diff(commit.parents.first().copied(), **oid)?;
            let _ = write!(mail, "---\n{}\n", diffstat(&files));
            mail.extend(files.iter().map(|file| file.text.as_str()));
            mails.push(mail);
        }
        Ok(mails.join("\n"))
    }
}

fn date(signature: &Signature) -> String {
    let offset =
        Offset::from_seconds(signature.offset_minutes.saturating_mul(60)).unwrap_or(Offset::UTC);
    let time = Timestamp::from_second(signature.seconds).unwrap_or_default();
    time.to_zoned_datetime(TimeZone::fixed(offset)).strftime("%a, %-d %b %Y %T %z").to_string()
}

fn diffstat(files: &[FileDiff]) -> String {
    let name = |file: &FileDiff| match &file.status {
        FileStatus::Renamed { from } => format!("{from} => {}", file.path),
        _ => file.path.clone(),
    };
    let most = files.iter().map(|file| file.additions + file.deletions).max().unwrap_or(0);
    let width = files.iter().map(|file| name(file).chars().count()).max().unwrap_or(0);
    let (digits, mut text) = (most.to_string().len(), String::new());
    let bar = |sign: &str, lines: usize| sign.repeat((lines * MAX_BAR).div_ceil(most.max(MAX_BAR)));
    for file in files {
        let (lines, bars) =
            (file.additions + file.deletions, bar("+", file.additions) + &bar("-", file.deletions));
        let _ = writeln!(
            text,
            "{}",
            format!(" {:width$} | {lines:digits$} {bars}", name(file)).trim_end()
        );
    }
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let _ = write!(text, " {} file{} changed", files.len(), plural(files.len()));
    let additions: usize = files.iter().map(|file| file.additions).sum();
    let deletions: usize = files.iter().map(|file| file.deletions).sum();
    for (count, noun, sign) in [(additions, "insertion", '+'), (deletions, "deletion", '-')] {
        if count > 0 {
            let _ = write!(text, ", {count} {noun}{}({sign})", plural(count));
        }
    }
    text + "\n"
}
