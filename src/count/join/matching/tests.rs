use super::leaves::{LeafMaker, Placement, Target};
use super::*;
use crate::count::join::lines::{LineSet, Lines, Parity};

const N: usize = crate::count::join::MAX_N;

/// A quarter of the largest board on so many odd rows, and some seeded classes of it.
fn quarter(rows: usize, classes: usize, random: &mut fastrand::Rng) -> (Quarter, Vec<LineSet>) {
    let [even, odd] = Parity::BOTH.map(|parity| Lines { n: N, parity });
    let rows_set = random.choice(odd.sets_of(rows).collect::<Vec<_>>()).unwrap();
    (Quarter::new(odd, rows_set, even), random.choose_multiple(even.sets_of(rows), classes))
}

/// Each placement of a class, as its falling and rising diagonals, by a plain search.
fn plain_placements(quarter: &Quarter, rows: &[usize], columns: LineSet, held: [u32; 2], found: &mut Vec<[u32; 2]>) {
    let Some((&row, rest)) = rows.split_first() else { return found.push(held) };
    for column in quarter.columns.members(columns) {
        let own = [1 << ((column + N - 1 - row) / 2), 1 << ((column + row) / 2)];
        if held[0] & own[0] == 0 && held[1] & own[1] == 0 {
            plain_placements(quarter, rest, columns ^ 1 << (column / 2), [held[0] | own[0], held[1] | own[1]], found);
        }
    }
}

/// For each class of the probes, its matches with the placements of each target. Each leader has three targets.
type Matches = Vec<[u64; 6]>;

/// Compares each method with a plain search, at every level and in both widths of cell.
fn check(placements: &[Placement], quarter: &Quarter, classes: &[LineSet]) -> Matches {
    let mut expected = vec![[0; 6]; classes.len()];
    for (expected, &class) in expected.iter_mut().zip(classes) {
        let mut probes = Vec::new();
        plain_placements(quarter, &quarter.rows, class, [0; 2], &mut probes);
        for Placement { diagonals: [falling, rising], class } in placements {
            expected[usize::from(*class)] +=
                probes.iter().filter(|probe| probe[0] & falling | probe[1] & rising == 0).count() as u64;
        }
    }
    assert!(expected.as_flattened().iter().any(|&matches| matches > 0));
    for backend in Backend::all() {
        check_level::<u8>(backend, placements, quarter, classes, &expected);
        check_level::<u16>(backend, placements, quarter, classes, &expected);
    }
    expected
}

fn check_level<C: Cell>(backend: Backend, pool: &[Placement], quarter: &Quarter, classes: &[LineSet], plain: &Matches) {
    let targets: Vec<_> = (0..6).map(|number| Target { leader: number / 3, class: number % 3 }).collect();
    let mut weights = Weights::new(2, 3, classes.len(), 1);
    let (mut expected, mut expected_weight) = (Matrices::<C>::new(2, 3, classes.len()), 0);
    for (class, target) in (0..classes.len()).flat_map(|class| (0..6).map(move |target| (class, target))) {
        // They are large enough for their sums to pass 32 bits. Only the first is at the ceiling.
        let weight = u16::MAX - (100 * target + class) as u16;
        weights.of_mut(target / 3)[target % 3 * classes.len() + class] = weight;
        expected_weight += u128::from(plain[class][target]) * u128::from(weight);
        let cell = expected.starts.of_row(targets[target]) as usize + class;
        expected.cells_mut()[cell] = C::try_from(plain[class][target]).unwrap_or(C::CEILING);
    }
    let Tools { mut supply, mut matcher, .. } = Tools::new(backend);
    let watch = &mut Watch::default();
    for method in [Method::Dense, Method::Packed, Method::Paired, Method::Sparse] {
        let (mut leaves, mut cells, mut weighed) = (Vec::new(), Matrices::<C>::new(2, 3, classes.len()), 0);
        LeafMaker { backend, n: N, method, targets: &targets }.add_leaves(pool.to_vec(), &mut leaves, watch).unwrap();
        let mut on_batch = |probes: Probes| {
            for leaf in &leaves {
                match method {
                    Method::Sparse => weighed += matcher.weigh(leaf, &probes, classes.len(), &weights, watch),
                    _ => matcher.tally(leaf, &probes, classes.len(), &mut cells),
                }
            }
            Ok(())
        };
        supply.probes(method, quarter, classes, [], &mut on_batch).unwrap();
        let overflows = if method == Method::Sparse {
            assert_eq!(weighed, expected_weight, "{backend:?}");
            plain[0][0] > 0
        } else {
            assert!(cells.slots().eq(expected.slots()), "{backend:?}, {method:?}");
            let greatest = matcher.check(cells.of(0), watch);
            assert_eq!(Some(greatest), cells.of(0).iter().map(|&cell| cell.into()).max());
            greatest >= if size_of::<C>() == 1 { 255 } else { 32_768 }
        };
        assert_eq!(std::mem::take(&mut matcher.has_overflowed), overflows, "{backend:?}, {method:?}");
    }
}

#[test]
fn every_level_counts_the_plain_matches_with_every_number_of_tables() {
    let mut random = fastrand::Rng::with_seed(3);
    for rows in 0..=12 {
        // The classes pass one span where they are small. A large class is thousands of probes by itself.
        let (quarter, classes) = quarter(rows, if rows < 6 { 65 } else { 1 }, &mut random);
        // The more diagonals a probe holds, the fewer a placement can hold and still match it.
        let mut diagonals = || (0..3 - rows / 5).fold(0, |held, _| held | 1 << random.u32(6..21));
        let len = [511, 512, 513][rows % 3];
        let placements: Vec<_> =
            (0..len).map(|at| Placement { diagonals: [diagonals(), diagonals()], class: at % 6 }).collect();
        check(&placements, &quarter, &classes);
    }
}

#[test]
fn sorted_probes_have_the_same_matches_with_leaves_that_skip_most_of_them() {
    let mut random = fastrand::Rng::with_seed(5);
    let (quarter, classes) = quarter(7, 60, &mut random);
    let mut probes = Vec::new();
    classes.iter().for_each(|&class| plain_placements(&quarter, &quarter.rows, class, [0; 2], &mut probes));
    assert!(probes.len() > 2 * probes::SORTED_FROM, "{}", probes.len());
    // They all share some of the most central diagonals.
    let mut diagonals = || 0b11 << 12 | 1 << random.u32(6..21);
    let placements: Vec<_> = (0..40).map(|_| Placement { diagonals: [diagonals(), diagonals()], class: 0 }).collect();
    check(&placements, &quarter, &classes);
}

#[test]
fn no_counter_overflows_unseen_on_lists_that_all_match() {
    let mut random = fastrand::Rng::with_seed(4);
    // Tallies under and over 255, and cells under and over their ceiling.
    for (rows, placements) in [(4, 4), (6, 4), (6, 100), (7, 1301)] {
        let (quarter, classes) = quarter(rows, 1, &mut random);
        let matches = check(&vec![Placement::default(); placements], &quarter, &classes)[0][0];
        assert_eq!((4 * matches / placements as u64 > 255, matches >= 65_535), (rows > 4, rows > 6));
    }
}
