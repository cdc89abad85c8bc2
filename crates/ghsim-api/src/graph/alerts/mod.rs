//! Dependabot's alerts, the only kind that GraphQL has.

mod advisory;

use ghsim_core::{
    alerts::{AlertEdit, DependabotAlert, Scanner},
    identity::Permission,
    repos::Repo,
};
use ghsim_graphql::{Field, Value};
use serde::Deserialize;

use super::{
    Area, Graph, Node, Result, Writer,
    issues::{constant, payload},
};
use crate::{
    node_id::{Kind, NodeId},
    views,
};

pub(super) const AREA: Area = Area {
    repository,
    kinds: &[Kind::SecurityAdvisory, Kind::VulnerabilityAlert],
    node,
    mutations: &[("dismissRepositoryVulnerabilityAlert", dismiss)],
    ..Area::EMPTY
};

#[derive(Clone, Copy)]
struct AlertNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    own: &'w DependabotAlert,
}

fn repository<'w>(graph: Graph<'w>, repo: &'w Repo, field: &Field) -> Result<Option<Value<'w>>> {
    // A token without the permission is refused, and a person without the role sees none.
    let visible = || -> Result<_> {
        graph.tx.require_read(repo.id, Permission::VulnerabilityAlerts)?;
        let may = graph.tx.require_alerts(repo.id, Scanner::Dependabot).is_ok();
        Ok(repo.alerts.dependabot.values().filter(move |_| may))
    };
    let node = |own| AlertNode { graph, repo, own }.value();
    Ok(Some(match field.name() {
        "hasVulnerabilityAlertsEnabled" => repo.scans_with(Scanner::Dependabot).into(),
        "vulnerabilityAlert" => {
            let number: i64 = field.arg("number")?;
            visible()?.find(|own| i64::from(own.alert.number) == number).map(node).into()
        }
        "vulnerabilityAlerts" => {
            let among = |name| -> Result<_> {
                let listed: Option<Vec<String>> = field.arg(name)?;
                Ok(move |word: &str| {
                    listed.as_ref().is_none_or(|all| all.contains(&word.to_uppercase()))
                })
            };
            let (state, scope) = (among("states")?, among("dependencyScopes")?);
            let class = among("classifications")?;
            let wanted = visible()?.filter(|own| {
                state(own.state())
                    && scope(own.scope.into())
                    && class(views::advisory_classification(&own.advisory))
            });
            field.keyed_connection(wanted, |own| (0, own.alert.number.into()), false, node)?
        }
        _ => return Ok(None),
    }))
}

fn node<'w>(graph: Graph<'w>, node: &NodeId) -> Option<Value<'w>> {
    match node.kind {
        Kind::SecurityAdvisory => {
            Some(graph.advisory(graph.world().alert_of_advisory(node.name()?)?))
        }
        _ => alert_named(graph, node).map(Node::value),
    }
}

fn alert_named<'w>(graph: Graph<'w>, node: &NodeId) -> Option<AlertNode<'w>> {
    let repo = node.within.filter(|_| node.kind == Kind::VulnerabilityAlert)?;
    graph.tx.require_alerts(repo, Scanner::Dependabot).ok()?;
    let repo = graph.world().repo(repo).ok()?;
    let own = repo.alerts.dependabot.get(&u32::try_from(node.id()?).ok()?)?;
    Some(AlertNode { graph, repo, own })
}

impl<'w> Node<'w> for AlertNode<'w> {
    fn type_name(&self) -> &'static str {
        "RepositoryVulnerabilityAlert"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, own } = *self;
        let dismissal = own.alert.dismissal.as_ref();
        Ok(match field.name() {
            "id" => Kind::VulnerabilityAlert.id_in(repo.id, own.alert.number.into()).into(),
            "number" => own.alert.number.into(),
            "repository" => graph.repository(repo),
            "state" => constant(Some(own.state())),
            "createdAt" => graph.time(own.alert.created),
            "fixedAt" => graph.time(own.fixed),
            "dismissedAt" => graph.time(dismissal.map(|own| own.at)),
            "dismisser" => dismissal.map(|own| graph.user(own.by)).into(),
            "dismissReason" => dismissal.map(|own| reason_in_words(&own.reason)).into(),
            "dismissComment" => dismissal.and_then(|own| own.comment.as_ref()).into(),
            "autoDismissedAt" | "dependabotUpdate" => Value::Null,
            "dependencyScope" => constant(Some(own.scope)),
            "dependencyRelationship" => constant(Some(views::dependency_relationship(own))),
            "vulnerableManifestPath" => own.manifest.as_str().into(),
            "vulnerableManifestFilename" => own.manifest.rsplit('/').next().into(),
            "vulnerableRequirements" => {
                graph.world().vulnerable_version(repo, own).map(|own| format!("= {own}")).into()
            }
            "securityAdvisory" => graph.advisory(own),
            "securityVulnerability" => graph.vulnerability(own),
            _ => field.unsupported()?,
        })
    }
}

fn dismiss<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        repository_vulnerability_alert_id: String,
        dismiss_reason: String,
    }
    let Input { repository_vulnerability_alert_id: id, dismiss_reason } = field.input()?;
    let graph = writer.graph();
    let (repo, number) = graph
        .find(&id, |id| alert_named(graph, id).map(|node| (node.repo.id, node.own.alert.number)))?;
    let reason = Some(dismiss_reason.to_lowercase());
    let edit = AlertEdit { dismissed: Some(true), reason, ..AlertEdit::default() };
    writer.tx.triage_alert(repo, Scanner::Dependabot, number, edit)?;
    Ok(payload().with("repositoryVulnerabilityAlert", writer.graph().node(&id)?).into())
}

fn reason_in_words(reason: &str) -> &'static str {
    match reason {
        "fix_started" => "A fix has already been started",
        "inaccurate" => "This alert is inaccurate or incorrect",
        "no_bandwidth" => "No bandwidth to fix this",
        "not_used" => "Vulnerable code is not actually used",
        _ => "Risk is tolerable to this project",
    }
}
