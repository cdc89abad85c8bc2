//! A repository's settings, labels, issues and releases, in the world file's shape.

use std::cell::RefCell;

use bytes::Bytes;
use serde_json::{Map, Value, json};

use crate::client::{Client, optional};
use crate::output::Attachments;
use crate::tree::{extended, items, lean, login, text};
use crate::{Error, Import, Progress, Result};

/// A larger asset or log is left out.
pub(crate) const MAX_ATTACHMENT: u64 = 10 << 20;
const SETTINGS: [&str; 13] = [
    "homepage",
    "topics",
    "has_issues",
    "has_projects",
    "has_wiki",
    "has_discussions",
    "allow_forking",
    "allow_merge_commit",
    "allow_squash_merge",
    "allow_rebase_merge",
    "allow_auto_merge",
    "allow_update_branch",
    "delete_branch_on_merge",
];
const EMOJI: [&str; 8] = ["+1", "-1", "laugh", "hooray", "confused", "heart", "rocket", "eyes"];

pub(crate) struct Capture<'a> {
    pub(crate) client: Client<'a>,
    /// As GitHub spells it today.
    pub(crate) full_name: String,
    pub(crate) repo: Value,
    pub(crate) attachments: &'a Attachments,
    pub(crate) left_out: RefCell<Vec<String>>,
}

impl<'a> Capture<'a> {
    pub(crate) async fn begin(
        client: Client<'a>,
        name: &str,
        attachments: &'a Attachments,
    ) -> Result<Self> {
        let repo = client.get(&format!("/repos/{name}")).await.map_err(|error| match error {
            Error::Refused { status: 404, .. } => Error::NoRepo(name.into()),
            error => error,
        })?;
        let full_name = repo["full_name"].as_str().unwrap_or(name).to_owned();
        Ok(Self { client, full_name, repo, attachments, left_out: RefCell::default() })
    }

    pub(crate) fn path(&self, rest: &str) -> String {
        format!("/repos/{}/{rest}", self.full_name)
    }

    pub(crate) fn leave_out(&self, what: String) {
        let mut left_out = self.left_out.borrow_mut();
        if !left_out.contains(&what) {
            left_out.push(what);
        }
    }

    /// The repository's entry, without its git history and its people.
    pub(crate) async fn entry(&self, import: &Import<'_>) -> Result<Value> {
        let repo = &self.repo;
        let is_told =
            |key: &&str| !repo[key].is_null() && repo[key] != "" && repo[key] != json!([]);
        let settings: Map<_, _> = SETTINGS
            .into_iter()
            .filter(is_told)
            .map(|key| (key.into(), repo[key].clone()))
            .collect();
        let mut entry = lean(json!({
            "private": repo["private"], "description": repo["description"], "default_branch": repo["default_branch"],
            "created": repo["created_at"], "settings": settings,
        }));
        entry["files"] = json!({});
        // An empty list is not the same as none, which stands for GitHub's nine.
        entry["labels"] = self.labels().await?;

        let milestones = self.milestones().await?;
        let (issues, pulls) = self.conversations(import).await?;
        let releases = self.releases(import).await?;
        Ok(extended(
            entry,
            json!({"milestones": milestones, "issues": issues, "pulls": pulls, "releases": releases}),
        ))
    }

    async fn labels(&self) -> Result<Value> {
        let mut labels = self.client.all(&self.path("labels")).await?;
        labels.sort_by_key(|label| label["id"].as_u64());
        let entry = |label: &Value| json!({"name": label["name"], "color": label["color"], "description": label["description"]});
        Ok(labels.iter().map(entry).map(lean).collect())
    }

    async fn milestones(&self) -> Result<Value> {
        let mut milestones = self.client.all(&self.path("milestones?state=all")).await?;
        milestones.sort_by_key(|milestone| milestone["number"].as_u64());
        let entry = |it: &Value| {
            json!({
                "title": it["title"], "description": it["description"], "due": it["due_on"], "state": it["state"],
                "author": login(&it["creator"]), "created": it["created_at"],
            })
        };
        Ok(milestones.iter().map(entry).map(lean).collect())
    }

    async fn conversations(&self, import: &Import<'_>) -> Result<(Vec<Value>, Vec<Value>)> {
        (self.client.progress)(Progress::Stage("listing issues and pull requests"));
        let since = import.since.map(|since| format!("&since={since}")).unwrap_or_default();
        // What is updated during a long read moves, so all is read in an order that stays.
        let order = if import.limit.is_some() {
            "sort=updated&direction=desc"
        } else {
            "sort=created&direction=asc"
        };
        let path = self.path(&format!("issues?state=all&{order}{since}"));
        let mut listed = self.client.list(&path, None, import.limit.unwrap_or(usize::MAX)).await?;
        listed.sort_by_key(|issue| issue["number"].as_u64());
        listed.dedup_by_key(|issue| issue["number"].as_u64());

        let (mut issues, mut pulls) = (Vec::new(), Vec::new());
        for (done, issue) in listed.iter().enumerate() {
            (self.client.progress)(Progress::Conversations { done, total: listed.len() });
            let conversation = self.conversation(issue).await?;
            if issue["pull_request"].is_null() {
                let is_usual = issue["state_reason"] == "completed" || issue["state"] == "open";
                let reason = if is_usual { &Value::Null } else { &issue["state_reason"] };
                issues.push(extended(conversation, json!({"reason": reason})));
            } else {
                pulls.push(self.pull(conversation).await?);
            }
        }
        Ok((issues, pulls))
    }

    /// What issues and pull requests share.
    async fn conversation(&self, issue: &Value) -> Result<Value> {
        let below = |name| self.path(&format!("issues/{}/{name}", issue["number"]));
        let comments = if issue["comments"] == 0 {
            Vec::new()
        } else {
            self.client.all(&below("comments")).await?
        };
        let labels = items(&issue["labels"]);
        let events =
            if labels.is_empty() { Vec::new() } else { self.client.all(&below("events")).await? };
        let labeling = |label: &Value| {
            let is_it = |event: &&Value| {
                event["event"] == "labeled" && event["label"]["name"] == label["name"]
            };
            events.iter().rfind(is_it).map_or(label["name"].clone(), |event| {
                let at = text(&event["created_at"]).max(text(&issue["created_at"]));
                json!({"name": label["name"], "by": login(&event["actor"]), "at": at})
            })
        };
        let is_closed = issue["state"] == "closed";
        Ok(lean(json!({
            "number": issue["number"], "title": issue["title"], "author": login(&issue["user"]),
            "created": issue["created_at"],
            "state": is_closed.then_some("closed"),
            "closed": is_closed.then_some(&issue["closed_at"]),
            "closed_by": is_closed.then_some(&issue["closed_by"]["login"]),
            "labels": labels.iter().map(labeling).collect::<Value>(),
            "assignees": items(&issue["assignees"]).iter().map(login).collect::<Value>(),
            "milestone": issue["milestone"]["title"],
            "locked": issue["locked"],
            "body": issue["body"],
            "reactions": reactions(issue),
            "comments": comments.iter().map(|it| extended(comment(it), json!({"reactions": reactions(it)}))).collect::<Value>(),
        })))
    }

    async fn releases(&self, import: &Import<'_>) -> Result<Vec<Value>> {
        (self.client.progress)(Progress::Stage("reading releases"));
        let mut listed = self
            .client
            .list(&self.path("releases"), None, import.limit.unwrap_or(usize::MAX))
            .await?;
        let since = import.since.map(|since| since.to_string());
        listed.retain(|release| {
            release["published_at"].is_null()
                || release["published_at"].as_str() >= since.as_deref()
        });
        listed.sort_by_key(|release| release["id"].as_u64());
        let latest = match listed.is_empty() {
            true => None,
            false => optional(self.client.get(&self.path("releases/latest")).await)?,
        };
        let mut releases = Vec::new();
        for it in &listed {
            releases.push(lean(json!({
                "tag": it["tag_name"], "name": it["name"], "author": login(&it["author"]), "published": it["published_at"],
                "draft": it["draft"], "prerelease": it["prerelease"],
                "latest": latest.as_ref().is_some_and(|latest| latest["id"] == it["id"]),
                "body": it["body"], "assets": self.assets(it).await?,
            })));
        }
        Ok(releases)
    }

    async fn assets(&self, release: &Value) -> Result<Map<String, Value>> {
        let mut assets = Map::new();
        for asset in items(&release["assets"]) {
            let name = text(&asset["name"]);
            let mut content: Option<Bytes> = None;
            if asset["size"].as_u64() <= Some(MAX_ATTACHMENT) {
                let path = self.path(&format!("releases/assets/{}", asset["id"]));
                content = optional(self.client.download(&path, "application/octet-stream").await)?;
            }
            match content {
                // `./` keeps an asset that is called `from` or `git` from being read as a key.
                Some(content) => {
                    drop(assets.insert(format!("./{name}"), self.attachments.add(name, &content)?))
                }
                None => self.leave_out(format!(
                    "the asset {name} of {}: it is gone or over 10 MiB",
                    text(&release["tag_name"])
                )),
            }
        }
        Ok(assets)
    }
}

pub(crate) fn comment(comment: &Value) -> Value {
    json!({"author": login(&comment["user"]), "created": comment["created_at"], "body": text(&comment["body"])})
}

fn reactions(post: &Value) -> Value {
    let counts = EMOJI.into_iter().map(|emoji| (emoji, post["reactions"][emoji].clone()));
    counts.filter(|(_, count)| count.as_u64() > Some(0)).collect()
}
