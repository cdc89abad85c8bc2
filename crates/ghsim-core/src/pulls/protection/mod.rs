//! Classic branch protection and rulesets. Both come down to one list of rules, which merges and
//! pushes are held to.

mod classic;
mod guard;
mod push;
mod rules;
mod rulesets;

use globset::GlobBuilder;

pub use classic::{Actors, Protection, ProtectionRule, ReviewProtection};
pub(super) use guard::{Guard, Violations, unmet_checks};
pub use push::PushRefusal;
pub use rules::{
    ChecksRule, PatternOperator, PatternRule, PullRequestRule, RequiredCheck, Rule, UpdateRule,
};
pub use rulesets::{
    BypassActor, BypassKind, BypassMode, Conditions, Enforcement, RefNames, Ruleset, RulesetSpec,
    RulesetTarget,
};

use crate::{Effect, Event};

/// Created if there is nothing before, and deleted if there is nothing after.
#[derive(Clone, Debug)]
pub enum ProtectionChange {
    Classic { before: Option<Box<ProtectionRule>>, after: Option<Box<ProtectionRule>> },
    Ruleset { before: Option<Box<Ruleset>>, after: Option<Box<Ruleset>> },
}

impl ProtectionChange {
    pub(crate) fn effect(&self, _: &Event) -> Effect {
        let named = |event: &str, existed, exists| {
            let action = match (existed, exists) {
                (false, _) => "created",
                (_, false) => "deleted",
                _ => "edited",
            };
            Effect::new(format!("{event}.{action}"))
        };
        match self {
            Self::Classic { before, after } => {
                named("branch_protection_rule", before.is_some(), after.is_some())
                    .with("name", after.as_ref().or(before.as_ref()).map(|rule| &*rule.pattern))
            }
            Self::Ruleset { before, after } => {
                named("repository_ruleset", before.is_some(), after.is_some()).with(
                    "name",
                    after.as_ref().or(before.as_ref()).map(|ruleset| &*ruleset.spec.name),
                )
            }
        }
    }
}

/// As `fnmatch` has it: `*` stops at a slash, and only `**/` goes past one.
pub(crate) fn matches_pattern(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?', '[']) {
        return pattern == name;
    }
    let pattern =
        pattern.strip_suffix("**").map_or(pattern.to_owned(), |start| format!("{start}*"));
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
    glob.is_ok_and(|glob| glob.compile_matcher().is_match(name))
}
