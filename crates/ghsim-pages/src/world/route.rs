//! GitHub's paths, and the page that each leads to.

use ghsim_core::{issues::Gone, repos::Repo};

use super::{
    actions, calls, checks, code, commits, conversation, discussions, frame,
    gate::{Content, OWN_FOLDER},
    home, issues, pull, releases,
    view::{View, escaped},
};

pub(super) fn answer(view: &View) -> Content {
    let parts: Vec<_> = view.path.split('/').collect();
    let repo = match parts[..] {
        [owner, name, ..] => view.repo_named(&format!("{owner}/{name}")),
        _ => None,
    };
    let content = match (repo, &parts[..]) {
        (Some(repo), [_, _, rest @ ..]) => in_repo(view, repo, rest),
        (_, [""]) => Some(home::world(view)),
        (_, [OWN_FOLDER, "calls"]) => Some(calls::log(view)),
        (_, [OWN_FOLDER, "pulse"]) => Some(Content::Text(view.pulse.clone())),
        (_, [login] | ["orgs", login] | ["orgs", login, "teams", _]) => {
            view.account_named(login).map(|account| home::account(view, account))
        }
        (_, ["apps", slug]) => {
            view.app_named(slug).map(|app| home::account(view, view.account(app.bot)))
        }
        _ => None,
    };
    content.unwrap_or_else(|| frame::missing(view, repo))
}

fn in_repo(view: &View, repo: &Repo, parts: &[&str]) -> Option<Content> {
    match *parts {
        [] => code::root(view, repo),
        ["tree" | "blob", ref rest @ ..] => code::entry(view, repo, rest).or_else(|| {
            // A scripted workflow has an `html_url` and no file.
            let [.., ".github", "workflows", file] = rest else { return None };
            Some(actions::runs(view, repo, Some(repo.workflow_named(file).ok()?)))
        }),
        ["raw", ref rest @ ..] => code::raw(view, repo, rest),
        ["branches" | "tags"] => Some(code::refs(view, repo, parts == ["tags"])),
        ["commits", ref rest @ ..] => commits::history(view, repo, rest),
        ["commit", sha, "checks"] | ["pull", _, "commits", sha] => commits::commit(view, repo, sha),
        ["commit", ref revision @ ..] => commits::commit(view, repo, &revision.join("/")),
        ["compare", ref range @ ..] => commits::compare(view, repo, &range.join("/")),

        ["issues" | "pulls"] => Some(issues::list(view, repo, parts == ["pulls"])),
        ["issues" | "pull", number, ref tab @ ..] => numbered(view, repo, number, tab),
        ["discussions"] => Some(discussions::list(view, repo)),
        ["discussions", number] => {
            Some(discussions::one(view, repo, repo.discussion(number.parse().ok()?).ok()?))
        }
        ["labels"] => Some(issues::labels(view, repo)),
        ["labels", ref name @ ..] => Some(Content::Redirect(format!(
            "/{}/issues?label={}",
            repo.full_name,
            escaped(&name.join("/"))
        ))),
        ["milestones"] => Some(issues::milestones(view, repo)),
        ["milestone", number] => {
            Some(issues::milestone(view, repo, repo.milestone(number.parse().ok()?).ok()?))
        }

        ["actions"] => Some(actions::runs(view, repo, None)),
        ["actions", "workflows", file] => {
            Some(actions::runs(view, repo, Some(repo.workflow_named(file).ok()?)))
        }
        ["actions", "runs", id] => actions::run(view, repo, id.parse().ok()?, None),
        ["actions", "runs", id, "attempts", attempt] => {
            actions::run(view, repo, id.parse().ok()?, Some(attempt.parse().ok()?))
        }
        ["actions", "runs", _, "job", id] | ["runs", id] => {
            Some(checks::check(view, repo, repo.check_run(id.parse().ok()?).ok()?))
        }
        ["actions", "runs", _, "job", id, "log"] => {
            Some(Content::Text(repo.job(id.parse().ok()?).ok()?.log_file(view.clock, None)))
        }
        ["actions", "runs", _, "artifacts", id] => {
            Some(Content::Download(repo.artifact(id.parse().ok()?).ok()?.content.0.clone()))
        }

        ["releases"] => Some(releases::list(view, repo)),
        ["releases", "latest"] => Some(releases::one(view, repo, repo.releases.latest()?)),
        ["releases", "tag", ref tag @ ..] => {
            Some(releases::one(view, repo, releases::named(repo, &tag.join("/"))?))
        }
        ["releases", "download", ref tag @ .., name] => {
            let assets = &releases::named(repo, &tag.join("/"))?.assets;
            Some(Content::Download(assets.iter().find(|it| it.name == name)?.content.0.clone()))
        }
        _ => None,
    }
}

/// Issues and pull requests share their numbers, and each is found under either word.
fn numbered(view: &View, repo: &Repo, number: &str, tab: &[&str]) -> Option<Content> {
    if let Some(number) = number.strip_suffix(".diff") {
        let files = repo.pull(number.parse().ok()?).ok()?.diff(view.objects(repo.id).ok()?).ok()?;
        return Some(Content::Text(files.into_iter().map(|file| file.text).collect()));
    }
    let number = number.parse().ok()?;
    if let Some(Gone::Transferred(to)) = repo.issues.gone.get(&number) {
        return view.issue_at(*to).map(|(home, issue)| Content::Redirect(issue.web_path(home)));
    }
    let issue = repo.issue(number).ok()?;
    match repo.pull(number) {
        Ok(pull) => pull::page(view, repo, issue, pull, tab),
        Err(_) => tab.is_empty().then(|| conversation::issue_page(view, repo, issue)),
    }
}
