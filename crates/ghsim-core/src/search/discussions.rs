use super::{
    Query,
    filter::{Meaning, Vocabulary, count, sort, test},
    values::names,
};
use crate::{Id, Result, Tx, discussions::Discussion, lag::Work, repos::Repo};

#[derive(Clone, Copy)]
pub struct FoundDiscussion<'w> {
    pub repo: &'w Repo,
    pub discussion: &'w Discussion,
}

impl FoundDiscussion<'_> {
    fn has_comment_by(&self, user: Id) -> bool {
        self.repo.thread_of(self.discussion).any(|comment| comment.post.author == user)
    }

    fn comments(&self) -> usize {
        self.repo.thread_of(self.discussion).count()
    }

    fn answerer(&self) -> Option<Id> {
        Some(self.repo.discussion_comment(self.discussion.answer?.comment).ok()?.post.author)
    }
}

impl Tx {
    /// Newest first unless the query sorts them.
    pub fn search_discussions(&self, query: &Query) -> Result<Vec<FoundDiscussion<'_>>> {
        let [title, body, comments] =
            ["title", "body", "comments"].map(|field| query.looks_in(field, true));
        let vocabulary = Vocabulary::<FoundDiscussion> {
            text: &|words| {
                Box::new(move |FoundDiscussion { repo, discussion }| {
                    let mut thread = repo.thread_of(discussion);
                    (title && words.are_in(&discussion.title))
                        || (body && words.are_in(&discussion.post.body))
                        || (comments && thread.any(|comment| words.are_in(&comment.post.body)))
                })
            },
            qualifier: &|key, value| self.discussion_qualifier(key, value),
            unbuilt: &["mentions"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let repos = self.searchable_repos().filter(|repo| self.can_read_discussions(repo));
        let all = repos.flat_map(|repo| {
            let all = repo.discussions.by_number.values();
            all.map(move |discussion| FoundDiscussion { repo, discussion })
        });
        let mut found: Vec<_> = all
            .filter(|found| !self.awaits(Work::Search(found.discussion.post.id)) && holds(found))
            .collect();

        let sorted_by = query.sort.as_deref().unwrap_or_default();
        sort(query, &mut found, |found| {
            let post = &found.discussion.post;
            let amount = match sorted_by {
                "comments" => found.comments(),
                "reactions" => post.reactions.len(),
                "top" => found.repo.upvoters(post.id).len(),
                _ => 0,
            };
            (amount, if sorted_by == "updated" { post.updated } else { post.created }, post.id)
        });
        Ok(found)
    }

    fn discussion_qualifier<'w>(
        &'w self,
        key: &str,
        value: &str,
    ) -> Meaning<'w, FoundDiscussion<'w>> {
        type Found<'w> = FoundDiscussion<'w>;
        let is = |holds: fn(&Found) -> bool| test(holds);
        let by = |holds: fn(&Found, Id) -> bool| {
            let user = self.account_in_query(value);
            test(move |found: &Found<'w>| user.is_some_and(|user| holds(found, user)))
        };
        let wanted = value.to_lowercase();
        match (key, wanted.as_str()) {
            ("is" | "type", "discussion") => is(|_| true),
            ("is" | "state", "open") => is(|found| found.discussion.closed.is_none()),
            ("is" | "state", "closed") => is(|found| found.discussion.closed.is_some()),
            ("is", "answered") => is(|found| found.discussion.answer.is_some()),
            ("is", "unanswered") => {
                is(|found| found.repo.is_answered(found.discussion) == Some(false))
            }
            ("is", "locked") => is(|found| found.discussion.lock.is_some()),
            ("is", "unlocked") => is(|found| found.discussion.lock.is_none()),
            ("no", "label") => {
                is(|found| found.repo.discussion_labels(found.discussion).next().is_none())
            }
            ("label", _) => {
                let names = names(value);
                test(move |Found { repo, discussion }| {
                    let mut labels = repo.discussion_labels(discussion);
                    labels.any(|label| names.contains(&label.name.to_lowercase()))
                })
            }
            ("category", _) => test(move |Found { repo, discussion }| {
                repo.category(discussion.category).is_ok_and(|own| own.answers_to(&wanted))
            }),
            ("reason", _) => test(move |found: &Found| {
                found.discussion.reason.is_some_and(|reason| <&str>::from(reason) == wanted)
            }),
            ("author", _) => by(|found, user| found.discussion.post.author == user),
            ("commenter", _) => by(|found, user| found.has_comment_by(user)),
            ("answered-by", _) => by(|found, user| found.answerer() == Some(user)),
            ("involves", _) => {
                by(|found, user| found.discussion.post.author == user || found.has_comment_by(user))
            }
            ("comments", _) => count(value, Found::comments),
            ("created", _) => self.when(value, |found: &Found| Some(found.discussion.post.created)),
            ("updated", _) => self.when(value, |found: &Found| Some(found.discussion.post.updated)),
            ("closed", _) => self.when(value, |found: &Found| found.discussion.closed),
            _ => self.place_qualifier(key, value, |found| found.repo),
        }
    }
}
