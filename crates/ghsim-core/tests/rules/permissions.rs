//! A call needs a token that has the permission, and an account that has the role.

use ghsim_core::{
    ErrorKind::{self, Concealed, Denied, Forbidden, NotFound, Unauthenticated},
    identity::{
        Actor, Association, Grant,
        Level::{self, Read, Write},
        Permission::{self, *},
        Role,
    },
};

use crate::support::Hub;

/// `ann` has a token of each kind, and is an admin everywhere.
fn tokens() -> Hub {
    Hub::load(
        "
users: [ann]
repos:
  acme/app: {}
  acme/secret: {private: true}
  acme/attic: {settings: {archived: true}}
  ann/diary: {private: true}
apps:
  helper: {permissions: {issues: write, contents: read}, installed: [acme/secret, ann]}
  butler: {permissions: {administration: write}, installed: [acme]}
  auditor: {permissions: {administration: read}, installed: [acme]}
tokens:
  repo: {scopes: [repo]}
  public-repo: {scopes: [public_repo]}
  no-scope: {scopes: []}
  workflow: {scopes: [repo, workflow]}
  status: {scopes: ['repo:status']}
  deployment: {scopes: [repo_deployment]}
  security: {scopes: [security_events]}
  read-hooks: {scopes: ['read:repo_hook']}
  write-hooks: {scopes: ['write:repo_hook']}
  admin-hooks: {scopes: ['admin:repo_hook']}
  fine: {permissions: {issues: write, contents: read}}
  fine-diary: {permissions: {issues: write}, repos: [ann/diary]}
  helper: {app: helper}
  helper-diary: {app: helper, repos: [ann/diary]}
  helper-for-ann: {app: helper, user: ann}
  butler: {app: butler}
  auditor: {app: auditor}
  job: {app: github-actions}
",
    )
}

#[test]
fn an_account_has_the_best_role_that_it_was_given() {
    let hub = Hub::load(
        "
users: [owner, member, teammate, promoted, guest, elsewhere, helper, outsider]
orgs:
  acme:
    members: {owner: admin, member: member, teammate: member, promoted: member, elsewhere: member}
    teams:
      core: {members: [teammate, promoted], repos: {acme/app: write}}
      docs: {members: [elsewhere], repos: {acme/docs: admin}}
repos:
  acme/app:
    collaborators: {promoted: maintain, teammate: triage, guest: triage}
    pulls: [{title: Fix, author: helper, state: merged}, {title: Try, author: outsider}]
  acme/docs: {}
  guest/own: {}
",
    );
    for (login, repo, role, association) in [
        ("owner", "acme/app", Some(Role::Admin), Association::Member),
        ("member", "acme/app", Some(Role::Read), Association::Member),
        ("teammate", "acme/app", Some(Role::Write), Association::Member),
        ("promoted", "acme/app", Some(Role::Maintain), Association::Member),
        ("elsewhere", "acme/app", Some(Role::Read), Association::Member),
        ("guest", "acme/app", Some(Role::Triage), Association::Collaborator),
        ("helper", "acme/app", None, Association::Contributor),
        ("outsider", "acme/app", None, Association::None),
        ("guest", "guest/own", Some(Role::Admin), Association::Owner),
        ("owner", "guest/own", None, Association::None),
    ] {
        let (id, repo) = (hub.id(login), hub.world.repo_named(repo).unwrap());
        let found = (hub.turn(login).role(repo), hub.world.association(id, repo));
        assert_eq!(found, (role, association), "{login} in {}", repo.full_name);
    }
}

#[test]
fn triage_counts_as_read_and_maintain_as_write_where_only_three_roles_are_known() {
    let roles = [Role::Read, Role::Triage, Role::Write, Role::Maintain, Role::Admin];
    assert_eq!(
        roles.map(Role::basic),
        [Role::Read, Role::Read, Role::Write, Role::Write, Role::Admin]
    );
}

#[test]
fn an_app_acts_as_a_writer_where_it_is_installed_and_as_an_admin_if_it_may_administer() {
    let hub = tokens();
    for (token, repo, role) in [
        ("helper", "acme/secret", Some(Role::Write)),
        ("helper", "acme/app", None),
        ("auditor", "acme/app", Some(Role::Write)),
        ("butler", "acme/app", Some(Role::Admin)),
        ("butler", "ann/diary", None),
        ("job", "ann/diary", Some(Role::Write)),
        ("anonymous", "acme/app", None),
    ] {
        let found = hub.turn(token).role(hub.world.repo_named(repo).unwrap());
        assert_eq!(found, role, "{token} in {repo}");
    }
}

#[test]
fn a_private_repository_shows_only_to_a_role_whose_token_reaches_it() {
    let (hub, private) = (tokens(), Hub::with("private: true"));
    for (token, repo, sees) in [
        ("anonymous", "acme/app", true),
        ("anonymous", "acme/secret", false),
        ("repo", "acme/secret", true),
        ("public-repo", "acme/secret", false),
        ("fine", "acme/secret", true),
        ("fine-diary", "acme/secret", false),
        ("fine-diary", "ann/diary", true),
        ("fine-diary", "acme/app", true),
        ("helper", "acme/secret", true),
        ("helper-diary", "acme/secret", false),
        ("butler", "ann/diary", false),
    ] {
        let found = hub.turn(token).visible_repo(hub.world.repo_named(repo).unwrap().id).is_ok();
        assert_eq!(found, sees, "{token} and {repo}");
    }
    for (login, sees) in [("reader", true), ("member", true), ("outsider", false)] {
        assert_eq!(private.turn(login).has_role(private.app(), Role::Read), sees, "{login}");
    }
}

#[test]
fn a_narrow_scope_shows_a_private_repository_only_for_its_own_purpose() {
    let hub = tokens();
    for (token, purpose, sees) in [
        ("status", Statuses, true),
        ("status", Metadata, false),
        ("status", Contents, false),
        ("deployment", Deployments, true),
        ("fine", Statuses, true),
    ] {
        let mut tx = hub.turn(token);
        tx.purpose = purpose;
        let found = tx.can_see(hub.world.repo_named("acme/secret").unwrap());
        assert_eq!(found, sees, "{token} for {purpose:?}");
    }
}

#[test]
fn a_token_allows_what_its_scopes_or_permissions_name() {
    let hub = tokens();
    let rows: &[(&str, &str, Permission, Level, bool)] = &[
        ("anonymous", "acme/app", Contents, Read, true),
        ("anonymous", "acme/app", Contents, Write, false),
        ("anonymous", "acme/app", Secrets, Read, false),
        ("anonymous", "acme/secret", Contents, Read, false),
        ("no-scope", "acme/app", Issues, Read, true),
        ("no-scope", "acme/app", Issues, Write, false),
        ("repo", "acme/secret", Contents, Write, true),
        ("repo", "acme/secret", Workflows, Write, false),
        ("workflow", "acme/secret", Workflows, Write, true),
        ("public-repo", "acme/app", Contents, Write, true),
        ("public-repo", "acme/secret", Contents, Read, false),
        ("status", "acme/app", Statuses, Write, true),
        ("status", "acme/app", Contents, Write, false),
        ("deployment", "acme/app", Deployments, Write, true),
        ("deployment", "acme/app", Statuses, Write, false),
        ("security", "acme/app", SecurityEvents, Write, true),
        ("security", "acme/app", VulnerabilityAlerts, Read, true),
        ("read-hooks", "acme/app", RepositoryHooks, Read, true),
        ("read-hooks", "acme/app", RepositoryHooks, Write, false),
        ("write-hooks", "acme/app", RepositoryHooks, Write, true),
        ("admin-hooks", "acme/app", RepositoryHooks, Write, true),
        ("fine", "acme/secret", Issues, Write, true),
        ("fine", "acme/secret", Issues, Read, true),
        ("fine", "acme/secret", Contents, Read, true),
        ("fine", "acme/secret", Contents, Write, false),
        ("fine", "acme/secret", PullRequests, Read, false),
        ("fine", "acme/secret", Metadata, Read, true),
        ("fine", "acme/secret", Metadata, Write, false),
        ("fine-diary", "ann/diary", Issues, Write, true),
        ("fine-diary", "acme/app", Issues, Write, false),
        ("helper", "acme/secret", Issues, Write, true),
        ("helper", "acme/secret", Contents, Write, false),
        ("helper", "acme/app", Issues, Write, false),
        ("helper-for-ann", "acme/secret", Issues, Write, true),
        ("helper-for-ann", "acme/app", Issues, Write, false),
        ("job", "acme/secret", Contents, Write, true),
        ("job", "acme/secret", Workflows, Write, false),
        ("job", "acme/secret", Administration, Read, false),
    ];
    for &(token, repo, permission, level, allowed) in rows {
        let found =
            hub.turn(token).token_allows(hub.world.repo_named(repo).unwrap(), permission, level);
        assert_eq!(found, allowed, "{token}: {permission:?} {level:?} in {repo}");
    }
}

#[test]
fn each_kind_of_token_is_refused_in_its_own_words() {
    let hub = tokens();
    let refusal = |actor: Actor| {
        let error = hub.turn_of(actor).require_read(hub.repo, Secrets).unwrap_err();
        (error.kind, error.message)
    };
    for (token, kind, message) in [
        ("anonymous", Unauthenticated, "Requires authentication"),
        ("no-scope", Concealed, "Not Found"),
        ("fine", Denied, "Resource not accessible by personal access token"),
        ("helper-for-ann", Denied, "Resource not accessible by integration"),
        ("job", Denied, "Resource not accessible by integration"),
    ] {
        assert_eq!(refusal(hub.turn(token).actor), (kind, message.into()), "{token}");
    }
    let app = hub.world.app_named("butler").unwrap().id;
    let jwt = Actor { grant: Grant::App { app }.into(), ..Actor::anonymous() };
    assert_eq!(refusal(jwt), (Unauthenticated, "Bad credentials".into()));
    assert!(hub.turn("repo").require_read(hub.repo, Secrets).is_ok());
}

#[test]
fn a_write_needs_the_role_or_a_higher_one() {
    let hub = Hub::with("");
    let ranks = [
        ("outsider", Role::Read),
        ("triager", Role::Triage),
        ("writer", Role::Write),
        ("maintainer", Role::Maintain),
        ("admin", Role::Admin),
    ];
    for (held, (login, _)) in ranks.into_iter().enumerate() {
        for (needed, (_, role)) in ranks.into_iter().enumerate() {
            let found = hub.turn(login).require_write(hub.repo, Issues, role);
            let refusal = if role == Role::Triage { Denied } else { Concealed };
            let wanted = (held < needed).then_some(refusal);
            assert_eq!(found.err().map(|error| error.kind), wanted, "{login} as {role:?}");
        }
    }
}

#[test]
fn a_write_needs_a_login_one_of_the_permissions_and_a_repository_that_is_not_archived() {
    let hub = tokens();
    let rows: &[(&str, &str, &[Permission], Option<ErrorKind>)] = &[
        ("anonymous", "acme/app", &[Issues], Some(Unauthenticated)),
        ("anonymous", "acme/secret", &[Issues], Some(Unauthenticated)),
        ("fine-diary", "acme/secret", &[Issues], Some(NotFound)),
        ("fine", "acme/app", &[Contents], Some(Denied)),
        ("fine", "acme/app", &[PullRequests, Issues], None),
        ("ann", "acme/attic", &[Issues], Some(Forbidden)),
        // Or it could never be unarchived.
        ("ann", "acme/attic", &[Administration], None),
    ];
    for &(token, repo, permissions, refusal) in rows {
        let id = hub.world.repo_named(repo).unwrap().id;
        let found = hub.turn(token).require_write_with_any(id, permissions, Role::Write);
        assert_eq!(found.err().map(|error| error.kind), refusal, "{token} in {repo}");
    }
}

#[test]
fn github_itself_is_asked_for_no_right() {
    let hub = Hub::with("private: true, settings: {archived: true}");
    let tx = hub.turn_of(Actor::unchecked(hub.id("outsider")));
    assert!(tx.require_write(hub.repo, Contents, Role::Admin).is_ok());
    assert!(tx.has_role(hub.app(), Role::Admin));
}
