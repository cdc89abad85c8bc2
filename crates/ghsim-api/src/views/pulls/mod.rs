mod protection;
mod pull;
mod reviews;
mod rulesets;
mod timeline;

pub(crate) use self::{protection::*, pull::*, reviews::*, rulesets::*, timeline::*};
