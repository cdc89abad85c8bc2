//! A project's `ghsim.yaml`.

use std::path::Path;

use ghsim_yaml::{Located, Node, Result};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    agent::{Harness, HarnessConfig},
    checking::CheckConfig,
};

/// What holds for a whole project. Each part of ghsim that has settings has a section here.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The harnesses of an `agent` step that names none.
    pub harness: Vec<Located<String>>,
    /// Further agents by name, and changes to `claude`, `codex`, `copilot` and `gemini`.
    pub harnesses: IndexMap<String, Located<HarnessConfig>>,
    /// The settings of `ghsim check`.
    pub check: CheckConfig,
}

impl Config {
    pub const FILE_NAMES: [&str; 2] = ["ghsim.yaml", "ghsim.yml"];

    /// The nearest one in or above this absolute folder, within its git repository.
    pub fn find(folder: &Path) -> Result<Self> {
        for folder in folder.ancestors() {
            if let Some(file) =
                Self::FILE_NAMES.iter().map(|name| folder.join(name)).find(|at| at.is_file())
            {
                let here = std::env::current_dir().unwrap_or_default();
                return Self::read(file.strip_prefix(here).unwrap_or(&file));
            } else if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self::default())
    }

    fn read(file: &Path) -> Result<Self> {
        let mut node = Node::read(file)?;
        node.remove("$schema");
        let config: Self = node.to()?;
        config.harnesses.keys().try_for_each(|name| Harness::named(name, &config).map(drop))?;
        for name in &config.harness {
            Harness::named(name, &config).map_err(|error| error.at(&name.place))?;
        }
        Ok(config)
    }
}

/// The JSON Schema of `ghsim.yaml`, for editors.
pub fn config_schema() -> serde_json::Value {
    let mut schema = ghsim_yaml::schema_for::<Config>();
    schema["properties"]["$schema"] = serde_json::json!({"type": "string"});
    schema
}
