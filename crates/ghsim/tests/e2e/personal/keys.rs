use super::hub;
use crate::support::json;

const SSH: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINvuTu0cqBbj8pokK2thJKUUFoSUql3+k1czaAHuBYuE";
const GPG: &str = include_str!("key.asc");

#[test]
fn gh_manages_ssh_keys() {
    let hub = hub("");
    hub.folder.write("key.pub", format!("{SSH} laptop\n"));
    hub.sh("gh ssh-key add key.pub; gh ssh-key add key.pub --type signing --title Signs").ok();
    hub.sh("gh ssh-key list").says(&format!("laptop\t{SSH}")).says("\tsigning");
    assert_eq!(hub.anonymous().get("/users/alice/keys").each("", "key"), json!([SSH]));

    let first = |list: &str| format!("{list}/{}", hub.get(list).ok()[0]["id"]);
    let (login, signing) = (first("/user/keys"), first("/user/ssh_signing_keys"));
    hub.get(&signing).is(200, json!({"title": "Signs"}));
    hub.user("narrow").get(&login).is(200, json!({"title": "laptop"}));
    hub.user("narrow").delete(&login).status(404);
    hub.user("bob").get(&login).status(404);

    let in_use = json!({"errors": [{"message": "key is already in use"}]});
    hub.user("bob").post("/user/keys", json!({"key": SSH})).is(422, in_use.clone());
    hub.post("/repos/acme/app/keys", json!({"key": SSH})).is(422, in_use);

    hub.sh(&format!("gh ssh-key delete --yes {}", login.rsplit('/').next().unwrap())).ok();
    hub.delete(&signing).status(204);
    assert_eq!(hub.events()[2..], ["public_key.deleted", "ssh_signing_key.deleted"]);
}

#[test]
fn gh_manages_gpg_keys_whose_facts_are_those_that_gpg_lists() {
    let hub = hub("");
    hub.folder.write("key.asc", GPG);
    hub.sh("gh gpg-key add key.asc --title Work").ok();
    hub.sh("gh gpg-key add key.asc").fails_with("already exists");
    hub.sh("gh gpg-key list").says("alice@example.com\t8AEBA547232E3F10");

    let id = hub.get("/user/gpg_keys").ok()[0]["id"].take();
    let expected = json!({
        "name": "Work", "can_sign": true, "can_encrypt_comms": false, "expires_at": "2040-01-01T12:00:00Z",
        "emails": [{"verified": true}],
        "subkeys": [{"key_id": "135EBDE0965F87C9", "can_sign": false, "can_encrypt_comms": true, "expires_at": null}],
    });
    hub.get(&format!("/user/gpg_keys/{id}")).is(200, expected);
    hub.sh("gh gpg-key delete 8AEBA547232E3F10 --yes").ok();
    assert_eq!(hub.get("/user/gpg_keys").ok(), json!([]));

    for length in [0, 45, 60, 100, 150] {
        hub.post("/user/gpg_keys", json!({"armored_public_key": &GPG[..length]})).status(422);
    }
}
