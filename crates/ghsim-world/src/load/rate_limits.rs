//! `rate_limits`.

use std::collections::BTreeMap;

use ghsim_core::identity::Resource;
use ghsim_yaml::{Node, OrMap, Result};

use super::Seeder;

/// `off`, or quotas that replace GitHub's.
pub(super) type RateLimits = OrMap<Option<bool>, BTreeMap<Resource, u64>>;

pub(super) fn seed(seeder: &mut Seeder, section: &Node) -> Result<()> {
    let quotas = &mut seeder.tx.world.identities.quotas;
    match section.to::<RateLimits>() {
        Ok(OrMap::Short(on)) => quotas.off = on == Some(false),
        Ok(OrMap::Map(limits)) => quotas.limits = limits,
        Err(error) if section.as_map().is_some() => return Err(error),
        Err(_) => return Err(section.expected("`off`, or quotas such as `{core: 5000}`")),
    }
    Ok(())
}
