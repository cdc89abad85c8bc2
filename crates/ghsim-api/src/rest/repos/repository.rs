use std::collections::HashSet;

use ghsim_core::{
    Error, Id, Result,
    identity::AccountKind,
    repos::{SecurityFeature, Settings},
};
use http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.ok(|out| views::full_repository(out, repo))
}

pub(super) fn update(call: &mut Call) -> Reply {
    let id = call.repo()?.id;
    let settings = settings(call, &call.repo()?.settings, &["name"])?;
    call.tx.update_settings(id, settings)?;
    if let Some(name) = call.body["name"].as_str() {
        call.tx.rename_repo(id, name)?;
    }
    get(call)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_repo(call.repo()?.id)?;
    Ok(no_content())
}

pub(super) fn transfer(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        new_owner: String,
        new_name: Option<String>,
        team_ids: Option<Vec<Id>>,
    }
    let Body { new_owner, new_name, team_ids } = call.body()?;
    let owner =
        call.tx.world.account_named(&new_owner).filter(|owner| owner.kind != AccountKind::Bot);
    let (owner, before) =
        (owner.ok_or_else(|| Error::invalid("Invalid new_owner"))?.id, call.repo()?.clone());
    call.tx.transfer_repo(before.id, owner, new_name.as_deref(), &team_ids.unwrap_or_default())?;
    // GitHub answers before it has begun.
    call.reply(StatusCode::ACCEPTED, |out| views::listed_repository(out, &before))
}

pub(super) fn hash_algorithm(call: &mut Call) -> Reply {
    call.ok(|out| out.put("hash_algorithm", "sha1"))
}

pub(super) fn languages(call: &mut Call) -> Reply {
    let languages = &call.tx.world.survey(call.repo()?).languages;
    call.ok(|out| languages.iter().for_each(|(language, size)| out.put(language.name, size)))
}

pub(super) fn properties(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    if call.tx.world.account(repo.owner).kind != AccountKind::Organization {
        return Err(Error::not_found());
    }
    call.whole_list(&repo.properties, |out, (name, value)| {
        out.put("property_name", name);
        out.put("value", json!(value));
    })
}

pub(super) fn topics(call: &mut Call) -> Reply {
    let page = call.page(&call.repo()?.settings.topics);
    Ok(call.linked(&page, call.ok(|out| out.values("names", &page.items))?))
}

pub(super) fn replace_topics(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        names: Vec<String>,
    }
    let Body { names } = call.body()?;
    call.tx.set_topics(call.repo()?.id, &names)?;
    let repo = call.repo()?;
    call.ok(|out| out.values("names", &repo.settings.topics))
}

/// `base` with what the body sets. The caller reads the keys in `own` itself.
pub(super) fn settings(call: &Call, base: &Settings, own: &[&str]) -> Result<Settings> {
    let operation = call.route.operation;
    let ignored: HashSet<_> =
        operation.unknown_keys(&call.body).into_iter().map(|key| key.path).collect();
    let mut settings = serde_json::to_value(base).unwrap_or_default();
    let mut body: Map<String, Value> = call.body()?;
    body.retain(|key, _| !own.contains(&&**key) && !ignored.contains(key));
    let visibility = body.shift_remove("visibility");
    for (key, value) in body {
        match (&*key, &value) {
            ("description" | "homepage", _) => settings[key] = value,
            (_, Value::Null) | ("has_pull_requests", Value::Bool(true)) => {}

            ("pull_request_creation_policy", _) if value == "all" => {}
            ("security_and_analysis", Value::Object(features)) => {
                for (feature, switch) in features {
                    if SecurityFeature::deserialize(json!(feature)).is_err() {
                        return Err(Error::unsupported(format_args!(
                            "{} with `{key}.{feature}`",
                            operation.id
                        )));
                    }
                    if !switch.is_null() {
                        settings[&key][feature] = switch.clone();
                    }
                }
            }
            ("use_squash_pr_title_as_default", Value::Bool(is_used)) => {
                settings["squash_merge_commit_title"] =
                    if *is_used { "PR_TITLE" } else { "COMMIT_OR_PR_TITLE" }.into();
            }
            _ if settings.get(&key).is_some() => settings[key] = value,
            _ => return Err(Error::unsupported(format_args!("{} with `{key}`", operation.id))),
        }
    }
    if let Some(Value::String(visibility)) = visibility {
        settings["private"] = Settings::is_private_visibility(&visibility)?.into();
    }
    serde_json::from_value(settings)
        .map_err(|error| Error::invalid(format!("Invalid request.\n\n{error}")))
}
