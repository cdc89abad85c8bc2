//! The fields of `Repository` that GitHub reads out of community files.

use std::borrow::Cow;

use ghsim_core::repos::Repo;
use ghsim_graphql::{Field, Record, Value};
use ghsim_yaml::Node;

use crate::{
    graph::{Graph, Result},
    node_id::Kind,
    site::escaped,
};

/// A key of `FUNDING.yml`, and what its values follow in a URL.
const FUNDING_PLATFORMS: [(&str, &str); 9] = [
    ("github", "https://github.com/"),
    ("patreon", "https://patreon.com/"),
    ("open_collective", "https://opencollective.com/"),
    ("ko_fi", "https://ko-fi.com/"),
    ("tidelift", "https://tidelift.com/funding/github/"),
    ("liberapay", "https://liberapay.com/"),
    ("polar", "https://polar.sh/"),
    ("buy_me_a_coffee", "https://buymeacoffee.com/"),
    ("custom", ""),
];

pub(super) fn repository_field<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Option<Value<'w>>> {
    let world = graph.world();
    let read = |path: &str| world.objects(repo.id).ok()?.file_at(repo.head()?, path);
    let find = |stem| world.community_file(repo, repo.head()?, stem);
    Ok(Some(match field.name() {
        "isSecurityPolicyEnabled" => find("security").is_some().into(),
        "securityPolicyUrl" => find("security")
            .map(|_| format!("{}/{}/security/policy", graph.site.web, repo.full_name))
            .into(),
        "contributingGuidelines" => document(graph, repo, "ContributingGuidelines", "contributing")
            .map(|(record, _)| record)
            .into(),
        "codeOfConduct" => code_of_conduct(graph, repo).into(),
        "fundingLinks" => {
            let root = find("funding").and_then(|path| Node::from_bytes(&path, read(&path)?).ok());
            let links = FUNDING_PLATFORMS.iter().flat_map(|(key, start)| {
                let names =
                    root.as_ref().and_then(|root| root.get(key)).map_or(&[][..], Node::items);
                let link = move |name| {
                    Record::new("FundingLink")
                        .with("platform", key.to_uppercase())
                        .with("url", format!("{start}{name}"))
                };
                names.iter().filter(|name| !name.is_null()).filter_map(Node::as_str).map(link)
            });
            Value::list(links)
        }
        _ => return Ok(None),
    }))
}

pub(super) fn code_of_conduct<'w>(graph: Graph<'w>, repo: &'w Repo) -> Option<Value<'w>> {
    let (record, text) = document(graph, repo, "CodeOfConduct", "code_of_conduct")?;
    let (key, name) = if text.contains("Contributor Covenant") {
        ("contributor_covenant", "Contributor Covenant")
    } else {
        ("other", "Other")
    };
    let id = Kind::CodeOfConduct.name_in(repo.id, key);
    Some(record.with("id", id).with("key", key).with("name", name).into())
}

/// The community file of this name as a value of this type, and its text.
fn document<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    type_name: &'static str,
    stem: &str,
) -> Option<(Record<'w>, Cow<'w, str>)> {
    let (world, head) = (graph.world(), repo.head()?);
    let path = world.community_file(repo, head, stem)?;
    let text = String::from_utf8_lossy(world.objects(repo.id).ok()?.file_at(head, &path)?);
    let branch = escaped(&repo.settings.default_branch);
    let page = format!("/{}/blob/{branch}/{}", repo.full_name, escaped(&path));
    let record = Record::new(type_name).with("body", text.clone());
    let record = record.with("url", format!("{}{page}", graph.site.web)).with("resourcePath", page);
    Some((record, text))
}
