use ghsim_yaml::Node;

use crate::support::manual_examples;

#[test]
fn the_schema_accepts_the_manual_and_flags_a_slip() {
    let validator = jsonschema::validator_for(&ghsim_world::schema()).unwrap();
    let read = |text: &str| Node::parse("world.yaml", text).unwrap().to_json();
    for example in manual_examples() {
        if let Err(error) = validator.validate(&read(example)) {
            panic!("at {}: {error}", error.instance_path());
        }
    }
    assert!(!validator.is_valid(&read("repos: {a/b: {issues: [{titel: a}]}}")));
    assert!(!validator.is_valid(&read("repos: {a/b: {pulls: [{state: done}]}}")));
}
