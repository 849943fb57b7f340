//! Checkpoints, shards, merging, estimates and verification through the library.

use std::fs;
use std::path::Path;
use std::time::Duration;

use queens::checkpoint::{Checkpoint, CheckpointError, Merger, Shard};
use queens::{Count, Counter, Engine, Error};
use tempfile::tempdir;

use crate::forgery::with_raised_record;

fn run(path: &Path, counter: &Counter<'_>, shard: Shard) -> Result<Option<Count>, CheckpointError> {
    Checkpoint::open(path, counter, shard, |warning| panic!("{warning}"))?.run(Duration::from_secs(30))
}

fn newest_plan(engine: Engine) -> u32 {
    Counter::new(12).engine(engine).settings().unwrap().plan
}

#[test]
fn every_plan_of_each_engine_merges_and_its_files_keep_their_plan() {
    for engine in [Engine::Backtrack, Engine::Join] {
        for plan in 1..=newest_plan(engine) {
            let folder = tempdir().unwrap();
            let counter = Counter::new(13).engine(engine).plan(plan);
            let shard = |number| Shard::new(number, 2).unwrap();
            assert_eq!(run(&folder.path().join("1"), &counter, shard(1)).unwrap(), None);
            let unfinished = Merger::read([&folder], drop).unwrap().total();
            assert!(matches!(unfinished, Err(CheckpointError::Incomplete(missing)) if missing == [2]));

            run(&folder.path().join("2"), &counter, shard(2)).unwrap();
            // Not even a counter for another board can change what the files are taken for.
            let count = Merger::read([&folder], drop).unwrap().configure(|_| Counter::new(5)).total().unwrap();
            assert_eq!((count.n, count.solutions, count.engine, count.plan), (13, 73_712, engine, plan));

            let reopened = Checkpoint::open(folder.path().join("1"), &Counter::new(13), shard(1), drop).unwrap();
            assert_eq!((reopened.settings().engine, reopened.settings().plan), (engine, plan));
        }
    }
}

#[test]
fn merging_nothing_is_an_error() {
    assert!(matches!(Merger::read([""; 0], drop), Err(CheckpointError::NoCheckpoint(_))));
}

#[test]
fn a_count_is_verified_by_a_method_other_than_its_own() {
    let methods = |counter: Counter<'_>, second| {
        let count = counter.verify_with(second).run()?;
        let second = count.verified_by.unwrap();
        assert_eq!(second.solutions, count.solutions);
        Ok([count.engine, second.engine])
    };
    assert_eq!(methods(Counter::new(8), Engine::Auto), Ok([Engine::Backtrack, Engine::Join]));
    assert_eq!(methods(Counter::new(8), Engine::Backtrack), Ok([Engine::Join, Engine::Backtrack]));
    assert_eq!(methods(Counter::new(8).split_rows(3), Engine::Join), Ok([Engine::Backtrack, Engine::Join]));
    assert_eq!(methods(Counter::new(1), Engine::Join), Ok([Engine::Backtrack, Engine::Reference]));
    for engine in [Engine::Backtrack, Engine::Reference] {
        assert_eq!(methods(Counter::new(8).engine(engine), engine), Err(Error::VerifiesItself(engine)));
    }
    assert!(matches!(methods(Counter::new(31), Engine::Join), Err(Error::TooLarge { limit: 30, .. })));
    let partial = Counter::from_board(&"0 _ _ _ _".parse().unwrap());
    assert_eq!(methods(partial.clone(), Engine::Join), Ok([Engine::Backtrack, Engine::Join]));
    assert_eq!(methods(partial.clone().engine(Engine::Join), Engine::Auto), Ok([Engine::Join, Engine::Backtrack]));
    assert_eq!(methods(partial.engine(Engine::Join), Engine::Join), Err(Error::VerifiesItself(Engine::Join)));
}

#[test]
fn the_join_verifies_itself_only_with_another_plan() {
    let plans = newest_plan(Engine::Join);
    for plan in 1..=plans {
        match Counter::new(12).engine(Engine::Join).plan(plan).verify_with(Engine::Join).run() {
            Ok(count) => {
                assert!(count.verified_by.is_some_and(|second| second.engine == Engine::Join && second.plan != plan))
            }
            Err(error) => assert_eq!((plans, error), (1, Error::VerifiesItself(Engine::Join))),
        }
    }
}

#[test]
fn a_verification_is_saved_resumed_and_kept_beside_another() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("count");
    let counter = Counter::new(10).engine(Engine::Join);
    let by_backtracker = counter.clone().verify_with(Engine::Backtrack);
    run(&path, &by_backtracker, Shard::WHOLE).unwrap();

    // As a kill would leave it: without the verification's last records.
    let text = fs::read_to_string(&path).unwrap();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    fs::write(&path, lines[..lines.len() - 10].concat()).unwrap();
    let checkpoint = Checkpoint::open(&path, &by_backtracker, Shard::WHOLE, drop).unwrap();
    assert!(!checkpoint.is_finished() && checkpoint.fraction_done() == 1.0);
    assert!(checkpoint.fraction_verified().is_some_and(|fraction| fraction > 0.0 && fraction < 1.0));
    assert_eq!(checkpoint.estimate_verification().unwrap().unwrap().units, 10);
    drop(checkpoint);

    for counter in [counter.clone().verify_with(Engine::Reference), by_backtracker.clone()] {
        assert_eq!(run(&path, &counter, Shard::WHOLE).unwrap().unwrap().verified_by.unwrap().solutions, 724);
    }
    for engine in [Engine::Reference, Engine::Backtrack] {
        assert!(
            Checkpoint::open(&path, &counter.clone().verify_with(engine), Shard::WHOLE, drop).unwrap().is_finished()
        );
    }
    assert_eq!(run(&path, &counter, Shard::WHOLE).unwrap().unwrap().verified_by, None);
    assert_eq!(Merger::read([&path], |warning| panic!("{warning}")).unwrap().total().unwrap().solutions, 724);
}

/// The boards are partial, so no published count stands in for the evidence in the files.
#[test]
fn less_evidence_or_a_disagreeing_count_never_gives_a_count() {
    let mut random = fastrand::Rng::with_seed(30);
    let records = |text: &str| -> Vec<usize> {
        text.lines().enumerate().filter(|(_, line)| line.starts_with("done")).map(|(number, _)| number).collect()
    };
    let total = |path: &Path| Merger::read([path], drop)?.total().map(|count| count.solutions);
    for _ in 0..24 {
        let (n, mut engines) = (random.usize(7..=9), [Engine::Backtrack, Engine::Join, Engine::Reference]);
        let board = format!("{}{}", random.usize(..n), " _".repeat(n - 1));
        random.shuffle(&mut engines);
        let counter = Counter::from_board(&board.parse().unwrap()).engine(engines[0]).threads(1);
        let solutions = counter.run().unwrap().solutions;

        let folder = tempdir().unwrap();
        let shards = random.usize(2..=4);
        let file = |number: usize| folder.path().join(number.to_string());
        for number in 1..=shards {
            run(&file(number), &counter, Shard::new(number, shards).unwrap()).unwrap();
        }
        assert_eq!(total(folder.path()).unwrap(), solutions);
        for file in (1..=shards).map(file) {
            let text = fs::read_to_string(&file).unwrap();
            fs::remove_file(&file).unwrap();
            assert!(matches!(total(folder.path()), Err(CheckpointError::Incomplete(_))), "{text}");
            if let Some(lost) = random.choice(records(&text)) {
                let mut lines: Vec<_> = text.split_inclusive('\n').collect();
                lines.remove(lost);
                fs::write(&file, lines.concat()).unwrap();
                assert!(matches!(total(folder.path()), Err(CheckpointError::Incomplete(_))), "{text}");
            }
            fs::write(&file, text).unwrap();
        }

        // Whichever of three finished counts is the wrong one, the two that agree do not outvote it.
        let whole = folder.path().join("whole");
        let verifiers = [engines[1], engines[2]].map(|engine| counter.clone().verify_with(engine));
        for verifier in &verifiers {
            run(&whole, verifier, Shard::WHOLE).unwrap();
        }
        assert_eq!(total(&whole).unwrap(), solutions);
        let text = fs::read_to_string(&whole).unwrap();
        let text = with_raised_record(&text, random.choice(records(&text)).unwrap());
        fs::write(&whole, &text).unwrap();
        let resumed = verifiers.iter().chain([&counter]).map(|counter| run(&whole, counter, Shard::WHOLE).map(drop));
        for outcome in resumed.chain([total(&whole).map(drop)]) {
            assert!(matches!(outcome, Err(CheckpointError::Count(Error::WrongCount(_)))), "{outcome:?}\n{text}");
        }
    }
}

#[test]
fn a_shard_cannot_be_verified_and_a_chosen_split_cannot_be_saved() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("count");
    let half = Shard::new(1, 2).unwrap();
    for (counter, shard) in
        [(Counter::new(8).verify_with(Engine::Auto), half), (Counter::new(8).split_rows(2), Shard::WHOLE)]
    {
        assert!(matches!(run(&path, &counter, shard), Err(CheckpointError::Unusable(..))));
        assert!(!path.exists());
    }
}

// This removes the folder of a file that is open, which Windows may refuse.
#[cfg(unix)]
#[test]
fn a_failed_last_save_keeps_the_count_and_leaves_the_callers_switch_alone() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("doomed");
    fs::create_dir(&folder).unwrap();
    let cancel = queens::Cancel::new();
    let counter = Counter::new(9).cancel_with(&cancel).on_progress(|_| drop(fs::remove_dir_all(&folder)));
    let result = run(&folder.join("count"), &counter, Shard::WHOLE);
    assert!(matches!(&result, Err(CheckpointError::Unsaved { count, .. }) if count.solutions == 352), "{result:?}");
    assert!(!cancel.is_cancelled());
}

/// The true ratio is near 8,000. A forecast from the first units gives about 1, and no load on the machine hides that.
#[test]
fn the_backtrackers_forecast_grows_with_the_board() {
    let seconds = |n| {
        let counter = Counter::new(n).engine(Engine::Backtrack).threads(1);
        counter.estimate(Duration::from_millis(300)).unwrap().seconds
    };
    let ratio = seconds(26) / seconds(22);
    assert!((200.0..300_000.0).contains(&ratio), "{ratio}");
}
