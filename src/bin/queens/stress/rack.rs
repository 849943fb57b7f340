//! Saved reports side by side, a row for each run, for `queens compare`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::command::{REPORT_FILE, SAMPLES_FILE};
use super::report::Report;
use super::verdict::{Grade, Verdict};
use crate::arguments::ranges;
use crate::arguments::values::TableFormat;
use crate::failure::{Failure, Outcome};
use crate::output::table::{Column, Table, markdown_text, one_line};
use crate::output::units;

pub(crate) struct Rack {
    runs: Vec<Run>,
}

struct Run {
    name: String,
    path: String,
    /// `None` for a run that froze, or is still going.
    report: Option<Report>,
    verdict: Verdict,
}

/// One fact about a run.
struct Fact {
    /// In JSON and CSV.
    name: &'static str,
    /// For people.
    title: &'static str,
    /// Null if it is not known.
    value: Value,
    /// For people, where the bare value will not do.
    words: Option<String>,
}

impl Rack {
    /// `None` if no path leads to a stress test. `names` name the runs in order, ahead of their labels.
    pub(crate) fn open(paths: &[PathBuf], names: &[String]) -> Outcome<Option<Self>> {
        let runs: Vec<_> = paths.iter().enumerate().map(|(place, path)| Run::open(path, names.get(place))).collect();
        if runs.iter().all(Option::is_none) && !paths.iter().any(|path| path.join(REPORT_FILE).exists()) {
            return Ok(None);
        }
        let refusal = |path: &Path| {
            Err(Failure::usage(format_args!(
                "{} holds no readable report of `queens stress`; compare only such reports, or only benchmarks",
                path.display()
            )))
        };
        let runs = runs.into_iter().zip(paths).map(|(run, path)| run.unwrap_or_else(|| refusal(path)));
        Ok(Some(Self { runs: runs.collect::<Outcome<_>>()? }))
    }

    /// That of the worst run.
    pub(crate) fn verdict(&self) -> Outcome {
        match self.runs.iter().map(|run| run.verdict.grade).max() {
            Some(Grade::Pass) => Ok(()),
            Some(Grade::Fail) => Err(Failure::no()),
            Some(Grade::NoPass) | None => Err(Failure::cannot_tell("no run failed, but not every run passed")),
        }
    }

    pub(crate) fn render(&self, format: TableFormat) -> String {
        let (passes, others): (Vec<_>, Vec<_>) = self.runs.iter().partition(|run| run.verdict.grade == Grade::Pass);
        let reasons = others.iter().map(|run| format!("{}: {}", run.name, run.verdict));
        let lines = reasons.chain([format!("{} of {} passed", passes.len(), units::plural(self.runs.len(), "run"))]);
        let table = self.table(matches!(format, TableFormat::Text | TableFormat::Markdown));
        match format {
            TableFormat::Text => lines.fold(table.text() + "\n\n", |all, it| all + &one_line(&it) + "\n"),
            TableFormat::Markdown => lines.fold(table.markdown(), |all, it| all + "\n" + &markdown_text(&it) + "\n"),
            TableFormat::Csv => table.csv(),
            TableFormat::Json => {
                let object = |run: &Run| Value::from_iter(run.facts().into_iter().map(|fact| (fact.name, fact.value)));
                let runs = Value::from_iter(self.runs.iter().map(object));
                format!("{:#}\n", json!({ "passed": passes.len(), "runs": runs }))
            }
        }
    }

    fn table(&self, is_for_people: bool) -> Table {
        let runs: Vec<_> = self.runs.iter().map(Run::facts).collect();
        let column = |(place, fact): (usize, &Fact)| Column {
            title: if is_for_people { fact.title } else { fact.name },
            is_right_aligned: runs.iter().any(|run| run[place].value.is_number()),
            cells: runs.iter().map(|run| run[place].cell(is_for_people)).collect(),
        };
        let mut table = Table { columns: runs[0].iter().enumerate().map(column).collect() };
        if is_for_people {
            let [models, ids] = ["model", "CPU id"].map(|title| table.cells(title).unwrap_or_default());
            let cpus: Vec<_> = models.iter().zip(ids).collect();
            let has_namesakes = cpus.iter().any(|a| cpus.iter().any(|b| a.0 == b.0 && a.1 != b.1));
            table.columns.retain(|column| match column.title {
                "path" => self.runs.iter().any(|run| run.name != run.path),
                "CPU id" => has_namesakes,
                title => title != "reason",
            });
            table.remove_empty_columns();
        }
        table
    }
}

impl Run {
    /// The run in a file or a folder, if there is one.
    fn open(path: &Path, name: Option<&String>) -> Option<Outcome<Self>> {
        let file = if path.is_dir() { path.join(REPORT_FILE) } else { path.to_owned() };
        let has_ended = file.exists() || !path.join(SAMPLES_FILE).exists();
        let report = if has_ended { Some(Report::read(&file)?) } else { None };
        Some(report.transpose().map(|report| {
            let path = path.display().to_string();
            let name = name.or_else(|| report.as_ref()?.label.as_ref()).unwrap_or(&path).clone();
            Self { name, path, verdict: report.as_ref().map_or_else(Verdict::without_report, Verdict::of), report }
        }))
    }

    /// Scripts may read the CSV's columns by their places, so a new fact goes last.
    fn facts(&self) -> Vec<Fact> {
        let report = self.report.as_ref();
        let findings = report.map(|it| &it.findings);
        let cpus = || findings.iter().flat_map(|it| &it.cpus);
        let list = |cpus: Option<Vec<usize>>| cpus.filter(|cpus| !cpus.is_empty()).map(|cpus| ranges::write(&cpus));
        let machine = report.and_then(|it| it.machine.as_ref());
        let seconds = findings.map(|it| it.seconds);
        let load = cpus().filter_map(|cpu| cpu.load).reduce(f64::min);
        let corrected = report.and_then(|it| it.edac.corrected_errors);
        vec![
            Fact::new("name", "run", &self.name),
            Fact::new("path", "path", &self.path),
            Fact::new("verdict", "verdict", self.verdict.grade.word()),
            Fact::new("ended_by", "ended by", findings.map_or(json!("never ended"), |it| json!(it.ended_by))),
            Fact::new("seconds", "time", seconds).worded(seconds.map(units::time)),
            Fact::new("cpus", "CPUs", findings.map(|it| it.cpus.len())).worded(report.and_then(Report::share_of_cpus)),
            Fact::new("faults", "faults", findings.map(|it| it.fault_count())),
            Fact::new("faulty_cpus", "on CPUs", list(findings.map(|it| it.faulty_cpus()))),
            Fact::new("lowest_load", "least load", load).worded(load.map(units::percent)),
            Fact::new("max_celsius", "max °C", cpus().filter_map(|cpu| cpu.max_celsius).reduce(f64::max)),
            Fact::new("throttled_cpus", "throttled", list(findings.map(|it| it.cpus_where(|cpu| cpu.throttled)))),
            Fact::new("corrected_errors", "ECC", corrected).worded((corrected == Some(0)).then(|| "none seen".into())),
            Fact::new("warnings", "warnings", report.map(|it| it.warnings.len())),
            Fact::new("model", "model", machine.map(|it| &it.model)),
            Fact::new("microcode", "microcode", machine.map(|it| &it.microcode)),
            Fact::new("bios", "BIOS", machine.map(|it| &it.bios)),
            Fact::new("date", "date", report.map(|it| &it.date).filter(|date| !date.is_empty())),
            Fact::new("cpu_id", "CPU id", machine.map(|it| &it.cpu_id)),
            Fact::new("reason", "reason", &self.verdict.reason),
        ]
    }
}

impl Fact {
    fn new(name: &'static str, title: &'static str, value: impl Serialize) -> Self {
        Self { name, title, value: json!(value), words: None }
    }

    fn worded(self, words: Option<String>) -> Self {
        Self { words, ..self }
    }

    fn cell(&self, is_for_people: bool) -> String {
        match (&self.words, &self.value) {
            (Some(words), _) if is_for_people => words.clone(),
            (_, Value::Number(number)) if is_for_people => format!("{:.0}", number.as_f64().unwrap_or_default()),
            (_, Value::Null) => String::new(),
            (_, Value::String(text)) => text.clone(),
            (_, value) => value.to_string(),
        }
    }
}
