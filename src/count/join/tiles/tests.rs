use super::*;
use crate::count::join::joiner::Joiner;
use crate::count::join::lines::LineSet;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::matching::{MAX_LEADERS, Method, Part};
use crate::count::join::plain;
use crate::count::join::tests::{corner_blocked, counted_by, random_board, worths};
use crate::count::join::{JoinPlan, MAX_N, NEWEST, VERSIONS, check_board};
use crate::count::plan::{Plan, Worker};
use crate::count::problem::Problem;
use crate::count::watch::Watch;
use crate::simd::Backend;

/// The plan of one band, in which each unit is one odd row set.
fn plan_of_band(order: Order, leaders: &[usize]) -> JoinPlan {
    let (n, mut bands) = (order.layer.n, Bands::empty(1));
    bands.add_band(0, &order, leaders, 1.0);
    JoinPlan { tiles: Tiles::of_bands(bands, vec![order]), ..JoinPlan::new(n, &VERSIONS[0], &[], &[]) }
}

/// Compares a band's unit with the plain `solutions` of each pair of row sets and pair of column sets. Returns its worth.
fn check_unit(plan: &JoinPlan, unit: u64, mut solutions: impl FnMut([LineSet; 2], [LineSet; 2]) -> u128) -> u128 {
    let (order, bands) = (&plan.tiles.orders[0], &plan.tiles.bands);
    let odd_rows = bands.odd_sets(unit).next().unwrap();
    let mut expected = 0;
    for &leader in bands.all[0].leaders.iter().filter(|&&leader| odd_rows < order.reach(leader).odd_rows) {
        let [row_ties, column_ties] = order.odd_ties(leader);
        for odd in 0..order.reach(leader).columns[Odd] {
            let ties = usize::from(row_ties.contains(&odd_rows)) + usize::from(column_ties.contains(&odd));
            for (even, twelfths) in order.twelfths(leader, ties).into_iter().enumerate() {
                let [rows, columns] = order.sets([leader, odd_rows], [even, odd]);
                expected += u128::from(twelfths) * solutions(rows, columns);
            }
        }
    }
    for backend in Backend::all() {
        assert_eq!(worths(plan, backend, unit..unit + 1), [expected], "{:?}, {backend:?}", order.layer);
    }
    expected
}

/// Checks a seeded pair of row sets of each of these boards' layers, with all its columns.
fn check_sampled_pairs(layers: &[(usize, usize)]) {
    for &(n, number) in layers {
        let layer = Layer::all(n)[number];
        let order = Order::new(layer, None).unwrap();
        let mut random = fastrand::Rng::with_seed((n * 10 + number) as u64);
        let leaders: Vec<_> = order.leaders().collect();
        let plan = plan_of_band(order, &[leaders[random.usize(leaders.len() / 2..leaders.len())]]);
        // The even units have the roomiest odd sets, where a lopsided layer is not empty.
        let unit = 2 * random.u64(..plan.units().div_ceil(2).min(8));
        assert!(check_unit(&plan, unit, plain::solutions_by_rows(layer)) > 0, "{layer:?}");
    }
}

#[test]
fn every_level_equals_a_plain_search_on_sampled_pairs_of_large_boards() {
    check_sampled_pairs(&[(19, 0), (20, 1), (21, 1), (21, 2), (22, 1)]);
}

/// These are apart from the others because they are too slow for an emulator.
#[test]
fn sampled_pairs_of_23_and_24_equal_a_plain_search() {
    check_sampled_pairs(&[(23, 0), (23, 1), (24, 0)]);
}

/// Checks two leaders with a block whose sets are so many eighths of the way through the reach.
fn check_block(order: &Order, eighths: usize, side: usize) -> u128 {
    let layer = order.layer;
    // In the most lopsided layers, the plain search takes up to a second for one cell.
    let side = if layer.imbalance > 10 { 3 } else { side };
    let ranks = order.greatest_reach().columns.map(|sets| sets * eighths / 8..sets.min(sets * eighths / 8 + side));
    let Some(block) = order.block(ranks) else { return 0 };
    let leaders: Vec<_> = block.leaders().take(side + 1).collect();
    if leaders.is_empty() {
        return 0;
    }
    let plan = plan_of_band(block, &leaders[leaders.len().saturating_sub(2)..]);
    check_unit(&plan, 0, |rows, columns| plain::solutions(layer, rows, columns))
}

/// Checks blocks of each layer that is not empty, until one holds a solution. Returns those worths.
fn check_blocks(n: usize, side: usize) -> Vec<u128> {
    let check = |order: Order| (0..5).rev().map(|eighths| check_block(&order, eighths, side)).find(|&worth| worth > 0);
    let orders = Layer::all(n).into_iter().filter_map(|layer| Order::new(layer, None));
    orders.map(|order| check(order).unwrap_or(0)).collect()
}

/// A balanced layer is not counted by the sparse method, but its cells are the largest that there are.
#[test]
fn a_tile_whose_light_cells_overflow_the_weights_is_done_again_exactly() {
    let layer = counted_by(Layer::all(29)[0], (true, Method::Sparse));
    let order = Order::new(layer, None).unwrap();
    let block = order.block(order.greatest_reach().columns.map(|sets| sets * 3 / 4..sets * 3 / 4 + 4)).unwrap();
    let leader = block.leaders().nth(400).unwrap();
    let plan = plan_of_band(block, &[leader]);
    let mut joiner = Joiner::<u16>::new(&plan, Backend::all()[0]);
    let watch = &mut Watch::default();
    let overflows =
        |&unit: &u64| joiner.attempt(unit, [Part::ALL; 2], watch) == Ok(None) && joiner.evaluate(unit, watch) != Ok(0);
    let unit = (0..plan.units()).find(overflows).unwrap();
    assert!(check_unit(&plan, unit, |rows, columns| plain::solutions(layer, rows, columns)) > 0);
}

#[test]
fn blocks_of_every_layer_of_23_and_24_equal_a_plain_search() {
    for n in [23, 24] {
        assert!(check_blocks(n, 12)[..3].iter().all(|&worth| worth > 0));
    }
}

#[test]
#[ignore = "takes a few minutes: cargo test --release -- --ignored"]
fn blocks_of_every_layer_up_to_the_limit_equal_a_plain_search() {
    for n in (25..=MAX_N).rev() {
        let worths = check_blocks(n, 10);
        println!("n = {n}: {worths:?}");
        assert!(worths[..3].iter().all(|&worth| worth > 0));
    }
}

#[test]
fn every_band_fits_the_numbers_that_name_its_leaders_and_classes() {
    for (version, n) in VERSIONS.iter().flat_map(|version| (2..=MAX_N).map(move |n| (version, n))) {
        for problem in [Problem::empty(n), corner_blocked(n)].iter().filter(|it| check_board(it, version).is_ok()) {
            let tiles = JoinPlan::of_problem(problem, version).tiles;
            for band in &tiles.bands.all {
                let classes = band.reach.columns[Even].max(band.reach.columns[Odd]);
                assert!(band.leaders.len() <= MAX_LEADERS && classes <= 4096, "n = {n}");
                assert!(band.leaders.len() * classes <= 1 << u16::BITS, "n = {n}");
            }
            // A quarter checks its own size.
            for (order, colour) in tiles.orders.iter().flat_map(|order| Colour::BOTH.map(|colour| (order, colour))) {
                Parity::BOTH.into_iter().for_each(|parity| drop(order.quarter(colour, parity, 0)));
            }
        }
    }
}

#[test]
fn blocks_of_columns_give_the_same_total() {
    let mut random = fastrand::Rng::with_seed(13);
    for n in 4..=14 {
        let problem = random_board(n, 1, 0.1, &mut random);
        for partial in [None, Some(Partial::each_way(problem)[n % 4])] {
            let layers = if partial.is_some() { Layer::without_symmetry(n) } else { Layer::all(n) };
            let [whole, in_blocks] = [[usize::MAX; 2], [random.usize(1..9), random.usize(1..9)]].map(|most| {
                let orders = layers.iter().filter_map(|&layer| Order::new(layer, partial));
                let orders: Vec<_> = orders.flat_map(|order| order.into_blocks(most)).collect();
                let tiles = Tiles::of_bands(Bands::new(n, &NEWEST.tiles, &orders), orders);
                let plan = JoinPlan { tiles, ..JoinPlan::new(n, &NEWEST, &[], &[]) };
                worths(&plan, Backend::all()[0], 0..plan.units()).iter().sum::<u128>()
            });
            assert!(whole > 0 && whole == in_blocks, "n = {n}");
        }
    }
}
