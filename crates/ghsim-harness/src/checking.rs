//! The `check` section of `ghsim.yaml`, which `ghsim-check` acts on.

use ghsim_yaml::{FilePath, Located};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// The settings of `ghsim check`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckConfig {
    /// Files and folders to leave out, as patterns from this file's folder.
    pub ignore: Vec<Located<String>>,
    /// A GraphQL schema in place of the built-in one.
    pub schema: Option<FilePath>,
    /// A world whose `actions.uses`, repositories and lock file resolve the workflows' actions.
    pub world: Option<FilePath>,
    /// Commands of gh that an extension or an alias adds.
    pub gh_extensions: Vec<String>,
    /// Other people's CLIs by name. One that is named as a harness starts with that harness's flags.
    #[schemars(with = "IndexMap<String, CliConfig>")]
    pub clis: IndexMap<Located<String>, CliConfig>,
    /// Findings that are accepted.
    pub waive: Vec<Located<Waiver>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CliConfig {
    /// The program, if that is not its name. A word that starts with `./` is a path from this file.
    pub command: Vec<Located<String>>,
    /// The subcommands, flags and values that the project starts it with.
    pub args: Vec<Located<String>>,
    /// What it is given on its standard input.
    pub stdin: Option<String>,
    /// Its only variables, besides `PATH` and a fresh `HOME`.
    pub env: IndexMap<String, String>,
    /// A regular expression for what it prints when it has no key. Without one it is only asked
    /// for its help.
    pub missing_key: Option<Located<String>>,
    /// Its settings files, in JSON, YAML or TOML.
    pub settings: Vec<FilePath>,
    /// The JSON Schema of its settings. With `lock`, it may start with `node_modules/`.
    pub schema: Option<Located<String>>,
    /// The `package-lock.json` to install it from.
    pub lock: Option<FilePath>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The finding's id, such as `graphql-deprecated`.
    pub id: Located<String>,
    /// Only in these files and folders.
    #[serde(default)]
    pub path: Vec<Located<String>>,
    /// Only findings of these names, as `--json` gives them.
    #[serde(default)]
    pub name: Vec<String>,
    /// Why it is acceptable.
    pub reason: String,
}
