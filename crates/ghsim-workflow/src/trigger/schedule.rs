use croner::Cron;
use croner::parser::CronParser;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::tree::Tree;
use crate::{Error, Result, Workflow};

/// GitHub runs a schedule no more often than this.
const SHORTEST_INTERVAL: SignedDuration = SignedDuration::from_mins(5);

/// A time at which a schedule starts its workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due<'a> {
    pub at: Timestamp,
    /// As it is written, for `github.event.schedule`.
    pub cron: &'a str,
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    text: String,
    cron: Cron,
    zone: TimeZone,
}

impl Schedule {
    pub(super) fn read(entry: &Tree) -> Result<Self> {
        let written = entry.get("cron").unwrap_or(entry);
        let text = written.text().to_owned();
        let cron = CronParser::builder()
            .sloppy_ranges(true)
            .build()
            .parse(&text)
            .ok()
            .filter(|_| is_posix(&text));
        let cron = cron.ok_or_else(|| {
            Error::new(format!("invalid `cron` attribute \"{text}\"")).at(written.at)
        })?;
        let zone = match entry.get("timezone") {
            Some(name) => TimeZone::get(name.text()).map_err(|_| {
                Error::new(format!("invalid `timezone` attribute \"{}\"", name.text())).at(name.at)
            })?,
            None => TimeZone::UTC,
        };
        Ok(Self { text, cron, zone })
    }

    fn times_after(&self, after: Timestamp) -> impl Iterator<Item = Due<'_>> {
        let next = |from: Timestamp, inclusive| {
            let time = self
                .cron
                .find_next_occurrence(&from.to_zoned_datetime(self.zone.clone()), inclusive)
                .ok()?;
            Some(Due { at: time.timestamp(), cron: &self.text })
        };
        let whole_second = Timestamp::from_second(after.as_second()).unwrap_or(after);
        std::iter::successors(next(whole_second, false), move |due| {
            next(due.at.checked_add(SHORTEST_INTERVAL).ok()?, true)
        })
    }
}

/// The parser also knows seconds, `@daily`, `L`, `W`, `#` and `?`, which GitHub refuses.
fn is_posix(text: &str) -> bool {
    const NAMES: &str =
        "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC SUN MON TUE WED THU FRI SAT";
    let is_value = |part: &str| {
        part == "*"
            || part.parse::<u8>().is_ok()
            || NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(part))
    };
    text.split_whitespace().count() == 5
        && text.split_whitespace().flat_map(|field| field.split([',', '-', '/'])).all(is_value)
}

impl Workflow {
    /// Each time that a schedule falls due after `after` and no later than `until`, earliest first.
    /// It is lazy, since a long span can hold very many.
    pub fn due_between(&self, after: Timestamp, until: Timestamp) -> impl Iterator<Item = Due<'_>> {
        let mut schedules: Vec<_> = self
            .triggers
            .schedules
            .iter()
            .map(|schedule| schedule.times_after(after).peekable())
            .collect();
        let earliest = move || {
            let (_, index) = schedules
                .iter_mut()
                .enumerate()
                .filter_map(|(index, times)| Some((times.peek()?.at, index)))
                .min()?;
            schedules[index].next()
        };
        std::iter::from_fn(earliest).take_while(move |due| due.at <= until)
    }
}
