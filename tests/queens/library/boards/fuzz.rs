//! Feeds the reader damaged and swollen texts. It must never panic, and its memory and time must grow linearly.
//!
//! `cargo test` runs a few thousand seeded texts. With `QUEENS_FUZZ` set to a time such as `1h`, this takes that much
//! CPU time with a new seed, and also watches the time that each text takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use queens::Board;
use queens::board::{Base, Notation, Reader};

const NOTATIONS: [Notation; 6] =
    [Notation::List, Notation::Grid, Notation::Pairs, Notation::Squares, Notation::Fen, Notation::Index];

const TEXTS: [&str; 14] = [
    "{\"n\": 6, \"blocks\": [[2, 5], [3, 3]], \"queens\": [{\"row\": 0, \"col\": 1}]}",
    "board(4). queen(1,2).\nqueen(2,4). block(3,3).\n",
    "Solution 1, time = 0.1 s\n_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _\n\nSolution 2\n..Q.\nQ...\n...Q\n.Q..\n",
    "q = [| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0 |];\n----------\n==========\n",
    "q = array2d(1..2, 1..2, [0, 1, 0, 0]);",
    "letting n = 5\nletting init = [[0,1]]\nletting diags = [[3,1],[2,0]]\n",
    "n = 6; sumdiags = [2, 3]; diffdiags = [-1];",
    ",a,b,c,d\r\n4,,Q,,\r\n3,,,,Q\r\n2,Q,,,\r\n1,,,Q,\r\n",
    "+---+---+\n| Q |   |\n+---+---+\n|   | # |\n+---+---+\n",
    "https://example.org/editor?fen=1Q2%2F3Q%2FQ3%2F2Q1%20w",
    "[2 4 1 3; 3 1 4 2] % both",
    "array([1., 3., 0., 2.], dtype=float32)",
    "row,col\n0,1\n1,3\n#REF!\n",
    "Q_1 = 2, Q_2 = 4, [1/2, 2/4] {0: 1, 1: None}",
];

const PIECES: [&str; 32] = [
    "\n", "\r", "\n\n", " ", "\t", ",", ";", ":", "=", ".", "/", "|", "-", "_", "#", "\"", "(", ")", "[", "]", "{",
    "}", "0", "1", "7", "99999999", "Q", "♛", "a1", "blocks", "\x1b[1m", "\0",
];

/// Numbers at the ends of the types that hold them.
const EXTREMES: [&str; 6] = ["255", "65536", "4294967295", "-999999999999999", "999999999999999999", "1e308"];

/// What reading may take: so much for any text, and so much more for each byte of it.
const FIXED_BYTES: usize = 4 << 20;
const BYTES_PER_BYTE: usize = 400;

/// One number in a CSPLib file blocks a whole diagonal, so those files are bounded by the limit on squares.
const BYTES_FOR_DIAGONALS: usize = 1 << 30;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static MEMORY: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

struct Measuring;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Measuring {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (held, most) = MEMORY.get();
        MEMORY.set((held + layout.size(), most.max(held + layout.size())));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (held, most) = MEMORY.get();
        MEMORY.set((held.saturating_sub(layout.size()), most));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Measuring = Measuring;

fn sound_text(random: &mut Rng) -> Vec<u8> {
    if random.bool() {
        return random.choice(TEXTS).unwrap().into();
    }
    let n = random.usize(1..12);
    let mut columns: Vec<_> = (0..n).map(|column| column.to_string()).collect();
    random.shuffle(&mut columns);
    let board: Board = format!("[{}]", columns.join(", ")).parse().unwrap();
    format!("{}\n", board.display_as(random.choice(NOTATIONS).unwrap()).unwrap()).into()
}

fn some_range(length: usize, longest: usize, random: &mut Rng) -> std::ops::Range<usize> {
    let start = random.usize(..=length);
    start..length.min(start + random.usize(..=longest))
}

fn damaged_text(random: &mut Rng) -> Vec<u8> {
    let mut text = sound_text(random);
    for _ in 0..random.usize(..6) {
        let place = some_range(text.len(), 3, random);
        let piece = match random.usize(..10) {
            0 => vec![random.u8(..)],
            1 => sound_text(random),
            2 => text[some_range(text.len(), 30, random)].to_vec(),
            3 => Vec::new(),
            4 => random.choice(EXTREMES).unwrap().into(),
            5 => random.choice(PIECES).unwrap().repeat(random.usize(..300)).into(),
            _ => random.choice(PIECES).unwrap().into(),
        };
        text.splice(place, piece);
    }
    text
}

fn some_reader(random: &mut Rng) -> Reader {
    let mut reader = Reader::new();
    if random.usize(..4) == 0 {
        reader = reader.notation(random.choice(NOTATIONS).unwrap());
    }
    if random.usize(..3) == 0 {
        reader = reader.base(random.choice([Base::Zero, Base::One]).unwrap());
    }
    if random.usize(..3) == 0 {
        reader = reader.size(random.choice([0, 1, 2, 4, 6, 8, 10_000, Board::MAX_SIZE]).unwrap());
    }
    reader
}

/// This thread's CPU time, which a busy machine does not stretch.
fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    assert_eq!(unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) }, 0);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// Reads the text as a stream of boards, checks the memory that it took, and returns the seconds.
fn read(reader: Reader, text: &[u8]) -> f64 {
    let started = cpu_seconds();
    MEMORY.set((0, 0));
    for found in reader.boards(text) {
        assert!(found.map_or_else(|error| !error.to_string().is_empty(), |found| found.line > 0));
    }
    let (_, bytes) = MEMORY.get();
    let has_diagonals = text.windows(4).any(|word| word.eq_ignore_ascii_case(b"diag"));
    let allowed = BYTES_PER_BYTE * text.len() + if has_diagonals { BYTES_FOR_DIAGONALS } else { FIXED_BYTES };
    assert!(bytes <= allowed, "{bytes} bytes for a text of {}", text.len());
    cpu_seconds() - started
}

/// Repeats two parts of the text many times, and then eight times as often.
fn read_swollen(reader: Reader, text: &[u8], is_timed: bool, random: &mut Rng) {
    let first = some_range(text.len(), *random.choice(&[2, 8, 200]).unwrap(), random);
    let (before, rest) = text.split_at(first.end);
    let second = some_range(rest.len(), *random.choice(&[0, 2, 8]).unwrap(), random);
    let swollen = |times: usize| {
        let [once, twice] = [&before[first.clone()], &rest[second.clone()]].map(|part| part.repeat(times));
        [before, &once, &rest[..second.end], &twice, &rest[second.end..]].concat()
    };
    let times = 4000 / (first.len() + second.len()).max(1);
    let is_slow = |times| {
        let [short, long] = [times, 8 * times].map(|times| read(reader, &swollen(times)));
        long > 0.01 && long > 24.0 * short
    };
    // A step in the time, as at the end of a cache, can make one comparison look bad. Growth that is not linear spoils all.
    let is_not_linear = is_slow(times) && is_timed && [2, 4, 16, 1, 2, 4].into_iter().all(|more| is_slow(more * times));
    assert!(!is_not_linear, "the time is not linear in the repeats of {first:?} and, after it, {second:?}");
}

#[test]
fn no_text_makes_the_reader_panic_or_grow_faster_than_itself() {
    let duration = std::env::var("QUEENS_FUZZ").ok().map(|time| humantime::parse_duration(&time).unwrap());
    let mut random = if duration.is_some() { Rng::new() } else { Rng::with_seed(1) };
    let mut texts = 0_u64;
    while duration.map_or(texts < 20_000, |duration| cpu_seconds() < duration.as_secs_f64()) {
        let text = damaged_text(&mut random);
        let reader = some_reader(&mut random);
        let survived = catch_unwind(AssertUnwindSafe(|| {
            read(reader, &text);
            if texts.is_multiple_of(100) {
                read_swollen(reader, &text, duration.is_some(), &mut random);
            }
        }));
        assert!(survived.is_ok(), "{reader:?} on \"{}\"", text.escape_ascii());
        texts += 1;
    }
    println!("{texts} texts were read");
}
