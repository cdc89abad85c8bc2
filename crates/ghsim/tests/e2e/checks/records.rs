//! The rules by which a runner keeps the record, which no request reaches.

use ghsim_core::{
    ErrorKind, Id, Tx,
    actions::{Cancel, NewJob, NewRun, Rerun},
    checks::{Conclusion, Progress},
    identity::{ACTIONS_BOT, Actor},
};

/// A turn at the default world, its repository, and a run there that has just started.
fn started() -> (Tx, Id, Id) {
    let world = ghsim_world::Seed::open(None).unwrap().world;
    let repo = world.repo_named("acme/app").unwrap();
    let new =
        NewRun::on_ref(".github/workflows/a.yml", "push", "refs/heads/main", repo.head().unwrap());
    let mut tx = Tx::begin(&world, Actor::unchecked(ACTIONS_BOT), Default::default());
    let run = tx.start_run(repo.id, new).unwrap();
    (tx, repo.id, run)
}

fn queue(tx: &mut Tx, repo: Id, run: Id, key: &str, needs: &[&str]) -> Id {
    let needs = needs.iter().map(|need| need.to_string()).collect();
    tx.queue_job(
        repo,
        run,
        NewJob { name: key.into(), key: key.into(), needs, ..NewJob::default() },
    )
    .unwrap()
}

#[test]
fn a_rerun_of_failed_jobs_leaves_room_for_all_that_need_them() {
    let (mut tx, repo, run) = started();
    for (key, needs, conclusion) in [
        ("build", &[][..], Conclusion::Success),
        ("test", &["build"], Conclusion::Failure),
        ("pack", &["test"], Conclusion::Skipped),
        ("ship", &["pack"], Conclusion::Skipped),
    ] {
        let job = queue(&mut tx, repo, run, key, needs);
        tx.set_job_outputs(repo, job, [("from".into(), key.into())].into()).unwrap();
        tx.finish_job(repo, job, conclusion).unwrap();
    }
    tx.finish_run(repo, run, Conclusion::Failure).unwrap();
    assert!(tx.events().iter().all(|event| event.derived));

    tx.rerun(repo, run, Rerun::Failed, false).unwrap();
    let stored = tx.world.repo(repo).unwrap();
    let attempt = &stored.run(run).unwrap().attempt;
    let kept: Vec<_> = stored.jobs_of(attempt).map(|job| &job.outputs["from"]).collect();
    assert_eq!((attempt.number, attempt.progress), (2, Progress::Queued));
    assert_eq!(kept, ["build"]);
}

#[test]
fn a_busy_run_is_the_runners_to_cancel_and_takes_no_report_after_its_end() {
    let (mut tx, repo, run) = started();
    let job = queue(&mut tx, repo, run, "build", &[]);
    tx.start_job(repo, job).unwrap();
    tx.cancel_run(repo, run, Cancel::Normal).unwrap();
    assert_eq!(tx.world.repo(repo).unwrap().run(run).unwrap().progress(), Progress::InProgress);
    tx.finish_run(repo, run, Conclusion::Cancelled).unwrap();
    assert_eq!(
        tx.finish_job(repo, job, Conclusion::Success).unwrap_err().kind,
        ErrorKind::Conflict
    );
}
