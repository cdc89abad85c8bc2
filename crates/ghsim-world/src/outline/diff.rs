use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::Seed;

/// Something that was added, removed or changed.
#[derive(Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Keys of the [`Outline`](super::Outline). With neither value, a part that differs in what
    /// the outline leaves out, such as dates or reactions.
    pub path: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

impl Seed {
    /// What turns this world into `other`. Credentials and spent quota do not count.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        compare(&[], Some(&json!(self.outline())), Some(&json!(other.outline())), &mut found);
        let details: HashMap<_, _> = other.details().into_iter().collect();
        for (path, before) in self.details() {
            // Where the outline of a repository differs, so do its details, and to say so is noise.
            let scope = &path[..path.len() - 1];
            let is_told = |told: &Difference| {
                told.path.starts_with(scope) && (told.before.is_some() || told.after.is_some())
            };
            let is_apart = scope.len() == 2 && !OUTLINED.contains(&path[2].as_str());
            if details.get(&path).is_some_and(|after| *after != before)
                && (is_apart || !found.iter().any(is_told))
            {
                found.push(Difference { path, before: None, after: None });
            }
        }
        found
    }

    /// All the rest as it is stored, part by part.
    fn details(&self) -> Vec<(Vec<String>, Value)> {
        let world = &self.world;
        let mut parts = Vec::new();
        let mut add = |scope: &[&str], stored: Value| {
            let Value::Object(stored) = stored else { return };
            let path = |part: &str| scope.iter().copied().chain([part]).map(String::from).collect();
            parts.extend(
                stored
                    .into_iter()
                    .map(|(part, value)| (path(&part), self.without_credentials(value))),
            );
        };
        for repo in world.repos.all() {
            add(&["repos", &repo.full_name], json!(repo));
        }
        let identities = &world.identities;
        let grants: std::collections::BTreeMap<_, _> =
            identities.tokens.values().map(|token| (&token.name, &token.grant)).collect();
        add(
            &[],
            json!({
                    "users": identities.accounts, "personal": world.personal, "teams": identities.teams, "tokens": grants,
                    "apps": (&identities.apps, &identities.installations), "webhooks": world.hooks,
                "projects": world.projects, "issue_fields": world.issue_fields,
            "rulesets": world.repos.org_rulesets, "public_members": identities.public_members,
                    "markers": world.markers, "faults": self.setup.faults, "network": self.setup.network,
                    "lag": (world.lag.mergeable.reads, world.lag.search.reads),
                    "rate_limits": (identities.quotas.off, &identities.quotas.limits),
                    "actions": crate::ActionsSetup { folder: None, ..self.setup.actions.clone() },
                }),
        );
        parts
    }

    /// A secret may hold a token, whose value is random.
    fn without_credentials(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self
                .world
                .identities
                .tokens
                .get(&text)
                .map_or(text, |token| token.name.clone())
                .into(),
            Value::Array(items) => {
                items.into_iter().map(|item| self.without_credentials(item)).collect()
            }
            Value::Object(map) => {
                map.into_iter().map(|(key, item)| (key, self.without_credentials(item))).collect()
            }
            other => other,
        }
    }
}

/// The stored parts of a repository that change with what its outline shows.
const OUTLINED: [&str; 18] = [
    "id",
    "activity",
    "owner",
    "network",
    "parent",
    "settings",
    "collaborators",
    "created",
    "updated",
    "pushed",
    "refs",
    "issues",
    "pulls",
    "checks",
    "actions",
    "last_number",
    "name",
    "full_name",
];

fn compare(
    path: &[String],
    before: Option<&Value>,
    after: Option<&Value>,
    found: &mut Vec<Difference>,
) {
    let mut add = |before: Option<&Value>, after: Option<&Value>| {
        found.push(Difference {
            path: path.to_vec(),
            before: before.cloned(),
            after: after.cloned(),
        });
    };
    match (before, after) {
        _ if before == after => {}
        (Some(Value::Object(before)), Some(Value::Object(after))) => {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                compare(
                    &[path, std::slice::from_ref(key)].concat(),
                    before.get(key),
                    after.get(key),
                    found,
                );
            }
        }
        (Some(Value::Array(before)), Some(Value::Array(after))) => {
            surplus(before, after).for_each(|item| add(Some(item), None));
            surplus(after, before).for_each(|item| add(None, Some(item)));
        }
        _ => add(before, after),
    }
}

/// The items that `others` has fewer of.
fn surplus<'a>(items: &'a [Value], others: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    let mut unmatched = HashMap::<&Value, isize>::new();
    others.iter().for_each(|other| *unmatched.entry(other).or_default() += 1);
    items.iter().filter(move |item| {
        let left = unmatched.entry(item).or_default();
        *left -= 1;
        *left < 0
    })
}
