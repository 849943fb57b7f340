//! The files of `--output-dir`.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use super::background::{SyncedFile, cannot_write};
use super::chart;
use super::history::History;
use super::summary::Summary;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::files;
use crate::output::table::{Column, csv_header, csv_row, or_blank};
use crate::stress::report::Status;

const MARKDOWN: &str = "stress.md";
pub(crate) const JSON: &str = "stress.json";
const CHART: &str = "stress.svg";
pub(crate) const SAMPLES: &str = "samples.csv";
const UNFINISHED_SAMPLES: &str = "samples-unfinished.csv";

const COLUMNS: [&str; 9] = ["seconds", "cpu", "workload", "speed", "mhz", "celsius", "checks", "faults", "throttled"];

pub(super) struct Folder {
    path: PathBuf,
    /// Its lock stands for the whole folder.
    pub(super) samples: SyncedFile,
    history: History,
}

impl Folder {
    /// Makes the folder ready, so that any trouble shows before the load starts.
    pub(super) fn open(path: &Path, console: Console) -> Outcome<Self> {
        fs::create_dir_all(path).map_err(|error| Failure::writing(path, &error))?;
        let [markdown, json, chart, csv] = [MARKDOWN, JSON, CHART, SAMPLES].map(|name| path.join(name));
        let mut samples = SyncedFile::open(&csv, File::options().read(true).write(true))?;
        [&markdown, &json, &chart].into_iter().try_for_each(|file| files::check_writable(file))?;
        let mut old = &*samples.file;
        if old.metadata().is_ok_and(|found| found.len() > 0) {
            // To rename or replace the file would take its lock along.
            if !json.exists() {
                let kept = path.join(UNFINISHED_SAMPLES);
                let copied = File::create(&kept)
                    .and_then(|mut copy| io::copy(&mut old, &mut copy).and_then(|_| queens::sync_file(&copy)));
                copied.map_err(|error| Failure::writing(&kept, &error))?;
                console.note(format_args!("The samples of a run that never ended are now in {}", kept.display()));
            }
            old.set_len(0).and_then(|()| old.rewind()).map_err(|error| Failure::writing(&csv, &error))?;
        }
        // If this run froze, an earlier run's report would pass for its own.
        for file in [markdown, json, chart].into_iter().filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(|error| Failure::writing(&file, &error))?;
        }
        samples.add(csv_header(&COLUMNS.map(Column::Left)));
        samples.wait().map_err(Failure::system)?;
        Ok(Self { path: path.to_owned(), samples, history: History::default() })
    }

    pub(super) fn add(&mut self, cpus: &[Status], seconds: f64) {
        self.history.add(cpus, seconds);
        self.samples.add(cpus.iter().map(|cpu| row(cpu, seconds)).collect());
    }

    /// Has the other files written after the last samples, each even if another fails.
    pub(super) fn add_report(&mut self, summary: &Summary) {
        let json = serde_json::to_string_pretty(summary).expect("a summary is plain data") + "\n";
        let chart = chart::draw(&summary.title(), &summary.verdict_in_words, &self.history, summary.faults);
        for (name, text) in [(JSON, json), (MARKDOWN, summary.markdown(CHART)), (CHART, chart)] {
            let path = self.path.join(name);
            self.samples
                .writer
                .add(move || queens::replace_file(&path, text.as_bytes()).map_err(|error| cannot_write(&path, error)));
        }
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
