//! The statistics and the formats, on fixed samples.

use clap::{Args as _, Command, FromArgMatches};
use queens::Engine;

use super::arguments::Args;
use super::forecast::largest_default_sizes;
use super::record::Record;
use super::request::{Request, doubling_up_to};
use super::results::Results;
use super::statistics::Measure;
use super::verdict::Tolerance;
use super::{plots, tables, warnings};
use crate::arguments::values::TableFormat::{self, Csv, Json, Markdown, Text};

/// A record as format version 1 saved it. Every later release must read it.
pub(super) fn sample() -> Record {
    Record::from_json(include_str!("../../../../tests/fixtures/bench-v1.json")).unwrap()
}

fn render(record: Record, format: TableFormat) -> String {
    tables::render(&Results::of(record.clone()), &record.warnings, format)
}

#[test]
fn a_measure_is_not_moved_by_one_slow_run() {
    let measure = Measure::of(&[1.02, 0.98, 9.0, 1.0, 0.99]).unwrap();
    assert_eq!((measure.value, measure.best, measure.outliers), (1.0, Some([0.98, 1.0]), 1));
    assert!((measure.spread.unwrap() - 0.02 * 1.4826).abs() < 1e-9);
    assert_eq!(Measure::of(&[1.0, 2.0, 4.0, 8.0]).unwrap().value, 3.0);
    assert_eq!(Measure::of(&[]), None);
}

#[test]
fn the_terminal_table_fits_in_eighty_columns() {
    let expected = "\
\x20n  engine        threads   median   spread  relative  speed-up  efficiency
16  join                1   2.00 s  ± 7.4 %     1.60×      1.00       100 %
16  join                2   1.25 s  ± 0.0 %     1.00×      1.60        80 %
16  =x <b>|& {n}            8.00 s              6.40×
22  join                1  skipped
";
    let text = render(sample(), Text);
    let (heading, table) = text.split_once("\n\n").unwrap();
    assert!(table == expected && text.lines().all(|line| line.chars().count() <= 80), "{text}");
    let machine = ["Sample CPU", "2 cores", "4 threads", "2 usable", "2.00 CPUs", "performance", "linux x86_64"];
    let run = ["queens 0.1.0", "rustc 1.95.0", "avx2", "whole processes", "checked"];
    assert!(machine.iter().chain(&run).all(|fact| heading.contains(fact)), "{heading}");
}

#[test]
fn a_table_names_a_plan_only_if_its_release_has_a_newer_one() {
    let mut record = sample();
    record.queens_version = env!("CARGO_PKG_VERSION").to_owned();
    assert!(render(record.clone(), Markdown).lines().any(|line| line.contains("join") && line.contains("plan 1")));
    let newest = queens::Counter::new(16).engine(Engine::Join).settings().unwrap().plan;
    record.rows.truncate(2);
    record.rows.iter_mut().for_each(|row| row.subject.plan = Some(newest));
    assert!(!render(record, Markdown).contains("plan"));
}

#[test]
fn csv_keeps_its_first_columns_and_keeps_a_command_as_text() {
    // By Amdahl's law, a serial quarter and three quarters on two threads take 0.625 of the time, as the second row does.
    let expected = "\
n,engine,simd,threads,solutions,runs,median_seconds,spread,min_seconds,solutions_per_second,speed_up,efficiency,status,\
serial_fraction,plan,split_rows,symmetry,label,date,warnings,relative,checked
16,join,avx2,1,14772512,3,2.000000,0.0741,1.900000,7386256,1.000,1.000,timed,,1,,,,,,1.600,
16,join,avx2,2,14772512,3,1.250000,0.0000,1.250000,11818010,1.600,0.800,timed,0.2500,1,,,,,,1.000,
16,'=x <b>|& {n},,,14772512,1,8.000000,0.0000,8.000000,1846564,,,timed,,,,,,,,6.400,
22,join,avx2,1,,0,,,,,,,skipped,,1,,,,,,,
";
    assert_eq!(render(sample(), Csv), expected);
}

#[test]
fn markdown_and_plots_keep_a_command_as_text() {
    let results = Results::of(sample());
    let markdown =
        tables::render(&results.against(&Results::of(sample()), |_| true, Tolerance::default()), &[], Markdown);
    assert!(markdown.contains("| 16 | =x &lt;b&gt;\\|&amp; {n} |  |  | 14772512 | 1 | 8.00 s |"), "{markdown}");
    assert!(markdown.contains("| 1.60 | 80 % | 25.0 % | 1.25 s | +0.0 % | same |"), "{markdown}");
    let time = plots::time(&Results::of(sample()));
    assert!(time.contains("=x &lt;b&gt;|&amp; {n}") && time.contains("8.00 s") && !time.contains("<b>"), "{time}");
    assert!(plots::speed_up(&Results::of(sample())).contains("ideal"));
}

#[test]
fn a_record_without_rows_still_plots() {
    let mut record = sample();
    record.rows.clear();
    let results = Results::of(record);
    assert!([plots::time, plots::speed_up, plots::efficiency].iter().all(|plot| plot(&results).ends_with("</svg>\n")));
}

#[test]
fn json_keeps_every_raw_time() {
    let json = render(sample(), Json);
    assert_eq!(Record::from_json(&json), Ok(sample()));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["rows"][1]["solutions"], &json["rows"][1]["speed_up"]), (&"14772512".into(), &1.6.into()));
}

#[test]
fn a_damaged_foreign_or_newer_record_is_refused() {
    let json = render(sample(), Json);
    let newer = json.replace("\"format_version\": 1", "\"format_version\": 2");
    for (text, word) in [
        (&json[..99], "damaged"),
        ("{\"results\": []}", "no record"),
        (&newer, "newer"),
        (&json.replace("1.9", "0"), "zero"),
    ] {
        assert!(Record::from_json(text).unwrap_err().contains(word), "{word}");
    }
}

#[test]
fn another_machine_or_workload_is_pointed_out() {
    let mut other = sample();
    assert!(warnings::differences(&sample(), &other).is_empty());
    other.machine.cores = 64;
    other.workload_version = 7;
    let [machine, workload] = warnings::differences(&sample(), &other).try_into().unwrap();
    assert!(machine.contains("64 cores") && workload.contains("version 7"));
}

#[test]
fn an_outlier_and_a_skipped_row_are_pointed_out() {
    let mut record = sample();
    assert!(matches!(&warnings::after(&Results::of(record.clone()))[..], [only] if only.contains("--max-time")));
    record.rows[1].times.push(4.0);
    let warning = &warnings::after(&Results::of(record))[0];
    assert!(["n = 16", "outliers", "--runs"].iter().all(|fact| warning.contains(fact)), "{warning}");
}

#[test]
fn every_table_repeats_the_label_the_date_and_the_warnings_as_text() {
    let mut record = sample();
    record.label = Some("=lab <i>*x*".to_owned());
    record.date = Some("2026-03-14T10:00:00Z".to_owned());
    record.warnings = vec!["the machine is busy".to_owned()];
    for (format, label) in [(Text, "=lab <i>*x*"), (Markdown, "=lab &lt;i&gt;\\*x\\*"), (Csv, ",'=lab <i>*x*,")] {
        let table = render(record.clone(), format);
        let parts = [label, "2026-03-14T10:00:00Z", "the machine is busy"];
        assert!(parts.iter().all(|part| table.contains(part)), "{table}");
    }
    let chart = plots::time(&Results::of(record));
    assert!(chart.contains("=lab &lt;i&gt;*x*") && chart.contains("Warning: the machine is busy"));
}

#[test]
fn one_thread_count_still_gives_a_speed_up_chart() {
    let mut record = sample();
    record.rows.remove(1);
    assert!(plots::speed_up(&Results::of(record)).contains("4.00×"));
}

#[test]
fn the_default_sizes_fill_about_a_minute_on_a_fast_machine_and_a_slow_one() {
    let flags = Args::augment_args(Command::new("bench")).get_matches_from(["bench", "--threads", "1"]);
    let args = Args::from_arg_matches(&flags).unwrap();
    let request = Request::new(&args, None).unwrap();
    let largest = |slowness: f64| {
        largest_default_sizes(&request, |engine, n| {
            vec![slowness * 5_f64.powi(n as i32 - if engine == Engine::Join { 19 } else { 16 })]
        })
    };
    assert_eq!(largest(0.7), [17, 20]);
    assert_eq!(largest(17.5), [15, 18]);
    assert_eq!([1, 2, 12].map(doubling_up_to), [vec![1], vec![1, 2], vec![1, 2, 4, 8, 12]]);
}
