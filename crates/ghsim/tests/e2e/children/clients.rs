use super::{folder, logged, outside_server};
use crate::support::{assert_has, json};

/// Runs a script under `exec`, which must end well and without findings. Gives its stdout.
#[track_caller]
fn output_of(script: &str) -> String {
    let ran =
        folder().write("script", script).sh("ghsim exec world.yaml -- bash -eo pipefail script");
    assert!(!ran.stderr.contains("finding"), "{}", ran.stderr);
    ran.ok()
}

#[test]
fn pygithub_works_at_github_com_and_by_base_url() {
    for base in ["", "$GH_SIM_URL", "$GH_SIM_URL/api/v3"] {
        assert_eq!(output_of(&format!("python labels.py {base}")), "alice 41", "{base}");
    }
}

#[test]
fn octokit_works_at_github_com_and_by_base_url() {
    for base in ["", "$GH_SIM_URL", "$GH_SIM_URL/api/v3"] {
        assert_eq!(output_of(&format!("node labels.cjs {base}")), "alice 41", "{base}");
    }
}

#[test]
fn curl_and_gh_follow_links_that_lead_back_to_where_they_asked() {
    for base in ["https://api.github.com", "$GH_SIM_URL", "$GH_SIM_URL/api/v3"] {
        let script = format!(
            r#"get() {{ curl -fsS -H "Authorization: Bearer $GH_TOKEN" "$@"; }}
            next=$(get -D - -o /dev/null {base}/repos/acme/app/labels | sed -n 's/^Link: <\([^>]*\)>.*/\1/p')
            [[ $next == {base}/repositories/* ]]
            get "$next" | grep -o '"name"' | grep -c .
            gh api -H "Authorization: Bearer $GH_TOKEN" --paginate {base}/repos/acme/app/labels -q length"#
        );
        assert_eq!(output_of(&script), "10\n40", "{base}");
    }
}

#[test]
fn git_clones_and_pushes_as_the_viewer_by_every_kind_of_address() {
    for remote in
        ["https://github.com/acme/app", "git@github.com:acme/app.git", "$GH_SIM_URL/acme/app.git"]
    {
        let script = format!(
            "git clone -q {remote} app && cd app
            git commit -q --allow-empty -m Empty && git push -q
            gh api graphql -q '.. | strings' -f query='{{repository(owner: \"acme\", name: \"app\") {{
                object(expression: \"main\") {{... on Commit {{author {{name user {{login}}}} message}}}}}}}}'"
        );
        assert_eq!(output_of(&script), "Alice Ames\nalice\nEmpty", "{remote}");
    }
}

#[test]
fn urllib_and_the_https_module_of_node_work_at_github_com() {
    let script = r#"
        python -c 'import urllib.request as r, json; print(json.load(r.urlopen("https://api.github.com/users/bob"))["login"])'
        node -e 'https.get("https://api.github.com/users/bob", {headers: {"user-agent": "t"}}, r => console.log(r.resume().statusCode + ""))'"#;
    assert_eq!(output_of(script), "bob\n200");
}

#[test]
fn inherited_proxy_variables_lead_no_client_astray() {
    let folder = folder();
    let script = "export https_proxy=$1 HTTPS_PROXY=$1 all_proxy=$1 npm_config_https_proxy=$1 no_proxy=a.test NO_PROXY=a.test
        ghsim exec world.yaml -- env | grep -i _proxy= | sed 's/:[0-9]*$//' | sort";
    let found = folder.write("script", script).sh("LC_ALL=C bash script http://proxy.test").ok();
    assert!(!found.contains(".test"), "{found}");
    assert_eq!(found.matches("=http://127.0.0.1").count(), 6);
}

#[test]
fn an_outside_host_is_refused_and_logged_while_loopback_stays_direct() {
    let folder = folder();
    let script = format!(
        r#"curl -fsS http://localhost:{}; echo
        curl -fs https://curl.test || echo refused
        node -e 'fetch("https://node.test").catch(() => console.log("refused"))'"#,
        outside_server()
    );
    let ran = folder.write("script", script).sh("ghsim exec --log log.jsonl -- bash script");
    assert_eq!(ran.ok(), "outside\nrefused\nrefused");
    let refused = |host| json!({"host": host, "findings": [{"kind": "refused-host"}]});
    assert_has(
        &logged(&folder, "network").into(),
        &json!([refused("curl.test"), refused("node.test")]),
    );
}

#[test]
fn an_allowed_host_is_tunnelled_through_the_users_proxy_and_trusted_by_the_users_roots() {
    let folder = folder();
    let client = r#"curl -fsS https://allowed.test | wc -c | tr -d ' '
        node -e 'fetch("https://allowed.test").then((r) => r.text()).then((text) => console.log(`${text.length}`))'"#;
    let script = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \
            -subj /CN=allowed.test -addext subjectAltName=DNS:allowed.test
        SSL_CERT_FILE=cert.pem node proxy.cjs ghsim exec --allow-host allowed.test -- bash -e client";
    folder.write("client", client).write("proxy.cjs", include_str!("../../clients/proxy.cjs"));
    assert_eq!(folder.sh(script).ok(), "1000000\n1000000");
}

#[test]
fn a_world_inside_a_world_has_its_clients_to_itself() {
    let script =
        "ghsim exec -- ghsim exec world.yaml -- bash -ec 'node labels.cjs; gh api user -q .login'";
    assert_eq!(folder().sh(script).ok(), "alice 41\nalice");
}
