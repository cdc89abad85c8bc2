use ghsim_git::{Oid, is_valid_ref_name};
use serde::Deserialize;

use super::{Release, ReleaseAction, ReleaseChange};
use crate::{
    Error, ErrorKind, Id, Result, Tx,
    discussions::NewDiscussion,
    identity::{Permission, Role},
    repos::{signed_at, tag_ref},
};

const MAX_BODY: usize = 125_000;

/// What to change. For a new release, what is left out has its default.
#[derive(Debug, Default)]
pub struct ReleaseEdit {
    pub tag: Option<String>,
    pub target: Option<String>,
    pub name: Option<String>,
    pub body: Option<String>,
    pub draft: Option<bool>,
    pub prerelease: Option<bool>,
    pub make_latest: Option<MakeLatest>,
    pub discussion_category: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MakeLatest {
    True,
    False,
    /// By date, then by version.
    Legacy,
}

impl Tx {
    pub fn create_release(&mut self, repo: Id, mut edit: ReleaseEdit) -> Result<Id> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let (stamp, target) =
            (self.stamp()?, self.world.repo(repo)?.settings.default_branch.clone());
        let blank = Release {
            id: stamp.id,
            author: stamp.by,
            created: stamp.at,
            target,
            ..Release::default()
        };
        let is_draft = *edit.draft.get_or_insert(false);
        self.revise(repo, blank, edit)?;
        if is_draft {
            self.emit_release(repo, stamp.id, ReleaseAction::Created)?;
        } else {
            self.in_consequence(stamp.by, |tx| {
                tx.emit_release(repo, stamp.id, ReleaseAction::Created)
            })?;
            self.announce(repo, stamp.id, ReleaseAction::Published, true)?;
        }
        Ok(stamp.id)
    }

    pub fn edit_release(&mut self, repo: Id, id: Id, edit: ReleaseEdit) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let latest = |tx: &Self| Some(tx.world.repo(repo).ok()?.releases.latest()?.id);
        let (before, was_latest) = (self.release(repo, id)?.clone(), latest(self));
        self.revise(repo, before.clone(), edit)?;
        let now = self.release(repo, id)?;
        let is_other_kind = before.prerelease != now.prerelease && !now.is_draft();
        match (before.is_draft(), now.is_draft()) {
            (true, false) => self.announce(repo, id, ReleaseAction::Published, true),
            (false, true) => self.announce(repo, id, ReleaseAction::Unpublished, false),
            _ if now.reads_as(&before) && latest(self) == was_latest => Ok(()),
            _ => self.announce(
                repo,
                id,
                ReleaseAction::Edited { before: before.into() },
                is_other_kind,
            ),
        }
    }

    /// Its tag stays.
    pub fn delete_release(&mut self, repo: Id, id: Id) -> Result<()> {
        self.require_write(repo, Permission::Contents, Role::Write)?;
        let release =
            self.repo_mut(repo)?.releases.by_id.remove(&id).ok_or_else(Error::not_found)?;
        self.emit(repo, ReleaseChange { release: release.into(), action: ReleaseAction::Deleted })
    }

    /// A release that loses its tag becomes a draft.
    pub(crate) fn untag_release(&mut self, repo: Id, tag: &str) -> Result<()> {
        let Some(&Release { id, .. }) = self.world.repo(repo)?.releases.tagged(tag) else {
            return Ok(());
        };
        self.release_mut(repo, id)?.published = None;
        self.in_consequence(self.me()?, |tx| tx.emit_release(repo, id, ReleaseAction::Unpublished))
    }

    /// Applies and checks the edit, makes the tag if it is due, and stores the release.
    fn revise(&mut self, repo: Id, before: Release, edit: ReleaseEdit) -> Result<()> {
        let is_draft = edit.draft.unwrap_or(before.is_draft());
        let mut release = Release {
            tag: edit.tag.unwrap_or_else(|| before.tag.clone()),
            target: edit
                .target
                .filter(|target| !target.is_empty())
                .unwrap_or_else(|| before.target.clone()),
            name: edit.name.or_else(|| before.name.clone()),
            body: edit.body.or_else(|| before.body.clone()),
            prerelease: edit.prerelease.unwrap_or(before.prerelease),
            published: (!is_draft).then(|| before.published.unwrap_or(self.now)),
            ..before.clone()
        };
        self.check_release(repo, &release, edit.make_latest)?;
        if let Some(category) = edit.discussion_category.filter(|name| !name.is_empty()) {
            self.discuss_release(repo, &mut release, &category)?;
        }
        let is_newly_tagged = !is_draft && (before.is_draft() || before.tag != release.tag);
        if is_newly_tagged {
            let tagged = self.ensure_tag(repo, &release)?;
            let objects = self.world.objects(repo)?;
            let tagger = objects.tag(tagged).ok().and_then(|tag| tag.tagger);
            let signature =
                tagger.or_else(|| Some(objects.commit(objects.peel(tagged)).ok()?.committer));
            release.created = signature
                .map_or(self.now, |signature| self.world.clock.read(signed_at(&signature)));
        }
        if !release.reads_as(&before) {
            release.updated = self.now;
        }
        // In a seed the order of the list says nothing.
        let by_default = (before.is_draft() && !self.is_seeding()).then_some(MakeLatest::True);
        let releases = &mut self.repo_mut(repo)?.releases;
        match edit.make_latest.or(by_default) {
            Some(MakeLatest::True) if release.can_be_latest() => releases.pinned = Some(release.id),
            Some(MakeLatest::False) => {
                releases.pinned =
                    releases.latest().map(|latest| latest.id).filter(|id| *id != release.id)
            }
            Some(MakeLatest::Legacy) => releases.pinned = None,
            _ => {}
        }
        releases.by_id.insert(release.id, release);
        Ok(())
    }

    /// A draft gets no discussion, and no release gets a second.
    fn discuss_release(&mut self, repo: Id, release: &mut Release, category: &str) -> Result<()> {
        let stored = self.world.repo(repo)?;
        let found = stored.category_named(category).filter(|_| stored.settings.has_discussions);
        let why = "Discussion could not be created. Make sure you passed a valid category name.";
        let category = found.ok_or_else(|| Error::new(ErrorKind::NotFound, why))?.id;
        if release.is_draft() || release.discussion.is_some() {
            return Ok(());
        }
        let text = |own: &Option<String>| own.clone().filter(|text| !text.trim().is_empty());
        let title = text(&release.name).unwrap_or_else(|| release.tag.clone());
        let body = text(&release.body).unwrap_or_else(|| title.clone());
        let body = body.chars().take(crate::posts::MAX_BODY).collect();
        let new = NewDiscussion { number: None, category, title, body };
        release.discussion = Some(self.start_discussion(repo, new)?);
        Ok(())
    }

    fn check_release(
        &self,
        repo: Id,
        release: &Release,
        make_latest: Option<MakeLatest>,
    ) -> Result<()> {
        let (stored, Release { tag, target, .. }) = (self.world.repo(repo)?, release);
        let custom = |field, message| Err(Error::field("Release", field, "custom").saying(message));
        if release.body.as_ref().is_some_and(|body| body.chars().count() > MAX_BODY) {
            return custom("body", "body is too long (maximum is 125000 characters)");
        }
        if make_latest == Some(MakeLatest::True) && release.prerelease {
            return Err(Error::custom("Release", "Latest release cannot be draft or prerelease."));
        }
        if stored.is_empty() && !release.is_draft() {
            return Err(Error::custom("Release", "Repository is empty."));
        }
        let is_well_formed = is_valid_ref_name(&tag_ref(tag)) && !tag.starts_with("refs/");
        if !(is_well_formed || (tag.is_empty() && release.is_draft())) {
            return custom("tag_name", "tag_name is not a valid tag");
        }
        if !release.is_draft()
            && stored.releases.tagged(tag).is_some_and(|other| other.id != release.id)
        {
            return Err(Error::field("Release", "tag_name", "already_exists"));
        }
        let needs_target = !stored.is_empty() && !stored.refs.contains_key(&tag_ref(tag));
        if needs_target && self.release_target(repo, target).is_none() {
            return Err(Error::field("Release", "target_commitish", "invalid"));
        }
        Ok(())
    }

    /// A branch or a full SHA: GitHub takes neither a tag nor a short SHA.
    fn release_target(&self, repo: Id, target: &str) -> Option<Oid> {
        let branch = self
            .world
            .repo(repo)
            .ok()?
            .branch(target.strip_prefix("refs/heads/").unwrap_or(target));
        branch.or(target.parse().ok().filter(|oid| {
            self.world.objects(repo).is_ok_and(|objects| objects.commit(*oid).is_ok())
        }))
    }

    fn ensure_tag(&mut self, repo: Id, release: &Release) -> Result<Oid> {
        let name = tag_ref(&release.tag);
        if let Some(tagged) = self.world.repo(repo)?.refs.get(&name) {
            return Ok(*tagged);
        }
        let target = self.release_target(repo, &release.target).ok_or_else(Error::not_found)?;
        self.check_ref_rules(repo, &self.plan_ref_update(repo, &name, Some(target))?)?;
        self.in_consequence(self.me()?, |tx| tx.update_ref(repo, &name, Some(target), false))?;
        Ok(target)
    }

    /// Emits what was asked for, and with `names_kind` whether it is now a release or a prerelease.
    fn announce(
        &mut self,
        repo: Id,
        id: Id,
        action: ReleaseAction,
        names_kind: bool,
    ) -> Result<()> {
        self.emit_release(repo, id, action)?;
        if !names_kind {
            return Ok(());
        }
        let kind = if self.release(repo, id)?.prerelease {
            ReleaseAction::Prereleased
        } else {
            ReleaseAction::Released
        };
        self.in_consequence(self.me()?, |tx| tx.emit_release(repo, id, kind))
    }
}
