use super::leaves::{LeafMaker, Placement, Target};
use super::quarter::Lister;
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

/// The matches of `placements` with a quarter's classes: the cells on which the dense methods agree, and their weight.
fn count_every_way<C: Cell>(
    backend: Backend,
    placements: &[Placement],
    quarter: &Quarter,
    classes: &[LineSet],
) -> (Matrices<C>, u128) {
    let targets: Vec<_> = (0..6).map(|number| Target { leader: number / 3, class: number % 3 }).collect();
    let Tools { mut supply, mut matcher, .. } = Tools::new(backend);
    let watch = &mut Watch::default();
    let mut cells = [(); 3].map(|()| Matrices::<C>::new(2, 3, classes.len()));
    let mut weights = Weights::new(2, 3, classes.len(), 1);
    for leader in 0..2 {
        (0..).zip(weights.of_mut(leader)).for_each(|(at, weight)| *weight = weight_of(leader, at));
    }
    let mut weighed = 0;
    for method in [Method::Dense, Method::Packed, Method::Paired, Method::Sparse] {
        let mut leaves = Vec::new();
        LeafMaker { backend, n: N, method, targets: &targets }
            .add_leaves(placements.to_vec(), &mut leaves, watch)
            .unwrap();
        let mut on_batch = |probes: Probes| {
            for leaf in &leaves {
                match method {
                    Method::Sparse => weighed += matcher.weigh(leaf, &probes, classes.len(), &weights, watch),
                    _ => matcher.tally(leaf, &probes, classes.len(), &mut cells[method as usize]),
                }
            }
            Ok(())
        };
        supply.probes(method, quarter, classes, [], &mut on_batch).unwrap();
    }
    let [cells, others @ ..] = cells;
    assert!(others.iter().all(|other| other.slots().eq(cells.slots())), "{backend:?}");
    // Only the first cell has a weight at the ceiling.
    assert_eq!(matcher.has_overflowed, cells.of(0)[0] > C::default());
    (cells, weighed)
}

/// Large enough for their sums to pass 32 bits.
fn weight_of(leader: usize, place: usize) -> u16 {
    u16::MAX - (1000 * leader + place) as u16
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
        let mut expected = vec![[0_u64; 6]; classes.len()];
        for (expected, &class) in expected.iter_mut().zip(&classes) {
            let mut probes = Vec::new();
            plain_placements(&quarter, &quarter.rows, class, [0; 2], &mut probes);
            for Placement { diagonals: [falling, rising], class } in &placements {
                expected[usize::from(*class)] +=
                    probes.iter().filter(|probe| probe[0] & falling | probe[1] & rising == 0).count() as u64;
            }
        }
        assert!(expected.as_flattened().iter().any(|&matches| matches > 0), "{rows} rows");
        for backend in Backend::all() {
            let (cells, weighed) = count_every_way::<u16>(backend, &placements, &quarter, &classes);
            let (bytes, _) = count_every_way::<u8>(backend, &placements, &quarter, &classes);
            let mut expected_weight = 0;
            for (class, target) in (0..classes.len()).flat_map(|class| (0..6).map(move |target| (class, target))) {
                let matches = expected[class][target];
                let cell = cells.of(target / 3)[target % 3 * cells.stride() + class];
                assert_eq!(u64::from(cell), matches.min(u16::MAX.into()), "{rows} rows, {backend:?}");
                assert_eq!(u16::from(bytes.of(target / 3)[target % 3 * bytes.stride() + class]), cell.min(255));
                expected_weight +=
                    u128::from(matches) * u128::from(weight_of(target / 3, target % 3 * classes.len() + class));
            }
            assert_eq!(weighed, expected_weight, "{rows} rows, {backend:?}");
        }
    }
}

#[test]
fn sorted_probes_have_the_same_matches_with_leaves_that_skip_most_of_them() {
    let mut random = fastrand::Rng::with_seed(5);
    let (quarter, classes) = quarter(7, 60, &mut random);
    let mut probes = Vec::new();
    let mut class_of_probe = Vec::new();
    for (number, &class) in classes.iter().enumerate() {
        plain_placements(&quarter, &quarter.rows, class, [0; 2], &mut probes);
        class_of_probe.resize(probes.len(), number);
    }
    assert!(probes.len() > 2 * probes::SORTED_FROM, "{}", probes.len());
    // They all share some of the most central diagonals.
    let mut diagonals = || 0b11 << 12 | 1 << random.u32(6..21);
    let placements: Vec<_> = (0..40).map(|_| Placement { diagonals: [diagonals(), diagonals()], class: 0 }).collect();
    let mut expected = vec![0; classes.len()];
    for (probe, &class) in probes.iter().zip(&class_of_probe) {
        let matches =
            |placement: &&Placement| probe[0] & placement.diagonals[0] | probe[1] & placement.diagonals[1] == 0;
        expected[class] += placements.iter().filter(matches).count() as u16;
    }
    let weight =
        (0..).zip(&expected).map(|(class, &matches)| u128::from(matches) * u128::from(weight_of(0, class))).sum();
    assert!(weight > 0);
    for backend in Backend::all() {
        let (cells, weighed) = count_every_way::<u16>(backend, &placements, &quarter, &classes);
        assert_eq!((&cells.of(0)[..classes.len()], weighed), (&expected[..], weight), "{backend:?}");
    }
}

#[test]
fn no_counter_overflows_unseen_on_lists_that_all_match() {
    let mut random = fastrand::Rng::with_seed(4);
    // Tallies under and over 255, and cells under and over their ceiling.
    for (rows, placements) in [(4, 4), (6, 4), (6, 100), (7, 1301)] {
        let (quarter, classes) = quarter(rows, 1, &mut random);
        for backend in Backend::all() {
            let mut probes = 0;
            let mut count = |found: &quarter::Placements| {
                probes += Placement::each_of(found).count();
                Ok(())
            };
            Lister::new(backend).list(&quarter, &classes, 0, &mut count).unwrap();
            let matches = probes * placements;
            assert_eq!((4 * probes > 255, matches >= 65_535), (rows > 4, rows > 6));

            let (cells, weighed) =
                count_every_way::<u16>(backend, &vec![Placement::default(); placements], &quarter, &classes);
            let (bytes, _) =
                count_every_way::<u8>(backend, &vec![Placement::default(); placements], &quarter, &classes);
            let mut matcher = Matcher::new(backend);
            let greatest = matcher.check(cells.of(0), &mut Watch::default());
            assert_eq!((usize::from(greatest), matcher.has_overflowed), (matches.min(65_535), matches >= 32_768));
            matcher.check(bytes.of(0), &mut Watch::default());
            assert_eq!(matcher.has_overflowed, matches >= 255);
            assert_eq!(weighed, matches as u128 * u128::from(weight_of(0, 0)));
        }
    }
}
