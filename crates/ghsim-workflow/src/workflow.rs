use std::collections::HashSet;

use crate::error::Problems;
use crate::step::Ids;
use crate::tree::Tree;
use crate::trigger::Triggers;
use crate::{
    Concurrency, Job, Result, RunDefaults, Strings, Template, permissions, schema, shape, yaml,
};

/// A valid workflow file.
#[derive(Clone, Debug)]
pub struct Workflow {
    pub name: Option<String>,
    pub run_name: Option<Template<String>>,
    pub env: Option<Template<Strings>>,
    pub defaults: Option<Template<RunDefaults>>,
    pub concurrency: Option<Template<Concurrency>>,
    /// In the order of the file.
    pub jobs: Vec<Job>,
    pub(crate) triggers: Triggers,
}

impl Workflow {
    pub fn parse(text: &str) -> Result<Self> {
        let root = shape::read(yaml::parse(text)?, &schema::WORKFLOW)?;
        let mut problems = Problems::default();
        let permissions = root.get("permissions").map(permissions::read);
        let mut ids = Ids::default();
        let jobs = root.entries_of("jobs").iter().filter_map(|(id, job)| {
            ids.add(id, &mut problems);
            Job::read(id, job, permissions.as_ref(), &mut problems)
        });
        let jobs = jobs.collect();
        check_needs(root.get("jobs").unwrap_or(&root), &mut problems);
        let workflow = Self {
            name: root.string("name").filter(|name| !name.is_empty()),
            run_name: root.get("run-name").map(Template::new),
            env: root.get("env").map(Template::new),
            defaults: RunDefaults::of(&root),
            concurrency: root.get("concurrency").map(Template::new),
            jobs,
            triggers: Triggers::read(root.get("on").unwrap_or(&root), &mut problems),
        };
        problems.or(workflow)
    }
}

fn check_needs(jobs: &Tree, problems: &mut Problems) {
    if !jobs.entries().iter().any(|(_, job)| job.items_of("needs").is_empty()) {
        problems.add(jobs.at, "The workflow must contain at least one job with no dependencies.");
    }
    let key = |id: &Tree| id.text().to_ascii_lowercase();
    let known: HashSet<_> = jobs.entries().iter().map(|(id, _)| key(id)).collect();
    let mut stuck = known.clone();
    loop {
        let before = stuck.len();
        for (id, job) in jobs.entries() {
            if !job.items_of("needs").iter().any(|need| stuck.contains(&key(need))) {
                stuck.remove(&key(id));
            }
        }
        if stuck.len() == before {
            break;
        }
    }
    for (id, job) in jobs.entries() {
        for need in job.items_of("needs") {
            let (id, name) = (id.text(), need.text());
            if !known.contains(&key(need)) {
                problems.add(need.at, format!("Job '{id}' depends on unknown job '{name}'."));
            } else if stuck.contains(&key(need)) {
                problems.add(need.at, format!("Job '{id}' depends on job '{name}' which creates a cycle in the dependency graph."));
            }
        }
    }
}
