//! Which hooks get an event.

use super::{Hook, HookOwner};
use crate::{
    Id, World,
    identity::{App, Installation, Permission},
};

/// The events to which an App can subscribe once it may read this.
const APP_EVENTS: &[(Permission, &[&str])] = &[
    (Permission::Actions, &["workflow_job", "workflow_run"]),
    (Permission::Administration, &["branch_protection_rule", "deploy_key", "repository_ruleset"]),
    (Permission::Checks, &["check_run", "check_suite"]),
    (
        Permission::Contents,
        &[
            "commit_comment",
            "create",
            "delete",
            "fork",
            "push",
            "release",
            "repository_dispatch",
            "workflow_dispatch",
        ],
    ),
    (Permission::Deployments, &["deployment", "deployment_review", "deployment_status"]),
    (Permission::Discussions, &["discussion", "discussion_comment"]),
    (
        Permission::Issues,
        &["issue_comment", "issue_dependencies", "issues", "milestone", "sub_issues"],
    ),
    (Permission::Members, &["member"]),
    (Permission::MergeQueues, &["merge_group"]),
    (Permission::Metadata, &["label", "public", "repository", "star", "watch"]),
    (
        Permission::PullRequests,
        &[
            "issue_comment",
            "milestone",
            "pull_request",
            "pull_request_review",
            "pull_request_review_comment",
            "pull_request_review_thread",
        ],
    ),
    (Permission::OrganizationProjects, &["projects_v2", "projects_v2_item"]),
    (Permission::SecretScanningAlerts, &["secret_scanning_alert"]),
    (Permission::SecurityEvents, &["code_scanning_alert"]),
    (Permission::Statuses, &["status"]),
    (Permission::VulnerabilityAlerts, &["dependabot_alert"]),
];

const ONLY_FOR_APPS: [&str; 3] = ["deployment_review", "repository_dispatch", "workflow_dispatch"];

impl Hook {
    pub fn wants(&self, event: &str) -> bool {
        self.config.active && self.lists(event)
    }

    pub(super) fn lists(&self, event: &str) -> bool {
        self.config.events.iter().any(|own| own == event || own == "*")
    }
}

impl World {
    pub fn hook_of_app(&self, app: Id) -> Option<&Hook> {
        self.hooks_of(HookOwner::App(app)).next()
    }

    /// Those of its hook's events that its permissions let an App hear of, sorted.
    pub fn app_events(&self, app: &App) -> Vec<&'static str> {
        let Some(hook) = self.hook_of_app(app.id) else { return Vec::new() };
        let is_held = |permission| {
            permission == Permission::Metadata || app.permissions.contains_key(&permission)
        };
        let open = APP_EVENTS
            .iter()
            .filter(|(permission, _)| is_held(*permission))
            .flat_map(|(_, events)| *events);
        let mut events: Vec<_> = open.copied().filter(|event| hook.lists(event)).collect();
        events.sort_unstable();
        events.dedup();
        events
    }

    /// The hooks that get an event. Its `place` is a repository, or else an organization.
    pub fn subscribers(&self, place: Id, event: &str) -> Vec<&Hook> {
        let account = self.repo(place).map_or(place, |repo| repo.owner);
        let hears = |hook: &&Hook| match hook.owner {
            HookOwner::App(app) => {
                self.installation_behind(hook, place).is_some()
                    && self.app(app).is_ok_and(|app| self.app_events(app).contains(&event))
            }
            _ if ONLY_FOR_APPS.contains(&event) => false,
            HookOwner::Repo(id) => id == place,
            HookOwner::Org(id) => id == account,
        };
        self.hooks.values().filter(|hook| hook.wants(event)).filter(hears).collect()
    }

    /// The installation through which an App's hook hears of a repository or an organization.
    pub fn installation_behind(&self, hook: &Hook, place: Id) -> Option<&Installation> {
        let HookOwner::App(app) = hook.owner else { return None };
        let mut all = self.identities.installations.values();
        match self.repo(place) {
            Ok(repo) => self.installation_on(app, repo),
            Err(_) => all.find(|own| (own.app, own.account) == (app, place)),
        }
    }
}
