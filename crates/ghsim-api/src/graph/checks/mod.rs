use super::Area;

pub(super) const AREA: Area = Area::EMPTY;
