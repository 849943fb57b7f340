//! Counts in shards, and `queens merge`.

use std::fs;

use queens::Counter;
use queens::checkpoint::{Checkpoint, Shard};
use tempfile::tempdir;

use crate::common::{json, path, queens, refusal, stderr, stdout};

#[test]
fn merge_names_the_missing_shards_and_sums_them_once_they_are_there() {
    let problems: [(&[&str], &str); 3] =
        [(&["12", "--engine", "backtrack"], "14200"), (&["14"], "365596"), (&["--from", "e5", "--size", "9"], "40")];
    for (problem, solutions) in problems {
        let folder = tempdir().unwrap();
        let (all, first) = (path(&folder, ""), path(&folder, "1"));
        let count = |number: usize| {
            let (shard, file) = (format!("{number}/6"), path(&folder, &number.to_string()));
            queens(&[&["count", "--shard", &shard, "--checkpoint", &file], problem].concat()).success().stdout("");
        };
        [1, 3].into_iter().for_each(count);
        fs::write(path(&folder, "slurm-1.out"), "a log").unwrap();
        fs::write(path(&folder, "2.ckpt"), "queers checkpoint 1").unwrap();
        let message = refusal(&["merge", &all], 1);
        assert!(message.contains("--array=2,4-6") && message.contains("2.ckpt is damaged"), "{message}");

        [2, 4, 5, 6].into_iter().for_each(count);
        let run = queens(&["merge", &all, &first, "--recheck", "100%"]).success().stdout(format!("{solutions}\n"));
        assert!(stderr(&run).contains("is ignored"));
        assert_eq!(json(&["merge", &all])["solutions"], solutions);

        let text = fs::read_to_string(&first).unwrap();
        fs::write(&first, &text[..text.len() - 3]).unwrap();
        assert!(refusal(&["merge", &all], 1).contains("--array=1,"));
    }
}

#[test]
fn merge_counts_unique_solutions_as_count_does() {
    for n in ["1", "12"] {
        let folder = tempdir().unwrap();
        let all = path(&folder, "");
        for number in ["1", "2"] {
            queens(&["count", n, "--shard", &format!("{number}/2"), "--checkpoint", &path(&folder, number)]).success();
        }
        assert_eq!(stdout(&["merge", &all, "--unique"]), stdout(&["count", n, "--unique"]));
        let (merged, counted) = (json(&["merge", &all, "--unique"]), json(&["count", n, "--unique"]));
        for name in ["solutions", "unique", "unique_with_8_images", "unique_with_4_images", "unique_with_2_images"] {
            assert!(merged[name].is_string() && merged[name] == counted[name], "{name}: {merged}");
        }
        assert!(refusal(&["merge", &all, "--unique", "--skip-identity"], 2).contains("--skip-identity"));
    }
    let folder = tempdir().unwrap();
    queens(&["count", "--from", "b4 d5", "--checkpoint", &path(&folder, "partial")]).success();
    assert!(refusal(&["merge", &path(&folder, ""), "--unique"], 2).contains("partial board"));
}

#[test]
fn merge_refuses_files_of_different_counts() {
    let folder = tempdir().unwrap();
    for n in ["8", "9"] {
        queens(&["count", n, "--checkpoint", &path(&folder, n)]).success();
    }
    assert!(refusal(&["merge", &path(&folder, "")], 2).contains("one count at a time"));
    assert!(refusal(&["merge", &path(&folder, "missing")], 2).contains("cannot read"));
}

#[test]
fn shards_of_an_older_plan_are_finished_with_the_flag_that_merge_names() {
    let folder = tempdir().unwrap();
    let all = path(&folder, "");
    let count = |number: &str, plan: &[&str]| {
        let shard = ["--shard", &format!("{number}/2"), "--checkpoint", &path(&folder, number)];
        queens(&[&["count", "10"], &shard[..], plan].concat()).success();
    };
    count("1", &["--plan", "1"]);
    assert!(refusal(&["merge", &all], 1).contains("--engine backtrack --plan 1"));
    count("2", &["--plan", "2"]);
    let message = refusal(&["merge", &all], 2);
    assert!(message.contains("follows plan 2") && message.contains("--plan 1"), "{message}");
    fs::remove_file(path(&folder, "2")).unwrap();
    count("2", &["--plan", "1"]);
    let report = json(&["merge", &all]);
    assert!(report["solutions"] == "724" && report["plan"] == 1, "{report}");
}

#[test]
fn missing_shards_are_exit_1_even_into_a_closed_pipe() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "1");
    queens(&["count", "8", "--shard", "1/2", "--checkpoint", &file]).success();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut merge = std::process::Command::new(crate::common::QUEENS);
    assert_eq!(
        merge.args(["merge", &file, "--format", "json"]).stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
}

#[test]
fn a_new_shard_follows_the_shards_of_its_board_unless_it_is_told_otherwise() {
    let folder = tempdir().unwrap();
    let count = |board: &[&str], shard: &str, name: &str, flags: &[&str]| {
        let file = path(&folder, name);
        let run = queens(&[&["count", "--shard", shard, "--checkpoint", &file], board, flags].concat()).success();
        let header = fs::read_to_string(file).unwrap().lines().nth(1).unwrap().to_owned();
        (header.split(' ').skip(3).take(2).collect::<Vec<_>>().join(" "), stderr(&run))
    };
    let partial = ["--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _"];
    count(&["14"], "1/3", "a1", &["--plan", "2"]);
    count(&partial, "1/2", "b1", &["--engine", "backtrack"]);

    let (method, log) = count(&["14"], "2/3", "a2", &[]);
    assert!(method == "engine=join plan=2" && log.contains("follows the shards beside it, such as a1"), "{log}");
    assert_eq!(count(&["14"], "3/3", "a3", &["--engine", "join"]).0, "engine=join plan=2");
    assert_eq!(count(&partial, "2/2", "b2", &[]).0, "engine=backtrack plan=2");
    let files = ["a1", "a2", "a3"].map(|name| path(&folder, name));
    assert_eq!(stdout(&["merge", &files[0], &files[1], &files[2]]), "365596\n");

    assert_eq!(count(&["15"], "1/3", "other board", &[]).0, "engine=join plan=3");
    assert_eq!(count(&["14"], "1/3", "told", &["--plan", "1"]).0, "engine=join plan=1");
    let (method, log) = count(&["14"], "1/3", "mixed", &[]);
    assert!(method == "engine=join plan=3" && log.contains("follows neither"), "{log}");
}

/// Merges a file that says that the whole count is done, and comes to so many solutions.
fn merge_claim(n: usize, solutions: u128) -> assert_cmd::assert::Assert {
    let folder = tempdir().unwrap();
    let file = path(&folder, "claim");
    Checkpoint::open(&file, &Counter::new(n), Shard::WHOLE, drop).unwrap().save().unwrap();
    let saved = fs::read_to_string(&file).unwrap();
    let header = saved.lines().nth(1).unwrap().rsplit_once(' ').unwrap().0;
    let units = header.split(' ').find_map(|word| word.strip_prefix("units=")).unwrap();
    let record = format!("done 0 {units} {}", 12 * solutions);
    let checksum = crc32fast::hash(format!("{header}{record}").as_bytes());
    fs::write(&file, format!("{saved}{record} {checksum:08x}\n")).unwrap();
    queens(&["merge", &file, "--skip-identity"])
}

#[test]
fn merge_says_how_much_is_known_of_the_largest_boards() {
    const Q28: u128 = 2_564_269_152_506_723_832;
    const Q29: u128 = 28_898_919_943_828_158_328;
    let cases = [
        (28, Q28, 0, "the total is the published one; the mod-8 identity was not checked"),
        (28, Q28 + 8, 1, "wrong count"),
        (29, Q29, 0, "agrees with the only earlier computation"),
        (29, Q29 + 8, 4, "differs from the only earlier computation"),
        (30, 11 * Q29, 0, "no published count to compare"),
    ];
    for (n, solutions, code, words) in cases {
        let printed = if code != 1 { format!("{solutions}\n") } else { String::new() };
        let log = stderr(&merge_claim(n, solutions).code(code).stdout(printed));
        assert!(log.contains(words) && log.contains("wrong") == (code == 1), "{log}");
    }
}
