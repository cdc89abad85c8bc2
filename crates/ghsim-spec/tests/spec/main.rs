#![cfg(test)]

mod answers;
mod requests;
mod routes;

fn operation(id: &str) -> &'static ghsim_spec::Operation {
    ghsim_spec::operation(id).unwrap()
}

#[test]
fn every_exception_corrects_something() {
    assert_eq!(ghsim_spec::faulty_exceptions(), [""; 0]);
}

#[test]
fn the_graphql_schema_has_deprecation_reasons_and_no_descriptions() {
    assert!(ghsim_spec::GRAPHQL_SDL.contains("\ntype PullRequest implements "));
    assert!(ghsim_spec::GRAPHQL_SDL.contains("@deprecated(reason: \""));
    assert!(!ghsim_spec::GRAPHQL_SDL.contains("A repository pull request."));
}
