use std::path::PathBuf;

use ghsim_world::Seed;

#[test]
fn the_shared_worlds_load() {
    let Some(shared) = std::env::var_os("GH_SIM_SHARED").map(PathBuf::from) else {
        println!("skipped: GH_SIM_SHARED is not set");
        return;
    };
    let seed = Seed::open(Some(&shared.join("acceptance/world.yaml"))).unwrap();
    let repo = seed.world.repo_named("acme/app").unwrap();
    assert_eq!(repo.issue(1).unwrap().comments.len(), 150);
    assert!(repo.pull(5).unwrap().merged.is_some());
    for scenario in ["chain", "comment", "lost-answer"] {
        let path = shared.join(format!("acceptance/pass/{scenario}.scenario.yaml"));
        assert_eq!(Seed::open(Some(&path)).unwrap().setup.viewer, "alice");
    }
}
