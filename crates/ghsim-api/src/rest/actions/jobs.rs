use ghsim_core::{
    Error, Result,
    actions::{Attempt, Job},
};

use super::{
    download,
    runs::{asked_attempt, run_of},
};
use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn list_for_run(call: &mut Call) -> Reply {
    let run = run_of(call)?;
    let all = call.query("filter") == Some("all");
    list(call, if all { run.attempts().collect() } else { vec![&run.attempt] })
}

pub(super) fn list_for_attempt(call: &mut Call) -> Reply {
    list(call, asked_attempt(call)?.into_iter().collect())
}

pub(super) fn get(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    let job = repo.job(call.parsed("job_id")?)?;
    call.ok(|out| views::job(out, repo, job))
}

pub(super) fn download_log(call: &mut Call) -> Reply {
    download(call, &format!("/job-logs/{}/{}", call.repo()?.id, job_with_log(call)?.id))
}

pub(super) fn download_step_log(call: &mut Call) -> Reply {
    let job = job_with_log(call)?;
    let step = job.steps.get(call.parsed::<usize>("step_number")?).ok_or_else(Error::not_found)?;
    download(call, &format!("/job-logs/{}/{}/{}", call.repo()?.id, job.id, step.number))
}

fn list(call: &Call, attempts: Vec<&Attempt>) -> Reply {
    let repo = call.repo()?;
    let jobs = attempts.into_iter().flat_map(|attempt| repo.jobs_of(attempt));
    call.counted_list("jobs", jobs, |out, job| views::job(out, repo, job))
}

fn job_with_log<'c>(call: &'c Call) -> Result<&'c Job> {
    call.repo()?.job_with_log(call.parsed("job_id")?, call.tx.now)
}
