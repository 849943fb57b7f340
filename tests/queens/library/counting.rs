//! Counting through the library.

use std::sync::Mutex;

use queens::{Board, Cancel, Counter, Engine, Error, Simd, Square};

const SOLUTIONS: [u128; 15] = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596];

#[test]
fn every_engine_and_level_counts_small_boards_on_any_number_of_threads() {
    for (engine, largest) in [(Engine::Backtrack, 14), (Engine::Join, 14), (Engine::Reference, 9)] {
        for (simd, threads) in Simd::available().into_iter().flat_map(|simd| [1, 2, 7].map(|threads| (simd, threads))) {
            let count = |n| Counter::new(n).engine(engine).simd(simd).threads(threads).run().unwrap().solutions;
            assert!((0..=largest).map(count).eq(SOLUTIONS[..=largest].iter().copied()), "{engine}, {simd}, {threads}");
        }
    }
}

#[test]
fn counting_twice_gives_the_same_count_twice() {
    assert_eq!([queens::count(8), queens::count(8)], [Ok(92), Ok(92)]);
}

#[test]
fn more_threads_than_subtrees_do_no_harm() {
    for engine in [Engine::Backtrack, Engine::Join] {
        assert_eq!(Counter::new(4).engine(engine).threads(64).run().unwrap().solutions, 2);
    }
}

#[test]
fn unique_solutions_fall_into_their_symmetry_classes() {
    let classes = |n| {
        let unique = Counter::new(n).unique(true).run().unwrap().unique.unwrap();
        [unique.total, unique.with_8_images, unique.with_4_images, unique.with_2_images]
    };
    assert_eq!([1, 5, 8, 12].map(classes), [[1, 0, 0, 0], [2, 1, 0, 1], [12, 11, 1, 0], [1787, 1765, 18, 4]]);
}

#[test]
fn auto_takes_the_join_only_where_it_is_faster_and_able() {
    let engine = |counter: Counter<'_>| counter.run().unwrap().engine;
    assert_eq!([8, 14].map(Counter::new).map(engine), [Engine::Backtrack, Engine::Join]);
    let partial: Board = "0 2 4 _ _ _ _ _ _ _ _ _ _ _".parse().unwrap();
    assert_eq!(engine(Counter::from_board(&partial)), Engine::Backtrack);
    assert_eq!(engine(Counter::from_board(&partial).engine(Engine::Join)), Engine::Join);
    assert!(matches!(Counter::from_board(&partial).engine(Engine::Join).plan(2).run(), Err(Error::NeedsEmptyBoard(_))));
}

#[test]
fn impossible_settings_are_errors() {
    assert!(matches!(queens::count(33), Err(Error::TooLarge { limit: 32, .. })));
    assert!(matches!(Counter::new(31).engine(Engine::Join).run(), Err(Error::TooLarge { limit: 30, .. })));
    assert!(matches!(Counter::new(28).engine(Engine::Join).plan(2).run(), Err(Error::TooLarge { limit: 27, .. })));
    assert_eq!(Counter::new(8).threads(0).run(), Err(Error::ThreadCount(0)));
}

#[test]
fn a_count_runs_in_the_callers_pool_and_leaves_the_global_one_alone() {
    let (pool, names) =
        (rayon::ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "ours".into()), Mutex::new(Vec::new()));
    let counter =
        Counter::new(12).on_progress(|_| names.lock().unwrap().push(std::thread::current().name().map(str::to_owned)));
    let count = pool.build().unwrap().install(|| counter.run()).unwrap();
    assert_eq!((count.solutions, count.threads), (14_200, 3));
    drop(counter);
    assert_eq!(names.into_inner().unwrap().last(), Some(&Some("ours".to_owned())));

    assert_eq!(queens::count(12), Ok(14_200));
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok(), "the global pool had been set up");
}

#[test]
fn progress_rises_to_one() {
    let seen = Mutex::new(Vec::new());
    Counter::new(17).on_progress(|progress| seen.lock().unwrap().push(progress.fraction)).run().unwrap();
    let seen = seen.into_inner().unwrap();
    assert!(seen.is_sorted() && seen.last() == Some(&1.0), "{seen:?}");
}

#[test]
fn a_count_that_would_take_years_can_be_cancelled() {
    for (engine, n) in [(Engine::Backtrack, 32), (Engine::Join, 24)] {
        let cancel = Cancel::new();
        let counter = Counter::new(n).engine(engine).threads(2).cancel_with(&cancel).on_progress(|_| cancel.cancel());
        assert_eq!(counter.run(), Err(Error::Cancelled));
    }
}

/// A board on which each square is blocked with this chance.
fn crowded(n: usize, chance: f64) -> Board {
    let mut random = fastrand::Rng::with_seed(1);
    let mut board = Board::new(n).unwrap();
    for place in (0..n * n).filter(|_| random.f64() < chance) {
        board.block(Square::new(place / n, place % n)).unwrap();
    }
    board
}

#[test]
fn auto_joins_an_open_board_and_searches_a_crowded_one() {
    let engine = |counter: Counter<'_>| counter.settings().unwrap().engine;
    let [open, crowded] = [0.02, 0.5].map(|chance| Counter::from_board(&crowded(20, chance)));
    assert_eq!([open.clone(), crowded].map(engine), [Engine::Join, Engine::Backtrack]);
    // An older plan of the join does not count these, and asking for one does not change the engine.
    assert!(matches!(open.plan(2).settings(), Err(Error::NeedsEmptyBoard(_))));
    assert!(matches!(Counter::new(28).plan(1).settings(), Err(Error::TooLarge { limit: 27, .. })));
    assert_eq!([28, 30, 31].map(Counter::new).map(engine), [Engine::Join, Engine::Join, Engine::Backtrack]);
}

#[test]
fn a_board_too_crowded_for_the_join_is_verified_by_the_reference() {
    let second = |board: Board| Counter::from_board(&board).verify_with(Engine::Auto).settings().unwrap().verify_with;
    assert_eq!([crowded(28, 0.75), crowded(16, 0.75)].map(second), [Some(Engine::Reference), Some(Engine::Join)]);
    // The reference would meet these queens only at the end of its search.
    let mut low_queens = crowded(30, 0.5);
    for square in (22..30).map(|row| Square::new(row, 2 * (row - 22))) {
        low_queens.unblock(square);
        low_queens.place(square).unwrap();
    }
    assert_eq!(second(low_queens), Some(Engine::Join));
}
