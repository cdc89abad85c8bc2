use ghsim_git::{Commit, Oid, Signature};

use super::{
    Query, Words,
    filter::{Meaning, Vocabulary, sort, test},
    values::time_range,
};
use crate::{
    Result, Tx,
    identity::{Level, Permission},
    repos::Repo,
};

pub struct FoundCommit<'w> {
    pub repo: &'w Repo,
    pub sha: Oid,
    pub commit: Commit,
}

impl Tx {
    /// Only default branches are searched.
    pub fn search_commits(&self, query: &Query) -> Result<Vec<FoundCommit<'_>>> {
        let vocabulary = Vocabulary::<FoundCommit> {
            text: &|words| Box::new(move |found| words.are_in(&found.commit.message)),
            qualifier: &|key, value| self.commit_qualifier(key, value),
            unbuilt: &[],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let mut found = Vec::new();
        for repo in self
            .searchable_repos()
            .filter(|repo| self.token_allows(repo, Permission::Contents, Level::Read))
        {
            let Some(head) = repo.head() else { continue };
            let log = self.world.objects(repo.id)?.log(head, &[])?.into_iter().rev();
            found.extend(
                log.map(|(sha, commit)| FoundCommit { repo, sha, commit })
                    .filter(|found| holds(found)),
            );
        }
        match query.sort.as_deref() {
            Some("author-date") => sort(query, &mut found, |found| found.commit.author.seconds),
            _ => sort(query, &mut found, |found| found.commit.committer.seconds),
        }
        Ok(found)
    }

    fn commit_qualifier<'w>(&'w self, key: &str, value: &str) -> Meaning<'w, FoundCommit<'w>> {
        let (role, aspect) = key.split_once('-').unwrap_or((key, ""));
        let wanted = value.to_lowercase();
        let is_wanted = move |sha: &Oid| sha.to_string().starts_with(&wanted);
        let yes = value == "true";
        match role {
            "author" => self.person_qualifier(aspect, value, |commit| &commit.author),
            "committer" => self.person_qualifier(aspect, value, |commit| &commit.committer),
            "hash" => test(move |found: &FoundCommit| is_wanted(&found.sha)),
            "tree" => test(move |found: &FoundCommit| is_wanted(&found.commit.tree)),
            "parent" => {
                test(move |found: &FoundCommit| found.commit.parents.iter().any(&is_wanted))
            }
            "merge" => test(move |found: &FoundCommit| (found.commit.parents.len() > 1) == yes),
            _ => self.place_qualifier(key, value, |found| found.repo),
        }
    }

    fn person_qualifier<'w>(
        &'w self,
        aspect: &str,
        value: &str,
        who: fn(&Commit) -> &Signature,
    ) -> Meaning<'w, FoundCommit<'w>> {
        let holds: Box<dyn Fn(&Signature) -> bool> = match aspect {
            "" => {
                let wanted = self.account_in_query(value);
                Box::new(move |person| {
                    self.world
                        .account_with_email(&person.email)
                        .is_some_and(|own| Some(own.id) == wanted)
                })
            }
            "name" => {
                let words = Words::new(value);
                Box::new(move |person| words.are_in(&person.name))
            }
            "email" => {
                let wanted = value.to_owned();
                Box::new(move |person| person.email.eq_ignore_ascii_case(&wanted))
            }
            "date" => {
                let range = time_range(value)?;
                Box::new(move |person| range.contains(&person.seconds))
            }
            _ => return Ok(None),
        };
        test(move |found: &FoundCommit| holds(who(&found.commit)))
    }
}
