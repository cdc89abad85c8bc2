use ghsim_core::{
    Id, Result, Tx, World,
    identity::Actor,
    pulls::{MergeMethod, MergeRequest, MergeState, NewReview, Pull, ReviewState},
    repos::{Repo, branch_ref},
};
use ghsim_git::{Commit, Oid};
use ghsim_world::Seed;
use jiff::Timestamp;

/// What [`said`] gives for a success.
pub(crate) const OK: &str = "ok";

/// Each is named after its standing in acme/app. `owner` is an admin of the organization.
const CAST: &str = "
now: 2026-10-07T12:00:00Z
users: [owner, admin, maintainer, writer, author, triager, reader, member, teammate, outsider]
orgs:
  acme:
    members: {owner: admin, member: member, teammate: member}
    teams: {core: [teammate]}
apps:
  bot: {permissions: {contents: write, pull_requests: write}, installed: [acme]}
  butler: {permissions: {administration: write, contents: write}, installed: [acme]}
tokens:
  bot: {app: bot}
  butler: {app: butler}
  job: {app: github-actions}
  no-workflow: {user: writer, scopes: [repo]}
  no-contents: {user: admin, permissions: {pull_requests: write}}
  no-pulls: {user: admin, permissions: {contents: write}}
";

const ROLES: &str = "{admin: admin, maintainer: maintain, writer: write, author: write, \
    triager: triage, reader: read, acme/core: write}";

/// A world with the repository acme/app, in which all turns are taken.
#[derive(Clone)]
pub(crate) struct Hub {
    pub(crate) world: World,
    pub(crate) repo: Id,
}

impl Hub {
    pub(crate) fn load(text: &str) -> Self {
        let world = Seed::from_bytes("world.yaml", text.as_bytes())
            .unwrap_or_else(|error| panic!("{}", error.render(false)))
            .world;
        Self { repo: world.repo_named("acme/app").unwrap().id, world }
    }

    /// The usual cast, and these further keys of acme/app.
    pub(crate) fn with(keys: &str) -> Self {
        let keys = keys.replace('\n', " ");
        Self::load(&format!("{CAST}repos: {{acme/app: {{collaborators: {ROLES}, {keys}}}}}"))
    }

    /// With pull request 1 by `author`, which has the further keys `pull`.
    pub(crate) fn with_pull(keys: &str, pull: &str) -> Self {
        Self::with(&format!("pulls: [{{title: Fix, author: author, {pull}}}], {keys}"))
    }

    /// A turn of the user or token of this name, or of `anonymous`.
    pub(crate) fn turn(&self, who: &str) -> Tx {
        match who {
            "anonymous" => self.turn_of(Actor::anonymous()),
            _ => self.turn_of(self.world.token_named(who).unwrap().1.actor()),
        }
    }

    pub(crate) fn turn_of(&self, actor: Actor) -> Tx {
        Tx::begin(&self.world, actor, Timestamp::UNIX_EPOCH)
    }

    /// Takes a turn, and keeps its changes unless it is refused.
    pub(crate) fn act<T>(
        &mut self,
        who: &str,
        act: impl FnOnce(&mut Tx, Id) -> Result<T>,
    ) -> Result<T> {
        let mut tx = self.turn(who);
        let result = act(&mut tx, self.repo)?;
        self.world = tx.commit().0;
        Ok(result)
    }

    pub(crate) fn id(&self, login: &str) -> Id {
        self.world.account_named(login).unwrap().id
    }

    pub(crate) fn app(&self) -> &Repo {
        self.world.repo(self.repo).unwrap()
    }

    pub(crate) fn pull(&self) -> &Pull {
        self.app().pull(1).unwrap()
    }

    pub(crate) fn tip(&self, branch: &str) -> Oid {
        self.app().branch(branch).unwrap()
    }

    pub(crate) fn commit(&self, oid: Oid) -> Commit {
        self.world.objects(self.repo).unwrap().commit(oid).unwrap()
    }

    pub(crate) fn merge_state(&self) -> MergeState {
        self.world.merge_state(self.app(), self.pull()).unwrap()
    }

    /// What a merge of pull request 1 would be told.
    pub(crate) fn try_merge(&self, who: &str, request: MergeRequest) -> String {
        said(self.turn(who).merge_pull(self.repo, 1, request))
    }

    pub(crate) fn approve(&mut self, who: &str) {
        let review = NewReview { state: ReviewState::Approved, ..NewReview::default() };
        self.act(who, |tx, repo| tx.add_review(repo, 1, review)).unwrap();
    }

    /// Commits one file to the branch.
    pub(crate) fn write(&mut self, who: &str, branch: &str, path: &str, text: &str) -> Result<Oid> {
        let (tip, files) = (self.tip(branch), vec![(path.into(), Some(text.to_owned().into()))]);
        self.act(who, |tx, repo| tx.commit_on_branch(repo, branch, tip, files, "Write".into()))
    }

    /// Merges `other` into the branch, as `git merge` and a push would.
    pub(crate) fn merge_branch(&mut self, branch: &str, other: &str) {
        let (ours, theirs) = (self.tip(branch), self.tip(other));
        let first = self.commit(ours);
        self.act("author", |tx, repo| {
            let objects = tx.objects_mut(repo)?;
            let tree = objects.merge(ours, theirs)?.tree().unwrap();
            let (parents, message) = (vec![ours, theirs], "Merge".into());
            let tip = objects.write_commit(&Commit { tree, parents, message, ..first });
            tx.update_ref(repo, &branch_ref(branch), Some(tip), false)
        })
        .unwrap();
    }
}

pub(crate) fn by(method: MergeMethod) -> MergeRequest {
    MergeRequest { method, ..MergeRequest::default() }
}

/// [`OK`], or the words of the refusal.
pub(crate) fn said<T>(result: Result<T>) -> String {
    result.map_or_else(|error| error.summary(), |_| OK.into())
}

/// The key `protection` with these settings for main.
pub(crate) fn classic(settings: &str) -> String {
    format!("protection: {{main: {{{settings}}}}}")
}

/// The key `rulesets` with these rules for main.
pub(crate) fn ruleset(rules: &str) -> String {
    format!("rulesets: [{{name: rules, rules: [{rules}]}}]")
}

/// How a refusal reads in which a ruleset has a part.
pub(crate) fn violation(reason: &str) -> String {
    format!("Repository rule violations found\n\n{reason}\n\n")
}

pub(crate) const NOT_AUTHORIZED: &str = "You're not authorized to push to this branch. Visit \
    https://docs.github.com/repositories/configuring-branches-and-merges-in-your-repository/\
    managing-protected-branches/about-protected-branches for more information.";
