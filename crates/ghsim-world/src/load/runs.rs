//! `runs`: what Actions did before the world began.

use ghsim_core::Id;
use ghsim_core::actions::{CacheKey, Content, NewRun, ScriptedResult, Workflow};
use ghsim_core::checks::{Conclusion, Progress};
use ghsim_core::repos::{branch_ref, tag_ref};
use ghsim_yaml::{Located, Place, Result, Short};
use schemars::JsonSchema;
use serde::Deserialize;

use super::checks::{Job, Outcome};
use super::{Named, Seeder};
use crate::blame::Blame;
use crate::{Text, When};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Run {
    /// A file's name. The file need not exist. Default: ci.yml.
    workflow: Option<Located<String>>,
    /// The workflow's name, where no file gives one.
    name: Option<String>,
    /// Default: pull_request with `pull`, else push.
    event: Option<String>,
    /// A branch or tag. Default: the default branch.
    #[serde(alias = "ref")]
    branch: Option<Located<String>>,
    /// Runs on the head of this pull request.
    pull: Option<Located<ghsim_core::Number>>,
    /// A commit's `id` or SHA. Default: the tip of the branch.
    sha: Option<Located<String>>,
    /// What lists of runs show for it.
    title: Option<String>,
    /// Who started it. Default: the viewer's user.
    #[serde(alias = "author")]
    actor: Option<Located<String>>,
    /// Default: `now`.
    created: Option<Located<When>>,
    /// In place of `jobs`: that of one job, `build`. Default: success.
    #[serde(alias = "status")]
    conclusion: Option<Outcome>,
    /// By name.
    jobs: Named<Short<Job>>,
    /// By name, the text of each file in it.
    artifacts: Named<Named<Text>>,
    /// By key, the content.
    caches: Named<Text>,
}

/// Oldest first, so that their numbers rise with time.
pub(super) fn seed(seeder: &mut Seeder, repo: Id, runs: &[Located<Run>]) -> Result<()> {
    let dated = runs.iter().map(|run| Ok((seeder.past(&run.created)?.unwrap_or(seeder.now), run)));
    let mut dated = dated.collect::<Result<Vec<_>>>()?;
    dated.sort_by_key(|(created, _)| *created);
    for (created, run) in dated {
        seeder.act(&run.actor, created)?;
        run.seed(seeder, repo, &run.place)?;
    }
    Ok(())
}

impl Run {
    fn seed(&self, seeder: &mut Seeder, repo: Id, place: &Place) -> Result<()> {
        let new = self.start(seeder, repo, place)?;
        let (tx, progress) = (&mut seeder.tx, self.conclusion.unwrap_or(Outcome::Success).into());
        let run = tx.start_run(repo, new).at(place)?;
        let mut jobs = Vec::new();
        if self.jobs.is_empty() && progress == Progress::Completed(Conclusion::StartupFailure) {
            tx.fail_startup(repo, run, "The workflow is not valid.".into()).at(place)?;
        } else if self.jobs.is_empty() {
            jobs.push(tx.tell_job(repo, run, "build".into(), progress, String::new()).at(place)?);
        } else if self.conclusion.is_some() {
            let error = place.error("a run with `jobs` takes its conclusion from them");
            return Err(error.with_hint("remove `conclusion`"));
        }
        for (name, job) in &self.jobs {
            let ScriptedResult::Job { progress, log } = job.result(&job.place)? else {
                return Err(job.error("a job has a `conclusion`, not a `state`"));
            };
            jobs.push(tx.tell_job(repo, run, name.value.clone(), progress, log).at(&name.place)?);
        }
        for (name, files) in &self.artifacts {
            let job =
                jobs.last().ok_or_else(|| name.error("a run without jobs has no artifacts"))?;
            let files = files.iter().map(|(path, text)| (path.as_str(), text.0.as_bytes()));
            let Content(zip) = Content::zip(&files.collect::<Vec<_>>()).at(&name.place)?;
            tx.add_artifact(repo, *job, name, zip, None).at(&name.place)?;
        }
        for (key, text) in &self.caches {
            let cache_key = CacheKey { key: key.value.clone(), version: "0".repeat(64) };
            tx.save_cache(repo, run, cache_key, text.0.clone().into()).at(&key.place)?;
        }
        Ok(())
    }

    fn start(&self, seeder: &Seeder, repo: Id, place: &Place) -> Result<NewRun> {
        let (world, stored) = (&seeder.tx.world, seeder.repo(repo)?);
        let file =
            self.workflow.as_ref().map_or("ci.yml", |file| file.rsplit('/').next().unwrap_or(file));
        if !(file.ends_with(".yml") || file.ends_with(".yaml")) {
            let error = place.error(format!("`{file}` is not the name of a workflow's file"));
            return Err(error.with_hint(format!("write `workflow: ci.yml` and `name: {file}`")));
        }
        let path = Workflow::path_of(file);
        let mut new = match (&self.pull, &self.branch) {
            (Some(number), None) => {
                let unknown = |_| number.error(format!("there is no pull request {number}"));
                NewRun::on_pull(&path, stored, number.value).map_err(unknown)?
            }
            (Some(_), Some(branch)) => {
                return Err(branch.error("a run has `pull` or `branch`, not both"));
            }
            (None, branch) => {
                let name = branch.as_deref().unwrap_or(&stored.settings.default_branch);
                let mut refs = [branch_ref(name), tag_ref(name)].into_iter();
                let found =
                    refs.find_map(|full| Some((world.resolve_commit(stored, &full)?, full)));
                let (sha, git_ref) = found.ok_or_else(|| {
                    let place = branch.as_ref().map_or(place, |branch| &branch.place);
                    place.error(format!("there is no branch or tag `{name}`"))
                })?;
                NewRun::on_ref(&path, "push", &git_ref, sha)
            }
        };
        if let Some(name) = &self.sha {
            new.sha = seeder.revision(repo, name)?;
            new.git_sha = new.sha;
        }
        let is_nameless = stored.workflow_at(&path).is_none() && file == "ci.yml";
        Ok(NewRun {
            name: self.name.clone().or(is_nameless.then(|| "CI".into())),
            event: self.event.clone().unwrap_or(new.event),
            title: self.title.clone().or(new.title),
            scripted: true,
            ..new
        })
    }
}
