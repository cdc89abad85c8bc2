//! What expressions can see.

use std::{collections::BTreeMap, path::PathBuf};

use ghsim_workflow::{Host, StatusCheck, Template, Value};
use serde::de::DeserializeOwned;

use crate::{error::Result, files};

#[derive(Clone, Default)]
pub(crate) struct Contexts {
    values: BTreeMap<&'static str, Value>,
    pub standing: Standing,
    pub workspace: Option<PathBuf>,
}

/// How what came before has gone. After a skipped job, none of the three holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub failed: bool,
    pub skipped: bool,
    pub cancelled: bool,
}

impl Contexts {
    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.values.insert(name, value.into());
        self
    }

    /// Adds properties to a context.
    pub(crate) fn extended(
        self,
        name: &'static str,
        more: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>,
    ) -> Self {
        let more = more.into_iter().map(|(key, value)| (key.into(), value.into()));
        let whole: Value = properties(&self.context(name)).chain(more).collect();
        self.with(name, whole)
    }

    /// The value of a key that a workflow may leave out.
    pub(crate) fn evaluate<T: DeserializeOwned>(
        &self,
        template: &Option<Template<T>>,
    ) -> Result<Option<T>> {
        Ok(template.as_ref().map(|template| template.evaluate(self)).transpose()?)
    }
}

pub(crate) fn properties(object: &Value) -> impl Iterator<Item = (String, Value)> + use<> {
    match object {
        Value::Object(properties) => (**properties).clone().into_iter(),
        _ => Default::default(),
    }
}

pub(crate) fn object<K: AsRef<str>, V: AsRef<str>>(
    strings: impl IntoIterator<Item = (K, V)>,
) -> Value {
    strings
        .into_iter()
        .map(|(key, value)| (key.as_ref().to_owned(), Value::from(value.as_ref())))
        .collect()
}

impl Host for Contexts {
    fn context(&self, name: &str) -> Value {
        self.values.get(name).cloned().unwrap_or(Value::Null)
    }

    fn status(&self, check: StatusCheck, jobs: &[String]) -> bool {
        let needs = self.context("needs");
        let ended = |job: &String, result: &str| {
            needs
                .get(job)
                .and_then(|job| job.get("result"))
                .is_some_and(|own| own.to_string() == result)
        };
        let Standing { failed, skipped, cancelled } = self.standing;
        match check {
            StatusCheck::Cancelled => cancelled,
            StatusCheck::Success if jobs.is_empty() => !(failed || skipped || cancelled),
            StatusCheck::Failure if jobs.is_empty() => failed,
            StatusCheck::Success => jobs.iter().all(|job| ended(job, "success")),
            StatusCheck::Failure => jobs.iter().any(|job| ended(job, "failure")),
        }
    }

    fn hash_files(&self, patterns: &[String]) -> std::result::Result<String, String> {
        let workspace = self.workspace.as_ref().ok_or("hashFiles needs a workspace")?;
        files::hash(workspace, patterns).map_err(|trouble| trouble.to_string())
    }
}
