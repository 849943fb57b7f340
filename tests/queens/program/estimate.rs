//! `queens estimate`.

use crate::common::{json, queens, refusal, stderr, stdout};

#[test]
fn an_estimate_has_a_range_around_it() {
    for (n, engine) in [("3", "backtrack"), ("19", "backtrack"), ("19", "join")] {
        let estimate = json(&["estimate", n, "--engine", engine, "--sample-time", "50ms"]);
        let seconds = ["seconds_low", "seconds", "seconds_high"].map(|name| estimate[name].as_f64().unwrap());
        assert!(seconds.is_sorted() && estimate["engine"] == engine && estimate["memory_bytes"].is_u64(), "{estimate}");
        assert!(n == "3" || seconds[0] > 0.0 && seconds[0] < seconds[2], "{estimate}");
    }
}

/// The margin is wide enough for any load on the machine. A sample that is scaled up wrongly is off by hundreds.
#[test]
fn an_estimate_is_of_the_order_of_the_count() {
    for (n, engine) in [("15", "backtrack"), ("17", "join"), ("11", "reference")] {
        let arguments = [n, "--engine", engine, "--threads", "1"];
        let seconds = |command: &[&str]| json(&[command, &arguments].concat())["seconds"].as_f64().unwrap();
        let ratio = seconds(&["estimate", "--sample-time", "200ms"]) / seconds(&["count"]);
        assert!((0.1..10.0).contains(&ratio), "{engine}: {ratio}");
    }
}

#[test]
fn an_estimate_does_not_call_wall_time_cpu_time() {
    let text = stdout(&["estimate", "12", "--threads", "2", "--sample-time", "10ms"]);
    assert!(text.contains("summed over the threads") && !text.contains("CPU"), "{text}");
}

#[test]
fn a_forecast_for_a_cluster_divides_the_work_into_whole_rounds() {
    let estimate = json(&["estimate", "24", "--engine", "backtrack", "--cores", "300", "--sample-time", "50ms"]);
    let cluster = &estimate["cluster"];
    let shards = cluster["shards"].as_u64().unwrap();
    assert!(cluster["cores"] == 300 && shards.is_multiple_of(300) && shards <= 10_000, "{estimate}");
    let core_seconds = 300.0 * cluster["seconds"].as_f64().unwrap();
    assert!((core_seconds / estimate["core_seconds"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{estimate}");
    assert_eq!(cluster["threads"], 1);

    assert_eq!(json(&["estimate", "8", "--cores", "300"])["cluster"]["shards"], 1);
    assert!(json(&["estimate", "8"]).get("cluster").is_none());
    assert!(refusal(&["estimate", "8", "--cores", "0"], 2).contains("--cores"));
}

#[test]
fn a_count_too_short_for_a_shard_on_each_core_uses_the_cores_as_threads() {
    let estimate = json(&["estimate", "19", "--cores", "100", "--sample-time", "50ms"]);
    let cluster = &estimate["cluster"];
    let core_seconds = 100.0 * cluster["seconds"].as_f64().unwrap();
    assert!((core_seconds / estimate["core_seconds"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{estimate}");
    let [shards, threads] = ["shards", "threads"].map(|name| cluster[name].as_u64().unwrap());
    assert!(shards * threads == 100 && threads > 1, "{estimate}");
}

#[test]
fn a_forecast_says_when_threads_are_no_cores_and_why_the_join_is_out() {
    let log = stderr(&queens(&["estimate", "31", "--threads", "4096", "--sample-time", "1ms"]).success());
    assert!(log.contains("use --cores 4096") && log.contains("the join counts boards up to n = 30"), "{log}");
}
