//! Scores, studies of the backtracker, and `queens compare`, as a user runs them.

use std::fs;

use crate::common::{json, queens, refusal, stderr, stdout};

const RELEASED_RECORD: &str = "tests/fixtures/bench-v1.json";
const SCORE: &str = "tests/fixtures/bench-score-v1.json";

#[test]
fn three_saved_runs_become_one_table_and_one_chart() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let bench = ["bench", "16", "--engine", "join", "--threads", "1", "--runs", "2", "--label"];
    queens(&[&bench[..], &["first", "--output-dir", &path("first")]].concat()).success();
    // PowerShell saves a program's output as UTF-16.
    let record = stdout(&[&bench[..], &["second", "--format", "json"]].concat());
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(record.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    fs::write(path("second.json"), utf16).unwrap();

    let run = queens(&["compare", RELEASED_RECORD, &path("first"), &path("second.json"), "--output-dir", &path("out")]);
    let warnings = stderr(&run.success());
    assert!(warnings.contains("count alone") && warnings.contains("whole processes"), "{warnings}");
    for extension in ["txt", "md", "csv", "json", "svg"] {
        let text = fs::read_to_string(path(&format!("out/compare.{extension}"))).unwrap();
        assert!(["Sample CPU", "first", "second"].iter().all(|name| text.contains(name)), "{text}");
    }
}

#[test]
fn runs_with_nothing_in_common_are_refused() {
    assert!(refusal(&["compare", RELEASED_RECORD, SCORE], 2).contains("nothing in common"));
    assert!(refusal(&["compare", RELEASED_RECORD, "Cargo.toml"], 2).contains("no benchmark record"));
    assert!(refusal(&["compare", "src"], 2).contains("bench.json"));
}

#[test]
fn a_score_has_two_figures_and_stands_alone() {
    let record = json(&["bench", "--score", "--runs", "1", "--threads", "2", "--label", "mine"]);
    let score = &record["score"];
    assert!(score["version"] == 1 && score["single"].as_f64() > Some(0.0) && score["multi"].as_f64() > Some(0.0));
    assert!(record["label"] == "mine" && record["warnings"].is_array());
    assert!(record["date"].as_str().unwrap().ends_with('Z'));
    assert!(refusal(&["bench", "12", "--score"], 2).contains("--score"));
}

#[test]
fn lists_of_threads_splits_and_symmetries_multiply() {
    let flags = ["--threads", "1-2", "--split-rows", "2,auto", "--symmetry", "none,mirror,full", "--runs", "1"];
    let record = json(&[&["bench", "8"], &flags[..]].concat());
    let rows = record["rows"].as_array().unwrap();
    assert!(rows.len() == 12 && rows.iter().all(|row| row["engine"] == "backtrack" && row["solutions"] == "92"));
    assert_eq!(rows.iter().filter(|row| row["split_rows"] == 2 && row["symmetry"] == "none").count(), 2);
    assert_eq!(rows.iter().filter(|row| row["serial_fraction"].is_number()).count(), 6);
    assert!(refusal(&["bench", "8", "--engine", "join", "--symmetry", "none"], 2).contains("backtracker"));
}

#[test]
fn a_folder_with_both_kinds_of_report_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let files = [(RELEASED_RECORD, "bench.json"), ("tests/fixtures/stress-0.3.0.json", "stress.json")];
    let copies = files.map(|(fixture, name)| {
        fs::copy(fixture, folder.path().join(name)).unwrap();
        crate::common::path(&folder, name)
    });
    let message = refusal(&["compare", folder.path().to_str().unwrap()], 2);
    assert!(copies.iter().all(|copy| message.contains(copy)), "{message}");
    queens(&["compare", &copies[0]]).success();
}

#[test]
fn two_cpus_of_one_name_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    let [older, newer] = [("family 25", "0.2.0"), ("family 26", "0.3.0")].map(|(id, version)| {
        let mut record: serde_json::Value = serde_json::from_slice(&fs::read(RELEASED_RECORD).unwrap()).unwrap();
        record["machine"]["cpu_id"] = id.into();
        record["queens_version"] = version.into();
        let path = crate::common::path(&folder, version);
        fs::write(&path, record.to_string()).unwrap();
        path
    });
    let text = stdout(&["compare", &older, &newer, "--format", "markdown"]);
    assert!(text.contains("family 25") && text.contains("family 26"), "{text}");
    let is_caveat = |line: &str| ["Warning", "CPU", "queens 0.3.0"].iter().all(|fact| line.contains(fact));
    assert!(text.lines().any(is_caveat), "{text}");
}
