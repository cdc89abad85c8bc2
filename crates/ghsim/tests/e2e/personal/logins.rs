use super::hub;

#[test]
fn gh_logs_in_switches_and_logs_out_within_the_world() {
    let hub = hub("");
    let script = r#"
        [ "$(gh auth token)" = "$GH_SIM_TOKEN_ALICE" ]
        unset GH_TOKEN GITHUB_TOKEN
        for token in "$GH_SIM_TOKEN_ALICE" "$GH_SIM_TOKEN_BOB"; do
          gh auth login --with-token --insecure-storage <<<"$token"
        done
        gh api user --jq .login
        gh auth switch --user alice
        gh api user --jq .login
        gh auth setup-git
        git config --global --get-all credential.https://github.com.helper | grep -c 'auth git-credential'
        gh auth logout --user alice
        gh api user --jq .login"#;
    assert_eq!(hub.sh(script).ok(), "bob\nalice\n1\nbob");
    let bad =
        "unset GH_TOKEN GITHUB_TOKEN; gh auth login --with-token --insecure-storage <<<ghp_bad";
    hub.sh(bad).fails_with("Bad credentials");
}
