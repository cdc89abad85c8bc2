use std::collections::BTreeMap;

use ghsim_core::{actions::Run, repos::Repo};

use crate::json::Json;

/// The time that runs took by operating system. Only a private repository pays for any.
pub(crate) fn billable(out: &mut Json, repo: &Repo, runs: Vec<&Run>, with_jobs: bool) {
    let mut by_system = BTreeMap::<_, Vec<_>>::new();
    let jobs = runs.into_iter().flat_map(Run::attempts).flat_map(|attempt| repo.jobs_of(attempt));
    for job in jobs.filter(|job| job.ran) {
        let is_on = |system: &&str| job.labels.iter().any(|l| l.to_uppercase().starts_with(system));
        let check = repo.check_run(job.id).ok().filter(|_| repo.settings.private);
        let seconds = check.and_then(|check| Some(check.completed?.seconds_since(check.started)));
        if let Some(system) = ["UBUNTU", "MACOS", "WINDOWS"].into_iter().find(is_on) {
            by_system.entry(system).or_default().push((job.id, seconds.unwrap_or(0) * 1000));
        }
    }
    out.object("billable", |out| {
        for (system, jobs) in by_system {
            out.object(system, |out| {
                out.put("total_ms", jobs.iter().map(|(_, duration)| duration).sum::<i64>());
                if with_jobs {
                    out.put("jobs", jobs.len());
                    out.list("job_runs", jobs, |out, (id, duration)| {
                        out.put("job_id", id);
                        out.put("duration_ms", duration);
                    });
                }
            });
        }
    });
}
