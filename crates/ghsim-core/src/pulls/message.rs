//! What the commit of a merge or a squash says.

use ghsim_git::{Commit, Oid};

use super::{MergeMethod, MergeRequest, Pull};
use crate::{
    Id, Result, World,
    repos::{CommitMessage, CommitTitle, Repo},
};

impl World {
    /// Title and body: those of the request, or else those that the repository's settings give.
    pub fn merge_message(
        &self,
        repo: &Repo,
        pull: &Pull,
        request: &MergeRequest,
    ) -> Result<(String, String)> {
        let (settings, number, issue) = (&repo.settings, pull.number, repo.issue(pull.number)?);
        let (title_style, body_style) = match request.method {
            MergeMethod::Squash => {
                (settings.squash_merge_commit_title, settings.squash_merge_commit_message)
            }
            _ => (settings.merge_commit_title, settings.merge_commit_message),
        };
        let mut commits = pull.commits(self.objects(repo.id)?)?;
        commits.retain(|(_, commit)| commit.parents.len() < 2);

        let title = match (title_style, &commits[..]) {
            (CommitTitle::MergeMessage, _) => {
                let owner = pull.head.owner_login(self);
                format!("Merge pull request #{number} from {owner}/{}", pull.head.branch)
            }
            (CommitTitle::CommitOrPrTitle, [(_, only)]) => {
                format!("{} (#{number})", only.headline())
            }
            _ => format!("{} (#{number})", issue.title),
        };
        let mut body = match (body_style, &commits[..]) {
            (CommitMessage::Blank, _) => String::new(),
            (CommitMessage::PrTitle, _) => issue.title.clone(),
            (CommitMessage::PrBody, _) => issue.post.body.clone(),
            (CommitMessage::CommitMessages, [(_, only)]) if only.headline() == title_of(&title) => {
                only.body().to_owned()
            }
            (CommitMessage::CommitMessages, [(_, only)]) => only.message.trim().to_owned(),
            (CommitMessage::CommitMessages, all) => {
                let items = all.iter().map(|(_, commit)| format!("* {}", commit.message.trim()));
                items.collect::<Vec<_>>().join("\n\n")
            }
        };
        if request.method == MergeMethod::Squash {
            body =
                format!("{body}\n\n{}", self.co_authors(&commits, issue.post.author)).trim().into();
        }
        let given_title = request.title.clone().filter(|title| !title.trim().is_empty());
        Ok((given_title.unwrap_or(title), request.message.clone().unwrap_or(body)))
    }

    /// The trailers that credit all others whose commits a squash swallows.
    fn co_authors(&self, commits: &[(Oid, Commit)], author: Id) -> String {
        let mut trailers = Vec::new();
        for (_, Commit { author: who, .. }) in commits {
            let trailer = format!("Co-authored-by: {} <{}>", who.name, who.email);
            let is_other =
                self.account_with_email(&who.email).is_none_or(|found| found.id != author);
            if is_other && !trailers.contains(&trailer) {
                trailers.push(trailer);
            }
        }
        trailers.join("\n")
    }
}

/// A squash's title without the number at its end.
fn title_of(title: &str) -> &str {
    title.rsplit_once(" (#").map_or(title, |(title, _)| title)
}
