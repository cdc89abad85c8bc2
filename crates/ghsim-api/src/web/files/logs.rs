//! The archive of a run's logs.

use ghsim_core::{
    Result, World,
    actions::{Attempt, Content},
    repos::Repo,
};

/// In UTF-16 units. Clients cut a job's name the same way to find its files.
const MAX_NAME: usize = 90;

/// For each job that ran, `0_job.txt` with its whole log and `job/1_step.txt` for each step.
pub(super) fn zip(world: &World, repo: &Repo, attempt: &Attempt) -> Result<Content> {
    let (mut files, mut names) = (Vec::new(), Vec::new());
    for (place, job) in repo.jobs_of(attempt).filter(|job| job.ran).enumerate() {
        let mut name = file_name(&repo.check_run(job.id)?.name);
        let namesakes = names.iter().filter(|known| **known == name).count();
        names.push(name.clone());
        if namesakes > 0 {
            name = format!("{name} ({namesakes})");
        }
        files.push((format!("{place}_{name}.txt"), job.log_file(world.clock, None)));
        for step in job.steps.iter().filter(|step| !step.log.is_empty()) {
            let path = format!("{name}/{}_{}.txt", step.number, file_name(&step.name));
            files.push((path, job.log_file(world.clock, Some(step.number))));
        }
    }
    Content::zip(&files.iter().map(|(path, text)| (&**path, text.as_bytes())).collect::<Vec<_>>())
}

fn file_name(name: &str) -> String {
    let units: Vec<_> = name.replace(['/', ':'], "").encode_utf16().take(MAX_NAME).collect();
    match String::from_utf16_lossy(&units).trim() {
        // As a folder, these would lead out of the archive's own.
        "" | "." | ".." => "_".into(),
        name => name.into(),
    }
}
