//! Deploy keys, custom properties and the like: the smaller things that a repository has.

use ghsim_core::{
    Error,
    identity::{Permission, Role},
    repos::{Activity, DeployKey, PropertyValue, Repo},
};
use ghsim_git::Oid;
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Result},
    node_id::{Kind, NodeId},
};

impl<'w> Graph<'w> {
    pub(in crate::graph) fn push(self, repo: &'w Repo, push: &Activity) -> Value<'w> {
        let [before, after] = [push.before, push.after].map(|oid| oid.unwrap_or(Oid::ZERO));
        Record::new("Push")
            .with("id", Kind::Activity.id_in(repo.id, push.id))
            .with("nextSha", after.to_string())
            .with("previousSha", before.to_string())
            .with("permalink", format!("{}/{}/commit/{after}", self.site.web, repo.full_name))
            .with("pusher", self.account(push.actor))
            .with("repository", self.repository(repo))
            .into()
    }
}

pub(super) fn repository_field<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Option<Value<'w>>> {
    Ok(Some(match field.name() {
        "commitComments" => field.connection(repo.commit_comments.values(), |comment| {
            graph.commit_comment(repo, comment)
        })?,
        "deployments" => graph.deployments(repo, None, field)?,
        "deployKeys" => {
            let keys = repo.deploy_keys.values().filter(|_| graph.tx.may_read_administration(repo));
            field.connection(keys, |key| deploy_key(graph, repo, key))?
        }
        "repositoryCustomPropertyValue" => repo
            .properties
            .get_key_value(&field.arg::<String>("propertyName")?)
            .map(property)
            .into(),
        "repositoryCustomPropertyValues" => field.connection(&repo.properties, property)?,
        "viewerCanCreateIssues" => (repo.settings.has_issues
            && graph.tx.require_write(repo.id, Permission::Issues, Role::Read).is_ok())
        .into(),
        "planFeatures" => Record::new("RepositoryPlanFeatures")
            .with("codeowners", true)
            .with("draftPullRequests", true)
            .with("teamReviewRequests", graph.world().teams_of(repo.owner).next().is_some())
            .with("maximumAssignees", 10)
            .with("maximumManualReviewRequests", 15)
            .into(),
        "tempCloneToken" if repo.settings.private => {
            return Err(
                Error::unsupported("Repository.tempCloneToken of a private repository").into()
            );
        }
        "tempCloneToken" => "".into(),
        "viewerContentWarning" => Value::Null,
        _ => return Ok(None),
    }))
}

pub(super) fn key_node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph
        .home_of(id, Permission::Metadata)
        .filter(|repo| graph.tx.may_read_administration(repo))?;
    Some(deploy_key(graph, repo, repo.deploy_keys.get(&id.id()?)?))
}

pub(super) fn invitation_node<'w>(graph: Graph<'w>, id: &NodeId) -> Option<Value<'w>> {
    let repo = graph.world().repo(id.within?).ok()?;
    let invitation = graph.tx.visible_invitation(repo, id.id()?)?;
    let record = Record::new("RepositoryInvitation")
        .with("id", Kind::RepositoryInvitation.id_in(repo.id, invitation.id))
        .with("email", Value::Null)
        .with("invitee", graph.user(invitation.invitee))
        .with("inviter", graph.user(invitation.inviter))
        .with("permalink", format!("{}/{}/invitations", graph.site.web, repo.full_name))
        .with("permission", <&str>::from(invitation.role).to_uppercase())
        .with("repository", graph.tx.can_see(repo).then(|| graph.repository(repo)));
    Some(record.into())
}

fn deploy_key<'w>(graph: Graph<'w>, repo: &Repo, key: &'w DeployKey) -> Value<'w> {
    Record::new("DeployKey")
        .with("id", Kind::DeployKey.id_in(repo.id, key.id))
        .with("key", &key.key)
        .with("title", &key.title)
        .with("readOnly", key.read_only)
        .with("createdAt", graph.time(key.created))
        .with("enabled", true)
        .with("verified", true)
        .into()
}

fn property<'w>((name, value): (&'w String, &'w PropertyValue)) -> Value<'w> {
    let record = Record::new("RepositoryCustomPropertyValue").with("propertyName", name);
    match value {
        PropertyValue::One(text) => record.with("value", text),
        // A scalar here cannot be a list, so this value is unsupported.
        PropertyValue::Many(_) => record,
    }
    .into()
}
