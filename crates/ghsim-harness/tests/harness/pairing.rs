use ghsim_harness::pairing::{Slot, can_pair_in_order, pair};

type Owners = Vec<Option<usize>>;

fn random_case(random: &mut fastrand::Rng, expected: usize) -> (Vec<Slot>, Vec<bool>) {
    let items = random.usize(0..=5);
    let slots = (0..expected + random.usize(0..=1)).map(|index| {
        let min = if index < expected { random.usize(0..=2) } else { 0 };
        let max = if random.u8(..4) == 0 { usize::MAX } else { min + random.usize(0..=1) };
        Slot { min, max, accepts: (0..items).map(|_| random.u8(..10) < 7).collect() }
    });
    (slots.collect(), (0..items).map(|_| random.u8(..10) < 7).collect())
}

fn all_assignments(slots: &[Slot], items: usize) -> Vec<Owners> {
    (0..items).fold(vec![vec![]], |partial, item| {
        let accepting = (0..slots.len()).filter(|&slot| slots[slot].accepts[item]);
        let owners: Owners = accepting.map(Some).chain([None]).collect();
        partial
            .iter()
            .flat_map(|start| owners.iter().map(move |&owner| [&start[..], &[owner]].concat()))
            .collect()
    })
}

fn is_whole(slots: &[Slot], required: &[bool], owners: &Owners) -> bool {
    let load = |slot| owners.iter().filter(|&&owner| owner == Some(slot)).count();
    slots.iter().enumerate().all(|(index, slot)| (slot.min..=slot.max).contains(&load(index)))
        && owners.iter().zip(required).all(|(owner, required)| owner.is_some() || !required)
}

#[test]
fn a_whole_pairing_is_found_exactly_when_trying_all_finds_one() {
    let (mut random, mut whole) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..1500 {
        let (slots, required) = random_case(&mut random, round % 4);
        let owners = pair(&slots, &required);
        let all = all_assignments(&slots, required.len());
        let exists = all.iter().any(|owners| is_whole(&slots, &required, owners));
        assert!(all.contains(&owners), "an entry took what it does not match: {slots:?}");
        assert_eq!(is_whole(&slots, &required, &owners), exists, "{slots:?} {required:?}");
        whole += usize::from(exists);
    }
    assert!((300..1200).contains(&whole), "the cases are one-sided: {whole}");
}

#[test]
fn an_order_is_accepted_exactly_when_trying_all_finds_one() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..1500 {
        let expected = round % 4;
        let (slots, required) = random_case(&mut random, expected);
        let exists = all_assignments(&slots, required.len()).iter().any(|owners| {
            is_whole(&slots, &required, owners)
                && owners.iter().flatten().filter(|&&slot| slot < expected).is_sorted()
        });
        let found = can_pair_in_order(&slots[..expected], &slots[expected..], &required);
        assert_eq!(found, exists, "{slots:?} {required:?}");
    }
}
