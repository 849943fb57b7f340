//! What released plans say that units of large boards are worth.

use std::fs;

use queens::checkpoint::Merger;

/// The release that brought each plan wrote these files. Each is a shard of a few units, from every kind of layer.
/// A difference means a new plan version: the files are never written again.
#[test]
fn units_of_large_boards_are_worth_what_they_were_when_their_plan_was_released() {
    let folders: Vec<_> = fs::read_dir("tests/fixtures/units").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(folders.len() >= 3);
    for folder in folders {
        let merger = Merger::read([&folder], |warning| panic!("{warning}")).unwrap();
        let recheck = merger.recheck(1.0).unwrap_or_else(|error| panic!("{error}"));
        assert!(recheck.checked >= 3 && recheck.checked == recheck.pieces, "{}", folder.display());
    }
}
