use std::collections::BTreeMap;

use ghsim_yaml::{Node, OrMap, Result, deserialize_with, suggestion};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const RESOURCES: [&str; 4] = ["core", "graphql", "search", "code_search"];

/// Primary rate limits. Secondary ones come only from faults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RateLimits {
    pub off: bool,
    /// Quotas that differ from GitHub's, by the resource's name in `GET /rate_limit`.
    pub quotas: BTreeMap<String, u32>,
}

impl RateLimits {
    fn read(node: &Node) -> Result<Self> {
        if let Some(unknown) = node.entries().find(|entry| !RESOURCES.contains(&entry.name())) {
            let error = unknown.key.error(format!("unknown rate limit `{}`", unknown.name()));
            return Err(error.with_hint(suggestion(unknown.name(), RESOURCES)));
        }
        Ok(match node.to::<OrMap<Option<bool>, _>>() {
            Ok(OrMap::Short(on)) => Self { off: on == Some(false), ..Self::default() },
            Ok(OrMap::Map(quotas)) => Self { off: false, quotas },
            Err(error) => {
                return Err(error.with_hint("write `off`, or quotas such as `{core: 5000}`"));
            }
        })
    }
}

impl<'de> Deserialize<'de> for RateLimits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserialize_with(deserializer, Self::read)
    }
}

impl Serialize for RateLimits {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if self.off { serializer.serialize_str("off") } else { self.quotas.serialize(serializer) }
    }
}

impl schemars::JsonSchema for RateLimits {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "RateLimits".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [
            {"enum": ["off", false]},
            {"type": "object", "propertyNames": {"enum": RESOURCES}, "additionalProperties": {"type": "integer"}},
        ]})
    }
}
