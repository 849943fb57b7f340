//! `check` never passes a bad board, never merges boards, gives advice that works, and reads every form as a stream.

use std::cell::Cell;
use std::io::{self, Read};

use crate::common::{QUEENS, queens, stderr, stdout};
use assert_cmd::assert::Assert;
use fastrand::Rng;
use queens::Board;
use queens::board::{Base, Notation, ReadError, ReadErrorKind, Reader, Setting};
use queens::solve::Solutions;
use serde_json::Value;

/// What a solver prints for each row: a column from 0, or any other text.
type Columns = [String];

fn check(input: &str, flags: &[&str]) -> Assert {
    assert_cmd::Command::new(QUEENS).args(["check", "-"]).args(flags).write_stdin(input).assert()
}

fn solutions(size: usize, limit: usize) -> Vec<Vec<String>> {
    let columns = |board: Board| board.queens().map(|queen| queen.column.to_string()).collect();
    Solutions::new(&Board::new(size).unwrap()).take(limit).map(columns).collect()
}

/// Joins what `item` makes of each row and its column.
fn each(columns: &Columns, between: &str, item: impl Fn(usize, &str) -> String) -> String {
    columns.iter().enumerate().map(|(row, column)| item(row, column)).collect::<Vec<_>>().join(between)
}

fn from_one(column: &str) -> String {
    column.parse::<i64>().map_or(column.to_owned(), |column| (column + 1).to_string())
}

fn grid(columns: &Columns, size: usize, [queen, empty, gap, between]: [&str; 4]) -> String {
    let cell = |at: usize, column: &str| if at.to_string() == column { queen } else { empty };
    each(columns, between, |_, column| (0..size).map(|at| cell(at, column)).collect::<Vec<_>>().join(gap))
}

fn square(row: usize, column: &str, size: usize) -> String {
    let file = column.parse().map_or(column.to_owned(), queens::Square::file_name);
    format!("{file}{}", size as i64 - row as i64)
}

fn rank(column: &str, size: usize) -> String {
    let run = |length: usize| if length == 0 { String::new() } else { length.to_string() };
    let column = column.parse().ok().filter(|&column| column < size);
    column.map_or(size.to_string(), |column| format!("{}Q{}", run(column), run(size - 1 - column)))
}

/// The ways to print one board of a size.
const FORMS: [fn(&Columns, usize) -> String; 27] = [
    |board, _| board.join(" "),
    |board, _| each(board, ",", |_, column| from_one(column)),
    |board, _| each(board, "", |_, column| from_one(column)),
    |board, _| board.join("\t"),
    |board, _| format!("[{}]", board.join(", ")),
    |board, _| format!("({})", board.join(", ")),
    |board, _| format!("[\n  {}\n]", board.join(",\n  ")),
    |board, _| format!("[1] {}", each(board, " ", |_, column| from_one(column))),
    |board, _| format!("array([{}])", board.join(", ")),
    |board, _| format!("q = [{}];\n----------", each(board, ", ", |_, column| from_one(column))),
    |board, size| format!("{{\"n\": {size}, \"queens\": [{}]}}", board.join(", ")),
    |board, _| format!("{{\n \"queens\": [\n  {}\n ],\n \"ms\": 3\n}}", board.join(",\n  ")),
    |board, _| format!("[{}]", each(board, ", ", |row, column| format!("[{row}, {column}]"))),
    |board, _| format!("{{{}}}", each(board, ", ", |row, column| format!("{row}: {column}"))),
    |board, _| each(board, " ", |row, column| format!("queen({row},{column})")),
    |board, _| format!("[{}]", each(board, ", ", |row, column| format!("{{\"row\": {row}, \"col\": {column}}}"))),
    |board, _| each(board, "\n", |row, column| format!("q[{row}] = {column}")),
    |board, size| each(board, " ", |row, column| square(row, column, size)),
    |board, size| format!("\"{}\"", each(board, "/", |_, column| rank(column, size))),
    |board, size| grid(board, size, ["Q", ".", "", "\n"]),
    |board, size| format!("\n{}", grid(board, size, ["1", "0", " ", "\n"])),
    |board, size| format!("\n{}", grid(board, size, ["Q", "-", "", "\n"])),
    |board, size| format!("\n{}", grid(board, size, ["Q", "_", " ", "\n"])),
    |board, _| format!("[\n{}\n]", each(board, ",\n", |row, column| format!(" [\n  {row},\n  {column}\n ]"))),
    |board, size| {
        let ranked =
            |row: usize, _: &str| format!("\n{} {}", row + 1, grid(&board[row..=row], size, ["Q", ".", " ", ""]));
        each(board, "", ranked)
    },
    |board, _| each(board, "; ", |row, column| format!("{row},{column}")),
    |board, size| format!("[\"{}\"]", grid(board, size, ["Q", ".", "", "\", \""])),
];

/// What stands round each board, which is at the `@`. `№` is its number. The first few frames do not announce a board.
const FRAMES: [&str; 18] = [
    "@",
    "@\n",
    "/* № */ @",
    "<!-- № --> @ // found",
    "@\nTime: № ms",
    "Solution: @",
    "Solution №: @",
    "Solution #№ (0.№ s) = @",
    "best: @",
    "№: @",
    "№) @",
    "№. @",
    "Solution № @",
    "Solution №\n@",
    "Solution №:\n@\n",
    "Answer: №\n@",
    "=== Solution №, time = 0.01 s ===\n@",
    "Lösung №\n@",
];
const SILENT_FRAMES: usize = 5;

fn framed(boards: &[String], frame: &str) -> String {
    match frame {
        "array" => format!("[{}]\n", boards.join(", ")),
        "object" => format!("{{\n\"solutions\": [\n{}\n]\n}}\n", boards.join(",\n")),
        _ => (1..)
            .zip(boards)
            .map(|(number, it)| frame.replace('№', &format!("{number}")).replace('@', it) + "\n")
            .collect(),
    }
}

/// A board that is no solution of any size.
fn spoilt(good: &Columns, random: &mut Rng) -> Vec<String> {
    const JUNK: [&str; 11] = ["-1", "-7", "x", "?", "None", "nan", "undefined", "2.5", "32767", "_", "1e99"];
    let junk = random.choice(JUNK).unwrap().to_owned();
    let mut board = good.to_vec();
    let (size, row) = (board.len(), random.usize(1..board.len()));
    match random.usize(..9) {
        0 => board = (0..size).map(|column| column.to_string()).collect(),
        1 => board.fill(random.usize(..size).to_string()),
        2 => board[row] = board[row - 1].clone(),
        3 => board[row] = junk,
        4 => board[0] = junk,
        5 => board[1..].fill(junk),
        6 => board.fill(junk),
        7 => board.insert(row, board[row].clone()),
        _ => board.truncate(random.usize(2..4)),
    }
    board
}

fn read(reader: Reader, text: &str) -> Result<Vec<Board>, ReadError> {
    reader.boards(text.as_bytes()).map(|found| found.map(|found| found.board)).collect()
}

/// A clean output in a random style, and the same with one bad board in it.
fn clean_and_spoilt(random: &mut Rng) -> [String; 2] {
    let size = random.usize(4..=9);
    let good = solutions(size, random.usize(2..6));
    let form = random.choice(FORMS).unwrap();
    let frame = random.usize(..FRAMES.len() + 4);
    let is_announced = frame >= SILENT_FRAMES;
    let frame = FRAMES.get(frame).unwrap_or(&["array", "object"][frame % 2]);
    let mut boards: Vec<String> = good.iter().map(|board| form(board, size)).collect();
    let clean = framed(&boards, frame);
    // A failure that is printed in words, or as nothing, can be seen only where something announces a board.
    let is_alone = !boards[0].contains(['{', '=']) && !FRAMES.contains(frame);
    let ends_label = *frame != "Solution № @" || !boards[0].starts_with(['\n', 'a']);
    let has_plain_label = ends_label && !boards[0].contains(['"', '=']);
    let bad = match random.usize(..8) {
        0 if form(&[], size).contains("[]") => form(&[], size),
        1 if is_alone => random.choice(["[]", "null", "\"timeout\"", "-1"]).unwrap().to_owned(),
        1 | 2 if is_announced && FRAMES.contains(frame) && has_plain_label => {
            random.choice(["", "None", "failed", "no solution found", "[]", "?"]).unwrap().to_owned()
        }
        _ => form(&spoilt(&good[0], random), size),
    };
    boards.insert(random.usize(..=boards.len()), bad);
    [clean, framed(&boards, frame)]
}

#[test]
fn adding_a_bad_board_never_leaves_exit_zero() {
    let passes = |text: &str| read(Reader::new(), text).is_ok_and(|boards| boards.iter().all(Board::is_solved));
    let mut random = Rng::with_seed(23);
    let trials = (0..10_000).map(|_| clean_and_spoilt(&mut random)).filter(|[clean, _]| passes(clean));
    let trials: Vec<_> = trials.collect();
    assert!(trials.len() > 7000, "only {} of the clean texts pass", trials.len());
    let mut passed: Vec<_> = trials.iter().map(|[_, spoilt]| spoilt).filter(|spoilt| passes(spoilt)).collect();
    passed.sort_by_key(|text| text.len());
    assert!(passed.is_empty(), "{} texts pass, such as {:#?}", passed.len(), &passed[..passed.len().min(40)]);
    for [clean, spoilt] in &trials[..40] {
        check(clean, &[]).success();
        check(spoilt, &[]).failure();
    }
}

#[test]
fn a_setting_that_an_error_names_gets_past_it() {
    let mut random = Rng::with_seed(4);
    let mut tried = 0;
    for _ in 0..6000 {
        let size = random.usize(4..=9);
        let mut board = solutions(size, 1).remove(0);
        if random.bool() {
            board = spoilt(&board, &mut random);
        }
        if random.bool() {
            board = board.iter().map(|column| from_one(column)).collect();
        }
        let one = random.choice(FORMS).unwrap()(&board, size).replace('Q', ["Q", "X"][random.usize(..2)]);
        let text = if random.bool() { one } else { clean_and_spoilt(&mut random)[1].clone() };
        let plain = Reader::new();
        let reader =
            random.choice([plain, plain, plain.size(size), plain.base(Base::Zero), plain.notation(Notation::List)]);
        let wants_one = random.bool();
        let outcome = |reader: Reader| if wants_one { reader.read(&text).err() } else { read(reader, &text).err() };
        let Some((reader, error)) = reader.and_then(|reader| Some((reader, outcome(reader)?))) else { continue };
        for setting in error.settings() {
            let mended = match *setting {
                Setting::Notation(notation) => reader.notation(notation),
                Setting::Base(base) => reader.base(base),
                Setting::Size(size) => reader.size(size),
                Setting::AnySize => reader.size(40_000),
                _ => {
                    let (line, column) = error.position().unwrap();
                    let symbol = text.lines().nth(line - 1).unwrap().chars().nth(column - 1).unwrap();
                    reader.empty_symbols(symbol.to_string().parse().unwrap())
                }
            };
            let is_past = |next: ReadError| {
                // A line that has no board is named only at the end, wherever it stands.
                let is_named_late = next.position().is_none() || next.cause().contains("no board can be read");
                let is_before = !is_named_late && next.position() < error.position();
                (next.cause(), next.position()) != (error.cause(), error.position())
                    && (!is_before || next.kind() == ReadErrorKind::Ambiguous)
            };
            assert!(outcome(mended).is_none_or(is_past), "{text:?}: {error}; then {:?}", outcome(mended));
            tried += 1;
        }
    }
    assert!(tried > 300, "only {tried} settings were named");
}

/// An input that tells how much of it has been read.
struct Watched<'a>(&'a [u8], &'a Cell<usize>);

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|length| self.1.set(self.1.get() + length))
    }
}

#[test]
fn every_form_is_read_as_a_stream() {
    let good = solutions(8, 92);
    let mut texts = Vec::new();
    for form in FORMS {
        let repeats = 500_000 / 92 / form(&good[0], 8).len() + 1;
        let boards: Vec<String> = good.iter().cycle().take(92 * repeats).map(|board| form(board, 8)).collect();
        let is_item = boards[0].ends_with([']', ')', '}', '"']) && !boards[0].starts_with("queen");
        let frames = &["@", "array"][..1 + usize::from(is_item)];
        texts.extend(frames.iter().map(|frame| (framed(&boards, frame), boards.len())));
    }
    texts.push((
        format!(
            "[{}]",
            each(&good.iter().map(|it| it.join(" ")).cycle().take(92 * 300).collect::<Vec<_>>(), "; ", |_, it| it
                .into())
        ),
        92 * 300,
    ));
    for (text, count) in texts {
        let (consumed, mut last, mut found) = (Cell::new(0), 0, 0);
        for (board, columns) in Reader::new().boards(Watched(text.as_bytes(), &consumed)).zip(good.iter().cycle()) {
            let board = board.unwrap_or_else(|error| panic!("{error} in {:?}", &text[..200])).board;
            assert_eq!(board.to_string(), columns.join(" "), "board {found} of {:?}", &text[..200]);
            assert!(consumed.get() - last < 300_000, "{:?} is held whole", &text[..200]);
            (last, found) = (consumed.get(), found + 1);
        }
        assert_eq!(found, count, "{:?}", &text[..200]);
    }
}

#[test]
fn one_long_board_is_not_cut_into_several() {
    let size = 30_000;
    let columns: Vec<String> = (0..size).map(|row| ((2 * row + 1) % (size + 1)).to_string()).collect();
    let board: Board = columns.join(" ").parse().unwrap();
    let wrapped = columns.chunks(10).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n");
    let mut texts = vec![columns.join("\n"), columns.join(";"), format!("[{wrapped}]")];
    assert!(read(Reader::new(), &wrapped).is_err());
    assert_eq!(Reader::new().notation(Notation::List).read(&wrapped).as_ref(), Ok(&board));
    texts.extend([6, 11, 12, 13, 14, 15, 16, 17].map(|form| FORMS[form](&columns, size)));
    for text in texts {
        assert!(read(Reader::new(), &text).is_ok_and(|boards| boards == [board.clone()]), "{:?}", &text[..100]);
    }
    let columns: Vec<String> = (0..300).map(|row| ((2 * row + 1) % 301).to_string()).collect();
    for form in &FORMS[18..] {
        let text = form(&columns, 300);
        assert!(read(Reader::new(), &text).is_ok_and(|it| it.len() == 1 && it[0].is_solved()), "{:?}", &text[..100]);
    }
}

#[test]
fn what_list_prints_is_read_without_being_told_the_size() {
    for n in ["4", "5", "6", "7", "8", "9"] {
        for notation in ["list", "grid", "pairs", "squares", "fen", "index"] {
            let listing = stdout(&["list", n, "--print-as", notation]);
            let flags = ["--all", "--read-as", notation];
            check(&listing, &flags[..if notation == "index" { 3 } else { 1 }]).success();
        }
    }
    check(&stdout(&["list", "6"]), &["--all", "--read-as", "list"]).success();
    let one = check("b4 d3 a2 c1", &[]).code(1).stdout("valid so far: 4 of 8 queens\n");
    assert!(stderr(&one).contains("--size 4"));
}

#[test]
fn boards_side_by_side_are_refused_with_the_cause() {
    let rows = [".Q..", "...Q", "Q...", "..Q."];
    let spaced = |row: &str, gap: &str| row.chars().map(String::from).collect::<Vec<_>>().join(gap);
    let mut texts = vec!["1 3 0 2   2 0 3 1".to_owned(), "1,3,0,2 2,0,3,1\n".repeat(2)];
    texts.push(".Q.. .Q..\n...Q ...Q\nQ... Q...\n..Q. ..Q.\n".repeat(2));
    for (gap, between) in [(" ", "   "), (" ", "\t"), (" ", " | ")] {
        let band = rows.map(|row| format!("{0}{between}{0}\n", spaced(row, gap))).concat();
        texts.extend([band.repeat(2), format!("{band}\n{band}"), band.replace('Q', "1").replace('.', "0"), band]);
    }
    for text in texts {
        assert!(read(Reader::new(), &text).is_err_and(|error| error.cause().contains("side by side")), "{text}");
    }
    check(&rows.map(|row| format!("{0},,{0}\n", spaced(row, ","))).concat(), &[]).code(2);
    check("0 4 7 5  2 6 1 3", &[]).success();
    check("0 1 2 3  4 5 6 7", &["--size", "8"]).code(1);
}

#[test]
fn a_last_number_must_be_the_total() {
    for notation in ["list", "grid", "pairs", "squares", "fen"] {
        let listing = stdout(&["list", "5", "--print-as", notation]);
        check(&format!("{listing}10\n"), &["--all"]).success();
        check(&format!("{listing}Total\n10\nDone.\n"), &["--all"]).success();
        assert!(stderr(&check(&format!("{listing}11\n"), &[]).code(2)).contains("which is 10"));
    }
    check("2413\n3142\n2", &["--all"]).success();
    check("1 3 0 2\n1", &[]).success();
    check("1\n3\n0\n2\n1", &[]).code(1);
}

#[test]
fn a_lone_number_is_no_board() {
    for text in ["0", "No solution found\n0", "12"] {
        assert!(stderr(&check(text, &["--all"]).code(2)).contains("lone number"), "{text}");
    }
    check("0", &["--size", "1"]).success();
    check("6\n2 4 6 1 3 5\n3 6 2 5 1 4\n4\n0.012", &[]).success();
    check("7\n2 4 6 1 3 5\n3 6 2 5 1 4", &[]).code(2);
}

#[test]
fn a_line_that_is_laid_out_as_the_boards_are_is_never_prose() {
    for text in [
        "[1,3,0,2]\n[foo,bar,baz,qux]",
        "[foo,bar,baz,qux]\n[1,3,0,2]",
        "1,3,0,2\nno,one,is,here",
        "1 3 0 2\nbad bad bad bad",
        "[[1 3 0 2]\n [oops 3 1]]",
        "1Q2/3Q/Q3/2Q1\n2Q1/Q3/oops/1Q2",
        "2413\n3142oops",
        "2413\n314.2",
        "a1e2h3f4c5g6b7d8\na1e2h3f4c5g6b7d",
        "b4 d3 a2 c1\nc4 a3 d2 b1\nerr,err,err,err",
    ] {
        assert!(stderr(&check(text, &[]).code(2)).contains("line"), "{text}");
    }
}

#[test]
fn a_grid_whose_empty_squares_are_spaces_is_not_taken_for_boards_of_one_queen() {
    for text in ["Q   \n Q  \n  Q \n   Q", "Q\n\n Q\n\n  Q\n\n   Q", "♛\n ♛\n  ♛\n   ♛"] {
        assert!(stderr(&check(text, &[]).code(2)).contains("stands where a board may"), "{text}");
    }
}

#[test]
fn repeats_are_found_in_any_order() {
    let text = "3 0 4 1 5 2\n1 3 5 0 2 4\n4 2 0 5 3 1\n1 3 5 0 2 4\n3 0 4 1 5 2\n4 2 0 5 3 1";
    let output = String::from_utf8(check(text, &["--all"]).code(1).get_output().stdout.clone()).unwrap();
    let repeated: Vec<_> = output.lines().filter_map(|line| line.split("repeats board ").nth(1)).collect();
    assert_eq!(repeated, ["2", "1", "3"]);
    assert!(output.contains("2 5 1 4 0 3"), "{output}");
}

#[test]
fn skipped_lines_are_counted_and_shown() {
    let text = "Solving\nSolution 1: 1 3 0 2\nStep 1\nStep 2\nSolution 2: 2 0 3 1\n";
    let run = check(text, &["--format", "json"]).success();
    assert_eq!(stderr(&run), "skipped 3 lines; the first is line 1: Solving\n");
    assert_eq!(serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()["skipped_lines"], 3);
    let one = check("# 1\n# 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0", &["--format", "json", "-q"]).success().stderr("");
    assert_eq!(serde_json::from_slice::<Value>(&one.get_output().stdout).unwrap()["skipped_lines"], 1);
}

#[test]
fn bad_boards_that_look_like_something_else_are_named() {
    for text in ["[1, 3, 0, 2]\n[]\n[2, 0, 3, 1]", "Solution: 2413\nSolution: 1123", "q: [0, 2, 4, 1, 3]\nq: [0]"] {
        let run = check(text, &["--format", "json"]).code(1);
        assert_eq!(serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()["faults"][0]["line"], 2);
    }
    let run = check("Solution 1: timeout\nSolution 2: 1 3 0 2", &[]).code(2);
    assert!(stderr(&run).contains("line 1, column 1: no board can be read here, though line 2"), "{}", stderr(&run));
}

#[test]
fn a_mistyped_flag_is_no_board() {
    assert!(stderr(&queens(&["check", "--al"]).code(2)).contains("'--all'"));
    assert!(stderr(&queens(&["moves", "--count", "b4 d5"]).code(2)).contains("'--counts'"));
    queens(&["check", "-1 3 0 2", "--partial"]).success();
    queens(&["check", "--Q-/Q---/---Q/-Q--"]).success();
    queens(&["check", "2 4 1 3", "--base", "0", "--base", "1"]).success();
}
