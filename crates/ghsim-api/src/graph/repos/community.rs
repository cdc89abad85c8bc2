//! The fields of `Repository` that GitHub reads out of community files.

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
    let document = |type_name, stem| {
        let path = find(stem)?;
        let page = format!(
            "/{}/blob/{}/{}",
            repo.full_name,
            escaped(&repo.settings.default_branch),
            escaped(&path)
        );
        let record = Record::new(type_name).with("body", String::from_utf8_lossy(read(&path)?));
        Some(record.with("url", format!("{}{page}", graph.site.web)).with("resourcePath", page))
    };
    Ok(Some(match field.name() {
        "isSecurityPolicyEnabled" => find("security").is_some().into(),
        "securityPolicyUrl" => find("security")
            .map(|_| format!("{}/{}/security/policy", graph.site.web, repo.full_name))
            .into(),
        "contributingGuidelines" => document("ContributingGuidelines", "contributing").into(),
        "codeOfConduct" => {
            let text = find("code_of_conduct")
                .and_then(|path| read(&path))
                .map(|text| String::from_utf8_lossy(text));
            let is_covenant = text.is_some_and(|text| text.contains("Contributor Covenant"));
            let (key, name) = if is_covenant {
                ("contributor_covenant", "Contributor Covenant")
            } else {
                ("other", "Other")
            };
            let record = document("CodeOfConduct", "code_of_conduct");
            record
                .map(|record| {
                    record
                        .with("id", Kind::CodeOfConduct.named(key))
                        .with("key", key)
                        .with("name", name)
                })
                .into()
        }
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
