//! `POST /_sim/expect`: an `expect` block, graded on a world that is being served.

use std::{sync::Arc, time::Duration};

use ghsim_net::{BoxFuture, Reply, Request, is_github_host};
use ghsim_server::{Mount, News, Sim, json_reply, problem_reply};
use ghsim_yaml::Node;
use http::{Method, StatusCode};
use serde_json::json;
use tokio::sync::Mutex;

use crate::{
    Expect, Observer, Problem, ProblemKind, Redactor, Screen, grade_window, problem::reason,
    verdict,
};

const PATIENCE: Duration = Duration::from_secs(60);

/// Mounts the route. It belongs in [`ghsim_server::Options::equip`].
pub fn equip(sim: &Sim) {
    let observer = Arc::new(Mutex::new(Observer::new(sim)));
    sim.mount(ExpectRoute(observer.clone()));
    let (mut notices, world) = (sim.subscribe(), sim.clone());
    sim.spawn(async move {
        while let Some(notice) = notices.recv().await {
            if matches!(notice.news, News::Reset) {
                *observer.lock().await = Observer::new(&world);
            }
        }
    });
}

struct ExpectRoute(Arc<Mutex<Observer>>);

impl Mount for ExpectRoute {
    fn answer(&self, sim: &Sim, request: &Request) -> Option<BoxFuture<Reply>> {
        let is_ours = request.method == Method::POST && request.uri.path() == "/_sim/expect";
        if !is_ours || is_github_host(&request.origin.host) {
            return None;
        }
        let (sim, observer, expect) = (sim.clone(), self.0.clone(), read(&request.body));
        let is_final =
            !request.uri.query().unwrap_or_default().split('&').any(|pair| pair == "final=false");
        Some(Box::pin(async move {
            let expect = match expect {
                Ok(expect) => expect,
                Err(error) => {
                    return problem_reply(StatusCode::UNPROCESSABLE_ENTITY, &error.to_string());
                }
            };
            if tokio::time::timeout(PATIENCE, sim.settle()).await.is_err() {
                return problem_reply(
                    StatusCode::GATEWAY_TIMEOUT,
                    "the world is still busy; call `settle` first",
                );
            }
            match grade(&sim, &mut *observer.lock().await, &expect, is_final).await {
                Ok(problems) => reply(&sim, problems),
                Err(error) => problem_reply(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
            }
        }))
    }
}

fn read(body: &[u8]) -> ghsim_yaml::Result<Expect> {
    let node = Node::from_bytes("request", body)?;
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

async fn grade(
    sim: &Sim,
    observer: &mut Observer,
    expect: &Expect,
    is_final: bool,
) -> ghsim_server::Result<Vec<Problem>> {
    let (window, next) = observer.observe(sim, expect).await?;
    *observer = next;
    let mut problems = grade_window(expect, &[], &window);
    let unfired = if is_final { sim.unfired_faults() } else { vec![] };
    problems.extend(
        unfired.iter().map(|fault| Problem::from_diagnostic(ProblemKind::UnfiredFault, fault)),
    );
    Ok(problems)
}

fn reply(sim: &Sim, mut problems: Vec<Problem>) -> Reply {
    let redactor = Redactor::of_world(sim);
    problems.sort_by_key(|problem| problem.kind);
    problems.iter_mut().for_each(|problem| redactor.problem(problem));
    let mut screen = Screen::plain();
    screen.problems(&problems);
    let body = json!({
        "verdict": verdict(&problems),
        "reason": reason(&problems),
        "problems": problems,
        "report": screen.finish().trim(),
    });
    json_reply(StatusCode::OK, &body)
}
