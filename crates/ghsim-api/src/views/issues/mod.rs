mod events;
mod fields;
mod issue;
mod labels;
mod milestones;
mod reactions;
mod suggestions;

pub(crate) use self::{
    events::*, fields::*, issue::*, labels::*, milestones::*, reactions::*, suggestions::*,
};
