mod accounts;
mod apps;
mod orgs;

pub(crate) use self::{accounts::*, apps::*, orgs::*};
