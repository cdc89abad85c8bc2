//! Workflows that really run.

mod actions;
mod builtins;
mod control;
mod environments;
mod language;
mod organizations;
mod policy;
mod steps;
mod tokens;
mod triggers;

use crate::support::{Hub, Value, json};

const RUNS: &str = "/repos/acme/app/actions/runs";

/// A world whose `acme/app` has these workflows, and `more` merged into the repository and the world.
fn world(workflows: &[(&str, &str)], repo: Value, more: Value) -> Value {
    let mut world = json!({"users": {"alice": {}, "bob": {}}, "repos": {"acme/app": repo}});
    merge(&mut world, more);
    let files = &mut world["repos"]["acme/app"]["files"];
    files["README.md"] = json!("# App\n");
    for (name, text) in workflows {
        files[format!(".github/workflows/{name}.yml")] = json!(text);
    }
    world
}

fn merge(base: &mut Value, more: Value) {
    match more {
        Value::Object(more) => {
            more.into_iter().for_each(|(key, value)| merge(&mut base[key], value))
        }
        other => *base = other,
    }
}

fn hub_with(workflows: &[(&str, &str)], repo: Value, more: Value) -> Hub {
    Hub::new(&world(workflows, repo, more).to_string())
}

/// A workflow of one job, `a`, with this `on` and one `run` step.
fn one_step(on: &str, script: &str) -> String {
    format!(
        "on: {on}\npermissions: write-all\njobs:\n  a:\n    runs-on: ubuntu-latest\n    env: {{GH_TOKEN: '${{{{ github.token }}}}'}}\n    steps: [{{run: {}}}]\n",
        json!(script)
    )
}

/// Runs `main.yml`, which is `on: issues` followed by `body`.
fn ran(body: &str, repo: Value, more: Value) -> Hub {
    let hub = hub_with(&[("main", &format!("on: issues\n{body}"))], repo, more);
    hub.open_issue();
    hub
}

impl Hub {
    fn open_issue(&self) {
        self.post("/repos/acme/app/issues", json!({"title": "Hi"})).status(201);
    }

    /// Oldest first, once the world has settled.
    fn runs(&self) -> Vec<Value> {
        self.sim.settle();
        self.get(&format!("{RUNS}?per_page=100")).ok()["workflow_runs"]
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .cloned()
            .collect()
    }

    /// Each run as `file event conclusion`.
    fn outline(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap_or("none").to_owned();
        let file =
            |run: &Value| text(&run["path"]).replace(".github/workflows/", "").replace(".yml", "");
        self.runs()
            .iter()
            .map(|run| {
                format!("{} {} {}", file(run), text(&run["event"]), text(&run["conclusion"]))
            })
            .collect()
    }

    fn jobs_of(&self, run: &Value) -> Vec<Value> {
        self.get(run["jobs_url"].as_str().unwrap()).ok()["jobs"].as_array().unwrap().clone()
    }

    /// The conclusion of each job of the last run, by name.
    fn conclusions(&self) -> Value {
        let jobs = self.jobs_of(self.runs().last().unwrap());
        jobs.iter().map(|job| (job["name"].as_str().unwrap(), job["conclusion"].clone())).collect()
    }

    /// What the run's steps printed, without timestamps and without the echo of their scripts.
    fn log_of(&self, run: &Value) -> String {
        let log = |job: &Value| {
            let redirect = self.get(&format!("{}/logs", job["url"].as_str().unwrap())).status(302);
            self.anonymous().get(redirect.header("location")).text()
        };
        let logs: String = self
            .jobs_of(run)
            .iter()
            .filter(|job| !job["steps"].as_array().unwrap().is_empty())
            .map(log)
            .collect();
        let lines = logs.lines().map(|line| line.split_once(' ').unwrap().1);
        lines
            .filter(|line| !line.starts_with('\x1b') && !line.starts_with("##[group]Run "))
            .map(|line| format!("{line}\n"))
            .collect()
    }

    fn last_log(&self) -> String {
        self.log_of(self.runs().last().unwrap())
    }

    /// Asserts the last run's conclusion, and that its log has these lines.
    #[track_caller]
    fn ended(&self, conclusion: &str, lines: &[&str]) {
        let (run, log) = (self.runs().pop().unwrap(), self.last_log());
        assert_eq!(run["conclusion"], conclusion, "{log}");
        for line in lines {
            assert!(log.lines().any(|own| own.starts_with(line)), "`{line}` is not in:\n{log}");
        }
    }
}
