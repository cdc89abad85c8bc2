use std::fs;

use ghsim_harness::scenario_schema;

use crate::support::json;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn the_schema_takes_what_the_manual_shows_and_flags_a_slip() {
    let validator = jsonschema::validator_for(&scenario_schema()).unwrap();
    let read = |path| fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
    let manual = read("docs/scenarios.md");
    let blocks = manual.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let scenarios =
        blocks.map(json).map(|block| match block.get("steps").or(block.get("services")) {
            Some(_) => block,
            None => serde_json::json!({"expect": block}),
        });
    for scenario in
        scenarios.chain([json(&read("examples/version-bump/new-version.scenario.yaml"))])
    {
        assert!(validator.is_valid(&scenario), "{scenario:#}");
    }
    for slip in
        ["{stpes: []}", "{steps: [{rnu: ls}]}", "{expect: {efects: []}}", "{world: {repo: {}}}"]
    {
        assert!(!validator.is_valid(&json(slip)), "{slip}");
    }
}

#[test]
fn the_worlds_definitions_replace_none_of_the_scenarios() {
    let own = ghsim_yaml::schema_for::<ghsim_harness::Scenario>();
    let whole = scenario_schema();
    for (name, definition) in own["definitions"].as_object().unwrap() {
        assert_eq!(&whole["definitions"][name], definition, "{name}");
    }
}
