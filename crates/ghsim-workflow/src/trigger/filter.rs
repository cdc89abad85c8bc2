use super::pattern::{Pattern, selects};
use crate::error::Problems;
use crate::tree::Tree;

/// What happened, as far as filters care.
#[derive(Clone, Copy, Debug, Default)]
pub struct Event<'a> {
    /// Such as `pull_request`.
    pub name: &'a str,
    /// The activity type, or the `event_type` of a `repository_dispatch`.
    pub action: Option<&'a str>,
    /// The full ref of a `push`.
    pub git_ref: Option<&'a str>,
    /// The base branch of a pull request or merge group, or the head branch of a `workflow_run`, without `refs/heads/`.
    pub branch: Option<&'a str>,
    /// The files that a push or pull request changes. `None`, for not known, passes every path filter.
    pub changed_paths: Option<&'a [String]>,
    /// The name of the workflow that a `workflow_run` is about.
    pub workflow: Option<&'a str>,
}

/// Whether a head commit with this message keeps `push` and `pull_request` from starting workflows.
pub fn skips_ci(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    ["[skip ci]", "[ci skip]", "[no ci]", "[skip actions]", "[actions skip]"]
        .iter()
        .any(|mark| message.contains(mark))
        || matches!(
            message.trim_end().lines().last(),
            Some("skip-checks: true" | "skip-checks:true")
        )
}

/// One event under `on`.
#[derive(Clone, Debug)]
pub(super) struct Filter {
    pub event: String,
    types: Vec<String>,
    branches: Option<Selection>,
    tags: Option<Selection>,
    paths: Option<Selection>,
    workflows: Vec<String>,
}

/// A key such as `paths`, or its `-ignore` twin.
#[derive(Clone, Debug)]
struct Selection {
    patterns: Vec<Pattern>,
    ignore: bool,
}

impl Filter {
    pub(super) fn read(name: &Tree, settings: &Tree, problems: &mut Problems) -> Self {
        let event = name.text();
        let is_pull = matches!(event, "pull_request" | "pull_request_target");
        let mut selection = |key, applies: bool| {
            if applies { Selection::read(event, settings, key, problems) } else { None }
        };
        let mut filter = Self {
            event: event.to_owned(),
            types: settings.strings("types"),
            branches: selection(
                "branches",
                is_pull || matches!(event, "push" | "merge_group" | "workflow_run"),
            ),
            tags: selection("tags", event == "push"),
            paths: selection("paths", is_pull || event == "push"),
            workflows: settings.strings("workflows"),
        };
        if is_pull && filter.types.is_empty() {
            filter.types = ["opened", "synchronize", "reopened"].map(str::to_owned).into();
        }
        if event == "workflow_run" && filter.workflows.is_empty() {
            problems.add(name.at, "`on.workflow_run` does not reference any workflows.");
        }
        filter
    }

    pub(super) fn passes(&self, event: &Event) -> bool {
        if event.name != self.event
            || event.action.is_some_and(|action| {
                !self.types.is_empty() && !self.types.iter().any(|wanted| wanted == action)
            })
        {
            return false;
        }
        let branch = match event.name {
            "push" => {
                let git_ref = event.git_ref.unwrap_or_default();
                // Naming only branches turns tags off, and the other way round. Paths are not checked for tags.
                if let Some(tag) = git_ref.strip_prefix("refs/tags/") {
                    return self
                        .tags
                        .as_ref()
                        .map_or(self.branches.is_none(), |tags| tags.admits(tag));
                }
                if self.tags.is_some() && self.branches.is_none() {
                    return false;
                }
                git_ref.strip_prefix("refs/heads/")
            }
            "workflow_run" if !event.workflow.is_some_and(|name| self.names_workflow(name)) => {
                return false;
            }
            _ => event.branch,
        };
        self.branches
            .as_ref()
            .is_none_or(|branches| branch.is_some_and(|branch| branches.admits(branch)))
            && self
                .paths
                .as_ref()
                .zip(event.changed_paths)
                .is_none_or(|(paths, changed)| changed.iter().any(|path| paths.admits(path)))
    }

    fn names_workflow(&self, name: &str) -> bool {
        let patterns: Vec<_> =
            self.workflows.iter().filter_map(|text| Pattern::parse(text)).collect();
        self.workflows.iter().any(|text| text == name) || selects(&patterns, name)
    }
}

impl Selection {
    fn read(event: &str, settings: &Tree, key: &str, problems: &mut Problems) -> Option<Self> {
        let twin = format!("{key}-ignore");
        let (listed, ignore) = match (settings.items_of(key), settings.items_of(&twin)) {
            ([], []) => return None,
            (listed, []) => (listed, false),
            ([], listed) => (listed, true),
            (_, [first, ..]) => {
                problems.add(
                    first.at,
                    format!("you may only define one of `{key}` and `{twin}` for a single event"),
                );
                return None;
            }
        };
        let patterns = listed.iter().filter_map(|item| {
            let pattern = Pattern::parse(item.text());
            if pattern.is_none() {
                problems.add(item.at, format!("{event} event contained invalid {key} patterns: the following globs were invalid: {}", item.text()));
            }
            pattern
        });
        Some(Self { patterns: patterns.collect(), ignore })
    }

    fn admits(&self, name: &str) -> bool {
        selects(&self.patterns, name) != self.ignore
    }
}
