use ghsim_core::{
    Id,
    repos::{Affiliation, Repo, RepoOrder},
};
use ghsim_graphql::{Field, Value};

use crate::graph::{Graph, Order, Result};

impl<'w> Graph<'w> {
    /// `repositories` of a user or an organization.
    pub(in crate::graph) fn repositories_of(self, owner: Id, field: &Field) -> Result<Value<'w>> {
        let affiliations =
            affiliations(field, "ownerAffiliations")?.unwrap_or(vec![Affiliation::Owner]);
        self.repositories(field, &|repo| self.world().is_affiliated(owner, repo, &affiliations))
    }

    /// A `RepositoryConnection` of those that `keep` accepts.
    pub(super) fn repositories(
        self,
        field: &Field,
        keep: &dyn Fn(&Repo) -> bool,
    ) -> Result<Value<'w>> {
        let (me, of_viewer) = (self.tx.me()?, affiliations(field, "affiliations")?);
        let privacy: [Option<String>; 2] = [field.arg("privacy")?, field.arg("visibility")?];
        let flags: [Option<bool>; 4] = [
            field.arg("isFork")?,
            field.arg("isArchived")?,
            field.arg("hasIssuesEnabled")?,
            field.arg("isLocked")?,
        ];
        let order = Order::of(field)?;
        let by = match &*order.field {
            "NAME" => RepoOrder::Name,
            "PUSHED_AT" => RepoOrder::Pushed,
            "STARGAZERS" => RepoOrder::Stars,
            "UPDATED_AT" => RepoOrder::Updated,
            _ => RepoOrder::Created,
        };
        let repos = self.tx.list_repos(by, &|repo| {
            let facts =
                [repo.parent.is_some(), repo.settings.archived, repo.settings.has_issues, false];
            keep(repo)
                && flags
                    .iter()
                    .zip(facts)
                    .all(|(wanted, fact)| wanted.is_none_or(|wanted| wanted == fact))
                && privacy.iter().flatten().all(|wanted| {
                    wanted == if repo.settings.private { "PRIVATE" } else { "PUBLIC" }
                })
                && of_viewer
                    .as_ref()
                    .is_none_or(|wanted| self.world().is_affiliated(me, repo, wanted))
        });
        Ok(field.connection(order.directed(repos), |repo| self.repository(repo))?)
    }
}

fn affiliations(field: &Field, argument: &str) -> Result<Option<Vec<Affiliation>>> {
    let names: Option<Vec<Option<String>>> = field.arg(argument)?;
    Ok(names.map(|names| names.iter().flatten().filter_map(|name| name.parse().ok()).collect()))
}
