//! `expect` blocks, graded on a world whose subject somebody else runs.

use std::sync::Arc;

use ghsim_server::{News, Sim};
use ghsim_yaml::Node;
use serde::Serialize;
use tokio::sync::Mutex;

use crate::{
    Expect, Observer, Problem, ProblemKind, Redactor, Screen, Verdict, grade_window,
    problem::reason, run::update_goldens, verdict,
};

/// Remembers how much of one world's time has been graded.
#[derive(Clone)]
pub struct Referee(Arc<Mutex<Observer>>);

#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// Nothing more will happen, so a fault that has not fired blocks.
    pub is_final: bool,
    /// The next block covers this one's time too.
    pub peek: bool,
    /// Writes the golden files that would mend a problem.
    pub update: bool,
}

#[derive(Debug, Serialize)]
pub struct Grade {
    pub verdict: Verdict,
    pub reason: String,
    pub problems: Vec<Problem>,
    /// The problems as text, for an assertion's message.
    pub report: String,
}

/// Reads a block that messages call `source`, and whose paths are relative to it.
pub fn read_expect(source: &str, bytes: &[u8]) -> ghsim_yaml::Result<Expect> {
    let node = Node::from_bytes(source, bytes)?;
    let of_a_runner = ["output", "files", "grader", "rerun", "agent", "judge"];
    if let Some(entry) = node.entries().find(|entry| of_a_runner.contains(&entry.name())) {
        let error = entry.key.error(format!("`{}` needs a subject that ghsim runs", entry.name()));
        return Err(error.with_hint("use it in a scenario, with `ghsim test`"));
    }
    let expect: Expect = node.to()?;
    if expect.is_empty() {
        return Err(node
            .error("this expects nothing")
            .with_hint(r#"{"effects": []} says that nothing may change"#));
    }
    expect.check().map(|()| expect)
}

impl Referee {
    /// Starts at the present, and again at each reset.
    pub fn new(sim: &Sim) -> Self {
        let referee = Self(Arc::new(Mutex::new(Observer::new(sim))));
        let (mut notices, world, observer) = (sim.subscribe(), sim.clone(), referee.0.clone());
        sim.spawn(async move {
            while let Some(notice) = notices.recv().await {
                if matches!(notice.news, News::Reset) {
                    *observer.lock().await = Observer::new(&world);
                }
            }
        });
        referee
    }

    /// Grades the time since the last block. The world should have settled.
    pub async fn grade(
        &self,
        sim: &Sim,
        expect: &Expect,
        terms: Terms,
    ) -> ghsim_server::Result<Grade> {
        let mut observer = self.0.lock().await;
        let (window, next) = observer.observe(sim, expect).await?;
        if !terms.peek {
            *observer = next;
        }
        let unfired = if terms.is_final { sim.unfired_faults() } else { vec![] };
        let grade = || {
            let unfired = unfired.iter();
            let mut problems = grade_window(expect, &[], &window);
            problems.extend(
                unfired.map(|fault| Problem::from_diagnostic(ProblemKind::UnfiredFault, fault)),
            );
            problems
        };

        let mut problems = grade();
        // Most grades have nothing to say, and a redactor is the dearest part of one.
        if !problems.is_empty() {
            let redactor = Redactor::of_world(sim);
            if terms.update {
                problems = update_goldens(problems, &redactor, grade);
            }
            problems.sort_by_key(|problem| problem.kind);
            problems.iter_mut().for_each(|problem| redactor.problem(problem));
        }
        let mut screen = Screen::plain();
        screen.problems(&problems);
        Ok(Grade {
            verdict: verdict(&problems),
            reason: reason(&problems).to_owned(),
            report: screen.finish().trim().to_owned(),
            problems,
        })
    }
}
