//! The verdicts of `bench` and `compare`, and rivals that misbehave. No test here depends on how long anything takes.

use std::fs;
use std::path::Path;

use crate::common::{json, queens, refusal, stderr, stdout};
use serde_json::{Value, json};

const SCORE: &str = include_str!("../../fixtures/bench-score-v1.json");
const TIMES: &str = include_str!("../../fixtures/bench-v1.json");

/// Saves a changed copy of a released record, and returns its path.
fn saved(folder: &Path, name: &str, released: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut record: Value = serde_json::from_str(released).unwrap();
    record["warnings"] = json!([]);
    change(&mut record);
    let path = folder.join(name);
    fs::write(&path, record.to_string()).unwrap();
    path.to_str().unwrap().to_owned()
}

fn score(folder: &Path, name: &str, factor: f64, warnings: &[&str]) -> String {
    saved(folder, name, SCORE, |record| {
        record["label"] = name.into();
        record["warnings"] = json!(warnings);
        record["score"]["single"] = (50.0 * factor).into();
        record["score"]["multi"] = (120.0 * factor).into();
    })
}

/// A record of one row that takes this long.
fn times(folder: &Path, name: &str, seconds: f64) -> String {
    runs(folder, name, &[seconds; 5], &[])
}

fn runs(folder: &Path, name: &str, seconds: &[f64], warnings: &[&str]) -> String {
    saved(folder, name, TIMES, |record| {
        record["warnings"] = json!(warnings);
        let row = json!({"n": 8, "engine": "backtrack", "simd": "portable", "threads": 1, "solutions": "92"});
        record["rows"] = json!([row]);
        record["rows"][0]["times"] = json!(seconds);
    })
}

/// The JSON of a run that ends with this code.
fn json_with_code(arguments: &[&str], code: i32) -> Value {
    serde_json::from_slice(&queens(&[arguments, &["--format", "json"]].concat()).code(code).get_output().stdout)
        .unwrap()
}

/// The verdict on a row with the times `now`, after one with the times `before` that had these warnings.
fn verdict(before: &[f64], now: &[f64], tolerance: &str, warnings: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let [before, now] = [runs(folder.path(), "before", before, warnings), runs(folder.path(), "now", now, &[])];
    json(&["compare", &before, &now, "--tolerance", tolerance])["cases"][0]["results"][1]["verdict"].clone()
}

#[test]
fn only_a_change_in_both_the_median_and_the_best_run_is_beyond_the_noise() {
    let times = [[1.3, 1.4, 1.45], [1.3, 2.5, 2.5], [2.0, 2.5, 3.5], [0.9, 0.9, 1.0], [1.5; 3]];
    let verdicts = times.map(|times| verdict(&[1.25, 1.25, 1.3], &times, "20%", &[]));
    assert_eq!(verdicts, ["same", "unclear", "slower", "faster", "same"]);
}

#[test]
fn a_difference_that_the_runs_cannot_settle_is_unclear() {
    let noisy = [0.88, 0.9, 1.0, 1.1, 1.12];
    let later = noisy.map(|time| 1.42 * time);
    assert_eq!(verdict(&noisy, &later, "20%", &[]), "unclear");
    assert_eq!(verdict(&noisy.repeat(4), &later.repeat(4), "20%", &[]), "slower");
    assert_eq!(verdict(&[1.0], &[1.4], "20%", &[]), "unclear");
    assert_eq!(verdict(&[0.001; 5], &[0.004; 5], "20%", &[]), "unclear");
    let busy = ["the machine is busy: other programs are using 1.9 CPUs"];
    let verdicts = [1.1, 1.52, 2.5].map(|time| verdict(&[1.0; 5], &[time; 5], "20%", &busy));
    assert_eq!(verdicts, ["same", "unclear", "slower"]);
}

#[test]
fn the_tolerance_can_be_lowered_and_raised() {
    let verdicts = ["10%", " 15 %", "20"].map(|tolerance| verdict(&[1.0; 5], &[1.15; 5], tolerance, &[]));
    assert_eq!(verdicts, ["slower", "same", "same"]);
    assert_eq!(verdict(&[1.0; 5], &[1.7; 5], "80%", &[]), "same");
    for text in ["", "0.1", "-5%", "nan%", "1e9%"] {
        assert!(refusal(&["compare", "before", "--tolerance", text], 2).contains("as in 10%"), "{text}");
    }
}

#[test]
fn stored_scores_become_a_ranked_table_with_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    let busy = |cpus| format!("the machine is busy: other programs are using {cpus} CPUs; close them");
    let runs = [
        score(folder.path(), "a", 1.0, &[]),
        score(folder.path(), "b", 0.5, &[]),
        score(folder.path(), "c", 3.0, &[&busy(0.5)]),
        score(folder.path(), "d", 1.5, &[&busy(1.9)]),
        score(folder.path(), "e", 0.93, &[]),
    ];
    let text = stdout(&[&["compare", "--name", "mine"], &runs.each_ref().map(String::as_str)[..]].concat());
    let rows = text.lines().skip_while(|line| !line.starts_with("run ")).skip(1).take(5);
    let ends: Vec<_> = rows.map(|row| (row.split(' ').next().unwrap(), row.rsplit(' ').next().unwrap())).collect();
    assert_eq!(ends, [("c", "faster"), ("d", "unclear"), ("mine", "1.00×"), ("e", "same"), ("b", "slower")], "{text}");
    assert!(text.contains("Same means within 20 %") && text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert!(text.matches("Warning").count() == 1 && text.contains("each of c, d warned"), "{text}");
}

#[test]
fn two_stored_runs_can_be_gated() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = [("before", 1.0), ("after", 1.15)].map(|(name, seconds)| times(folder.path(), name, seconds));
    for (flags, code, verdict) in [
        (&["--fail-if-slower"][..], 0, "same"),
        (&["--tolerance", "10%"], 0, "slower"),
        (&["--tolerance", "10%", "--fail-if-slower"], 1, "slower"),
    ] {
        let comparison = json_with_code(&[&["compare", &before, &after], flags].concat(), code);
        assert_eq!(comparison["cases"][0]["results"][1]["verdict"], verdict);
    }
    queens(&["compare", &after, &before, "--tolerance", "10%", "--fail-if-slower"]).success();
    assert!(refusal(&["compare", &before, "--fail-if-slower"], 2).contains("a later run"));
    let unlike = score(folder.path(), "unlike", 1.0, &[]);
    assert!(refusal(&["compare", &before, &after, &unlike, "--fail-if-slower"], 2).contains("cannot judge unlike"));
    assert!(refusal(&["compare", &before, "--name", "a", "--name", "b"], 2).contains("one --name"));
}

#[test]
fn the_json_of_a_gate_has_its_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    let record = json(&["bench", "--runs", "1", "--baseline", &times(folder.path(), "slow", 1e6)]);
    let row = &record["rows"][0];
    assert!(row["baseline_median_seconds"] == 1e6 && row["verdict"] == "faster" && row["relative"] == 1.0, "{row}");
    assert!(row["change"].as_f64() < Some(-0.99), "{row}");
}

#[test]
fn a_saved_score_can_be_the_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let unbeatable = score(folder.path(), "fast", 1e6, &[]);
    let record = json_with_code(&["bench", "--runs", "1", "--threads", "1", "--baseline", &unbeatable], 1);
    assert!(record["score"]["single_verdict"] == "slower" && record["score"]["multi_baseline"] == 1.2e8, "{record}");
    assert!(refusal(&["bench", "12", "--baseline", &unbeatable], 2).contains("is a score"));
    assert!(refusal(&["bench", "--score", "--baseline", &times(folder.path(), "rows", 1.0)], 2).contains("no score"));
}

#[test]
fn a_study_keeps_its_efficiency_and_charts_every_size() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--split-rows", "1,auto", "--symmetry", "none", "--threads", "1,2", "--runs", "1", "--output-dir"];
    let text = stdout(&[&["bench", "8-9"], &flags[..], &[folder.path().to_str().unwrap()]].concat());
    assert!(text.contains("relative  speed-up  efficiency"), "{text}");
    for name in ["speed-up.svg", "efficiency.svg"] {
        let chart = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(chart.contains("n = 8") && chart.contains("n = 9"), "{name}");
    }
}

#[cfg(unix)]
mod rivals {
    use super::*;

    const BENCH: [&str; 8] = ["bench", "12", "--engine", "backtrack", "--threads", "1", "--runs", "1"];

    fn with<'a>(flags: &[&'a str]) -> Vec<&'a str> {
        [&BENCH[..], flags].concat()
    }

    #[test]
    fn a_row_says_whether_its_count_was_checked() {
        let doubtful = ["--against", "echo found 7100, known 14200"];
        let record = json(&with(&[doubtful, ["--against", "echo 14200 solutions in 14512 us"]].concat()));
        assert!(record["rows"][1]["checked"] == false && record["rows"][2]["checked"] == true, "{record}");
        for (format, mark) in [("text", "  no\n"), ("markdown", "| no |"), ("csv", ",false\n")] {
            let run = queens(&with(&[doubtful, ["--format", format]].concat())).success();
            let table = String::from_utf8_lossy(&run.get_output().stdout);
            assert!(table.contains(mark) && !table.contains("every count checked"), "{table}");
            assert!(stderr(&run).contains("--answer"));
        }
        let folder = tempfile::tempdir().unwrap();
        let path = saved(folder.path(), "run", &record.to_string(), |_| {});
        assert_eq!(stdout(&["compare", &path]).matches("(not checked)").count(), 1);
    }

    #[test]
    fn output_that_was_cut_is_said_to_be() {
        let filler = "head -c 1100000 /dev/zero | tr '\\0' '\\n'";
        assert!(refusal(&with(&["--against", &format!("echo 14200; {filler}")]), 1).contains("last MiB"));
        assert_eq!(json(&with(&["--against", &format!("echo 7; {filler}; echo 14200")]))["rows"][1]["checked"], false);
    }

    #[test]
    fn a_class_of_rivals_becomes_one_table() {
        let class = [("right", "echo 14200"), ("off", "echo 14199"), ("dies", "kill -KILL $$"), ("gone", "./nothing")];
        let flags = class.map(|(name, command)| ["--against", command, "--against-name", name]);
        let record = json_with_code(&with(&[flags.as_flattened(), &["--keep-going"]].concat()), 1);
        let statuses: Vec<_> = record["rows"].as_array().unwrap().iter().map(|row| &row["status"]).collect();
        assert_eq!(statuses, ["timed", "timed", "wrong", "crashed", "crashed"]);
        assert!(refusal(&with(&flags[1]), 1).contains("off: `echo 14199` did not print"));
    }

    #[test]
    fn a_rival_that_was_wrong_at_one_size_is_tried_at_the_next() {
        let record =
            json_with_code(&["bench", "7-8", "--engine", "join", "-t", "1", "--against", "echo 92", "--keep-going"], 1);
        assert!(record["rows"][1]["status"] == "wrong" && record["rows"][3]["status"] == "timed", "{record}");
    }

    #[test]
    fn a_log_of_both_streams_has_each_warning_once() {
        let line = r#""$0" bench 8 -t 1,999 --runs 1 --against 'echo 92 55' 2>&1"#;
        let log = std::process::Command::new("sh").args(["-c", line, crate::common::QUEENS]).output().unwrap().stdout;
        let log = String::from_utf8(log).unwrap();
        assert_eq!(["999 threads are", "is not checked"].map(|warning| log.matches(warning).count()), [1, 1], "{log}");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn nothing_that_a_rival_starts_lives_on() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("pids");
        let sleeper = format!("sh -c 'echo $$ >> {}; exec sleep 100'", file.display());
        let check_all_ended = || {
            let pids = fs::read_to_string(&file).unwrap();
            assert!(!pids.is_empty() && pids.lines().all(|pid| !Path::new("/proc").join(pid).exists()), "{pids}");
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
        assert!(
            output.status.code() == Some(131) && String::from_utf8_lossy(&output.stderr).contains("nothing to keep")
        );
        check_all_ended();
    }
}
