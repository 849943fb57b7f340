//! `queens check` on one board.

use assert_cmd::Command;
use serde_json::{Value, json};

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn queens(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.args(arguments);
    command
}

#[track_caller]
fn assert_prints(arguments: &[&str], code: i32, stdout: &str) {
    let run = run(&mut queens(arguments));
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (code, stdout, ""));
}

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, message: &str) {
    let run = run(command);
    assert_eq!((run.code, &*run.stdout, run.stderr.lines().count()), (code, "", 1), "{}", run.stderr);
    assert!(run.stderr.contains(message), "{}", run.stderr);
}

#[test]
fn check_exits_with_zero_only_when_solved_unless_partial_is_enough() {
    assert_prints(&["check", "0 4 7 5 2 6 1 3"], 0, "solved: 8 queens on the 8 × 8 board\n");
    assert_prints(&["check", "b4 d5"], 1, "valid so far: 2 of 8 queens\n");
    assert_prints(&["check", "b4 d5", "--partial"], 0, "valid so far: 2 of 8 queens\n");
    assert_prints(&["check", "--partial", "-1 3 0 2"], 0, "valid so far: 3 of 4 queens\n");
}

#[test]
fn check_names_the_queens_on_a_diagonal() {
    let expected = "invalid: 6 attacking pairs\n\
        a4 (0, 0) and b3 (1, 1) attack each other on a diagonal\n\
        and 5 more; --limit sets how many are named\n";
    assert_prints(&["check", "0 1 2 3", "--partial", "--limit", "1"], 1, expected);
}

#[test]
fn check_reports_in_json() {
    let report: Value =
        serde_json::from_str(&run(&mut queens(&["check", "a1 c1", "--format", "json"])).stdout).unwrap();
    let expected = json!({
        "verdict": "invalid", "solved": false, "valid": false, "n": 8, "queens": 2, "blocked": 0,
        "attacking_pairs": "1", "skipped_lines": 0,
        "attacks": [{
            "first": {"row": 7, "column": 0, "square": "a1"},
            "second": {"row": 7, "column": 2, "square": "c1"},
            "line": "row",
        }],
    });
    assert_eq!(report, expected);
}

#[test]
fn a_million_queens_in_one_column_get_a_short_report() {
    let run = run(queens(&["check", "-"]).write_stdin("0 ".repeat(1_000_000)));
    assert!(run.stdout.starts_with("invalid: 499999500000 attacking pairs\n"), "{}", run.stderr);
    assert_eq!((run.code, run.stdout.lines().count()), (1, 102));
}

#[test]
fn a_huge_board_costs_only_what_stands_on_it() {
    assert_prints(&["check", "b4", "--size", "100000000", "--partial"], 0, "valid so far: 1 of 100000000 queens\n");
    assert_prints(&["moves", "(0, 0)", "--size", "100000000", "--limit", "1", "--print-as", "index"], 0, "100000002\n");
}

#[test]
fn an_existing_file_wins_over_the_text_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("0123"), "1 3 0 2").unwrap();
    assert_eq!(run(queens(&["check", "0123"]).current_dir(&folder)).code, 0);
    assert_eq!(run(&mut queens(&["check", "0123"])).code, 1);
}

#[test]
fn bad_input_gets_one_message_and_exit_two() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8], &str); 3] = [
        ("ragged.txt", b".Q..\n...\nQ...\n..Q.\n", "ragged.txt: line 2, column 1: the grid is ragged"),
        ("empty.txt", b"", "empty.txt: the input is empty"),
        ("zeros.bin", &[0; 10_000], "zeros.bin: this is a binary file"),
    ];
    for (name, content, message) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
        assert_fails(queens(&["check", name]).current_dir(&folder), 2, message);
    }
    assert_fails(queens(&["check", "."]).current_dir(&folder), 2, "directory");
    assert_fails(&mut queens(&["check", "missing.txt"]), 2, "no such file, and not a board");
    assert_fails(&mut queens(&["check", "b4 j9"]), 2, "line 1, column 4: `j9` is off the 8 × 8 board");
    assert_fails(&mut queens(&["check", "1 3 0 2", "--size", "5"]), 2, "the size given is 5");
}
