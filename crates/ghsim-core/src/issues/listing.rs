//! Lists of issues, which are walked no further than a page needs wherever their order allows.

use super::Issue;
use crate::{
    Id, Number, Time, Tx, World,
    identity::{Level, Permission},
    repos::Repo,
};

/// What is `None` or empty lets all pass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IssueFilter {
    pub open: Option<bool>,
    pub without_pulls: bool,
    /// An issue needs one name out of each list.
    pub labels: Vec<Vec<String>>,
    pub assignee: Option<Wanted<Id>>,
    pub creator: Option<Id>,
    pub mentioned: Option<Id>,
    pub subscriber: Option<Id>,
    pub milestone: Option<Wanted<Number>>,
    pub issue_type: Option<Wanted<Id>>,
    /// Issue fields, and the value or one of the options that each must have.
    pub fields: Vec<(Id, String)>,
    /// Updated then or later.
    pub since: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted<T> {
    Any,
    Nothing,
    Only(T),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IssueSort {
    Created,
    Updated,
    Comments,
}

type Walk<'w> = Box<dyn DoubleEndedIterator<Item = &'w Issue> + 'w>;

/// Knows its length where an index gives that away, so that a total needs no walk.
struct Listing<'w> {
    issues: Walk<'w>,
    left: Option<usize>,
}

impl<T: PartialEq> Wanted<T> {
    /// `*`, `none`, or what `find` makes of any other text.
    pub fn parse<E>(text: &str, find: impl FnOnce(&str) -> Result<T, E>) -> Result<Self, E> {
        match text {
            "*" => Ok(Self::Any),
            "none" => Ok(Self::Nothing),
            _ => find(text).map(Self::Only),
        }
    }

    fn admits(&self, values: &[T]) -> bool {
        match self {
            Self::Any => !values.is_empty(),
            Self::Nothing => values.is_empty(),
            Self::Only(value) => values.contains(value),
        }
    }
}

impl IssueSort {
    /// What a list is sorted by. Numbers break ties.
    pub fn amount(self, issue: &Issue) -> i64 {
        match self {
            Self::Created => issue.post.created.seconds_since(Time::default()),
            Self::Updated => issue.post.updated.seconds_since(Time::default()),
            Self::Comments => issue.comments.len() as i64,
        }
    }
}

impl IssueFilter {
    fn admits(&self, issue: &Issue) -> bool {
        self.open.is_none_or(|open| open == issue.is_open())
            && !(self.without_pulls && issue.is_pull)
            && self.assignee.is_none_or(|wanted| wanted.admits(&issue.assignees))
            && self.creator.is_none_or(|user| user == issue.post.author)
            && self.mentioned.is_none_or(|user| issue.mentions(user))
            && self.milestone.is_none_or(|wanted| wanted.admits(issue.milestone.as_slice()))
            && self.issue_type.is_none_or(|wanted| wanted.admits(issue.issue_type.as_slice()))
            && self.fields.iter().all(|(field, wanted)| {
                issue.fields.get(field).is_some_and(|entry| entry.value.has(wanted))
            })
            && self.since.is_none_or(|since| issue.post.updated >= since)
    }

    /// How many pass, if nothing but state and kind is asked for.
    fn count(&self, repo: &Repo) -> Option<usize> {
        let Self { open, without_pulls, .. } = *self;
        let less_pulls =
            |all: usize, pulls| all.saturating_sub(if without_pulls { pulls } else { 0 });
        let all = less_pulls(repo.issues.by_number.len(), repo.pulls.by_number.len());
        let still_open = less_pulls(repo.issues.open.len(), repo.pulls.open.len());
        (*self == Self { open, without_pulls, ..Self::default() }).then(|| match open {
            None => all,
            Some(true) => still_open,
            Some(false) => all.saturating_sub(still_open),
        })
    }
}

impl World {
    /// The author that a list is filtered by: a login, or `app/slug` for an App's bot.
    pub fn author_named(&self, name: &str) -> Option<Id> {
        match name.strip_prefix("app/") {
            Some(slug) => self.app_named(slug).map(|app| app.bot),
            None => self.account_named(name).map(|account| account.id),
        }
    }
}

impl Tx {
    /// Those that pass the filter and that the actor may read.
    pub fn list_issues<'w>(
        &self,
        repo: &'w Repo,
        mut filter: IssueFilter,
        sort: IssueSort,
        descending: bool,
    ) -> impl Iterator<Item = &'w Issue> + use<'w> {
        if !self.token_allows(repo, Permission::Issues, Level::Read) {
            return Listing { issues: Box::new(std::iter::empty()), left: Some(0) };
        }
        filter.without_pulls |= !self.token_allows(repo, Permission::PullRequests, Level::Read);
        let only_pulls = self.hides_issues(repo);
        let (tracker, left) = (&repo.issues, filter.count(repo).filter(|_| !only_pulls));
        let candidates: Walk = match filter.open {
            Some(true) => {
                Box::new(tracker.open.iter().filter_map(|number| tracker.by_number.get(number)))
            }
            _ => Box::new(tracker.by_number.values()),
        };
        let ids = |names: &Vec<String>| {
            names.iter().filter_map(|name| Some(repo.label_named(name)?.id)).collect()
        };
        let labels: Vec<Vec<Id>> = filter.labels.iter().map(ids).collect();
        let mut issues: Walk = Box::new(candidates.filter(move |issue| {
            filter.admits(issue)
                && (issue.is_pull || !only_pulls)
                && labels.iter().all(|any_of| any_of.iter().any(|id| issue.labels.contains(id)))
                && filter.subscriber.is_none_or(|user| repo.is_subscribed(issue, user))
        }));
        if sort != IssueSort::Created || tracker.out_of_order {
            let mut sorted: Vec<_> = issues.collect();
            sorted.sort_by_key(|issue| sort.amount(issue));
            issues = Box::new(sorted.into_iter());
        }
        Listing { issues: if descending { Box::new(issues.rev()) } else { issues }, left }
    }

    /// The same across repositories. Ids break ties.
    pub fn list_issues_in<'w>(
        &self,
        repos: impl Iterator<Item = &'w Repo>,
        filter: impl Fn(&Repo) -> IssueFilter,
        sort: IssueSort,
        descending: bool,
    ) -> Vec<(&'w Repo, &'w Issue)> {
        let mut found = Vec::new();
        for repo in repos.filter(|repo| self.can_see(repo)) {
            let issues = self.list_issues(repo, filter(repo), IssueSort::Created, false);
            found.extend(issues.map(|issue| (repo, issue)));
        }
        found.sort_by_key(|(_, issue)| (sort.amount(issue), issue.post.id));
        if descending {
            found.reverse();
        }
        found
    }
}

impl<'w> Iterator for Listing<'w> {
    type Item = &'w Issue;

    fn next(&mut self) -> Option<&'w Issue> {
        self.left = self.left.map(|left| left.saturating_sub(1));
        self.issues.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.map_or_else(|| self.issues.size_hint(), |left| (left, Some(left)))
    }
}
