//! Each command, and each entry point that the library's front page names, on a small input and a large one.

use std::hint::black_box;
use std::io::sink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use queens::checkpoint::{Checkpoint, Merger, Shard};
use queens::draw::{Style, Until};
use queens::solve::{Listing, Solutions, Solver};
use queens::{Board, Counter, Engine, Reduction, Square};

/// Command lines, small and then large. They run in a folder that [`prepare`] has filled.
const COMMANDS: [[&str; 2]; 19] = [
    ["count 9", "count 17"],
    ["count --from c4 --size 9", "count --from f9 --size 17"],
    ["count 9 --unique --verify", "count 15 --unique --verify"],
    ["estimate 9", "estimate 19"],
    ["merge 9.ckpt", "merge 17.ckpt --recheck 100%"],
    ["solve 9", "solve 3000000"],
    ["solve 9 --seed 5", "solve 300000 --seed 5"],
    ["solve 9 --first", "solve 28 --first"],
    ["list 9", "list 14"],
    ["list 9 --unique --print-as fen", "list 15 --unique --print-as fen"],
    ["list --from c4 --size 9", "list 23 --limit 300000"],
    ["check 9.txt --all", "check 13.txt --all"],
    ["check one-9.txt", "check one-300000.txt"],
    ["moves --size 9 --counts", "moves --size 15 --counts"],
    ["show one-9.txt", "show one-300.txt -o board.png"],
    ["draw 7 -o sheet.svg", "draw 9 -o sheet.png"],
    ["draw 5 --search -o search.gif", "draw 7 --search --all -o search.gif"],
    ["bench 9 --runs 1 -t 1", "compare record record"],
    ["cpu", "man-page"],
];

fn queens(folder: &Path, line: &str, stdout: impl Into<Stdio>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    let status = command.args(line.split(' ')).arg("--quiet").current_dir(folder).stdout(stdout).status();
    assert!(status.expect("the program starts").success(), "{line}");
}

fn prepare(folder: &Path) {
    let save = |line: &str, name: &str| {
        queens(folder, line, std::fs::File::create(folder.join(name)).expect("the folder is writable"));
    };
    for n in [9, 13] {
        save(&format!("list {n}"), &format!("{n}.txt"));
    }
    for n in [9, 300, 300_000] {
        save(&format!("solve {n} --seed 1"), &format!("one-{n}.txt"));
    }
    for line in ["count 9 --checkpoint 9.ckpt", "count 17 --checkpoint 17.ckpt", "bench 8-13 --output-dir record"] {
        queens(folder, line, Stdio::null());
    }
}

fn time(criterion: &mut Criterion, group: &str, name: &str, work: &mut dyn FnMut()) {
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(name, |it| it.iter(&mut *work));
}

/// An entry point's name, its two sizes, and a call of it for the board of one of them.
type EntryPoint<'a> = (&'a str, [usize; 2], &'a dyn Fn(&Board) -> Option<()>);

fn bench_library(criterion: &mut Criterion, folder: &Path) {
    fn used<T>(result: T) {
        black_box(result);
    }
    let counter = |board: &Board| Counter::new(board.size());
    let solution = |board: &Board| Solver::new(board).random(1).run().ok()?;
    let saved = |board: &Board| {
        let path = folder.join("library.ckpt");
        Checkpoint::open(&path, &counter(board), Shard::WHOLE, drop).ok()?.run(Duration::from_secs(30)).ok()?;
        Merger::read([&path], drop).ok()?.total().ok()?;
        std::fs::remove_file(path).ok()
    };
    let completions = |board: &Board| {
        let start = Board::from_queens(board.size(), [Square::new(5, 2)]).ok()?;
        Counter::from_board(&start).run().ok().map(used)
    };
    let listing = |board: &Board| Listing::new(board).write(sink(), |columns, out| out.write_all(&[columns[0] as u8]));
    let entry_points: [EntryPoint<'_>; 14] = [
        ("count", [8, 17], &|board| queens::count(board.size()).ok().map(used)),
        ("Counter::from_board", [9, 17], &completions),
        ("Counter::estimate", [9, 19], &|board| counter(board).estimate(Duration::from_secs(3)).ok().map(used)),
        ("Counter::verify_with", [9, 15], &|board| counter(board).verify_with(Engine::Auto).run().ok().map(used)),
        ("Counter::stats", [9, 17], &|board| counter(board).stats(true).run().ok().map(used)),
        ("Counter::split_rows", [9, 15], &|board| counter(board).split_rows(3).run().ok().map(used)),
        ("Counter::symmetry", [9, 15], &|board| counter(board).symmetry(Reduction::Mirror).run().ok().map(used)),
        ("checkpoint", [9, 17], &saved),
        ("Solver", [9, 300_000], &|board| solution(board).map(used)),
        ("Board, printed and read", [9, 300_000], &|board| {
            solution(board)?.to_string().parse::<Board>().ok().map(used)
        }),
        ("Solutions", [9, 14], &|board| Solutions::new(board).last().map(used)),
        ("Listing", [9, 14], &|board| listing(board).ok()),
        ("Picture", [9, 300], &|board| {
            Style::new().board(&solution(board)?).ok().map(|picture| picture.to_png()).map(used)
        }),
        ("Animation", [5, 7], &|board| Style::new().search(board, Until::End, None).ok()?.write_gif(sink()).ok()),
    ];
    for (name, sizes, call) in entry_points {
        for n in sizes {
            let board = Board::new(n).expect("the size is allowed");
            time(criterion, "library", &format!("{name}, n = {n}"), &mut || call(&board).expect("the call succeeds"));
        }
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).nresamples(1001).warm_up_time(Duration::from_millis(100));
    let mut criterion = criterion.measurement_time(Duration::from_millis(400)).configure_from_args();
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    prepare(folder.path());
    for line in COMMANDS.as_flattened() {
        time(&mut criterion, "program", line, &mut || queens(folder.path(), line, Stdio::null()));
    }
    bench_library(&mut criterion, folder.path());
    criterion.final_summary();
}
