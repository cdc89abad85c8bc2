//! One comment on a pull request, kept up to date through the user's own `gh`.

use std::{
    env, fs,
    io::Write,
    process::{Command, Output},
};

use serde_json::{Value, json};

use crate::{Error, Result};

const MARKER: &str = "<!-- ghsim-report -->";
/// GitHub refuses a comment of more than 65,536 characters.
const MOST_CHARS: usize = 65_000;

/// Edits our earlier comment or else adds one, and gives its URL.
pub fn comment(report: &str, pull: Option<u64>) -> Result<String> {
    let post = || {
        let repo = variable("GH_REPO").map_or_else(|| variable("GITHUB_REPOSITORY"), |_| None);
        let repo = repo.unwrap_or_else(|| "{owner}/{repo}".to_owned());
        let pull = pull.or_else(pull_of_event).map_or_else(pull_of_branch, Ok)?;
        let comments = format!("repos/{repo}/issues/{pull}/comments");
        let (method, path) = match earlier(&comments)? {
            Some(id) => ("PATCH", format!("repos/{repo}/issues/comments/{id}")),
            None => ("POST", comments),
        };
        let mut body = tempfile::NamedTempFile::new().map_err(|error| error.to_string())?;
        write!(body, "{}", json!({"body": fitted(report)})).map_err(|error| error.to_string())?;
        gh(&[
            "api",
            "--method",
            method,
            &path,
            "--input",
            &body.path().to_string_lossy(),
            "--jq",
            ".html_url",
        ])
    };
    post().map_err(|why| Error::Usage(format!("cannot comment: {why}")))
}

/// Anybody can write the marker, so the comment must also be ours. The token of a job or an App
/// is not told who it is, and its comments are a bot's.
fn earlier(comments: &str) -> std::result::Result<Option<String>, String> {
    let ours = match gh(&["api", "user", "--jq", ".id"]) {
        Ok(id) => format!(".user.id == {id}"),
        Err(_) => r#".user.type == "Bot""#.to_owned(),
    };
    let program = format!(r#".[] | select({ours} and (.body | startswith("{MARKER}"))) | .id"#);
    let ids = gh(&["api", "--paginate", &format!("{comments}?per_page=100"), "--jq", &program])?;
    Ok(ids.lines().next().map(str::to_owned))
}

fn fitted(report: &str) -> String {
    let Some((limit, _)) = report.char_indices().nth(MOST_CHARS) else {
        return format!("{MARKER}\n{report}");
    };
    // Cutting before a heading leaves no code block open.
    let end =
        report[..limit].rfind("\n### ").or_else(|| report[..limit].rfind('\n')).unwrap_or(limit);
    format!("{MARKER}\n{}\n\nThe rest is too long for a comment.\n", &report[..end])
}

fn pull_of_event() -> Option<u64> {
    let event: Value =
        serde_json::from_slice(&fs::read(variable("GITHUB_EVENT_PATH")?).ok()?).ok()?;
    let places = ["/pull_request/number", "/issue/number", "/workflow_run/pull_requests/0/number"];
    places.iter().find_map(|place| event.pointer(place)?.as_u64())
}

fn pull_of_branch() -> std::result::Result<u64, String> {
    let number = gh(&["pr", "view", "--json", "number", "--jq", ".number"]);
    number.ok().and_then(|number| number.parse().ok()).ok_or_else(|| {
        "no pull request goes with this event or branch; add --pull NUMBER".to_owned()
    })
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn gh(arguments: &[&str]) -> std::result::Result<String, String> {
    let output = Command::new("gh").args(arguments).output();
    let Output { status, stdout, stderr } = output.map_err(|error| {
        format!("cannot run gh: {error}; install it from https://cli.github.com")
    })?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if status.success() { Ok(text(&stdout)) } else { Err(text(&stderr)) }
}
