use crate::{
    rest::{Call, Reply},
    views,
};

pub(super) fn get(call: &mut Call) -> Reply {
    let repo = call.repo()?;
    call.ok(|out| views::full_repository(out, repo))
}
