use std::collections::HashMap;

use super::index::{Class, Indexer, Leaf, Limits};
use super::layer::{BLACK, EVEN, Method, ODD, WHITE};
use super::lines::Lines;
use super::matrix::{Matrix, SPAN};
use super::positions::Positions;
use super::probes::Probes;
use super::product::{Pair, Weighted};
use super::quarter::Placement;
use super::*;
use crate::count::plan::WHOLE;
use crate::count::published;
use crate::count::watch::Watch;
use crate::{Cancel, Error};

fn worths(plan: &JoinPlan, backend: Backend, units: impl Iterator<Item = u64>) -> Vec<u128> {
    let (mut worker, cancel) = (plan.worker(backend), Cancel::new());
    units.map(|unit| worker.evaluate(unit, &mut Watch::new(&cancel)).unwrap()).collect()
}

#[test]
fn every_level_gives_each_unit_the_same_worth_and_the_published_total() {
    for n in MIN_N..=16 {
        let plan = JoinPlan::new(n);
        let all: Vec<_> = Backend::all().into_iter().map(|backend| worths(&plan, backend, 0..plan.units())).collect();
        assert_eq!(all[0].iter().sum::<u128>(), WHOLE * published::solutions(n).unwrap(), "n = {n}");
        assert!(all.iter().all(|worths| *worths == all[0]), "n = {n}");
    }
}

#[test]
fn a_units_worth_does_not_depend_on_the_method_or_on_what_came_before() {
    for n in 9..=14 {
        let (plan, backend) = (JoinPlan::new(n), Backend::all()[0]);
        let expected = worths(&plan, backend, 0..plan.units());
        let mut order: Vec<u64> = (0..plan.units()).collect();
        fastrand::Rng::with_seed(n as u64).shuffle(&mut order);
        for is_sparse in [false, true] {
            let mut plan = JoinPlan::new(n);
            plan.layers.iter_mut().for_each(|layer| layer.is_sparse = is_sparse && layer.imbalance > 0);
            let shuffled = worths(&plan, backend, order.iter().copied());
            assert!(order.iter().zip(shuffled).all(|(&unit, worth)| worth == expected[unit as usize]), "n = {n}");
        }
    }
}

#[test]
fn a_worker_that_was_cancelled_mid_unit_is_still_right() {
    let (plan, backend) = (JoinPlan::new(15), Backend::all()[0]);
    let (mut worker, cancel) = (plan.worker(backend), Cancel::new());
    let stop_once_started = |_| cancel.cancel();
    assert_eq!(worker.evaluate(0, &mut Watch::new(&cancel).ticking(&stop_once_started)), Err(Error::Cancelled));
    assert_eq!(worker.evaluate(0, &mut Watch::new(&Cancel::new())), Ok(worths(&plan, backend, 0..1)[0]));
}

/// One colour's solutions on given rows, by their set of columns, from a plain search.
struct ColourSearch {
    n: usize,
    colour: usize,
    rows: Vec<usize>,
    cells: HashMap<u64, u128>,
}

impl ColourSearch {
    fn place(&mut self, depth: usize, columns: u64, falling: u64, rising: u64) {
        let Some(&row) = self.rows.get(depth) else { return *self.cells.entry(columns).or_default() += 1 };
        let squares = 0x5555_5555_5555_5555 << ((row + self.colour) % 2) & ((1 << self.n) - 1);
        for column in bits::ones(squares & !(columns | falling >> (self.n - row) | rising >> row)) {
            self.place(
                depth + 1,
                columns | 1 << column,
                falling | 1 << (column + self.n - row),
                rising | 1 << (column + row),
            );
        }
    }
}

/// The twelfths of a pair of row sets, from a plain search of each colour.
fn plain_worth(layer: &Layer, leader: usize, odd_rows: usize) -> u128 {
    let n = layer.n;
    let lines =
        |parity, rank| Lines { n, parity }.members(layer.set(parity, rank)).map(|line| 1_u64 << line).sum::<u64>();
    let (black_rows, all) = (lines(EVEN, leader) | lines(ODD, odd_rows), (1 << n) - 1);
    let [black, white] = [(BLACK, black_rows), (WHITE, all ^ black_rows)].map(|(colour, rows)| {
        let mut search = ColourSearch { n, colour, rows: bits::ones(rows).collect(), cells: HashMap::new() };
        search.rows.sort_by_key(|row| row.abs_diff(n / 2));
        search.place(0, 0, 0, 0);
        search.cells
    });
    let mut total = 0;
    for odd in 0..layer.reach(leader)[ODD] {
        let ties = [odd_rows, odd].iter().filter(|rank| layer.odd_ties(leader).contains(rank)).count();
        for (even, weight) in layer.weights(leader, ties).into_iter().enumerate() {
            let columns = lines(EVEN, even) | lines(ODD, odd);
            total += u128::from(weight) * black.get(&columns).unwrap_or(&0) * white.get(&(all ^ columns)).unwrap_or(&0);
        }
    }
    total * layer.weight_unit()
}

/// Compares the join with a plain search on a seeded pair of a layer, and returns its worth.
fn check_sampled_pair(n: usize, number: usize, backends: &[Backend]) -> u128 {
    let (layers, mut random) = (Layer::all(n), fastrand::Rng::with_seed((n * 10 + number) as u64));
    let leaders: Vec<_> = layers[number].leaders().collect();
    let mut tiles = Tiles::empty(1);
    tiles.add_band(number, &layers[number], &[leaders[random.usize(leaders.len() / 2..leaders.len())]]);
    let plan = JoinPlan::of_tiles(tiles, layers);
    // The even units have the roomiest odd sets, where a lopsided layer is not empty.
    let unit = 2 * random.u64(..plan.units().div_ceil(2).min(8));
    let expected =
        plain_worth(&plan.layers[number], plan.tiles.bands[0].leaders[0], plan.tiles.odd_sets(unit).next().unwrap());
    for &backend in backends {
        assert_eq!(worths(&plan, backend, unit..unit + 1), [expected], "n = {n}, layer {number}, {backend:?}");
    }
    expected
}

#[test]
fn every_level_equals_a_plain_search_on_sampled_pairs_of_large_boards() {
    for (n, layer) in [(19, 0), (20, 1), (21, 1), (21, 2), (22, 1)] {
        assert!(check_sampled_pair(n, layer, &Backend::all()) > 0);
    }
}

#[test]
fn sampled_pairs_of_23_and_24_equal_a_plain_search() {
    for (n, layer) in [(23, 0), (23, 1), (23, 2), (24, 0), (24, 1)] {
        assert!(check_sampled_pair(n, layer, &Backend::all()[..1]) > 0);
    }
}

#[test]
#[ignore = "takes half an hour: cargo test --release -- --ignored"]
fn sampled_pairs_of_every_layer_up_to_the_limit_equal_a_plain_search() {
    for n in 23..=MAX_N {
        let worths = (0..Layer::all(n).len()).map(|layer| check_sampled_pair(n, layer, &Backend::all()[..1]));
        let worths: Vec<_> = worths.collect();
        println!("n = {n}: {worths:?}");
        assert!(worths[..3].iter().all(|&worth| worth > 0));
    }
}

/// Leaves and probes that all match each other, of class 0, and so many that every narrow counter overflows.
fn everything_matches(
    backend: Backend,
    layer: &Layer,
    method: Method,
    [indexed, probes]: [usize; 2],
) -> (Vec<Leaf>, Probes) {
    let (classes, mut leaves) = ([Class { target: 0, limits: Limits { crowding: 0, reach: [1; 2] } }], Vec::new());
    let indexer = Indexer { backend, n: layer.n, method, classes: &classes };
    indexer.add_leaves(&vec![Placement::default(); indexed], &mut leaves, &Watch::new(&Cancel::new())).unwrap();
    (leaves, Probes::new(backend, method, &layer.quarter(BLACK, ODD, 0), &vec![Placement::default(); probes], 1))
}

#[test]
fn no_counter_overflows_on_lists_that_all_match() {
    let (layer, mut positions) = (&Layer::all(12)[1], Positions::new());
    let leader = layer.leaders().last().unwrap();
    let (pair, weight) =
        (Pair::new(layer, leader, 0).unwrap(), u128::from(layer.weights(leader, 0)[0]) * layer.weight_unit());
    // Tallies just under and over 255, cells just under and over 128, and cells and sums far beyond 16 and 32 bits.
    for (sizes, backend) in [[4, 63], [4, 64], [127, 1], [128, 1], [1301, 2503]]
        .into_iter()
        .flat_map(|sizes| Backend::all().into_iter().map(move |backend| (sizes, backend)))
    {
        let (cell, positions) = ((sizes[0] * sizes[1]) as u128, &mut positions);
        let mut matrices = [Matrix::default(), Matrix::default()];
        let (leaves, probes) = everything_matches(backend, layer, Method::Dense, sizes);
        for matrix in &mut matrices {
            matrix.reset(SPAN, SPAN);
            for leaf in &leaves {
                backend.run(dense::Tally {
                    leaf,
                    probes: &probes,
                    classes: 1,
                    scratch: &mut dense::Scratch::new(),
                    positions,
                    matrix,
                });
            }
            assert_eq!(u128::from(matrix.cell(0, 0)), cell);
        }
        assert_eq!(pair.twelfths(backend, &matrices, [0, 0]), weight * cell * cell);

        let mut weighted = Weighted::default();
        weighted.reset(SPAN * SPAN);
        pair.weigh(backend, WHITE, &matrices[WHITE], 0, &mut weighted);
        let (leaves, probes) = everything_matches(backend, layer, Method::Sparse, sizes);
        let scratch = &mut sparse::Scratch::new();
        let sums = leaves.iter().map(|leaf| {
            weighted.sum(|weights| {
                backend
                    .run(sparse::Weigh { leaf, probes: &probes, classes: 1, scratch, positions, weights, stride: SPAN })
                    .weight
            })
        });
        assert_eq!(sums.sum::<u128>() * layer.weight_unit(), weight * cell * cell);
    }
}

#[test]
fn every_size_up_to_the_limit_has_a_plan_that_fits_its_stated_memory() {
    for n in MIN_N..=MAX_N {
        let plan = JoinPlan::new(n);
        assert!(plan.memory(1) < 2 << 30, "n = {n} needs {} MiB", plan.memory(1) >> 20);
        assert!(
            plan.tiles.bands.iter().all(|band| band.leaders.len() * band.side(EVEN).max(band.side(ODD)) <= 1 << 16)
        );
    }
}
