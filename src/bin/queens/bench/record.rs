//! The record of a benchmark: what ran where, and every raw time. It is also the saved JSON.
//!
//! Later releases must open these files, so a new field needs a default, and any other change a new version.

use serde::{Deserialize, Serialize};

use super::statistics::Summary;
use crate::machine::Machine;

const FORMAT: &str = "queens-bench";
const FORMAT_VERSION: u32 = 1;

/// Goes up whenever an engine does other work for the same count, so that old times no longer measure the same thing.
const WORKLOAD_VERSION: u32 = 1;

/// The `engine` of a row that times another program.
pub(crate) const EXTERNAL: &str = "external";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    format: String,
    format_version: u32,
    pub(crate) queens_version: String,
    pub(crate) workload_version: u32,
    pub(crate) compiler: String,
    pub(crate) machine: Machine,
    /// Whether the times are those of whole processes, and not of the count alone.
    pub(crate) whole_processes: bool,
    /// False if the benchmark was interrupted.
    pub(crate) complete: bool,
    pub(crate) rows: Vec<Row>,
}

/// What a row times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub(crate) n: usize,
    pub(crate) engine: String,
    /// `None` for another program.
    pub(crate) simd: Option<String>,
    /// `None` for another program that chooses its own.
    pub(crate) threads: Option<usize>,
    /// Another program's command, with its placeholders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    /// The count that every run gave, as a string. `None` if the row was skipped.
    pub(crate) solutions: Option<String>,
    /// The seconds of each timed run, in order. Empty if the row was skipped.
    pub(crate) times: Vec<f64>,
}

impl Subject {
    /// The engine, or the other program's command.
    pub(crate) fn name(&self) -> &str {
        self.command.as_deref().unwrap_or(&self.engine)
    }

    pub(crate) fn description(&self) -> String {
        let simd = self.simd.iter().map(|simd| format!(", {simd}"));
        let threads = self.threads.map(|threads| format!(", {}", crate::output::units::plural(threads, "thread")));
        format!(
            "n = {}, {}{}",
            self.n,
            crate::output::table::one_line(self.name()),
            simd.chain(threads).collect::<String>()
        )
    }
}

impl Row {
    /// `None` if the row was skipped.
    pub(super) fn summary(&self) -> Option<Summary> {
        Summary::of(&self.times)
    }

    pub(super) fn solutions_per_second(&self) -> Option<f64> {
        Some(self.solutions.as_ref()?.parse::<f64>().ok()? / self.summary()?.median)
    }
}

impl Record {
    pub(super) fn what_is_timed(&self) -> &'static str {
        if self.whole_processes { "whole processes" } else { "the count alone" }
    }

    pub(crate) fn new(machine: Machine, whole_processes: bool) -> Self {
        Self {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
            queens_version: env!("CARGO_PKG_VERSION").to_owned(),
            workload_version: WORKLOAD_VERSION,
            compiler: env!("QUEENS_COMPILER").to_owned(),
            machine,
            whole_processes,
            complete: false,
            rows: Vec::new(),
        }
    }

    pub(super) fn summary_of(&self, subject: &Subject) -> Option<Summary> {
        self.rows.iter().find(|row| row.subject == *subject)?.summary()
    }

    /// How many times faster a row is than the same on one thread.
    pub(super) fn speed_up(&self, row: &Row) -> Option<f64> {
        let alone = self.summary_of(&Subject { threads: Some(1), ..row.subject.clone() })?;
        Some(alone.median / row.summary()?.median)
    }

    pub(super) fn efficiency(&self, row: &Row) -> Option<f64> {
        Some(self.speed_up(row)? / row.subject.threads? as f64)
    }

    /// The record, with each row's statistics beside its times for the reader's convenience.
    pub(crate) fn to_json(&self) -> String {
        let mut json = serde_json::to_value(self).expect("a record is plain data");
        for (number, row) in self.rows.iter().enumerate() {
            let summary = row.summary();
            for (name, value) in [
                ("median_seconds", summary.map(|summary| summary.median)),
                ("min_seconds", summary.map(|summary| summary.minimum)),
                ("spread", summary.map(|summary| summary.spread)),
                ("solutions_per_second", row.solutions_per_second()),
                ("speed_up", self.speed_up(row)),
                ("efficiency", self.efficiency(row)),
            ] {
                json["rows"][number][name] = value.into();
            }
            json["rows"][number]["skipped"] = summary.is_none().into();
        }
        format!("{json:#}\n")
    }

    /// Reads a saved record. An error says what is wrong, in words that go on from the file's name.
    pub(crate) fn from_json(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error| format!("is damaged, or no benchmark record ({error})");
        let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        if json["format"] != FORMAT {
            return Err("is JSON, but no record of `queens bench`".to_owned());
        }
        if json["format_version"].as_u64() > Some(FORMAT_VERSION.into()) {
            return Err(format!("has format version {}, which needs a newer queens", json["format_version"]));
        }
        let record: Self = serde_json::from_str(text).map_err(damaged)?;
        match record.rows.iter().find(|row| row.times.iter().any(|&time| time <= 0.0)) {
            Some(row) => Err(format!("is damaged: {} has a time that is not above zero", row.subject.description())),
            None => Ok(record),
        }
    }
}
