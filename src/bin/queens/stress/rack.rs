//! Saved reports side by side, a row for each run, for `queens compare`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde_json::{Value, json};

use super::command::{REPORT_FILE, SAMPLES_FILE};
use super::report::Verdict;
use crate::arguments::ranges;
use crate::arguments::values::TableFormat;
use crate::failure::{Failure, Outcome};
use crate::output::table::{Column, Table};
use crate::output::units;

/// One fact about a run: its name in JSON and CSV, its title for people, and its value, or null if that is not known.
type Fact = (&'static str, &'static str, Value);

pub(crate) struct Rack {
    runs: Vec<Vec<Fact>>,
    passes: usize,
}

impl Rack {
    /// `None` if no path leads to a stress test. `names` name the runs in order, ahead of their labels.
    pub(crate) fn open(paths: &[PathBuf], names: &[String]) -> Outcome<Option<Self>> {
        let reports: Vec<_> = paths.iter().map(|path| report(path)).collect();
        if reports.iter().all(Option::is_none) && !paths.iter().any(|path| path.join(REPORT_FILE).exists()) {
            return Ok(None);
        }
        let mut rack = Self { runs: Vec::new(), passes: 0 };
        for (place, (path, report)) in paths.iter().zip(reports).enumerate() {
            let report = report.ok_or_else(|| {
                Failure::usage(format_args!(
                    "{} holds no readable report of `queens stress`; compare only such reports, or only benchmarks",
                    path.display()
                ))
            })?;
            rack.passes += usize::from(verdict(&report) == Verdict::Pass);
            rack.runs.push(facts(path, names.get(place), &report));
        }
        Ok(Some(rack))
    }

    /// The answer is no unless every run passed.
    pub(crate) fn verdict(&self) -> Outcome {
        if self.passes == self.runs.len() { Ok(()) } else { Err(Failure::no()) }
    }

    pub(crate) fn render(&self, format: TableFormat) -> String {
        let is_for_people = format != TableFormat::Csv;
        let column = |(place, &(name, title, _)): (usize, &Fact)| {
            let is_number = self.runs.iter().any(|run| run[place].2.is_number());
            let side = if is_number { Column::Right } else { Column::Left };
            side(if is_for_people { title } else { name })
        };
        let row = |run: &Vec<Fact>| run.iter().map(|fact| cell(fact, is_for_people)).collect();
        let columns = self.runs[0].iter().enumerate().map(column).collect();
        let mut table = Table { columns, rows: self.runs.iter().map(row).collect() };
        if is_for_people {
            // A run without a label has its path for a name.
            let has_labels = self.runs.iter().any(|run| run[0].2 != run[1].2);
            table.retain_columns(|title, _| has_labels || title != "path");
            table.remove_empty_columns();
        }
        let total = format!("{} of {} passed\n", self.passes, units::plural(self.runs.len(), "run"));
        match format {
            TableFormat::Text => format!("{}\n\n{total}", table.text()),
            TableFormat::Markdown => format!("{}\n{total}", table.markdown()),
            TableFormat::Csv => table.csv(),
            TableFormat::Json => {
                let object =
                    |run: &Vec<Fact>| Value::from_iter(run.iter().map(|(name, _, value)| (*name, value.clone())));
                let runs = Value::from_iter(self.runs.iter().map(object));
                format!("{:#}\n", json!({ "passed": self.passes, "runs": runs }))
            }
        }
    }
}

/// The report in a file or a folder. A folder with only samples is that of a run which froze, or is still going.
fn report(path: &Path) -> Option<Value> {
    let file = if path.is_dir() { path.join(REPORT_FILE) } else { path.to_owned() };
    if !file.exists() && path.join(SAMPLES_FILE).exists() {
        return Some(json!({ "verdict": "fail", "ended_by": "never ended" }));
    }
    // A pipe can be read only once, and may hold a benchmark. PowerShell saves output as UTF-16.
    let text = DecodeReaderBytes::new(file.is_file().then(|| File::open(file))?.ok()?);
    let report: Value = serde_json::from_reader(BufReader::new(text)).ok()?;
    (report["verdict"].is_string() && report["faults"].is_array() && report["cpus"].is_array()).then_some(report)
}

fn list<'a>(report: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    report[name].as_array().into_iter().flatten()
}

fn verdict(report: &Value) -> Verdict {
    match list(report, "faults").next() {
        Some(_) => Verdict::Fail,
        None if report["verdict"] == "pass" => Verdict::Pass,
        None => Verdict::NoPass,
    }
}

fn facts(path: &Path, name: Option<&String>, report: &Value) -> Vec<Fact> {
    let path = path.display().to_string();
    let of_cpus = |field: &'static str| list(report, "cpus").filter_map(move |cpu| cpu[field].as_f64());
    let cpus_with = |field: &str, applies: &dyn Fn(&Value) -> bool| {
        let mut cpus: Vec<_> =
            list(report, field).filter(|it| applies(it)).filter_map(|it| Some(it["cpu"].as_u64()? as usize)).collect();
        cpus.sort_unstable();
        cpus.dedup();
        json!((!cpus.is_empty()).then(|| ranges::write(&cpus)))
    };
    let length = |field: &str| json!(report[field].as_array().map(Vec::len));
    let machine = &report["machine"];
    vec![
        ("name", "run", json!(name.map(String::as_str).or(report["label"].as_str()).unwrap_or(&path))),
        ("path", "path", json!(path)),
        ("verdict", "verdict", json!(verdict(report).word())),
        ("ended_by", "ended by", report["ended_by"].clone()),
        ("seconds", "time", report["seconds"].clone()),
        ("cpus", "CPUs", length("cpus")),
        ("faults", "faults", json!(of_cpus("faults").reduce(|a, b| a + b).map(|faults| faults as u64))),
        ("faulty_cpus", "on CPUs", cpus_with("faults", &|fault| fault["attributed"] == true)),
        ("lowest_load", "least load", json!(of_cpus("load").reduce(f64::min))),
        ("max_celsius", "max °C", json!(of_cpus("max_celsius").reduce(f64::max))),
        ("throttled_cpus", "throttled", cpus_with("cpus", &|cpu| cpu["throttled"] == true)),
        ("corrected_errors", "ECC", report["corrected_errors"].clone()),
        ("warnings", "warnings", length("warnings")),
        ("model", "model", machine["model"].clone()),
        ("microcode", "microcode", machine["microcode"].clone()),
        ("bios", "BIOS", machine["bios"].clone()),
        ("date", "date", report["date"].clone()),
    ]
}

fn cell((name, _, value): &Fact, is_for_people: bool) -> String {
    match (*name, value.as_f64().filter(|_| is_for_people), value) {
        ("seconds", Some(seconds), _) => units::time(seconds),
        ("lowest_load", Some(load), _) => units::percent(load),
        (_, Some(number), _) => format!("{number:.0}"),
        (_, _, Value::Null) => String::new(),
        (_, _, Value::String(text)) => text.clone(),
        _ => value.to_string(),
    }
}
