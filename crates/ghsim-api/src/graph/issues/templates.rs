//! The Markdown templates and the `config.yml` in `.github/ISSUE_TEMPLATE`. GraphQL lists no forms.

use ghsim_core::{
    Id,
    issues::{Label, Preset},
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use ghsim_yaml::Node as Yaml;

use crate::graph::{Graph, Node, Result};

const FOLDER: &str = ".github/ISSUE_TEMPLATE";

pub(super) struct Template<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    filename: String,
    front_matter: Yaml,
    body: String,
}

impl<'w> Graph<'w> {
    /// A file without a name in its front matter is no template.
    pub(super) fn issue_templates(self, repo: &'w Repo) -> Vec<Template<'w>> {
        let read = |filename: String| {
            let text = self.template_file(repo, &filename)?.replace("\r\n", "\n");
            let (front_matter, body) = text.strip_prefix("---\n")?.split_once("\n---")?;
            let front_matter = Yaml::parse(&filename, front_matter).ok()?;
            let template = Template {
                graph: self,
                repo,
                filename,
                front_matter,
                body: body.trim_start_matches('\n').into(),
            };
            template.text("name").is_some().then_some(template)
        };
        let names = self.template_names(repo).into_iter().flatten();
        names.filter(|name| name.ends_with(".md")).filter_map(read).collect()
    }

    pub(super) fn allows_blank_issues(self, repo: &Repo) -> bool {
        let setting =
            || self.template_config(repo)?.get("blank_issues_enabled")?.as_scalar()?.as_bool();
        setting().unwrap_or(true)
    }

    pub(super) fn contact_links(self, repo: &Repo) -> Value<'w> {
        let config = self.template_config(repo);
        let links =
            config.iter().filter_map(|config| config.get("contact_links")).flat_map(Yaml::items);
        Value::list(links.filter_map(|link| {
            let with = |record: Record<'w>, key| {
                Some(record.with(key, link.get(key)?.as_str()?.to_owned()))
            };
            ["name", "url", "about"]
                .into_iter()
                .try_fold(Record::new("RepositoryContactLink"), with)
        }))
    }

    fn template_config(self, repo: &Repo) -> Option<Yaml> {
        Yaml::parse("config.yml", &self.template_file(repo, "config.yml")?).ok()
    }

    fn template_names(self, repo: &Repo) -> Option<Vec<String>> {
        let objects = self.world().objects(repo.id).ok()?;
        let folder = objects.entry_at(objects.commit(repo.head()?).ok()?.tree, FOLDER).ok()??;
        Some(objects.tree(folder.oid).ok()?.into_iter().map(|(name, _)| name).collect())
    }

    fn template_file(self, repo: &Repo, name: &str) -> Option<String> {
        let bytes = self
            .world()
            .objects(repo.id)
            .ok()?
            .file_at(repo.head()?, &format!("{FOLDER}/{name}"))?;
        Some(String::from_utf8_lossy(bytes).into())
    }
}

impl<'w> Template<'w> {
    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.front_matter.get(key)?.as_str().map(String::from)
    }

    pub(super) fn preset(&self) -> Preset {
        let labels = self.labels().map(|label| label.name.clone()).collect();
        Preset { labels, assignees: self.assignees().collect() }
    }

    /// Those that the repository has.
    fn labels(&self) -> impl Iterator<Item = &'w Label> {
        self.names("labels").filter_map(|name| self.repo.label_named(name))
    }

    fn assignees(&self) -> impl Iterator<Item = Id> {
        let world = self.graph.world();
        let users =
            self.names("assignees").filter_map(|login| Some(world.account_named(login)?.id));
        users.filter(|user| world.is_assignable(self.repo, *user))
    }

    /// A list, or one text with commas.
    fn names(&self, key: &str) -> impl Iterator<Item = &str> {
        let texts =
            self.front_matter.get(key).into_iter().flat_map(Yaml::items).filter_map(Yaml::as_str);
        texts.flat_map(|text| text.split(',')).map(str::trim)
    }
}

impl<'w> Node<'w> for Template<'w> {
    fn type_name(&self) -> &'static str {
        "IssueTemplate"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let graph = self.graph;
        Ok(match field.name() {
            key @ ("name" | "about" | "title") => self.text(key).into(),
            "filename" => self.filename.clone().into(),
            "body" => self.body.clone().into(),
            "labels" => graph.labels(self.repo, self.labels(), field)?,
            "assignees" => field.connection(self.assignees(), |user| graph.user(user))?,
            "type" => {
                let found = self
                    .text("type")
                    .and_then(|name| graph.world().issue_type_named(self.repo.owner, &name));
                found.map(|found| graph.issue_type(found)).into()
            }
            _ => field.unsupported()?,
        })
    }
}
