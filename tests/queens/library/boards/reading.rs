//! What people paste is read as the board that they meant, or refused with the place and the remedy.

use queens::board::{Base, Notation, Reader};
use queens::{Board, Square};

fn solution() -> Board {
    Board::from_columns([1, 3, 0, 2]).unwrap()
}

/// Reports every text that is misread, and not only the first.
#[track_caller]
fn assert_all_read(reader: Reader, expected: &Board, texts: &[&str]) {
    let misread = texts.iter().map(|text| (text, reader.read(text))).filter(|(_, read)| read.as_ref() != Ok(expected));
    let misread: Vec<_> =
        misread.map(|(text, read)| format!("{text:?} gave {:?}", read.map(|board| board.to_string()))).collect();
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

#[track_caller]
fn assert_all_refused(reader: Reader, cases: &[(&str, &str)]) {
    let outcome = |text| reader.read(text).map_or_else(|error| error.to_string(), |board| format!("the board {board}"));
    let wrong = cases
        .iter()
        .map(|&(text, wanted)| (text, wanted, outcome(text)))
        .filter(|(_, wanted, got)| !got.contains(wanted));
    let wrong: Vec<_> =
        wrong.map(|(text, wanted, got)| format!("{text:?} should say {wanted:?}, but gave: {got}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn lists_are_read_however_they_are_punctuated() {
    let texts = [
        "1 3 0 2",
        "[1, 3, 0, 2]",
        "2;4;1;3",
        "2413",
        "1302",
        "(1, 3, 0, 2)",
        "{1,3,0,2}",
        "1,3,0,2,",
        "\t1,3,0,2",
        "2;4;1;3;",
        "1\t3\t0\t2\t",
        "1\n3\n0\n2\n",
        "1,\r\n3,\r\n0,\r\n2\r\n",
        "1\r3\r0\r2",
        "\u{feff}1 3 0 2\r\n\r\n",
        "'1 3 0 2'",
        "\"1\",\"3\",\"0\",\"2\"",
        "1E+00,3E+00,0E+00,2E+00",
        "1\u{a0}3\u{a0}0\u{a0}2",
        "| 1 | 3 | 0 | 2 |",
        "[[1, 3, 0, 2]]",
        "[[1],[3],[0],[2]]",
        "[\n  1,\n  3,\n  0,\n  2\n]",
        "4\n1 3 0 2",
        "\x1b[32m1 3 0 2\x1b[0m",
    ];
    assert_all_read(Reader::new(), &solution(), &texts);
}

#[test]
fn what_programs_and_solvers_print_is_read() {
    let texts = [
        "array([1, 3, 0, 2])",
        "np.array([1, 3, 0, 2], dtype=np.int32)",
        "[1. 3. 0. 2.]",
        "[1.0, 3.0, 0.0, 2.0]",
        "[1 3\n 0 2]",
        "1.000e+00\n3.000e+00\n0.000e+00\n2.000e+00",
        "[np.int64(1), np.int64(3), np.int64(0), np.int64(2)]",
        "Out[3]: array([1, 3, 0, 2])",
        ">>> solve(4)\n[1, 3, 0, 2]",
        "let queens = vec![1, 3, 0, 2];",
        "int q[] = {1, 3, 0, 2};",
        "q <- c(2, 4, 1, 3)",
        "q = [2, 4, 1, 3];\n----------\n==========",
        "n = 4;\nq = array1d(1..4, [2, 4, 1, 3]);",
        "Qs = [2, 4, 1, 3].",
        "language Essence 1.3\nletting queens be [2, 4, 1, 3; int(1..4)]",
        "{\"n\": 4, \"queens\": [1, 3, 0, 2], \"seconds\": 0.5}",
        "{\n  \"n\": 4,\n  \"queens\": [\n    1,\n    3,\n    0,\n    2\n  ],\n  \"name\": \"first\"\n}",
        "{0: 1, 1: 3, 2: 0, 3: 2}",
        "{\"0\": 1, \"1\": 3, \"2\": 0, \"3\": 2}",
        "sat\n[Q_3 = 1, Q_1 = 2,\n Q_2 = 4, Q_4 = 3]",
        "q[0] = 1\nq[1] = 3\nq[2] = 0\nq[3] = 2",
        "[{\"row\":0,\"col\":1},{\"row\":1,\"col\":3},{\"col\":0,\"row\":2},{\"row\":3,\"col\":2}]",
        "```python\n[1, 3, 0, 2]\n```",
    ];
    assert_all_read(Reader::new(), &solution(), &texts);
    let clingo = "Answer: 1\nqueen(1,2) queen(2,4) queen(3,1) queen(4,3)\nSATISFIABLE\nModels : 1+\nTime : 0.003s";
    assert_all_read(Reader::new().base(Base::One), &solution(), &[clingo]);
}

#[test]
fn grids_are_read_in_every_dress() {
    let texts = [
        ".Q..\n...Q\nQ...\n..Q.",
        ". Q . .\n. . . Q\nQ . . .\n. . Q .",
        "_q__\n___q\nq___\n__q_",
        "-♛--\n---♛\n♕---\n--♕-",
        "· ♛\u{fe0e} · ·\n· · · ♛\n♛ · · ·\n· · ♛ ·",
        "\t.Q..\t\n\t...Q\n\tQ...\n\t..Q.",
        ".Q../...Q/Q.../..Q.",
        ".Q.. / ...Q / Q... / ..Q.",
        ".Q.. ...Q Q... ..Q.",
        ".Q..\\n...Q\\nQ...\\n..Q.",
        "0100\n0001\n1000\n0010",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
        "0100 0001 1000 0010",
        "0,1,0,0,\n0,0,0,1,\n1,0,0,0,\n0,0,1,0",
        ",Q,,\r\n,,,Q\r\nQ,,,\r\n,,Q,\r\n",
        ";1;;\n;;;1\n1;;;\n;;1;",
        "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t",
        "\"\",\"Q\",\"\",\"\"\n\"\",\"\",\"\",\"Q\"\n\"Q\",\"\",\"\",\"\"\n\"\",\"\",\"Q\",\"\"",
        ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
        "sep=;\n0;1;0;0\n0;0;0;1\n1;0;0;0\n0;0;1;0\n;;;",
        "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
        "x = [| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0 |];",
        "array([[False,  True, False, False],\n \
         [False, False, False,  True],\n [ True, False, False, False],\n [False, False,  True, False]])",
        "[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]",
        "[['.', 'Q', '.', '.'], ['.', '.', '.', 'Q'], ['Q', '.', '.', '.'], ['.', '.', 'Q', '.']]",
        "[[' ' 'Q' ' ' ' ']\n [' ' ' ' ' ' 'Q']\n ['Q' ' ' ' ' ' ']\n [' ' ' ' 'Q' ' ']]",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "{\"board\": [[null,1,null,null],[null,null,null,1],[1,null,null,null],[null,null,1,null]]}",
        "+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n| Q |   |   |   |\n\
         |   |   | Q |   |\n+---+---+---+---+",
        "┌─────────┐\n│ . Q . . │\n│ . . . Q │\n│ Q . . . │\n\
         │ . . Q . │\n└─────────┘",
        "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d",
        "|   | a | b | c | d |\n|---|---|---|---|---|\n| 4 |   | Q |   |   |\n| 3 |   |   |   | Q |\n\
         | 2 | Q |   |   |   |\n| 1 |   |   | Q |   |",
        "4\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
        "Solution: [1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.",
    ];
    assert_all_read(Reader::new(), &solution(), &texts);
}

#[test]
fn pairs_squares_fen_index_and_param_are_read() {
    let texts = [
        "(0, 1), (1, 3), (2, 0), (3, 2)",
        "[[3,2],[0,1],[1,3],[2,0]]",
        "row,col\n0,1\n1,3\n2,0\n3,2",
        "row,col\n0,1\n1,3\n2,0\n3,2\n,\n,",
        "x,y\n1,0\n3,1\n0,2\n2,3",
        "0,1 1,3 2,0 3,2",
        "(1,2) (2,4) (3,1) (4,3)",
        "1Q2/3Q/Q3/2Q1",
        "1q2/3q/q3/2q1 w - - 0 1",
        "[Event \"Puzzle\"]\n[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]",
        "https://example.org/editor/1Q2/3Q/Q3/2Q1_w_-_-_0_1",
        "letting n = 4\nletting init = [[0,1],[1,3],[2,0],[3,2]]",
        "language ESSENCE' 1.0\n$ a comment\nletting n be 4\nletting init be [[0,1],\n[1,3],[2,0],[3,2],\n]",
    ];
    assert_all_read(Reader::new(), &solution(), &texts);
    assert_all_read(
        Reader::new().size(4),
        &solution(),
        &["b4 d3 a2 c1", "Qb4, Qd3, Qa2, Qc1", "B4 D3 A2 C1", "['b4', 'd3', 'a2', 'c1']", "White: b4 d3 a2 c1"],
    );
    assert_all_read(Reader::new().notation(Notation::Index), &solution(), &["1 7 8 14", "[14, 8, 7, 1]"]);
    assert_all_read(Reader::new().notation(Notation::Index).base(Base::One).size(4), &solution(), &["2 8 9 15"]);
    let wide = Board::from_queens(30, [Square::new(0, 27), Square::new(26, 16)]).unwrap();
    assert_all_read(Reader::new().size(30), &wide, &["ab30 q4", "Q4 AB30"]);
}

#[test]
fn titles_comments_and_line_ends_change_nothing() {
    let boards = [
        "1 3 0 2",
        "2413",
        "1\n3\n0\n2",
        ".Q..\n...Q\nQ...\n..Q.",
        "0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,",
        "b4 d3 a2 c1",
        "(0, 1), (1, 3), (2, 0), (3, 2)",
        "1Q2/3Q/Q3/2Q1",
        "letting n = 4\nletting init = [[0,1],[1,3],[2,0],[3,2]]",
    ];
    let titles = [
        "My board",
        "# 2 0 3 1",
        "# queens",
        "# \"Eight queens\" [1850]",
        "// first",
        "% first",
        "Solution 1:",
        "Solution #1",
        "4 queens",
        "4-Queens solution 1 of 2",
        "4x4",
        "4 x 4 board",
        "n = 4",
        "Exported: 2026-03-14 10:00",
        "Saved 12/25/2026",
        "2026-03-14",
        "2026-03-14 export",
        "# 1",
        "Puzzle, 1850",
        "Lösung,,,",
        "Queens (n=4)",
        "Puzzle\n=======",
        "##########",
        "八皇后",
        "Nauck's \"puzzle\" (1850)",
    ];
    let dressed = |board, title| {
        let windows = format!("\u{feff}{title}\n\n{board}\n\n").replace('\n', "\r\n");
        [format!("{title}\n{board}"), windows, format!("{board} # the first\nDone.")]
    };
    let texts: Vec<String> =
        boards.iter().flat_map(|board| titles.map(|title| dressed(board, title))).flatten().collect();
    assert_all_read(Reader::new().size(4), &solution(), &texts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn empty_rows_and_blocked_squares_are_kept() {
    let partial = Board::from_columns([None, Some(3), None, Some(2)]).unwrap();
    let texts = [
        "_ 3 _ 2",
        ". 3 . 2",
        "-1 3 -1 2",
        "[None, 3, None, 2]",
        "[null,3,null,2]",
        ",3,,2",
        "_3_2",
        "-1\n3\n-1\n2",
        "----\n---Q\n----\n--Q-",
        ",,,\n,,,Q\n,,,\n,,Q,",
        ",,,\n,,,1\n,,,\n,,1,",
        "\t\t\t\n\t\t\tQ\n\t\t\t\n\t\tQ\t",
        "|_|_|_|_|\n|_|_|_|Q|\n|_|_|_|_|\n|_|_|Q|_|",
        "4/3Q/4/2Q1",
    ];
    assert_all_read(Reader::new(), &partial, &texts);
    assert_all_read(Reader::new().base(Base::One), &partial, &["_ 4 _ 3"]);
    let top = Board::from_columns([Some(1), Some(3), None, None]).unwrap();
    assert_all_read(Reader::new().size(4), &top, &["1,3,,", "1\t3\t\t", ",Q,,\n,,,Q", "(0, 1) (1, 3)"]);

    let mut blocked = Board::from_queens(3, [Square::new(1, 1)]).unwrap();
    for (row, column) in [(0, 0), (0, 1), (0, 2), (1, 0)] {
        blocked.block(Square { row, column }).unwrap();
    }
    let param = "letting n = 3\nletting init = [[1,1]]\nletting blocks = [[1,1],[1,2],[1,3],[2,1],\n]";
    assert_all_read(
        Reader::new(),
        &blocked,
        &["###\n#Q.\n...", "# a note\n# # #\n# Q . # the queen\n. . .", "#,#,#\n#,Q,\n,,", param],
    );
    assert_eq!("Q,,\n,,\n,,# // last".parse::<Board>().unwrap().to_string(), "Q..\n...\n..#");
    let all_blocked: Board = "3 # # #\n2 # # #\n1 # # #\n  a b c\n".parse().unwrap();
    assert_eq!(all_blocked.to_string(), "###\n###\n###");
    let diagonals: Board = "n =  4\nnumdiags =  2\ndiags =  [[1, 1], [5, 0]]".parse().unwrap();
    assert_eq!(diagonals.to_string(), ".#..\n#...\n#...\n.#..");
}

#[test]
fn utf16_and_windows_1252_are_decoded() {
    let units = || "·\t♛\t·\t·\r\n·\t·\t·\t♛\r\n♛\t·\t·\t·\r\n·\t·\t♛\t·\r\n".encode_utf16();
    let files = [
        [0xfeff].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect(),
        [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
        b"L\xf6sung\n\xb7Q\xb7\xb7\n\xb7\xb7\xb7Q\nQ\xb7\xb7\xb7\n\xb7\xb7Q\xb7\x1a".to_vec(),
    ];
    for file in files {
        assert_eq!(Reader::new().read_bytes(&file), Ok(solution()), "{file:?}");
    }
    // Without its byte-order mark, UTF-16 cannot be told from any other bytes.
    for file in [b"\x89PNG\r\n\x1a\n\0\0".as_slice(), b"1\0 \x003\0 \x000\0 \x002\0"] {
        assert!(Reader::new().read_bytes(file).unwrap_err().to_string().contains("binary"));
    }
}

#[test]
fn an_ambiguous_text_names_the_flag_that_settles_it() {
    let cases = [
        ("2 4 _ 3", "--base 1"),
        ("2 4 2 3", "--base 1"),
        ("(1,2) (2,4) (3,1) (4,2)", "--base 1"),
        ("1\t\t3\t\t0\t\t2", "--size 4"),
        ("(0, 1), (1, 3)", "--size"),
        ("1 7 8 14", "--read-as index"),
        ("[[0,0],[1,1]]", "--read-as grid"),
        ("1 3 0 2\n2 0 3 1", "--read-as list"),
        ("1,3,,", "--size 4"),
        ("1\t\t0\t2", "--size 4"),
        ("j10", "--size"),
        (",Q,,\n,,,Q", "--size 4"),
        ("1 3 0 2\n_ _ _ _", "--read-as list"),
    ];
    assert_all_refused(Reader::new(), &cases);
    assert_all_refused(Reader::new().size(4), &[("(4, 3)", "--base 1")]);
    assert_all_refused(Reader::new().base(Base::Zero), &[("2 4 1 3", "off the 4 × 4 board")]);
}

#[test]
fn a_fault_is_named_with_its_place() {
    let cases = [
        ("", "empty"),
        ("# nothing\n", "no board"),
        ("2-4-1-3", "`2-4-1-3`"),
        ("{\"n\": 5, \"queens\": [1, 3, 0, 2]}", "stated in the text is 5"),
        ("hello", "line 1, column 1: `hello`"),
        ("1 3 9 2", "line 1, column 5: `9` is off"),
        ("1 3 x 2", "line 1, column 5: `x`"),
        ("1 3 zero 2", "column 5: `zero`"),
        ("1 -2 0 2", "`-2`"),
        ("1 2.5 0 2", "`2.5`"),
        ("[1, 3, 0", "never closed"),
        ("1, 3, 0, 2]", "closes nothing"),
        ("[0 2 ... 5 7]", "left out"),
        ("1\n3\noops\n0\n2", "lone number"),
        ("[[1,3,0,2],[2,0,3,1]]", "one board at a time"),
        ("0123456789", "at most 9"),
        ("Q 1 1\n1 1 .\n1 . 1", "line 1, column 3: `1` may or may not be a queen"),
        ("Title\r\n.Q..\r\n...Q\r\nQ..\r\n..Q.", "line 4, column 1: the grid is ragged"),
        ("·♛··\n···♛\n♛·X·\n··♛·", "line 3, column 3: `X`"),
        (".Q..\n...Q\nQ...", "not square"),
        ("0 1 0 0\n0 0 0 1\n1 0 7 0\n0 0 1 0", "line 3, column 5: `7`"),
        ("0 1 0 0\n0 0 1\n1 0 0 0\n0 0 1 0", "line 2"),
        ("b4 d5 oops\nc1", "`oops`"),
        ("b4 b4", "second time"),
        ("a0", "off the"),
        ("(0,1),(1,3,4)", "do not fill"),
        ("1Q2/3Q/Q4/2Q1", "column 8: this rank has 5 squares"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "not a queen"),
        ("{\"queens\": [[0,1]], \"blocked\": [[1,0]]}", "several"),
        ("letting n = 4\nletting blocks = [[0,1]]", "line 2, column 20"),
        ("letting blocks = [[1,1]]", "size is missing"),
        ("n = 4\ninit = [[0, 1], [x1, 3]]", "`x1`"),
        ("1 3 0 2 | 0", "separator changes"),
        ("[2, 4, true, 3]", "`true`"),
        ("8", "lone number"),
        ("n = 4\ndiags = [[7, 1]]", "not a diagonal"),
        ("n = 4\ninit = [[0,0]]\nblocks = [[1,1]]", "blocked"),
    ];
    assert_all_refused(Reader::new(), &cases);
    assert_all_refused(
        Reader::new().size(5),
        &[
            ("1 3 0 2", "size given is 5"),
            ("1 3 0 2,", "size given is 5"),
            ("[", "never closed"),
            ("#REF!,1\n1,3", "`#REF!`"),
            ("(0, one)\n(1, 3)", "`one`"),
            ("1 3 oops bad\n0 2", "`oops`"),
            ("1. 1 3 0 2", "size given is 5"),
            (",Q,,\n,,,Q\nQ,,,\n,,Q,", "size given is 5"),
        ],
    );
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let wide = format!("Q{0}\n.{0}", ".".repeat(10_000));
    let cases = [
        (&*wide, "at most 10000"),
        ("n = 100000001\ninit = []", "too large"),
        ("n = 100000000\ndiags = [[99999999, 1]]", "at most 10000000"),
    ];
    assert_all_refused(Reader::new(), &cases);
    assert_eq!(Reader::new().size(0).read(",,").ok(), Board::new(0).ok());
    assert_all_refused(Reader::new().size(usize::MAX), &[("b4", "too large"), ("(0, 1)", "too large")]);
}

#[test]
fn many_lines_of_too_many_digits_are_refused() {
    for digits in 10..600 {
        let text = format!("{}\n", "9".repeat(digits)).repeat(70);
        let error = Reader::new().boards(text.as_bytes()).find_map(Result::err).unwrap().to_string();
        assert!(error.contains("line 1, column 1"), "{digits} digits: {error}");
    }
}
