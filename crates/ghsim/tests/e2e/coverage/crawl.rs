//! Follows every field from the root of a rich world, and every global id that it meets.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::LazyLock,
};

use ghsim_api::coverage::Kind;

use crate::support::{Hub, Value, json};

const INTROSPECTION: &str = "{__schema {types {name interfaces {name} possibleTypes {name}
    fields(includeDeprecated: true) {name args {name defaultValue type {kind}}
        type {name ofType {name ofType {name ofType {name}}}}}}}}";

/// What `rich.yaml` has for the arguments that fields require, by coordinate or by name.
static ARGUMENTS: LazyLock<String> = LazyLock::new(|| beside("arguments.txt"));

/// More of one type would only repeat the work.
const NODES_OF_A_TYPE: usize = 8;

struct Crawl<'a> {
    hub: &'a Hub,
    types: HashMap<&'a str, &'a Value>,
    /// The fields that answered `UNSUPPORTED`, and those that answered.
    gaps: BTreeSet<String>,
    selected: BTreeSet<String>,
    met: BTreeMap<String, BTreeSet<String>>,
    waiting: BTreeMap<String, Vec<String>>,
    /// The types whose ids `nodes` refuses as unsupported.
    only_nested: BTreeSet<&'a str>,
    faults: BTreeSet<String>,
}

fn beside(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/e2e/coverage/{file}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn name(of: &Value) -> &str {
    of["name"].as_str().unwrap_or_else(|| name(&of["ofType"]))
}

/// None if the field requires an argument that the world has no value for.
fn arguments(coordinate: &str, field: &Value, size: usize) -> Option<String> {
    let known =
        |key: &str| ARGUMENTS.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
    let mut given = Vec::new();
    for argument in items(&field["args"]) {
        let key = name(argument);
        let is_required =
            argument["type"]["kind"] == "NON_NULL" && argument["defaultValue"].is_null();
        match known(&format!("{coordinate}({key})")) {
            Some(value) => given.push(format!("{key}: {value}")),
            None if is_required => given.push(format!("{key}: {}", known(key)?)),
            None if key == "first" => given.push(format!("first: {size}")),
            None => {}
        }
    }
    Some(if given.is_empty() { String::new() } else { format!("({})", given.join(", ")) })
}

impl<'a> Crawl<'a> {
    fn is_node(&self, ty: &str) -> bool {
        !self.only_nested.contains(ty)
            && !self.gaps.contains(&format!("{ty}.id"))
            && items(&self.types[ty]["interfaces"]).any(|interface| name(interface) == "Node")
    }

    fn all_fields(&self, ty: &'a str, above: &[&'a str]) -> String {
        let (path, size) = ([above, &[ty]].concat(), if above.is_empty() { 100 } else { 5 });
        let selection = |field: &'a Value| {
            let coordinate = format!("{ty}.{}", name(field));
            let arguments =
                arguments(&coordinate, field, size).filter(|_| !self.gaps.contains(&coordinate))?;
            Some(format!("{}{arguments}{}", name(field), self.below(name(&field["type"]), &path)))
        };
        let fields: Vec<_> = items(&self.types[ty]["fields"]).filter_map(selection).collect();
        format!("__typename {}", fields.join(" "))
    }

    /// A node gives its id, and is read later. Anything else is read in place.
    fn below(&self, ty: &'a str, path: &[&'a str]) -> String {
        let definition = self.types[ty];
        let objects: Vec<_> = match (&definition["possibleTypes"], &definition["fields"]) {
            (Value::Null, Value::Null) => return String::new(),
            (Value::Null, _) => vec![ty],
            (possible, _) => items(possible).map(name).collect(),
        };
        let (nodes, others): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|it| self.is_node(it));
        let in_place = (others.into_iter())
            .filter(|other| path.len() < 5 && !path.contains(other))
            .map(|other| format!(" ... on {other} {{{}}}", self.all_fields(other, path)));
        let id = if nodes.is_empty() { "" } else { " ... on Node {id}" };
        format!(" {{__typename{id}{}}}", in_place.collect::<String>())
    }

    /// Asks again without each gap that shows, until none does.
    fn read(&mut self, query: impl Fn(&Self) -> String) -> Value {
        loop {
            let mut answer = self.hub.graphql(&query(self), json!({})).ok();
            let (known, mut faults) = (self.gaps.len(), Vec::new());
            for error in items(&answer["errors"]) {
                match error["message"].as_str().unwrap().strip_prefix("unsupported: ") {
                    Some(gap) => drop(self.gaps.insert(gap.split('(').next().unwrap().to_owned())),
                    // A field that looks a thing up is asked of all objects, and not each has it.
                    None if error["type"] == "NOT_FOUND" => {}
                    None => faults.push(error.to_string()),
                }
            }
            if self.gaps.len() == known {
                self.faults.extend(faults);
                self.note(&answer["data"]);
                return answer["data"].take();
            }
        }
    }

    fn note(&mut self, value: &Value) {
        items(value).for_each(|item| self.note(item));
        let Some(object) = value.as_object() else { return };
        let ty = value["__typename"].as_str().unwrap();
        for (field, value) in object {
            self.selected.insert(format!("{ty}.{field}"));
            if value.pointer("/__typename").or(value.pointer("/0/__typename")).is_some() {
                self.note(value);
            }
        }
        if let Some(id) = value["id"].as_str().filter(|_| self.is_node(ty)) {
            let met = self.met.entry(ty.to_owned()).or_default();
            if met.len() < NODES_OF_A_TYPE && met.insert(id.to_owned()) {
                self.waiting.entry(ty.to_owned()).or_default().push(id.to_owned());
            }
        }
    }

    fn run(&mut self) {
        self.read(|crawl| format!("{{{}}}", crawl.all_fields("Query", &[])));
        // Only REST hands out this id.
        let invitations = self.hub.get("/repos/acme/app/invitations").ok();
        let invitation = invitations[0]["node_id"].as_str().unwrap().to_owned();
        self.waiting.insert("RepositoryInvitation".into(), vec![invitation]);
        while let Some((ty, ids)) = self.waiting.pop_first() {
            let ty = name(self.types[ty.as_str()]);
            let found = self.read(|crawl| {
                let (ids, fields) = (json!(ids), crawl.all_fields(ty, &[]));
                format!("{{__typename nodes(ids: {ids}) {{__typename ... on {ty} {{{fields}}}}}}}")
            });
            if self.gaps.remove("Query.node") {
                self.only_nested.insert(ty);
                continue;
            }
            let lost = ids.iter().enumerate().filter(|(at, id)| found["nodes"][at]["id"] != **id);
            self.faults.extend(lost.map(|(_, id)| format!("the {ty} {id} is not found by its id")));
        }
    }
}

#[test]
fn every_served_field_resolves_on_a_rich_world_and_every_id_leads_back() {
    let hub = Hub::new(&beside("rich.yaml"));
    hub.sh(&beside("rich.sh")).ok();
    let schema = hub.data(INTROSPECTION, json!({}));
    let mut crawl = Crawl {
        hub: &hub,
        types: items(&schema["__schema"]["types"]).map(|ty| (name(ty), ty)).collect(),
        gaps: BTreeSet::new(),
        selected: BTreeSet::new(),
        met: BTreeMap::new(),
        waiting: BTreeMap::new(),
        only_nested: BTreeSet::new(),
        faults: BTreeSet::new(),
    };
    // A round may learn of types that have to be read in place, which the next then does.
    let mut known = None;
    while known.replace(crawl.only_nested.len()) != Some(crawl.only_nested.len()) {
        crawl.met.clear();
        crawl.run();
    }
    hub.take_unsupported();
    assert!(crawl.faults.is_empty(), "{}", Vec::from_iter(crawl.faults).join("\n"));

    let of_writes = ["Mutation.", "Payload.", "ProjectV2ActorConnection."];
    let is_read = |field: &str| !of_writes.iter().any(|ty| field.contains(ty));
    let missed: Vec<_> = (Kind::Graphql.entries().into_iter())
        .filter(|field| {
            field.served && is_read(&field.name) && !crawl.selected.contains(&field.name)
        })
        .map(|field| field.name)
        .collect();
    assert!(missed.is_empty(), "give the rich world what leads to: {}", missed.join(" "));
}
