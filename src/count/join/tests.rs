//! Tests of whole plans.

use super::matching::{Method, Part};
use super::*;
use crate::count::plan::WHOLE;
use crate::count::problem::squares;
use crate::count::reference;
use crate::count::watch::Watch;
use crate::published;

pub(super) fn worths(plan: &dyn Plan, backend: Backend, units: impl Iterator<Item = u64>) -> Vec<u128> {
    let mut worker = plan.worker(backend);
    units.map(|unit| worker.evaluate(unit, &mut Watch::default()).unwrap()).collect()
}

/// Whether a layer is planned as sparse, and a method that can then match its heavy colour.
pub(super) const WAYS: [(bool, Method); 5] = [
    (false, Method::Dense),
    (false, Method::Packed),
    (false, Method::Paired),
    (true, Method::Paired),
    (true, Method::Sparse),
];

pub(super) fn counted_by(mut layer: Layer, (is_sparse, method): (bool, Method)) -> Layer {
    (layer.is_sparse, layer.methods[layer.heavy]) = (is_sparse, method);
    layer
}

/// Checkpoints hold sums of the worths, so their fingerprints may change only with the plan's version.
#[test]
fn every_level_gives_each_unit_the_worth_that_its_plan_fixes_and_the_published_total() {
    for backend in Backend::all() {
        let fingerprint = |version| {
            let describe = |n| {
                let plan = plan(&Problem::empty(n), version);
                let worths = worths(&*plan, backend, 0..plan.units());
                assert_eq!(worths.iter().sum::<u128>(), WHOLE * published::solutions(n).unwrap(), "n = {n}");
                format!("{worths:?}")
            };
            crc32fast::hash((MIN_N..=16).map(describe).collect::<String>().as_bytes())
        };
        assert_eq!(VERSIONS.each_ref().map(fingerprint), [122_500_837, 96_671_791, 2_073_109_925], "{backend:?}");
    }
}

#[test]
fn no_units_worth_depends_on_the_method_on_two_byte_cells_or_on_what_came_before() {
    for (n, ring_layers) in (9..=14).flat_map(|n| [(n, 0), (n, 1), (n, Layer::all(n).len())]) {
        let mut first_worths = [None, None];
        for way in WAYS {
            let layers: Vec<_> = Layer::all(n).into_iter().map(|layer| counted_by(layer, way)).collect();
            let plan = JoinPlan::new(n, &NEWEST, &layers[..ring_layers], &layers[ring_layers..]);
            let mut order: Vec<u64> = (0..plan.units()).collect();
            let expected =
                first_worths[usize::from(way.0)].get_or_insert_with(|| worths(&plan, Backend::best(), 0..plan.units()));
            assert_eq!(expected.iter().sum::<u128>(), WHOLE * published::solutions(n).unwrap());
            fastrand::Rng::with_seed(n as u64).shuffle(&mut order);
            let wide = |backend| Box::new(Joiner::<u16>::new(&plan, backend)) as Box<dyn Worker>;
            for mut worker in Backend::all().into_iter().map(wide).chain([plan.worker(Backend::best())]) {
                let is_right = |&unit| worker.evaluate(unit, &mut Watch::default()) == Ok(expected[unit as usize]);
                assert!(order.iter().all(is_right), "n = {n}, {way:?}");
            }
        }
    }
}

#[test]
fn a_worker_that_was_cancelled_mid_unit_is_still_right() {
    for version in &VERSIONS {
        let plan = plan(&Problem::empty(18), version);
        let backend = Backend::all()[0];
        let mut worker = plan.worker(backend);
        let checks = std::cell::Cell::new(0);
        let stop_among_the_leaves = |_| checks.replace(checks.get() + 1) == 100;
        worker.prepare(0, &mut Watch::default()).unwrap();
        assert_eq!(worker.evaluate(0, &mut Watch::default().giving_up(&stop_among_the_leaves)), Err(Error::Cancelled));
        assert_eq!(worker.evaluate(0, &mut Watch::default()), Ok(worths(&*plan, backend, 0..1)[0]));
    }
}

pub(super) fn corner_blocked(n: usize) -> Problem {
    let mut problem = Problem::empty(n);
    problem.restrict(0, !1);
    problem
}

#[test]
fn every_size_needs_at_most_3_gibibytes_for_one_thread_and_1_for_each_further_one() {
    let empty = VERSIONS.iter().flat_map(|version| (MIN_N..=MAX_N).map(move |n| (Problem::empty(n), version)));
    for (problem, version) in empty.chain([20, 25, 29, 30].map(|n| (corner_blocked(n), &NEWEST))) {
        if check_board(&problem, version).is_ok() {
            let plan = plan(&problem, version);
            let first = if version.takes_partial_boards { 3 } else { 1 };
            for threads in [1, 16, 256] {
                let mebibytes = plan.memory(threads) >> 20;
                let n = problem.n();
                assert!(mebibytes < 1024 * (first + threads as u64 - 1), "n = {n}: {mebibytes} MiB");
            }
        }
    }
}

/// Bytes are cells with a lower ceiling, which these boards pass.
#[test]
fn a_unit_whose_cells_overflow_is_done_again_exactly() {
    let balanced = |way| [counted_by(Layer::all(23)[0], way)];
    let plans = [
        JoinPlan::new(23, &NEWEST, &balanced((false, Method::Dense)), &[]),
        JoinPlan::new(23, &NEWEST, &balanced((true, Method::Sparse)), &[]),
        JoinPlan::new(23, &NEWEST, &balanced((true, Method::Paired)), &[]),
        JoinPlan::new(23, &VERSIONS[0], &[], &balanced((false, Method::Dense))),
    ];
    let backend = Backend::all()[0];
    for (number, plan) in plans.iter().enumerate() {
        let watch = &mut Watch::default();
        let mut narrow = Joiner::<u8>::new(plan, backend);
        let overflows = |&unit: &u64| narrow.attempt(unit, [Part::ALL; 2], watch) == Ok(None);
        let mut units = (plan.units() - 200..plan.units() - 1).rev().chain(0..200);
        let first = units.find(overflows).unwrap_or_else(|| panic!("plan {number}"));
        let mut narrow = Joiner::<u8>::new(plan, backend);
        // The second unit would go on from the matrices of the first.
        for (unit, worth) in (first..).zip(worths(plan, backend, first..first + 2)) {
            assert_eq!(narrow.evaluate(unit, watch), Ok(worth), "plan {number}");
        }
    }
}

/// A board with so many queens of a random solution, and a share of the squares outside that solution blocked.
pub(super) fn random_board(n: usize, queens: usize, blocked: f64, random: &mut fastrand::Rng) -> Problem {
    fn fill(problem: Problem, row: usize, random: &mut fastrand::Rng, tries: &mut u32) -> Option<Problem> {
        let Some(&open) = problem.rows().get(row) else { return Some(problem) };
        let mut choices: Vec<_> = squares(open).collect();
        random.shuffle(&mut choices);
        *tries = tries.checked_sub(1)?;
        choices.into_iter().find_map(|queen| {
            let mut next = problem;
            next.place(row, queen);
            fill(next, row + 1, random, tries)
        })
    }
    let solution = std::iter::repeat_with(|| fill(Problem::empty(n), 0, random, &mut 2000)).flatten().next().unwrap();
    let mut problem = Problem::empty(n);
    for row in random.choose_multiple(0..n, queens) {
        problem.restrict(row, solution.rows()[row]);
    }
    for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
        if random.f64() < blocked {
            problem.restrict(row, !(1 << column) | solution.rows()[row]);
        }
    }
    problem
}

fn count(engine: Engine, problem: &Problem, backend: Backend) -> u128 {
    let plan = engine.plan(engine.newest_plan(), problem);
    crate::count::plan::solutions(worths(&*plan, backend, 0..plan.units()).iter().sum()).unwrap()
}

fn assert_every_level_counts(problem: &Problem, expected: u128) {
    for backend in Backend::all() {
        assert_eq!(count(Engine::Join, problem, backend), expected, "{problem:?}, {backend:?}");
    }
}

#[test]
fn every_level_counts_seeded_partial_boards_as_the_reference_does() {
    let mut random = fastrand::Rng::with_seed(21);
    for n in (4..=13).flat_map(|n| [n; 12]) {
        let problem =
            random_board(n, random.usize(..4).max(n / 12), [0.0, 0.02, 0.2, 0.5][random.usize(..4)], &mut random);
        let expected = reference::count(&problem);
        assert!(expected > 0);
        assert_every_level_counts(&problem, expected);
    }
}

#[test]
fn boards_at_the_extremes_are_counted_as_the_reference_does() {
    let mut random = fastrand::Rng::with_seed(22);
    for n in 2..=11 {
        let blocking = |is_blocked: &dyn Fn(usize, usize) -> bool| {
            let open = |row| (0..n).filter(|&column| !is_blocked(row, column)).map(|column| 1 << column).sum();
            Problem::from_rows(&(0..n).map(open).collect::<Vec<_>>())
        };
        let line = random.usize(..n);
        let mut boards = vec![blocking(&|row, _| row == line), blocking(&|_, column| column == line)];
        boards
            .extend((0..4).map(|quarter| blocking(&|row, column| [row % 2, column % 2] == [quarter / 2, quarter % 2])));
        // Queens that attack each other along a diagonal, and along a column.
        boards.extend([1, 0].map(|step| blocking(&|row, column| row < 2 && column != row * step)));
        boards.extend((n >= 4).then(|| random_board(n, n, 0.0, &mut random)));
        for problem in boards {
            assert_every_level_counts(&problem, reference::count(&problem));
        }
    }
}

#[test]
fn the_largest_boards_with_many_queens_agree_with_both_searches() {
    let mut random = fastrand::Rng::with_seed(23);
    for (n, queens) in (MAX_N - 2..=MAX_N).flat_map(|n| [(n, n - 18), (n, n.div_ceil(2)), (n, n)]) {
        let problem = random_board(n, queens, 0.0, &mut random);
        let expected = count(Engine::Backtrack, &problem, Backend::all()[0]);
        assert!(expected > 0);
        // Each size takes a level in turn, since these boards have very many cells.
        let backends = Backend::all();
        assert_eq!(count(Engine::Join, &problem, backends[n % backends.len()]), expected, "{problem:?}");
        // The reference meets a queen only in her own row, so it needs her attacks struck out to finish.
        let mut struck_out = problem;
        (0..n)
            .filter(|&row| problem.rows()[row].is_power_of_two())
            .for_each(|row| struck_out.place(row, problem.rows()[row]));
        assert!(2 * queens < n || reference::count(&struck_out) == expected);
    }
}
