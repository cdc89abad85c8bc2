use serde::{Deserialize, Serialize};

use super::Discussion;
use crate::{Error, Id, Result, Time, Tx, repos::Repo};

/// Name, emoji, description and format.
const DEFAULT_CATEGORIES: [(&str, &str, &str, Format); 6] = [
    ("Announcements", ":mega:", "Updates from maintainers", Format::Announcement),
    ("General", ":speech_balloon:", "Chat about anything and everything here", Format::Open),
    ("Q&A", ":pray:", "Ask the community for help", Format::Question),
    ("Ideas", ":bulb:", "Share ideas for new features", Format::Open),
    ("Show and tell", ":raised_hands:", "Show off something you've made", Format::Open),
    ("Polls", ":ballot_box:", "Take a vote from the community", Format::Poll),
];

const MAX_CATEGORIES: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Category {
    pub id: Id,
    pub name: String,
    /// As Markdown names it, such as `:bulb:`.
    pub emoji: String,
    pub description: String,
    pub format: Format,
    pub created: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Open,
    /// A comment can be marked as the answer.
    Question,
    /// Only maintainers, admins and Apps start one.
    Announcement,
    Poll,
}

impl Category {
    pub fn slug(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
    }

    pub fn is_answerable(&self) -> bool {
        self.format == Format::Question
    }

    /// Whether this is its name or its slug.
    pub fn answers_to(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.name.to_lowercase() == name || self.slug() == name
    }
}

impl Repo {
    pub fn category(&self, id: Id) -> Result<&Category> {
        self.discussions.categories.get(&id).ok_or_else(Error::not_found)
    }

    pub fn category_named(&self, name: &str) -> Option<&Category> {
        self.discussions.categories.values().find(|category| category.answers_to(name))
    }

    /// `None` where its category takes no answers.
    pub fn is_answered(&self, discussion: &Discussion) -> Option<bool> {
        let takes_answers = self.category(discussion.category).is_ok_and(Category::is_answerable);
        takes_answers.then_some(discussion.answer.is_some())
    }
}

impl Tx {
    pub(super) fn create_default_categories(&mut self, repo: Id) -> Result<()> {
        DEFAULT_CATEGORIES.into_iter().try_for_each(|(name, emoji, description, format)| {
            self.define_category(repo, name, Some(emoji), Some(description), Some(format))
        })
    }

    /// GitHub has no API for this. For a name that the repository has, it changes what is given.
    pub fn define_category(
        &mut self,
        repo: Id,
        name: &str,
        emoji: Option<&str>,
        description: Option<&str>,
        format: Option<Format>,
    ) -> Result<()> {
        let mut category = match self.world.repo(repo)?.category_named(name).cloned() {
            Some(known) => known,
            None => Category {
                id: self.world.new_id(),
                name: name.into(),
                emoji: ":hash:".into(),
                description: String::new(),
                format: Format::Open,
                created: self.now,
            },
        };
        if category.slug().is_empty() {
            return Err(Error::invalid("A category's name needs a letter or a digit"));
        }
        category.emoji = emoji.map_or(category.emoji, String::from);
        category.description = description.map_or(category.description, String::from);
        category.format = format.unwrap_or(category.format);
        let categories = &mut self.repo_mut(repo)?.discussions.categories;
        categories.insert(category.id, category);
        if categories.len() > MAX_CATEGORIES {
            let why = format!("A repository has at most {MAX_CATEGORIES} discussion categories");
            return Err(Error::invalid(why));
        }
        Ok(())
    }
}
