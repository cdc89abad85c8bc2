//! An entry of `judge`.

use ghsim_yaml::{FilePath, Located, Node, Result, deserialize_with};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

/// A model that scores the work against a rubric.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judge {
    /// The file that says what good work is, or that text itself.
    #[serde(deserialize_with = "rubric")]
    pub rubric: Located<String>,
    /// What the judge is shown. By default `diff`, `comments` and `output`.
    #[serde(default = "usual_evidence")]
    pub evidence: Vec<Located<Exhibit>>,
    /// What gets a score from 0 to 10, with its weight in the mean.
    #[serde(default)]
    pub criteria: IndexMap<String, Located<f64>>,
    /// Questions that must each be answered with yes.
    #[serde(default)]
    pub checks: Vec<String>,
    /// The least mean that is a PASS. By default, 8.
    pub pass: Option<Located<f64>>,
    /// The least mean that is a WARN, which passes with a note. By default there is no such band.
    pub warn: Option<Located<f64>>,
    /// By default, the one whose key is set.
    pub provider: Option<Provider>,
    /// By default `GH_SIM_JUDGE_MODEL`, or else ghsim's choice for the provider.
    pub model: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Exhibit {
    /// Of the pull requests that the subject opened or pushed to, or else of the workspace.
    Diff,
    /// The comments, reviews, issues and pull requests that the subject wrote.
    #[serde(alias = "comment")]
    Comments,
    /// What the subject's steps printed, and agents' final messages.
    Output,
    /// A line for each effect that the subject asked for.
    Effects,
    /// A pull request's title, body and diff: `40` or `acme/app#40`.
    Pull(String),
    /// An answer of the REST API.
    Get(String),
    /// A file as the subject left it.
    File(String),
    /// A file beside the scenario, such as the text that was to be translated.
    Source(FilePath),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Anthropic,
    /// Or any endpoint that speaks its chat completions.
    OpenAi,
}

fn usual_evidence() -> Vec<Located<Exhibit>> {
    [Exhibit::Diff, Exhibit::Comments, Exhibit::Output].map(Located::from).to_vec()
}

fn rubric<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Located<String>, D::Error> {
    deserialize_with(deserializer, |node: &Node| {
        let (text, file): (String, FilePath) = (node.to()?, node.to()?);
        let is_prose =
            text.contains(char::is_whitespace) && !text.ends_with(".md") && !file.is_file();
        Ok(Located::new(if is_prose { text } else { file.read_text()? }, &node.place))
    })
}

impl Judge {
    /// The least mean for a PASS, and for a WARN.
    pub fn thresholds(&self) -> (f64, f64) {
        let pass = self.pass.as_deref().copied().unwrap_or(8.0);
        (pass, self.warn.as_deref().copied().unwrap_or(pass))
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.criteria.is_empty() && self.checks.is_empty() {
            return Err(self
                .rubric
                .error("this judge is asked nothing")
                .with_hint("add `criteria` or `checks`"));
        } else if self.evidence.is_empty() {
            return Err(self
                .rubric
                .error("this judge is shown nothing")
                .with_hint("add `evidence: [diff]`"));
        } else if let Some(weight) =
            self.criteria.values().find(|weight| !(0.001..=1e6).contains(&weight.value))
        {
            return Err(weight.error("a weight goes from 0.001 to 1000000"));
        } else if let Some(bound) =
            self.pass.iter().chain(&self.warn).find(|bound| !(0.0..=10.0).contains(&bound.value))
        {
            return Err(bound.error("scores go from 0 to 10"));
        } else if let Some(warn) =
            self.warn.as_ref().filter(|warn| warn.value > self.thresholds().0)
        {
            return Err(warn.error("`warn` is above `pass`"));
        }
        self.evidence.iter().try_for_each(|exhibit| match &exhibit.value {
            Exhibit::Source(file) => file.read_text().map(drop),
            _ => Ok(()),
        })
    }
}
