use ghsim_core::{
    alerts::{Advisory, DependabotAlert, DependencyChange, Ecosystem, Severity},
    repos::Repo,
};

use super::{alert_basics, alert_triage};
use crate::{
    Site,
    json::{Json, Null},
};

pub(crate) fn dependabot_alert(out: &mut Json, repo: &Repo, own: &DependabotAlert) {
    alert_basics(out, repo, &own.alert, "dependabot");
    out.put("state", own.state());
    out.object("dependency", |out| {
        package(out, &own.advisory);
        out.put("manifest_path", &own.manifest);
        out.put("scope", <&str>::from(own.scope));
        out.put("relationship", dependency_relationship(own));
    });
    out.object("security_advisory", |out| advisory(out, own));
    out.object("security_vulnerability", |out| vulnerability(out, &own.advisory));
    alert_triage(out, &own.alert);
    out.put("fixed_at", own.fixed);
    out.put("auto_dismissed_at", Null);
}

pub(crate) fn dependency_change(out: &mut Json, change: &DependencyChange) {
    let dependency = &change.dependency;
    let (ecosystem, purl_type) = match dependency.ecosystem {
        Ecosystem::Actions => ("actions", "githubactions"),
        Ecosystem::Go => ("gomod", "golang"),
        Ecosystem::Pip => ("pip", "pypi"),
        Ecosystem::Rust => ("cargo", "cargo"),
        other => (other.into(), other.into()),
    };
    let is_exact = dependency.version.starts_with(|c: char| c.is_ascii_alphanumeric());
    let version = if is_exact { format!("@{}", dependency.version) } else { String::new() };
    let name = dependency.name.replace('@', "%40");
    out.put("change_type", if change.added { "added" } else { "removed" });
    out.put("manifest", &change.manifest);
    out.put("ecosystem", ecosystem);
    out.put("name", &dependency.name);
    out.put("version", &dependency.version);
    out.put("package_url", format_args!("pkg:{purl_type}/{name}{version}"));
    out.put("license", Null);
    out.put("source_repository_url", Null);
    out.put("scope", <&str>::from(dependency.scope));
    out.list("vulnerabilities", out.world().advisories_on(dependency), |out, advisory| {
        out.put("severity", advisory_severity(advisory));
        out.put("advisory_ghsa_id", &advisory.ghsa);
        out.put("advisory_summary", &advisory.summary);
        out.put("advisory_url", advisory_url(out.site(), advisory));
    });
}

pub(crate) fn dependency_relationship(own: &DependabotAlert) -> &'static str {
    if own.transitive { "transitive" } else { "direct" }
}

pub(crate) fn advisory_classification(advisory: &Advisory) -> &'static str {
    if advisory.malware { "malware" } else { "general" }
}

/// As all but REST's alerts put it.
pub(crate) fn advisory_severity(advisory: &Advisory) -> &'static str {
    if advisory.severity == Severity::Medium { "moderate" } else { advisory.severity.into() }
}

pub(crate) fn advisory_url(site: &Site, advisory: &Advisory) -> String {
    format!("{}/advisories/{}", site.web, advisory.ghsa)
}

pub(crate) fn advisory_identifiers(advisory: &Advisory) -> impl Iterator<Item = (&str, &str)> {
    [("GHSA", &*advisory.ghsa)].into_iter().chain(advisory.cve.as_deref().map(|cve| ("CVE", cve)))
}

fn advisory(out: &mut Json, DependabotAlert { advisory, alert, .. }: &DependabotAlert) {
    let cvss = |out: &mut Json| {
        out.put("vector_string", Null);
        out.put("score", advisory.cvss.unwrap_or_default());
    };
    out.put("ghsa_id", &advisory.ghsa);
    out.put("cve_id", &advisory.cve);
    out.put("summary", &advisory.summary);
    out.put("description", &advisory.description);
    out.put("severity", <&str>::from(advisory.severity));
    out.put("classification", advisory_classification(advisory));
    out.list("vulnerabilities", [advisory], vulnerability);
    if out.is_before_2026() {
        out.object("cvss", cvss);
    }
    out.object("cvss_severities", |out| out.object("cvss_v3", cvss));
    out.object_or_null("epss", advisory.epss, |out, chance| out.put("percentage", chance));
    out.values("cwes", None::<&str>);
    out.list("identifiers", advisory_identifiers(advisory), |out, (kind, value)| {
        out.put("type", kind);
        out.put("value", value);
    });
    out.list("references", [advisory_url(out.site(), advisory)], |out, url| out.put("url", url));
    out.put("published_at", alert.created);
    out.put("updated_at", alert.created);
    out.put("withdrawn_at", Null);
}

fn vulnerability(out: &mut Json, advisory: &Advisory) {
    package(out, advisory);
    out.put("severity", <&str>::from(advisory.severity));
    out.put("vulnerable_version_range", &advisory.range);
    out.object_or_null("first_patched_version", advisory.patched.as_ref(), |out, version| {
        out.put("identifier", version)
    });
}

fn package(out: &mut Json, advisory: &Advisory) {
    out.object("package", |out| {
        out.put("ecosystem", <&str>::from(advisory.ecosystem));
        out.put("name", &advisory.package);
    });
}
