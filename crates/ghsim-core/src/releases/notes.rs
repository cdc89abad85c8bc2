//! The notes that GitHub writes from the pull requests merged since the last release.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use ghsim_git::Oid;
use ghsim_yaml::Node;

use super::ReleaseEdit;
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    identity::{Permission, Role},
    issues::Issue,
    repos::{Repo, tag_ref},
};

const CONFIGURATIONS: [&str; 2] = [".github/release.yml", ".github/release.yaml"];

#[derive(Debug, Default)]
pub struct NotesRequest {
    pub tag: String,
    pub target: Option<String>,
    pub previous_tag: Option<String>,
    pub configuration: Option<String>,
}

fn bad_parameter(name: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("Invalid {name} parameter"))
}

impl Tx {
    /// Its links start with `web`.
    pub fn release_notes(&self, repo: Id, request: &NotesRequest, web: &str) -> Result<String> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let (repo, tag) = (self.world.repo(repo)?, &request.tag);
        let target =
            request.target.as_deref().filter(|target| !target.is_empty()).unwrap_or("HEAD");
        let head =
            self.tagged_commit(repo, tag).or_else(|| self.world.resolve_commit(repo, target));
        let head = head.ok_or_else(|| bad_parameter("target_commitish"))?;
        let previous = match request.previous_tag.as_deref().filter(|tag| !tag.is_empty()) {
            Some(tag) => Some((
                tag,
                self.tagged_commit(repo, tag).ok_or_else(|| bad_parameter("previous_tag"))?,
            )),
            None => self.previous_release(repo, tag, head)?,
        };
        let configuration =
            self.notes_configuration(repo, head, request.configuration.as_deref())?;
        let changelog = configuration.as_ref().and_then(|(_, root)| root.get("changelog"));

        let start = previous.map(|(_, commit)| commit);
        let mut pulls = self.merged_in(repo, head, start.as_slice())?;
        pulls.retain(|pull| !self.is_excluded(repo, pull, changelog));
        let earlier = start.map(|start| self.merged_in(repo, start, &[])).transpose()?;
        let mut known: BTreeSet<_> =
            earlier.into_iter().flatten().map(|pull| pull.post.author).collect();

        let (home, mut notes) = (format!("{web}/{}", repo.full_name), String::new());
        let login = |pull: &Issue| &self.world.account(pull.post.author).login;
        if let Some((path, _)) = &configuration {
            let _ = writeln!(
                notes,
                "<!-- Release notes generated using configuration in {path} at {} -->\n",
                request.target.as_ref().unwrap_or(tag)
            );
        }
        if !pulls.is_empty() {
            notes += "## What's Changed\n";
            for (title, group) in self.categorize(repo, &pulls, changelog) {
                notes.extend(title.map(|title| format!("### {title}\n")));
                notes.extend(group.iter().map(|pull| {
                    format!("* {} by @{} in {home}/pull/{}\n", pull.title, login(pull), pull.number)
                }));
            }
            notes += "\n";
            pulls.retain(|pull| known.insert(pull.post.author));
            if !pulls.is_empty() {
                notes += "## New Contributors\n";
            }
            notes.extend(pulls.iter().map(|pull| {
                format!(
                    "* @{} made their first contribution in {home}/pull/{}\n",
                    login(pull),
                    pull.number
                )
            }));
            notes += "\n";
        }
        Ok(match previous {
            Some((previous, _)) => {
                format!("{notes}**Full Changelog**: {home}/compare/{previous}...{tag}")
            }
            None => format!("{notes}**Full Changelog**: {home}/commits/{tag}"),
        })
    }

    /// Puts the notes below the body of a new release, and names it by its tag unless it has a name.
    pub fn with_release_notes(
        &self,
        repo: Id,
        edit: ReleaseEdit,
        web: &str,
    ) -> Result<ReleaseEdit> {
        let (tag, target) = (edit.tag.clone().unwrap_or_default(), edit.target.clone());
        let request = NotesRequest { tag, target, ..NotesRequest::default() };
        let notes = self.release_notes(repo, &request, web)?;
        let own = edit.body.filter(|body| !body.is_empty()).map(|body| body + "\n\n");
        let name = edit.name.filter(|name| !name.is_empty()).unwrap_or(request.tag);
        Ok(ReleaseEdit { name: Some(name), body: Some(own.unwrap_or_default() + &notes), ..edit })
    }

    fn tagged_commit(&self, repo: &Repo, tag: &str) -> Option<Oid> {
        let name = tag_ref(tag);
        self.world.resolve_commit(repo, &name).filter(|_| repo.refs.contains_key(&name))
    }

    /// The nearest full release in the history of `head`.
    fn previous_release<'w>(
        &self,
        repo: &'w Repo,
        tag: &str,
        head: Oid,
    ) -> Result<Option<(&'w str, Oid)>> {
        let others =
            repo.releases.all().filter(|release| release.can_be_latest() && release.tag != tag);
        let others: Vec<_> = others
            .filter_map(|release| Some((&*release.tag, self.tagged_commit(repo, &release.tag)?)))
            .collect();
        let log = self.world.objects(repo.id)?.log(head, &[])?;
        Ok(log
            .iter()
            .find_map(|(oid, _)| others.iter().rfind(|(_, commit)| commit == oid))
            .copied())
    }

    /// In the order of their merges.
    fn merged_in<'w>(&self, repo: &'w Repo, head: Oid, hidden: &[Oid]) -> Result<Vec<&'w Issue>> {
        let log = self.world.objects(repo.id)?.log(head, hidden)?;
        let mut merged_by = BTreeMap::<_, Vec<_>>::new();
        for pull in repo.pulls.by_number.values() {
            merged_by.entry(pull.merged).or_default().push(pull.number);
        }
        let numbers = log.iter().rev().filter_map(|(oid, _)| merged_by.get(&Some(*oid))).flatten();
        numbers.map(|number| repo.issue(*number)).collect()
    }

    fn notes_configuration<'p>(
        &self,
        repo: &Repo,
        head: Oid,
        path: Option<&'p str>,
    ) -> Result<Option<(&'p str, Node)>> {
        let objects = self.world.objects(repo.id)?;
        let file = |path| Some((path, objects.file_at(head, path)?));
        let found = match path {
            Some(path) => Some(file(path).ok_or_else(|| bad_parameter("configuration_file_path"))?),
            None => CONFIGURATIONS.into_iter().find_map(file),
        };
        let Some((path, bytes)) = found else { return Ok(None) };
        let root = Node::from_bytes(path, bytes)
            .map_err(|_| Error::invalid(format!("Could not parse {path}")))?;
        Ok(Some((path, root)))
    }

    /// Each pull request goes to the first category that takes it.
    fn categorize<'w>(
        &self,
        repo: &Repo,
        pulls: &[&'w Issue],
        changelog: Option<&'w Node>,
    ) -> Vec<(Option<&'w str>, Vec<&'w Issue>)> {
        let categories = changelog
            .and_then(|changelog| changelog.get("categories"))
            .map_or(&[][..], Node::items);
        let (mut groups, mut rest) = (Vec::new(), pulls.to_vec());
        for category in categories {
            let takes = |pull: &mut &Issue| {
                has_label(repo, pull, category) && !self.is_excluded(repo, pull, Some(category))
            };
            groups.push((
                category.get("title").and_then(Node::as_str),
                rest.extract_if(.., takes).collect(),
            ));
        }
        groups.push(((!categories.is_empty()).then_some("Other Changes"), rest));
        groups.retain(|(_, group)| !group.is_empty());
        groups
    }

    fn is_excluded(&self, repo: &Repo, pull: &Issue, section: Option<&Node>) -> bool {
        let login = &self.world.account(pull.post.author).login;
        let is_author = |name: &str| {
            name.trim_end_matches("[bot]").eq_ignore_ascii_case(login.trim_end_matches("[bot]"))
        };
        let exclude = section.and_then(|section| section.get("exclude"));
        exclude.is_some_and(|exclude| {
            has_label(repo, pull, exclude) || listed(exclude, "authors").any(is_author)
        })
    }
}

fn has_label(repo: &Repo, pull: &Issue, section: &Node) -> bool {
    listed(section, "labels").any(|name| {
        name == "*" || repo.label_named(name).is_some_and(|label| pull.labels.contains(&label.id))
    })
}

fn listed<'n>(section: &'n Node, key: &str) -> impl Iterator<Item = &'n str> + use<'n> {
    section.get(key).map_or(&[][..], Node::items).iter().filter_map(Node::as_str)
}
