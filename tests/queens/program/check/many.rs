//! `queens check` on a solver's whole output, and the flags for other symbols.

use crate::common::{QUEENS, queens, refusal, stderr, stdout};
use assert_cmd::assert::Assert;
use serde_json::{Value, json};

fn check(input: &str, flags: &[&str]) -> Assert {
    assert_cmd::Command::new(QUEENS).args(["check", "-"]).args(flags).write_stdin(input).assert()
}

fn report(input: &str, flags: &[&str], code: i32) -> Value {
    serde_json::from_slice(&check(input, &[flags, &["--format", "json"]].concat()).code(code).get_output().stdout)
        .unwrap()
}

#[test]
fn every_listing_is_all_the_solutions_in_every_notation() {
    for n in ["1", "4", "5", "6", "8", "10"] {
        for notation in ["list", "grid", "pairs", "squares", "fen", "index"] {
            let listing = stdout(&["list", n, "--print-as", notation]);
            check(&listing, &["--all", "--size", n, "--read-as", notation]).success();
            if notation != "index" {
                check(&listing, &["--all", "--size", n]).success();
            }
        }
        check(&stdout(&["list", n, "--format", "json"]), &["--all"]).success();
    }
    check("", &["--all", "--size", "3"]).success();
    assert_eq!(report("", &["--all", "--size", "4"], 1)["missing"], "2");
}

#[test]
fn each_bad_board_is_named_by_its_number_and_line() {
    let output = "Found:\n1 3 5 0 2 4\n\n1 3 0 5 2 4\n2 5 1 4 0 _\n1 3 5 0 2 4\n";
    check(output, &[]).code(1).stdout(
        "board 2, line 4: d5 (1, 3) and f3 (3, 5) attack each other on a diagonal\n\
         board 3, line 5: it has only 5 of 6 queens\n\
         invalid: 4 boards, 2 bad, 1 repeated\n",
    );
    let found = report(output, &["--partial", "--limit", "0"], 1);
    assert_eq!(
        found,
        json!({"passed": false, "boards": 4, "invalid": 1, "repeated": 1, "skipped_lines": 1, "faults": []})
    );
    check("1 3 0 2\n1 3 0 2", &[]).success().stdout("solved: 2 boards, 1 repeated\n");
}

#[test]
fn all_shows_a_repeat_a_stranger_and_a_missing_solution() {
    check("1 3 5 0 2 4\n3 0 4 1 5 2\n1 3 5 0 2 4\n1 3 0 2", &["--all"]).code(1).stdout(
        "board 3, line 3: it repeats board 1\n\
         board 4, line 4: it is 4 × 4, and the first board is 6 × 6\n\
         missing, for one: 2 5 1 4 0 3\n\
         not all the solutions, each once: 4 boards of sizes 4 and 6, 1 bad, 1 repeated, 2 missing\n",
    );
    let one_of_many = report(&stdout(&["solve", "20"]), &["--all"], 1);
    assert_eq!(one_of_many["missing"], "39029188883");
    let uncounted = report(&stdout(&["solve", "50", "--seed", "0"]), &["--all"], 1);
    assert!(uncounted["missing"].is_null());
    let example = uncounted["missing_example"].to_string();
    check(&format!("{example}\n{}", stdout(&["solve", "50", "--seed", "0"])), &[])
        .stdout("solved: 2 boards, 0 repeated\n");
}

#[test]
fn a_fault_in_a_later_board_is_bad_input_with_its_place() {
    let run = check("1 3 0 2\n2 0 3 1\n1 3 0 2\n2 0 x 1\n", &[]).code(2);
    assert!(stderr(&run).contains("line 4, column 5"), "{}", stderr(&run));
}

#[test]
fn a_command_that_wants_one_board_refuses_several() {
    for command in [&["count", "--from"][..], &["solve", "--from"], &["list", "--from"], &["moves"], &["show"]] {
        assert!(refusal(&[command, &["[2 4 1 3; 3 1 4 2]"]].concat(), 2).contains("several boards"));
    }
}

#[test]
fn other_symbols_win_over_the_usual_meanings() {
    queens(&["check", "-X--\n---X\nX---\n--X-", "--queen", "X"]).success();
    queens(&["check", "1011\n1110\n0111\n1101", "--queen", "0", "--empty", "1"]).success();
    queens(&["check", ".#..\n...#\n#...\n..#.", "--queen", "#"]).success();
    assert_eq!(stdout(&["count", "--from", "o*oo\noooo\noooo\noooo", "--blocked", "*", "--empty", "o"]), "1\n");
    for queen in ["|", ",", "(", ":", "s"] {
        for grid in [".Q..\n...Q\nQ...\n..Q.", ". Q . .\n. . . Q\nQ . . .\n. . Q ."] {
            queens(&["check", &grid.replace('Q', queen), "--queen", queen]).success();
        }
    }
    assert!(refusal(&["check", "X.\n..", "--queen", "X", "--empty", "X"], 2).contains("two meanings"));
}

#[test]
fn an_empty_first_column_gets_a_warning_that_names_the_size() {
    let run = check(",1,3,0,2", &["--partial"]).stdout("valid so far: 4 of 5 queens\n");
    assert!(stderr(&run).contains("--size 4"));
    check(",1,3,0,2", &["--size", "4"]).success().stderr("");
}
