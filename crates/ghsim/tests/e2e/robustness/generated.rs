//! Every served operation and mutation, with requests generated from GitHub's contracts.
//!
//! A request that is refused at the door proves little. So plain requests are tried until one
//! succeeds, and that one is then varied. `GH_SIM_FUZZ_SEED` and `GH_SIM_FUZZ_ROUNDS` make for other
//! and longer runs.

use std::collections::{BTreeSet, HashMap};

use ghsim_api::coverage::{Kind, permissions_of};
use ghsim_spec::Operation;

use super::hints::{Hints, text_of};
use super::values::{Values, record};
use crate::server::served::{Served, World};
use crate::support::{APP_KEY, Answer, Client, Folder, Value, json};

/// How many plain requests may fail before an operation counts as out of reach.
const ATTEMPTS: usize = 30;

/// The requests of one operation or mutation. Each is an object with a `path`, a `query` and a `body`.
trait Requests {
    fn name(&self) -> &str;
    fn generate(&self, driver: &mut Driver) -> Value;
    fn send(&self, client: &Client, request: &Value) -> Answer;
}

struct Driver {
    world: World,
    hints: Hints,
    values: Values,
    /// The items of the lists that were read, by path.
    lists: HashMap<String, Vec<Value>>,
    faults: BTreeSet<String>,
    driven: usize,
    /// The last refusal of each operation that never succeeded.
    unreached: Vec<String>,
    _served: Served,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn has_succeeded(answer: &Answer) -> bool {
    answer.status < 400 && answer.json["errors"][0].is_null()
}

impl Driver {
    /// `id` is the key of an item's id: `id` for REST, and `node_id` for GraphQL.
    fn start(id: &'static str) -> Self {
        let folder = Folder::new();
        let base = std::fs::canonicalize("tests/e2e/robustness/world.yaml").unwrap();
        let world = json!({"extends": base, "apps": {"helper": {"private_key": *APP_KEY}}});
        folder.write("w.json", world.to_string());
        // Answers are held against the contract, but a generated call is no proof of coverage.
        let served = Served::start_in(folder, "GH_SIM_AUDIT=served.tsv", "w.json");
        let hints = Hints::apply(&served.first, id);
        let random = fastrand::Rng::with_seed(0);
        Self {
            world: World::new(served.first.post("fork", json!({}))),
            values: Values { random, known: hints.known(), oddness: 0.0, fullness: 0.0 },
            hints,
            lists: HashMap::new(),
            faults: BTreeSet::new(),
            driven: 0,
            unreached: Vec::new(),
            _served: served,
        }
    }

    fn drive(&mut self, requests: &impl Requests) {
        let seed_of = |seed: u64| {
            let mix = |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(u64::from(byte));
            requests.name().bytes().fold(seed, mix)
        };
        let mut given = self.hints.given(requests.name());
        let client = self.hints.client(&self.world, &given.remove("as").unwrap_or_default());

        // With a seed each, a new operation changes nothing for the others.
        self.values.random.seed(seed_of(0));
        self.driven += 1;
        let mut plain = Value::Null;
        for attempt in 1..=ATTEMPTS {
            (self.values.oddness, self.values.fullness) = (0.0, [0.3, 0.0, 0.0][attempt % 3]);
            plain = requests.generate(self);
            given.iter().for_each(|(key, value)| put(&mut plain, key, value));
            let answer = self.send(requests, &client, &plain);
            if has_succeeded(&answer) {
                break;
            } else if attempt == ATTEMPTS {
                self.unreached.push(format!("{} {plain}: {:.300}", requests.name(), answer.text()));
            }
        }

        self.values.random.seed(seed_of(setting("GH_SIM_FUZZ_SEED", 1)));
        for round in 0..setting("GH_SIM_FUZZ_ROUNDS", 2) {
            self.values.oddness = [0.1, 0.3, 0.0][round as usize % 3];
            self.values.fullness = self.values.random.f32().powi(2);
            let other = requests.generate(self);
            let mut request = self.values.blend(&plain, &other);
            // An odd owner would end most requests at once.
            for key in ["owner", "org", "repo"] {
                request["path"][key] = plain["path"][key].clone();
            }
            self.send(requests, &client, &request);
        }
    }

    /// Notes what went wrong, and leaves the world as it was.
    fn send(&mut self, requests: &impl Requests, client: &Client, request: &Value) -> Answer {
        let answer = requests.send(client, request);
        let mut fault = |what: &str| {
            self.faults.insert(format!("{} {:.900}: {what}", requests.name(), request.to_string()));
        };
        let has_crashed = answer.status >= 500 && answer.status != 501;
        if has_crashed {
            fault(&answer.text());
        }
        // A refusal changes nothing.
        if has_crashed || answer.status < 400 {
            for finding in self.world.read("findings").as_array().unwrap() {
                let message = finding["message"].as_str().unwrap();
                if message.contains("internal error") || message.contains("breaks GitHub's") {
                    fault(message);
                }
            }
            self.world.post("reset", json!({}));
        }
        answer
    }

    /// A path's parameter is best taken from the list that the path so far names.
    fn parameter(&mut self, before: &str, name: &str) -> Value {
        let fields = ["id", "number", "name", "slug"];
        let field = fields.into_iter().find(|field| name.rsplit('_').next() == Some(field));
        let mut listed = Vec::new();
        if let Some(field) = field {
            let list = self.lists.entry(before.into());
            let items = list.or_insert_with(|| items(self.world.api.get(before).json));
            listed.extend(items.iter().filter_map(|item| item.get(field).cloned()));
        }
        if listed.is_empty() {
            self.values.text(name).into()
        } else {
            self.values.pick(&listed).clone()
        }
    }

    fn finish(self) {
        let (reached, unreached) = (self.driven - self.unreached.len(), self.unreached.join("\n"));
        eprintln!("{reached} of {} succeeded at least once. Not so:\n{unreached}", self.driven);
        assert!(self.faults.is_empty(), "{}", Vec::from_iter(self.faults).join("\n\n"));
        assert!(reached * 100 >= self.driven * 95, "too few succeeded: add to hints.yaml");
    }
}

/// Sets a key in the part of the request that has it. The key `body!` is the whole body.
fn put(request: &mut Value, key: &str, value: &Value) {
    let slot = match key {
        "body!" => &mut request["body"],
        _ if request["path"].get(key).is_some() => &mut request["path"][key],
        _ if request["body"].is_object() => &mut request["body"][key],
        _ => &mut request["query"][key],
    };
    *slot = value.clone();
}

/// A list may be wrapped in an object.
fn items(answer: Value) -> Vec<Value> {
    let wrapped = || answer.as_object()?.values().find_map(Value::as_array);
    answer.as_array().or_else(wrapped).cloned().unwrap_or_default()
}

fn encoded(value: &Value) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    let encode = |byte| if plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    text_of(value).bytes().map(encode).collect()
}

/// Fills an operation's path. `value` takes the path so far and a parameter's name.
fn path_of(operation: &Operation, mut value: impl FnMut(&str, &str) -> Value) -> String {
    operation.path.split('/').skip(1).fold(String::new(), |path, part| {
        match part.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
            Some(name) => format!("{path}/{}", encoded(&value(&path, name))),
            None => format!("{path}/{part}"),
        }
    })
}

impl Requests for Operation {
    fn name(&self) -> &str {
        self.id
    }

    fn generate(&self, driver: &mut Driver) -> Value {
        let (given, mut path) = (driver.hints.given(self.id), json!({}));
        path_of(self, |before, name| {
            path[name] = given.get(name).cloned().unwrap_or_else(|| driver.parameter(before, name));
            path[name].clone()
        });
        let [query, body] = ["query", "body"].map(|part| {
            record(&format!("{}:{part}", self.id)).map(|schema| driver.values.of("", &schema))
        });
        json!({"path": path, "query": query.filter(Value::is_object), "body": body})
    }

    fn send(&self, client: &Client, request: &Value) -> Answer {
        let host = if self.id.starts_with("repos/upload-") { "uploads" } else { "api" };
        let path = path_of(self, |_, name| request["path"][name].clone());
        let query = request["query"].as_object().into_iter().flatten();
        let query: Vec<_> = query.map(|(key, value)| format!("{key}={}", encoded(value))).collect();
        let url = format!("https://{host}.github.com{path}?{}", query.join("&"));
        let body = Some(&request["body"]).filter(|body| !body.is_null());
        let client = client.header("content-type", "application/json");
        client.send(self.method, &url, body.map_or(String::new(), Value::to_string))
    }
}

struct Mutation<'a> {
    /// As introspection describes it.
    field: &'a Value,
    types: &'a HashMap<&'a str, &'a Value>,
}

impl Requests for Mutation<'_> {
    fn name(&self) -> &str {
        self.field["name"].as_str().unwrap()
    }

    fn generate(&self, driver: &mut Driver) -> Value {
        json!({"body": driver.values.input(self.name(), &self.field["args"][0]["type"], self.types)})
    }

    fn send(&self, client: &Client, request: &Value) -> Answer {
        let (name, input) =
            (self.name(), text_of(&self.field["args"][0]["type"]["ofType"]["name"]));
        let query =
            format!("mutation($input: {input}!) {{{name}(input: $input) {{clientMutationId}}}}");
        client.graphql(&query, json!({"input": request["body"]}))
    }
}

#[test]
fn no_generated_request_panics_or_breaks_the_contract() {
    let mut driver = Driver::start("id");
    let served = ghsim_spec::operations().iter().filter(|it| permissions_of(it.id).is_some());
    served.for_each(|operation| driver.drive(operation));
    driver.finish();
}

#[test]
fn no_generated_mutation_panics() {
    let mut driver = Driver::start("node_id");
    let ty = "type {kind name ofType {kind name ofType {kind name ofType {kind name}}}}";
    let query = format!(
        "{{__schema {{mutationType {{fields(includeDeprecated: true) {{name args {{{ty}}}}}}} types {{name enumValues(includeDeprecated: true) {{name}} inputFields {{name {ty}}}}}}}}}"
    );
    let schema = driver.world.api.data(&query, json!({}))["__schema"].take();
    let types = schema["types"].as_array().unwrap().iter();
    let types: HashMap<_, _> = types.map(|ty| (ty["name"].as_str().unwrap(), ty)).collect();
    for field in schema["mutationType"]["fields"].as_array().unwrap() {
        let mutation = Mutation { field, types: &types };
        if Kind::Graphql.serves(&format!("Mutation.{}", mutation.name())) {
            driver.drive(&mutation);
        }
    }
    driver.finish();
}
