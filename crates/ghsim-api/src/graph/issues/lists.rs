//! Connections of issues, and the types by which they can be listed.

use std::convert::Infallible;

use ghsim_core::{
    Id,
    identity::Permission,
    issues::{Issue, IssueFilter, IssueSort, IssueType, Wanted},
    repos::Repo,
};
use ghsim_graphql::{Field, Value};
use jiff::Timestamp;
use serde::Deserialize;

use super::{constant, field::FieldFilter};
use crate::{
    graph::{Graph, Node, Order, Result},
    node_id::Kind,
};

/// `filterBy`, and the arguments beside it.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filters {
    assignee: Option<String>,
    created_by: Option<String>,
    issue_field_values: Option<Vec<FieldFilter>>,
    labels: Option<Vec<String>>,
    mentioned: Option<String>,
    milestone: Option<String>,
    milestone_number: Option<String>,
    since: Option<Timestamp>,
    states: Option<Vec<String>>,
    r#type: Option<String>,
    viewer_subscribed: Option<bool>,
    #[serde(skip)]
    labels_beside: Option<Vec<String>>,
}

impl Filters {
    fn of(field: &Field) -> Result<Self> {
        let by = field.arg::<Option<Self>>("filterBy")?.unwrap_or_default();
        let states = field.arg::<Option<_>>("states")?.or(by.states);
        Ok(Self { states, labels_beside: field.arg("labels")?, ..by })
    }
}

impl<'w> Graph<'w> {
    /// Those in `scope` that the field's arguments ask for.
    pub(super) fn issues_of(
        self,
        repo: &'w Repo,
        scope: IssueFilter,
        field: &Field,
    ) -> Result<Value<'w>> {
        self.tx.require_read(repo.id, Permission::Issues)?;
        let (sort, descending) = order_of(field)?;
        let filter = self.filter(repo, scope, Filters::of(field)?);
        let issues = self.tx.list_issues(repo, filter, sort, descending);
        let key = |issue: &&Issue| (sort.amount(issue), issue.number.into());
        Ok(field.keyed_connection(issues, key, descending, |issue| self.issue(repo, issue))?)
    }

    /// `User.issues`.
    pub(in crate::graph) fn issues_by(self, author: Id, field: &Field) -> Result<Value<'w>> {
        let (by, (sort, descending)) = (Filters::of(field)?, order_of(field)?);
        let scope = IssueFilter { creator: Some(author), ..Default::default() };
        let filter = |repo: &Repo| self.filter(repo, scope.clone(), by.clone());
        let issues = self.tx.list_issues_in(self.world().repos.all(), filter, sort, descending);
        Ok(field.connection(issues, |(repo, issue)| self.issue(repo, issue))?)
    }

    pub(in crate::graph) fn ordered_issues(
        self,
        mut issues: Vec<(&'w Repo, &'w Issue)>,
        field: &Field,
    ) -> Result<Value<'w>> {
        let (sort, descending) = order_of(field)?;
        issues.sort_by_key(|(_, issue)| (sort.amount(issue), issue.post.id));
        if descending {
            issues.reverse();
        }
        Ok(field.connection(issues, |(repo, issue)| self.issue(repo, issue))?)
    }

    /// The pull requests whose issue half passes the test.
    pub(super) fn pulls_where(
        self,
        repo: &'w Repo,
        holds: impl Fn(&Issue) -> bool,
        field: &Field,
    ) -> Result<Value<'w>> {
        let pulls =
            repo.pulls.by_number.values().filter(|pull| repo.issue(pull.number).is_ok_and(&holds));
        self.pulls(pulls.map(|pull| (repo, pull)), field)
    }

    pub(super) fn issue_type(self, issue_type: &'w IssueType) -> Value<'w> {
        TypeNode { graph: self, issue_type }.value()
    }

    pub(in crate::graph) fn issue_types(self, owner: Id, field: &Field) -> Result<Value<'w>> {
        let (mut types, order): (Vec<_>, _) =
            (self.world().issue_types_of(owner).iter().collect(), Order::of(field)?);
        if order.field == "NAME" {
            types.sort_by_cached_key(|known| known.name.to_lowercase());
        }
        Ok(field.connection(order.directed(types), |known| self.issue_type(known))?)
    }

    /// What names nothing becomes an id that nothing has.
    fn filter(self, repo: &Repo, scope: IssueFilter, by: Filters) -> IssueFilter {
        let world = self.world();
        let user = |login: &str| world.account_named(login).map_or(0, |account| account.id);
        let milestone_by_id = wanted(by.milestone, |id| {
            id.parse()
                .ok()
                .and_then(|id| repo.milestone_with_id(id))
                .map_or(0, |known| known.number)
        });
        let states = by.states.unwrap_or_default();
        let [open, closed] =
            ["OPEN", "CLOSED"].map(|state| states.iter().any(|sent| sent == state));
        let labels = [by.labels_beside, by.labels].into_iter().flatten();
        let issue_type = wanted(by.r#type, |name| {
            world.issue_type_named(repo.owner, name).map_or(0, |known| known.id)
        });
        let fields = by.issue_field_values.into_iter().flatten();
        IssueFilter {
            fields: fields.flat_map(|own| own.wanted(world, repo.owner)).collect(),
            open: (open != closed).then_some(open),
            without_pulls: true,
            labels: labels.filter(|names| !names.is_empty()).chain(scope.labels).collect(),
            assignee: wanted(by.assignee, user),
            creator: scope
                .creator
                .or(by.created_by.map(|name| world.author_named(&name).unwrap_or(0))),
            mentioned: by.mentioned.as_deref().map(user),
            subscriber: self.tx.actor.account.filter(|_| by.viewer_subscribed == Some(true)),
            milestone: scope
                .milestone
                .or(wanted(by.milestone_number, |text| text.parse().unwrap_or(0)))
                .or(milestone_by_id),
            issue_type: scope.issue_type.or(issue_type),
            since: by.since.map(|since| self.read_time(since)),
        }
    }
}

fn wanted<T: PartialEq>(text: Option<String>, find: impl FnOnce(&str) -> T) -> Option<Wanted<T>> {
    Wanted::parse(&text?, |text| Ok::<_, Infallible>(find(text))).ok()
}

fn order_of(field: &Field) -> Result<(IssueSort, bool)> {
    let order = Order::of(field)?;
    let sort = match order.field.as_str() {
        "UPDATED_AT" => IssueSort::Updated,
        "COMMENTS" => IssueSort::Comments,
        _ => IssueSort::Created,
    };
    Ok((sort, order.is_descending()))
}

struct TypeNode<'w> {
    graph: Graph<'w>,
    issue_type: &'w IssueType,
}

impl<'w> Node<'w> for TypeNode<'w> {
    fn type_name(&self) -> &'static str {
        "IssueType"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, issue_type } = *self;
        Ok(match field.name() {
            "id" => Kind::IssueType.id_in(issue_type.org, issue_type.id).into(),
            "name" => issue_type.name.as_str().into(),
            "description" => issue_type.description.as_ref().into(),
            "color" => constant(Some(issue_type.color.map_or("gray", <&str>::from))),
            "isEnabled" => true.into(),
            "isPrivate" => false.into(),
            "issues" => {
                let scope = IssueFilter {
                    issue_type: Some(Wanted::Only(issue_type.id)),
                    ..Default::default()
                };
                graph.issues_of(
                    graph.find_repo(&field.arg::<String>("repositoryId")?)?,
                    scope,
                    field,
                )?
            }
            _ => field.unsupported()?,
        })
    }
}
