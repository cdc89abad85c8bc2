//! What every comment-like type has: author, body, edits, reactions.

use ghsim_core::{
    Error, Id, Time, Tx,
    identity::Role,
    issues::{Place, PostKind},
    posts::Post,
    repos::Repo,
};
use ghsim_graphql::{Field, Record, Value};
use serde::Deserialize;

use super::{
    inputs::{Subject, from_constant},
    payload,
};
use crate::{
    graph::{Graph, Result, Writer},
    markdown,
    node_id::Kind,
};

impl<'w> Graph<'w> {
    /// The fields of `Comment`, `Reactable`, `Updatable`, `Deletable` and `Minimizable`.
    pub(in crate::graph) fn post_field(
        self,
        repo: &'w Repo,
        post: &'w Post,
        field: &Field,
    ) -> Result<Option<Value<'w>>> {
        let number = || repo.place_of(post.id).map(|place| place.issue.number);
        let may = |role| {
            number().is_ok_and(|number| {
                self.tx.may_on_issue(repo.id, number, self.tx.role_to_change(post, role))
            })
        };
        let last_edit = post.edits.last();
        Ok(Some(match field.name() {
            "databaseId" => post.id.into(),
            "fullDatabaseId" => post.id.to_string().into(),
            "repository" => self.repository(repo),
            "author" => self.account(post.author),
            "authorAssociation" => <&str>::from(self.world().association(post.author, repo)).into(),
            "body" => post.body.as_str().into(),
            "bodyHTML" => markdown::html(&post.body).into(),
            "bodyText" => markdown::text(&post.body).into(),
            "createdAt" | "publishedAt" => self.time(post.created),
            "updatedAt" => self.time(post.updated),
            "createdViaEmail" => false.into(),
            "editor" => last_edit.map(|edit| self.account(edit.editor)).into(),
            "lastEditedAt" => self.time(last_edit.map(|edit| edit.at)),
            "includesCreatedEdit" => last_edit.is_some().into(),
            "userContentEdits" => {
                field.connection(versions(post), |version| self.version(repo, post, version))?
            }
            "isMinimized" => post.minimized.is_some().into(),
            "minimizedReason" => post.minimized.map(<&str>::from).into(),
            "reactionGroups" => self.reaction_groups(repo, post.id, &post.reactions),
            "reactions" => self.reactions(repo, post.id, &post.reactions, field)?,
            "viewerDidAuthor" => (self.tx.actor.account == Some(post.author)).into(),
            "viewerCanReact" => {
                number().and_then(|number| self.tx.require_to_react(repo.id, number)).is_ok().into()
            }
            "viewerCanUpdate" | "viewerCanDelete" => may(Role::Write).into(),
            "viewerCanMinimize" | "viewerCanUnminimize" => may(Role::Triage).into(),
            "viewerCannotUpdateReasons" => {
                let reason =
                    if repo.settings.archived { "ARCHIVED" } else { "INSUFFICIENT_ACCESS" };
                Value::list((!may(Role::Write)).then_some(reason))
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn post(self, repo: &'w Repo, place: Place<'w>) -> Value<'w> {
        let by_id =
            |kind: Kind| self.node(&kind.id_in(repo.id, place.post.id).to_string()).ok().into();
        match place.kind {
            PostKind::Issue => self.issue(repo, place.issue),
            PostKind::Comment => repo
                .comment(place.post.id)
                .ok()
                .map(|comment| self.comment(repo, place.issue, comment))
                .into(),
            PostKind::Review => by_id(Kind::PullRequestReview),
            PostKind::ReviewComment => by_id(Kind::PullRequestReviewComment),
        }
    }

    /// Of an issue, a pull request, a discussion or a commit. A release takes reactions as they do.
    pub(in crate::graph) fn post_with_id(self, repo: Id, post: Id) -> Result<Value<'w>> {
        let repo = self.world().repo(repo)?;
        if let Ok(place) = repo.place_of(post) {
            Ok(self.post(repo, place))
        } else if let Ok(comment) = repo.commit_comment(post) {
            Ok(self.commit_comment(repo, comment))
        } else if let Ok(release) = self.tx.release(repo.id, post) {
            Ok(self.release(repo, release))
        } else {
            self.discussion_post_with_id(repo, post)
        }
    }

    /// By the name in its global id: the id of the post, and its own.
    pub(super) fn version_named(self, repo: &'w Repo, name: &str) -> Option<Value<'w>> {
        let (post, id) = name.split_once(':')?;
        let (post, id): (_, Id) =
            (self.tx.readable_post(repo, post.parse().ok()?)?, id.parse().ok()?);
        versions(post).into_iter().find(|own| own.id == id).map(|own| self.version(repo, post, own))
    }

    fn version(self, repo: &Repo, post: &Post, version: Version<'w>) -> Value<'w> {
        let Version { id, editor, at, body } = version;
        Record::new("UserContentEdit")
            .with("id", Kind::UserContentEdit.name_in(repo.id, format_args!("{}:{id}", post.id)))
            .with("editor", self.account(editor))
            .with("diff", body)
            .with("createdAt", self.time(at))
            .with("editedAt", self.time(at))
            .with("updatedAt", self.time(at))
            .with("deletedAt", Value::Null)
            .with("deletedBy", Value::Null)
            .into()
    }
}

struct Version<'w> {
    id: Id,
    editor: Id,
    at: Time,
    body: &'w str,
}

/// Newest first, down to the text as it was first written. A post that was never edited has none.
fn versions(post: &Post) -> Vec<Version<'_>> {
    let (mut versions, mut body) = (Vec::new(), &*post.body);
    for edit in post.edits.iter().rev() {
        versions.push(Version { id: edit.id, editor: edit.editor, at: edit.at, body });
        body = &edit.before;
    }
    if !versions.is_empty() {
        versions.push(Version { id: post.id, editor: post.author, at: post.created, body });
    }
    versions
}

/// `minimizeComment`, and without a classifier `unminimizeComment`.
pub(super) fn minimize<'w>(writer: &'w mut Writer, field: &Field) -> Result<Value<'w>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        subject_id: String,
        classifier: Option<String>,
    }
    let Input { subject_id, classifier } = field.input()?;
    if writer.graph().find_in_repo(&subject_id, Kind::CommitComment).is_ok() {
        return Err(Error::unsupported("minimizing a commit comment").into());
    }
    let Subject { repo, post, is_comment, in_discussion, .. } =
        writer.graph().find_subject(&subject_id)?;
    if !is_comment {
        return Err(Error::invalid("Only a comment or a review can be minimized").into());
    }
    let key = if classifier.is_some() { "minimizedComment" } else { "unminimizedComment" };
    let minimize = if in_discussion { Tx::minimize_in_discussion } else { Tx::minimize };
    minimize(&mut writer.tx, repo, post, from_constant(classifier))?;
    Ok(payload().with(key, writer.graph().post_with_id(repo, post)?).into())
}
