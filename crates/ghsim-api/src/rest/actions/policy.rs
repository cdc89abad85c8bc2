//! A repository's settings for Actions.

use ghsim_core::{Error, actions::DefaultPermissions};
use serde::Deserialize;

use crate::{
    exchange::no_content,
    rest::{Call, Reply},
};

pub(super) fn get(call: &mut Call) -> Reply {
    let settings = call.tx.actions_settings(call.repo()?.id)?;
    call.ok(|out| {
        out.put("enabled", settings.actions_enabled);
        if settings.actions_enabled {
            out.put("allowed_actions", "all");
        }
        out.put("sha_pinning_required", settings.actions_sha_pinning_required);
    })
}

pub(super) fn set(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        enabled: bool,
        allowed_actions: Option<String>,
        sha_pinning_required: Option<bool>,
    }
    let Body { enabled, allowed_actions, sha_pinning_required } = call.body()?;
    if let Some(some) = allowed_actions.filter(|allowed| allowed != "all") {
        return Err(Error::unsupported(format_args!("`allowed_actions: {some}`")));
    }
    call.tx.edit_actions_settings(call.repo()?.id, |settings| {
        settings.actions_enabled = enabled;
        settings.actions_sha_pinning_required =
            sha_pinning_required.unwrap_or(settings.actions_sha_pinning_required);
    })?;
    Ok(no_content())
}

pub(super) fn get_defaults(call: &mut Call) -> Reply {
    let settings = call.tx.actions_settings(call.repo()?.id)?;
    call.ok(|out| {
        out.put("default_workflow_permissions", <&str>::from(settings.actions_default_permissions));
        out.put("can_approve_pull_request_reviews", settings.actions_can_create_pulls);
    })
}

pub(super) fn set_defaults(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        default_workflow_permissions: Option<DefaultPermissions>,
        can_approve_pull_request_reviews: Option<bool>,
    }
    let body: Body = call.body()?;
    call.tx.edit_actions_settings(call.repo()?.id, |settings| {
        settings.actions_default_permissions =
            body.default_workflow_permissions.unwrap_or(settings.actions_default_permissions);
        settings.actions_can_create_pulls =
            body.can_approve_pull_request_reviews.unwrap_or(settings.actions_can_create_pulls);
    })?;
    Ok(no_content())
}
