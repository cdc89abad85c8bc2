//! From a query to a test of one result.

use super::{
    Query, Words,
    query::{Expr, invalid},
    values::{count_range, time_range},
};
use crate::{Error, Id, Result, Time, Tx, repos::Repo};

pub(super) type Test<'w, T> = Box<dyn Fn(&T) -> bool + 'w>;

/// What a qualifier comes to. `None` is one that GitHub does not know, and searches as text.
pub(super) type Meaning<'w, T> = Result<Option<Test<'w, T>>>;

/// What the words and qualifiers mean for one kind of result.
pub(super) struct Vocabulary<'a, 'w, T> {
    pub text: &'a dyn Fn(Words) -> Test<'w, T>,
    pub qualifier: &'a dyn Fn(&str, &str) -> Meaning<'w, T>,
    /// The qualifiers that GitHub knows and the simulator does not.
    pub unbuilt: &'static [&'static str],
}

impl<'w, T: 'w> Vocabulary<'_, 'w, T> {
    pub(super) fn compile(&self, expr: &Expr) -> Result<Test<'w, T>> {
        let each = |parts: &[Expr]| {
            parts.iter().map(|part| self.compile(part)).collect::<Result<Vec<_>>>()
        };
        Ok(match expr {
            Expr::All(parts) => {
                let tests = each(parts)?;
                Box::new(move |item| tests.iter().all(|test| test(item)))
            }
            Expr::Any(parts) => {
                let tests = each(parts)?;
                Box::new(move |item| tests.iter().any(|test| test(item)))
            }
            Expr::Not(inner) => {
                let test = self.compile(inner)?;
                Box::new(move |item| !test(item))
            }
            Expr::Text(text) => (self.text)(Words::new(text)),
            Expr::Qualifier { key, .. } if self.unbuilt.contains(&key.as_str()) => {
                return Err(unbuilt(key, ""));
            }
            Expr::Qualifier { key, value } => (self.qualifier)(key, value)?
                .unwrap_or_else(|| (self.text)(Words::new(&format!("{key} {value}")))),
        })
    }
}

pub(super) fn unbuilt(key: &str, value: &str) -> Error {
    Error::unsupported(format_args!("the search qualifier `{key}:{value}`"))
}

pub(super) fn test<'w, T>(holds: impl Fn(&T) -> bool + 'w) -> Meaning<'w, T> {
    Ok(Some(Box::new(holds)))
}

pub(super) fn count<'w, T>(range: &str, of: impl Fn(&T) -> usize + 'w) -> Meaning<'w, T> {
    let range = count_range(range)?;
    test(move |item| range.contains(&(of(item) as i64)))
}

impl Tx {
    pub(super) fn when<'w, T>(
        &'w self,
        range: &str,
        of: impl Fn(&T) -> Option<Time> + 'w,
    ) -> Meaning<'w, T> {
        let range = time_range(range)?;
        test(move |item| {
            of(item).is_some_and(|time| range.contains(&self.world.clock.report(time).as_second()))
        })
    }

    /// The account that `@me`, `app/name` or a login stands for.
    pub(super) fn account_in_query(&self, name: &str) -> Option<Id> {
        match name {
            "@me" => self.actor.account,
            _ => self.world.author_named(name.trim_start_matches('@')),
        }
    }

    /// The qualifiers that choose repositories, for every kind of result that lives in one.
    pub(super) fn place_qualifier<'w, T: 'w>(
        &'w self,
        key: &str,
        value: &str,
        repo_of: fn(&T) -> &Repo,
    ) -> Meaning<'w, T> {
        match (key, value) {
            ("repo", _) => {
                let wanted = self.world.repo_named(value).map(|repo| repo.id);
                test(move |item| Some(repo_of(item).id) == wanted)
            }
            ("org" | "user" | "owner", _) => {
                let wanted = self.account_in_query(value);
                test(move |item| Some(repo_of(item).owner) == wanted)
            }
            ("is", "public" | "private") => {
                let wanted = value == "private";
                test(move |item| repo_of(item).settings.private == wanted)
            }
            ("archived", _) => {
                let wanted = value == "true";
                test(move |item| repo_of(item).settings.archived == wanted)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn searchable_repos(&self) -> impl Iterator<Item = &Repo> {
        self.world.repos.all().filter(|repo| self.can_see(repo))
    }

    /// REST refuses a query that names only places or a person that the caller cannot find.
    pub fn check_search_names(&self, query: &Query) -> Result<()> {
        let repos = query
            .values("repo")
            .into_iter()
            .map(|name| self.world.repo_named(name).is_some_and(|repo| self.can_see(repo)));
        let exist = |keys: &'static [&str]| {
            keys.iter()
                .flat_map(|key| {
                    query
                        .values(key)
                        .into_iter()
                        .filter(move |name| (*key, *name) != ("assignee", "*"))
                })
                .map(|name| self.account_in_query(name).is_some())
        };
        let places: Vec<_> = repos.chain(exist(&["org", "user", "owner"])).collect();
        if !places.is_empty() && !places.contains(&true) {
            return Err(invalid(
                "The listed users and repositories cannot be searched either because the resources do not exist or you do not have permission to view them.",
            ));
        }
        if exist(&["author", "assignee", "commenter", "mentions", "involves"]).any(|exists| !exists)
        {
            return Err(invalid(
                "The listed users cannot be searched either because the users do not exist or you do not have permission to view the users.",
            ));
        }
        Ok(())
    }
}

/// Sorts by `key`, largest first unless the query says otherwise.
pub(super) fn sort<T, K: Ord>(query: &Query, items: &mut [T], key: impl FnMut(&T) -> K) {
    items.sort_by_cached_key(key);
    if !(query.ascending && query.sort.is_some()) {
        items.reverse();
    }
}
