//! `Query.resource`: what a page of the site shows.

use ghsim_core::Error;
use ghsim_graphql::Value;

use crate::graph::{Graph, Result};

impl<'w> Graph<'w> {
    /// Null where there is nothing that the caller may see.
    pub(super) fn resource(self, url: &str) -> Result<Value<'w>> {
        let page = url.split(['?', '#']).next().unwrap_or(url);
        let sites = [&*self.site.web, "https://github.com", ""];
        let path = sites.into_iter().find_map(|site| page.strip_prefix(site)?.strip_prefix('/'));
        let parts: Vec<_> =
            path.unwrap_or_default().split('/').filter(|part| !part.is_empty()).collect();
        let world = self.world();
        let (repo, rest) = match parts[..] {
            [] => return Ok(Value::Null),
            [login] | ["orgs", login] => {
                return Ok(world
                    .account_named(login)
                    .map(|account| self.account(account.id))
                    .into());
            }
            [owner, name, ref rest @ ..] => (world.repo_named(&format!("{owner}/{name}")), rest),
        };
        let Some(repo) = repo.filter(|repo| self.tx.can_see(repo)) else { return Ok(Value::Null) };
        let found = match *rest {
            [] => Some(self.repository(repo)),
            ["issues" | "pull", number, ..] => {
                let issue = number.parse().ok().and_then(|number| repo.issue(number).ok());
                issue
                    .filter(|own| self.tx.can_read_issue(repo, own))
                    .map(|own| self.issue(repo, own))
            }
            ["milestone", number] => {
                let milestone = number.parse().ok().and_then(|number| repo.milestone(number).ok());
                milestone.map(|own| self.milestone(repo, own))
            }
            _ => return Err(Error::unsupported(format_args!("Query.resource(url: {url})")).into()),
        };
        Ok(found.into())
    }
}
