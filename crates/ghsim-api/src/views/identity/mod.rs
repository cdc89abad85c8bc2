mod accounts;

pub(crate) use self::accounts::*;
