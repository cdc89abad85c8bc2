//! The order of an import.

use std::collections::HashMap;
use std::path::Path;

use ghsim_net::Outbound;
use ghsim_world::Seed;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use crate::anonymize::Pseudonyms;
use crate::capture::Capture;
use crate::client::Client;
use crate::history::History;
use crate::output::Attachments;
use crate::people::People;
use crate::tree::{each_text, extended, items, lean, text};
use crate::{Error, Result};

pub struct Import<'a> {
    /// `OWNER/REPO`.
    pub repo: &'a str,
    /// The world file. What it refers to goes into a folder beside it.
    pub out: &'a Path,
    pub token: Option<&'a str>,
    /// Only what was updated or published since then.
    pub since: Option<Timestamp>,
    /// Only so many of the newest conversations, and so many releases.
    pub limit: Option<usize>,
    pub anonymize: bool,
    pub outbound: &'a Outbound,
    pub progress: &'a dyn Fn(Progress<'_>),
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    Stage(&'a str),
    Conversations { done: usize, total: usize },
    Waiting { seconds: u64, why: &'a str },
}

pub struct Imported {
    pub seed: Seed,
    /// Each part that is not in the world, with the reason.
    pub left_out: Vec<String>,
}

/// Dropping the future leaves no file behind.
pub async fn import(import: &Import<'_>) -> Result<Imported> {
    check_name(import.repo)?;
    let attachments = Attachments::beside(import.out)?;
    let client =
        Client { outbound: import.outbound, token: import.token, progress: import.progress };
    let capture = Capture::begin(client, import.repo, &attachments).await?;
    let mut people = People::read(&capture).await?;
    let mut entry = capture.entry(import).await?;

    (import.progress)(Progress::Stage("fetching the git history"));
    let (git_folder, git_path) = attachments.place("git");
    let (history, branch) = (History(&git_folder), text(&capture.repo["default_branch"]));
    let pulls: Vec<_> =
        items(&entry["pulls"]).iter().filter_map(|pull| pull["number"].as_u64()).collect();
    history.fetch(&capture.full_name, branch, &pulls, import.token)?;
    let tip = history.tip(branch);
    if let Some(tip) = &tip {
        entry["files"] = json!({"git": git_path});
        entry = extended(
            entry,
            json!({"branches": lean(json!({branch: capture.results(tip).await?}))}),
        );
    }

    let mut shas = history.commits()?;
    if import.anonymize {
        (import.progress)(Progress::Stage("anonymizing"));
        let mut names = Pseudonyms::default();
        people.anonymize(&mut names);
        names.in_people(&mut entry);
        if !shas.is_empty() {
            shas = history.anonymize(&mut names)?;
        }
        names.in_texts(&mut entry);
    }
    translate_shas(&mut entry, &shas, &capture);

    let (roles, users) = people.declared();
    let People { viewer, owner, .. } = people;
    let full_name = format!("{owner}/{}", text(&capture.repo["name"]));
    let world = json!({
        "version": 1, "now": end_of_time(&mut entry), "viewer": viewer, "users": users,
        "actions": {"run": false},
        "repos": {&full_name: with_roles(entry, roles)},
    });

    (import.progress)(Progress::Stage("checking that the world loads"));
    let mut left_out = capture.left_out.take();
    let seed = attachments.finish(
        world,
        &format!("Imported from {full_name} by `ghsim world import`."),
        &mut left_out,
    )?;
    Ok(Imported { seed, left_out })
}

fn check_name(name: &str) -> Result<()> {
    let is_part = |part: &str| {
        !part.trim_matches('.').is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_name = name.split_once('/').is_some_and(|(owner, repo)| is_part(owner) && is_part(repo));
    if is_name { Ok(()) } else { Err(Error::BadName(name.into())) }
}

fn with_roles(entry: Value, roles: Map<String, Value>) -> Value {
    let mut ordered = lean(json!({"collaborators": roles}));
    if let (Some(ordered), Value::Object(entry)) = (ordered.as_object_mut(), entry) {
        ordered.extend(entry);
    }
    ordered
}

/// Gives each commit the SHA that it has in the fetched history.
fn translate_shas(entry: &mut Value, shas: &HashMap<String, String>, capture: &Capture<'_>) {
    let Some(pulls) = entry.get_mut("pulls") else { return };
    each_text(pulls, "", &mut |key, value| match (key, shas.get(text(value))) {
        ("head_sha" | "base_sha" | "merge_commit_sha" | "commit", Some(sha)) => {
            *value = sha.as_str().into()
        }
        ("commit", None) => {
            capture.leave_out(
                "the commits of some reviews, which were pushed over; they stand on the head"
                    .into(),
            );
            *value = Value::Null;
        }
        _ => {}
    });
}

/// Now, or the latest time in the capture where GitHub's clock is ahead of ours.
fn end_of_time(entry: &mut Value) -> String {
    let mut latest = Timestamp::now().as_second();
    each_text(entry, "", &mut |key, value| {
        if let ("created" | "closed" | "at" | "published", Ok(time)) =
            (key, text(value).parse::<Timestamp>())
        {
            latest = latest.max(time.as_second());
        }
    });
    Timestamp::from_second(latest).unwrap_or(Timestamp::MAX).to_string()
}
