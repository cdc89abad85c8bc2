use super::{
    Query, Words,
    filter::{Meaning, Vocabulary, count, sort, test, unbuilt},
};
use crate::{Result, Tx, issues::Label, repos::Repo};

impl Tx {
    pub fn search_repos(&self, query: &Query) -> Result<Vec<&Repo>> {
        let [name, description, topics] =
            ["name", "description", "topics"].map(|field| query.looks_in(field, true));
        let readme = query.looks_in("readme", false);
        let vocabulary = Vocabulary::<&Repo> {
            text: &|words| {
                Box::new(move |repo| {
                    (name && words.are_in(&repo.full_name))
                        || (description
                            && repo
                                .settings
                                .description
                                .as_ref()
                                .is_some_and(|text| words.are_in(text)))
                        || (topics && repo.settings.topics.iter().any(|topic| words.are_in(topic)))
                        || (readme && words.are_in(&self.readme_text(repo).unwrap_or_default()))
                })
            },
            qualifier: &|key, value| self.repo_qualifier(key, value),
            unbuilt: &["has", "props", "deployable", "deployed"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let with_forks = !query.values("fork").is_empty() || !query.values("repo").is_empty();
        let repos = self.searchable_repos().filter(|repo| with_forks || repo.parent.is_none());
        let mut found: Vec<_> = repos.filter(|repo| holds(repo)).collect();
        match query.sort.as_deref() {
            Some("stars") => sort(query, &mut found, |repo| self.world.stars(repo).len()),
            Some("forks") => sort(query, &mut found, |repo| self.fork_count(repo)),
            Some("updated") => {
                sort(query, &mut found, |repo| (repo.updated.max(repo.pushed), repo.id))
            }
            Some("help-wanted-issues") => {
                sort(query, &mut found, |repo| open_with_label(repo, "help wanted"))
            }
            _ => {}
        }
        Ok(found)
    }

    fn repo_qualifier<'w>(&'w self, key: &str, value: &str) -> Meaning<'w, &'w Repo> {
        let (owned, yes) = (value.to_lowercase(), value == "true");
        match (key, value) {
            ("fork", "only" | "false") => {
                test(move |repo: &&Repo| repo.parent.is_some() == (owned == "only"))
            }
            ("fork", _) => test(|_| true),
            ("template", _) => test(move |repo: &&Repo| repo.settings.is_template == yes),
            ("mirror", _) => test(move |_| !yes),
            ("topic", _) => test(move |repo: &&Repo| repo.settings.topics.contains(&owned)),
            ("topics", _) => count(value, |repo: &&Repo| repo.settings.topics.len()),
            ("forks", _) => count(value, |repo: &&Repo| self.fork_count(repo)),
            ("stars" | "followers", _) => count(value, |repo: &&Repo| self.world.stars(repo).len()),
            ("good-first-issues", _) => {
                count(value, |repo: &&Repo| open_with_label(repo, "good first issue"))
            }
            ("help-wanted-issues", _) => {
                count(value, |repo: &&Repo| open_with_label(repo, "help wanted"))
            }
            ("created", _) => self.when(value, |repo: &&Repo| Some(repo.created)),
            ("pushed", _) => self.when(value, |repo: &&Repo| Some(repo.pushed)),
            ("language", _) => test(move |repo: &&Repo| self.is_written_in(repo, &owned)),
            ("license", _) => test(move |repo: &&Repo| {
                self.world.survey(repo).license.as_ref().is_some_and(|(_, license)| {
                    license.key() == owned || license.key().split('-').next() == Some(&owned)
                })
            }),
            ("size", _) => count(value, |repo: &&Repo| self.world.survey(repo).kilobytes),
            // No repository of a world is internal.
            ("is", "internal") => test(|_| false),
            ("is", "sponsorable") => Err(unbuilt(key, value)),
            _ => self.place_qualifier(key, value, |repo| repo),
        }
    }

    pub(super) fn is_written_in(&self, repo: &Repo, language: &str) -> bool {
        self.world.survey(repo).language().is_some_and(|own| {
            own.name.to_lowercase().replace(' ', "-") == language.replace(' ', "-")
        })
    }

    fn fork_count(&self, repo: &Repo) -> usize {
        self.world.forks(repo.id).count()
    }

    fn readme_text(&self, repo: &Repo) -> Option<String> {
        let path = self.world.community_file(repo, repo.head()?, "readme")?;
        let content = self.world.objects(repo.id).ok()?.file_at(repo.head()?, &path)?;
        Some(String::from_utf8_lossy(content).into_owned())
    }
}

fn open_with_label(repo: &Repo, name: &str) -> usize {
    let Some(label) = repo.label_named(name) else { return 0 };
    let open = repo.issues.open.iter().filter_map(|number| repo.issue(*number).ok());
    open.filter(|issue| !issue.is_pull && issue.labels.contains(&label.id)).count()
}
impl Repo {
    /// Labels have no qualifiers: every word must be in the name or the description.
    pub fn search_labels(&self, query: &Query) -> Vec<&Label> {
        let words: Vec<_> = query.words().into_iter().map(Words::new).collect();
        let holds = |label: &&Label| {
            let text =
                format!("{} {}", label.name, label.description.as_deref().unwrap_or_default());
            words.iter().all(|words| words.are_in(&text))
        };
        let mut found: Vec<_> = self.issues.labels.values().filter(holds).collect();
        match query.sort.as_deref() {
            Some("created") => sort(query, &mut found, |label| (label.created, label.id)),
            Some("updated") => sort(query, &mut found, |label| (label.updated, label.id)),
            _ => {}
        }
        found
    }
}
