use std::cell::OnceCell;

use ghsim_core::{
    Error,
    identity::WEB_FLOW,
    repos::{HistoryFilter, Person, Repo, Verification, signed_at},
};
use ghsim_git::{Commit, FileDiff, Oid, Signature};
use ghsim_graphql::{Field, Record, Value};
use jiff::{Timestamp, tz::Offset};
use serde::Deserialize;

use crate::{
    graph::{Failure, Graph, Node, Result},
    markdown,
};

/// GitHub cuts a longer first line, and the body starts with the rest.
const MAX_HEADLINE: usize = 72;

struct CommitNode<'w> {
    graph: Graph<'w>,
    repo: &'w Repo,
    oid: Oid,
    commit: Commit,
    diff: OnceCell<Vec<FileDiff>>,
}

struct GitActorNode<'w> {
    graph: Graph<'w>,
    signature: Signature,
}

impl<'w> Graph<'w> {
    /// Null if there is no such commit.
    pub(in crate::graph) fn commit(self, repo: &'w Repo, oid: Oid) -> Value<'w> {
        let commit =
            self.world().objects(repo.id).ok().and_then(|objects| objects.commit(oid).ok());
        commit
            .map(|commit| {
                CommitNode { graph: self, repo, oid, commit, diff: OnceCell::new() }.value()
            })
            .into()
    }

    pub(super) fn git_actor(self, signature: Signature) -> Value<'w> {
        GitActorNode { graph: self, signature }.value()
    }
}

impl<'w> Node<'w> for CommitNode<'w> {
    fn type_name(&self) -> &'static str {
        "Commit"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, repo, oid, ref commit, .. } = *self;
        let (web, codeload, name) = (&graph.site.web, &graph.site.codeload, &repo.full_name);
        Ok(match field.name() {
            "message" => commit.message.trim_end().to_owned().into(),
            "messageHeadline" => split_message(commit).0.into(),
            "messageBody" => split_message(commit).1.into(),
            "messageHeadlineHTML" => markdown::escaped(&split_message(commit).0).into(),
            "messageBodyHTML" => markdown::escaped(&split_message(commit).1).into(),
            "author" => graph.git_actor(commit.author.clone()),
            "committer" => graph.git_actor(commit.committer.clone()),
            "authors" => field.connection(authors(commit), |author| graph.git_actor(author))?,
            "authoredDate" => signed_at(&commit.author).to_string().into(),
            "committedDate" => signed_at(&commit.committer).to_string().into(),
            "authoredByCommitter" => (commit.author.email == commit.committer.email).into(),
            "committedViaWeb" => {
                (commit.committer.email == graph.world().account(WEB_FLOW).commit_email()).into()
            }
            "signature" => self.signature(),
            // GitHub has removed the first, and the second takes a trailer and a verified domain.
            "pushedDate" | "onBehalfOf" => Value::Null,
            "parents" => field.connection(&commit.parents, |parent| graph.commit(repo, *parent))?,
            "history" => self.history(field)?,
            "tree" => graph.git_object(repo, commit.tree, ""),
            "file" => self.file(&field.arg::<String>("path")?)?,
            "blame" => self.blame(&field.arg::<String>("path")?)?,
            "comments" => field.connection(repo.comments_on_commit(oid), |comment| {
                graph.commit_comment(repo, comment)
            })?,
            "deployments" => graph.deployments(repo, Some(oid), field)?,
            "submodules" => graph.submodules(repo, Some(oid), field)?,
            "additions" => self.diff()?.iter().map(|file| file.additions).sum::<usize>().into(),
            "deletions" => self.diff()?.iter().map(|file| file.deletions).sum::<usize>().into(),
            "changedFiles" | "changedFilesIfAvailable" => self.diff()?.len().into(),
            "resourcePath" => format!("/{name}/commit/{oid}").into(),
            "url" => format!("{web}/{name}/commit/{oid}").into(),
            "treeResourcePath" => format!("/{name}/tree/{oid}").into(),
            "treeUrl" => format!("{web}/{name}/tree/{oid}").into(),
            "tarballUrl" => format!("{codeload}/{name}/legacy.tar.gz/{oid}").into(),
            "zipballUrl" => format!("{codeload}/{name}/legacy.zip/{oid}").into(),
            _ => match graph.commit_pulls_field(repo, oid, field)? {
                Some(value) => value,
                None => match graph.commit_checks_field(repo, oid, field)? {
                    Some(value) => value,
                    None => graph.git_object_field(repo, oid, ghsim_git::Kind::Commit, field)?,
                },
            },
        })
    }
}

impl<'w> CommitNode<'w> {
    fn diff(&self) -> Result<&[FileDiff]> {
        if let Some(diff) = self.diff.get() {
            return Ok(diff);
        }
        let objects = self.graph.world().objects(self.repo.id)?;
        let diff = objects.diff(self.commit.parents.first().copied(), self.oid)?;
        Ok(self.diff.get_or_init(|| diff))
    }

    fn history(&self, field: &Field) -> Result<Value<'w>> {
        #[derive(Deserialize)]
        struct Author {
            id: Option<String>,
            emails: Option<Vec<String>>,
        }
        let Self { graph, repo, oid, .. } = *self;
        let author = match field.arg("author")? {
            Some(Author { id: Some(id), .. }) => {
                Some(Person::Account(graph.find(&id, |id| id.id())?))
            }
            Some(Author { emails: Some(emails), .. }) => Some(Person::Emails(emails)),
            _ => None,
        };
        let time = |name| -> Result<_> {
            let invalid =
                |_| Failure::from(Error::invalid(format!("`{name}` is not an ISO 8601 time")));
            field
                .arg::<Option<String>>(name)?
                .map(|text| text.parse::<Timestamp>().map_err(invalid))
                .transpose()
        };
        let (path, since, until) = (field.arg("path")?, time("since")?, time("until")?);
        let log = graph.world().history(
            repo.id,
            oid,
            &HistoryFilter { path, author, committer: None, since, until },
        )?;
        Ok(field.connection(log, |(oid, _)| graph.commit(repo, oid))?)
    }

    fn file(&self, path: &str) -> Result<Value<'w>> {
        let entry = self.graph.world().objects(self.repo.id)?.entry_at(self.commit.tree, path)?;
        let missing = || Failure::not_found(format!("Could not resolve file for path '{path}'."));
        Ok(self.graph.tree_entry(self.repo, path.into(), entry.ok_or_else(missing)?))
    }

    fn blame(&self, path: &str) -> Result<Value<'w>> {
        let Self { graph, repo, oid, .. } = *self;
        let objects = graph.world().objects(repo.id)?;
        let lines = objects.blame(oid, path)?;
        let date = |oid: &Oid| objects.commit(*oid).map_or(0, |commit| commit.committer.seconds);
        let dates = || lines.chunk_by(Oid::eq).map(|range| date(&range[0]));
        let (oldest, newest) = (dates().min().unwrap_or(0), dates().max().unwrap_or(0));
        let mut end = 0;
        let ranges = lines.chunk_by(Oid::eq).zip(dates()).map(|(range, date)| {
            end += range.len();
            // From 1 for the file's newest change to 10 for its oldest.
            let age = 1 + 9 * (i128::from(newest) - i128::from(date))
                / (i128::from(newest) - i128::from(oldest)).max(1);
            Record::new("BlameRange")
                .with("startingLine", end + 1 - range.len())
                .with("endingLine", end)
                .with("age", age as i64)
                .with("commit", graph.commit(repo, range[0]))
        });
        Ok(Record::new("Blame").with("ranges", Value::list(ranges)).into())
    }

    fn signature(&self) -> Value<'w> {
        let committer = &self.commit.committer;
        let (payload, signature, is_valid) =
            match self.graph.world().verification(self.repo.id, self.oid) {
                Verification::Unsigned => return Value::Null,
                Verification::ByGitHub { payload } => (payload, String::new(), true),
                Verification::UnknownKey { payload, signature } => (payload, signature, false),
            };
        Record::new(if signature.contains("SSH SIGNATURE") {
            "SshSignature"
        } else {
            "GpgSignature"
        })
        .with("email", committer.email.clone())
        .with("isValid", is_valid)
        .with("state", if is_valid { "VALID" } else { "UNKNOWN_KEY" })
        .with("wasSignedByGitHub", is_valid)
        .with("signer", is_valid.then(|| self.graph.user(WEB_FLOW)))
        .with("verifiedAt", is_valid.then(|| signed_at(committer).to_string()))
        .with("payload", payload)
        .with("signature", signature)
        .into()
    }
}

impl<'w> Node<'w> for GitActorNode<'w> {
    fn type_name(&self) -> &'static str {
        "GitActor"
    }

    fn field(&self, field: &Field) -> Result<Value<'w>> {
        let Self { graph, ref signature } = *self;
        let account =
            || graph.world().account_with_email(&signature.email).map(|account| account.id);
        Ok(match field.name() {
            "name" => signature.name.clone().into(),
            "email" => signature.email.clone().into(),
            "date" => match Offset::from_seconds(signature.offset_minutes.saturating_mul(60)) {
                Ok(offset) if !offset.is_zero() => {
                    signed_at(signature).display_with_offset(offset).to_string().into()
                }
                _ => signed_at(signature).to_string().into(),
            },
            "user" => account().filter(|id| *id != WEB_FLOW).map(|id| graph.user(id)).into(),
            "avatarUrl" => {
                let size = field
                    .arg::<Option<i64>>("size")?
                    .map(|size| format!("s={size}&"))
                    .unwrap_or_default();
                format!(
                    "https://avatars.githubusercontent.com/u/{}?{size}v=4",
                    account().unwrap_or_default()
                )
                .into()
            }
            _ => field.unsupported()?,
        })
    }
}

fn split_message(commit: &Commit) -> (String, String) {
    let (headline, body) = (commit.headline(), commit.body());
    match headline.char_indices().nth(MAX_HEADLINE - 3) {
        Some((cut, _)) if headline.chars().count() > MAX_HEADLINE => (
            format!("{}…", &headline[..cut]),
            format!("…{}\n\n{body}", &headline[cut..]).trim_end().into(),
        ),
        _ => (headline.into(), body.into()),
    }
}

/// The author, then those of the `Co-authored-by` trailers.
fn authors(commit: &Commit) -> Vec<Signature> {
    let mut authors = vec![commit.author.clone()];
    for (key, person) in commit.body().lines().filter_map(|line| line.split_once(':')) {
        let Some((name, email)) =
            person.trim().strip_suffix('>').and_then(|rest| rest.split_once('<'))
        else {
            continue;
        };
        if key.eq_ignore_ascii_case("co-authored-by")
            && authors.iter().all(|known| known.email != email)
        {
            authors.push(Signature {
                name: name.trim().into(),
                email: email.into(),
                ..commit.author.clone()
            });
        }
    }
    authors
}
