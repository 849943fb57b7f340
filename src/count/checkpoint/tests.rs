use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use super::format::{Header, Role, Section};
use super::ledger::Ledger;
use super::*;
use crate::count::driver::Stretch;
use crate::count::plan::{Plan, WHOLE};
use crate::count::problem::Problem;
use crate::count::verify::Method;
use crate::{Counter, Engine};

const ENGINES: [Engine; 2] = [Engine::Backtrack, Engine::Join];

/// Counts under plan 1, and returns the solutions unless it is a shard.
fn finish(path: &Path, n: usize, engine: Engine, shard: Shard) -> Result<Option<u128>, CheckpointError> {
    let checkpoint = Checkpoint::open(path, &Counter::new(n).engine(engine).plan(1).threads(1), shard, drop)?;
    Ok(checkpoint.run(Duration::from_secs(30))?.map(|count| count.solutions))
}

fn count_in(bytes: &[u8]) -> Option<Section> {
    format::sections(Path::new("count"), bytes).ok()?.into_iter().next()
}

/// The total that resuming from these bytes would give, with the rest computed here and nothing saved.
fn total_from(bytes: &[u8], header: &Header, plan: &dyn Plan) -> Option<u128> {
    let count = count_in(bytes)?;
    assert_eq!(count.header, *header, "a damaged header was believed");
    let ledger = count.ledger(plan, &drop).ok()?;
    let driver = Counter::new(0).threads(1).task().unwrap().driver;
    Some(ledger.twelfths() + driver.sum_part(plan, &ledger.todo(), 0.0, &|_| ()).unwrap())
}

#[test]
fn no_truncation_and_no_flipped_bit_gives_a_wrong_total() {
    for engine in ENGINES {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("count");
        assert_eq!(finish(&path, 8, engine, Shard::WHOLE).unwrap(), Some(92));
        let bytes = fs::read(&path).unwrap();
        let header = count_in(&bytes).unwrap().header;
        let plan = header.make_plan();
        let header_length: usize = bytes.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
        for at in 0..bytes.len() {
            let flips = (0..8).map(|bit| [&bytes[..at], &[bytes[at] ^ 1 << bit], &bytes[at + 1..]].concat());
            for damaged in flips.chain([bytes[..at].to_vec()]) {
                match total_from(&damaged, &header, &*plan) {
                    Some(total) => assert_eq!(total, 92 * WHOLE, "{engine}, byte {at}"),
                    None => assert!(at < header_length, "damage at byte {at} cost more than its records"),
                }
            }
        }
    }
}

#[test]
fn shards_cover_the_plan_exactly_once() {
    for (engine, n, of) in
        [(Engine::Backtrack, 3, 4), (Engine::Backtrack, 32, 7), (Engine::Join, 21, 16), (Engine::Join, 9, 100)]
    {
        for version in 1..=engine.newest_plan() {
            let plan = engine.plan(version, &Problem::empty(n));
            let mut ranges: Vec<_> = (1..=of).flat_map(|number| Shard { number, of }.units(&*plan)).collect();
            ranges.sort_by_key(|range| range.start);
            let end = ranges.iter().try_fold(0, |next, range| (range.start == next).then_some(range.end));
            assert_eq!(end, Some(plan.units()), "{engine}, plan {version}, n = {n}");
        }
    }
}

/// Saved files name their units by number, so a value here that changes means a new plan version. None is ever
/// recorded again.
#[test]
fn the_units_and_shards_of_every_size_are_those_of_their_plan() {
    let describe = |plan: Box<dyn Plan>| format!("{} {:?}", plan.units(), Shard { number: 3, of: 7 }.units(&*plan));
    let fingerprint = |engine: Engine, version| {
        let largest = if engine == Engine::Backtrack { 32 } else { [27, 27, 30][version as usize - 1] };
        let plans = (2..=largest).map(|n| engine.plan(version, &Problem::empty(n)));
        crc32fast::hash(plans.map(describe).collect::<String>().as_bytes())
    };
    assert_eq!(ENGINES.map(|engine| fingerprint(engine, 1)), [4_136_668_329, 2_873_422_935]);
    assert_eq!(ENGINES.map(|engine| fingerprint(engine, 2)), [410_324_899, 3_590_133_908]);
    assert_eq!(fingerprint(Engine::Join, 3), 1_481_542_231);

    let partial = |n: usize| {
        let mut problem = Problem::empty(n);
        problem.restrict(0, !1);
        (0..n / 8).for_each(|queen| problem.restrict(3 * queen + 1, 4 << (5 * queen)));
        describe(Engine::Join.plan(3, &problem))
    };
    assert_eq!(crc32fast::hash((2..=30).map(partial).collect::<String>().as_bytes()), 542_931_439);
}

#[test]
fn a_sound_header_with_an_unknown_plan_is_not_called_damaged() {
    let line = |role, plan| {
        let line = format!("{role} {plan} units=1 shard=1/1");
        format!("{line} {:08x}\n", crc32fast::hash(line.as_bytes()))
    };
    for plan in
        ["n=9 rows=empty engine=join plan=99", "n=28 rows=empty engine=join plan=1", "n=9 rows=empty engine=new plan=1"]
    {
        let first = format!("queens checkpoint 1\n{}", line("count", plan));
        let known = "n=9 rows=empty engine=join plan=1";
        let second = format!("queens checkpoint 1\n{}{}", line("count", known), line("verify", plan));
        for text in [first, second] {
            let sections = format::sections(Path::new("count"), text.as_bytes());
            assert!(sections.is_err_and(|error| error.to_string().contains("does not have")), "{text}");
        }
    }
}

#[test]
fn a_file_stays_small_however_many_units_there_are() {
    let units = 50_000_000;
    let mut ledger = Ledger::new(Vec::from_iter(Some(0..units)), 1);
    for first in (0..units).step_by(250) {
        ledger.record(&Stretch { units: first..first + 250, twelfths: u64::MAX.into() });
    }
    let method = Method { engine: Engine::Join, plan: 1 };
    let header = Header { role: Role::Count, problem: Problem::empty(27), method, units, shard: Shard::WHOLE };
    assert!(ledger.todo().is_empty());
    assert_eq!(ledger.twelfths(), 200_000 * u128::from(u64::MAX));
    assert!(header.text(&ledger).len() < 200_000);
}

#[test]
fn two_counts_cannot_share_a_file_even_after_a_save() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("count");
    let (mut store, _) = store::Store::open(&path, &drop).unwrap();
    for _ in 0..2 {
        assert!(matches!(finish(&path, 8, Engine::Join, Shard::WHOLE), Err(CheckpointError::InUse(_))));
        store.save("").unwrap();
    }
}

#[test]
fn a_wrong_piece_is_caught_by_a_second_file_and_by_a_recheck() {
    let folder = TempDir::new().unwrap();
    let mut paths = ["1", "2", "3"].map(|name| folder.path().join(name));
    for (number, path) in (1..).zip(&paths) {
        finish(path, 10, Engine::Backtrack, Shard { number, of: 3 }).unwrap();
    }
    let honest = Merger::read(&paths, drop).unwrap().configure(|counter| counter.threads(2));
    assert_eq!(honest.total().unwrap().solutions, 724);
    assert!(honest.recheck(1.0).is_ok_and(|recheck| recheck.checked == recheck.pieces));

    // A copy of the first shard, in which one piece is worth 8 solutions more.
    let count = count_in(&fs::read(&paths[0]).unwrap()).unwrap();
    let plan = count.header.make_plan();
    let mut forged = Ledger::of_shard(count.header.shard, &*plan);
    for (number, piece) in count.ledger(&*plan, &drop).unwrap().pieces().enumerate() {
        forged.record(&Stretch { twelfths: piece.twelfths + if number == 0 { 8 * WHOLE } else { 0 }, ..piece.clone() });
    }
    paths[0] = folder.path().join("forged");
    fs::write(&paths[0], count.header.text(&forged)).unwrap();
    assert!(matches!(Merger::read([folder.path()], drop), Err(CheckpointError::Disagreement(_))));
    assert!(matches!(Merger::read(&paths, drop).unwrap().recheck(1.0), Err(CheckpointError::Disagreement(_))));
}

#[test]
fn ledgers_that_are_cut_differently_are_compared_where_they_meet() {
    let ledger = |pieces: &[(u64, u64, u128)]| {
        let mut ledger = Ledger::new(Vec::from_iter(Some(0..20)), 1);
        pieces.iter().for_each(|&(first, end, twelfths)| ledger.record(&Stretch { units: first..end, twelfths }));
        ledger
    };
    let first = ledger(&[(0, 4, 10), (4, 9, 20), (12, 15, 1)]);
    assert_eq!(first.disagreement(&ledger(&[(0, 6, 25), (6, 9, 5), (12, 16, 7)])), None);
    assert_eq!(first.disagreement(&ledger(&[(0, 6, 25), (6, 9, 6)])), Some(0..9));
}

#[test]
#[ignore = "writes 10,000 files: cargo test --release -- --ignored"]
fn ten_thousand_shards_of_the_largest_plan_are_small_and_are_summed() {
    const SHARDS: usize = 10_000;
    let folder = TempDir::new().unwrap();
    let (engine, problem) = (Engine::Join, Problem::empty(Engine::Join.max_n()));
    let method = Method { engine, plan: engine.newest_plan() };
    let plan = engine.plan(method.plan, &problem);
    for shard in (1..=SHARDS).map(|number| Shard { number, of: SHARDS }) {
        let mut ledger = Ledger::of_shard(shard, &*plan);
        for run in shard.units(&*plan) {
            for units in run.clone().step_by(50).map(|first| first..run.end.min(first + 50)) {
                ledger.record(&Stretch { twelfths: (WHOLE * u128::from(units.end - units.start)) << 40, units });
            }
        }
        let text = Header { role: Role::Count, problem, method, units: plan.units(), shard }.text(&ledger);
        assert!(text.len() < 50_000);
        fs::write(folder.path().join(shard.number.to_string()), text).unwrap();
    }
    let started = std::time::Instant::now();
    let merger = Merger::read([&folder], |warning| panic!("{warning}")).unwrap().configure(|it| it.unique(false));
    assert_eq!(merger.total().unwrap().solutions, u128::from(plan.units()) << 40);
    println!("summed in {:?}", started.elapsed());
}
