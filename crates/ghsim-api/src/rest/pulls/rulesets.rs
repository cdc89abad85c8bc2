use ghsim_core::{
    Error, Id, Result,
    pulls::{BypassActor, Conditions, Enforcement, Rule, RulesetSpec},
    repos::branch_ref,
};
use http::StatusCode;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
    views,
};

pub(super) fn list_rules(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let rulesets = repo.rulesets_on(&branch_ref(call.param("branch"))).into_iter();
    let rules =
        rulesets.flat_map(|ruleset| ruleset.spec.rules.iter().map(move |rule| (ruleset, rule)));
    call.list(rules, |out, (ruleset, rule)| {
        views::repository_rule_detailed(out, repo, ruleset, rule)
    })
}

pub(super) fn list(call: &mut Call) -> Reply {
    note_parents(call);
    let (repo, targets) = (call.repo()?, call.query("targets"));
    let rulesets = repo.pulls.rulesets.values().filter(|ruleset| {
        targets.is_none_or(|targets| {
            targets.split(',').any(|target| target == <&str>::from(ruleset.spec.target))
        })
    });
    call.list(rulesets, |out, ruleset| views::ruleset_summary(out, repo, ruleset))
}

pub(super) fn get(call: &mut Call) -> Reply {
    note_parents(call);
    show(call, StatusCode::OK, call.parsed("ruleset_id")?)
}

pub(super) fn create(call: &mut Call) -> Reply {
    let spec = read_over(call, RulesetSpec::default())?;
    let id = call.tx.save_ruleset(call.repo()?.id, None, spec)?;
    show(call, StatusCode::CREATED, id)
}

pub(super) fn update(call: &mut Call) -> Reply {
    let id = call.parsed("ruleset_id")?;
    let spec = read_over(call, call.repo()?.ruleset(id)?.spec.clone())?;
    call.tx.save_ruleset(call.repo()?.id, Some(id), spec)?;
    show(call, StatusCode::OK, id)
}

pub(super) fn delete(call: &mut Call) -> Reply {
    call.tx.delete_ruleset(call.repo()?.id, call.parsed("ruleset_id")?)?;
    Ok(no_content())
}

/// A world's organizations have no rulesets, so `includes_parents` changes nothing.
fn note_parents(call: &Call) {
    call.query("includes_parents");
}

/// `spec` with what the body gives in place of its own.
fn read_over(call: &Call, spec: RulesetSpec) -> Result<RulesetSpec> {
    #[derive(Deserialize)]
    struct Body {
        name: Option<String>,
        target: Option<Value>,
        enforcement: Option<Enforcement>,
        bypass_actors: Option<Vec<BypassActor>>,
        conditions: Option<Conditions>,
        rules: Option<Vec<Value>>,
    }
    let Body { name, target, enforcement, bypass_actors, conditions, rules } = call.body()?;
    Ok(RulesetSpec {
        name: name.unwrap_or(spec.name),
        target: target.map_or(Ok(spec.target), |target| modelled(&target))?,
        enforcement: enforcement.unwrap_or(spec.enforcement),
        bypass_actors: bypass_actors.unwrap_or(spec.bypass_actors),
        conditions: conditions.unwrap_or(spec.conditions),
        rules: rules.map_or(Ok(spec.rules), |rules| rules.iter().map(rule).collect())?,
    })
}

fn rule(value: &Value) -> Result<Rule> {
    let bare =
        value["type"].as_str().filter(|_| value["parameters"].is_null()).and_then(Rule::bare);
    bare.map_or_else(|| modelled(value), Ok)
}

/// The value has passed GitHub's schema, so what does not fit is the simulator's gap.
fn modelled<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|_| Error::unsupported(format_args!("a ruleset with {value}")))
}

fn show(call: &Call, status: StatusCode, id: Id) -> Reply {
    let (repo, ruleset) = (call.repo()?, call.repo()?.ruleset(id)?);
    call.reply(status, |out| views::repository_ruleset(out, repo, ruleset))
}
