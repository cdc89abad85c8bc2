use ghsim_yaml::Located;
use serde_json::Value;

use super::words::listed;
use crate::{
    FileChange, Problem, ProblemKind, SeenFiles,
    matcher::{Reading, explain},
    scenario::{FilesExpect, PathGlob},
};

pub(super) fn grade(expect: &FilesExpect, files: Option<&SeenFiles>) -> Vec<Problem> {
    let Some(files) =
        files.filter(|files| expect.content.keys().all(|path| files.content.contains_key(path)))
    else {
        return vec![Problem::new(
            ProblemKind::Infrastructure,
            "the evidence holds no record of these files",
        )];
    };
    let mut problems = Vec::new();
    if let Some(changed) = &expect.changed {
        problems.extend(exact_set(changed, &expect.unchanged, files));
    }
    for glob in &expect.unchanged {
        let touched: Vec<_> = files.changes.iter().filter(|(path, _)| glob.covers(path)).collect();
        if !touched.is_empty() {
            problems.push(changes(&touched, "must stay unchanged").at(&glob.text.place));
        } else if !files.before.iter().any(|path| glob.covers(path)) {
            let message = format!("`{}` names no file that is watched", glob.text);
            let help = "check its spelling; files that git ignores are not watched";
            problems
                .push(Problem::new(ProblemKind::Warning, message).at(&glob.text.place).help(help));
        }
    }
    for (path, matcher) in &expect.content {
        let content = files.content.get(path).unwrap_or(&Value::Null);
        let mismatches = matcher.mismatches(content, Reading::Usual);
        if content.is_null() && !mismatches.is_empty() {
            let message = format!("the workspace has no file {path}");
            problems.push(Problem::new(ProblemKind::Unmet, message).at(matcher.place()));
        } else if !mismatches.is_empty() {
            let message = format!("the text of {path} is not as expected");
            problems.push(explain(Problem::new(ProblemKind::Unmet, message), &mismatches));
        }
    }
    problems
}

fn exact_set(
    changed: &Located<Vec<PathGlob>>,
    told_of: &[PathGlob],
    files: &SeenFiles,
) -> Vec<Problem> {
    let is_named = |path: &str| changed.iter().chain(told_of).any(|glob| glob.covers(path));
    let extra: Vec<_> = files.changes.iter().filter(|(path, _)| !is_named(path)).collect();
    let extra = (!extra.is_empty())
        .then(|| changes(&extra, "`changed` does not say so").at(&changed.place));

    let untouched =
        changed.iter().filter(|glob| !files.changes.keys().any(|path| glob.covers(path)));
    let untouched = untouched.map(|glob| {
        let others = listed(
            files.changes.iter().map(|(path, change)| format!("{path} ({})", change.status)),
        );
        Problem::new(ProblemKind::Unmet, format!("{} did not change", glob.text))
            .at(&glob.text.place)
            .detail("changed", if others.is_empty() { "no file".to_owned() } else { others })
    });
    extra.into_iter().chain(untouched).collect()
}

fn changes(changes: &[(&String, &FileChange)], but: &str) -> Problem {
    let message = match changes {
        [(path, change)] => format!("{path} was {}, but {but}", change.status),
        _ => {
            let paths: Vec<_> = changes.iter().map(|(path, _)| path.as_str()).collect();
            format!("{} files changed, but {but}: {}", paths.len(), paths.join(", "))
        }
    };
    let is_header = |line: &&str| line.starts_with("diff --git ") || line.starts_with("index ");
    let lines =
        changes.iter().flat_map(|(_, change)| change.diff.lines()).filter(|line| !is_header(line));
    Problem::new(ProblemKind::Unmet, message).diff("diff", lines.collect::<Vec<_>>().join("\n"))
}
