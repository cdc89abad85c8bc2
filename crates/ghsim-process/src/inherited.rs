//! Which of the user's variables a child may have.

use std::collections::BTreeMap;
use std::ffi::OsString;

pub(crate) type Variables = BTreeMap<OsString, OsString>;

/// They hold a credential, give access to one, or lead a client past the simulator.
const WITHHELD: &[&str] = &[
    "GH_HOST",
    "GH_PATH",
    "GIT_ASKPASS",
    "GIT_CONFIG",
    "GIT_PROXY_COMMAND",
    "GIT_SSH",
    "GIT_SSH_VARIANT",
    "INPUT_TOKEN",
    "SSH_AGENT_PID",
    "SSH_ASKPASS",
    "SSH_AUTH_SOCK",
];
const WITHHELD_PREFIXES: &[&str] = &[
    "ACTIONS_CACHE_",
    "ACTIONS_ID_TOKEN_",
    "ACTIONS_RESULTS_",
    "ACTIONS_RUNTIME_",
    "GIT_CONFIG_",
    "VSCODE_GIT_",
];

/// An Actions run on an enterprise server sets these to its own host.
const ADDRESSES: [(&str, &str); 3] = [
    ("GITHUB_API_URL", "https://api.github.com"),
    ("GITHUB_GRAPHQL_URL", "https://api.github.com/graphql"),
    ("GITHUB_SERVER_URL", "https://github.com"),
];

/// What programs need to be found and to run. Version managers look for their files in the home
/// folder unless told otherwise, and a clean environment has a fresh one.
const ESSENTIAL: &[&str] = &["LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER"];
const TOOL_HOMES: [(&str, &str); 6] = [
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("PYENV_ROOT", ".pyenv"),
    ("RBENV_ROOT", ".rbenv"),
    ("RUSTUP_HOME", ".rustup"),
    ("VOLTA_HOME", ".volta"),
];

/// All of this process's variables but credentials and routes.
pub(crate) fn harmless() -> Variables {
    let mut variables: Variables = std::env::vars_os()
        .filter(|(name, value)| {
            !is_withheld(&name.to_string_lossy().to_ascii_uppercase())
                && !holds_token(&value.to_string_lossy())
        })
        .collect();
    for (name, address) in ADDRESSES {
        variables.entry(name.into()).and_modify(|value| *value = address.into());
    }
    variables
}

pub(crate) fn essential() -> Variables {
    let kept = ESSENTIAL.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    let tool_homes = TOOL_HOMES.iter().filter_map(|(name, usual)| {
        let usual = || Some(std::env::home_dir()?.join(usual)).filter(|folder| folder.is_dir());
        Some((name.into(), std::env::var_os(name).or_else(|| usual().map(Into::into))?))
    });
    kept.chain(tool_homes).collect()
}

fn is_withheld(name: &str) -> bool {
    let has_word = |words: &[&str]| name.split(['_', '-']).any(|word| words.contains(&word));
    WITHHELD.contains(&name)
        || WITHHELD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with("_PROXY")
        || name.ends_with("_NOPROXY")
        || has_word(&["GH", "GITHUB"]) && has_word(&["TOKEN", "PAT", "PASSWORD", "OAUTH"])
}

/// Whether the text holds something in the form of a GitHub token, whatever its variable is called.
fn holds_token(text: &str) -> bool {
    const SHORTEST_BODY: usize = 36;
    ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"].iter().any(|prefix| {
        text.match_indices(prefix).any(|(at, _)| {
            let body = text[at + prefix.len()..].bytes();
            let starts_word = !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
            starts_word
                && body.take_while(|&b| b.is_ascii_alphanumeric() || b == b'_').count()
                    >= SHORTEST_BODY
        })
    })
}
