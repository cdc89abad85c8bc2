use super::{
    Query,
    filter::{Meaning, Vocabulary, count, sort, test, unbuilt},
    values::{names, satisfies},
};
use crate::{
    Id, Result, Tx,
    issues::{Issue, IssueRef, Relation},
    lag::Work,
    posts::Emoji,
    pulls::Pull,
    repos::Repo,
};

#[derive(Clone, Copy)]
pub struct FoundIssue<'w> {
    pub repo: &'w Repo,
    pub issue: &'w Issue,
}

impl<'w> FoundIssue<'w> {
    pub fn pull(&self) -> Option<&'w Pull> {
        self.repo.pull(self.issue.number).ok()
    }

    fn has_comment_by(&self, user: Id) -> bool {
        self.repo.comments_on(self.issue).any(|comment| comment.post.author == user)
    }

    fn mentions_team(&self, mention: &str) -> bool {
        let is_in_name = |c: char| c.is_alphanumeric() || "@/-_".contains(c);
        let posts = self.repo.comments_on(self.issue).map(|comment| &comment.post);
        posts.chain([&self.issue.post]).any(|post| {
            post.body.to_lowercase().split(|c| !is_in_name(c)).any(|word| word == mention)
        })
    }

    fn reactions(&self, only: Option<Emoji>) -> usize {
        self.issue
            .post
            .reactions
            .iter()
            .filter(|reaction| only.is_none_or(|only| only == reaction.content))
            .count()
    }

    fn interactions(&self) -> usize {
        self.reactions(None) + self.issue.comments.len()
    }
}

impl Tx {
    /// Issues and pull requests, newest first unless the query sorts them.
    pub fn search_issues(&self, query: &Query) -> Result<Vec<FoundIssue<'_>>> {
        let [title, body, comments] =
            ["title", "body", "comments"].map(|field| query.looks_in(field, true));
        let vocabulary = Vocabulary::<FoundIssue> {
            text: &|words| {
                Box::new(move |FoundIssue { repo, issue }| {
                    (title && words.are_in(&issue.title))
                        || (body && words.are_in(&issue.post.body))
                        || (comments
                            && repo
                                .comments_on(issue)
                                .any(|comment| words.are_in(&comment.post.body)))
                        || (query.fields.is_empty() && words.are_in(&issue.number.to_string()))
                        || words
                            .sha()
                            .zip(repo.pulls.by_number.get(&issue.number))
                            .is_some_and(|(sha, pull)| self.has_commit(repo, pull, sha))
                })
            },
            qualifier: &|key, value| self.issue_qualifier(key, value),
            unbuilt: &["field"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let all = self.searchable_repos().flat_map(|repo| {
            self.readable_issues(repo).map(move |issue| FoundIssue { repo, issue })
        });
        let mut found: Vec<_> = all
            .filter(|found| !self.awaits(Work::Search(found.issue.post.id)) && holds(found))
            .collect();

        let sorted_by = query.sort.as_deref().unwrap_or_default();
        let emoji = sorted_by.strip_prefix("reactions-").and_then(emoji_named);
        sort(query, &mut found, |found| {
            let post = &found.issue.post;
            let amount = match sorted_by {
                "comments" => found.issue.comments.len(),
                "interactions" => found.interactions(),
                _ if sorted_by.starts_with("reactions") => found.reactions(emoji),
                _ => 0,
            };
            (
                amount,
                if sorted_by == "updated" { post.updated } else { post.created },
                found.issue.number,
            )
        });
        Ok(found)
    }

    fn issue_qualifier<'w>(&'w self, key: &str, value: &str) -> Meaning<'w, FoundIssue<'w>> {
        let wanted = value.to_lowercase();
        let meaning = (self.state_qualifier(key, &wanted).transpose())
            .or_else(|| self.triage_qualifier(key, &wanted).transpose())
            .or_else(|| self.link_qualifier(key, &wanted).transpose())
            .or_else(|| self.participant_qualifier(key, &wanted).transpose())
            .or_else(|| self.pull_qualifier(key, &wanted).transpose());
        if let Some(meaning) = meaning {
            return meaning.map(Some);
        }
        match key {
            "comments" => count(value, |found: &FoundIssue| found.issue.comments.len()),
            "reactions" => count(value, |found: &FoundIssue| found.reactions(None)),
            "interactions" => count(value, FoundIssue::interactions),
            "created" => self.when(value, |found: &FoundIssue| Some(found.issue.post.created)),
            "updated" => self.when(value, |found: &FoundIssue| Some(found.issue.post.updated)),
            "closed" => self.when(value, |found: &FoundIssue| Some(found.issue.closed?.at)),
            "merged" => self.when(value, |found: &FoundIssue| {
                found.pull()?.merged.and(found.issue.closed).map(|closed| closed.at)
            }),
            "language" => test(move |found: &FoundIssue| self.is_written_in(found.repo, &wanted)),
            _ => self.place_qualifier(key, value, |found| found.repo),
        }
    }

    fn state_qualifier<'w>(&'w self, key: &str, wanted: &str) -> Meaning<'w, FoundIssue<'w>> {
        let is = |holds: fn(&Issue) -> bool| test(move |found: &FoundIssue<'w>| holds(found.issue));
        match (key, wanted) {
            ("is" | "type", "issue") => is(|issue| !issue.is_pull),
            ("is" | "type", "pr" | "pull-request") => is(|issue| issue.is_pull),
            ("is" | "state", "open") => is(|issue| issue.is_open()),
            ("is" | "state", "closed") => is(|issue| !issue.is_open()),
            ("is", "locked") => is(|issue| issue.lock.is_some()),
            ("is", "unlocked") => is(|issue| issue.lock.is_none()),
            ("reason", _) => {
                let name = wanted.replace([' ', '-'], "_");
                test(move |found: &FoundIssue| {
                    found.issue.state_reason.is_some_and(|reason| <&str>::from(reason) == name)
                })
            }
            _ => Ok(None),
        }
    }

    /// Labels, milestones, types, fields and projects.
    fn triage_qualifier<'w>(&'w self, key: &str, wanted: &str) -> Meaning<'w, FoundIssue<'w>> {
        let (world, value, should) = (&self.world, wanted.to_owned(), key == "has");
        if let Some(slug) = key.strip_prefix("field.").map(String::from) {
            return test(move |FoundIssue { repo, issue }| {
                let mut values = world.field_values(repo, issue);
                values.find(|(field, _)| field.slug() == slug).is_some_and(|(_, entry)| {
                    let mut texts =
                        entry.value.names().iter().cloned().chain([entry.value.to_string()]);
                    texts.any(|text| satisfies(&text.to_lowercase(), &value))
                })
            });
        }
        match (key, wanted) {
            ("no" | "has", "project") => test(move |FoundIssue { repo, issue }| {
                self.project_items_of(IssueRef::of(repo, issue)).next().is_some() == should
            }),
            ("no" | "has", _) => {
                let has = presence(wanted).ok_or_else(|| unbuilt(key, wanted))?;
                test(move |found: &FoundIssue| has(found.issue) == should)
            }
            ("label", _) => {
                let names = names(wanted);
                test(move |FoundIssue { repo, issue }| {
                    repo.labels_on(issue).any(|label| names.contains(&label.name.to_lowercase()))
                })
            }
            ("milestone", _) => test(move |FoundIssue { repo, issue }| {
                repo.milestone_of(issue).is_some_and(|own| own.title.to_lowercase() == value)
            }),
            ("type", _) => test(move |FoundIssue { repo, issue }| {
                world.type_of(repo, issue).is_some_and(|own| own.name.to_lowercase() == value)
            }),
            ("project", _) => test(move |FoundIssue { repo, issue }| {
                self.project_items_of(IssueRef::of(repo, issue)).any(|(project, _)| {
                    let owner = world.account(project.owner).login.to_lowercase();
                    format!("{owner}/{}", project.number) == value
                })
            }),
            _ => Ok(None),
        }
    }

    fn link_qualifier<'w>(&'w self, key: &str, wanted: &str) -> Meaning<'w, FoundIssue<'w>> {
        let world = &self.world;
        let has_open = |relation: Relation| {
            test(move |found: &FoundIssue<'w>| world.progress(found.issue, relation).open > 0)
        };
        let is_linked = |relation: Relation| {
            let name = wanted.to_owned();
            test(move |found: &FoundIssue<'w>| {
                let mut others = found.issue.linked(relation);
                others.any(|other| Some(other) == world.issue_named_by(found.repo.id, &name))
            })
        };
        match (key, wanted) {
            ("is", "blocked") => has_open(Relation::BlockedBy),
            ("is", "blocking") => has_open(Relation::Blocking),
            ("parent-issue", _) => is_linked(Relation::ParentIssue),
            ("blocked-by", _) => is_linked(Relation::BlockedBy),
            ("blocking", _) => is_linked(Relation::Blocking),
            ("linked", "pr") => {
                test(move |FoundIssue { repo, issue }| !self.pulls_closing(repo, issue).is_empty())
            }
            ("linked", "issue") => test(move |FoundIssue { repo, issue }| {
                !world.issues_closed_by(repo, issue).is_empty()
            }),
            ("linked", _) => Err(unbuilt(key, wanted)),
            _ => Ok(None),
        }
    }

    fn participant_qualifier<'w>(&'w self, key: &str, wanted: &str) -> Meaning<'w, FoundIssue<'w>> {
        let by = |holds: fn(&FoundIssue, Id) -> bool| {
            let user = self.account_in_query(wanted);
            test(move |found: &FoundIssue<'w>| user.is_some_and(|user| holds(found, user)))
        };
        match (key, wanted) {
            ("author", _) => by(|found, user| found.issue.post.author == user),
            ("assignee", "*") => test(|found: &FoundIssue| !found.issue.assignees.is_empty()),
            ("assignee", _) => by(|found, user| found.issue.assignees.contains(&user)),
            ("commenter", _) => by(|found, user| found.has_comment_by(user)),
            ("mentions", _) => by(|found, user| found.issue.mentions(user)),
            ("involves", _) => by(|found, user| found.repo.is_subscribed(found.issue, user)),
            ("team", _) => {
                let mention = format!("@{wanted}");
                test(move |found: &FoundIssue| found.mentions_team(&mention))
            }
            _ => Ok(None),
        }
    }
}

fn presence(what: &str) -> Option<fn(&Issue) -> bool> {
    Some(match what {
        "label" => |issue| !issue.labels.is_empty(),
        "assignee" => |issue| !issue.assignees.is_empty(),
        "milestone" => |issue| issue.milestone.is_some(),
        "type" => |issue| issue.issue_type.is_some(),
        "parent-issue" => |issue| issue.parent().is_some(),
        "sub-issue" | "sub-issues" => |issue| issue.linked(Relation::SubIssue).next().is_some(),
        _ => return None,
    })
}

/// Sorting names an emoji as Markdown does, not as the API does.
fn emoji_named(name: &str) -> Option<Emoji> {
    match name {
        "smile" => Some(Emoji::Laugh),
        "tada" => Some(Emoji::Hooray),
        "thinking_face" => Some(Emoji::Confused),
        other => other.parse().ok(),
    }
}
