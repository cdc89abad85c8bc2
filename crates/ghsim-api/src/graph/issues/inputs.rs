//! From the global ids and enum values that a client sends to what the core takes.

use ghsim_core::{
    Id, Number,
    identity::Permission,
    issues::{Choice, Intent, Issue, IssueRef, Label, Place, PostKind},
    repos::Repo,
};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    graph::{Graph, Result},
    node_id::{Kind, NodeId},
};

/// A label, an assignee or a type, and why it was chosen.
#[derive(Deserialize)]
pub(in crate::graph) struct Explained {
    #[serde(rename = "labelId", alias = "actorId", alias = "issueTypeId")]
    pub id: Option<String>,
    rationale: Option<String>,
    confidence: Option<String>,
    suggest: Option<bool>,
}

/// A post of an issue, a pull request or a discussion, for the mutations that take any.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub repo: Id,
    pub number: Number,
    pub post: Id,
    pub is_comment: bool,
    pub in_discussion: bool,
}

impl Explained {
    pub(super) fn plain(id: Option<String>) -> Self {
        Self { id, rationale: None, confidence: None, suggest: None }
    }

    /// One list out of the two forms in which a mutation takes it, unless it was given neither.
    pub(in crate::graph) fn all(
        ids: Option<Vec<String>>,
        explained: Option<Vec<Self>>,
    ) -> Option<Vec<Self>> {
        let is_given = ids.is_some() || explained.is_some();
        let plain = ids.into_iter().flatten().map(|id| Self::plain(Some(id)));
        is_given.then(|| plain.chain(explained.into_iter().flatten()).collect())
    }

    fn choose<T>(self, find: impl FnOnce(Option<&str>) -> Result<T>) -> Result<Choice<T>> {
        Ok(Choice {
            value: find(self.id.as_deref())?,
            intent: intent(self.rationale, self.confidence, self.suggest),
        })
    }
}

pub(super) fn intent(
    rationale: Option<String>,
    confidence: Option<String>,
    suggest: Option<bool>,
) -> Intent {
    Intent { rationale, confidence: from_constant(confidence), suggest: suggest == Some(true) }
}

/// The core's value for one of an enum, such as `TOO_HEATED`.
pub(in crate::graph) fn from_constant<T: DeserializeOwned>(constant: Option<String>) -> Option<T> {
    let word = constant?.to_lowercase();
    ["_", "-", " "]
        .into_iter()
        .find_map(|joint| serde_json::from_value(word.replace('_', joint).into()).ok())
}

impl<'w> Graph<'w> {
    /// By the global id of an issue or of a pull request.
    pub(in crate::graph) fn find_issue(self, id: &str) -> Result<(&'w Repo, &'w Issue)> {
        self.find(id, |id| {
            let (repo, place) = self.place(id)?;
            (place.kind == PostKind::Issue).then_some((repo, place.issue))
        })
    }

    pub(in crate::graph) fn find_issue_ref(self, id: &str) -> Result<IssueRef> {
        self.find_issue(id).map(|(repo, issue)| IssueRef::of(repo, issue))
    }

    /// Where the schema takes an issue and no pull request.
    pub(super) fn find_plain_issue(self, id: &str) -> Result<IssueRef> {
        self.find(id, |id| {
            let (repo, place) = self.place(id).filter(|_| id.kind == Kind::Issue)?;
            Some(IssueRef::of(repo, place.issue))
        })
    }

    pub(super) fn find_subject(self, id: &str) -> Result<Subject> {
        self.find(id, |id| self.subject(id))
    }

    /// An issue, a pull request or a discussion, and no comment.
    pub(super) fn find_conversation(self, id: &str) -> Result<Subject> {
        self.find(id, |id| self.subject(id).filter(|subject| !subject.is_comment))
    }

    fn subject(self, node: &NodeId) -> Option<Subject> {
        let of_issue = self.place(node).map(|(repo, place)| Subject {
            repo: repo.id,
            number: place.issue.number,
            post: place.post.id,
            is_comment: place.kind != PostKind::Issue,
            in_discussion: false,
        });
        of_issue.or_else(|| {
            let (repo, discussion, post) = self.discussion_post(node)?;
            let (number, is_comment) = (discussion.number, post != discussion.post.id);
            Some(Subject { repo: repo.id, number, post, is_comment, in_discussion: true })
        })
    }

    /// The post that a global id names, if the caller may read it.
    pub(super) fn place(self, node: &NodeId) -> Option<(&'w Repo, Place<'w>)> {
        let (repo, id) = (self.home_of(node, Permission::Metadata)?, node.id()?);
        let (kind, id) = match node.kind {
            Kind::Issue => {
                (PostKind::Issue, repo.holder_of(id).filter(|issue| !issue.is_pull).and(Some(id))?)
            }
            Kind::PullRequest => {
                let issue = repo.holder_of(id)?;
                (
                    PostKind::Issue,
                    (repo.pull(issue.number).ok()?.id == id).then_some(issue.post.id)?,
                )
            }
            Kind::IssueComment => (PostKind::Comment, id),
            Kind::PullRequestReview => (PostKind::Review, id),
            Kind::PullRequestReviewComment => (PostKind::ReviewComment, id),
            _ => return None,
        };
        let place = self.tx.shown_place(repo, id).ok().filter(|place| place.kind == kind)?;
        self.tx.can_read_issue(repo, place.issue).then_some((repo, place))
    }

    pub(in crate::graph) fn find_label(self, repo: Id, id: &str) -> Result<&'w Label> {
        self.find(id, |id| self.in_repo(repo, id, Kind::Label)?.label(id.id()?).ok())
    }

    pub(in crate::graph) fn find_milestone(self, repo: Id, id: &str) -> Result<Number> {
        self.find(id, |id| {
            Some(self.in_repo(repo, id, Kind::Milestone)?.milestone_with_id(id.id()?)?.number)
        })
    }

    pub(in crate::graph) fn find_assignee(self, id: &str) -> Result<Id> {
        self.find(id, |id| {
            let account = self.world().identities.accounts.get(&id.id()?)?;
            (NodeId::of_account(account) == *id).then_some(account.id)
        })
    }

    pub(in crate::graph) fn chosen_labels(
        self,
        repo: Id,
        labels: Vec<Explained>,
    ) -> Result<Vec<Choice<String>>> {
        let name =
            |id: Option<&str>| Ok(self.find_label(repo, id.unwrap_or_default())?.name.clone());
        labels.into_iter().map(|label| label.choose(name)).collect()
    }

    pub(in crate::graph) fn chosen_users(self, users: Vec<Explained>) -> Result<Vec<Choice<Id>>> {
        users
            .into_iter()
            .map(|user| user.choose(|id| self.find_assignee(id.unwrap_or_default())))
            .collect()
    }

    pub(super) fn chosen_type(self, choice: Explained) -> Result<Choice<Option<String>>> {
        let name = |id: &NodeId| {
            let found = self
                .world()
                .issue_type(id.within?, id.id()?)
                .filter(|_| id.kind == Kind::IssueType);
            found.map(|found| found.name.clone())
        };
        choice.choose(|id| id.map(|id| self.find(id, name)).transpose())
    }

    /// GitHub has retired classic projects, so no id names one.
    pub(in crate::graph) fn find_no_projects(self, ids: Option<Vec<String>>) -> Result<()> {
        ids.into_iter().flatten().try_for_each(|id| self.find(&id, |_| None))
    }

    fn in_repo(self, repo: Id, id: &NodeId, kind: Kind) -> Option<&'w Repo> {
        self.world().repo(repo).ok().filter(|_| id.kind == kind && id.within == Some(repo))
    }
}
