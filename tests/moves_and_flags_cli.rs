//! The completions of each move, as text and as pictures, and what the flags of all commands have in common.
#![cfg(feature = "cli")]

mod common;

use std::collections::HashMap;

use common::{QUEENS, queens, refusal, stderr, stdout};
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

/// Each command, with its short help.
fn helps() -> Vec<(String, String)> {
    let overview = stdout(&["-h"]);
    let lines = overview.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    names.map(|name| (name.to_owned(), stdout(&[name, "-h"]))).collect()
}

/// The long flags of a help text, each with whether it takes a value.
fn flags(help: &str) -> impl Iterator<Item = (&str, bool)> {
    help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --")).map(|line| {
        let mut words = line.split_whitespace().skip_while(|word| !word.starts_with("--"));
        (words.next().unwrap(), words.next().is_some_and(|word| word.starts_with('<')))
    })
}

#[test]
fn no_flag_of_any_command_gives_a_raw_parser_message() {
    const RAW: [&str; 7] = [
        "invalid digit",
        "cannot parse",
        "target type",
        "float literal",
        "is not in",
        "non-zero",
        "unexpected argument",
    ];
    let mut refusals = 0;
    for (command, help) in helps() {
        for (flag, _) in flags(&help).filter(|&(_, takes_value)| takes_value) {
            for value in ["", "1-3x", "-1", "0", "99999999999", "999999999999999999999999999999999999999999"] {
                // A value that is accepted leads to the help, so nothing runs.
                let message = stderr(&queens(&[&command, flag, value, "-h"]));
                assert!(!RAW.iter().any(|raw| message.contains(raw)), "{command} {flag} {value}: {message}");
                refusals += usize::from(!message.is_empty());
            }
        }
    }
    assert!(refusals > 300, "{refusals}");
    assert!(refusal(&["count", "14", "--split-rows", "1-3"], 2).contains("whole number"));
    assert!(refusal(&["show", "a1", "--square", "0"], 2).contains("from 1 to 6000"));
}

#[test]
fn every_help_has_the_common_flags_first_and_the_notation_last() {
    for (command, help) in helps() {
        let groups: Vec<_> = help.split("\n\n").filter(|group| flags(group).next().is_some()).collect();
        assert!(groups[0].starts_with("Options:"), "{command}");
        assert!(groups[1..].iter().flat_map(|group| flags(group)).all(|(flag, _)| flag != "--from"), "{command}");
        if let Some(place) = groups.iter().position(|group| flags(group).any(|(flag, _)| flag == "--read-as")) {
            assert!(place > 0 && place == groups.len() - 1, "{command}");
        }
    }
}
