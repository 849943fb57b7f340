//! `queens bench`, as a user runs it. No test here depends on how long anything takes.

use std::fs;

use crate::common::{json, queens, refusal};

#[test]
fn an_output_folder_gets_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("new/report");
    queens(&["bench", "8-9", "--threads", "1,2", "--runs", "3", "--output-dir", report.to_str().unwrap()]).success();
    for name in ["bench.txt", "bench.md", "bench.csv", "bench.json"] {
        assert_eq!(fs::read_to_string(report.join(name)).unwrap().matches("backtrack").count(), 4, "{name}");
    }
    for name in ["time.svg", "speed-up.svg"] {
        assert!(fs::read_to_string(report.join(name)).unwrap().contains("<polyline"), "{name}");
    }
}

#[test]
fn a_row_that_would_take_too_long_is_skipped() {
    let record = json(&["bench", "8,27", "--engine", "join", "--threads", "1", "--runs", "2"]);
    let [timed, skipped] = &record["rows"].as_array().unwrap()[..] else { panic!("{record}") };
    assert!(timed["solutions"] == "92" && timed["times"].as_array().unwrap().len() == 2, "{timed}");
    assert!(skipped["skipped"] == true && skipped["solutions"].is_null(), "{skipped}");
}

#[test]
fn bad_input_is_refused_before_any_measuring() {
    assert!(refusal(&["bench", "--baseline", "missing.json"], 2).contains("cannot read"));
    assert!(refusal(&["bench", "--baseline", "Cargo.toml"], 2).contains("no benchmark record"));
    assert!(refusal(&["bench", "9", "--baseline", "tests/fixtures/bench-v1.json"], 2).contains("none of these rows"));
    assert!(refusal(&["bench", "--output-dir", "Cargo.toml/report"], 3).contains("cannot write"));
    assert!(refusal(&["bench", "--threads", "1,0"], 2).contains("or max"));
}

#[test]
fn the_help_shows_the_placeholders() {
    for command in [&["bench", "--help"], &["shell-completions", "fish"]] {
        let text = crate::common::stdout(command);
        assert!(text.contains("which {n} and") && !text.contains('\x1b'), "{text}");
    }
}
