mod events;
mod issue;
mod labels;
mod milestones;
mod reactions;

pub(crate) use self::{events::*, issue::*, labels::*, milestones::*, reactions::*};
