//! Tokens that expire, and those that an App mints.

use ghsim_core::{
    Result, Tx,
    identity::{
        Actor, Grant,
        Level::{self, Read, Write},
        Narrowing,
        Permission::{self, Administration, Contents, Issues, Metadata},
        Token,
    },
};
use jiff::Timestamp;

use crate::support::{Hub, OK, said};

fn installed() -> Hub {
    Hub::load(
        "
users: [ann]
repos: {acme/app: {private: true}, acme/lib: {private: true}, ann/diary: {private: true}}
apps:
  helper: {permissions: {issues: write, contents: read}, installed: [acme, ann]}
  other: {installed: [acme]}
",
    )
}

fn with_jwt(hub: &Hub, slug: &str) -> Tx {
    let app = hub.world.app_named(slug).unwrap().id;
    hub.turn_of(Actor { grant: Grant::App { app }.into(), ..Actor::anonymous() })
}

/// Asks for a token of helper's installation on acme.
fn mint(hub: &Hub, tx: &mut Tx, narrowing: Narrowing) -> Result<Token> {
    let helper = hub.world.app_named("helper").unwrap().id;
    let installation = hub.world.installation_on(helper, hub.app()).unwrap().id;
    tx.mint_installation_token(installation, narrowing, "ghs_minted".into())
}

#[test]
fn only_the_jwt_of_its_app_mints_a_token_of_an_installation() {
    let hub = installed();
    for (mut tx, wanted) in [
        (with_jwt(&hub, "helper"), OK),
        (with_jwt(&hub, "other"), "Not Found"),
        (hub.turn("ann"), "A JSON web token could not be decoded"),
    ] {
        assert_eq!(said(mint(&hub, &mut tx, Narrowing::default())), wanted);
    }
}

#[test]
fn a_token_can_have_less_than_its_app_and_never_more() {
    type Rights = &'static [(Permission, Level)];
    let hub = installed();
    let rights =
        [(Metadata, Read), (Contents, Read), (Contents, Write), (Issues, Read), (Issues, Write)];
    let rows: &[(Rights, Option<Rights>)] = &[
        (&[], Some(&[(Metadata, Read), (Contents, Read), (Issues, Read), (Issues, Write)])),
        (&[(Issues, Write)], Some(&[(Metadata, Read), (Issues, Read), (Issues, Write)])),
        (&[(Issues, Read)], Some(&[(Metadata, Read), (Issues, Read)])),
        (&[(Metadata, Read)], Some(&[(Metadata, Read)])),
        (&[(Issues, Read), (Contents, Write)], None),
        (&[(Administration, Read)], None),
    ];
    for &(asked, wanted) in rows {
        let narrowing =
            Narrowing { repos: None, permissions: Some(asked.iter().copied().collect()) };
        let held = mint(&hub, &mut with_jwt(&hub, "helper"), narrowing).ok().map(|token| {
            let tx = hub.turn_of(token.actor());
            let allowed = |&(name, level): &_| tx.token_allows(hub.app(), name, level);
            rights.into_iter().filter(allowed).collect::<Vec<_>>()
        });
        assert_eq!(held.as_deref(), wanted, "{asked:?}");
    }
}

#[test]
fn a_token_reaches_the_repositories_of_one_installation_or_those_asked_for() {
    let hub = installed();
    let repo = |name| hub.world.repo_named(name).unwrap();
    for (asked, wanted) in [
        (None, Some(vec!["acme/app", "acme/lib"])),
        (Some("acme/lib"), Some(vec!["acme/lib"])),
        (Some("ann/diary"), None),
    ] {
        let narrowing =
            Narrowing { repos: asked.map(|name| vec![repo(name).id]), permissions: None };
        let seen = mint(&hub, &mut with_jwt(&hub, "helper"), narrowing).ok().map(|token| {
            let mut names = vec!["acme/app", "acme/lib", "ann/diary"];
            names.retain(|&name| hub.turn_of(token.actor()).can_see(repo(name)));
            names
        });
        assert_eq!(seen, wanted, "{asked:?}");
    }
}

#[test]
fn a_minted_token_lasts_for_an_hour_of_real_or_skipped_time() {
    let hub = installed();
    let mut tx = with_jwt(&hub, "helper");
    tx.real_now = Timestamp::from_second(100).unwrap();
    mint(&hub, &mut tx, Narrowing::default()).unwrap();
    for (real, skipped, wanted) in
        [(3599, 0, OK), (3600, 0, "Bad credentials"), (1, 3598, OK), (1, 3599, "Bad credentials")]
    {
        let mut world = tx.world.clone();
        world.advance(skipped);
        let found = world.authenticate("ghs_minted", Timestamp::from_second(100 + real).unwrap());
        assert_eq!(said(found), wanted, "after {real} s and {skipped} s");
    }
}

#[test]
fn a_minted_token_is_not_among_those_of_the_world_file() {
    let hub = Hub::load(
        "
users: [ann]
repos: {acme/app: {}}
apps: {helper: {installed: [acme]}}
tokens: {brief: {expires: +1d}, helper-installation: {app: helper}}
",
    );
    let mut tx = with_jwt(&hub, "helper");
    let mut of_a_job = mint(&hub, &mut tx, Narrowing::default()).unwrap();
    (of_a_job.origin.run, of_a_job.expires) = (Some(1), None);
    tx.world.identities.tokens.insert("ghs_job".into(), of_a_job);
    let mut names: Vec<_> = tx.world.declared_tokens().map(|(_, token)| &*token.name).collect();
    names.sort_unstable();
    assert_eq!(names, ["ann", "brief", "helper-installation"]);
}

#[test]
fn what_follows_from_a_call_still_names_its_token() {
    let hub = installed();
    let origin = hub.turn("ann").in_consequence(hub.id("ann"), |tx| Ok(tx.actor.origin.clone()));
    assert_eq!(origin.unwrap().token.as_deref(), Some("ann"));
}

#[test]
fn only_an_installation_revokes_its_token() {
    let mut hub = installed();
    let mut tx = with_jwt(&hub, "helper");
    let token = mint(&hub, &mut tx, Narrowing::default()).unwrap();
    hub.world = tx.commit().0;
    let refusal = said(hub.turn("ann").revoke_installation_token("ghs_minted"));
    assert_eq!(refusal, "This endpoint requires an installation access token.");

    let mut tx = hub.turn_of(token.actor());
    tx.revoke_installation_token("ghs_minted").unwrap();
    assert_eq!(said(tx.world.authenticate("ghs_minted", tx.real_now)), "Bad credentials");
}
