//! Pairs the entries of a closed list with what happened.
//!
//! Taking the first entry that fits would be wrong: a loose entry can use up the only item that a
//! strict one accepts. So this is a bipartite matching, by augmenting paths.

use std::collections::HashSet;

/// An entry of `effects` or `allow`.
#[derive(Clone, Debug)]
pub struct Slot {
    pub min: usize,
    pub max: usize,
    /// For each item, whether this entry matches it.
    pub accepts: Vec<bool>,
}

/// For each item, the slot that takes it.
///
/// If any pairing gives each slot its minimum and each `required` item a slot, this one does.
/// Otherwise it leaves as few gaps as possible.
pub fn pair(slots: &[Slot], required: &[bool]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { slots, required, owners: vec![None; required.len()] };
    for (index, slot) in slots.iter().enumerate() {
        for _ in 0..slot.min {
            if !pairing.fill(index, &mut vec![false; slots.len()]) {
                break;
            }
        }
    }
    // Placing an item never lowers the load of a slot, so the minimums stay met.
    for item in (0..required.len()).filter(|&item| required[item]) {
        if pairing.owners[item].is_none() {
            pairing.place(item, &mut vec![false; slots.len()]);
        }
    }
    pairing.owners
}

struct Pairing<'a> {
    slots: &'a [Slot],
    required: &'a [bool],
    owners: Vec<Option<usize>>,
}

impl Pairing<'_> {
    /// Gives `slot` one more item, from another slot if that can find a substitute.
    fn fill(&mut self, slot: usize, visited: &mut [bool]) -> bool {
        visited[slot] = true;
        let accepted: Vec<usize> =
            (0..self.owners.len()).filter(|&item| self.slots[slot].accepts[item]).collect();
        let free = accepted.iter().filter(|&&item| self.owners[item].is_none());
        let found = free.min_by_key(|&&item| !self.required[item]).copied().or_else(|| {
            accepted.iter().copied().find(|&item| {
                self.owners[item].is_some_and(|owner| !visited[owner] && self.fill(owner, visited))
            })
        });
        found.inspect(|&item| self.owners[item] = Some(slot)).is_some()
    }

    /// Finds `item` a slot, moving or dropping one of the slot's items if it is full.
    fn place(&mut self, item: usize, visited: &mut [bool]) -> bool {
        let accepting: Vec<usize> =
            (0..self.slots.len()).filter(|&slot| self.slots[slot].accepts[item]).collect();
        let roomy = |&slot: &usize| !visited[slot] && self.held(slot).len() < self.slots[slot].max;
        let found = accepting.iter().copied().find(roomy).or_else(|| {
            accepting.iter().copied().find(|&slot| {
                !std::mem::replace(&mut visited[slot], true) && self.make_room(slot, visited)
            })
        });
        found.inspect(|&slot| self.owners[item] = Some(slot)).is_some()
    }

    fn make_room(&mut self, slot: usize, visited: &mut [bool]) -> bool {
        let held = self.held(slot);
        match held.iter().find(|&&item| !self.required[item]) {
            Some(&optional) => self.owners[optional].take().is_some(),
            None => held.into_iter().any(|item| self.place(item, visited)),
        }
    }

    fn held(&self, slot: usize) -> Vec<usize> {
        (0..self.owners.len()).filter(|&item| self.owners[item] == Some(slot)).collect()
    }
}

/// Whether there is a whole pairing in which the items of the `ordered` slots come in the order of
/// those slots. The `anywhere` slots, which have no minimum, take items in between.
pub fn can_pair_in_order(ordered: &[Slot], anywhere: &[Slot], required: &[bool]) -> bool {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Progress {
        slot: usize,
        taken: usize,
        taken_anywhere: Vec<usize>,
    }
    // Counting on past a bound that cannot be reached would only multiply the states.
    let one_more = |slot: &Slot, taken: usize| {
        if slot.max >= required.len() { (taken + 1).min(slot.min) } else { taken + 1 }
    };
    let move_on = |states: &mut HashSet<Progress>| {
        for (index, slot) in ordered.iter().enumerate() {
            let done = states.iter().filter(|state| state.slot == index && state.taken >= slot.min);
            let moved: Vec<_> =
                done.map(|state| Progress { slot: index + 1, taken: 0, ..state.clone() }).collect();
            states.extend(moved);
        }
    };

    let start = Progress { slot: 0, taken: 0, taken_anywhere: vec![0; anywhere.len()] };
    let mut states = HashSet::from([start]);
    move_on(&mut states);
    for (item, &is_required) in required.iter().enumerate() {
        let has_room = |slot: &Slot, taken| slot.accepts[item] && taken < slot.max;
        let mut next = HashSet::new();
        for state in states {
            if let Some(slot) = ordered.get(state.slot).filter(|slot| has_room(slot, state.taken)) {
                next.insert(Progress { taken: one_more(slot, state.taken), ..state.clone() });
            }
            if !is_required {
                next.insert(state);
                continue;
            }
            for (index, slot) in anywhere.iter().enumerate() {
                if has_room(slot, state.taken_anywhere[index]) {
                    let mut state = state.clone();
                    state.taken_anywhere[index] = one_more(slot, state.taken_anywhere[index]);
                    next.insert(state);
                }
            }
        }
        states = next;
        move_on(&mut states);
    }
    states.iter().any(|state| state.slot == ordered.len())
}
