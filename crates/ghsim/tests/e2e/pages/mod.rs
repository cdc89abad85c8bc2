//! The pages of a world and of a report, by plain HTTP and in Chromium.

mod guards;
mod report;
mod text;
mod world;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::support::{Answer, Client, Folder, Ran, Value, json};

const WORLD: &str = include_str!("world.yaml");

/// A `ghsim serve`, which ends when it is dropped.
struct Site {
    process: Child,
    folder: Folder,
    url: String,
    key: String,
    token: String,
}

impl Site {
    fn start(world: &str) -> Self {
        let folder = Folder::new();
        let mut command = folder
            .write("world.yaml", world)
            .command("exec ghsim serve world.yaml --json --until-stdin-closes");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ready: Value = serde_json::from_str(&first_line(&mut process)).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let (url, key) = (text(&ready["url"]), text(&ready["control_key"]));
        Self { process, folder, url, key, token: text(&ready["env"]["GH_TOKEN"]) }
    }

    fn link(&self) -> String {
        format!("{}/?key={}", self.url, self.key)
    }

    fn at(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    /// A browser that has not been here.
    fn stranger(&self) -> Client {
        Client::new(&self.url).header("accept", "text/html,application/xhtml+xml,*/*;q=0.8")
    }

    /// A browser that has followed the link.
    fn visitor(&self) -> Client {
        self.stranger().header("cookie", cookie(&self.stranger().get(&self.link())))
    }

    fn page(&self, path: &str) -> String {
        self.visitor().get(&self.at(path)).status(200).text()
    }

    fn api(&self) -> Client {
        Client::new(&self.url).bearer(&self.token)
    }

    fn control(&self) -> Client {
        Client::new(&self.url).bearer(&self.key)
    }

    /// Opens an issue, and waits for the workflow that this starts.
    fn open_issue(&self, title: &str) {
        self.api().post("/repos/acme/app/issues", json!({"title": title})).status(201);
        self.control().post(&self.at("/_sim/settle"), json!({})).ok();
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // Waiting closes stdin first.
        self.process.wait().unwrap();
    }
}

fn first_line(process: &mut Child) -> String {
    BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap()
}

fn cookie(answer: &Answer) -> &str {
    answer.header("set-cookie").split(';').next().unwrap()
}

/// Runs a tour of `report.html`.
fn report_in_browser(folder: &Folder, tour: &str) {
    let link = format!("file://{}", folder.path().join("report.html").display());
    in_browser(folder, tour, json!({"link": link}));
}

/// Runs one of the tours of `browser.cjs`, if there is a browser.
fn in_browser(folder: &Folder, tour: &str, input: Value) {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let found = Ran::of(&mut Command::new(project.join("../../scripts/find-browser")));
    if found.code != Some(0) {
        assert!(std::env::var_os("CI").is_none(), "{}", found.stderr);
        // The test runner would swallow what a macro prints.
        return writeln!(std::io::stderr(), "skipped the tour `{tour}`: {}", found.stderr).unwrap();
    }
    folder.write("browser.cjs", include_str!("browser.cjs")).write("input.json", input.to_string());
    Ran::of(folder.command(&format!("node browser.cjs {tour}")).env("CHROMIUM", found.stdout)).ok();
}
