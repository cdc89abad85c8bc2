mod repository;

pub(crate) use self::repository::*;
