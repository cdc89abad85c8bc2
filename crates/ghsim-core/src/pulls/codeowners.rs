//! The CODEOWNERS file.

use ghsim_git::Oid;
use globset::{GlobBuilder, GlobMatcher};

use super::{Pull, Reviewer};
use crate::{Result, World, identity::Role, repos::Repo};

/// The first that exists counts.
const PLACES: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

pub struct CodeOwners {
    pub path: &'static str,
    pub errors: Vec<CodeOwnersError>,
    rules: Vec<(Vec<GlobMatcher>, Vec<Reviewer>)>,
}

pub struct CodeOwnersError {
    pub line: usize,
    pub column: usize,
    pub kind: &'static str,
    pub source: String,
    pub suggestion: Option<String>,
}

impl CodeOwnersError {
    pub fn message(&self) -> String {
        let Self { line, column, kind, source, suggestion } = self;
        let advice = suggestion.as_ref().map(|advice| format!(" {advice}")).unwrap_or_default();
        format!("{kind} on line {line}:{advice}\n\n  {source}\n  {:>column$}", "^")
    }
}

impl CodeOwners {
    /// The last rule that matches decides, even if it names nobody.
    fn owners_of(&self, path: &str) -> &[Reviewer] {
        let rule =
            self.rules.iter().rfind(|(globs, _)| globs.iter().any(|glob| glob.is_match(path)));
        rule.map_or(&[], |(_, owners)| owners)
    }
}

impl World {
    pub fn code_owners(&self, repo: &Repo, commit: Oid) -> Option<CodeOwners> {
        let objects = self.objects(repo.id).ok()?;
        let (path, bytes) =
            PLACES.into_iter().find_map(|path| Some((path, objects.file_at(commit, path)?)))?;
        let mut file = CodeOwners { path, errors: Vec::new(), rules: Vec::new() };
        let text = String::from_utf8_lossy(bytes);
        for (line, source) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let mut words =
                words(source).into_iter().take_while(|(_, word)| !word.starts_with('#'));
            let Some((column, pattern)) = words.next() else { continue };
            let mut complain = |column, kind, suggestion| {
                file.errors.push(CodeOwnersError {
                    line,
                    column,
                    kind,
                    source: source.into(),
                    suggestion,
                });
            };
            let Some(globs) = globs(pattern) else {
                complain(column, "Invalid pattern", None);
                continue;
            };
            let names: Vec<_> = words.collect();
            if let Some((column, _)) = names.iter().find(|(_, name)| !name.contains('@')) {
                complain(*column, "Invalid owner", None);
                continue;
            }
            let mut owners = Vec::new();
            for (column, name) in names {
                match self.owner_named(repo, name) {
                    Some(owner) => owners.push(owner),
                    None => {
                        let advice = format!(
                            "make sure {name} exists and has write access to the repository"
                        );
                        complain(column, "Unknown owner", Some(advice));
                    }
                }
            }
            file.rules.push((globs, owners));
        }
        Some(file)
    }

    /// The distinct sets of owners of the files that the pull request changes, by the file on its base.
    pub(super) fn owners_of_changes(&self, repo: &Repo, pull: &Pull) -> Result<Vec<Vec<Reviewer>>> {
        let Some(file) = self.code_owners(repo, pull.base_tip(self)) else { return Ok(Vec::new()) };
        let objects = self.objects(repo.id)?;
        let (old, new) =
            (objects.commit(pull.merge_base)?.tree, objects.commit(pull.head.sha)?.tree);
        let mut sets = Vec::new();
        for change in objects.changes(Some(old), Some(new))? {
            let owners = file.owners_of(&change.path).to_vec();
            if !owners.is_empty() && !sets.contains(&owners) {
                sets.push(owners);
            }
        }
        Ok(sets)
    }

    fn owner_named(&self, repo: &Repo, name: &str) -> Option<Reviewer> {
        let owner = match name.strip_prefix('@').map(|name| (name, name.split_once('/'))) {
            None => Reviewer::User(self.account_with_email(name)?.id),
            Some((login, None)) => Reviewer::User(self.account_named(login)?.id),
            Some((_, Some((org, slug)))) => {
                Reviewer::Team(self.team_named(self.account_named(org)?.id, slug)?.id)
            }
        };
        (owner.role(self, repo) >= Some(Role::Write)).then_some(owner)
    }
}

/// The words of a line with their columns. A backslash keeps a space in its word.
fn words(line: &str) -> Vec<(usize, &str)> {
    let (mut words, mut start, mut escaped) = (Vec::new(), None, false);
    for (at, c) in line.char_indices().chain([(line.len(), ' ')]) {
        if !c.is_whitespace() || (escaped && at < line.len()) {
            start.get_or_insert(at);
        } else if let Some(start) = start.take() {
            words.push((start + 1, &line[start..at]));
        }
        escaped = c == '\\' && !escaped;
    }
    words
}

/// As in gitignore, but without `!` and `[ ]`, and `docs/*` does not reach into folders.
fn globs(pattern: &str) -> Option<Vec<GlobMatcher>> {
    if pattern.starts_with('!') || pattern.contains(['[', ']']) || pattern.contains("***") {
        return None;
    }
    let body = pattern.trim_matches('/').replace('{', "\\{").replace('}', "\\}");
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let stem = if is_anchored { body } else { format!("**/{body}") };
    let as_file = (!pattern.ends_with('/')).then(|| stem.clone());
    let as_folder = (!pattern.ends_with("/*")).then(|| format!("{stem}/**"));
    let compile = |glob: String| {
        let glob = GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build();
        glob.ok().map(|glob| glob.compile_matcher())
    };
    as_file.into_iter().chain(as_folder).map(compile).collect()
}
