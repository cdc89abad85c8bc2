use ghsim_core::{
    Error,
    search::{MAX_RESULTS, Query, Syntax},
};
use ghsim_graphql::{Field, Value};

use super::{Area, Graph, Result};

pub(super) const AREA: Area = Area { query, ..Area::EMPTY };

const COUNTS: [&str; 6] =
    ["codeCount", "discussionCount", "issueCount", "repositoryCount", "userCount", "wikiCount"];

fn query<'w>(graph: Graph<'w>, field: &Field) -> Result<Option<Value<'w>>> {
    if field.name() != "search" {
        return Ok(None);
    }
    let kind: String = field.arg("type")?;
    let syntax = if kind == "ISSUE_ADVANCED" { Syntax::Advanced } else { Syntax::Classic };
    let query = Query::parse(&field.arg::<String>("query")?, syntax)?;
    let found = match kind.as_str() {
        "ISSUE" | "ISSUE_ADVANCED" => {
            results(field, "issueCount", graph.tx.search_issues(&query)?, |found| {
                graph.issue(found.repo, found.issue)
            })
        }
        "DISCUSSION" => {
            results(field, "discussionCount", graph.tx.search_discussions(&query)?, |found| {
                graph.discussion(found.repo, found.discussion)
            })
        }
        "REPOSITORY" => results(field, "repositoryCount", graph.tx.search_repos(&query)?, |repo| {
            graph.repository(repo)
        }),
        "USER" => results(field, "userCount", graph.tx.search_users(&query)?, |account| {
            graph.account(account.id)
        }),
        _ => Err(Error::unsupported(format_args!("Query.search(type: {kind})")).into()),
    };
    found.map(Some)
}

fn results<'w, T>(
    field: &Field,
    count: &'static str,
    found: Vec<T>,
    node: impl Fn(T) -> Value<'w>,
) -> Result<Value<'w>> {
    let total = found.len();
    let page = field.page(found.into_iter().take(MAX_RESULTS), node)?;
    Ok(COUNTS
        .into_iter()
        .fold(page, |page, name| page.with(name, if name == count { total } else { 0 }))
        .into())
}
