//! The benchmark records and stress reports that releases have stored. Their checkpoints are in [`super::checkpoints`].

use crate::common::queens;

#[test]
fn every_stored_record_and_report_opens() {
    let files = std::fs::read_dir("tests/fixtures").unwrap().map(|entry| entry.unwrap().path());
    let records: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(records.len() >= 5);
    for record in records {
        let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&record).unwrap()).unwrap();
        let (path, model) = (record.to_str().unwrap(), stored["machine"]["model"].as_str().unwrap());
        // The stress runs were too short to read any memory back, so they are no pass.
        let run = queens(&["compare", path, path]).code(if path.contains("stress") { 4 } else { 0 });
        assert!(String::from_utf8_lossy(&run.get_output().stdout).contains(model), "{path}");
    }
}
