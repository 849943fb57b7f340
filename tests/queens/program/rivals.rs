//! `bench --against`: other programs, right and wrong. No test here depends on how long anything takes.

use std::fs;

use serde_json::Value;

use super::gates::json_with_code;
use crate::common::{json, path, queens, refusal, stderr, stdout};

const BENCH: [&str; 8] = ["bench", "12", "--engine", "backtrack", "--threads", "1", "--runs", "1"];

fn with<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&BENCH[..], flags].concat()
}

/// The rows of rivals that print these outputs for n = 10 on two threads, with one `--answer` each or none.
fn rows(outputs: &[&str], answers: &[&str]) -> Vec<Value> {
    let command = |(number, output): (usize, &&str)| format!("cat <<'END' # {number} {{threads}}\n{output}\nEND");
    let commands: Vec<_> = outputs.iter().enumerate().map(command).collect();
    let mut arguments = vec!["bench", "10", "--engine=join", "-t2", "--runs=1", "--keep-going", "--format=json"];
    arguments.extend(commands.iter().flat_map(|command| ["--against", command]));
    arguments.extend(answers.iter().flat_map(|answer| ["--answer", answer]));
    let record: Value = serde_json::from_slice(&queens(&arguments).get_output().stdout).unwrap();
    let rows = record["rows"].as_array().unwrap()[1..].to_vec();
    assert_eq!(rows.len(), outputs.len());
    rows
}

fn assert_all(status: &str, outputs: &[&str], answers: &[&str]) {
    rows(outputs, answers).iter().for_each(|row| assert_eq!(row["status"], status, "{row}"));
}

#[test]
fn the_count_must_be_the_only_number_that_could_be_the_answer() {
    assert_all("timed", &["724 in 14,512µs.", "724\nreal\t0m1.000s", "724 (3 Seconds, 1.5e-05)", "a,724,0.5"], &[]);
    assert_all("timed", &["10x10, 2 threads: 724", "10-queens: 724.0", r#"{"n":10,"all":"724"}"#], &[]);
    assert_all("wrong", &["", "7240", "724.5", "0.724", "-724", "1,724", "724,000", "724ms", "done in 724 us"], &[]);
}

#[test]
fn the_advised_pattern_finds_the_rival_s_own_answer() {
    let right =
        ["Q(10)=724", "10,724", "10,2,724,0.5", "724\n35", "1 2\n3 4\n724", "it's 5,000:\t724", "9 of all: 724"];
    let wrong = [
        "known: 724\r\ngot 1,000",
        "0.0 of 724",
        "1, 724 expected",
        "found 2 threads: 2 want 724",
        "7 s=0.5, known 724",
    ];
    for (outputs, status) in [(&right[..], "timed"), (&wrong[..], "wrong")] {
        let rows = rows(outputs, &[]);
        let advice = rows.iter().map(|row| advised(row["error"].as_str().unwrap()));
        assert_all(status, outputs, &advice.collect::<Vec<_>>());
    }
}

fn advised(message: &str) -> &str {
    message.split("--answer '").nth(1).and_then(|rest| rest.split_once('\'')).expect(message).0
}

#[test]
fn all_matches_of_a_pattern_must_be_the_count() {
    let pattern = [r"^got (\S+) "];
    assert_all("timed", &["n = 14\r\ngot 724 in 700\ngot 724 again"], &pattern);
    assert_all("wrong", &["got 724 at first\ngot 7 at last", "got 7 of 724", "got none of 724", "724"], &pattern);
    assert!(refusal(&with(&["--against", "true", "--answer", r"\d+"]), 2).contains("parentheses"));
}

#[test]
fn no_output_passes_without_the_count_or_with_another_answer() {
    let harmless = ["n = 10", "10x10", "10 queens", "threads: 2", "2 threads", "724 ms", "seconds: 0.25", "done"];
    let mut random = fastrand::Rng::with_seed(30);
    let mut outputs: [Vec<String>; 3] = Default::default();
    for _ in 0..30 {
        let mut parts: Vec<_> = (0..random.usize(..5)).map(|_| random.choice(harmless).unwrap()).collect();
        let gap = random.choice([", ", "\n", "; "]).unwrap();
        let other = format!("found {}", random.choice([0, 1, 2, 10, 362, 723, 725, 1448]).unwrap());
        for (added, outputs) in ["", "724", &other].into_iter().zip(&mut outputs) {
            parts.insert(random.usize(..=parts.len()), added);
            outputs.push(parts.join(gap));
        }
    }
    for (status, outputs) in ["wrong", "timed", "ambiguous"].into_iter().zip(&outputs) {
        assert_all(status, &outputs.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    }
}

#[test]
fn a_rival_is_timed_only_if_it_gets_the_count_right() {
    let command =
        format!("echo n = {{n}}, threads: {{threads}}, $('{}' count {{n}} -q) in 14512 us", crate::common::QUEENS);
    let record = json(&with(&["--against", &command, "--against-name", "other"]));
    let row = &record["rows"][1];
    assert!(record["whole_processes"] == true && row["command"] == command && row["name"] == "other", "{record}");
    assert!(row["solutions"] == "14200" && row["checked"] == true, "{row}");
    assert!(refusal(&with(&["--against", "echo 142000"]), 1).contains("14200"));
    assert!(refusal(&with(&["--against", "./no-such-counter {n}"]), 2).contains("does not start"));
}

#[test]
fn a_count_among_other_numbers_needs_the_answer_that_the_message_gives() {
    for (output, code) in [("found 1, expected 14200", 1), ("found 0, expected 14200", 1), ("856189 nodes: 14200", 0)] {
        let command = format!("echo '{output}' # {{threads}}");
        let message = refusal(&with(&["--against", &command]), 2);
        let pattern = advised(&message);
        queens(&with(&["--against", &command, "--answer", pattern])).code(code);
    }
}

#[test]
fn an_ambiguous_rival_gets_a_row_but_no_time() {
    let flags = ["--against", "echo found 7100, known 14200", "--keep-going"];
    let row = &json_with_code(&with(&flags), 2)["rows"][1];
    assert!(row["status"] == "ambiguous" && row["median_seconds"].is_null() && row["solutions"].is_null(), "{row}");
    queens(&with(&[&flags[..], &["--against", "echo 7100"]].concat())).code(1);
}

#[test]
fn a_rival_that_prints_no_count_is_timed_as_not_checked() {
    let folder = tempfile::tempdir().unwrap();
    let report = path(&folder, "report");
    let flags = ["--against", "true", "--answer", "none", "--output-dir", &report];
    let row = &json(&with(&flags))["rows"][1];
    assert!(row["status"] == "timed" && row["checked"] == false && row["solutions"].is_null(), "{row}");
    for (extension, mark) in [("txt", "  no\n"), ("md", "| no |"), ("csv", ",false\n")] {
        let table = fs::read_to_string(format!("{report}/bench.{extension}")).unwrap();
        assert!(table.contains(mark) && !table.contains("every count checked"), "{table}");
    }
    assert_eq!(stdout(&["compare", &report]).matches("(not checked)").count(), 1);
}

#[test]
fn output_that_was_cut_needs_an_answer() {
    let command = "echo 14200; head -c 1100000 /dev/zero | tr '\\0' '\\n'";
    let run = queens(&with(&["--against", command])).code(2);
    assert!(stderr(&run).contains("last MiB") && stderr(&run).contains("--answer"));
}

#[test]
fn a_class_of_rivals_becomes_one_table() {
    let class = [("right", "echo 14200"), ("off", "echo 14199"), ("dies", "kill -KILL $$"), ("gone", "./nothing")];
    let flags = class.map(|(name, command)| ["--against", command, "--against-name", name]);
    let record = json_with_code(&with(&[flags.as_flattened(), &["--keep-going"]].concat()), 1);
    let statuses: Vec<_> = record["rows"].as_array().unwrap().iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses, ["timed", "timed", "wrong", "crashed", "crashed"]);
    let message = refusal(&with(&flags[1]), 1);
    assert!(["off", "echo 14199", "14200"].iter().all(|fact| message.contains(fact)), "{message}");
}

#[test]
fn a_rival_that_was_wrong_at_one_size_is_tried_at_the_next() {
    let record =
        json_with_code(&["bench", "7-8", "--engine", "join", "-t", "1", "--against", "echo 92", "--keep-going"], 1);
    assert!(record["rows"][1]["status"] == "wrong" && record["rows"][3]["status"] == "timed", "{record}");
}

#[test]
fn a_log_of_both_streams_has_each_warning_once() {
    let line = r#""$0" bench 8 -t 1,999 --runs 1 --against true --answer none 2>&1"#;
    let log = std::process::Command::new("sh").args(["-c", line, crate::common::QUEENS]).output().unwrap().stdout;
    let log = String::from_utf8(log).unwrap();
    assert_eq!(["999 threads", "not checked"].map(|warning| log.matches(warning).count()), [1, 1], "{log}");
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_that_a_rival_starts_lives_on() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pids");
    let sleeper = format!("sh -c 'echo $$ >> {}; exec sleep 100'", file.display());
    let check_all_ended = || {
        let pids = fs::read_to_string(&file).unwrap();
        assert!(
            !pids.is_empty() && pids.lines().all(|pid| !std::path::Path::new("/proc").join(pid).exists()),
            "{pids}"
        );
        fs::remove_file(&file).unwrap();
    };

    let in_background = format!("setsid {sleeper} & until [ -s {} ]; do :; done; echo 14200", file.display());
    assert_eq!(json(&with(&["--against", &in_background]))["rows"][1]["status"], "timed");
    check_all_ended();

    // A test that runs in the background has SIGQUIT ignored.
    let mut command = std::process::Command::new("env");
    let under_timeout = format!("timeout 100 {sleeper}; true");
    command.args(["--default-signal=QUIT", crate::common::QUEENS]).args(with(&["--against", &under_timeout]));
    let mut child = crate::common::spawn(&mut command);
    crate::common::wait_until(&mut child, || fs::metadata(&file).is_ok_and(|file| file.len() > 0));
    crate::common::signal(&child, "QUIT");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code() == Some(131) && String::from_utf8_lossy(&output.stderr).contains("nothing to keep"));
    check_all_ended();
}
