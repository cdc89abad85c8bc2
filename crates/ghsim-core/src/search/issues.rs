use super::{
    Query,
    filter::{Meaning, Vocabulary, count, sort, test, unbuilt},
    values::{names, satisfies},
};
use crate::{
    Id, Result, Tx,
    checks::StatusState,
    identity::Level,
    issues::{Issue, IssueRef, Relation, StateReason},
    lag::Work,
    posts::Emoji,
    pulls::{Pull, ReviewDecision, ReviewState, Reviewer},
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

    fn is_merged(&self) -> bool {
        self.pull().is_some_and(|pull| pull.merged.is_some())
    }

    fn has_comment_by(&self, user: Id) -> bool {
        self.repo.comments_on(self.issue).any(|comment| comment.post.author == user)
    }

    fn has_review_by(&self, user: Id) -> bool {
        let mut reviews = self.pull().into_iter().flat_map(|pull| &pull.reviews);
        reviews.any(|review| review.post.author == user && review.state != ReviewState::Pending)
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
                            .is_some_and(|sha| self.has_commit(FoundIssue { repo, issue }, sha))
                })
            },
            qualifier: &|key, value| self.issue_qualifier(key, value),
            unbuilt: &["field"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let all = self.searchable_repos().flat_map(|repo| {
            repo.issues.by_number.values().map(move |issue| FoundIssue { repo, issue })
        });
        let mut found: Vec<_> = all
            .filter(|found| self.token_allows(found.repo, found.issue.permission(), Level::Read))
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
        let is = |holds: fn(&FoundIssue) -> bool| test(holds);
        let wanted = value.to_lowercase();
        match (key, wanted.as_str()) {
            ("is" | "type", "issue") => is(|found| !found.issue.is_pull),
            ("is" | "type", "pr" | "pull-request") => is(|found| found.issue.is_pull),
            ("is" | "state", "open") => is(|found| found.issue.is_open()),
            ("is" | "state", "closed") => is(|found| !found.issue.is_open()),
            ("is" | "state", "merged") => is(|found| found.is_merged()),
            ("is", "unmerged") => is(|found| found.issue.is_pull && !found.is_merged()),
            ("is", "draft") | ("draft", "true") => {
                is(|found| found.pull().is_some_and(|pull| pull.draft))
            }
            ("draft", _) => is(|found| found.pull().is_some_and(|pull| !pull.draft)),
            ("is", "queued") => is(|_| false),
            ("no" | "has", "project") => {
                let should = key == "has";
                test(move |FoundIssue { repo, issue }| {
                    self.project_items_of(IssueRef::of(repo, issue)).next().is_some() == should
                })
            }
            ("project", _) => test(move |FoundIssue { repo, issue }| {
                self.project_items_of(IssueRef::of(repo, issue)).any(|(project, _)| {
                    let owner = self.world.account(project.owner).login.to_lowercase();
                    format!("{owner}/{}", project.number) == wanted
                })
            }),
            ("team", _) => {
                let mention = format!("@{wanted}");
                test(move |FoundIssue { repo, issue }| {
                    let posts = repo.comments_on(issue).map(|comment| &comment.post);
                    posts.chain([&issue.post]).any(|post| {
                        let is_in_name = |c: char| c.is_alphanumeric() || "@/-_".contains(c);
                        post.body
                            .to_lowercase()
                            .split(|c| !is_in_name(c))
                            .any(|word| word == mention)
                    })
                })
            }
            ("language", _) => {
                test(move |found: &FoundIssue| self.is_written_in(found.repo, &wanted))
            }
            _ if key.starts_with("field.") => {
                let name = key["field.".len()..].trim_matches('"').to_owned();
                test(move |FoundIssue { repo, issue }| {
                    self.world.field_values(repo, issue).any(|(field, entry)| {
                        let texts =
                            entry.value.names().iter().cloned().chain([entry.value.to_string()]);
                        field.name.to_lowercase().replace(' ', "-") == name
                            && texts
                                .into_iter()
                                .any(|text| satisfies(&text.to_lowercase(), &wanted))
                    })
                })
            }
            ("no" | "has", _) => {
                let (has, should) =
                    (presence(&wanted).ok_or_else(|| unbuilt(key, value))?, key == "has");
                test(move |found: &FoundIssue| has(found.issue) == should)
            }
            ("assignee", "*") => is(|found| !found.issue.assignees.is_empty()),
            ("reason", _) => {
                let name = wanted.replace([' ', '-'], "_");
                test(move |found: &FoundIssue| {
                    found
                        .issue
                        .state_reason
                        .is_some_and(|reason: StateReason| <&str>::from(reason) == name)
                })
            }
            ("label", _) => {
                let names = names(value);
                test(move |found: &FoundIssue| {
                    found
                        .repo
                        .labels_on(found.issue)
                        .any(|label| names.contains(&label.name.to_lowercase()))
                })
            }
            ("milestone", _) => test(move |FoundIssue { repo, issue }| {
                issue
                    .milestone
                    .and_then(|number| repo.milestone(number).ok())
                    .is_some_and(|own| own.title.to_lowercase() == wanted)
            }),
            // A branch matches by its start, which is how `head:fix` also finds `fix-2`.
            ("head", _) => test(move |found: &FoundIssue| {
                found
                    .pull()
                    .is_some_and(|pull| pull.head.branch.to_lowercase().starts_with(&wanted))
            }),
            ("base", _) => test(move |found: &FoundIssue| {
                found
                    .pull()
                    .is_some_and(|pull| pull.base.branch.to_lowercase().starts_with(&wanted))
            }),
            ("hash", _) => test(move |found: &FoundIssue| self.has_commit(*found, &wanted)),
            ("team-review-requested", _) => {
                let team = value.split_once('/').and_then(|(org, slug)| {
                    self.world.team_named(self.world.org_named(org)?.id, slug)
                });
                test(move |found: &FoundIssue| {
                    found.pull().zip(team).is_some_and(|(pull, team)| {
                        pull.requested
                            .iter()
                            .any(|request| request.reviewer == Reviewer::Team(team.id))
                    })
                })
            }
            ("comments", _) => count(value, |found: &FoundIssue| found.issue.comments.len()),
            ("reactions", _) => count(value, |found: &FoundIssue| found.reactions(None)),
            ("interactions", _) => count(value, FoundIssue::interactions),
            ("created", _) => self.when(value, |found: &FoundIssue| Some(found.issue.post.created)),
            ("updated", _) => self.when(value, |found: &FoundIssue| Some(found.issue.post.updated)),
            ("closed", _) => self.when(value, |found: &FoundIssue| Some(found.issue.closed?.at)),
            ("merged", _) => self.when(value, |found: &FoundIssue| {
                Some(found.issue.closed.filter(|_| found.is_merged())?.at)
            }),
            ("is", "locked") => is(|found| found.issue.lock.is_some()),
            ("is", "unlocked") => is(|found| found.issue.lock.is_none()),
            ("is", "blocked" | "blocking") => {
                let relation =
                    if wanted == "blocked" { Relation::BlockedBy } else { Relation::Blocking };
                test(move |found: &FoundIssue| self.world.progress(found.issue, relation).open > 0)
            }
            ("type", _) => test(move |FoundIssue { repo, issue }| {
                self.world.type_of(repo, issue).is_some_and(|own| own.name.to_lowercase() == wanted)
            }),
            ("linked", "pr") => {
                test(move |FoundIssue { repo, issue }| !self.pulls_closing(repo, issue).is_empty())
            }
            ("linked", "issue") => test(move |FoundIssue { repo, issue }| {
                !self.world.issues_closed_by(repo, issue).is_empty()
            }),
            ("parent-issue" | "blocked-by" | "blocking", _) => {
                let relation = match key {
                    "parent-issue" => Relation::ParentIssue,
                    "blocked-by" => Relation::BlockedBy,
                    _ => Relation::Blocking,
                };
                test(move |FoundIssue { repo, issue }| {
                    issue
                        .linked(relation)
                        .any(|other| Some(other) == self.world.issue_named_by(repo.id, &wanted))
                })
            }
            ("review", "none" | "required" | "approved" | "changes_requested") => {
                test(move |found: &FoundIssue| {
                    found.pull().is_some_and(|pull| {
                        match self.world.review_decision(found.repo, pull) {
                            _ if wanted == "none" => pull.opinions().is_empty(),
                            Some(ReviewDecision::ReviewRequired) => wanted == "required",
                            decision => decision.is_some_and(|decision| {
                                wanted.eq_ignore_ascii_case(decision.into())
                            }),
                        }
                    })
                })
            }
            ("status", "success" | "failure" | "pending") => test(move |found: &FoundIssue| {
                found.pull().is_some_and(|pull| match found.repo.rollup(pull.head.sha).state() {
                    None | Some(StatusState::Pending) => wanted == "pending",
                    Some(StatusState::Success) => wanted == "success",
                    Some(_) => wanted == "failure",
                })
            }),
            ("review" | "status" | "linked", _) => Err(unbuilt(key, value)),
            _ => match self.role_in_issue(key) {
                Some(holds) => {
                    let user = self.account_in_query(value);
                    test(move |found: &FoundIssue| {
                        user.is_some_and(|user| holds(self, found, user))
                    })
                }
                None => self.place_qualifier(key, value, |found| found.repo),
            },
        }
    }

    fn role_in_issue(&self, key: &str) -> Option<fn(&Self, &FoundIssue, Id) -> bool> {
        Some(match key {
            "author" => |_, found, user| found.issue.post.author == user,
            "assignee" => |_, found, user| found.issue.assignees.contains(&user),
            "commenter" => |_, found, user| found.has_comment_by(user),
            "mentions" => |_, found, user| found.issue.mentions(user),
            "involves" => |_, found, user| {
                found.issue.post.author == user
                    || found.issue.assignees.contains(&user)
                    || found.has_comment_by(user)
                    || found.issue.mentions(user)
            },
            "reviewed-by" => |_, found, user| found.has_review_by(user),
            "user-review-requested" => {
                |_, found, user| found.pull().is_some_and(|pull| pull.request_to(user).is_some())
            }
            "review-requested" => |tx, found, user| {
                found
                    .pull()
                    .into_iter()
                    .flat_map(|pull| &pull.requested)
                    .any(|request| request.reviewer.includes(&tx.world, user))
            },
            _ => return None,
        })
    }

    fn has_commit(&self, found: FoundIssue, digits: &str) -> bool {
        let Some(pull) = found.pull() else { return false };
        let commits = self
            .world
            .objects(found.repo.id)
            .and_then(|objects| pull.commits(objects))
            .unwrap_or_default();
        commits
            .iter()
            .map(|(sha, _)| sha)
            .chain(&pull.merged)
            .any(|sha| sha.to_string().starts_with(digits))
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
