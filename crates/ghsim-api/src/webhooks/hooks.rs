//! What a hook is told about itself.

use ghsim_core::{
    Event,
    hooks::{HookAction, HookChange},
    repos::RefUpdate,
};

use super::{Audience, Webhook, refs};
use crate::views;

pub(super) fn of<'e>(event: &'e Event, change: &'e HookChange) -> Option<Webhook<'e>> {
    let hook = &*change.hook;
    let about_it = |webhook: Webhook<'e>| {
        webhook.with(move |out| {
            out.put("hook_id", hook.id);
            out.object("hook", |out| views::hook(out, hook));
        })
    };
    let webhook = match &change.action {
        HookAction::Pinged => about_it(
            Webhook::without_action("ping")
                .with(|out| out.put("zen", "Keep it logically awesome.")),
        ),
        HookAction::Deleted if hook.wants("meta") => about_it(Webhook::new("meta", "deleted")),
        HookAction::Tested if hook.wants("push") => latest_push(event)?,
        HookAction::Created
        | HookAction::Edited
        | HookAction::Deleted
        | HookAction::Tested
        | HookAction::Redelivered(_) => return None,
    };
    Some(Webhook { audience: Audience::Hook(hook), ..webhook })
}

/// As if the tip of the default branch had just been pushed.
fn latest_push(event: &Event) -> Option<Webhook<'_>> {
    let repo = event.world.repo(event.repo).ok()?;
    let head = repo.head()?;
    let before = event.world.objects(repo.id).ok()?.commit(head).ok()?.parents.first().copied();
    refs::push(
        event,
        repo,
        RefUpdate { name: repo.default_ref(), before, after: Some(head), forced: false },
    )
}
