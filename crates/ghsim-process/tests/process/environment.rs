use ghsim_process::{Base, Environment, Routing, token_variable};

use crate::support::{environment, stdout};

const PASSWORD: &str = "password() {
    git credential fill <<<\"url=$1\" 2>/dev/null | sed -n 's/^password=//p' || echo none
}";

fn routing() -> Routing {
    Routing { port: 1234, ..Routing::default() }
}

#[tokio::test]
async fn git_logs_in_to_the_simulator_alone_with_the_token_in_force() {
    let script = format!(
        "{PASSWORD}
        password https://github.com/acme/app
        GH_TOKEN=other password $GH_SIM_URL/acme/app
        password https://example.com/acme/app
        GH_TOKEN= GITHUB_TOKEN= password https://github.com"
    );
    for base in [Base::Inherited, Base::Clean] {
        let passwords = stdout(&environment(&routing(), base), &script).await;
        assert_eq!(passwords, "viewers-token\nother\nnone\nnone\n");
    }
}

#[tokio::test]
async fn without_an_identity_there_is_no_login() {
    let environment = Environment::new(&routing(), Base::Clean, None).unwrap();
    assert_eq!(environment.get("GH_TOKEN"), None);
    let script = format!("{PASSWORD}; GH_TOKEN=some password https://github.com");
    assert_eq!(stdout(&environment, &script).await, "none\n");
}

#[tokio::test]
async fn git_knows_the_viewer_and_the_child_may_change_that() {
    let script = "git config user.name; git config --global user.name Bot; git config user.name";
    let names = stdout(&environment(&routing(), Base::Inherited), script).await;
    assert_eq!(names, "Alice \"Al\" O\\Neil #1\nBot\n");
}

#[tokio::test]
async fn ssh_remotes_become_https() {
    let script = "git ls-remote --get-url git@github.com:a/b.git
        git ls-remote --get-url ssh://git@github.com/a/b.git";
    let urls = stdout(&environment(&routing(), Base::Clean), script).await;
    assert_eq!(urls, "https://github.com/a/b.git\n".repeat(2));
}

#[tokio::test]
async fn a_clean_environment_has_an_empty_home_and_none_of_our_variables() {
    let script = r#"echo "${CARGO_MANIFEST_DIR:-}${GH_SIM_SHARED:-}$(ls -A ~)" ~"#;
    let clean = environment(&routing(), Base::Clean);
    assert_eq!(stdout(&clean, script).await, format!(" {}/home\n", clean.folder().display()));
}

#[test]
fn the_folder_goes_with_the_environment() {
    let environment = environment(&routing(), Base::Inherited);
    let folder = environment.folder().to_owned();
    assert!(folder.join("ca.pem").exists());
    drop(environment);
    assert!(!folder.exists());
}

#[test]
fn a_token_variable_is_a_name_that_a_shell_can_read() {
    assert_eq!(token_variable("release-bot"), "GH_SIM_TOKEN_RELEASE_BOT");
}
