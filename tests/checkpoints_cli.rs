//! Checkpoints, shards and `merge`, as a user runs them.
#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::time::Duration;

use common::{json, queens, refusal, start, stderr, stdout};
use tempfile::{TempDir, tempdir};

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

/// These files were saved by format version 1, and every later release must finish them.
#[test]
fn a_half_done_checkpoint_of_each_engine_resumes() {
    let cases: [(&str, &[&str], &str); 3] = [
        ("backtrack", &["17"], "95815104"),
        ("join", &["19"], "4968057848"),
        ("partial", &["--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _ _"], "5004212"),
    ];
    for (name, problem, solutions) in cases {
        let folder = tempdir().unwrap();
        let file = path(&folder, "count");
        fs::copy(format!("tests/fixtures/half-done-{name}-v1.ckpt"), &file).unwrap();
        let command = [&["count", "--checkpoint", &file], problem].concat();
        let log = stderr(&queens(&command).success().stdout(format!("{solutions}\n")));
        assert!(log.starts_with("Resuming from") && !log.contains("warning"), "{log}");
        assert_eq!(log.contains("join engine"), name == "join", "the file decides the engine: {log}");
        assert!(stderr(&queens(&command).success().stdout(format!("{solutions}\n"))).contains("already finished"));
    }
}

#[test]
fn a_count_that_is_killed_a_hundred_times_ends_exactly_right() {
    let mut random = fastrand::Rng::with_seed(7);
    for (engine, n, solutions) in [("backtrack", "16", "14772512\n"), ("join", "18", "666090624\n")] {
        let folder = tempdir().unwrap();
        let file = path(&folder, "count");
        let command = ["count", n, "--engine", engine, "--checkpoint", &file, "--checkpoint-every", "1ms", "--threads"];
        let mut kills = 0;
        while kills < 100 {
            let mut child = start(&[&command[..], &[["1", "2", "3"][random.usize(..3)]]].concat());
            std::thread::sleep(Duration::from_micros(random.u64(..60_000)));
            child.kill().unwrap();
            let output = child.wait_with_output().unwrap();
            let log = String::from_utf8(output.stderr).unwrap();
            assert!(!log.contains("warning") && !log.contains("error"), "{log}");
            if output.status.success() {
                assert_eq!(output.stdout, solutions.as_bytes());
                fs::remove_file(&file).unwrap();
            } else {
                kills += 1;
            }
        }
        assert_eq!(stdout(&[&command[..], &["2"]].concat()), solutions);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_a_second_process_is_turned_away() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let command = ["count", "23", "--checkpoint", &file, "--checkpoint-every", "10ms"];
    for (signal, code) in [("TERM", 143), ("HUP", 129)] {
        let mut child = start(&command);
        common::wait_until(&mut child, || fs::read_to_string(&file).is_ok_and(|text| text.contains("done")));
        assert!(refusal(&command, 3).contains("in use"));
        common::signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(String::from_utf8(output.stderr).unwrap().contains("The same command resumes it"));
        assert!(refusal(&["merge", &file], 1).contains("unfinished"));
        fs::remove_file(&file).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_count_under_nohup_outlives_its_terminal() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([common::QUEENS, "count", "18", "--quiet", "--checkpoint", &file]).stdout(std::process::Stdio::piped());
    let mut child = nohup.spawn().unwrap();
    common::wait_until(&mut child, || fs::exists(&file).unwrap());
    common::signal(&child, "HUP");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"666090624\n");
}

#[test]
fn a_read_only_file_answers_if_it_is_finished_and_is_never_replaced() {
    let folder = tempdir().unwrap();
    let [finished, unfinished] = ["finished", "unfinished"].map(|name| path(&folder, name));
    queens(&["count", "9", "--checkpoint", &finished]).success();
    fs::copy("tests/fixtures/half-done-join-v1.ckpt", &unfinished).unwrap();
    for file in [&finished, &unfinished] {
        let mut permissions = fs::metadata(file).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions).unwrap();
    }
    assert_eq!(stdout(&["count", "9", "--checkpoint", &finished]), "352\n");
    assert!(refusal(&["count", "19", "--checkpoint", &unfinished], 3).contains("read-only"));
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_is_reported_and_loses_nothing() {
    let folder = tempdir().unwrap();
    let (file, saved) = (path(&folder, "count"), fs::read("tests/fixtures/half-done-join-v1.ckpt").unwrap());
    fs::write(&file, &saved).unwrap();
    let limited = r#"ulimit -f 0; exec "$0" count 19 --checkpoint "$1""#;
    let run = assert_cmd::Command::new("sh").args(["-c", limited, common::QUEENS, &file]).assert().code(3);
    assert!(stderr(&run).contains("cannot save"));
    assert_eq!((fs::read(&file).unwrap(), fs::read_dir(&folder).unwrap().count()), (saved, 1));
}

#[test]
fn a_file_that_is_not_this_counts_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    queens(&["count", "9", "--engine", "join", "--checkpoint", &file]).success();
    let saved = fs::read_to_string(&file).unwrap();
    let cases: [(&str, &[&str], &str); 7] = [
        (&saved, &["10"], "belongs to n = 9"),
        (&saved, &["9", "--engine", "backtrack"], "join engine"),
        (&saved, &["9", "--shard", "1/2"], "not to shard 1/2"),
        (&saved, &["--from", "e5", "--size", "9"], "partial board"),
        (&saved.replace("checkpoint 1", "checkpoint 2"), &["9"], "newer"),
        (&saved.replace("n=9", "n=8"), &["8"], "damaged"),
        ("my thesis\n", &["9"], "not a checkpoint"),
    ];
    for (text, arguments, words) in cases {
        fs::write(&file, text).unwrap();
        let message = refusal(&[&["count", "--checkpoint", &file], arguments].concat(), 2);
        assert!(message.contains(words), "{message}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_damaged_record_is_reported_and_counted_again_but_windows_line_ends_are_no_damage() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let command = ["count", "9", "--checkpoint", &file];
    queens(&command).success();
    let saved = fs::read_to_string(&file).unwrap();
    for (text, words) in [
        (saved.replacen("done 0", "done 1", 1), "damaged on line 3"),
        (saved.replace('\n', "\r\n"), "already finished"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(stderr(&queens(&command).success().stdout("352\n")).contains(words), "{words}");
    }
}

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
fn merge_refuses_files_of_different_counts() {
    let folder = tempdir().unwrap();
    for n in ["8", "9"] {
        queens(&["count", n, "--checkpoint", &path(&folder, n)]).success();
    }
    assert!(refusal(&["merge", &path(&folder, "")], 2).contains("one count at a time"));
    assert!(refusal(&["merge", &path(&folder, "missing")], 2).contains("cannot read"));
}

#[test]
fn a_half_done_checkpoint_of_the_backtrackers_plan_2_resumes() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    fs::copy("tests/fixtures/half-done-narrow-v2.ckpt", &file).unwrap();
    let board = "tests/fixtures/narrow-top.txt";
    let run = queens(&["count", "--from", board, "--checkpoint", &file]).success();
    assert!(stderr(&run).starts_with("Resuming from") && !stderr(&run).contains("warning"), "{}", stderr(&run));
    run.stdout(stdout(&["count", "--from", board, "--plan", "1"]));
    assert!(refusal(&["count", "--from", board, "--checkpoint", &file, "--plan", "1"], 2).contains("plan 2"));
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
    let mut merge = std::process::Command::new(common::QUEENS);
    assert_eq!(
        merge.args(["merge", &file, "--format", "json"]).stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
}

#[cfg(unix)]
#[test]
fn a_count_whose_last_save_fails_is_still_printed() {
    let folder = tempdir().unwrap();
    // One block holds the first save, which is only the header, but not the last.
    let limited = r#"ulimit -f 1; exec "$0" count 12 --checkpoint "$1""#;
    let run = assert_cmd::Command::new("sh").args(["-c", limited, common::QUEENS, &path(&folder, "count")]).assert();
    assert!(stderr(&run.code(3).stdout("14200\n")).contains("cannot save"));
}

#[test]
fn a_finished_count_can_be_verified_later_even_from_a_read_only_file() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let verify = |engine| stderr(&queens(&["count", "9", "--checkpoint", &file, "--verify-with", engine]).success());
    queens(&["count", "9", "--checkpoint", &file]).success();
    assert!(verify("join").contains("the count and 0.0 % of its verification"));
    assert!(verify("join").contains("already finished"));
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let log = verify("reference");
    assert!(log.contains("cannot be resumed") && log.contains("the reference engine agrees"), "{log}");
}

#[test]
fn a_huge_search_below_narrow_rows_is_cut_finely_enough_to_be_saved() {
    let open = [[23, 30], [18, 30], [14, 26], [0, 28], [16, 26], [14, 15], [0, 18], [19, 21], [9, 19]];
    let cell = |row: usize, column| if open.get(row).is_none_or(|open| open.contains(&column)) { '.' } else { '#' };
    let board: String = (0..32).flat_map(|row| (0..32).map(move |column| cell(row, column)).chain(['\n'])).collect();
    let estimate = json(&["estimate", "--from", &board, "--sample-time", "1ms"]);
    assert!(estimate["units"].as_str().unwrap().parse::<u64>().unwrap() > 1_000_000, "{estimate}");
}

#[test]
fn a_half_done_checkpoint_of_either_plan_of_the_join_resumes_under_that_plan() {
    for (name, n, plan, solutions) in
        [("even-v1", "18", 1, "666090624"), ("even-v2", "18", 2, "666090624"), ("v2", "17", 2, "95815104")]
    {
        let folder = tempdir().unwrap();
        let file = path(&folder, "count");
        fs::copy(format!("tests/fixtures/half-done-join-{name}.ckpt"), &file).unwrap();
        let run = queens(&["count", n, "--checkpoint", &file, "--format", "json"]).success();
        assert!(stderr(&run).starts_with("Resuming from") && !stderr(&run).contains("warning"), "{}", stderr(&run));
        let count: serde_json::Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        assert!(count["solutions"] == solutions && count["plan"] == plan, "{count}");
    }
}
