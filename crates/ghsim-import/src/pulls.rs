//! Pull requests with their reviews and checks, in the world file's shape.

use serde_json::{Map, Value, json};

use crate::Result;
use crate::capture::{Capture, MAX_ATTACHMENT, comment};
use crate::client::optional;
use crate::tree::{extended, items, lean, login, text};

const THREADS: &str = "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      nodes { isResolved comments(first: 1) { nodes { id } } }
      pageInfo { hasNextPage endCursor }
} } } }";

impl Capture<'_> {
    pub(crate) async fn pull(&self, conversation: Value) -> Result<Value> {
        let number = conversation["number"].clone();
        let pull = self.client.get(&self.path(&format!("pulls/{number}"))).await?;
        let (head, base, is_merged) = (&pull["head"], &pull["base"], pull["merged"] == true);
        let entry = json!({
            "state": is_merged.then_some("merged"),
            "closed_by": pull["merged_by"]["login"],
            "draft": pull["draft"],
            "head": head["ref"], "base": base["ref"], "fork": head["repo"]["id"] != base["repo"]["id"],
            "head_sha": head["sha"],
            "base_sha": (pull["state"] == "closed").then_some(&base["sha"]),
            "merge_commit_sha": is_merged.then_some(&pull["merge_commit_sha"]),
            "reviewers": items(&pull["requested_reviewers"]).iter().map(login).collect::<Value>(),
            "reviews": self.reviews(&number, &head["sha"]).await?,
            "threads": if pull["review_comments"] == 0 { Vec::new() } else { self.threads(&number).await? },
        });
        Ok(extended(extended(conversation, entry), self.results(text(&head["sha"])).await?))
    }

    /// `checks` and `statuses` of a commit.
    pub(crate) async fn results(&self, sha: &str) -> Result<Value> {
        let list = async |name: &str, key| {
            let read = self
                .client
                .list(&self.path(&format!("commits/{sha}/{name}")), Some(key), usize::MAX)
                .await;
            let list = optional(read)?.unwrap_or_else(|| {
                self.leave_out(format!(
                    "some {}, which this token cannot read",
                    key.replace('_', " ")
                ));
                Vec::new()
            });
            Result::Ok(list)
        };
        let mut runs = list("check-runs", "check_runs").await?;
        runs.sort_by_key(|run| run["id"].as_u64());
        let mut checks = Map::new();
        for run in &runs {
            // Jobs of two workflows may share a name.
            let name = text(&run["name"]);
            let is_taken = checks.contains_key(name);
            let key = if is_taken { format!("{name} ({})", checks.len()) } else { name.to_owned() };
            checks.insert(
                key,
                extended(self.check(run).await?, json!({"name": is_taken.then_some(name)})),
            );
        }
        let status = |it: &Value| {
            let entry = json!({"state": it["state"], "description": it["description"], "target_url": it["target_url"]});
            (text(&it["context"]).to_owned(), lean(entry))
        };
        let statuses: Map<_, _> = list("status", "statuses").await?.iter().map(status).collect();
        Ok(lean(json!({"checks": checks, "statuses": statuses})))
    }

    async fn check(&self, run: &Value) -> Result<Value> {
        let state = match run["conclusion"].is_null() {
            true => json!({"status": run["status"]}),
            false => json!({"conclusion": run["conclusion"]}),
        };
        if run["app"]["slug"] != "github-actions" {
            let (app, output) = (&run["app"]["slug"], &run["output"]);
            let told = json!({"app": app, "title": output["title"], "summary": output["summary"], "details_url": run["details_url"]});
            return Ok(extended(state, told));
        } else if run["conclusion"] != "failure" {
            return Ok(state);
        }
        // A job has the id of its check run. Logs expire, and need a token.
        let path = self.path(&format!("actions/jobs/{}/logs", run["id"]));
        let mut log = optional(self.client.download(&path, "*/*").await)?;
        if log.take_if(|log| log.len() as u64 > MAX_ATTACHMENT).is_some() {
            self.leave_out(format!("a log of the job {}: it is over 10 MiB", text(&run["name"])));
        }
        Ok(extended(
            state,
            json!({"log": log.map(|log| without_times(&String::from_utf8_lossy(&log)))}),
        ))
    }

    async fn reviews(&self, number: &Value, head: &Value) -> Result<Vec<Value>> {
        let reviews = self.client.all(&self.path(&format!("pulls/{number}/reviews"))).await?;
        // A comment on the diff comes with an empty review, which loading the thread makes again.
        let is_own = |it: &&Value| {
            it["state"] != "PENDING"
                && (it["state"] != "COMMENTED" || !text(&it["body"]).is_empty())
        };
        let entry = |it: &Value| {
            lean(json!({
                "state": text(&it["state"]).to_lowercase(), "author": login(&it["user"]), "created": it["submitted_at"],
                "commit": (it["commit_id"] != *head).then_some(&it["commit_id"]), "body": it["body"],
            }))
        };
        Ok(reviews.iter().filter(is_own).map(entry).collect())
    }

    async fn threads(&self, number: &Value) -> Result<Vec<Value>> {
        let comments = self.client.all(&self.path(&format!("pulls/{number}/comments"))).await?;
        let resolved = self.resolved(number).await?;
        let thread = |first: &Value| {
            let replies = comments.iter().filter(|reply| reply["in_reply_to_id"] == first["id"]);
            let place = if first["subject_type"] == "file" {
                json!({})
            } else if first["line"].is_null() {
                json!({"line": first["original_line"], "start_line": first["original_start_line"], "commit": first["original_commit_id"]})
            } else {
                json!({"line": first["line"], "start_line": first["start_line"]})
            };
            let rest = json!({
                "side": (first["side"] == "LEFT").then_some("left"),
                "resolved": resolved.contains(&first["node_id"]),
                "comments": std::iter::once(first).chain(replies).map(comment).collect::<Value>(),
            });
            extended(extended(json!({"path": first["path"]}), place), rest)
        };
        Ok(comments.iter().filter(|it| it["in_reply_to_id"].is_null()).map(thread).collect())
    }

    /// The node id of the first comment of each resolved thread. Only GraphQL tells, and only to a token.
    async fn resolved(&self, number: &Value) -> Result<Vec<Value>> {
        let (mut ids, mut after) = (Vec::new(), Value::Null);
        if self.client.token.is_none() {
            self.leave_out("which review threads are resolved, which needs a token".into());
            return Ok(ids);
        }
        loop {
            let variables = json!({"owner": self.repo["owner"]["login"], "name": self.repo["name"], "number": number, "after": after});
            let data = self.client.query(THREADS, variables).await?;
            let threads = &data["repository"]["pullRequest"]["reviewThreads"];
            let resolved =
                items(&threads["nodes"]).iter().filter(|thread| thread["isResolved"] == true);
            ids.extend(resolved.map(|thread| thread["comments"]["nodes"][0]["id"].clone()));
            if threads["pageInfo"]["hasNextPage"] != true {
                return Ok(ids);
            }
            after = threads["pageInfo"]["endCursor"].clone();
        }
    }
}

/// GitHub puts the time before each line of a log, and so will the world.
fn without_times(log: &str) -> String {
    let lines = log.trim_start_matches('\u{feff}').lines().map(|line| match line.split_once(' ') {
        Some((time, rest)) if time.parse::<jiff::Timestamp>().is_ok() => rest,
        _ => line,
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
