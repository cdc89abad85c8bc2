use std::collections::BTreeMap;

use crate::shape::{Fields, Shape};
use crate::tree::{Kind, Tree};

/// What a `permissions` key grants, for every scope by its name in a workflow, such as `pull-requests`.
/// A scope that the key leaves out has [`Access::None`], and `metadata` can always be read.
pub type Permissions = BTreeMap<&'static str, Access>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

const ANY: Shape = Shape::OneOf(&["none", "read", "write"]);
const READ: Shape = Shape::OneOf(&["none", "read"]);
const WRITE: Shape = Shape::OneOf(&["none", "write"]);

const SCOPES: Fields = &[
    ("actions", ANY),
    ("artifact-metadata", ANY),
    ("attestations", ANY),
    ("checks", ANY),
    ("code-quality", ANY),
    ("contents", ANY),
    ("copilot-requests", WRITE),
    ("deployments", ANY),
    ("discussions", ANY),
    ("drives", ANY),
    ("id-token", WRITE),
    ("issues", ANY),
    ("models", READ),
    ("packages", ANY),
    ("pages", ANY),
    ("pull-requests", ANY),
    ("repository-projects", ANY),
    ("security-events", ANY),
    ("statuses", ANY),
    ("vulnerability-alerts", READ),
];

pub(crate) const SHAPE: Shape = Shape::Pick(|tree| match tree.kind {
    Kind::Map(_) => &Shape::Record(SCOPES, &[]),
    _ => &Shape::OneOf(&["read-all", "write-all"]),
});

/// What a job without `permissions` gets. Even where that may write, it never has `id-token`.
pub fn default_permissions(may_write: bool) -> Permissions {
    let mut granted = Permissions::from([
        ("contents", Access::Read),
        ("packages", Access::Read),
        ("metadata", Access::Read),
    ]);
    let has_levels = |shape: &Shape| matches!(shape, Shape::OneOf(levels) if levels.len() > 2);
    let writable = SCOPES.iter().filter(|(_, shape)| may_write && has_levels(shape));
    granted.extend(writable.map(|(scope, _)| (*scope, Access::Write)));
    granted
}

pub(crate) fn read(tree: &Tree) -> Permissions {
    let scopes = SCOPES.iter().map(|(scope, levels)| {
        let has = |level| matches!(levels, Shape::OneOf(levels) if levels.contains(&level));
        let access = match tree.get(scope).unwrap_or(tree).text() {
            "write" | "write-all" if has("write") => Access::Write,
            "read" | "read-all" | "write-all" if has("read") => Access::Read,
            _ => Access::None,
        };
        (*scope, access)
    });
    scopes.chain([("metadata", Access::Read)]).collect()
}
