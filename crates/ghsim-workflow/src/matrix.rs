use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::error::Problems;
use crate::tree::{Kind, Tree};
use crate::{Error, Host, Job, Result, StatusCheck, Value};

const MAX_JOBS: usize = 256;
/// Bounds the work on a matrix before `exclude` has thinned it.
const MAX_COMBINATIONS: usize = 1 << 16;
const MAX_NAME_LENGTH: usize = 100;

type Combination = Map<String, Json>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Strategy {
    fail_fast: Option<bool>,
    max_parallel: Option<f64>,
    matrix: Option<Map<String, Json>>,
}

/// One job of a matrix, or the only one where there is none.
#[derive(Clone, Debug)]
pub struct JobInstance {
    /// As GitHub shows it, and so the name of its check run: `test (ubuntu-latest, 20)`.
    pub name: String,
    /// The `matrix` context, which is null without a matrix.
    pub matrix: Value,
    /// The `strategy` context.
    pub strategy: Value,
    pub fail_fast: bool,
    pub max_parallel: usize,
}

/// A combination, and the values that go into its name.
struct Row {
    values: Combination,
    label: Vec<String>,
}

impl Job {
    /// The jobs to run, at least one. The host supplies `github`, `inputs`, `vars` and `needs`.
    pub fn expand(&self, host: &dyn Host) -> Result<Vec<JobInstance>> {
        let strategy = self
            .strategy
            .as_ref()
            .map(|strategy| strategy.evaluate(host))
            .transpose()?
            .unwrap_or_default();
        let rows = match &strategy.matrix {
            Some(matrix) => rows(matrix).map_err(|error| {
                error.at(self.strategy.as_ref().map_or(self.at, |strategy| strategy.at()))
            })?,
            None => vec![Row::new(Map::new())],
        };
        let total = rows.len();
        let fail_fast = strategy.fail_fast.unwrap_or(true);
        let max_parallel = strategy
            .max_parallel
            .filter(|limit| *limit >= 1.0)
            .map_or(total, |limit| limit as usize);
        let instances = rows.into_iter().enumerate().map(|(index, row)| {
            let mut instance = JobInstance {
                name: String::new(),
                matrix: if strategy.matrix.is_some() { row.values.into_iter().collect() } else { Value::Null },
                strategy: json!({"fail-fast": fail_fast, "job-index": index, "job-total": total, "max-parallel": max_parallel}).into(),
                fail_fast,
                max_parallel,
            };
            instance.name = self.instance_name(&row.label, &InstanceHost { host, instance: &instance })?;
            Ok(instance)
        });
        instances.collect()
    }

    /// The name of a job that is skipped: GitHub expands neither its matrix nor its expressions.
    pub fn unexpanded_name(&self) -> &str {
        self.name
            .as_ref()
            .map(|name| name.source())
            .filter(|name| !name.is_empty())
            .unwrap_or(&self.id)
    }

    fn instance_name(&self, label: &[String], host: &dyn Host) -> Result<String> {
        let name = match &self.name {
            Some(name) if name.is_expression() => Some(name.evaluate(host)?)
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| self.id.clone()),
            _ if label.is_empty() => self.unexpanded_name().to_owned(),
            _ => format!("{} ({})", self.unexpanded_name(), label.join(", ")),
        };
        if name.chars().count() <= MAX_NAME_LENGTH {
            return Ok(name);
        }
        Ok(name.chars().take(MAX_NAME_LENGTH - 3).chain("...".chars()).collect())
    }
}

struct InstanceHost<'a> {
    host: &'a dyn Host,
    instance: &'a JobInstance,
}

impl Host for InstanceHost<'_> {
    fn context(&self, name: &str) -> Value {
        match name {
            "matrix" => self.instance.matrix.clone(),
            "strategy" => self.instance.strategy.clone(),
            _ => self.host.context(name),
        }
    }

    fn status(&self, check: StatusCheck, jobs: &[String]) -> bool {
        self.host.status(check, jobs)
    }
}

impl Row {
    fn new(values: Combination) -> Self {
        fn leaves(value: &Value) -> Vec<String> {
            if value.is_primitive() {
                vec![value.to_string()]
            } else {
                value.children().iter().flat_map(leaves).collect()
            }
        }
        let label = leaves(&values.clone().into_iter().collect())
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect();
        Self { values, label }
    }
}

/// Finds what is wrong with a job's matrix before any expression is evaluated.
pub(crate) fn check_written(job: &Tree, problems: &mut Problems) {
    for (key, values) in
        job.get("strategy").into_iter().flat_map(|strategy| strategy.entries_of("matrix"))
    {
        if !matches!(key.text(), "include" | "exclude")
            && matches!(&values.kind, Kind::List(items) if items.is_empty())
        {
            problems.add(values.at, empty_vector(key.text()));
        }
    }
}

fn empty_vector(key: &str) -> String {
    format!("Matrix vector '{key}' does not contain any values")
}

fn rows(matrix: &Map<String, Json>) -> Result<Vec<Row>> {
    let too_many = || Error::new(format!("Strategy expansion exceeded {MAX_JOBS} results for job"));
    let filters = |key| {
        matrix.get(key).and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_object)
    };
    let vectors: Combination = matrix
        .clone()
        .into_iter()
        .filter(|(key, _)| key != "include" && key != "exclude")
        .collect();

    let mut combinations = if vectors.is_empty() { Vec::new() } else { vec![Map::new()] };
    for (key, values) in &vectors {
        let values = values.as_array().filter(|values| !values.is_empty());
        let values = values.ok_or_else(|| Error::new(empty_vector(key)))?;
        if combinations.len() * values.len() > MAX_COMBINATIONS {
            return Err(too_many());
        }
        let extend = |combination: &Combination, value: &Json| {
            combination.clone().into_iter().chain([(key.clone(), value.clone())]).collect()
        };
        combinations = combinations
            .iter()
            .flat_map(|combination| values.iter().map(move |value| extend(combination, value)))
            .collect();
    }
    for exclude in filters("exclude") {
        if let Some(key) = exclude.keys().find(|key| find(&vectors, key).is_none()) {
            return Err(Error::new(format!(
                "Matrix exclude key '{key}' does not match any key within the matrix"
            )));
        }
        combinations.retain(|combination| {
            exclude.is_empty()
                || !exclude.iter().all(|(key, wanted)| matches(find(combination, key), wanted))
        });
    }

    let mut rows: Vec<Row> = combinations.into_iter().map(Row::new).collect();
    let originals = rows.len();
    for include in filters("include") {
        let (filter, extra): (Vec<_>, Vec<_>) =
            include.iter().partition(|(key, _)| find(&vectors, key).is_some());
        let mut matched = false;
        for row in &mut rows[..originals] {
            if filter.iter().all(|(key, wanted)| matches(find(&row.values, key), wanted)) {
                row.values.extend(extra.iter().map(|&(key, value)| (key.clone(), value.clone())));
                matched = true;
            }
        }
        if !matched {
            rows.push(Row::new(include.clone()));
        }
    }
    match rows.len() {
        0 => Err(Error::new("Matrix must define at least one vector")),
        1..=MAX_JOBS => Ok(rows),
        _ => Err(too_many()),
    }
}

fn find<'a>(map: &'a Combination, key: &str) -> Option<&'a Json> {
    map.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// Every leaf of `wanted` must `==` the same place in `actual`, which may hold more.
fn matches(actual: Option<&Json>, wanted: &Json) -> bool {
    match wanted {
        Json::Object(map) => map.iter().all(|(key, wanted)| {
            matches(actual.and_then(Json::as_object).and_then(|map| find(map, key)), wanted)
        }),
        Json::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, wanted)| matches(actual.and_then(|actual| actual.get(index)), wanted)),
        _ => {
            Value::from(actual.cloned().unwrap_or_default()).loosely_equals(&wanted.clone().into())
        }
    }
}
