//! The filters of a list of projects, and of a project's views, such as `assignee:@me -status:Done`.

use jiff::{ToSpan, civil::Date, tz::Offset};

use super::{FieldKind, Item, Project, ProjectField};
use crate::{
    Error, Result, Tx,
    issues::Issue,
    pulls::Reviewer,
    repos::Repo,
    search::{satisfies, split_outside_quotes, split_sign},
};

/// Keeps the projects that pass a filter such as `is:open roadmap`.
pub fn filter_projects(all: &mut Vec<&Project>, filter: &str) -> Result<()> {
    for term in filter.to_lowercase().split_whitespace() {
        let holds: fn(&Project, &str) -> bool = match term {
            "is:open" => |own, _| own.closed.is_none(),
            "is:closed" => |own, _| own.closed.is_some(),
            "is:public" => |own, _| own.public,
            "is:private" => |own, _| !own.public,
            "is:template" => |own, _| own.template,
            _ if ["is:", "creator:", "sort:"]
                .iter()
                .any(|key| term.trim_start_matches('-').starts_with(key)) =>
            {
                return Err(Error::unsupported(format_args!("the project qualifier `{term}`")));
            }
            _ => |own, word| own.title.to_lowercase().contains(word.trim_matches('"')),
        };
        all.retain(|own| holds(own, term));
    }
    Ok(())
}

impl Tx {
    /// The items that pass the filter. One whose issue the actor may not read passes none.
    pub fn filter_items<'w>(&self, project: &'w Project, filter: &str) -> Result<Vec<&'w Item>> {
        let mut items: Vec<_> = project.items().collect();
        for term in split_outside_quotes(filter, ' ') {
            let (is_negated, term) =
                term.strip_prefix('-').map_or((false, term), |rest| (true, rest));
            let (key, values) = term.split_once(':').unwrap_or(("", term));
            let key = key.trim_matches('"').to_lowercase();
            let values: Vec<_> = split_outside_quotes(values, ',')
                .map(|own| own.trim_matches('"').to_lowercase())
                .collect();
            let mut kept = Vec::new();
            for item in items {
                let issue = item.issue().map(|at| self.readable_issue(at));
                let row = Row { tx: self, project, item, issue: issue.flatten() };
                let mut holds = false;
                for value in &values {
                    holds |= row.holds(&key, value)?;
                }
                if holds != is_negated && !matches!(issue, Some(None)) {
                    kept.push(item);
                }
            }
            items = kept;
        }
        Ok(items)
    }

    pub fn today(&self) -> Date {
        Offset::UTC.to_datetime(self.world.clock.report(self.now)).date()
    }
}

struct Row<'r> {
    tx: &'r Tx,
    project: &'r Project,
    item: &'r Item,
    issue: Option<(&'r Repo, &'r Issue)>,
}

impl Row<'_> {
    fn holds(&self, key: &str, wanted: &str) -> Result<bool> {
        let world = &self.tx.world;
        let pull = self.issue.and_then(|(repo, issue)| repo.pull(issue.number).ok());
        let is_open = self.issue.is_none_or(|(_, issue)| issue.is_open());
        Ok(match (key, wanted) {
            ("", _) => self.item.title(world).to_lowercase().contains(wanted),
            ("is", "issue") => pull.is_none(),
            ("is", "pr") => pull.is_some(),
            ("is", "draft") => self.item.draft().is_some() || pull.is_some_and(|pull| pull.draft),
            ("is", "open") => is_open,
            ("is", "closed") => !is_open,
            ("is", "merged") => pull.is_some_and(|pull| pull.merged.is_some()),
            ("has" | "no", _) => self.texts(wanted)?.is_empty() == (key == "no"),
            _ => {
                let wanted = self.resolved(key, wanted)?;
                self.texts(key)?.iter().any(|own| satisfies(&own.to_lowercase(), &wanted))
            }
        })
    }

    /// A field is named with hyphens for spaces, and some also in the singular.
    fn field(&self, key: &str) -> Option<&ProjectField> {
        let name = match key {
            "assignee" | "label" | "reviewer" => format!("{key}s"),
            "repo" => "repository".into(),
            _ => key.replace(' ', "-"),
        };
        self.project.fields.iter().find(|field| field.name.to_lowercase().replace(' ', "-") == name)
    }

    fn texts(&self, key: &str) -> Result<Vec<String>> {
        let world = &self.tx.world;
        let login = |user: &crate::Id| world.account(*user).login.clone();
        let of_issue = |read: &dyn Fn(&Repo, &Issue) -> Option<String>| {
            self.issue.and_then(|(repo, issue)| read(repo, issue)).into_iter().collect()
        };
        let day = |time| Offset::UTC.to_datetime(world.clock.report(time)).date().to_string();
        let field = self.field(key);
        Ok(match (field.map(|field| field.kind), key, self.issue) {
            (Some(kind), ..) if kind.is_custom() => field
                .and_then(|field| Some(self.item.value(field)?.texts(field)))
                .unwrap_or_default(),
            (Some(FieldKind::Title), ..) => vec![self.item.title(world).into()],
            (Some(FieldKind::Assignees), ..) => {
                self.item.assignees(world).iter().map(login).collect()
            }
            (Some(FieldKind::Labels), _, Some((repo, issue))) => {
                repo.labels_on(issue).map(|label| label.name.clone()).collect()
            }
            (Some(FieldKind::Reviewers), _, Some((repo, issue))) => {
                let requests = repo.pull(issue.number).into_iter().flat_map(|pull| &pull.requested);
                let user = |reviewer| {
                    if let Reviewer::User(user) = reviewer { Some(login(&user)) } else { None }
                };
                requests.filter_map(|request| user(request.reviewer)).collect()
            }
            (Some(FieldKind::Labels | FieldKind::Reviewers), ..) => Vec::new(),
            (Some(FieldKind::Repository), ..) => of_issue(&|repo, _| Some(repo.full_name.clone())),
            (Some(FieldKind::Milestone), ..) => {
                of_issue(&|repo, issue| Some(repo.milestone_of(issue)?.title.clone()))
            }
            (Some(FieldKind::ParentIssue), ..) => of_issue(&|_, issue| {
                let (home, parent) = world.issue_at(issue.parent()?)?;
                Some(format!("{}#{}", home.full_name, parent.number))
            }),
            (None, "type", _) => {
                of_issue(&|repo, issue| Some(world.type_of(repo, issue)?.name.clone()))
            }
            (None, "reason", _) => {
                of_issue(&|_, issue| Some(<&str>::from(issue.state_reason?).replace('_', " ")))
            }
            (None, "updated", _) => {
                let of_issue = self.issue.map(|(_, issue)| issue.post.updated);
                vec![day(self.item.updated.max(of_issue.unwrap_or_default()))]
            }
            _ => return Err(Error::unsupported(format_args!("the project filter `{key}`"))),
        })
    }

    /// With what `@me`, `@current` and `@today-7d` stand for in their place.
    fn resolved(&self, key: &str, wanted: &str) -> Result<String> {
        if let Some((low, high)) = wanted.split_once("..") {
            return Ok(format!("{}..{}", self.resolved(key, low)?, self.resolved(key, high)?));
        }
        let (sign, word) = split_sign(wanted);
        let Some(word) = word.strip_prefix('@') else { return Ok(wanted.into()) };
        let (tx, today) = (self.tx, self.tx.today());
        let mut iterations = self.field(key).into_iter().flat_map(|field| &field.options);
        let value = match word {
            "me" => tx.actor.account.map(|me| tx.world.account(me).login.clone()),
            "current" | "next" | "previous" if sign.is_empty() => {
                let found = match word {
                    "current" => iterations.find(|own| {
                        own.span.is_some_and(|own| own.start <= today && today < own.end())
                    }),
                    "next" => iterations.find(|own| own.span.is_some_and(|own| own.start > today)),
                    _ => iterations.rfind(|own| own.span.is_some_and(|own| own.end() <= today)),
                };
                Some(found.map(|own| own.name.clone()).unwrap_or_default())
            }
            _ => word.strip_prefix("today").and_then(|shift| {
                let unit = if shift.ends_with('w') { 7 } else { 1 };
                let count = if shift.is_empty() {
                    0
                } else {
                    shift.trim_end_matches(['d', 'w']).parse::<i16>().ok()?
                };
                Some(today.saturating_add((i32::from(count) * unit).days()).to_string())
            }),
        };
        let unbuilt = || Error::unsupported(format_args!("the project filter `{key}:{wanted}`"));
        Ok(format!("{sign}{}", value.ok_or_else(unbuilt)?.to_lowercase()))
    }
}
