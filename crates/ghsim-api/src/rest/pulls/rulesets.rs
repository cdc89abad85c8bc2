use ghsim_core::{
    Error, Id, Result,
    pulls::{BypassActor, Enforcement, Rule, Ruleset, RulesetSpec},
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
    let (repo, with_parents) = (call.repo()?, includes_parents(call));
    let rulesets =
        repo.pulls.rulesets.values().filter(|ruleset| with_parents || ruleset.org.is_none());
    list_of(call, repo.id, rulesets)
}

pub(super) fn get(call: &mut Call) -> Reply {
    let id = call.parsed("ruleset_id")?;
    if !includes_parents(call) && call.repo()?.ruleset(id)?.org.is_some() {
        return Err(Error::not_found());
    }
    show(call, StatusCode::OK, id)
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

pub(super) fn list_for_org(call: &mut Call) -> Reply {
    let org = administered_org(call)?;
    list_of(call, org, call.tx.world.rulesets_of_org(org))
}

pub(super) fn get_for_org(call: &mut Call) -> Reply {
    show_for_org(call, StatusCode::OK, call.parsed("ruleset_id")?)
}

pub(super) fn create_for_org(call: &mut Call) -> Reply {
    let spec = read_over(call, RulesetSpec::default())?;
    let id = call.tx.save_org_ruleset(administered_org(call)?, None, spec)?;
    show_for_org(call, StatusCode::CREATED, id)
}

pub(super) fn update_for_org(call: &mut Call) -> Reply {
    let (org, id) = (administered_org(call)?, call.parsed("ruleset_id")?);
    let spec = read_over(call, call.tx.world.org_ruleset(org, id)?.spec.clone())?;
    call.tx.save_org_ruleset(org, Some(id), spec)?;
    show_for_org(call, StatusCode::OK, id)
}

pub(super) fn delete_for_org(call: &mut Call) -> Reply {
    call.tx.delete_org_ruleset(administered_org(call)?, call.parsed("ruleset_id")?)?;
    Ok(no_content())
}

fn administered_org(call: &Call) -> Result<Id> {
    let org = call.org()?.id;
    call.tx.require_org_rulesets(org).map(|()| org)
}

fn includes_parents(call: &Call) -> bool {
    call.query("includes_parents") != Some("false")
}

fn list_of<'c>(call: &'c Call, home: Id, rulesets: impl Iterator<Item = &'c Ruleset>) -> Reply {
    let targets = call.query("targets");
    let is_wanted = |ruleset: &&Ruleset| {
        targets.is_none_or(|targets| {
            targets.split(',').any(|target| target == <&str>::from(ruleset.spec.target))
        })
    };
    call.list(rulesets.filter(is_wanted), |out, ruleset| views::ruleset_summary(out, home, ruleset))
}

fn show_for_org(call: &Call, status: StatusCode, id: Id) -> Reply {
    let org = administered_org(call)?;
    let ruleset = call.tx.world.org_ruleset(org, id)?;
    call.reply(status, |out| views::org_ruleset(out, org, ruleset))
}

/// `spec` with what the body gives in place of its own.
fn read_over(call: &Call, spec: RulesetSpec) -> Result<RulesetSpec> {
    #[derive(Deserialize)]
    struct Body {
        name: Option<String>,
        target: Option<Value>,
        enforcement: Option<Enforcement>,
        bypass_actors: Option<Vec<BypassActor>>,
        conditions: Option<Value>,
        rules: Option<Vec<Value>>,
    }
    let Body { name, target, enforcement, bypass_actors, conditions, rules } = call.body()?;
    Ok(RulesetSpec {
        name: name.unwrap_or(spec.name),
        target: target.map_or(Ok(spec.target), |target| modelled(&target))?,
        enforcement: enforcement.unwrap_or(spec.enforcement),
        bypass_actors: bypass_actors.unwrap_or(spec.bypass_actors),
        conditions: conditions.map_or(Ok(spec.conditions), |conditions| modelled(&conditions))?,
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
