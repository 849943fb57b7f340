//! The verdicts of `bench` and `compare`. No test here depends on how long anything takes.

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
pub(super) fn json_with_code(arguments: &[&str], code: i32) -> Value {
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
    let noisy = [0.8, 0.9, 1.0, 1.1, 1.12];
    assert_eq!(verdict(&noisy, &noisy, "20%", &[]), "unclear");
    assert_eq!(verdict(&noisy.repeat(3), &noisy.repeat(3), "20%", &[]), "same");
    assert_eq!(verdict(&noisy.repeat(3), &noisy.map(|time| 1.3 * time).repeat(3), "20%", &[]), "slower");
    assert_eq!(verdict(&[1.0], &[1.0], "20%", &[]), "unclear");
    assert_eq!(verdict(&[1.0; 5], &[[1.0; 3], [1.5; 3], [1.5; 3]].concat(), "20%", &[]), "unclear");
    let busy = ["the machine is busy: other programs are using 1.9 CPUs"];
    let verdicts = [0.3, 1.0, 1.5].map(|time| verdict(&[1.0; 5], &[time; 5], "20%", &busy));
    assert_eq!(verdicts, ["faster", "unclear", "slower"]);
}

#[test]
fn a_stored_gate_passes_only_if_no_row_can_be_slower() {
    let folder = tempfile::tempdir().unwrap();
    let before = times(folder.path(), "before", 0.011);
    for (seconds, code, gate) in [
        ([0.016; 5], 1, "fail"),
        ([0.011, 0.011, 0.016, 0.016, 0.016], 4, "unclear"),
        ([0.005, 0.005, 0.011, 0.011, 0.011], 0, "pass"),
    ] {
        let [after, report] = [runs(folder.path(), "after", &seconds, &[]), crate::common::path(&folder, "report")];
        let comparison =
            json_with_code(&["compare", &before, &after, "--fail-if-slower", "--output-dir", &report], code);
        assert_eq!(comparison["gate"], gate);
        for (extension, start) in [("txt", "Gate: "), ("md", "Gate: "), ("svg", "Gate: "), ("csv", ",")] {
            let text = fs::read_to_string(format!("{report}/compare.{extension}")).unwrap();
            assert!(text.contains(&format!("{start}{gate}")), "{text}");
        }
    }
}

#[test]
fn a_later_run_that_failed_or_lacks_a_row_does_not_pass() {
    let folder = tempfile::tempdir().unwrap();
    let untimed = |status: &str| json!({"status": status, "times": [], "solutions": null});
    let harms =
        [(untimed("wrong"), 1), (untimed("crashed"), 1), (json!({"solutions": "7"}), 1), (untimed("skipped"), 4)];
    // With one row, the runs have no time in common.
    for rows in [1, 2] {
        let save = |name, harm: &Value| {
            saved(folder.path(), name, TIMES, |record| {
                record["rows"].as_array_mut().unwrap().truncate(rows);
                record["rows"][0].as_object_mut().unwrap().extend(harm.as_object().unwrap().clone());
            })
        };
        let before = save("before", &json!({}));
        queens(&["compare", &before, &before, "--fail-if-slower"]).success();
        for (harm, code) in &harms {
            let run = queens(&["compare", &before, &save("after", harm), "--fail-if-slower"]).code(*code);
            assert!(stderr(&run).contains("n = 16, join, avx2, 1 thread"), "{harm}");
        }
    }
    let [whole, part] = [2, 1].map(|rows| {
        saved(folder.path(), &rows.to_string(), TIMES, |record| record["rows"].as_array_mut().unwrap().truncate(rows))
    });
    queens(&["compare", &whole, &part, "--fail-if-slower"]).code(4);
}

#[test]
fn less_evidence_or_a_failure_never_makes_a_gate_pass() {
    let folder = tempfile::tempdir().unwrap();
    let passes = |runs: &[Value; 2]| {
        let save = |run: usize| saved(folder.path(), &run.to_string(), TIMES, |record| *record = runs[run].clone());
        queens(&["compare", &save(0), &save(1), "--fail-if-slower", "--format", "csv"]).get_output().status.success()
    };
    let mut random = fastrand::Rng::with_seed(30);
    let mut passed = 0;
    for harm in (0..6).cycle().take(60) {
        let mut runs = [(); 2].map(|()| serde_json::from_str::<Value>(TIMES).unwrap());
        for (run, place) in [0, 1].into_iter().flat_map(|run| [(run, 0), (run, 1), (run, 2)]) {
            let usual = 1.0 + 0.2 * random.f64();
            runs[run]["rows"][place]["times"] =
                (0..random.usize(3..12)).map(|_| usual + 0.3 * random.f64().powi(3)).collect();
        }
        let had_passed = passes(&runs);
        passed += usize::from(had_passed);
        let place = random.usize(..3);
        let row = &mut runs[1]["rows"][place];
        match harm {
            0 => row["times"] = row["times"].as_array().unwrap().iter().map(|it| 1.1 * it.as_f64().unwrap()).collect(),
            1 => runs[random.usize(..2)]["warnings"] = json!(["the machine is busy"]),
            2 => row["solutions"] = "7".into(),
            3 => runs[1]["complete"] = false.into(),
            4 => drop(runs[1]["rows"].as_array_mut().unwrap().remove(place)),
            _ => {
                row["status"] = random.choice(["skipped", "wrong", "crashed", "ambiguous"]).into();
                row["times"] = json!([]);
            }
        }
        // Only the first two harms can leave enough evidence to pass.
        assert!(!passes(&runs) || had_passed && harm < 2, "{runs:?}");
    }
    assert!((10..55).contains(&passed), "{passed}");
}

#[test]
fn neither_a_short_time_nor_a_time_limit_hides_a_slowdown() {
    let folder = tempfile::tempdir().unwrap();
    let baseline =
        saved(folder.path(), "fast", &fs::read_to_string(times(folder.path(), "row", 1e-9)).unwrap(), |it| {
            it["whole_processes"] = false.into();
        });
    let record = json_with_code(&["bench", "--runs", "3", "--max-time", "1ms", "--baseline", &baseline], 1);
    assert!(record["rows"][0]["verdict"] == "slower" && record["gate"] == "fail", "{record}");
}

#[test]
fn a_baseline_s_row_must_be_timed_again_unless_a_flag_leaves_it_out() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = saved(folder.path(), "both", &fs::read_to_string(times(folder.path(), "row", 1e6)).unwrap(), |it| {
        let mut other = it["rows"][0].clone();
        other["simd"] = "a level that this CPU lacks".into();
        it["rows"].as_array_mut().unwrap().push(other);
    });
    assert!(stderr(&queens(&["bench", "--runs", "1", "--baseline", &baseline]).code(4)).contains("this CPU lacks"));
    queens(&["bench", "--runs", "1", "--simd", "portable", "--baseline", &baseline]).success();
}

#[test]
fn a_gate_does_not_replace_its_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let file = times(folder.path(), "bench.json", 1e6);
    let before = fs::read(&file).unwrap();
    let same_folder = crate::common::path(&folder, ".");
    for baseline in [&file, folder.path().to_str().unwrap()] {
        assert!(refusal(&["bench", "--baseline", baseline, "--output-dir", &same_folder], 2).contains("--output-dir"));
    }
    assert_eq!(fs::read(&file).unwrap(), before);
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
    assert_eq!(ends, [("c", "faster"), ("d", "faster"), ("mine", "1.00×"), ("e", "same"), ("b", "slower")], "{text}");
    assert!(text.contains("20 %") && text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert!(text.matches("Warning").count() == 1 && text.contains("c, d") && text.contains("busy"), "{text}");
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
    let message = refusal(&["compare", &before, &after, &unlike, "--fail-if-slower"], 2);
    assert!(message.contains("unlike") && message.contains("leave it out"), "{message}");
    assert!(refusal(&["compare", &before, "--name", "a", "--name", "b"], 2).contains("one --name"));
}

#[test]
fn a_score_with_a_negative_spread_is_no_evidence() {
    let folder = tempfile::tempdir().unwrap();
    let before = score(folder.path(), "before", 1.0, &[]);
    let after = saved(folder.path(), "after", SCORE, |record| record["score"]["multi_spread"] = (-0.5).into());
    assert!(refusal(&["compare", &before, &after, "--fail-if-slower"], 2).contains("damaged"));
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
