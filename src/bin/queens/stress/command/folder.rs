//! The files of `--output-dir`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::chart;
use super::history::History;
use super::log::SyncedFile;
use super::summary::Summary;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::files;
use crate::output::table::{Column, csv_header, csv_row, or_blank};
use crate::stress::report::Status;

const MARKDOWN: &str = "stress.md";
const JSON: &str = "stress.json";
const CHART: &str = "stress.svg";
const SAMPLES: &str = "samples.csv";
const UNFINISHED_SAMPLES: &str = "samples-unfinished.csv";

const COLUMNS: [&str; 9] = ["seconds", "cpu", "workload", "speed", "mhz", "celsius", "checks", "faults", "throttled"];

pub(super) struct Folder {
    path: PathBuf,
    samples: SyncedFile,
    history: History,
}

impl Folder {
    /// Makes the folder ready, so that any trouble shows before the load starts.
    pub(super) fn open(path: &Path, console: Console) -> Outcome<Self> {
        fs::create_dir_all(path).map_err(|error| Failure::writing(path, &error))?;
        let [markdown, json, chart, samples] = [MARKDOWN, JSON, CHART, SAMPLES].map(|name| path.join(name));
        [&markdown, &json, &chart, &samples].into_iter().try_for_each(|file| files::check_writable(file))?;
        if samples.is_file() && !json.exists() {
            let kept = path.join(UNFINISHED_SAMPLES);
            fs::rename(&samples, &kept).map_err(|error| Failure::writing(&kept, &error))?;
            console.note(format_args!("The samples of a run that never ended are now in {}", kept.display()));
        }
        // If this run froze, an earlier run's report would pass for its own.
        for file in [markdown, json, chart].into_iter().filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(|error| Failure::writing(&file, &error))?;
        }
        files::replace(&samples, csv_header(&COLUMNS.map(Column::Left)).as_bytes())?;
        Ok(Self { path: path.to_owned(), samples: SyncedFile::append_to(&samples)?, history: History::default() })
    }

    pub(super) fn add(&mut self, cpus: &[Status], seconds: f64) -> io::Result<()> {
        self.history.add(cpus, seconds);
        self.samples.add(&cpus.iter().map(|cpu| row(cpu, seconds)).collect::<String>())
    }

    /// Writes every file that it can, even if one fails.
    pub(super) fn finish(self, summary: &Summary) -> Outcome {
        let json = serde_json::to_string_pretty(summary).expect("a summary is plain data") + "\n";
        let chart = chart::draw(&summary.machine.model, &summary.verdict_in_words, &self.history, summary.faults);
        let contents = [(JSON, json), (MARKDOWN, summary.markdown(CHART)), (CHART, chart)];
        contents.map(|(name, text)| files::replace(&self.path.join(name), text.as_bytes())).into_iter().collect()
    }
}

fn row(cpu: &Status, seconds: f64) -> String {
    let number = |value: Option<f64>, decimals: usize| or_blank(value.map(|value| format!("{value:.decimals$}")));
    csv_row([
        number(Some(seconds), 2),
        cpu.location.cpu.to_string(),
        or_blank(cpu.sample.workload),
        number(cpu.sample.speed, 3),
        number(cpu.megahertz, 0),
        number(cpu.celsius, 1),
        cpu.checks.to_string(),
        cpu.faults.to_string(),
        cpu.sample.throttled.to_string(),
    ])
}
