//! The reader accounts for every token: blocked squares by name, many boards in one text, and damaged boards.

use queens::board::{Base, Notation, ReadErrorKind, Reader, Setting};
use queens::solve::Solutions;
use queens::{Board, Square};

fn solutions(size: usize) -> Vec<Board> {
    Solutions::new(&Board::new(size).unwrap()).collect()
}

fn all_boards(reader: Reader, text: &str) -> Result<Vec<Board>, String> {
    reader.boards(text.as_bytes()).map(|found| found.map(|found| found.board).map_err(|it| it.to_string())).collect()
}

/// Reports every text that is misread, and not only the first.
#[track_caller]
fn assert_all_read(reader: Reader, expected: &[Board], texts: &[impl AsRef<str>]) {
    let outcomes = texts.iter().map(|text| (text.as_ref(), all_boards(reader, text.as_ref())));
    let shown = |boards: Vec<Board>| boards.iter().map(Board::to_string).collect::<Vec<_>>();
    let misread = outcomes.filter(|(_, read)| read.as_deref() != Ok(expected));
    let misread: Vec<_> = misread.map(|(text, read)| format!("{text:?} gave {:?}", read.map(shown))).collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[test]
fn squares_under_the_name_of_blocks_are_blocked() {
    let mut board = Board::new(6).unwrap();
    board.block(Square::new(2, 5)).unwrap();
    board.block(Square::new(3, 3)).unwrap();
    let from_zero = [
        r#"{"n": 6, "blocks": [[2, 5], [3, 3]]}"#,
        r#"{"blocked": [[2, 5], [3, 3]], "size": 6}"#,
        "{\n  \"size\": 6,\n  \"queens\": [],\n  \"blocked\": [\n    [2, 5],\n    [3, 3]\n  ]\n}",
        r#"{"n": 6, "blocked": [{"row": 2, "col": 5}, {"row": 3, "col": 3}]}"#,
        "n = 6\nblocked: (2, 5), (3, 3)",
        "n = 6\nBlocked squares:\n2 5\n3 3",
        "size: 6\nblocked: f4 d3",
        "n = 6\nblocked = {(2, 5), (3, 3)}",
    ];
    assert_all_read(Reader::new().base(Base::Zero), &[board.clone()], &from_zero);
    let from_one = [
        "board(6). block(3,6). block(4,4).",
        "block(3,6).\nblock(4,4).\nboard(6).\n",
        "% an instance\nboard(6).\nblocked(3, 6).\nblocked(4, 4).",
        "letting n = 6\nletting blocks = [[3,6],[4,4]]",
        r#"{"n": 6, "block": [[3, 6], [4, 4]]}"#,
    ];
    assert_all_read(Reader::new().base(Base::One), &[board.clone()], &from_one);

    board.place(Square::new(0, 1)).unwrap();
    let with_a_queen = [
        "board(6). queen(1,2). block(3,6). block(4,4).",
        "block(3,6) queen(1,2) block(4,4)",
        r#"{"n": 6, "queens": [[1, 2]], "blocks": [[3, 6], [4, 4]]}"#,
        r#"{"blocks": [[3, 6], [4, 4]], "queens": [2, null, null, null, null, null]}"#,
        "2 _ _ _ _ _\nblocked: (3, 6) (4, 4)",
    ];
    assert_all_read(Reader::new().base(Base::One).size(6), &[board], &with_a_queen);
}

#[test]
fn facts_terms_arrays_and_addresses_are_read() {
    let texts = [
        "queen(1,2).\nqueen(2,4).\nqueen(3,1).\nqueen(4,3).",
        "q(1,2). q(2,4). q(3,1). q(4,3).",
        "[1/2,2/4,3/1,4/3]",
        "S = [1/2, 2/4, 3/1, 4/3] .",
        "q = array2d(1..4, 1..4, [0,1,0,0, 0,0,0,1, 1,0,0,0, 0,0,1,0]);\n----------\n==========",
        "q = array2d(1..4, 1..4, [false, true, false, false, false, false, false, true, true, false, false, false, \
         false, false, true, false]);",
        "q = [1: 2, 2: 4, 3: 1, 4: 3];",
        "n = 4\n[0,1,0,0,0,0,0,1,1,0,0,0,0,0,1,0]",
        "{\"size\": 4, \"board\": [0,1,0,0,0,0,0,1,1,0,0,0,0,0,1,0]}",
        "https://example.org/editor?fen=1Q2%2f3Q%2fQ3%2f2Q1+w+-+-+0+1&color=white",
    ];
    assert_all_read(Reader::new().base(Base::One), &solutions(4)[..1], &texts);
}

#[test]
fn csplib_s_two_lists_of_diagonals_block_what_its_one_list_does() {
    let one: Board = "n = 5\ndiags = [[1, 1], [6, 1], [6, 0], [3, 0]]".parse().unwrap();
    let texts = [
        "letting n = 5\nletting sumdiags = [1, 6]\nletting diffdiags = [-2, 1]",
        "n = 5;\nnumsum = 2;\nsumdiags = [1, 6];\nnumdiff = 2;\ndiffdiags = [-2, 1];",
    ];
    assert_all_read(Reader::new(), &[one], &texts);
}

/// The ways in which solvers print one board.
const FORMS: [fn(&Board) -> String; 13] = [
    |board| board.to_string(),
    |board| format!("{:?}", columns(board, 0)),
    |board| format!("{:?}", columns(board, 1)),
    |board| format!("q = {:?};", columns(board, 1)),
    |board| format!("{{\"n\":{},\"columns\":{:?}}}", board.size(), columns(board, 0)),
    |board| format!("{:?}", columns(board, 0).into_iter().enumerate().collect::<Vec<_>>()),
    |board| format!("{board:#}"),
    |board| format!("{board:#}").replace('.', "0 ").replace('Q', "1 "),
    |board| format!("{board:#}").replace('.', "- ").replace('Q', "Q "),
    |board| format!("{:?}", format!("{board:#}").lines().collect::<Vec<_>>()),
    |board| board.display_as(Notation::Pairs).unwrap().to_string(),
    |board| board.display_as(Notation::Fen).unwrap().to_string(),
    |board| board.queens().map(|queen| format!("queen({},{})", queen.row, queen.column)).collect::<Vec<_>>().join(" "),
];

fn columns(board: &Board, base: usize) -> Vec<usize> {
    board.queens().map(|queen| queen.column + base).collect()
}

#[test]
fn a_solver_s_whole_output_is_read_in_any_form_and_layout() {
    let layouts: [fn(usize, &str) -> String; 7] = [
        |_, board| format!("{board}\n"),
        |_, board| format!("{board}\n\n"),
        |_, board| format!("{board}\n----------\n"),
        |number, board| format!("Solution {number}:\n{board}\n"),
        |number, board| format!("Solution #{number}\n\n{board}\n\n"),
        |number, board| format!("Answer: {number}\n{board}\n"),
        |number, board| format!("=== Solution {number}, time = 0.01 s ===\n{board}\n"),
    ];
    for size in [4, 5, 6, 8, 10, 12] {
        let boards: Vec<Board> = Solutions::new(&Board::new(size).unwrap()).take(7).collect();
        let mut texts = Vec::new();
        for (form, layout) in FORMS.iter().flat_map(|form| layouts.map(|layout| (form, layout))) {
            let text: String = boards.iter().zip(1..).map(|(board, number)| layout(number, &form(board))).collect();
            texts.push(format!("Solving {size} queens\n{text}Found {} solutions in 0.2 s\n", boards.len()));
            texts.push(text.replace('\n', "\r\n"));
        }
        assert_all_read(Reader::new(), &boards, &texts);
    }
}

#[test]
fn boards_inside_one_array_or_after_their_numbers_are_told_apart() {
    let texts = [
        "[[1, 3, 0, 2], [2, 0, 3, 1]]",
        "[(1, 3, 0, 2), (2, 0, 3, 1)]",
        "[2 4 1 3; 3 1 4 2]",
        "[[1 3 0 2]\n [2 0 3 1]]",
        "[\n  [\n    1,\n    3,\n    0,\n    2\n  ],\n  [\n    2,\n    0,\n    3,\n    1\n  ]\n]",
        r#"{"n": 4, "count": 2, "solutions": [[1, 3, 0, 2], [2, 0, 3, 1]]}"#,
        r#"[{"n": 4, "columns": [1, 3, 0, 2]}, {"n": 4, "columns": [2, 0, 3, 1]}]"#,
        r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#,
        "[[(0, 1), (1, 3), (2, 0), (3, 2)], [(0, 2), (1, 0), (2, 3), (3, 1)]]",
        "1: 1 3 0 2\n2: 2 0 3 1",
        "1) 2 4 1 3\n2) 3 1 4 2",
        "Solution 1: 1 3 0 2\nSolution 2: 2 0 3 1\nTotal: 2",
        "Qs = [2, 4, 1, 3] ;\nQs = [3, 1, 4, 2] ;\nfalse.",
        "2413\n3142",
        "first,second,third,fourth\n2,4,1,3\n3,1,4,2",
        "1 3 0 2\n2 0 3 1\n2\n",
        ". Q . .\n. . . Q\nQ . . .\n. . Q .\nn,count,time,nodes\n. . Q .\nQ . . .\n. . . Q\n. Q . .",
    ];
    assert_all_read(Reader::new(), &solutions(4), &texts);
}

#[test]
fn pairs_that_repeat_a_row_early_stay_one_board_and_leave_later_boards_alone() {
    let twice = "(0, 0)\n(0, 2)\n(1, 1)\n(1, 3)\n(2, 0)\n(2, 2)\n(3, 1)\n(3, 3)\n";
    let sound = "(0, 1)\n(1, 3)\n(2, 0)\n(3, 2)\n(0, 2)\n(1, 0)\n(2, 3)\n(3, 1)\n";
    let expected = [vec!["Q.Q./.Q.Q/Q.Q./.Q.Q".parse().unwrap()], solutions(4)].concat();
    assert_all_read(Reader::new().size(4), &expected, &[format!("{twice}and then\n{sound}")]);
}

#[test]
fn a_stream_gives_each_board_its_line_and_counts_what_it_skipped() {
    let text = "Solutions\n\n1 3 0 2\n# the mirror image\n2 0 3 1\nDone.";
    let mut boards = Reader::new().boards(text.as_bytes());
    let found: Vec<_> = boards.by_ref().map(Result::unwrap).map(|it| (it.line, it.notation, it.base)).collect();
    assert_eq!(found, [3, 5].map(|line| (line, Notation::List, Some(Base::Zero))));
    assert_eq!(boards.skipped_lines(), 3);
}

#[test]
fn boards_that_share_a_line_all_get_its_number() {
    let text = "\nq = [1, 3, 0, 2]; q = [2, 0, 3, 1]; q = [1, 3,\n0, 2]; q = [2, 0, 3, 1]\n\nq = [1, 3, 0, 2]";
    let lines: Vec<_> = Reader::new().boards(text.as_bytes()).map(|found| found.unwrap().line).collect();
    assert_eq!(lines, [2, 2, 2, 3, 5]);
}

#[test]
fn the_kinds_of_error_can_be_told_apart_and_name_their_settings() {
    let cases = [
        ("", ReadErrorKind::NoBoard, None),
        ("\x01\x02", ReadErrorKind::Binary, None),
        ("1\n3\n0\n2\n#REF!", ReadErrorKind::Malformed, None),
        ("1\n3\n#N/A\n2", ReadErrorKind::Malformed, None),
        ("2 4 _ 3", ReadErrorKind::OffBoard, Some(Setting::Base(Base::One))),
        ("n = 5\n1 3 0 2", ReadErrorKind::WrongSize, None),
        ("(0, 1), (1, 3)", ReadErrorKind::Ambiguous, Some(Setting::AnySize)),
        ("[[1,3,0,2],[2,0,3,1]]", ReadErrorKind::SeveralBoards, None),
        ("n = 100000001\ninit = []", ReadErrorKind::TooLarge, None),
    ];
    for (text, kind, setting) in cases {
        let error = Reader::new().read(text).unwrap_err();
        assert_eq!((error.kind(), error.settings().first().copied()), (kind, setting), "{text:?}: {error}");
        assert!(!error.cause().contains("--"), "{error}");
    }
}

/// Replaces a cell, drops or doubles a row, or puts junk into the board.
fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    const JUNK: [&str; 12] = ["x", "?", "7", "99", "Q", "oops", "#REF!", "2.5", "-3", "*", "é", "@"];
    let mut rows: Vec<String> = text.lines().map(str::to_owned).collect();
    let row = random.usize(..rows.len());
    let cells: Vec<usize> =
        rows[row].match_indices(|cell: char| cell.is_ascii_digit() || ".Q".contains(cell)).map(|(at, _)| at).collect();
    let cell = cells[random.usize(..cells.len())];
    let junk = JUNK[random.usize(..JUNK.len())];
    match random.usize(..5) {
        0 if rows.len() > 1 => drop(rows.remove(row)),
        1 => rows.insert(row, rows[row].clone()),
        // A word before a row is prose.
        2 if cell > cells[0] => rows[row].insert_str(cell, &format!("{junk} ")),
        3 if row > 0 => rows.insert(row, junk.to_owned()),
        _ => rows[row].replace_range(cell..=cell, junk),
    }
    rows.join("\n")
}

#[test]
fn a_damaged_board_is_never_read_as_the_sound_one() {
    let forms: Vec<fn(&Board) -> String> = vec![
        |board| board.to_string().replace(' ', "\n"),
        |board| board.to_string().replace(' ', ","),
        |board| format!("{board:#}").replace('.', "0,").replace('Q', "1,").replace(",\n", "\n"),
        |board| board.display_as(Notation::Squares).unwrap().to_string(),
        |board| board.queens().map(|queen| format!("{} {}\n", queen.row, queen.column)).collect(),
    ];
    // The `n` of the JSON form may be damaged into a label like any other, which leaves the board whole.
    let forms = [&forms[..], &FORMS[..4], &FORMS[5..]].concat();
    let boards = [4, 5, 6, 8, 10].map(solutions);
    let mut random = fastrand::Rng::with_seed(16);
    let mut misread = Vec::new();
    for _ in 0..20_000 {
        let board = random.choice(random.clone().choice(&boards).unwrap()).unwrap();
        let sound = random.choice(&forms).unwrap()(board);
        let reader = if random.bool() { Reader::new() } else { Reader::new().size(board.size()) };
        let damaged = damage(&sound, &mut random);
        let found = reader.boards(damaged.as_bytes()).only();
        if damaged.trim_end() != sound.trim_end()
            && found.is_ok_and(|found| found.board == *board && found.warning.is_none())
        {
            misread.push(damaged);
        }
    }
    assert!(misread.is_empty(), "{} texts, such as {:#?}", misread.len(), &misread[..misread.len().min(20)]);
}
