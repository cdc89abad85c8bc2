//! Every served operation and mutation, with requests generated from GitHub's contracts.
//!
//! `GH_SIM_FUZZ_SEED` and `GH_SIM_FUZZ_ROUNDS` make for other and longer runs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ghsim_spec::Operation;

use super::values::{Values, record};
use crate::server::served::{Served, World};
use crate::support::{Answer, Client, Folder, Value, json};

const APP: &str = "/repos/acme/app";

/// Lists under the repository, and the names that their items' ids go by.
const LISTS: [(&str, &[&str]); 18] = [
    ("issues?state=all", &["issue", "subject", "labelable", "assignable", "lockable", "subissue"]),
    ("pulls?state=all", &["pullrequest", "subject", "labelable", "assignable", "lockable"]),
    ("issues/comments", &["comment", "subject"]),
    ("pulls/comments", &["comment", "pullrequestreviewcomment", "inreplyto"]),
    ("pulls/3/reviews", &["review"]),
    ("labels", &["label"]),
    ("milestones", &["milestone"]),
    ("releases", &["release"]),
    ("collaborators", &["user", "assignee", "actor"]),
    ("actions/runs", &["run"]),
    ("actions/workflows", &["workflow"]),
    ("actions/artifacts", &["artifact"]),
    ("commits/fix/check-runs", &["checkrun", "job"]),
    ("commits/fix/check-suites", &["checksuite"]),
    ("git/matching-refs/heads", &["ref"]),
    ("deployments", &["deployment"]),
    ("comments", &["comment"]),
    ("rulesets", &["ruleset"]),
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

struct Driver {
    served: Served,
    world: World,
    values: Values,
    faults: BTreeSet<String>,
}

impl Driver {
    /// `id` is the key of an item's id: `id` for REST, and `node_id` for GraphQL.
    fn start(id: &str) -> Self {
        let folder = Folder::new();
        folder.write("w.yaml", include_str!("world.yaml"));
        // Answers are held against the contract, but a generated call is no proof of coverage.
        let served = Served::start_in(folder, "GH_SIM_AUDIT=served.tsv", "w.yaml");
        let api = &served.first.api;
        api.post(&format!("{APP}/deployments"), json!({"ref": "main", "required_contexts": []}))
            .ok();
        api.post(&format!("{APP}/commits/main/comments"), json!({"body": "Hi"})).ok();
        let world = World::new(served.first.post("fork", json!({})));
        let random = fastrand::Rng::with_seed(0);
        let values = Values { random, known: known(&world.api, id), oddness: 0.0 };
        Self { served, world, values, faults: BTreeSet::new() }
    }

    /// Sends a few requests, each to a fresh world, and tells whether any succeeded.
    fn drive(&mut self, name: &str, mut send: impl FnMut(&mut Self) -> (String, Answer)) -> bool {
        // With a seed each, a new operation changes nothing for the others.
        let mix = |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(u64::from(byte));
        self.values.random.seed(name.bytes().fold(setting("GH_SIM_FUZZ_SEED", 1), mix));
        let mut has_succeeded = false;
        for round in 0..setting("GH_SIM_FUZZ_ROUNDS", 4) {
            self.values.oddness = [0.0, 0.15, 0.4][round as usize % 3];
            let (request, answer) = send(self);
            let request: String = request.chars().take(600).collect();
            if answer.status >= 500 && answer.status != 501 {
                self.faults.insert(format!("{request}: {}", answer.text()));
            }
            has_succeeded |= answer.status < 400 && answer.json["errors"].is_null();
            for finding in self.world.read("findings").as_array().unwrap() {
                let message = finding["message"].as_str().unwrap();
                if message.contains("internal error") || message.contains("breaks GitHub's") {
                    self.faults.insert(format!("{request}: {message}"));
                }
            }
            self.world.post("reset", json!({}));
        }
        has_succeeded
    }

    fn rest(&mut self, operation: &Operation) -> (String, Answer) {
        let mut path = String::new();
        for part in operation.path.split('/').skip(1) {
            let text = match part.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
                Some(name) => encoded(&self.parameter(&path, name)),
                None => part.into(),
            };
            path = format!("{path}/{text}");
        }
        let of = |part| record(&format!("{}:{part}", operation.id));
        let query = of("query").map(|schema| self.values.of("", &schema)).unwrap_or_default();
        for (index, (name, value)) in query.as_object().into_iter().flatten().enumerate() {
            let value = value.as_str().map_or(value.to_string(), String::from);
            path += &format!("{}{name}={}", if index == 0 { '?' } else { '&' }, encoded(&value));
        }
        let body = of("body").map(|schema| self.values.of("", &schema).to_string());
        let (method, body) = (operation.method, body.unwrap_or_default());
        // Only an App may write checks.
        let token =
            if operation.id.starts_with("checks/") { "GH_SIM_TOKEN_CI" } else { "GH_TOKEN" };
        let client = self.world.api.bearer(self.world.ready["env"][token].as_str().unwrap());
        (format!("{method} {path} {body}"), client.send(method, &path, body))
    }

    /// An id is best taken from the list that the path so far names.
    fn parameter(&mut self, before: &str, name: &str) -> String {
        let field = ["id", "number"].into_iter().find(|field| name.ends_with(&format!("_{field}")));
        let listed = field.map(|field| items(&self.world.api, before, field)).unwrap_or_default();
        match name {
            // An odd owner would end most requests at once.
            "owner" | "org" | "template_owner" => "acme".into(),
            "repo" | "template_repo" => "app".into(),
            _ if listed.is_empty() || self.values.is_odd() => self.values.text(name),
            _ => self.values.pick(&listed).to_string(),
        }
    }

    /// A value of a type as introspection describes it.
    fn input(&mut self, key: &str, ty: &Value, types: &HashMap<&str, &Value>, depth: u8) -> Value {
        match (ty["kind"].as_str().unwrap(), ty["name"].as_str().unwrap_or_default()) {
            ("NON_NULL", _) => self.input(key, &ty["ofType"], types, depth),
            ("LIST", _) => {
                let length = *self.values.pick(&[0, 1, 1, 2]);
                (0..length).map(|_| self.input(key, &ty["ofType"], types, depth)).collect()
            }
            ("ENUM", name) => {
                self.values.pick(types[name]["enumValues"].as_array().unwrap())["name"].clone()
            }
            ("INPUT_OBJECT", name) => {
                let fullness = self.values.random.f32().powi(2) / f32::from(depth);
                let mut object = serde_json::Map::new();
                for field in types[name]["inputFields"].as_array().unwrap() {
                    let (key, ty) = (field["name"].as_str().unwrap(), &field["type"]);
                    if ty["kind"] == "NON_NULL" || self.values.random.f32() < fullness {
                        object.insert(key.into(), self.input(key, ty, types, depth + 1));
                    }
                }
                object.into()
            }
            (_, "Boolean") => self.values.random.bool().into(),
            (_, "Int" | "Float") => self.values.number(key),
            (_, "DateTime" | "GitTimestamp") => self.values.text("time").into(),
            (_, "ID") if self.values.is_odd() => self.values.text("id").into(),
            _ => self.values.text(key).into(),
        }
    }

    /// `least` guards the generator itself: requests that all fail at the door would prove little.
    fn finish(self, driven: usize, reached: usize, least: usize) {
        eprintln!("{reached} of {driven} succeeded at least once");
        assert!(self.faults.is_empty(), "{}", Vec::from_iter(self.faults).join("\n\n"));
        assert!(reached >= least, "only {reached} of {driven} ever succeeded");
        drop(self.served);
    }
}

/// One field of each item of the list at `path`, which may be wrapped in an object.
fn items(api: &Client, path: &str, field: &str) -> Vec<Value> {
    let answer = api.get(path).json;
    let wrapped = || answer.as_object()?.values().find_map(Value::as_array);
    let list = answer.as_array().or_else(wrapped).into_iter().flatten();
    list.filter_map(|item| item.get(field).cloned()).collect()
}

fn known(api: &Client, id: &str) -> BTreeMap<String, Vec<Value>> {
    let commits = ["main", "fix"].map(|name| api.get(&format!("{APP}/commits/{name}")).ok());
    let shas = json!([commits[0]["sha"], commits[1]["sha"]]);
    let (tree, branches) =
        (json!([commits[0]["commit"]["tree"]["sha"]]), json!(["main", "next", "fix"]));
    let (repo, users) = (api.get(APP).ok(), json!(["alice", "bob"]));
    let mut known: BTreeMap<String, Vec<Value>> = serde_json::from_value(json!({
        "sha": shas, "oid": shas, "commitid": shas, "parent": shas, "object": shas, "tree": tree, "treesha": tree,
        "branch": branches, "base": branches, "head": branches, "refname": branches, "commitish": branches,
        "ref": ["main", "heads/fix", "refs/heads/new"], "basehead": ["main...fix"], "tag": ["v1"], "path": ["a.txt"],
        "username": users, "user": users, "assignee": users, "reviewer": users, "login": users,
        "name": ["bug", "KEY", "new"], "secretname": ["KEY"], "environmentname": ["live"], "label": ["bug"],
        "team": ["core"], "slug": ["core"], "color": ["ff0000"], "content": ["YQ=="], "email": ["a@example.com"],
        "url": ["https://hooks.test/new"], "time": ["2030-01-01T00:00:00Z"], "event": ["push"], "line": [2],
        "number": [1, 3], "pullnumber": [3], "attemptnumber": [1], "q": ["repo:acme/app is:issue Open", "a"],
        "repositoryid": [repo[id]], "ownerid": [repo["owner"][id]],
    }))
    .unwrap();
    for (list, names) in LISTS {
        // A ref has only a node id.
        let id = if names == ["ref"] { "node_id" } else { id };
        let ids = items(api, &format!("{APP}/{list}"), id);
        assert!(!ids.is_empty(), "the world has no {list}");
        for name in names.iter().chain(&[""]) {
            known.entry(format!("{name}id")).or_default().extend(ids.clone());
        }
    }
    let query =
        r#"{repository(owner: "acme", name: "app") {discussion(number: 20) {id category {id}}}}"#;
    let discussion = api.data(query, json!({}))["repository"]["discussion"].take();
    known.insert("discussionid".into(), vec![discussion["id"].clone()]);
    known.insert("categoryid".into(), vec![discussion["category"]["id"].clone()]);
    known
}

fn encoded(text: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    let encode = |byte| if plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    text.bytes().map(encode).collect()
}

#[test]
fn no_generated_request_panics_or_breaks_the_contract() {
    let (mut driver, mut driven, mut reached) = (Driver::start("id"), 0, 0);
    for operation in ghsim_spec::operations() {
        let bare = operation.path.replace(['{', '}'], "");
        let gap = format!("unsupported: {}", operation.id);
        if driver.served.first.api.send(operation.method, &bare, "").json["message"] != gap {
            driven += 1;
            reached += usize::from(driver.drive(operation.id, |driver| driver.rest(operation)));
        }
    }
    driver.finish(driven, reached, 220);
}

#[test]
fn no_generated_mutation_panics() {
    let (mut driver, mut driven, mut reached) = (Driver::start("node_id"), 0, 0);
    let ty = "type {kind name ofType {kind name ofType {kind name ofType {kind name}}}}";
    let query = format!(
        "{{__schema {{mutationType {{fields {{name args {{{ty}}}}}}} types {{name enumValues(includeDeprecated: true) {{name}} inputFields {{name {ty}}}}}}}}}"
    );
    let schema = driver.world.api.data(&query, json!({}))["__schema"].take();
    let types = schema["types"].as_array().unwrap().iter();
    let types: HashMap<_, _> = types.map(|ty| (ty["name"].as_str().unwrap(), ty)).collect();
    for mutation in schema["mutationType"]["fields"].as_array().unwrap() {
        let (name, ty) = (mutation["name"].as_str().unwrap(), &mutation["args"][0]["type"]);
        let input = ty["ofType"]["name"].as_str().unwrap();
        let query =
            format!("mutation($input: {input}!) {{{name}(input: $input) {{clientMutationId}}}}");
        let send = |driver: &mut Driver| {
            let variables = json!({"input": driver.input("", ty, &types, 1)});
            (format!("{name} {variables}"), driver.world.api.graphql(&query, variables))
        };
        driver.values.oddness = 0.0;
        let answer = send(&mut driver).1.json;
        driver.world.post("reset", json!({}));
        if answer["errors"][0]["message"] != format!("unsupported: Mutation.{name}") {
            driven += 1;
            reached += usize::from(driver.drive(name, send));
        }
    }
    driver.finish(driven, reached, 45);
}
