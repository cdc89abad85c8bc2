use std::fs;

use ghsim_harness::{config_schema, scenario_schema};
use serde_json::Value;

use crate::support::json;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A block may be a whole file of any kind, a repository or a part of a scenario. Other people's formats are skipped.
#[test]
fn the_schemas_take_each_block_of_the_manual() {
    let [scenario, world, config] = [scenario_schema(), ghsim_world::schema(), config_schema()]
        .map(|schema| jsonschema::validator_for(&schema).unwrap());
    let folders =
        ["", "docs", "docs/guides"].map(|it| fs::read_dir(format!("{ROOT}/{it}")).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    for page in paths.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let is_foreign = ["jobs:", "uses: actions/", "- uses:", "using:", "apiVersion:"]
                .iter()
                .any(|sign| block.contains(sign));
            let is_valid = |block: Value| {
                let wrapped = ["expect", "steps"].map(|key| serde_json::json!({key: block}));
                [&scenario, &world, &config].iter().any(|schema| schema.is_valid(&block))
                    || world.is_valid(&serde_json::json!({"repos": {"acme/app": block}}))
                    || wrapped.iter().any(|whole| scenario.is_valid(whole))
            };
            assert!(is_foreign || is_valid(json(block)), "{}:\n{block}", page.display());
        }
    }
}

#[test]
fn the_schema_takes_an_example_and_flags_a_slip() {
    let validator = jsonschema::validator_for(&scenario_schema()).unwrap();
    let example = format!("{ROOT}/examples/version-bump/new-version.scenario.yaml");
    assert!(validator.is_valid(&json(&fs::read_to_string(example).unwrap())));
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
