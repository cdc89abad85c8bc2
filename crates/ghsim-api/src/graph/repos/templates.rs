//! What `.github/ISSUE_TEMPLATE` holds.

use ghsim_core::repos::{Repo, files_in};
use ghsim_graphql::{Field, Record, Value};
use ghsim_yaml::Node as Yaml;

use crate::graph::{Graph, Node, Result};

const FOLDER: &str = ".github/ISSUE_TEMPLATE";

struct TemplateNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    filename: String,
    front_matter: Yaml,
    body: String,
}

pub(super) fn repository_field<'w>(
    graph: Graph<'w>,
    repo: &'w Repo,
    field: &Field,
) -> Result<Option<Value<'w>>> {
    let objects = graph.world().objects(repo.id)?;
    let files = || {
        let files = repo.head().into_iter().flat_map(|head| files_in(objects, head, FOLDER));
        files.filter_map(|(name, entry)| {
            Some((name, String::from_utf8_lossy(objects.blob(entry.oid).ok()?)))
        })
    };
    let setting = |key| {
        let (name, text) =
            files().find(|(name, _)| matches!(&**name, "config.yml" | "config.yaml"))?;
        Yaml::parse(name, &text).ok()?.remove(key)
    };
    Ok(Some(match field.name() {
        "isBlankIssuesEnabled" => {
            setting("blank_issues_enabled").and_then(|value| value.to().ok()).unwrap_or(true).into()
        }
        "contactLinks" => {
            Value::list(setting("contact_links").iter().flat_map(Yaml::items).filter_map(|link| {
                let add = |record: Record<'w>, key| Some(record.with(key, text(link, key)?));
                ["name", "url", "about"]
                    .into_iter()
                    .try_fold(Record::new("RepositoryContactLink"), add)
            }))
        }
        // Issue forms are not among them, on GitHub either.
        "issueTemplates" => Value::list(
            files().filter(|(name, _)| name.ends_with(".md")).filter_map(|(filename, content)| {
                let (front_matter, body) = content.strip_prefix("---")?.split_once("\n---")?;
                let front_matter = Yaml::parse(&filename, front_matter)
                    .ok()
                    .filter(|root| text(root, "name").is_some())?;
                Some(
                    TemplateNode {
                        graph,
                        repo,
                        filename,
                        front_matter,
                        body: body.trim_start().into(),
                    }
                    .value(),
                )
            }),
        ),
        _ => return Ok(None),
    }))
}

impl<'w> Node<'w> for TemplateNode<'w> {
    fn type_name(&self) -> &'static str {
        "IssueTemplate"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, ref front_matter, .. } = *self;
        let listed = front_matter
            .get(field.name())
            .map_or(&[][..], Yaml::items)
            .iter()
            .filter_map(Yaml::as_str);
        let names = listed.flat_map(|names| names.split(',')).map(str::trim);
        Ok(match field.name() {
            "filename" => self.filename.clone().into(),
            "body" => self.body.clone().into(),
            key @ ("name" | "about" | "title") => text(front_matter, key).into(),
            "labels" => {
                graph.labels(repo, names.filter_map(|name| repo.label_named(name)), field)?
            }
            "assignees" => field.connection(
                names.filter_map(|login| graph.world().account_named(login)),
                |user| graph.user(user.id),
            )?,
            "type" if front_matter.get("type").is_none() => Value::Null,
            _ => field.unsupported()?,
        })
    }
}

fn text(map: &Yaml, key: &str) -> Option<String> {
    map.get(key).filter(|value| !value.is_null())?.as_str().map(String::from)
}
