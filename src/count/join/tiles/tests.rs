use super::*;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::matching::MAX_LEADERS;
use crate::count::join::tests::{PlainCells, mask, worths};
use crate::count::join::{JoinPlan, MAX_N, NEWEST_PLAN};
use crate::simd::Backend;

/// The twelfths of a pair of row sets, from a plain search of each colour.
fn plain_worth(order: &Order, leader: usize, odd_rows: usize) -> u128 {
    let plain = PlainCells::new(order.layer, [order.set(Even, leader), order.set(Odd, odd_rows)]);
    let mut total = 0;
    for odd in 0..order.reach(leader)[Odd] {
        let ties = [odd_rows, odd].iter().filter(|rank| order.odd_ties(leader).contains(rank)).count();
        for (even, twelfths) in order.twelfths(leader, ties).into_iter().enumerate() {
            total +=
                u128::from(twelfths) * plain.solutions(mask(order.layer, [order.set(Even, even), order.set(Odd, odd)]));
        }
    }
    total
}

/// Compares a seeded pair of a layer with a plain search, and returns its worth. `None` if the layer is empty.
fn check_sampled_pair(n: usize, number: usize, backends: &[Backend]) -> Option<u128> {
    let order = Order::new(Layer::all(n)[number])?;
    let mut random = fastrand::Rng::with_seed((n * 10 + number) as u64);
    let leaders: Vec<_> = order.leaders().collect();
    let leader = leaders[random.usize(leaders.len() / 2..leaders.len())];
    let mut bands = Bands::empty(1);
    bands.add_band(0, &order, &[leader]);
    // The even units have the roomiest odd sets, where a lopsided layer is not empty.
    let unit = 2 * random.u64(..bands.units().div_ceil(2).min(8));
    let expected = plain_worth(&order, leader, bands.odd_sets(unit).next().unwrap());
    let plan = JoinPlan { tiles: Tiles::of_bands(bands, vec![order]), ..JoinPlan::new(n, 1, &[], &[]) };
    for &backend in backends {
        assert_eq!(worths(&plan, backend, unit..unit + 1), [expected], "n = {n}, layer {number}, {backend:?}");
    }
    Some(expected)
}

#[test]
fn every_level_equals_a_plain_search_on_sampled_pairs_of_large_boards() {
    for (n, layer) in [(19, 0), (20, 1), (21, 1), (21, 2), (22, 1)] {
        assert!(check_sampled_pair(n, layer, &Backend::all()) > Some(0));
    }
}

#[test]
fn sampled_pairs_of_23_and_24_equal_a_plain_search() {
    for (n, layer) in [(23, 0), (23, 1), (23, 2), (24, 0), (24, 1)] {
        assert!(check_sampled_pair(n, layer, &Backend::all()[..1]) > Some(0));
    }
}

#[test]
#[ignore = "takes half an hour: cargo test --release -- --ignored"]
fn sampled_pairs_of_every_layer_up_to_the_limit_equal_a_plain_search() {
    for n in 23..=MAX_N {
        let worths = (0..Layer::all(n).len()).filter_map(|layer| check_sampled_pair(n, layer, &Backend::all()[..1]));
        let worths: Vec<_> = worths.collect();
        println!("n = {n}: {worths:?}");
        assert!(worths[..3].iter().all(|&worth| worth > 0));
    }
}

#[test]
fn every_band_fits_the_numbers_that_name_its_leaders_and_classes() {
    for (version, n) in (1..=NEWEST_PLAN).flat_map(|version| (2..=MAX_N).map(move |n| (version, n))) {
        for band in &Tiles::new(n, version, &Layer::all(n)).bands.all {
            assert!(band.leaders.len() <= MAX_LEADERS, "n = {n}, plan {version}");
            assert!(band.leaders.len() * band.reach[Even].max(band.reach[Odd]) <= 1 << u16::BITS, "n = {n}");
        }
    }
}
