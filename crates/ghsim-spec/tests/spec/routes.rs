use ghsim_spec::{operations, route};

/// `request` has a path below a repository, and `expected` the id and the remaining parameters.
#[track_caller]
fn check(request: &str, expected: &str) {
    let (method, path) = request.split_once(' ').unwrap();
    let found = route(method, &format!("/repos/o/r{path}")).map(|route| {
        let params = route.params[2..].iter().map(|(name, value)| format!(" {name}={value}"));
        route.operation.id.to_owned() + &params.collect::<String>()
    });
    assert_eq!(found.as_deref().unwrap_or("none"), expected, "{request}");
}

#[test]
fn every_operation_is_found_by_its_own_path() {
    assert!(operations().len() > 1000);
    for operation in operations().iter() {
        let path = operation.path.replace('{', "x-").replace('}', "");
        let found = route(operation.method, &path).unwrap();
        assert_eq!(found.operation.id, operation.routed_as.unwrap_or(operation.id));
        if operation.routed_as.is_some() {
            continue;
        }
        assert_eq!(found.params.len(), operation.path.matches('{').count());
        assert!(found.params.iter().all(|(name, value)| *value == format!("x-{name}")));
        assert_eq!(ghsim_spec::operation(operation.id), Some(operation));
    }
}

#[test]
fn a_literal_beats_a_parameter_unless_it_leads_nowhere() {
    check("GET /issues/comments", "issues/list-comments-for-repo");
    check("GET /issues/7", "issues/get issue_number=7");
    check("HEAD /issues/7", "issues/get issue_number=7");
    check("GET /releases/latest/assets", "repos/list-release-assets release_id=latest");
    check("GET /labels/{+}", "issues/get-label name={+}");
}

#[test]
fn parameters_are_decoded_and_some_span_slashes() {
    check("GET /labels/good%20first%2Fissue+", "issues/get-label name=good first/issue+");
    check("DELETE /issues/1/labels/kind/bug", "issues/remove-label issue_number=1 name=kind/bug");
    check("GET /branches/a/b", "repos/get-branch branch=a/b");
    check("GET /branches/a/b/protection", "repos/get-branch-protection branch=a/b");
    check("GET /commits/heads/a/status", "repos/get-combined-status-for-ref ref=heads/a");
    check("GET /commits/a/comments", "repos/list-comments-for-commit commit_sha=a");
    check("GET /compare/a/b...o:c", "repos/compare-commits-with-basehead basehead=a/b...o:c");
    check("GET /issues/1/2", "none");
}

#[test]
fn a_trailing_slash_matches_only_where_a_parameter_allows_it() {
    check("GET /contents", "repos/get-content path=");
    check("GET /contents/", "repos/get-content path=");
    check("GET /git/refs", "git/get-all-refs ref=");
    check("GET /git/refs/heads/gh", "git/get-all-refs ref=heads/gh");
    check("GET /git/matching-refs/tags/", "git/list-matching-refs ref=tags/");
    for request in
        ["GET /", "GET /issues/", "GET /branches/a/", "GET /contents/a/", "PUT /contents"]
    {
        check(request, "none");
    }
}

#[test]
fn odd_requests_match_nothing() {
    for (method, path) in
        [("GET", "user"), ("GET", "//"), ("", "/"), ("GET/user", ""), ("GET", "/é")]
    {
        assert!(route(method, path).is_none(), "{method} {path}");
    }
}

#[test]
fn a_deprecated_operation_has_its_removal_date() {
    let deprecation = crate::operation("teams/get-legacy").deprecation().unwrap();
    assert_eq!(deprecation.removal, Some("2021-02-01"));
    assert_eq!(crate::operation("issues/get").deprecation(), None);
}
