//! A world by names, without ids and credentials: what `world show` prints and `world diff` compares.

mod diff;

use std::collections::BTreeMap;

use ghsim_core::discussions::Discussion;
use ghsim_core::identity::{AccountKind, GHOST, Grant, Token, WEB_FLOW};
use ghsim_core::issues::Issue;
use ghsim_core::posts::Post;
use ghsim_core::pulls::Pull;
use ghsim_core::repos::{Repo, Settings};
use ghsim_core::{Clock, Id, Number, World};
use ghsim_git::{Mode, Oid};
use serde::Serialize;

pub use diff::Difference;

use crate::Seed;

type ByName<T> = BTreeMap<String, T>;

#[derive(Debug, Serialize)]
pub struct Outline {
    /// None if the clock follows real time.
    pub now: Option<String>,
    pub viewer: String,
    pub users: Vec<String>,
    /// The roles of their members.
    pub orgs: ByName<ByName<&'static str>>,
    /// Their ids, which their JWTs name.
    pub apps: ByName<Id>,
    /// Whose they are and of what kind, but for each user's own.
    pub tokens: ByName<String>,
    pub webhooks: Vec<String>,
    pub faults: Vec<String>,
    /// Their titles, by `owner/number`.
    pub projects: ByName<String>,
    pub repos: ByName<RepoOutline>,
}

#[derive(Debug, Serialize)]
pub struct RepoOutline {
    pub settings: Settings,
    pub collaborators: ByName<&'static str>,
    pub branches: ByName<Oid>,
    pub tags: ByName<Oid>,
    /// The blobs of the default branch.
    pub files: ByName<Oid>,
    /// Their colours.
    pub labels: ByName<String>,
    pub milestones: Vec<String>,
    pub secrets: Vec<String>,
    pub variables: ByName<String>,
    /// Pull requests too.
    pub issues: BTreeMap<Number, IssueOutline>,
    pub discussions: BTreeMap<Number, IssueOutline>,
    /// The state of each, by scanner and number.
    pub alerts: ByName<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct IssueOutline {
    pub title: String,
    /// `open`, `draft`, `closed` or `merged`.
    pub state: &'static str,
    pub author: String,
    pub body: String,
    pub labels: Vec<String>,
    pub assignees: Vec<String>,
    pub milestone: Option<String>,
    /// Each as `author: body`.
    pub comments: Vec<String>,
    #[serde(flatten)]
    pub pull: Option<PullOutline>,
}

#[derive(Debug, Serialize)]
pub struct PullOutline {
    pub head: String,
    pub base: String,
    pub sha: Oid,
    /// The latest conclusion or status of each check on its head.
    pub checks: ByName<&'static str>,
    /// Each as `author: state`.
    pub reviews: Vec<String>,
}

impl Seed {
    pub fn outline(&self) -> Outline {
        let world = &self.world;
        let built_in = World::new(Clock::REAL).identities;
        let accounts =
            |kind| world.identities.accounts.values().filter(move |account| account.kind == kind);
        let users =
            accounts(AccountKind::User).filter(|user| ![GHOST, WEB_FLOW].contains(&user.id));
        let orgs = accounts(AccountKind::Organization).filter(|org| !org.members.is_empty());
        let apps =
            world.identities.apps.values().filter(|app| built_in.apps.get(&app.id).is_none());
        let tokens = world
            .identities
            .tokens
            .values()
            .filter(|token| token.name != login(world, token.account));
        Outline {
            now: match world.clock {
                Clock::Fixed { now } => Some(world.clock.report(now).to_string()),
                Clock::Real { .. } => None,
            },
            viewer: self.setup.viewer.clone(),
            users: users.map(|user| user.login.clone()).collect(),
            orgs: orgs.map(|org| (org.login.clone(), roles(world, &org.members))).collect(),
            apps: apps.map(|app| (app.slug.clone(), app.id)).collect(),
            tokens: tokens
                .map(|token| (token.name.clone(), describe_token(world, token)))
                .collect(),
            webhooks: world.hooks.values().map(|hook| hook.config.url.clone()).collect(),
            projects: world
                .projects
                .by_id
                .values()
                .map(|own| {
                    (format!("{}/{}", login(world, own.owner), own.number), own.title.clone())
                })
                .collect(),
            faults: self.setup.faults.iter().map(|fault| fault.matches.to_string()).collect(),
            repos: world
                .repos
                .all()
                .map(|repo| (repo.full_name.clone(), outline_repo(world, repo)))
                .collect(),
        }
    }
}

fn login(world: &World, account: Id) -> String {
    world.account(account).login.clone()
}

fn roles<'a, R: Copy + Into<&'static str> + 'a>(
    world: &World,
    roles: impl IntoIterator<Item = (&'a Id, &'a R)>,
) -> ByName<&'static str> {
    roles.into_iter().map(|(user, role)| (login(world, *user), (*role).into())).collect()
}

fn describe_token(world: &World, token: &Token) -> String {
    let kind = match *token.grant {
        Grant::Classic { .. } => "classic",
        Grant::FineGrained { .. } => "fine-grained",
        _ => "installation",
    };
    format!("{}, {kind}", login(world, token.account))
}

fn outline_repo(world: &World, repo: &Repo) -> RepoOutline {
    let refs = |prefix: &str| {
        repo.refs_under(prefix).map(|(name, sha)| (name[prefix.len()..].to_owned(), sha)).collect()
    };
    let files = || {
        let objects = world.objects(repo.id).ok()?;
        objects.walk(objects.commit(repo.head()?).ok()?.tree).ok()
    };
    let files = files().into_iter().flatten().filter(|(_, entry)| entry.mode != Mode::Tree);
    RepoOutline {
        settings: repo.settings.clone(),
        collaborators: roles(world, &repo.collaborators),
        branches: refs("refs/heads/"),
        tags: refs("refs/tags/"),
        files: files.map(|(path, entry)| (path, entry.oid)).collect(),
        labels: repo
            .issues
            .labels
            .values()
            .map(|label| (label.name.clone(), label.color.clone()))
            .collect(),
        milestones: repo
            .issues
            .milestones
            .values()
            .map(|milestone| milestone.title.clone())
            .collect(),
        secrets: repo.actions.vault.secrets.iter().map(|(name, _)| name.clone()).collect(),
        variables: repo
            .actions
            .vault
            .variables
            .iter()
            .map(|(name, variable)| (name.clone(), variable.value.clone()))
            .collect(),
        issues: repo
            .issues
            .by_number
            .values()
            .map(|issue| (issue.number, outline_issue(world, repo, issue)))
            .collect(),
        discussions: repo
            .discussions
            .by_number
            .values()
            .map(|own| (own.number, outline_discussion(world, repo, own)))
            .collect(),
        alerts: outline_alerts(repo),
    }
}

fn outline_alerts(repo: &Repo) -> ByName<&'static str> {
    let alerts = &repo.alerts;
    let code = alerts.code.iter().filter_map(|(number, own)| {
        Some((format!("code_scanning/{number}"), own.state_of(own.main_instance(repo)?)))
    });
    let dependabot =
        alerts.dependabot.iter().map(|(number, own)| (format!("dependabot/{number}"), own.state()));
    let secrets = alerts
        .secrets
        .iter()
        .map(|(number, own)| (format!("secret_scanning/{number}"), own.state()));
    code.chain(dependabot).chain(secrets).collect()
}

fn outline_discussion(world: &World, repo: &Repo, own: &Discussion) -> IssueOutline {
    IssueOutline {
        title: own.title.clone(),
        state: if own.closed.is_some() { "closed" } else { "open" },
        author: login(world, own.post.author),
        body: own.post.body.clone(),
        labels: repo.discussion_labels(own).map(|label| label.name.clone()).collect(),
        assignees: Vec::new(),
        milestone: None,
        comments: repo.thread_of(own).map(|comment| said(world, &comment.post)).collect(),
        pull: None,
    }
}

fn said(world: &World, post: &Post) -> String {
    format!("{}: {}", login(world, post.author), post.body)
}

fn outline_issue(world: &World, repo: &Repo, issue: &Issue) -> IssueOutline {
    let pull = repo.pull(issue.number).ok();
    let milestone = issue.milestone.and_then(|number| repo.milestone(number).ok());
    IssueOutline {
        title: issue.title.clone(),
        state: match pull {
            Some(pull) if pull.merged.is_some() => "merged",
            _ if !issue.is_open() => "closed",
            Some(pull) if pull.draft => "draft",
            _ => "open",
        },
        author: login(world, issue.post.author),
        body: issue.post.body.clone(),
        labels: repo.labels_on(issue).map(|label| label.name.clone()).collect(),
        assignees: issue.assignees.iter().map(|user| login(world, *user)).collect(),
        milestone: milestone.map(|milestone| milestone.title.clone()),
        comments: repo.comments_on(issue).map(|comment| said(world, &comment.post)).collect(),
        pull: pull.map(|pull| outline_pull(world, repo, pull)),
    }
}

fn outline_pull(world: &World, repo: &Repo, pull: &Pull) -> PullOutline {
    let runs = repo.suites_on(pull.head.sha).flat_map(|suite| &suite.runs);
    let checks = runs.filter_map(|id| repo.checks.runs.get(id)).map(|run| {
        (run.name.clone(), run.progress.conclusion().map_or(run.progress.into(), Into::into))
    });
    let statuses = repo.checks.statuses.get(&pull.head.sha).into_iter().flatten();
    let reviews = pull
        .reviews
        .iter()
        .map(|review| (login(world, review.post.author), <&str>::from(review.state)));
    PullOutline {
        head: pull.head.branch.clone(),
        base: pull.base.branch.clone(),
        sha: pull.head.sha,
        checks: checks
            .chain(statuses.map(|status| (status.context.clone(), status.state.into())))
            .collect(),
        reviews: reviews.map(|(author, state)| format!("{author}: {state}")).collect(),
    }
}
