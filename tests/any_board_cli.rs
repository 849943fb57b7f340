//! The join on partial boards and on the largest empty ones, and counts that go on across releases.
#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::path::Path;

use common::{json, queens, refusal, stderr, stdout};
use queens::checkpoint::{Checkpoint, Shard};
use queens::{Board, Counter, Engine, Square};
use tempfile::tempdir;

const ONE_QUEEN: &str = "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _ _";

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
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
    // An older plan of the join does not count these, so asking for one means the backtracker's.
    assert_eq!([open.plan(2), Counter::new(28).plan(1)].map(engine), [Engine::Backtrack; 2]);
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

#[test]
fn a_count_of_completions_says_what_it_started_from_and_is_verified_by_the_other_engine() {
    let count = json(&["count", "--from", ONE_QUEEN, "--verify", "--stats"]);
    assert!(count["solutions"] == "5004212" && count["queens"] == 1 && count["blocked"] == 0, "{count}");
    assert!(count["engine"] == "join" && count["verified_by"]["engine"] == "backtrack", "{count}");
    assert_eq!(json(&["count", "--from", "#...\n....\n..#.\n...."])["blocked"], 2);
    assert!(json(&["count", "8"]).get("queens").is_none());
}

#[test]
fn half_done_counts_of_plan_3_resume() {
    let cases: [(&str, &[&str], &str); 2] =
        [("partial", &["--from", ONE_QUEEN], "5004212\n"), ("join-even", &["18"], "666090624\n")];
    for (name, board, solutions) in cases {
        let folder = tempdir().unwrap();
        let file = folder.path().join("count");
        fs::copy(format!("tests/fixtures/half-done-{name}-v3.ckpt"), &file).unwrap();
        let log =
            stderr(&queens(&[&["count", "--checkpoint", text(&file)], board].concat()).success().stdout(solutions));
        assert!(log.starts_with("Resuming from") && log.contains("join engine") && !log.contains("warning"), "{log}");
    }
}

#[test]
fn a_new_shard_follows_the_shards_of_its_board_unless_it_is_told_otherwise() {
    let folder = tempdir().unwrap();
    let count = |board: &[&str], shard: &str, name: &str, flags: &[&str]| {
        let file = folder.path().join(name);
        let run = queens(&[&["count", "--shard", shard, "--checkpoint", text(&file)], board, flags].concat()).success();
        let header = fs::read_to_string(file).unwrap().lines().nth(1).unwrap().to_owned();
        (header.split(' ').skip(3).take(2).collect::<Vec<_>>().join(" "), stderr(&run))
    };
    let partial = ["--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _"];
    count(&["14"], "1/3", "a1", &["--plan", "2"]);
    count(&partial, "1/2", "b1", &["--engine", "backtrack"]);

    let (method, log) = count(&["14"], "2/3", "a2", &[]);
    assert!(method == "engine=join plan=2" && log.contains("follows the shards beside it, such as a1"), "{log}");
    assert_eq!(count(&["14"], "3/3", "a3", &["--engine", "join"]).0, "engine=join plan=2");
    assert_eq!(count(&partial, "2/2", "b2", &[]).0, "engine=backtrack plan=2");
    let files = ["a1", "a2", "a3"].map(|name| folder.path().join(name));
    assert_eq!(stdout(&["merge", text(&files[0]), text(&files[1]), text(&files[2])]), "365596\n");

    assert_eq!(count(&["15"], "1/3", "other board", &[]).0, "engine=join plan=3");
    assert_eq!(count(&["14"], "1/3", "told", &["--plan", "1"]).0, "engine=join plan=1");
    let (method, log) = count(&["14"], "1/3", "mixed", &[]);
    assert!(method == "engine=join plan=3" && log.contains("follows neither"), "{log}");
}

/// Merges a file that says that the whole count is done, and comes to so many solutions.
fn merge_claim(n: usize, solutions: u128) -> assert_cmd::assert::Assert {
    let folder = tempdir().unwrap();
    let file = folder.path().join("claim");
    Checkpoint::open(&file, &Counter::new(n), Shard::WHOLE, drop).unwrap().save().unwrap();
    let saved = fs::read_to_string(&file).unwrap();
    let header = saved.lines().nth(1).unwrap().rsplit_once(' ').unwrap().0;
    let units = header.split(' ').find_map(|word| word.strip_prefix("units=")).unwrap();
    let record = format!("done 0 {units} {}", 12 * solutions);
    let checksum = crc32fast::hash(format!("{header}{record}").as_bytes());
    fs::write(&file, format!("{saved}{record} {checksum:08x}\n")).unwrap();
    queens(&["merge", text(&file), "--skip-identity"])
}

#[test]
fn merge_says_how_much_is_known_of_the_largest_boards() {
    const Q28: u128 = 2_564_269_152_506_723_832;
    const Q29: u128 = 28_898_919_943_828_158_328;
    let cases = [
        (28, Q28, 0, "the total is the published one; the mod-8 identity was not checked"),
        (28, Q28 + 8, 1, "wrong count"),
        (29, Q29, 0, "agrees with the only earlier computation"),
        (29, Q29 + 8, 0, "differs from the only earlier computation"),
        (30, 11 * Q29, 0, "no published count to compare"),
    ];
    for (n, solutions, code, words) in cases {
        let printed = if code == 0 { format!("{solutions}\n") } else { String::new() };
        let log = stderr(&merge_claim(n, solutions).code(code).stdout(printed));
        assert!(log.contains(words) && log.contains("wrong") == (code == 1), "{log}");
    }
}

#[test]
fn a_forecast_for_a_cluster_divides_the_work_into_whole_rounds() {
    let estimate = json(&["estimate", "24", "--engine", "backtrack", "--cores", "300", "--sample-time", "50ms"]);
    let cluster = &estimate["cluster"];
    let shards = cluster["shards"].as_u64().unwrap();
    assert!(cluster["cores"] == 300 && shards.is_multiple_of(300) && shards <= 10_000, "{estimate}");
    let core_seconds = 300.0 * cluster["seconds"].as_f64().unwrap();
    assert!((core_seconds / estimate["core_seconds"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{estimate}");

    assert_eq!(json(&["estimate", "8", "--cores", "300"])["cluster"]["shards"], 1);
    assert!(json(&["estimate", "8"]).get("cluster").is_none());
    assert!(refusal(&["estimate", "8", "--cores", "0"], 2).contains("--cores"));
}

#[test]
fn a_forecast_says_when_threads_are_no_cores_and_why_the_join_is_out() {
    let log = stderr(&queens(&["estimate", "31", "--threads", "4096", "--sample-time", "1ms"]).success());
    assert!(log.contains("use --cores 4096") && log.contains("the join counts boards up to n = 30"), "{log}");
}
