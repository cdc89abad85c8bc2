//! What git is told, in the child's own global file and above every file.

use crate::Identity;

/// Reads the token when git asks, so that `GH_TOKEN=other git push` acts as the other.
const HELPER: &str = r#"!f() { t=${GH_TOKEN:-$GITHUB_TOKEN}; if [ "$1" = get ] && [ -n "$t" ]; then printf 'username=x-access-token\npassword=%s\n' "$t"; fi; }; f"#;

/// The child's global file. Remotes keep the name github.com, by which gh finds the repository.
pub(crate) fn global(identity: Option<&Identity>) -> String {
    let mut config = String::from(
        r#"[init]
	defaultBranch = main
[url "https://github.com/"]
	insteadOf = git@github.com:
	insteadOf = ssh://git@github.com/
	insteadOf = ssh://git@github.com:22/
	insteadOf = ssh://git@ssh.github.com:443/
	insteadOf = git+ssh://git@github.com/
	insteadOf = git://github.com/
"#,
    );
    if let Some(Identity { name, email, .. }) = identity {
        config += &format!("[user]\n\tname = {}\n\temail = {}\n", quote(name), quote(email));
    }
    config
}

/// The part of the global file that logs git in. `origins` are the simulator's.
pub(crate) fn login(origins: &[String]) -> String {
    let section = |origin| format!("[credential \"{origin}\"]\n\thelper = {}\n", quote(HELPER));
    origins.iter().map(section).collect()
}

/// Settings that outrank a repository's own file, where a user's checkout may keep a real
/// credential or a proxy. An empty value clears a list.
pub(crate) fn overrides(origins: &[String], proxy: &str) -> Vec<(String, String)> {
    let cleared = ["credential.helper", "http.extraHeader", "http.https://github.com/.extraHeader"];
    let mut settings = Vec::from(cleared.map(|key| (key.to_owned(), String::new())));
    settings.push(("http.https://github.com/.proxy".into(), proxy.into()));
    let helper = |origin| (format!("credential.{origin}.helper"), HELPER.to_owned());
    settings.extend(origins.iter().map(helper));
    settings
}

fn quote(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
}
