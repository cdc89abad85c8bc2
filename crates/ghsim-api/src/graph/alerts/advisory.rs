use ghsim_core::alerts::DependabotAlert;
use ghsim_graphql::{Field, Record, Value};

use crate::{
    graph::{Graph, Node, Result, issues::constant},
    node_id::Kind,
    views,
};

struct AdvisoryNode<'w> {
    graph: Graph<'w>,
    own: &'w DependabotAlert,
}

impl<'w> Graph<'w> {
    pub(super) fn advisory(self, own: &'w DependabotAlert) -> Value<'w> {
        AdvisoryNode { graph: self, own }.value()
    }

    pub(super) fn vulnerability(self, own: &'w DependabotAlert) -> Value<'w> {
        let advisory = &own.advisory;
        let package = Record::new("SecurityAdvisoryPackage")
            .with("name", &advisory.package)
            .with("ecosystem", constant(Some(advisory.ecosystem)));
        let version = |own| Record::new("SecurityAdvisoryPackageVersion").with("identifier", own);
        Record::new("SecurityVulnerability")
            .with("advisory", self.advisory(own))
            .with("package", package)
            .with("severity", constant(Some(views::advisory_severity(advisory))))
            .with("vulnerableVersionRange", &advisory.range)
            .with("firstPatchedVersion", advisory.patched.as_ref().map(version))
            .with("updatedAt", self.time(own.alert.created))
            .into()
    }
}

impl<'w> Node<'w> for AdvisoryNode<'w> {
    fn type_name(&self) -> &'static str {
        "SecurityAdvisory"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, own: own @ DependabotAlert { advisory, alert, .. } } = *self;
        let url = || views::advisory_url(graph.site, advisory);
        let cvss = || {
            Record::new("CVSS")
                .with("score", advisory.cvss.unwrap_or_default())
                .with("vectorString", Value::Null)
        };
        Ok(match field.name() {
            "id" => Kind::SecurityAdvisory.named(&advisory.ghsa).into(),
            "ghsaId" => advisory.ghsa.as_str().into(),
            "cveId" => advisory.cve.as_ref().into(),
            "summary" => advisory.summary.as_str().into(),
            "description" => advisory.description.as_str().into(),
            "severity" => constant(Some(views::advisory_severity(advisory))),
            "classification" => constant(Some(views::advisory_classification(advisory))),
            "permalink" => url().into(),
            "references" => {
                Value::list([Record::new("SecurityAdvisoryReference").with("url", url())])
            }
            "identifiers" => {
                Value::list(views::advisory_identifiers(advisory).map(|(kind, value)| {
                    Record::new("SecurityAdvisoryIdentifier")
                        .with("type", kind)
                        .with("value", value)
                }))
            }
            "cvss" => cvss().into(),
            "cvssSeverities" => Record::new("CvssSeverities")
                .with("cvssV3", cvss())
                .with("cvssV4", Value::Null)
                .into(),
            "epss" => advisory
                .epss
                .map(|own| {
                    Record::new("EPSS").with("percentage", own).with("percentile", Value::Null)
                })
                .into(),
            "cwes" => field.empty_connection()?,
            "vulnerabilities" => field.connection([own], |own| graph.vulnerability(own))?,
            "publishedAt" | "updatedAt" => graph.time(alert.created),
            "withdrawnAt" => Value::Null,
            _ => field.unsupported()?,
        })
    }
}
