//! The commands `solve` and `list`, as a user runs them.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{QUEENS, queens, refusal, stdout};
use queens::Board;

#[test]
fn the_smallest_boards_have_their_known_solutions() {
    queens(&["list", "4"]).success().stdout("1 3 0 2\n2 0 3 1\n").stderr("");
    queens(&["solve", "1"]).success().stdout("0\n").stderr("");
    for n in ["2", "3"] {
        queens(&["list", n]).success().stdout("");
        for method in [&[][..], &["--first"], &["--stats"], &["--random"]] {
            assert!(refusal(&[&["solve", n], method].concat(), 1).contains("no solution"));
        }
    }
}

#[test]
fn of_4_square_1_has_a_completion_and_square_0_has_none() {
    assert_eq!(stdout(&["solve", "4", "--from", "1", "--read-as", "index"]), "1 3 0 2\n");
    assert!(refusal(&["solve", "4", "--from", "0", "--read-as", "index"], 1).contains("no solution"));
    assert_eq!(stdout(&["list", "--from", "0 _ _ _"]), "");
}

#[test]
fn first_gives_the_first_solution_and_stats_go_to_stderr() {
    assert_eq!(stdout(&["solve", "8", "--first"]), "0 4 7 5 2 6 1 3\n");
    let run = queens(&["solve", "17", "--first", "--stats"]).success();
    run.stdout("0 2 4 1 7 10 14 6 15 13 16 3 5 8 11 9 12\n").stderr("5374 placements, 5357 backtracks\n");
}

#[test]
fn eight_has_92_different_solutions_in_12_classes() {
    let listed = stdout(&["list", "8"]);
    assert_eq!((listed.lines().count(), listed.lines().collect::<HashSet<_>>().len()), (92, 92));
    assert_eq!(stdout(&["list", "8", "--unique"]).lines().count(), 12);
}

#[test]
fn naucks_puzzle_has_2_completions_and_a_corner_queen_4() {
    assert_eq!(stdout(&["list", "--from", "b4 d5"]).lines().count(), 2);
    assert_eq!(stdout(&["list", "--from", "a1"]).lines().count(), 4);
}

#[test]
fn a_limit_counts_the_solutions_that_are_printed() {
    for (limit, lines) in [("0", 0), ("5", 5), ("13", 12)] {
        assert_eq!(stdout(&["list", "8", "--unique", "--limit", limit]).lines().count(), lines);
    }
}

#[test]
fn a_board_comes_from_stdin_and_goes_out_in_any_notation() {
    let mut command = assert_cmd::Command::new(QUEENS);
    command.args(["solve", "--from", "-", "--print-as", "fen"]).write_stdin("..#.\n....\n....\n....\n");
    command.assert().success().stdout("1Q2/3Q/Q3/2Q1\n");
    let grids = stdout(&["list", "6", "--print-as", "grid"]);
    assert_eq!(grids.split("\n\n").filter(|grid| grid.parse::<Board>().unwrap().is_solved()).count(), 4);
}

#[test]
fn a_random_run_names_the_seed_that_repeats_it() {
    let run = queens(&["solve", "50", "--random"]).success().get_output().clone();
    let note = String::from_utf8(run.stderr).unwrap();
    let seed = note.split(' ').nth(1).unwrap();
    queens(&["solve", "50", "--random", "--seed", seed]).success().stdout(run.stdout).stderr("");
}

#[test]
fn running_out_of_time_is_exit_4_and_no_verdict() {
    let message = refusal(&["solve", "500", "--first", "--timeout", "10ms"], 4);
    assert!(message.contains("--timeout") && !message.contains("no solution"), "{message}");
}

#[test]
fn queens_that_attack_each_other_are_named() {
    for command in ["solve", "list"] {
        let message = refusal(&[command, "--from", "0 1 _ _"], 1);
        assert!(message.contains("a4") && message.contains("b3"), "{message}");
    }
}

#[test]
fn bad_usage_is_exit_2() {
    for line in [
        "solve",
        "list",
        "solve -1",
        "list 8.5",
        "solve 99999999999",
        "solve 8 --first --random",
        "solve 8 --stats --seed 1",
        "solve 8 --seed -1",
        "solve 8 --timeout 0",
        "solve 5 --from 1,3,0,2",
        "solve 1000000 --first --print-as grid",
        "list 8 --limit -1",
        "list --from missing.txt",
    ] {
        assert!(refusal(&line.split(' ').collect::<Vec<_>>(), 2).starts_with("error: "), "{line}");
    }
}

#[test]
fn an_endless_list_shows_its_first_line_and_ends_quietly_when_the_pipe_closes() {
    let mut command = Command::new(QUEENS);
    let mut child = command.args(["list", "25"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(line.starts_with("0 2 4 1 3 8 "), "{line}");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

// The full disk is Linux's `/dev/full`.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_exit_3() {
    for command in ["solve", "list"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_eq!(Command::new(QUEENS).args([command, "8"]).stdout(full).output().unwrap().status.code(), Some(3));
    }
}

#[test]
fn json_has_the_size_and_the_columns_of_the_same_solution() {
    assert_eq!(stdout(&["solve", "4", "--format", "json"]), "{\"n\":4,\"columns\":[1,3,0,2]}\n");
    for arguments in [&["solve", "50"][..], &["solve", "50", "--seed", "1"], &["solve", "--from", "b4 d5"]] {
        let columns: Vec<usize> = stdout(arguments).split_whitespace().map(|word| word.parse().unwrap()).collect();
        assert!(Board::from_columns(columns.clone()).unwrap().is_solved());
        assert_eq!(crate::common::json(arguments), serde_json::json!({"n": columns.len(), "columns": columns}));
    }
    assert!(refusal(&["solve", "3", "--format", "json"], 1).contains("no solution"));
    assert!(refusal(&["solve", "8", "--format", "json", "--print-as", "fen"], 2).contains("--print-as"));
}

#[test]
fn list_prints_an_object_on_each_line() {
    assert_eq!(stdout(&["list", "0", "--format", "json"]), "{\"n\":0,\"columns\":[]}\n");
    assert_eq!(stdout(&["list", "1", "--format", "json"]), "{\"n\":1,\"columns\":[0]}\n");
    let listed = stdout(&["list", "4", "--format", "json"]);
    assert_eq!(listed, "{\"n\":4,\"columns\":[1,3,0,2]}\n{\"n\":4,\"columns\":[2,0,3,1]}\n");
}

#[test]
fn list_prints_each_solution_as_its_notation_does_on_any_number_of_threads() {
    use queens::board::Notation::{Fen, Grid, Index, List, Pairs, Squares};
    for (n, threads) in [(4, "1"), (11, "3"), (32, "2"), (33, "2")] {
        let solution = queens::solve::Solver::new(&queens::Board::new(n).unwrap()).run().unwrap().unwrap();
        let start = queens::Board::from_queens(n, solution.queens().skip(13)).unwrap();
        let all: Vec<_> = queens::solve::Solutions::new(&start).collect();
        let grid = format!("{start:#}");
        let list =
            |flag, value: &str| stdout(&["list", "--from", &grid, "--read-as", "grid", "-t", threads, flag, value]);
        for notation in [List, Grid, Fen, Pairs, Squares, Index] {
            let texts: Vec<_> = all.iter().map(|board| format!("{}\n", board.display_as(notation).unwrap())).collect();
            let expected = texts.join(if notation == Grid { "\n" } else { "" });
            assert!(list("--print-as", &notation.to_string()) == expected, "n = {n}, {notation}");
        }
        let object =
            |board: &queens::Board| format!("{{\"n\":{n},\"columns\":[{}]}}\n", board.to_string().replace(' ', ","));
        assert!(list("--format", "json") == all.iter().map(object).collect::<String>(), "n = {n}");
    }
}
