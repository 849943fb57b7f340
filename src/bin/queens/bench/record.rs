//! The record of a benchmark: what ran where and when, and every raw time. It is also the saved JSON.
//!
//! Later releases must open these files, so a new field needs a default, and any other change a new version.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use crate::failure::{Failure, Outcome};
use crate::hardware::description::Machine;
use crate::output::table::one_line;

/// The record's name in an output folder.
pub(super) const FILE_NAME: &str = "bench.json";

const FORMAT: &str = "queens-bench";
const FORMAT_VERSION: u32 = 1;

/// Goes up when rows that are described alike no longer time the same work. A new plan needs no new version, since
/// each row names its plan. In version 1 none did, and all ran plan 1.
const WORKLOAD_VERSION: u32 = 2;

/// No real time or score lies outside this range, and the ratio of two numbers inside it can be drawn.
const BELIEVABLE: RangeInclusive<f64> = 1e-12..=1e12;

/// The start of a warning that is all that a saved record has to say that its machine was busy.
pub(super) const BUSY: &str = "the machine is busy";

const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    format: String,
    format_version: u32,
    pub(super) label: Option<String>,
    /// When the benchmark began, in UTC, as RFC 3339 writes it.
    pub(super) date: Option<String>,
    pub(super) queens_version: String,
    pub(super) workload_version: u32,
    pub(super) compiler: String,
    pub(super) machine: Machine,
    /// Whether the times are those of whole processes, and not of the count alone.
    pub(super) whole_processes: bool,
    /// False if the benchmark was interrupted.
    pub(super) complete: bool,
    #[serde(default)]
    pub(super) warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) score: Option<Score>,
    pub(super) rows: Vec<Timing>,
}

/// Scores and rounds are in millions of solutions a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Score {
    pub(super) version: u32,
    pub(super) single: f64,
    pub(super) multi: f64,
    /// `None` after only one round.
    pub(super) single_spread: Option<f64>,
    pub(super) multi_spread: Option<f64>,
    /// The threads of `multi`.
    pub(super) threads: usize,
    pub(super) simd: String,
    pub(super) single_rounds: Vec<f64>,
    pub(super) multi_rounds: Vec<f64>,
}

/// The raw times of one row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Timing {
    #[serde(flatten)]
    pub(super) subject: Subject,
    #[serde(default)]
    pub(super) status: Status,
    /// The count that every run gave, as a string. `None` unless the row was timed and gave one.
    pub(super) solutions: Option<String>,
    /// Whether a rival's output left no doubt that this count was its answer. `None` in the records of releases that
    /// did not ask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) checked: Option<bool>,
    /// Why the row is wrong, crashed or ambiguous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    /// The seconds of each timed run, in order. Empty unless the row was timed.
    pub(super) times: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    #[default]
    Timed,
    /// It would have taken too long.
    Skipped,
    /// It did not give the right count.
    Wrong,
    /// A rival did not start, or did not exit with 0.
    Crashed,
    /// A rival printed several numbers that could be its answer.
    Ambiguous,
}

/// The ways in which a run can fail.
pub(super) enum Fault {
    NotStarted,
    Crashed,
    Wrong,
    Ambiguous,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Timing {
    pub(super) fn untimed(subject: Subject, status: Status, error: Option<String>) -> Self {
        Self { subject, status, error, ..Self::default() }
    }

    /// Whether it holds a count that differs from the published one.
    pub(super) fn has_wrong_count(&self) -> bool {
        let counts = self.solutions.as_ref().zip(queens::published_solutions(self.subject.n));
        counts.is_some_and(|(count, published)| *count != published.to_string())
    }
}

impl Record {
    pub(super) fn new(label: Option<String>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
            label,
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            queens_version: env!("CARGO_PKG_VERSION").to_owned(),
            workload_version: WORKLOAD_VERSION,
            compiler: env!("QUEENS_COMPILER").to_owned(),
            machine: Machine::detect(),
            whole_processes: false,
            complete: false,
            warnings: Vec::new(),
            score: None,
            rows: Vec::new(),
        }
    }

    /// The CPU's model with its id, since virtual machines give many generations one name.
    pub(super) fn cpu(&self) -> String {
        self.machine.model.clone() + &self.machine.cpu_id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default()
    }

    /// The model alone decides where a record has no id.
    pub(super) fn has_cpu_of(&self, other: &Self) -> bool {
        let ids = self.machine.cpu_id.as_ref().zip(other.machine.cpu_id.as_ref());
        self.machine.model == other.machine.model && ids.is_none_or(|(a, b)| a == b)
    }

    pub(super) fn was_busy(&self) -> bool {
        self.warnings.iter().any(|warning| warning.starts_with(BUSY))
    }

    pub(super) fn what_is_timed(&self) -> &'static str {
        if self.whole_processes { "whole processes" } else { "the count alone" }
    }

    /// Whether rows that are described alike in the two records time the same work.
    pub(super) fn has_workload_of(&self, other: &Self) -> bool {
        // Reading a record of version 1 fills in its plans, which is all that version 2 added.
        let as_read = |record: &Self| if record.workload_version == 1 { 2 } else { record.workload_version };
        as_read(self) == as_read(other)
    }

    pub(super) fn timed_rows(&self) -> impl Iterator<Item = &Timing> + Clone {
        self.rows.iter().filter(|row| !row.times.is_empty())
    }

    /// The path itself, or the record in it if it is a folder.
    pub(super) fn file(path: &Path) -> PathBuf {
        if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() }
    }

    /// Reads a saved record, or the one in an output folder.
    pub(super) fn open(path: &Path) -> Outcome<Self> {
        let path = Self::file(path);
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Failure::reading(&path, &error))?;
        // This follows a byte-order mark, such as that of the UTF-16 in which PowerShell saves output.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::from_json(&text).map_err(|why| {
            let (path, why) = (path.display(), one_line(&why));
            Failure::usage(format_args!("{path} {why}; give the {FILE_NAME} of an earlier run"))
        })
    }

    /// An error says what is wrong, in words that go on from the file's name.
    pub(super) fn from_json(text: &str) -> Result<Self, String> {
        let damaged = |error| format!("is damaged, or no benchmark record ({error})");
        let json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
        if json["format"] != FORMAT {
            return Err("is JSON, but no record of `queens bench`".to_owned());
        }
        if json["format_version"].as_u64() > Some(FORMAT_VERSION.into()) {
            return Err(format!("has format version {}, which needs a newer queens", json["format_version"]));
        }
        let mut record: Self = serde_json::from_str(text).map_err(damaged)?;
        for row in &mut record.rows {
            row.subject.fill_in_defaults();
            if row.times.is_empty() && row.status == Status::Timed {
                row.status = Status::Skipped;
            }
        }

        if let Some(row) = record.rows.iter().find(|row| !row.times.iter().all(|time| BELIEVABLE.contains(time))) {
            let row = row.subject.description();
            return Err(format!("is damaged: {row} has a time that is not above zero, or is beyond belief"));
        }
        let mut scores =
            record.score.iter().flat_map(|it| [(it.single, it.single_spread), (it.multi, it.multi_spread)]);
        if !scores.all(|(score, spread)| BELIEVABLE.contains(&score) && (0.0..=10.0).contains(&spread.unwrap_or(0.0))) {
            return Err("is damaged: its score is not above zero, or is beyond belief".to_owned());
        }
        Ok(record)
    }
}
