//! The files with which the body of a new pull request can start.

use crate::{Result, World, repos::Repo};

const FOLDERS: [&str; 3] = [".github/", "", "docs/"];

impl World {
    /// Those on the default branch, each as its file's name and its text.
    pub fn pull_templates(&self, repo: &Repo) -> Result<Vec<(String, String)>> {
        let (objects, Some(head)) = (self.objects(repo.id)?, repo.head()) else {
            return Ok(Vec::new());
        };
        let mut files = objects.walk(objects.commit(head)?.tree)?;
        files.retain(|(path, _)| is_template(&path.to_lowercase()));
        let templates = files.iter().filter_map(|(path, entry)| {
            let text = String::from_utf8_lossy(objects.blob(entry.oid).ok()?);
            Some((path.rsplit('/').next()?.to_owned(), text.into_owned()))
        });
        Ok(templates.collect())
    }
}

fn is_template(path: &str) -> bool {
    let mut rests = FOLDERS
        .iter()
        .filter_map(|folder| path.strip_prefix(folder)?.strip_prefix("pull_request_template"));
    rests.any(|rest| {
        matches!(rest, "" | ".md" | ".txt") || (rest.starts_with('/') && rest.ends_with(".md"))
    })
}
