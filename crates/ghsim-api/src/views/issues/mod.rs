mod labels;

pub(crate) use self::labels::*;
