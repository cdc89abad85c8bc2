//! The `ghsim` crate, as a Rust test uses it.

use ghsim::Sim;

use super::LABELS;
use crate::support::{Client, json};

fn client(sim: &Sim) -> Client {
    Client::new(&sim.url()).bearer(sim.token(sim.viewer()).unwrap())
}

fn failure(outcome: ghsim::Result<()>) -> String {
    outcome.unwrap_err().to_string()
}

#[test]
fn expect_grades_the_time_since_the_last_one_and_shows_the_traffic() {
    let sim = Sim::start("").unwrap();
    client(&sim).post(LABELS, json!({"name": "a"})).ok();
    sim.expect("effects: [{event: label.created, label: a}]").unwrap();

    client(&sim).post(LABELS, json!({"name": "b"})).ok();
    let said = failure(sim.expect("effects: []"));
    assert!(said.contains("unexpected effect: label.created"), "{said}");
    assert!(said.contains("#1 POST /repos/acme/app/labels → 201"), "{said}");

    sim.reset();
    client(&sim).post(LABELS, json!({"name": "c"})).ok();
    sim.expect("effects: [{label: c}]").unwrap();
    assert!(failure(sim.expect("efects: []")).contains("did you mean `effects`?"));
    sim.finish().unwrap();
}

#[test]
fn finish_fails_on_a_finding_and_on_a_fault_that_never_fired() {
    let sim = Sim::start("").unwrap();
    client(&sim).post(LABELS, json!({"name": "a", "colour": "ff0000"})).ok();
    assert!(failure(sim.finish()).contains("ignored-key: `colour`"));

    let sim = Sim::start("faults: [{match: GET /user, status: 500}]").unwrap();
    sim.expect("effects: []").unwrap();
    assert!(failure(sim.finish()).contains("never fired"));
}

#[test]
fn a_fork_keeps_its_viewer_and_goes_its_own_way() {
    let world = "{users: [alice, bob], repos: {acme/app: {collaborators: {bob: write}}}}";
    let sim = Sim::builder().viewer("bob").start(world).unwrap();
    let fork = sim.fork().unwrap();
    client(&fork).post(LABELS, json!({"name": "a"})).ok();
    fork.expect("effects: [{actor: bob}]").unwrap();
    sim.expect("state: [{get: /repos/acme/app/labels/a, status: 404}]").unwrap();
    assert!(failure(Sim::builder().viewer("bo").start(world).map(drop)).contains("`bob`"));
}

#[test]
fn traffic_is_bounded_and_cannot_steer_a_terminal() {
    let sim = Sim::start("").unwrap();
    assert_eq!(sim.traffic().unwrap(), "no call reached the world");
    let client = client(&sim);
    for _ in 0..101 {
        client.get("/user").ok();
    }
    client.post(LABELS, json!({"name": "a", "\u{1b}[2J": 1})).ok();
    let traffic = sim.traffic().unwrap();
    assert!(traffic.starts_with("… 2 earlier calls\n#3 GET /user"), "{traffic}");
    assert!(traffic.contains("! ignored-key") && !traffic.contains('\u{1b}'), "{traffic}");
}
