//! `queens count`.

use crate::common::{json, queens, refusal, start, stderr, stdout};

#[test]
fn one_size_prints_a_bare_number_and_several_print_a_b_file() {
    assert_eq!(stdout(&["count", "8"]), "92\n");
    assert_eq!(stdout(&["count", "0..=6"]), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    assert_eq!(stdout(&["count", "1,8", "--unique"]), "1 1\n8 12\n");
}

#[test]
fn every_format_has_the_same_columns() {
    let row = json(&["count", "8", "--unique", "--engine", "join", "--simd", "portable", "-t", "3"]);
    let values = ["solutions", "engine", "simd", "unique", "unique_with_8_images", "unique_with_4_images"]
        .map(|name| &row[name]);
    assert_eq!(values, ["92", "join", "portable", "12", "11", "1"]);
    assert!(row["n"] == 8 && row["threads"] == 3 && row["seconds"].is_f64());

    let table = |format| stdout(&["count", "4-5", "--unique", "--simd", "portable", "-t", "1", "--format", format]);
    assert!(table("csv").starts_with("n,solutions,engine,simd,threads,seconds,unique\n4,2,backtrack,portable,1,0."));
    let header =
        "| n | solutions | engine | simd | threads | seconds | unique |\n|--:|--:|---|---|--:|--:|--:|\n| 4 | 2 |";
    assert!(table("markdown").starts_with(header));
}

#[test]
fn bad_input_gets_one_message_and_exit_2() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    let cases: [(&[&str], &str); 14] = [
        (&["-1"], "whole number"),
        (&["8.5"], "whole number"),
        (&[""], "whole number"),
        (&["33"], "too large"),
        (&["12-8"], "backwards"),
        (&["1-999999999999"], "too large"),
        (&["8", "-t", "0"], "from 1 to"),
        (&["8", "-t", "1000000"], "from 1 to"),
        (&["8", "--simd", foreign], "lacks"),
        (&["8,31", "--engine", "join"], "up to n = 30"),
        (&["--from", "b4 d5", "--engine", "join", "--plan", "2"], "empty board"),
        (&["--from", "b4 d5", "--unique"], "cannot be used with"),
        (&["8-9", "--checkpoint", "unused"], "one size"),
        (&["8", "--shard", "1/2"], "--checkpoint"),
    ];
    for (arguments, words) in cases {
        let message = refusal(&[&["count"], arguments].concat(), 2);
        assert!(message.contains(words) && message.matches("error:").count() == 1, "{arguments:?}: {message}");
    }
}

#[test]
fn completions_are_counted_and_verified() {
    for (board, completions) in [("b4 d5", "2\n"), ("a8", "4\n"), ("0 _ _ _", "0\n"), ("1 3 0 2", "1\n")] {
        let run = queens(&["count", "--from", board, "--verify"]).success().stdout(completions);
        assert!(stderr(&run).contains("the join engine agrees"));
    }
    assert!(refusal(&["count", "--from", "0 1 2 3"], 1).contains("diagonal"));
}

#[test]
fn each_engine_verifies_the_other() {
    for (engine, other) in [("join", "backtrack"), ("backtrack", "join")] {
        let run = queens(&["count", "11", "--verify", "--engine", engine]).success().stdout("2680\n");
        assert!(stderr(&run).contains(&format!("the {other} engine agrees, and the mod-8 identity holds")));
    }
}

#[test]
fn a_redirected_log_has_no_control_characters_and_quiet_has_nothing() {
    let log = stderr(&queens(&["count", "15-18"]).success());
    assert!(
        log.contains("join engine") && !log.contains(|character: char| character.is_control() && character != '\n')
    );
    queens(&["count", "8", "--quiet"]).success().stderr("");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    // It could never finish, so it must notice.
    let mut child = start(&["count", "14-32", "--quiet"]);
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

// The full disk is Linux's `/dev/full`.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = std::process::Command::new(crate::common::QUEENS).args(["count", "8"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
}

#[test]
fn a_size_can_be_given_as_in_the_other_commands() {
    assert_eq!(stdout(&["count", "--size", "8", "--unique", "--threads", "max"]), "12\n");
    assert!(refusal(&["count", "8", "--size", "9"], 2).contains("--size is 9"));
    assert!(refusal(&["count", "8-9", "--size", "9"], 2).contains("one size"));
}

#[test]
fn stats_go_to_stderr_and_into_json() {
    let arguments = ["count", "10", "--stats", "--split-rows", "2", "--symmetry", "none", "--threads", "3"];
    let log = stderr(&queens(&arguments).success().stdout("724\n"));
    assert!(log.contains("units           72\n") && log.contains("thread 3"), "{log}");
    let stats = &json(&arguments)["stats"];
    assert_eq!(stats["units"], "72");
    assert_eq!(stats["busy_seconds"].as_array().unwrap().len(), 3);
    assert!(log.contains(&format!("boards visited  {}\n", stats["nodes"].as_str().unwrap())), "{log}");
    assert!((1.0 / 72.0..0.1).contains(&stats["largest_unit_share"].as_f64().unwrap()));

    assert!(json(&["count", "14", "--stats"])["stats"].get("nodes").is_none());
    assert!(json(&["count", "14"]).get("stats").is_none());
}

#[test]
fn a_verified_count_shows_its_evidence() {
    let row = json(&["count", "9", "--engine", "join", "--plan", "1", "--verify-with", "reference"]);
    assert_eq!(row["plan"], 1);
    assert_eq!(row["verified_by"], serde_json::json!({"engine": "reference", "plan": 1, "solutions": "352"}));
    assert_eq!(json(&["count", "9", "--verify"])["verified_by"]["engine"], "join");
    assert!(json(&["count", "9"]).get("verified_by").is_none());
}

#[test]
fn settings_that_cannot_be_met_name_their_flags() {
    let cases: [(&[&str], &str); 7] = [
        (&["--plan", "0"], "--plan"),
        (&["--plan", "99"], "--plan"),
        (&["--engine", "backtrack", "--verify-with", "backtrack"], "--verify-with"),
        (&["--engine", "join", "--symmetry", "none"], "--engine"),
        (&["--split-rows", "-1"], "--split-rows"),
        (&["--split-rows", "2", "--checkpoint", "unused"], "--checkpoint"),
        (&["--symmetry", "full", "--checkpoint", "unused"], "--checkpoint"),
    ];
    for (arguments, flag) in cases {
        let message = refusal(&[&["count", "8"], arguments].concat(), 2);
        assert!(message.contains(flag), "{arguments:?}: {message}");
    }
}

#[test]
fn a_plan_never_changes_the_engine_and_is_waived_for_sizes_that_it_is_not_meant_for() {
    // An estimate comes first, because a count that was not refused would never end.
    for command in ["estimate", "count"] {
        let message = refusal(&[command, "28", "--plan", "2"], 2);
        assert!(message.contains("n = 27") && message.contains("--plan"), "{message}");
    }
    let methods = |arguments: &[&str]| -> Vec<String> {
        let rows = stdout(&[&["count", "--format", "json"], arguments].concat());
        let rows = rows.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap());
        rows.map(|row| format!("{} {}", row["engine"].as_str().unwrap(), row["plan"])).collect()
    };
    assert_eq!(methods(&["13-14", "--plan", "3"]), ["backtrack 2", "join 3"]);
    assert_eq!(methods(&["13-14", "--plan", "1"]), ["backtrack 1", "join 1"]);
    for plan in ["1", "3"] {
        let methods = methods(&["0-2", "--engine", "join", "--plan", plan]);
        assert_eq!(methods, ["backtrack 2", "backtrack 2", &format!("join {plan}")]);
    }
    assert!(stderr(&queens(&["count", "8", "--plan", "3"]).success()).contains("plan 2"));
    assert!(refusal(&["count", "8", "--engine", "backtrack", "--plan", "3"], 2).contains("--plan"));
}

/// No CPU backtracks through n = 26 in under a year on one thread, nor verifies n = 24 in under two days.
#[test]
fn a_long_count_and_a_long_verification_are_announced_in_earnest() {
    use std::io::{BufRead, BufReader};
    let cases: [(&[&str], &str, &str, &str); 2] = [
        (&["26", "--engine", "backtrack"], "This count will take", " years", "--checkpoint"),
        (&["24", "--verify"], "Verifying with", " days", "--verify-with join"),
    ];
    for (arguments, opening, least_unit, remedy) in cases {
        let mut child = start(&[&["count", "--threads", "1"], arguments].concat());
        let line = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with(opening));
        child.kill().unwrap();
        child.wait().unwrap();
        let line = line.unwrap();
        assert!((line.contains(least_unit) || line.contains(" years")) && line.contains(remedy), "{line}");
    }
}

#[test]
fn a_count_of_completions_says_what_it_started_from_and_is_verified_by_the_other_engine() {
    let count = json(&["count", "--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _ _", "--verify", "--stats"]);
    assert!(count["solutions"] == "5004212" && count["queens"] == 1 && count["blocked"] == 0, "{count}");
    assert!(count["engine"] == "join" && count["verified_by"]["engine"] == "backtrack", "{count}");
    assert_eq!(json(&["count", "--from", "#...\n....\n..#.\n...."])["blocked"], 2);
    assert!(json(&["count", "8"]).get("queens").is_none());
}
