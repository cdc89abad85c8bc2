mod agreement;
mod commands;
mod fields;
mod flags;
mod lifecycle;
mod merging;
mod old_gh;
mod protection;
mod queue;
mod reviews;
mod rulesets;
mod states;
mod threads;
mod tour;

use crate::support::*;

const PULLS: &str = "/repos/acme/app/pulls";

/// alice is an admin, bob and dave write, erin reads, and carol is an outsider.
/// `rest` holds further keys of the repository, each on lines of its own.
fn hub(rest: &str) -> Hub {
    Hub::new(&world(rest))
}

fn world(rest: &str) -> String {
    let rest = rest.replace('\n', "\n    ");
    format!(
        r#"
now: 2026-10-07T12:00:00Z
users: {{alice: {{name: Alice}}, bob: {{}}, carol: {{}}, dave: {{}}, erin: {{}}}}
orgs: {{acme: {{members: {{alice: admin, bob: member, dave: member, erin: member}}, teams: {{core: [dave]}}}}}}
apps: {{helper: {{permissions: {{contents: write, pull_requests: write}}, installed: [acme]}}}}
tokens:
  ci: {{app: github-actions, repos: [acme/app], permissions: {{contents: write, pull_requests: write}}}}
  bot: {{app: helper}}
  reader: {{user: alice, permissions: {{issues: read}}}}
repos:
  acme/app:
    collaborators: {{bob: write, acme/core: write}}
    files: {{a.txt: "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"}}
    {rest}
"#
    )
}

/// A pull request by bob from `fix`, which changes the second line of a.txt.
const FIX: &str = r#"{title: Fix, author: bob, head: fix, files: {a.txt: "1\ntwo\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"}}"#;

fn url(number: u32, rest: &str) -> String {
    format!("{PULLS}/{number}{rest}")
}

/// These fields of a pull request, by GraphQL.
#[track_caller]
fn select(client: &Client, number: u32, fields: &str) -> Value {
    repository(client, &format!("pullRequest(number: {number}) {{ {fields} }}"))["pullRequest"]
        .take()
}

#[track_caller]
fn repository(client: &Client, fields: &str) -> Value {
    client
        .data(&format!(r#"{{ repository(owner: "acme", name: "app") {{ {fields} }} }}"#), json!({}))
        ["repository"]
        .take()
}

fn id_of(client: &Client, number: u32) -> Value {
    select(client, number, "id")["id"].take()
}

pub(crate) fn send_mutation(client: &Client, name: &str, input: Value, fields: &str) -> Value {
    let kind = format!("{}{}Input", name[..1].to_uppercase(), &name[1..]);
    let query = format!("mutation($input: {kind}!) {{ {name}(input: $input) {{ {fields} }} }}");
    client.graphql(&query, json!({"input": input})).ok()
}

/// The payload of a mutation that must succeed.
#[track_caller]
fn mutate(client: &Client, name: &str, input: Value, fields: &str) -> Value {
    let mut answer = send_mutation(client, name, input, fields);
    assert!(answer.get("errors").is_none(), "{answer:#}");
    answer["data"][name].take()
}

/// The message with which a mutation is refused.
fn refusal(client: &Client, name: &str, input: Value) -> Value {
    send_mutation(client, name, input, "clientMutationId")["errors"][0]["message"].take()
}

/// The state once GitHub has worked it out.
#[track_caller]
fn merge_state(hub: &Hub, number: u32) -> Value {
    hub.get(&url(number, "")).ok();
    select(hub, number, "mergeStateStatus")["mergeStateStatus"].take()
}

#[track_caller]
fn review(client: &Client, number: u32, event: &str) -> Value {
    client.post(&url(number, "/reviews"), json!({"event": event, "body": "Reviewed"})).ok()
}

#[track_caller]
fn step(hub: &Hub, step: &str) {
    hub.sim.step(step).unwrap();
}

/// The effects after the first `skip`, with the derived ones in parentheses.
fn effects_after(hub: &Hub, skip: usize) -> Vec<String> {
    let name = |effect: ghsim::Effect| {
        if effect.derived { format!("({})", effect.event) } else { effect.event }
    };
    hub.effects().into_iter().skip(skip).map(name).collect()
}

/// Runs a script in a fresh clone of acme/app as this user or token.
fn in_clone(hub: &Hub, who: &str, script: &str) -> Ran {
    let token = format!("$GH_SIM_TOKEN_{}", who.to_uppercase());
    hub.sh(&format!(
        "export GH_TOKEN={token}; unset GH_REPO; cd \"$(mktemp -d -p .)\"
         git clone -q https://github.com/acme/app . && {script}"
    ))
}
