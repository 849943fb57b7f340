//! The settings for studying the backtracker: its split, its use of symmetry, and the statistics of a count.

use queens::{Board, Counter, Engine, Error, Reduction, Simd, Stats, published_solutions};

const REDUCTIONS: [Reduction; 3] = [Reduction::None, Reduction::Mirror, Reduction::Full];

fn stats(counter: Counter<'_>) -> Stats {
    counter.stats(true).run().unwrap().stats.unwrap()
}

fn assert_published(n: usize, depths: impl IntoIterator<Item = usize> + Clone) {
    for symmetry in REDUCTIONS {
        let usual = Counter::new(n).symmetry(symmetry).threads(2);
        let splits = depths.clone().into_iter().map(|rows| usual.clone().split_rows(rows));
        for counter in splits.chain([usual.clone()]) {
            let count = counter.run().unwrap();
            assert_eq!(Some(count.solutions), published_solutions(n), "{counter:?}");
            assert_eq!(count.engine, Engine::Backtrack);
        }
    }
}

#[test]
fn every_split_and_symmetry_gives_the_published_counts() {
    (0..=11).for_each(|n| assert_published(n, 0..=n + 1));
    (12..=14).for_each(|n| assert_published(n, [0, 2, 4]));
}

#[test]
#[ignore = "takes minutes without optimisation"]
fn every_deep_split_gives_the_published_counts() {
    (12..=14).for_each(|n| assert_published(n, 0..=n));
}

#[test]
fn the_units_are_exactly_the_placements_of_the_first_rows() {
    let units = |n, rows, symmetry| stats(Counter::new(n).split_rows(rows).symmetry(symmetry)).units;
    let levels: Vec<u64> = (0..=9).map(|rows| units(8, rows, Reduction::None)).collect();
    assert_eq!(levels, [1, 8, 42, 140, 344, 568, 550, 312, 92, 92]);
    for n in 2..=12 {
        let placements = (n as u64 - 1) * (n as u64 - 2);
        assert_eq!(units(n, 2, Reduction::None), placements);
        assert_eq!(units(n, 2, Reduction::Mirror), placements / 2);
    }
}

#[test]
fn a_partial_board_can_be_split_too() {
    let board: Board = "_ _ _ _ 4 _ _ _ _".parse().unwrap();
    for (rows, symmetry) in (0..=9).zip(REDUCTIONS.into_iter().cycle()) {
        assert_eq!(Counter::from_board(&board).split_rows(rows).symmetry(symmetry).run().unwrap().solutions, 40);
    }
}

#[test]
fn the_boards_visited_depend_on_neither_threads_nor_vector_level_and_fall_with_symmetry() {
    for counter in [Counter::new(12), Counter::new(12).split_rows(3)] {
        let nodes = REDUCTIONS.map(|symmetry| {
            let counter = counter.clone().symmetry(symmetry);
            let first = stats(counter.clone().threads(1));
            for (simd, threads) in Simd::available().into_iter().zip([2, 7, 3]) {
                let other = stats(counter.clone().simd(simd).threads(threads));
                assert_eq!((other.units, other.nodes), (first.units, first.nodes));
                assert_eq!(other.largest_unit_share(), first.largest_unit_share());
                assert_eq!(other.busy.len(), threads);
            }
            first.nodes.unwrap()
        });
        assert!(nodes[0] == 2 * nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
    }
}

#[test]
fn the_largest_unit_is_at_least_the_average_and_at_most_the_whole() {
    assert_eq!(stats(Counter::new(10).split_rows(0)).largest_unit_share(), 1.0);
    for engine in [Engine::Backtrack, Engine::Join] {
        let stats = stats(Counter::new(14).engine(engine));
        assert!((1.0 / stats.units as f64..=1.0).contains(&stats.largest_unit_share()), "{stats:?}");
        assert_eq!(stats.nodes.is_some(), engine == Engine::Backtrack);
    }
    assert_eq!(Counter::new(8).run().unwrap().stats, None);
}

#[test]
fn the_units_of_the_usual_plan_are_all_accounted_for() {
    let counter = Counter::new(16).engine(Engine::Backtrack).threads(3);
    let units = counter.estimate(std::time::Duration::from_millis(1)).unwrap().units;
    assert_eq!(stats(counter).units, units);
}

#[test]
fn a_split_is_refused_for_another_engine_or_when_too_deep() {
    assert_eq!(Counter::new(9).engine(Engine::Join).split_rows(2).run(), Err(Error::BacktrackerOnly(Engine::Join)));
    assert!(matches!(Counter::new(32).split_rows(32).run(), Err(Error::SplitTooDeep { .. })));
}
