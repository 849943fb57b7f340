//! `queens count --checkpoint`.

use std::fs;
use std::time::Duration;

use crate::common::{json, path, queens, refusal, start, stderr, stdout};
use crate::forgery::with_raised_record;
use tempfile::tempdir;

/// Each file was saved by the release that brought its plan, and every later release must finish it.
#[test]
fn a_half_done_checkpoint_of_every_plan_resumes_under_that_plan() {
    let one_queen = ["--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _ _"];
    let narrow = ["--from", "tests/fixtures/narrow-top.txt"];
    let narrow_solutions = stdout(&["count", "--plan", "1", narrow[0], narrow[1]]);
    let cases: [(&str, &[&str], &str, u32, &str); 9] = [
        ("backtrack", &["17"], "backtrack", 1, "95815104"),
        ("partial", &one_queen, "backtrack", 1, "5004212"),
        ("narrow", &narrow, "backtrack", 2, narrow_solutions.trim()),
        ("join", &["19"], "join", 1, "4968057848"),
        ("join-even", &["18"], "join", 1, "666090624"),
        ("join", &["17"], "join", 2, "95815104"),
        ("join-even", &["18"], "join", 2, "666090624"),
        ("join-even", &["18"], "join", 3, "666090624"),
        ("partial", &one_queen, "join", 3, "5004212"),
    ];
    for (name, board, engine, plan, solutions) in cases {
        let folder = tempdir().unwrap();
        let file = path(&folder, "count");
        fs::copy(format!("tests/fixtures/half-done-{name}-v{plan}.ckpt"), &file).unwrap();
        let command = [&["count", "--checkpoint", &file], board].concat();
        let run = queens(&[&command[..], &["--format", "json"]].concat()).success();
        assert!(stderr(&run).starts_with("Resuming") && !stderr(&run).contains("warning"), "{}", stderr(&run));
        let count: serde_json::Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        assert!(count["solutions"] == solutions && count["engine"] == engine && count["plan"] == plan, "{count}");

        assert!(stderr(&queens(&command).success().stdout(format!("{solutions}\n"))).contains("finished"));
        let other_plan = ["--plan", if plan == 1 { "2" } else { "1" }];
        let message = refusal(&[&command[..], &other_plan].concat(), 2);
        assert!(message.contains(&format!("plan {plan}")), "{message}");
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

// Windows has no signal to send.
#[cfg(unix)]
#[test]
fn a_signal_saves_and_a_second_process_is_turned_away() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let command = ["count", "23", "--checkpoint", &file, "--checkpoint-every", "10ms"];
    for (signal, code) in [("TERM", 143), ("HUP", 129)] {
        let mut child = start(&command);
        crate::common::wait_until(&mut child, || fs::read_to_string(&file).is_ok_and(|text| text.contains("done")));
        assert!(refusal(&command, 3).contains("in use"));
        crate::common::signal(&child, signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(String::from_utf8(output.stderr).unwrap().contains("The same command resumes it"));
        assert!(refusal(&["merge", &file], 1).contains("unfinished"));
        fs::remove_file(&file).unwrap();
    }
}

// Windows has no signal to send.
#[cfg(unix)]
#[test]
fn a_count_under_nohup_outlives_its_terminal() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "count");
    let mut nohup = std::process::Command::new("nohup");
    nohup
        .args([crate::common::QUEENS, "count", "18", "--quiet", "--checkpoint", &file])
        .stdout(std::process::Stdio::piped());
    let mut child = nohup.spawn().unwrap();
    crate::common::wait_until(&mut child, || fs::exists(&file).unwrap());
    crate::common::signal(&child, "HUP");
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

// The full disk is a limit on the size of files, which only Unix has.
#[cfg(unix)]
#[test]
fn a_disk_that_fills_is_reported_and_loses_nothing() {
    let folder = tempdir().unwrap();
    let (file, saved) = (path(&folder, "count"), fs::read("tests/fixtures/half-done-join-v1.ckpt").unwrap());
    fs::write(&file, &saved).unwrap();
    let limited = r#"ulimit -f 0; exec "$0" count 19 --checkpoint "$1""#;
    let run = assert_cmd::Command::new("sh").args(["-c", limited, crate::common::QUEENS, &file]).assert().code(3);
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

// The save fails at a limit on the size of files, which only Unix has.
#[cfg(unix)]
#[test]
fn a_count_whose_last_save_fails_is_still_printed() {
    let folder = tempdir().unwrap();
    // One block holds the first save, which is only the header, but not the last.
    let limited = r#"ulimit -f 1; exec "$0" count 12 --checkpoint "$1""#;
    let run =
        assert_cmd::Command::new("sh").args(["-c", limited, crate::common::QUEENS, &path(&folder, "count")]).assert();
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
fn a_file_whose_two_counts_disagree_never_gives_a_count() {
    let folder = tempdir().unwrap();
    let [file, copy] = ["count", "copy"].map(|name| path(&folder, name));
    let count = ["count", "9", "--from", "e5", "--checkpoint", &file];
    queens(&count).success().stdout("40\n");
    let wrong = with_raised_record(&fs::read_to_string(&file).unwrap(), 2);
    fs::write(&file, &wrong).unwrap();
    fs::write(&copy, &wrong).unwrap();

    let commands = [
        [&count[..], &["--verify"]].concat(),
        count.to_vec(),
        [&count[..], &["--verify"]].concat(),
        [&count[..], &["--verify-with", "reference"]].concat(),
        vec!["merge", &file],
        vec!["merge", &copy, &file, "--format", "json"],
    ];
    for command in commands {
        let message = refusal(&command, 1);
        assert!(["48", "40", "new file"].iter().all(|fact| message.contains(fact)), "{command:?}: {message}");
    }
}

/// Up to 0.3.0, a plan that the join cannot count the board with made `auto` take the backtracker.
#[test]
fn the_command_that_began_a_count_goes_on_with_it_whatever_its_plan_now_means() {
    let folder = tempdir().unwrap();
    let board = ["count", "--from", "_ _ _ _ _ _ _ _ _ _ _ 5 _ _ _ _ _", "--plan", "2"];
    let shard = |number: &str, engine: &str| {
        let flags = ["--shard", &format!("{number}/1000"), "--checkpoint", &path(&folder, number), "--engine", engine];
        queens(&[&board[..], &flags].concat())
    };
    assert!(stderr(&shard("1", "auto").code(2)).contains("--engine"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    shard("1", "backtrack").success();
    for number in ["1", "2"] {
        assert!(stderr(&shard(number, "auto").success()).contains("backtrack engine"));
    }
    for _ in 0..2 {
        assert_eq!(stdout(&["count", "8", "--plan", "3", "--checkpoint", &path(&folder, "waived")]), "92\n");
    }
}

#[test]
fn a_huge_search_below_narrow_rows_is_cut_finely_enough_to_be_saved() {
    let open = [[23, 30], [18, 30], [14, 26], [0, 28], [16, 26], [14, 15], [0, 18], [19, 21], [9, 19]];
    let cell = |row: usize, column| if open.get(row).is_none_or(|open| open.contains(&column)) { '.' } else { '#' };
    let board: String = (0..32).flat_map(|row| (0..32).map(move |column| cell(row, column)).chain(['\n'])).collect();
    let estimate = json(&["estimate", "--from", &board, "--sample-time", "1ms"]);
    assert!(estimate["units"].as_str().unwrap().parse::<u64>().unwrap() > 1_000_000, "{estimate}");
    assert_eq!(json(&["estimate", "--from", &board, "--sample-time", "1ms", "--plan", "1"])["units"], "48");
}
