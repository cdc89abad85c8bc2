use ghsim_core::{Id, identity::Team};
use ghsim_graphql::{Field, Value};

use super::answers_to;
use crate::{
    graph::{Graph, Node, Order, Result, projects::Holder},
    node_id::Kind,
};

struct TeamNode<'w> {
    graph: Graph<'w>,
    team: &'w Team,
}

impl<'w> Graph<'w> {
    pub(in crate::graph) fn team(self, id: Id) -> Value<'w> {
        self.world()
            .identities
            .teams
            .get(&id)
            .map(|team| TeamNode { graph: self, team }.value())
            .into()
    }

    /// The teams of an organization that the caller may know of.
    pub(super) fn teams(self, org: Id, field: &Field) -> Result<Value<'w>> {
        let query = field.arg::<Option<String>>("query")?.unwrap_or_default().to_lowercase();
        let logins: Option<Vec<String>> = field.arg("userLogins")?;
        let is_in = |team: &Team, login: &String| {
            self.world().account_named(login).is_some_and(|user| team.members.contains(&user.id))
        };
        let is_named =
            |team: &&Team| team.slug.contains(&query) || team.name.to_lowercase().contains(&query);
        let mut teams: Vec<_> = self.tx.visible_teams(org)?.filter(is_named).collect();
        teams.retain(|team| {
            logins.as_ref().is_none_or(|logins| logins.iter().any(|login| is_in(team, login)))
        });
        teams.sort_by_key(|team| &team.slug);
        Ok(field.connection(Order::of(field)?.directed(teams), |team| self.team(team.id))?)
    }
}

impl<'w> Node<'w> for TeamNode<'w> {
    fn type_name(&self) -> &'static str {
        "Team"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, team } = *self;
        let org = &graph.world().account(team.org).login;
        let path = || format!("/orgs/{org}/teams/{}", team.slug);
        Ok(match field.name() {
            "id" => Kind::Team.id_in(team.org, team.id).into(),
            "databaseId" => team.id.into(),
            "name" => team.name.as_str().into(),
            "slug" => team.slug.as_str().into(),
            "combinedSlug" => format!("{org}/{}", team.slug).into(),
            "description" | "parentTeam" => Value::Null,
            "privacy" => "VISIBLE".into(),
            "organization" => graph.account(team.org),
            "createdAt" | "updatedAt" => graph.time(team.created),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "projectV2" | "projectsV2" => graph.projects_of(Holder::Link(team.id), field)?,
            "childTeams" => field.empty_connection()?,
            "members" => {
                graph.tx.require_members(team.org)?;
                let query: Option<String> = field.arg("query")?;
                let members = team
                    .members
                    .iter()
                    .filter(|user| answers_to(graph.world().account(**user), query.as_deref()));
                field.connection(members, |user| graph.user(*user))?
            }
            _ => field.unsupported()?,
        })
    }
}
