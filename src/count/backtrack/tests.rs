use std::collections::HashMap;

use super::*;
use crate::count::plan::WHOLE;
use crate::count::reference;
use crate::count::watch::Watch;
use crate::simd::Backend;
use crate::solve::Staircases;

fn newest_plan(problem: &Problem) -> BacktrackPlan {
    BacktrackPlan::new(problem, VERSIONS.len() as u32, Reduction::Full)
}

fn worths(plan: &BacktrackPlan, backend: Backend) -> Vec<u128> {
    let mut worker = plan.worker(backend);
    (0..plan.units()).map(|unit| worker.evaluate(unit, &mut Watch::default()).unwrap()).collect()
}

fn assert_every_search_counts(problem: &Problem) {
    let classic = worths(&newest_plan(problem).one_board_at_a_time(), Backend::all()[0]);
    assert_eq!(classic.iter().sum::<u128>(), reference::count(problem) * WHOLE, "{problem:?}");
    for backend in Backend::all() {
        assert_eq!(worths(&newest_plan(problem), backend), classic, "{backend:?} on {problem:?}");
    }
}

#[test]
fn every_level_equals_the_reference_on_empty_boards_and_random_row_masks() {
    (0..=12).map(Problem::empty).for_each(|problem| assert_every_search_counts(&problem));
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
        assert_every_search_counts(&Problem::from_rows(&rows));
    }
}

#[test]
fn every_level_equals_the_reference_on_the_widest_boards() {
    let mut random = fastrand::Rng::with_seed(2);
    for n in [30, 31, 32, 32, 32, 32] {
        // A solution, of which each queen is kept or given more room.
        let columns: Vec<usize> = Staircases::new(n).unwrap().unwrap().collect();
        let mut problem = Problem::empty(n);
        let mut rows: Vec<usize> = (0..n).collect();
        random.shuffle(&mut rows);
        rows[14..].iter().for_each(|&row| problem.place(row, 1 << columns[row]));
        assert!(reference::count(&problem) > 0);
        assert_every_search_counts(&problem);
    }
}

#[test]
fn every_unit_of_an_empty_board_is_a_placement_of_the_first_two_rows_or_a_refinement_of_one() {
    for n in 4..=32 {
        let plan = newest_plan(&Problem::empty(n));
        let mut seen = HashMap::new();
        let mut random = fastrand::Rng::with_seed(3);
        // Every unit where they are few, and otherwise a sample, most of which have queens that attack each other.
        let is_small = plan.units() < 100_000;
        let units = (0..plan.units()).map(|unit| if is_small { unit } else { random.u64(..plan.units()) });
        let prefixes = units.filter_map(|unit| Some((unit, plan.decode(unit).ok()?)));
        for (unit, prefix) in prefixes.take(if is_small { usize::MAX } else { 20 }) {
            let depth = prefix.queens.iter().take_while(|queen| queen.is_power_of_two()).count();
            assert!(depth >= 2 && prefix.queens[depth..].iter().all(|&queen| queen == 0), "n = {n}");
            assert_eq!(*seen.entry(prefix.queens).or_insert(unit), unit, "n = {n} has a unit twice");
        }
        assert!(!seen.is_empty(), "n = {n}");
    }
}

#[test]
fn the_units_that_are_passed_over_are_just_those_whose_queens_attack_each_other() {
    let plan = newest_plan(&Problem::empty(17));
    let mut longest = 0;
    for unit in 0..plan.units() {
        let empty = plan.empty_units_from(unit);
        assert_eq!(empty == 0, plan.decode(unit).is_ok());
        assert!((unit..unit + empty).all(|unit| plan.decode(unit).is_err()), "unit {unit}");
        longest = longest.max(empty);
    }
    assert!(longest > 1);
}

#[test]
fn both_plans_agree_on_boards_with_narrow_rows() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut total = 0;
    for _ in 0..20 {
        let mut problem = Problem::empty(15);
        for row in 0..random.usize(3..9) {
            problem.restrict(row, (0..4).fold(0, |mask, _| mask | 1 << random.u8(..15)));
        }
        let [first, second] = [1, 2].map(|version| {
            let plan = BacktrackPlan::new(&problem, version, Reduction::Full);
            worths(&plan, Backend::all()[0]).iter().sum::<u128>()
        });
        assert_eq!(first, second, "{problem:?}");
        total += first;
    }
    assert!(total > 0);
}

#[test]
fn a_signature_depends_on_the_unit_alone() {
    for plan in [newest_plan(&Problem::empty(11)), newest_plan(&Problem::empty(11)).one_board_at_a_time()] {
        let mut worker = plan.worker(Backend::best());
        let [first, other, again] = [12, 13, 12].map(|unit| {
            let mut watch = Watch::default().signing();
            worker.evaluate(unit, &mut watch).unwrap();
            watch.signature()
        });
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}
