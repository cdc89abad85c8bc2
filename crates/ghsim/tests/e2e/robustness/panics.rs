//! No request is known to panic, so these tests bring bugs of their own, by the server's hooks.

use std::sync::Arc;

use ghsim_core::identity::Actor;
use ghsim_net::{BoxFuture, Reply, Request};
use ghsim_server::{FindingKind, Mount, Options, Server, Sim};
use ghsim_world::Seed;
use tokio::runtime::Runtime;

use crate::support::{Client, json};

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
