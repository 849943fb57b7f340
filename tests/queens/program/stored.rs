//! The shards, verifications, benchmark records and stress reports that releases have stored. Their other checkpoints
//! are in [`super::checkpoints`].

use std::fs;

use crate::common::{path, queens, refusal, stderr};

/// Each release counted n = 15 in three shards. It finished the first, was interrupted in the second, and never began
/// the third.
#[test]
fn a_count_that_any_release_began_in_shards_is_finished_and_merged() {
    for release in ["0.1.0", "0.2.0", "0.3.0"] {
        for engine in ["backtrack", "join"] {
            let folder = tempfile::tempdir().unwrap();
            let [all, first, second, third] = ["", "1.ckpt", "2.ckpt", "3.ckpt"].map(|name| path(&folder, name));
            for (number, copy) in [(1, &first), (2, &second)] {
                fs::copy(format!("tests/fixtures/shards/{release}-{engine}-{number}.ckpt"), copy).unwrap();
            }
            assert!(refusal(&["merge", &all], 1).contains("--array=2-3"), "{release}, {engine}");
            for (shard, file, news) in [("2/3", &second, "Resuming"), ("3/3", &third, "follows the shards")] {
                let log = stderr(&queens(&["count", "15", "--shard", shard, "--checkpoint", file]).success());
                assert!(log.contains(news) && !log.contains("warning"), "{release}, {engine}: {log}");
            }
            queens(&["merge", &all, "--recheck", "100%"]).success().stdout("2279184\n");
        }
    }
}

/// The first release saved no second count.
#[test]
fn a_verification_that_a_release_began_is_resumed() {
    for release in ["0.2.0", "0.3.0"] {
        let folder = tempfile::tempdir().unwrap();
        let file = path(&folder, "count");
        fs::copy(format!("tests/fixtures/half-verified-{release}.ckpt"), &file).unwrap();
        let log = stderr(&queens(&["count", "15", "--verify", "--checkpoint", &file]).success().stdout("2279184\n"));
        assert!(log.contains("of its verification") && !log.contains(" 0.0 %") && log.contains("agrees"), "{log}");
    }
}

#[test]
fn every_stored_record_and_report_opens() {
    let files = fs::read_dir("tests/fixtures").unwrap().map(|entry| entry.unwrap().path());
    // The first release's stress report names no machine, and has a test of its own among the verdicts.
    let files = files.filter(|path| !path.ends_with("stress-0.1.0.json"));
    let records: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(records.len() >= 5);
    for record in records {
        let stored: serde_json::Value = serde_json::from_slice(&fs::read(&record).unwrap()).unwrap();
        let (path, model) = (record.to_str().unwrap(), stored["machine"]["model"].as_str().unwrap());
        // The stress runs were too short to read any memory back, so they are no pass.
        let run = queens(&["compare", path, path]).code(if path.contains("stress") { 4 } else { 0 });
        assert!(String::from_utf8_lossy(&run.get_output().stdout).contains(model), "{path}");
    }
}
