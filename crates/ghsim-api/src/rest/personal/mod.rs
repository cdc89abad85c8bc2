mod activity;
mod gists;
mod keys;

use ghsim_core::personal::KeyKind::*;

use super::{Operation, op};

const SIGNING_READ: &str = "git_signing_ssh_public_keys=read";
const SIGNING_WRITE: &str = "git_signing_ssh_public_keys=write";

pub(super) const OPERATIONS: &[Operation] = &[
    op("gists/list", "", gists::list),
    op("gists/list-for-user", "", gists::list_for_user),
    op("gists/get", "", gists::get),
    op("gists/create", "gists=write", gists::create),
    op("gists/update", "gists=write", gists::update),
    op("gists/delete", "gists=write", gists::delete),
    op("users/list-public-keys-for-user", "keys=read", keys::list_for_user),
    op("users/list-public-ssh-keys-for-authenticated-user", "keys=read", |call| {
        keys::list(call, Ssh)
    }),
    op("users/get-public-ssh-key-for-authenticated-user", "keys=read", |call| keys::get(call, Ssh)),
    op("users/create-public-ssh-key-for-authenticated-user", "keys=write", |call| {
        keys::create(call, Ssh)
    }),
    op("users/delete-public-ssh-key-for-authenticated-user", "keys=write", |call| {
        keys::delete(call, Ssh)
    }),
    op("users/list-ssh-signing-keys-for-authenticated-user", SIGNING_READ, |call| {
        keys::list(call, SshSigning)
    }),
    op("users/get-ssh-signing-key-for-authenticated-user", SIGNING_READ, |call| {
        keys::get(call, SshSigning)
    }),
    op("users/create-ssh-signing-key-for-authenticated-user", SIGNING_WRITE, |call| {
        keys::create(call, SshSigning)
    }),
    op("users/delete-ssh-signing-key-for-authenticated-user", SIGNING_WRITE, |call| {
        keys::delete(call, SshSigning)
    }),
    op("users/list-gpg-keys-for-authenticated-user", "gpg_keys=read", |call| keys::list(call, Gpg)),
    op("users/get-gpg-key-for-authenticated-user", "gpg_keys=read", |call| keys::get(call, Gpg)),
    op("users/create-gpg-key-for-authenticated-user", "gpg_keys=write", |call| {
        keys::create(call, Gpg)
    }),
    op("users/delete-gpg-key-for-authenticated-user", "gpg_keys=write", |call| {
        keys::delete(call, Gpg)
    }),
    op("activity/list-stargazers-for-repo", "metadata=read", activity::list_stargazers),
    op(
        "activity/check-repo-is-starred-by-authenticated-user",
        "starring=read",
        activity::check_star,
    ),
    op("activity/star-repo-for-authenticated-user", "starring=write", |call| {
        activity::star(call, true)
    }),
    op("activity/unstar-repo-for-authenticated-user", "starring=write", |call| {
        activity::star(call, false)
    }),
    op("activity/list-repo-events", "metadata=read", activity::list_repo_events),
    op("activity/list-received-events-for-user", "", activity::list_received_events),
    op("activity/list-notifications-for-authenticated-user", "", activity::list_notifications),
    op("activity/mark-notifications-as-read", "", activity::read_all),
    op("activity/mark-thread-as-read", "", activity::read_thread),
];
