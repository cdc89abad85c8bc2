use ghsim_yaml::{Located, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Network {
    /// Outside hosts that the subject may reach. Every other is refused and logged.
    pub allow: Vec<Located<String>>,
}

impl Network {
    pub(crate) fn check(&self) -> Result<()> {
        let Some(url) = self.allow.iter().find(|host| host.contains(['/', ' '])) else {
            return Ok(());
        };
        let host = url.rsplit("://").next().and_then(|rest| rest.split(['/', ' ']).next());
        let error = url.error(format!("`{url}` is not the name of a host"));
        Err(error.with_hint(format!("write just `{}`", host.unwrap_or_default())))
    }
}
