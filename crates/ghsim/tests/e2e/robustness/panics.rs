//! No request is known to panic, so these tests bring bugs of their own.

use std::sync::Arc;

use ghsim_core::identity::Actor;
use ghsim_net::{BoxFuture, Reply, Request};
use ghsim_server::{FindingKind, Mount, Options, Server, Sim};
use ghsim_world::Seed;
use tokio::runtime::Runtime;

use crate::support::{Client, Folder, Hub, Value, json};

struct Buggy;

impl Mount for Buggy {
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        (request.uri.path() == "/bug").then(|| panic_in_a_transaction(sim))
    }
}

fn panic_in_a_transaction(sim: &Sim) -> ! {
    let repo = sim.world().repo_named("acme/app").unwrap().id;
    let actor = Actor::unchecked(sim.world().account_named("octocat").unwrap().id);
    let _: Result<(), ()> = sim.transact(actor, |tx| {
        tx.delete_repo(repo).unwrap();
        panic!("a planted bug")
    });
    unreachable!()
}

#[test]
fn a_panic_fails_its_own_work_blocks_the_verdict_and_leaves_the_world_whole() {
    let runtime = Runtime::new().unwrap();
    let on_call = |call: &ghsim::Call| assert_ne!(call.op.as_deref(), Some("repos/list-tags"));
    let options = Options { on_call: Some(Arc::new(on_call)), ..Options::default() };
    let server = Server::start(runtime.handle(), Seed::open(None).unwrap(), options).unwrap();
    server.mount(Buggy);
    let client = Client::new(&server.url()).bearer(server.token("octocat").unwrap());

    client.get("/bug").refuses(500, "internal error in ghsim: GET /bug panicked");
    client.get("/repos/acme/app/tags").status(500);
    let sim = Sim::clone(&server);
    server.spawn_work(async move { panic_in_a_transaction(&sim) });
    runtime.block_on(server.settle());

    let findings = server.findings().unwrap();
    assert_eq!(findings.len(), 3, "{findings:?}");
    for finding in findings {
        assert!(finding.kind == FindingKind::Unsupported && finding.message.ends_with("panicked"));
    }
    client.post("/repos/acme/app/issues", json!({"title": "On"})).is(201, json!({"number": 1}));
    assert_eq!(server.effects().unwrap().len(), 1);
}

/// A state that has one id left to give. Where overflows are checked, taking a second one panics.
fn state_with_one_id_left() -> String {
    let seed = Seed::from_bytes("world", b"repos: {acme/app: {issues: [First]}}").unwrap();
    let mut state: Value = serde_json::from_slice(&seed.to_state().unwrap()).unwrap();
    state["world"]["last_id"] = json!(u64::MAX - 1);
    state.to_string()
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "it needs overflow checks")]
fn a_panic_in_a_handler_fails_one_request_and_undoes_its_work() {
    let hub = Hub::new(&state_with_one_id_left());
    let (labels, before) =
        ("/repos/acme/app/issues/1/labels", hub.get("/repos/acme/app/labels").ok());
    let message = format!("internal error in ghsim: POST {labels} panicked");
    hub.post(labels, json!(["one", "two"])).refuses(500, &message);
    assert_eq!(hub.take_unsupported(), [message]);
    assert_eq!((hub.get("/repos/acme/app/labels").ok(), hub.effects().len()), (before, 0));
    // Even the id that the first label took is back.
    hub.post("/repos/acme/app/labels", json!({"name": "one"})).is(201, json!({"id": u64::MAX}));
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "it needs overflow checks")]
fn a_panic_in_a_handler_blocks_a_subject_that_hides_it() {
    let folder = Folder::new();
    let script = "gh api repos/acme/app/issues/1/labels -f labels[]=one -f labels[]=two || true";
    let scenario =
        json!({"world": "s.json", "steps": [{"run": script}], "expect": {"effects": []}});
    folder.write("s.json", state_with_one_id_left()).write("a.scenario.json", scenario.to_string());
    folder.sh("ghsim test").exits(3).says("internal error in ghsim");
    folder.sh(&format!("ghsim exec s.json -- sh -c '{script}'")).exits(3);
}
