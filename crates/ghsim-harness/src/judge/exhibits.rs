//! What a judge is shown.

use std::fs;

use ghsim_server::Sim;
use indexmap::IndexSet;
use serde_json::Value;

use super::blocked;
use crate::{
    Case, Checkpoint, Played, Problem, Window,
    grade::{effect_line, effect_name_of},
    run::read_api,
    scenario::{Exhibit, Judge},
};

/// Each exhibit's name and text.
pub(super) async fn collect(
    judge: &Judge,
    case: &Case,
    played: &Played,
    sim: &Sim,
) -> Result<Vec<(String, String)>, Problem> {
    let window = played.evidence.windows.iter().find(|window| window.checkpoint == Checkpoint::End);
    let window = window.ok_or_else(|| blocked("the run did not come as far as the judge"))?;
    let mut exhibits = Vec::new();
    for exhibit in &judge.evidence {
        let (name, text) = show(exhibit, case, played, window, sim).await.map_err(|why| {
            blocked(format!("cannot show this to the judge: {why}")).at(&exhibit.place)
        })?;
        exhibits
            .push((name, if text.trim().is_empty() { "(there is none)".to_owned() } else { text }));
    }
    Ok(exhibits)
}

async fn show(
    exhibit: &Exhibit,
    case: &Case,
    played: &Played,
    window: &Window,
    sim: &Sim,
) -> Result<(String, String), String> {
    let own = || window.effects.iter().filter(|effect| !effect.is_derived());
    Ok(match exhibit {
        Exhibit::Diff => {
            let changes = window.effects.iter().filter(|effect| {
                matches!(effect.event(), "pull_request.opened" | "pull_request.synchronize")
            });
            let pulls: IndexSet<_> = changes
                .map(|effect| {
                    format!(
                        "/repos/{}/pulls/{}",
                        text(&effect.fields["repo"]),
                        effect.fields["number"]
                    )
                })
                .collect();
            let mut diff = played.diff.clone().filter(|_| pulls.is_empty()).unwrap_or_default();
            for pull in pulls {
                diff += &pull_diff(sim, &pull).await?;
            }
            ("diff".to_owned(), diff)
        }
        Exhibit::Comments => {
            let is_writing = |event: &str| {
                [".created", ".edited", ".opened", ".submitted"]
                    .iter()
                    .any(|action| event.ends_with(action))
            };
            let written = own()
                .filter(|effect| is_writing(effect.event()) && effect.fields["body"].is_string());
            let written = written.map(|effect| {
                format!("{}:\n{}\n\n", effect_name_of(&effect.fields), text(&effect.fields["body"]))
            });
            ("comments".to_owned(), written.collect())
        }
        Exhibit::Output => {
            ("output".to_owned(), window.steps.iter().map(|step| step.output()).collect())
        }
        Exhibit::Effects => {
            ("effects".to_owned(), own().map(|effect| effect_line(effect) + "\n").collect())
        }
        Exhibit::Pull(name) => {
            let only = played
                .world
                .as_ref()
                .and_then(|seed| seed.only_repo())
                .map(|repo| (repo.full_name.as_str(), name.trim_start_matches('#')));
            let named = name.split_once('#').filter(|(repo, _)| !repo.is_empty()).or(only);
            let (repo, number) =
                named.ok_or("the world has several repositories; write `owner/name#NUMBER`")?;
            let path = format!("/repos/{repo}/pulls/{number}");
            let shown = match get(sim, &path).await? {
                Some(pull) => format!(
                    "{}\n\n{}\n\n{}",
                    text(&pull["title"]),
                    text(&pull["body"]),
                    pull_diff(sim, &path).await?
                ),
                None => String::new(),
            };
            (format!("pull request {repo}#{number}"), shown)
        }
        Exhibit::Get(path) => (
            format!("GET {path}"),
            get(sim, path).await?.map(|body| format!("{body:#}")).unwrap_or_default(),
        ),
        Exhibit::File(path) => {
            let home = played.evidence.workspace.clone().unwrap_or_else(|| case.subject_folder());
            let home = home
                .canonicalize()
                .map_err(|_| format!("the workspace {} is gone", home.display()))?;
            // A link must not carry a file from elsewhere on this machine to a provider.
            let file = home
                .join(path)
                .canonicalize()
                .ok()
                .filter(|file| file.starts_with(&home) && file.is_file());
            let bytes = file
                .map(fs::read)
                .transpose()
                .map_err(|error| error.to_string())?
                .unwrap_or_default();
            (format!("the resulting file {path}"), String::from_utf8_lossy(&bytes).into_owned())
        }
        Exhibit::Source(file) => {
            let name = file.file_name().unwrap_or_default().display();
            (
                format!("the source file {name}"),
                file.read_text().map_err(|error| error.to_string())?,
            )
        }
    })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What the subject never made is none, which the judge should hear.
async fn get(sim: &Sim, path: &str) -> Result<Option<Value>, String> {
    let answer = read_api(sim, path).await;
    match answer.status {
        200..300 => Ok(Some(answer.body)),
        404 => Ok(None),
        status => Err(format!("GET {path} answered {status} {}", text(&answer.body["message"]))),
    }
}

async fn pull_diff(sim: &Sim, pull: &str) -> Result<String, String> {
    let mut diff = String::new();
    for page in 1.. {
        let files =
            get(sim, &format!("{pull}/files?per_page=100&page={page}")).await?.unwrap_or_default();
        let Some(files) = files.as_array().filter(|files| !files.is_empty()) else { break };
        diff.extend(files.iter().map(|file| {
            format!(
                "{} ({})\n{}\n\n",
                text(&file["filename"]),
                text(&file["status"]),
                text(&file["patch"])
            )
        }));
    }
    Ok(diff)
}
