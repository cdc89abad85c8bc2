use ghsim_core::{
    Id,
    identity::{Account, AccountKind, GHOST, OrgRole},
};
use ghsim_graphql::{Edge, Field, Value};

use crate::{
    graph::{Graph, Node, Result, projects::Holder},
    node_id::NodeId,
};

struct AccountNode<'w> {
    graph: Graph<'w>,
    account: &'w Account,
    kind: AccountKind,
}

impl<'w> Graph<'w> {
    /// A `User`, `Organization` or `Bot`. A deleted account is null.
    pub(in crate::graph) fn account(self, id: Id) -> Value<'w> {
        let account = self.world().account(id);
        if account.id == GHOST {
            Value::Null
        } else {
            AccountNode { graph: self, account, kind: account.kind }.value()
        }
    }

    /// For a field of type `User`, which a bot fills too, under its REST login.
    pub(in crate::graph) fn user(self, id: Id) -> Value<'w> {
        AccountNode { graph: self, account: self.world().account(id), kind: AccountKind::User }
            .value()
    }
}

impl<'w> Node<'w> for AccountNode<'w> {
    fn type_name(&self) -> &'static str {
        self.kind.into()
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, account, kind } = *self;
        let login = if kind == AccountKind::Bot {
            account.login.trim_end_matches("[bot]")
        } else {
            &account.login
        };
        let path = || {
            if kind == AccountKind::Bot { format!("/apps/{login}") } else { format!("/{login}") }
        };
        let viewer_role = || account.members.get(&graph.tx.actor.account?);
        Ok(match field.name() {
            "id" => NodeId::of_account(account).into(),
            "databaseId" => account.id.into(),
            "login" => login.into(),
            "name" => account.profile.name.as_ref().into(),
            "createdAt" | "updatedAt" => graph.time(account.created),
            "resourcePath" => path().into(),
            "url" => format!("{}{}", graph.site.web, path()).into(),
            "avatarUrl" => {
                let size = field
                    .arg::<Option<i64>>("size")?
                    .map(|size| format!("s={size}&"))
                    .unwrap_or_default();
                format!("https://avatars.githubusercontent.com/u/{}?{size}v=4", account.id).into()
            }
            "email" => account.profile.email.as_deref().unwrap_or_default().into(),
            "bio" | "description" => account.profile.bio.as_ref().into(),
            "company" => account.profile.company.as_ref().into(),
            "location" => account.profile.location.as_ref().into(),
            "websiteUrl" | "twitterUsername" | "status" => Value::Null,
            "isViewer" => (graph.tx.actor.account == Some(account.id)).into(),
            "isSiteAdmin" | "isEmployee" | "isVerified" => false.into(),
            "viewerIsAMember" => viewer_role().is_some().into(),
            "viewerCanAdminister" => (viewer_role() == Some(&OrgRole::Admin)).into(),
            "repository" => {
                let repo =
                    graph.world().repo_named(&format!("{login}/{}", field.arg::<String>("name")?));
                repo.filter(|repo| graph.tx.can_see(repo)).map(|repo| graph.repository(repo)).into()
            }
            "repositories" => graph.repositories_of(account.id, field)?,
            "organizations" => {
                let all = graph.world().identities.accounts.values();
                let own = all.filter(|org| graph.tx.sees_member(org, account.id));
                field.connection(own, |org| graph.account(org.id))?
            }
            "membersWithRole" => {
                let members = account
                    .members
                    .iter()
                    .filter(|(user, _)| graph.tx.sees_member(account, **user));
                let edge = |(user, role): (&Id, &OrgRole)| {
                    Edge::new(graph.user(*user)).with("role", <&str>::from(role).to_uppercase())
                };
                field.page_of_edges(members, edge)?.into()
            }
            "teams" => graph.teams(account.id, field)?,
            "ruleset" | "rulesets" => graph.org_rulesets(account.id, field)?,
            "team" => {
                let slug: String = field.arg("slug")?;
                graph
                    .tx
                    .visible_teams(account.id)?
                    .find(|team| team.slug.eq_ignore_ascii_case(&slug))
                    .map(|team| graph.team(team.id))
                    .into()
            }
            "issues" => graph.issues_by(account.id, field)?,
            "pullRequests" => graph.pulls_by(account.id, field)?,
            "repositoryDiscussions" if kind == AccountKind::User => {
                graph.discussions_by(account.id, field)?
            }
            "repositoryDiscussionComments" if kind == AccountKind::User => {
                graph.discussion_comments_by(account.id, field)?
            }
            "issueTypes" => graph.issue_types(account.id, field)?,
            "gist" => graph.gist_of(account.id, field)?,
            "gists" => graph.gists_of(account.id, field)?,
            "followers" | "following" | "projects" => field.empty_connection()?,
            "projectV2" | "projectsV2" | "recentProjects" => {
                graph.projects_of(Holder::Owner(account.id), field)?
            }
            "issueFields" => graph.issue_fields(account.id, field)?,
            "viewerCanCreateProjects" => graph.tx.may_create_projects(account.id).into(),
            _ => field.unsupported()?,
        })
    }
}
