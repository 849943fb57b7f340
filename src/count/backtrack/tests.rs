use std::collections::HashMap;

use super::*;
use crate::count::plan::WHOLE;
use crate::count::{published, reference};
use crate::{Cancel, Simd};

fn worths(plan: &BacktrackPlan, backend: Backend) -> Vec<u128> {
    let (mut worker, cancel) = (plan.worker(backend), Cancel::new());
    (0..plan.units()).map(|unit| worker.evaluate(unit, &mut Watch::new(&cancel)).unwrap()).collect()
}

fn assert_every_search_counts(problem: &Problem, expected: u128) {
    let classic = worths(&BacktrackPlan::new(problem).one_board_at_a_time(), Backend::all()[0]);
    assert_eq!(classic.iter().sum::<u128>(), expected * WHOLE, "{problem:?}");
    for backend in Backend::all() {
        assert_eq!(worths(&BacktrackPlan::new(problem), backend), classic, "{backend:?} on {problem:?}");
    }
}

#[test]
fn every_level_counts_empty_boards() {
    for n in 0..=12 {
        assert_every_search_counts(&Problem::empty(n), published::solutions(n).unwrap());
    }
}

#[test]
fn every_level_equals_the_reference_on_random_row_masks() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let rows: Vec<u32> = (0..random.usize(0..=11))
            .map(|_| match random.u8(..12) {
                0 => 1 << random.u8(..8),
                1..=3 => random.u32(..),
                4..=7 => random.u32(..) | random.u32(..),
                _ => u32::MAX,
            })
            .collect();
        let problem = Problem::from_rows(&rows);
        assert_every_search_counts(&problem, reference::count(&problem));
    }
}

#[test]
fn every_level_equals_the_reference_on_the_widest_boards() {
    let mut random = fastrand::Rng::with_seed(2);
    for n in [30, 31, 32, 32, 32, 32] {
        // A solution by the classical construction, of which each queen is kept or given more room.
        let mut columns: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
        if n % 6 == 2 {
            columns.swap(n / 2, n / 2 + 1);
            columns[n / 2 + 2..].rotate_left(1);
        }
        let mut problem = Problem::empty(n);
        let mut rows: Vec<usize> = (0..n).collect();
        random.shuffle(&mut rows);
        rows[14..].iter().for_each(|&row| problem.place(row, 1 << columns[row]));
        let expected = reference::count(&problem);
        assert!(expected > 0);
        assert_every_search_counts(&problem, expected);
    }
}

#[test]
fn every_unit_of_an_empty_board_is_a_placement_of_the_first_two_rows_or_a_refinement_of_one() {
    for n in 4..=32 {
        let plan = BacktrackPlan::new(&Problem::empty(n));
        let (mut seen, mut random) = (HashMap::new(), fastrand::Rng::with_seed(3));
        // Every unit where they are few, and otherwise a sample, most of which have queens that attack each other.
        let is_small = plan.units() < 100_000;
        let units = (0..plan.units()).map(|unit| if is_small { unit } else { random.u64(..plan.units()) });
        let prefixes = units.filter_map(|unit| Some((unit, plan.split.prefix(unit)?)));
        for (unit, prefix) in prefixes.take(if is_small { usize::MAX } else { 20 }) {
            let depth = prefix.queens.iter().take_while(|queen| queen.is_power_of_two()).count();
            assert!(depth >= 2 && prefix.queens[depth..].iter().all(|&queen| queen == 0), "n = {n}");
            assert_eq!(*seen.entry(prefix.queens).or_insert(unit), unit, "n = {n} has a unit twice");
        }
        assert!(!seen.is_empty(), "n = {n}");
    }
}

#[test]
fn a_signature_depends_on_the_unit_alone() {
    for plan in [BacktrackPlan::new(&Problem::empty(11)), BacktrackPlan::new(&Problem::empty(11)).one_board_at_a_time()]
    {
        let (mut worker, cancel) = (plan.worker(Backend::new(Simd::Auto).unwrap()), Cancel::new());
        let [first, other, again] = [12, 13, 12].map(|unit| {
            let mut watch = Watch::new(&cancel).signing();
            worker.evaluate(unit, &mut watch).unwrap();
            watch.signature()
        });
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}
