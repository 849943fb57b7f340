//! `queens moves`, and the completions of each move as pictures.

use std::collections::HashMap;

use crate::common::{QUEENS, json, refusal, stdout};
use queens::board::Symmetry;
use queens::draw::Colour;
use queens::solve::Solutions;
use queens::{Board, Square};

/// What `moves --counts --format csv` should print, found by listing the completions.
fn listed_counts(board: &Board) -> String {
    let mut counts: HashMap<Square, u32> = HashMap::new();
    for solution in Solutions::new(board) {
        solution.queens().for_each(|queen| *counts.entry(queen).or_default() += 1);
    }
    let line = |square: Square| {
        format!(
            "{},{},{},{}\n",
            square.row,
            square.column,
            square.name(board.size()),
            counts.get(&square).unwrap_or(&0)
        )
    };
    "row,column,square,completions\n".to_owned() + &board.free_squares().map(line).collect::<String>()
}

fn assert_counts_are_right(board: &Board, threads: &str) {
    let grid = format!("{board:#}");
    let counted = stdout(&["moves", &grid, "--counts", "--format", "csv", "--threads", threads]);
    assert_eq!(counted, listed_counts(board), "{grid}");
}

#[test]
fn the_counts_agree_with_the_listed_completions_whatever_symmetry_the_board_has() {
    let mut random = fastrand::Rng::with_seed(1);
    for (symmetry, threads) in Symmetry::ALL.into_iter().zip(["1", "2", "3", "100"].into_iter().cycle()) {
        for size in [8, 9] {
            let mut board = Board::new(size).unwrap();
            let mut square = Square::new(random.usize(..size), random.usize(..size));
            while board.block(square).unwrap() {
                square = symmetry.apply(square, size);
            }
            assert_counts_are_right(&board, threads);
        }
    }
    for queens in [&[][..], &[Square::new(4, 4)], &[Square::new(0, 0)], &[Square::new(1, 3), Square::new(5, 2)]] {
        assert_counts_are_right(&Board::from_queens(9, queens.iter().copied()).unwrap(), "3");
    }
}

#[test]
fn a_board_with_many_free_rows_is_counted_too() {
    // Only the squares of two solutions are open.
    let solution = queens::solve::Solver::new(&Board::new(20).unwrap()).run().unwrap().unwrap();
    let other = solution.transformed(Symmetry::Mirror);
    let mut board = Board::new(20).unwrap();
    let squares = (0..400).map(|index| Square::new(index / 20, index % 20));
    for square in squares.filter(|&square| !solution.has_queen(square) && !other.has_queen(square)) {
        board.block(square).unwrap();
    }
    assert_counts_are_right(&board, "2");
}

#[test]
fn the_csv_has_a_header_unless_the_board_is_refused() {
    assert_eq!(stdout(&["moves", "1 3 0 _", "--format", "csv"]), "row,column,square\n3,2,c1\n");
    assert_eq!(stdout(&["moves", "1 3 0 2", "--counts", "--format", "csv"]), "row,column,square,completions\n");
    assert!(refusal(&["moves", "--size", "100000", "--counts", "--format", "csv"], 2).contains("up to n = 32"));
}

#[test]
fn a_closed_pipe_ends_the_counts() {
    // The first move leaves the second row no square, so it is counted at once. The third would take years.
    let mut board = Board::new(32).unwrap();
    (2..32).for_each(|column| assert!(board.block(Square::new(1, column)).unwrap()));
    let (_, closed) = std::io::pipe().unwrap();
    let mut moves = std::process::Command::new(QUEENS);
    assert!(moves.args(["moves", &format!("{board:#}"), "--counts"]).stdout(closed).status().unwrap().success());
}

#[test]
fn show_gives_each_free_square_its_completions() {
    assert_eq!(stdout(&["show", "1 _ _ _", "--completions"]), ". Q . .\n. . . 1\n1 . 0 .\n0 . 1 0\n");
    assert!(stdout(&["show", "--size", "8", "--completions"]).starts_with(" 4  8 16 18 18 16  8  4\n"));
    assert!(refusal(&["show", "a1 h8", "--completions"], 1).contains("attack each other"));
    assert!(refusal(&["show", "--size", "33", "--completions"], 2).contains("up to n = 32"));
}

#[test]
fn a_terminal_gets_shades_alone_where_the_counts_would_not_fit() {
    let coloured = |size| {
        let mut command = assert_cmd::Command::new(QUEENS);
        command.args(["show", "--size", size, "--completions"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
    };
    assert!(coloured("8").contains("m 18 "));
    let wide = coloured("13");
    assert!(!wide.contains("2760") && wide.ends_with("The darker, the more completions: up to 8070\n"), "{wide}");
}

#[test]
fn a_picture_shades_the_squares_by_their_completions() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, png] = ["a.svg", "a.png"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    stdout(&["show", "b4 d5", "--completions", "-o", &svg]);
    let text = std::fs::read_to_string(&svg).unwrap();
    // The puzzle's two completions share one of their six queens, and the legend has each shade once.
    let squares_with = |count| text.matches(&format!("fill=\"{}\"", Colour::of_completions(count, 2))).count() - 1;
    assert_eq!([0, 1, 2].map(squares_with), [51, 10, 1]);
    stdout(&["show", "b4 d5", "--completions", "-o", &png]);
    assert!(tiny_skia::Pixmap::load_png(&png).is_ok());
    // Counting this board would take years.
    assert!(refusal(&["show", "--size", "32", "--completions", "--square", "999", "-o", &png], 2).contains("--square"));
}

#[test]
fn a_queen_on_square_zero_leaves_six_squares_and_no_completion() {
    let indexes = stdout(&["moves", "0", "--read-as", "index", "--size", "4", "--print-as", "index"]);
    assert_eq!(indexes, "6\n7\n9\n11\n13\n14\n");
    assert_eq!(stdout(&["moves", "0 _ _ _", "--counts"]), "c3 0\nd3 0\nb2 0\nd2 0\nb1 0\nc1 0\n");
    assert_eq!(stdout(&["moves", "1 3 0 2"]), "");
}

#[test]
fn the_counts_of_the_moves_in_a_row_add_up_to_the_completions() {
    let first_row = stdout(&["moves", "--size", "8", "--counts", "--limit", "8"]);
    assert_eq!(first_row, "a8 4\nb8 8\nc8 16\nd8 18\ne8 18\nf8 16\ng8 8\nh8 4\n");
    let moves = stdout(&["moves", "b4 d5", "--counts"]);
    let total: u32 = moves.lines().map(|line| line.split_once(' ').unwrap().1.parse::<u32>().unwrap()).sum();
    assert_eq!(total, 2 * 6, "Nauck's puzzle has two completions, of six queens each");
}

#[test]
fn a_board_that_is_missing_or_invalid_is_refused_with_the_cause() {
    assert!(refusal(&["moves"], 2).contains("--size"));
    assert!(refusal(&["moves", "a1 h8"], 1).contains("h8 (0, 7) and a1 (7, 0)"));
}

#[test]
fn json_has_an_object_for_each_move() {
    assert_eq!(json(&["moves", "1 3 0 _"]), serde_json::json!({"row": 3, "column": 2, "square": "c1"}));
    assert_eq!(json(&["moves", "1 3 0 _", "--counts"])["completions"], "1");
}

#[test]
fn a_short_bare_number_is_the_size_of_an_empty_board() {
    for command in ["moves", "show"] {
        assert_eq!(stdout(&[command, "12"]), stdout(&[command, "--size", "12"]));
        assert_eq!(stdout(&[command, "2413"]), stdout(&[command, "1 3 0 2"]));
    }
}
