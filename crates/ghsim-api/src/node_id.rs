//! Global ids in GitHub's form: a type's prefix, then a MessagePack array of ids in base64.

use std::{fmt, str::FromStr};

use base64::{
    Engine,
    display::Base64Display,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use ghsim_core::{
    Id,
    identity::{Account, AccountKind},
    projects::{FieldKind, Project, ProjectField},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
pub(crate) enum Kind {
    #[strum(serialize = "PSH")]
    Activity,
    #[strum(serialize = "A")]
    App,
    #[strum(serialize = "B")]
    Blob,
    #[strum(serialize = "BOT")]
    Bot,
    #[strum(serialize = "BPR")]
    BranchProtectionRule,
    #[strum(serialize = "CR")]
    CheckRun,
    #[strum(serialize = "CS")]
    CheckSuite,
    #[strum(serialize = "COC")]
    CodeOfConduct,
    #[strum(serialize = "C")]
    Commit,
    #[strum(serialize = "CC")]
    CommitComment,
    #[strum(serialize = "COMP")]
    Comparison,
    #[strum(serialize = "DK")]
    DeployKey,
    #[strum(serialize = "DE")]
    Deployment,
    #[strum(serialize = "DES")]
    DeploymentStatus,
    #[strum(serialize = "D")]
    Discussion,
    #[strum(serialize = "DIC")]
    DiscussionCategory,
    #[strum(serialize = "DC")]
    DiscussionComment,
    #[strum(serialize = "DP")]
    DiscussionPoll,
    #[strum(serialize = "DPO")]
    DiscussionPollOption,
    #[strum(serialize = "DI")]
    DraftIssue,
    #[strum(serialize = "EN")]
    Environment,
    #[strum(serialize = "GA")]
    Gate,
    #[strum(serialize = "G")]
    Gist,
    #[strum(serialize = "I")]
    Issue,
    #[strum(serialize = "IC")]
    IssueComment,
    #[strum(serialize = "IF")]
    IssueField,
    #[strum(serialize = "IFSSO")]
    IssueFieldOption,
    #[strum(serialize = "IFV")]
    IssueFieldValue,
    #[strum(serialize = "IS")]
    IssueSuggestion,
    #[strum(serialize = "IT")]
    IssueType,
    #[strum(serialize = "LA")]
    Label,
    #[strum(serialize = "LAN")]
    Language,
    #[strum(serialize = "L")]
    License,
    #[strum(serialize = "LB")]
    LinkedBranch,
    #[strum(serialize = "MQ")]
    MergeQueue,
    #[strum(serialize = "MQE")]
    MergeQueueEntry,
    #[strum(serialize = "MI")]
    Milestone,
    #[strum(serialize = "O")]
    Organization,
    #[strum(serialize = "PIN")]
    Pin,
    #[strum(serialize = "PVT")]
    Project,
    #[strum(serialize = "PVTF")]
    ProjectField,
    #[strum(serialize = "PVTI")]
    ProjectItem,
    #[strum(serialize = "PVTIF")]
    ProjectIterationField,
    #[strum(serialize = "PVTMSF")]
    ProjectMultiSelectField,
    #[strum(serialize = "PVTSSF")]
    ProjectSingleSelectField,
    #[strum(serialize = "PVTFV")]
    ProjectValue,
    #[strum(serialize = "PR")]
    PullRequest,
    #[strum(serialize = "PURC")]
    PullRequestCommit,
    #[strum(serialize = "PRR")]
    PullRequestReview,
    #[strum(serialize = "PRRC")]
    PullRequestReviewComment,
    #[strum(serialize = "PRRT")]
    PullRequestReviewThread,
    #[strum(serialize = "REA")]
    Reaction,
    #[strum(serialize = "REF")]
    Ref,
    #[strum(serialize = "RE")]
    Release,
    #[strum(serialize = "RA")]
    ReleaseAsset,
    #[strum(serialize = "R")]
    Repository,
    #[strum(serialize = "RI")]
    RepositoryInvitation,
    #[strum(serialize = "RRU")]
    RepositoryRule,
    #[strum(serialize = "RRS")]
    RepositoryRuleset,
    #[strum(serialize = "RRBA")]
    RepositoryRulesetBypassActor,
    #[strum(serialize = "RT")]
    RepositoryTopic,
    #[strum(serialize = "RR")]
    ReviewRequest,
    #[strum(serialize = "GSA")]
    SecurityAdvisory,
    #[strum(serialize = "STA")]
    Status,
    #[strum(serialize = "SCR")]
    StatusCheckRollup,
    #[strum(serialize = "SC")]
    StatusContext,
    #[strum(serialize = "TA")]
    Tag,
    #[strum(serialize = "T")]
    Team,
    #[strum(serialize = "TE")]
    TimelineEvent,
    #[strum(serialize = "TO")]
    Topic,
    #[strum(serialize = "TREE")]
    Tree,
    #[strum(serialize = "U")]
    User,
    #[strum(serialize = "UCE")]
    UserContentEdit,
    #[strum(serialize = "RVA")]
    VulnerabilityAlert,
    #[strum(serialize = "W")]
    Workflow,
    #[strum(serialize = "WFR")]
    WorkflowRun,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeId {
    pub kind: Kind,
    /// The repository or organization in which it lives.
    pub within: Option<Id>,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Id(Id),
    /// A SHA or a ref's name.
    Name(String),
}

const ARRAY: u8 = 0x90;
const U32: u8 = 0xce;
const U64: u8 = 0xcf;
const TEXT: u8 = 0xda;

impl Kind {
    pub(crate) fn id(self, id: Id) -> NodeId {
        NodeId { kind: self, within: None, key: Key::Id(id) }
    }

    pub(crate) fn id_in(self, within: Id, id: Id) -> NodeId {
        NodeId { kind: self, within: Some(within), key: Key::Id(id) }
    }

    pub(crate) fn named(self, name: impl ToString) -> NodeId {
        NodeId { kind: self, within: None, key: Key::Name(name.to_string()) }
    }

    pub(crate) fn name_in(self, within: Id, name: impl ToString) -> NodeId {
        NodeId { kind: self, within: Some(within), key: Key::Name(name.to_string()) }
    }
}

impl NodeId {
    pub(crate) fn of_account(account: &Account) -> Self {
        let kind = match account.kind {
            AccountKind::User => Kind::User,
            AccountKind::Organization => Kind::Organization,
            AccountKind::Bot => Kind::Bot,
        };
        kind.id(account.id)
    }

    pub(crate) fn of_project_field(project: &Project, field: &ProjectField) -> Self {
        let kind = match field.kind {
            FieldKind::SingleSelect => Kind::ProjectSingleSelectField,
            FieldKind::MultiSelect => Kind::ProjectMultiSelectField,
            FieldKind::Iteration => Kind::ProjectIterationField,
            _ => Kind::ProjectField,
        };
        kind.id_in(project.id, field.id)
    }

    pub(crate) fn of_object(repo: Id, kind: ghsim_git::Kind, oid: ghsim_git::Oid) -> Self {
        let kind = match kind {
            ghsim_git::Kind::Commit => Kind::Commit,
            ghsim_git::Kind::Tree => Kind::Tree,
            ghsim_git::Kind::Blob => Kind::Blob,
            ghsim_git::Kind::Tag => Kind::Tag,
        };
        kind.name_in(repo, oid)
    }

    pub(crate) fn id(&self) -> Option<Id> {
        match self.key {
            Key::Id(id) => Some(id),
            Key::Name(_) => None,
        }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        match &self.key {
            Key::Id(_) => None,
            Key::Name(name) => Some(name),
        }
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::with_capacity(24);
        bytes.extend([ARRAY + 2 + u8::from(self.within.is_some()), 0]);
        for id in self.within.into_iter().chain(self.id()) {
            match u32::try_from(id) {
                Ok(id) => bytes.extend([U32].into_iter().chain(id.to_be_bytes())),
                Err(_) => bytes.extend([U64].into_iter().chain(id.to_be_bytes())),
            }
        }
        if let Some(name) = self.name() {
            bytes.extend(
                [TEXT].into_iter().chain((name.len() as u16).to_be_bytes()).chain(name.bytes()),
            );
        }
        write!(f, "{}_{}", self.kind, Base64Display::new(&bytes, &BASE64_URL_SAFE_NO_PAD))
    }
}

impl FromStr for NodeId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (prefix, packed) = text.split_once('_').ok_or(())?;
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(drop)?;
        let (within, key) = match take_key(bytes.get(2..).ok_or(())?).ok_or(())? {
            (key, []) => (None, key),
            (Key::Id(within), rest) => (Some(within), take_key(rest).ok_or(())?.0),
            _ => return Err(()),
        };
        Ok(Self { kind: prefix.parse().map_err(drop)?, within, key })
    }
}

/// The old form of a global id, which GitHub has kept where no GraphQL type stands behind it.
pub(crate) fn legacy(type_name: &str, id: Id) -> String {
    BASE64_STANDARD.encode(format!("0{}:{type_name}{id}", type_name.len()))
}

fn take_key(bytes: &[u8]) -> Option<(Key, &[u8])> {
    match bytes.split_first()? {
        (&U32, rest) => rest
            .split_first_chunk()
            .map(|(id, rest)| (Key::Id(u32::from_be_bytes(*id).into()), rest)),
        (&U64, rest) => {
            rest.split_first_chunk().map(|(id, rest)| (Key::Id(u64::from_be_bytes(*id)), rest))
        }
        (&TEXT, rest) => Some((Key::Name(str::from_utf8(rest.get(2..)?).ok()?.into()), &[])),
        _ => None,
    }
}
