//! The library's solver and iterator: known values, and agreement with the counting engines.

use std::collections::HashSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::board::Symmetry;
use queens::solve::{Halt, Solutions, SolveError, Solver, Staircases};
use queens::{Board, Cancel, Counter, Engine, Square};

fn empty(n: usize) -> Board {
    Board::new(n).unwrap()
}

fn columns(board: &Board) -> Vec<usize> {
    board.queens().map(|queen| queen.column).collect()
}

fn completes(solution: &Board, start: &Board) -> bool {
    solution.size() == start.size()
        && solution.is_solved()
        && start.queens().all(|queen| solution.has_queen(queen))
        && !start.blocked().any(|square| solution.has_queen(square))
}

fn with_blocked(mut board: Board, mut is_blocked: impl FnMut(usize, usize) -> bool) -> Board {
    let n = board.size();
    for square in (0..n * n).map(|index| Square::new(index / n, index % n)) {
        if is_blocked(square.row, square.column) && !board.has_queen(square) {
            board.block(square).unwrap();
        }
    }
    board
}

/// A random solution with all but `free` of its queens, and the solution itself.
fn thinned(n: usize, free: usize, seed: u64) -> (Board, Board) {
    let solution = Solver::new(&empty(n)).random(seed).run().unwrap().unwrap();
    let mut queens: Vec<_> = solution.queens().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut queens);
    (Board::from_queens(n, queens.split_off(free)).unwrap(), solution)
}

#[test]
fn every_size_but_2_and_3_is_solved_by_construction_and_at_random() {
    for n in (0..=300).chain(100_000..100_006) {
        let board = empty(n);
        for solver in [Solver::new(&board), Solver::new(&board).random(n as u64)] {
            let verdict = solver.run().unwrap().map(|solution| completes(&solution, &board));
            assert_eq!(verdict, (n != 2 && n != 3).then_some(true), "n = {n}");
        }
    }
}

#[test]
fn a_seed_repeats_its_solution_and_other_seeds_reach_the_rest() {
    let solve = |n, seed| columns(&Solver::new(&empty(n)).random(seed).run().unwrap().unwrap());
    assert_eq!(solve(500, 1), solve(500, 1));
    assert_ne!(solve(500, 1), solve(500, 2));
    assert_eq!((0..2000).map(|seed| solve(8, seed)).collect::<HashSet<_>>().len(), 92);
}

#[test]
fn the_first_solution_of_17_takes_5374_placements_and_5357_backtracks() {
    let (solution, stats) = Solver::new(&empty(17)).first_with_stats().unwrap();
    assert_eq!(solution.unwrap().to_string(), "0 2 4 1 7 10 14 6 15 13 16 3 5 8 11 9 12");
    assert_eq!((stats.placements, stats.backtracks), (5374, 5357));
}

#[test]
fn a_search_that_fails_takes_back_every_queen() {
    let (solution, stats) = Solver::new(&empty(3)).first_with_stats().unwrap();
    assert_eq!((solution, stats.placements, stats.backtracks), (None, 5, 5));
}

#[test]
fn skipping_barren_ground_does_not_change_the_first_solution() {
    let sparse = (0..20).map(|seed| thinned(40 + 3 * seed as usize, 26, seed).0);
    for board in (0..=29).map(empty).chain(sparse) {
        let plain = Solver::new(&board).first_with_stats().unwrap().0;
        assert_eq!(Solver::new(&board).first().run().unwrap(), plain, "{board}");
    }
}

#[test]
fn skipping_barren_ground_loses_no_solution() {
    // The bottom rows are so tight that the plain search stalls above them, again and again.
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let board = with_blocked(empty(16), |row, column| match row {
            13.. => column >= 5,
            _ => rng.u8(..100) < 25,
        });
        let count = Counter::from_board(&board).threads(1).run().unwrap().solutions;
        assert!(count > 0);
        assert_eq!(Solutions::new(&board).count() as u128, count, "{board}");
    }
}

#[test]
fn the_iterator_gives_the_published_numbers_of_solutions_and_classes() {
    let counts = |unique| (0..=10).map(|n| Solutions::new(&empty(n)).unique(unique).count()).collect::<Vec<_>>();
    assert_eq!(counts(false), [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]);
    assert_eq!(counts(true), [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92]);
}

#[test]
fn completions_are_listed_on_both_sides_of_64_columns() {
    for n in [63, 64, 65, 200] {
        let (board, solution) = thinned(n, 14, 5);
        let listed: Vec<_> = Solutions::new(&board).collect();
        assert!(listed.contains(&solution) && listed.iter().all(|found| completes(found, &board)), "n = {n}");
        assert!(listed.is_sorted_by(|a, b| columns(a) < columns(b)));
        assert_eq!(Solutions::new(&board.transformed(Symmetry::QuarterTurn)).count(), listed.len());
    }
}

#[test]
fn a_large_board_is_completed_however_many_queens_it_keeps() {
    for free in [0, 1, 10, 20, 30, 40, 50, 70, 100, 200, 500, 999] {
        for seed in 0..3 {
            let board = thinned(1000, free, seed).0;
            assert!(completes(&Solver::new(&board).run().unwrap().unwrap(), &board), "{free} free rows, seed {seed}");
        }
    }
}

#[test]
fn a_large_board_with_no_completion_is_proved_to_have_none() {
    let mut dead_row = empty(20_000);
    (0..20_000).for_each(|column| assert!(dead_row.block(Square::new(19_000, column)).unwrap()));
    let dead_column = dead_row.transformed(Symmetry::Transpose);
    let crowded = with_blocked(empty(200), |row, column| row >= 160 && column >= 39);
    let crossed = with_blocked(empty(200), |row, column| row >= 198 && !(100..102).contains(&column));
    for board in [&dead_row, &dead_column, &crowded, &crossed] {
        assert_eq!(Solver::new(board).run(), Ok(None));
    }
    assert_eq!(Solutions::new(&crowded).next(), None);
}

#[test]
fn a_search_that_is_stopped_does_not_say_that_there_is_no_solution() {
    let (board, cancel) = (empty(500), Cancel::new());
    let hurried = Solver::new(&board).first().timeout(Duration::from_millis(1));
    assert_eq!(hurried.run(), Err(SolveError::TimedOut));
    assert_eq!(hurried.first_with_stats(), Err(SolveError::TimedOut));
    cancel.cancel();
    assert_eq!(Solver::new(&board).random(1).cancel_with(&cancel).run(), Err(SolveError::Cancelled));
    assert_eq!(Solutions::new(&empty(8)).cancel_with(&cancel).next(), None);
}

/// Boards with a few queens, which may attack each other, and up to half of their squares blocked.
fn partial_boards() -> impl Strategy<Value = Board> {
    (1..=10_usize, 0..4_usize, 0..65_u8, any::<u64>()).prop_map(|(n, queens, blocked, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let board = Board::from_queens(n, (0..queens).map(|_| Square::new(rng.usize(..n), rng.usize(..n))));
        with_blocked(board.unwrap(), |_, _| rng.u8(..100) < blocked.saturating_sub(15))
    })
}

fn least_image(solution: &Board) -> Option<Vec<usize>> {
    Symmetry::ALL.into_iter().map(|symmetry| columns(&solution.transformed(symmetry))).min()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn counting_listing_and_solving_agree_with_the_reference(board in partial_boards(), seed: u64) {
        let listed: Vec<_> = Solutions::new(&board).collect();
        for engine in [Engine::Reference, Engine::Backtrack] {
            let count = Counter::from_board(&board).engine(engine).threads(1).run().unwrap();
            prop_assert_eq!(count.solutions, listed.len() as u128);
        }
        prop_assert!(listed.iter().all(|solution| completes(solution, &board)));
        prop_assert!(listed.is_sorted_by(|a, b| columns(a) < columns(b)));
        for solver in [Solver::new(&board), Solver::new(&board).random(seed)] {
            let found = solver.run().unwrap();
            prop_assert!(found.map_or(listed.is_empty(), |solution| listed.contains(&solution)));
        }
        prop_assert_eq!(Solver::new(&board).first().run().unwrap(), listed.first().cloned());
        prop_assert_eq!(Solver::new(&board).first_with_stats().unwrap().0, listed.first().cloned());
    }

    #[test]
    fn unique_keeps_the_first_completion_of_each_class(board in partial_boards()) {
        let mut classes = HashSet::new();
        let firsts: Vec<_> = Solutions::new(&board).filter(|solution| classes.insert(least_image(solution))).collect();
        prop_assert_eq!(Solutions::new(&board).unique(true).collect::<Vec<_>>(), firsts);
    }
}

#[test]
fn a_cancelled_listing_can_be_told_from_a_finished_one() {
    let board = Board::new(6).unwrap();
    let cancel = Cancel::new();
    let mut finished = Solutions::new(&board).cancel_with(&cancel);
    let mut cancelled = finished.clone();
    assert_eq!(finished.by_ref().count(), 4);
    assert!(cancelled.next().is_some());

    cancel.cancel();
    assert_eq!(cancelled.next(), None);
    assert!(!cancelled.is_finished());
    assert!(finished.is_finished());
}

#[test]
fn the_staircases_are_the_default_solution_of_every_size() {
    for n in 0..300 {
        let columns = Staircases::new(n).unwrap();
        assert_eq!(columns.as_ref().map(Staircases::len), (n != 2 && n != 3).then_some(n));
        let board = columns.map(|columns| Board::from_columns(columns).unwrap());
        assert!(board.as_ref().is_none_or(Board::is_solved), "{n}");
        assert_eq!(board, Solver::new(&Board::new(n).unwrap()).run().unwrap());
    }
}

#[test]
fn a_halt_reads_back_from_its_name() {
    for (halt, name) in [(Halt::Solved, "solved"), (Halt::Exhausted, "exhausted"), (Halt::Paused, "paused")] {
        assert_eq!((halt.to_string().as_str(), name.parse()), (name, Ok(halt)));
    }
    assert!("done".parse::<Halt>().unwrap_err().to_string().contains("solved, exhausted, paused"));
}
