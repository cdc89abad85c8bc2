//! `effects`, `allow` and `ordered`.

use ghsim_yaml::Place;
use indexmap::IndexMap;

use super::words::{effect_line, effect_name, is_http, listed, refused, with_calls};
use crate::{
    Expect, Problem, ProblemKind, SeenEffect, Window,
    matcher::{Mismatch, Reading, explain},
    pairing::{Slot, can_pair_in_order, pair},
    problem::counted,
    scenario::{Counted, EffectRecord},
};

type Entry = Counted<EffectRecord>;

pub(super) fn grade(expect: &Expect, window: &Window) -> Vec<Problem> {
    let Some(list) = expect.effects.as_ref().or(expect.allow.as_ref()) else { return vec![] };
    let mut grading = Grading::new(expect, window);
    let mut problems = grading.near_misses();
    problems.extend(grading.surpluses());
    problems.extend(grading.strays(&list.place));
    problems.extend(grading.gaps());
    if problems.is_empty() && *expect.ordered {
        problems.extend(grading.disorder(&expect.ordered.place));
    }
    problems
}

struct Grading<'a> {
    window: &'a Window,
    /// Those of `effects`, then those of `allow`.
    entries: Vec<&'a Entry>,
    expected: usize,
    slots: Vec<Slot>,
    /// For each effect, whether it needs an entry.
    required: Vec<bool>,
    /// For each effect, its entry. An effect gets one too once a problem has told of it.
    owners: Vec<Option<usize>>,
}

impl<'a> Grading<'a> {
    fn new(expect: &'a Expect, window: &'a Window) -> Self {
        let expected = expect.effects.as_ref().map_or(0, |effects| effects.len());
        let lists = expect.effects.iter().chain(&expect.allow);
        let entries: Vec<&Entry> = lists.flat_map(|list| list.iter()).collect();
        let slots = entries.iter().enumerate().map(|(index, entry)| {
            let usual = if index < expected { (1, 1) } else { (0, usize::MAX) };
            let (min, max) =
                entry.count.as_ref().and_then(|count| count.as_range()).unwrap_or(usual);
            let accepts = window.effects.iter().map(|effect| entry.pattern.matches(&effect.fields));
            Slot { min, max, accepts: accepts.collect() }
        });
        let mut slots: Vec<Slot> = slots.collect();

        // `count: 0` forbids even what is derived or allowed, or it could never fail.
        let is_forbidden =
            |item: usize| slots.iter().any(|slot| slot.max == 0 && slot.accepts[item]);
        let forbidden: Vec<bool> = (0..window.effects.len()).map(is_forbidden).collect();
        for slot in slots[expected..].iter_mut().filter(|slot| slot.max > 0) {
            slot.accepts.iter_mut().zip(&forbidden).for_each(|(accepts, no)| *accepts &= !no);
        }
        let required = window.effects.iter().zip(forbidden);
        let required: Vec<_> = required.map(|(effect, no)| no || !effect.is_derived()).collect();
        Self { window, entries, expected, owners: pair(&slots, &required), slots, required }
    }

    fn held(&self, entry: usize) -> Vec<&'a SeenEffect> {
        let effects = self.window.effects.iter().zip(&self.owners);
        effects.filter(|(_, owner)| **owner == Some(entry)).map(|(effect, _)| effect).collect()
    }

    fn is_short(&self, entry: usize) -> bool {
        self.held(entry).len() < self.slots[entry].min
    }

    fn is_stray(&self, item: usize) -> bool {
        self.required[item] && self.owners[item].is_none()
    }

    /// An entry that lacks an effect, and an effect of its event that lacks an entry, are most
    /// likely one mistake. The closest two are told of together.
    fn near_misses(&mut self) -> Vec<Problem> {
        let mut candidates = Vec::new();
        for index in (0..self.expected).filter(|&index| self.is_short(index)) {
            let entry: &'a Entry = self.entries[index];
            for (item, effect) in self.window.effects.iter().enumerate() {
                let is_free = self.owners[item].is_none_or(|owner| owner >= self.expected);
                let mismatches = entry.pattern.mismatches(&effect.fields, Reading::Usual);
                let is_close = |miss: &Mismatch| !miss.path.is_empty() && miss.path != "event";
                if is_free && !mismatches.is_empty() && mismatches.iter().all(is_close) {
                    candidates.push((index, item, mismatches));
                }
            }
        }
        candidates.sort_by_cached_key(|(_, item, mismatches)| {
            let beyond_goldens = mismatches.iter().filter(|miss| miss.update().is_none()).count();
            (beyond_goldens, !self.is_stray(*item), mismatches.len())
        });

        let mut problems = Vec::new();
        for (index, item, mismatches) in candidates {
            if self.is_short(index) && self.owners[item].is_none_or(|owner| owner >= self.expected)
            {
                problems.push(self.near_miss(item, &mismatches));
                self.owners[item] = Some(index);
            }
        }
        problems
    }

    fn near_miss(&self, item: usize, mismatches: &[Mismatch]) -> Problem {
        let effect = &self.window.effects[item];
        let kind =
            if self.is_stray(item) { ProblemKind::UnexpectedEffect } else { ProblemKind::Unmet };
        let mut fields: Vec<_> = mismatches.iter().map(|miss| format!("`{}`", miss.path)).collect();
        fields.dedup();
        let message = format!(
            "{} differs from the expected effect in {}",
            effect_name(effect),
            fields.join(" and ")
        );
        self.telling(explain(Problem::new(kind, message), mismatches), &[effect])
    }

    /// Effects that an entry matches, beyond its count.
    fn surpluses(&mut self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for index in 0..self.entries.len() {
            let is_extra = |&item: &usize| self.is_stray(item) && self.slots[index].accepts[item];
            let extra: Vec<_> = (0..self.owners.len()).filter(is_extra).collect();
            let Some(&first) = extra.first() else { continue };
            extra.iter().for_each(|&item| self.owners[item] = Some(index));

            let (entry, effects) = (self.entries[index], self.held(index));
            let name = effect_name(&self.window.effects[first]);
            let message = match self.slots[index].max {
                0 => format!("{name} must not happen, and did"),
                _ => {
                    let wanted = entry.wanted().unwrap_or_else(|| "1".to_owned());
                    let are_alike = effects.iter().all(|effect| effect_name(effect) == name);
                    let name = if are_alike { &name } else { self.window.effects[first].event() };
                    format!("{name} happened {}, expected {wanted}", counted(effects.len(), "time"))
                }
            };
            let place = entry.count.as_ref().map_or(entry.place(), |count| count.place());
            let problem = Problem::new(ProblemKind::UnexpectedEffect, message).at(place);
            problems.push(self.telling(problem, &effects));
        }
        problems
    }

    fn strays(&self, list: &Place) -> Vec<Problem> {
        let mut by_event: IndexMap<&str, Vec<&SeenEffect>> = IndexMap::new();
        for item in (0..self.owners.len()).filter(|&item| self.is_stray(item)) {
            let effect = &self.window.effects[item];
            by_event.entry(effect.event()).or_default().push(effect);
        }
        let problems = by_event.into_iter().map(|(event, effects)| {
            let (message, number) = match effects.as_slice() {
                [only] => (
                    format!("unexpected effect: {}", effect_name(only)),
                    only.fields["number"].as_u64(),
                ),
                _ => (format!("{} unexpected effects: {event}", effects.len()), None),
            };
            let number = number.map(|number| format!(", number: {number}")).unwrap_or_default();
            let problem = Problem::new(ProblemKind::UnexpectedEffect, message).at(list);
            self.telling(problem, &effects).help(format!(
                "if that is right, add {{event: {event}{number}}} to `effects` or `allow`"
            ))
        });
        problems.collect()
    }

    fn gaps(&self) -> Vec<Problem> {
        let short = (0..self.expected).filter(|&index| self.is_short(index));
        let problems = short.map(|index| {
            let (entry, held) = (self.entries[index], self.held(index).len());
            let message = match entry.wanted().filter(|_| held > 0) {
                Some(wanted) => format!(
                    "{} happened {}, expected {wanted}",
                    entry.written(),
                    counted(held, "time")
                ),
                None => format!("missing effect: {}", entry.written()),
            };
            let happened = match (self.window.effects.len(), self.window.calls.iter().any(is_http))
            {
                (0, false) => "nothing: the subject made no request".to_owned(),
                (0, true) => "nothing: the subject's requests changed nothing".to_owned(),
                _ => listed(self.window.effects.iter().map(effect_line)),
            };
            let is_shared = held == 0 && self.slots[index].accepts.contains(&true);
            Problem::new(ProblemKind::Unmet, message)
                .at(entry.place())
                .detail("happened", happened)
                .detail("refused", refused(&self.window.calls))
                .help(if is_shared {
                    "an effect pairs with one entry, and another entry has it"
                } else {
                    ""
                })
        });
        problems.collect()
    }

    fn disorder(&self, place: &Place) -> Option<Problem> {
        let (ordered, anywhere) = self.slots.split_at(self.expected);
        if can_pair_in_order(ordered, anywhere, &self.required) {
            return None;
        }
        let wanted = self.entries[..self.expected].iter().enumerate();
        let happened =
            self.window.effects.iter().zip(&self.owners).filter_map(|(effect, owner)| {
                let entry = owner.filter(|&owner| owner < self.expected)?;
                Some(format!("{}. {}", entry + 1, effect_line(effect)))
            });
        let problem = Problem::new(ProblemKind::Unmet, "the effects happened in another order")
            .at(place)
            .detail(
                "expected",
                listed(wanted.map(|(at, entry)| format!("{}. {}", at + 1, entry.written()))),
            )
            .detail("happened", listed(happened));
        Some(problem)
    }

    fn telling(&self, problem: Problem, effects: &[&SeenEffect]) -> Problem {
        let calls: Vec<_> =
            effects.iter().filter_map(|effect| self.window.call(effect.call)).collect();
        let problem =
            problem.detail("happened", listed(effects.iter().map(|effect| effect_line(effect))));
        with_calls(problem, self.window, &calls)
    }
}
