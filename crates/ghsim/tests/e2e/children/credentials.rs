//! Each test plants made-up credentials where a user keeps real ones.

use super::{folder, logged};
use crate::support::{assert_has, json};

#[test]
fn no_variable_keeps_a_credential_or_the_address_of_another_server() {
    let script = r#"
        export GH_TOKEN=planted GITHUB_TOKEN=planted GH_ENTERPRISE_TOKEN=planted GITHUB_PAT=planted
        export HOMEBREW_GITHUB_API_TOKEN=planted ACTIONS_RUNTIME_TOKEN=planted GH_HOST=planted.test
        export ACTIONS_ID_TOKEN_REQUEST_URL=planted ACTIONS_RESULTS_URL=planted SSH_AUTH_SOCK=planted
        export GITHUB_API_URL=https://planted.test GITHUB_SERVER_URL=https://planted.test
        export GIT_ASKPASS=planted GIT_SSH_COMMAND=planted GIT_CONFIG_PARAMETERS=planted
        export GIT_CONFIG_KEY_9=planted ANY_NAME="https://x:ghp_planted$(printf %029d 0)@github.com"
        export GITHUB_EVENT_NAME=kept NPM_TOKEN=kept
        ghsim exec world.yaml -- env"#;
    let variables = folder().sh(script).ok();
    assert!(!variables.contains("planted"), "{variables}");
    for kept in
        ["GITHUB_EVENT_NAME=kept", "NPM_TOKEN=kept", "GITHUB_API_URL=https://api.github.com"]
    {
        assert!(variables.lines().any(|line| line == kept), "{kept}");
    }
}

#[test]
fn gh_knows_nothing_of_the_users_login() {
    let script = r#"mkdir -p ~/.config/gh
        echo 'github.com: {oauth_token: planted, user: me}' > ~/.config/gh/hosts.yml
        ghsim exec -- env -u GH_TOKEN -u GITHUB_TOKEN gh auth token || true
        ghsim exec -- bash -c 'env -i PATH="$PATH" HOME=~ gh auth token' || true"#;
    let ran = folder().sh(script);
    assert_eq!(ran.stderr.matches("no oauth token").count(), 2, "{}", ran.stderr);
    assert_eq!(ran.ok(), "");
}

#[test]
fn git_uses_no_helper_header_or_proxy_of_the_user_or_the_repository() {
    let folder = folder();
    let script = r#"git init -q
        for scope in --global --local; do
          git config $scope credential.helper '!touch asked; echo username=me; echo password=planted #'
          git config $scope credential.https://github.com.helper '!touch asked #'
          git config $scope http.extraHeader 'Authorization: Bearer planted'
          git config $scope http.https://github.com/.extraHeader 'Authorization: Bearer planted'
          git config $scope http.proxy http://127.0.0.1:0
        done
        ghsim exec world.yaml --log log.jsonl -- \
          env GIT_TRACE_CURL=1 GIT_TRACE_REDACT=0 git ls-remote https://github.com/acme/app
        test ! -e asked"#;
    let ran = folder.sh(script).exits(0).says("refs/heads/main");
    assert!(!ran.stderr.contains("planted"), "{}", ran.stderr);
    assert_has(logged(&folder, "git").last().unwrap(), &json!({"actor": "alice", "status": 200}));
}

#[test]
fn netrc_and_curlrc_do_not_replace_the_token() {
    let script = r#"echo 'default login me password planted' > ~/.netrc
        echo 'header = "Authorization: Bearer planted"' > ~/.curlrc
        ghsim exec world.yaml -- python -c 'import requests; print(requests.get("https://api.github.com/users/bob").status_code)'
        ghsim exec world.yaml -- curl -so /dev/null -w '%{http_code}\n' https://api.github.com/users/bob
        ghsim exec world.yaml -- git ls-remote https://github.com/acme/app main | cut -f2"#;
    assert_eq!(folder().sh(script).ok(), "200\n200\nrefs/heads/main");
}

#[test]
fn ssh_refuses_github_under_any_alias_and_passes_other_hosts_on() {
    let folder = folder();
    let ssh = r#"#!/bin/sh
        case "$*" in
          -G*work*) echo hostname github.com ;;
          -G*) echo hostname other.test ;;
          *) echo "connected to $*" ;;
        esac"#;
    folder.write("bin/ssh", ssh).sh("chmod +x bin/ssh").ok();
    let exec = |command| folder.sh(&format!("PATH=$PWD/bin:$PATH ghsim exec -- {command}"));
    exec("ssh work").exits(255).says("ssh would reach the real GitHub");
    exec("git ls-remote work:acme/app").fails_with("ssh would reach the real GitHub");
    assert_eq!(exec("ghsim exec -- ssh other").ok(), "connected to other");
}
