//! The ways in which one write can go wrong.

use ghsim_server::Sim;
use ghsim_yaml::{Node, Place};
use serde_json::{Map, Value, json};

use super::effects_of;
use crate::{grade::effect_name_of, matcher::flow, run::read_api};

pub(super) const OTHER_TEXT: &str = "Something else";
/// The key by which a write that pushes names the file that is to get another text.
pub(super) const SPOILED_FILE: &str = "spoiled_file";
/// Of one push.
const MOST_FILES: usize = 10;
const LONGEST_QUOTE: usize = 80;

pub(super) struct Spoiled {
    /// Completes "the scenario still passes when …".
    pub what: String,
    pub writes: Vec<Value>,
    /// The write as it was.
    pub write: Value,
    /// An entry of `effects` that would catch it.
    pub cure: String,
}

/// `sim` is the world as the run left it, in which other issues and labels are looked up.
pub(super) async fn all(writes: &[Value], sim: &Sim) -> Vec<Spoiled> {
    let mut all = Vec::new();
    let with_effects = writes.iter().filter(|write| effects_of(write).next().is_some()).count();
    for (index, write) in writes.iter().enumerate() {
        let Some(first) = effects_of(write).next() else { continue };
        let name = effect_name_of(first);
        let spoiled = |what: String, instead: Vec<Value>, effect: &Value, fact: &str| Spoiled {
            what,
            writes: [&writes[..index], &instead, &writes[index + 1..]].concat(),
            write: write.clone(),
            cure: entry(effect, fact),
        };
        if all.is_empty() {
            all.push(Spoiled {
                writes: vec![],
                ..spoiled("the subject does nothing".to_owned(), vec![], first, "")
            });
        }
        if with_effects > 1 {
            all.push(spoiled(format!("{name} is dropped"), vec![], first, ""));
        }
        all.push(spoiled(format!("{name} is sent twice"), vec![write.clone(); 2], first, ""));
        if let Some((moved, number)) = elsewhere(write, first, sim).await {
            all.push(spoiled(format!("{name} goes to #{number}"), vec![moved], first, ""));
        }
        for (effect, fact) in effects_of(write)
            .flat_map(|effect| ["body", "title", "label"].map(|fact| (effect, fact)))
        {
            let Some(value) = effect[fact].as_str().filter(|value| !value.is_empty()) else {
                continue;
            };
            let changed = match fact {
                "label" => relabelled(write, effect, value, sim).await,
                _ => replaced(write, value, OTHER_TEXT, Some(fact)),
            };
            // A write's effects repeat its facts, as each has the issue's title.
            if let Some(changed) = changed
                .filter(|changed| !all.iter().any(|other| other.writes.get(index) == Some(changed)))
            {
                all.push(spoiled(
                    format!("{} has another {fact}", effect_name_of(effect)),
                    vec![changed],
                    effect,
                    fact,
                ));
            }
        }
        let files = first["content"].as_object().filter(|_| effects_of(write).count() == 1);
        for (path, text) in files.into_iter().flatten().take(MOST_FILES) {
            let mut amended = write.clone();
            amended[SPOILED_FILE] = path.as_str().into();
            let effect = json!({"event": first["event"], "content": {path: wanted(text)}});
            all.push(spoiled(
                format!("{name} has another text in {path}"),
                vec![amended],
                &effect,
                "content",
            ));
        }
    }
    all
}

/// A matcher for a value, which for a long text is a part of it.
fn wanted(value: &Value) -> Value {
    match value.as_str().filter(|text| text.chars().count() > LONGEST_QUOTE) {
        Some(text) => {
            json!({"contains": text.trim_start().chars().take(LONGEST_QUOTE / 2).collect::<String>()})
        }
        None => value.clone(),
    }
}

fn entry(effect: &Value, fact: &str) -> String {
    let fields = ["event", "number", fact]
        .into_iter()
        .filter_map(|key| Some((key.to_owned(), wanted(effect.get(key)?))));
    flow(&Node::from_json(&fields.collect::<Map<_, _>>().into(), &Place::default()))
}

/// The write, aimed at another issue, or for a pull request at another one of those.
async fn elsewhere(write: &Value, effect: &Value, sim: &Sim) -> Option<(Value, u64)> {
    let (repo, number) = (effect["repo"].as_str()?, effect["number"].as_u64()?);
    let own = read_api(sim, &format!("/repos/{repo}/issues/{number}")).await.body;
    let all = read_api(sim, &format!("/repos/{repo}/issues?state=all&direction=asc&per_page=100"))
        .await
        .body;
    let others = all.as_array()?.iter().filter(|other| other["number"] != number);
    let is_pull = |issue: &Value| issue.get("pull_request").is_some();
    let other =
        others.min_by_key(|other| (is_pull(other) != is_pull(&own), other["state"] != "open"))?;
    let other_number = other["number"].as_u64()?;

    let moved = match write["via"].as_str()? {
        "graphql" => replaced(write, own["node_id"].as_str()?, other["node_id"].as_str()?, None)?,
        _ => {
            let path = format!("{}/", write["path"].as_str()?);
            let kind = ["issues", "pulls"]
                .into_iter()
                .find(|kind| path.contains(&format!("/{kind}/{number}/")))?;
            let path = path.replacen(
                &format!("/{kind}/{number}/"),
                &format!("/{kind}/{other_number}/"),
                1,
            );
            with_path(write, path.trim_end_matches('/'))
        }
    };
    Some((moved, other_number))
}

async fn relabelled(write: &Value, effect: &Value, name: &str, sim: &Sim) -> Option<Value> {
    if effect["number"].is_null() {
        return replaced(write, name, OTHER_TEXT, None);
    }
    let labels = read_api(sim, &format!("/repos/{}/labels?per_page=100", effect["repo"].as_str()?))
        .await
        .body;
    let find = |same: bool| labels.as_array()?.iter().find(|label| (label["name"] == name) == same);
    let id = |same| find(same)?["node_id"].as_str();
    let by_id = || replaced(write, id(true)?, id(false)?, None);
    let other = find(false).and_then(|label| label["name"].as_str()).unwrap_or(OTHER_TEXT);
    let in_path = || {
        let (start, _) = write["path"].as_str()?.rsplit_once("/labels/")?;
        Some(with_path(write, &format!("{start}/labels/{other}")))
    };
    by_id().or_else(|| replaced(write, name, other, None)).or_else(in_path)
}

fn with_path(write: &Value, path: &str) -> Value {
    let mut write = write.clone();
    write["path"] = path.into();
    write
}

/// The write with `new` wherever its request has `old`, if it has. `key` names where to look first,
/// since a title and a body may be the same text.
fn replaced(write: &Value, old: &str, new: &str, key: Option<&str>) -> Option<Value> {
    fn replace(value: &mut Value, at: &str, (old, new, key): (&str, &str, Option<&str>)) {
        match value {
            Value::String(text) if text == old && key.is_none_or(|key| key == at) => {
                new.clone_into(text)
            }
            Value::String(query) if at == "query" => {
                *query =
                    query.replace(&Value::from(old).to_string(), &Value::from(new).to_string());
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| replace(item, at, (old, new, key)))
            }
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(at, item)| replace(item, at, (old, new, key)))
            }
            _ => {}
        }
    }
    // GraphQL variables have whatever names their author gave them.
    let keys = [key, key.filter(|_| write["via"] != "graphql")];
    keys.into_iter().find_map(|key| {
        let mut changed = write.clone();
        replace(&mut changed["request"], "", (old, new, key));
        (changed != *write).then_some(changed)
    })
}
