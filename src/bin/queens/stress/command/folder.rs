//! The files of `--output-dir`.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::background::{SyncedFile, cannot_write};
use super::history::History;
use super::{chart, summary};
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::files;
use crate::output::table::{csv_row, or_blank, with_decimals};
use crate::stress::findings::Status;
use crate::stress::report::Report;
use crate::stress::verdict::{Grade, Verdict, judged};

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
        let has_samples = old.metadata().is_ok_and(|found| found.len() > 0);
        if json.is_file() {
            keep_unless_passed(path, old, console).map_err(|error| Failure::writing(path, &error))?;
        } else if has_samples {
            keep_unfinished(path, old, console).map_err(|error| Failure::writing(path, &error))?;
        }
        if has_samples {
            old.set_len(0).and_then(|()| old.rewind()).map_err(|error| Failure::writing(&csv, &error))?;
        }
        // If this run froze, an earlier run's report would pass for its own.
        for file in [markdown, json, chart].into_iter().filter(|file| file.is_file()) {
            fs::remove_file(&file).map_err(|error| Failure::writing(&file, &error))?;
        }
        samples.add(csv_row(COLUMNS));
        samples.wait().map_err(Failure::system)?;
        Ok(Self { path: path.to_owned(), samples, history: History::default() })
    }

    pub(super) fn add(&mut self, cpus: &[Status], seconds: f64) {
        self.history.add(cpus, seconds);
        self.samples.add(cpus.iter().map(|cpu| row(cpu, seconds)).collect());
    }

    /// Has the other files written after the last samples, each even if another fails.
    pub(super) fn add_report(&mut self, report: &Report) {
        let json = serde_json::to_string_pretty(&judged(report)).expect("a report is plain data") + "\n";
        let chart = chart::draw(summary::title(report), &Verdict::of(report), &self.history, &report.findings.faults);
        for (name, text) in [(JSON, json), (MARKDOWN, summary::markdown(report, CHART)), (CHART, chart)] {
            let path = self.path.join(name);
            let write =
                move || queens::replace_file(&path, text.as_bytes()).map_err(|error| cannot_write(&path, error));
            self.samples.writer.add(write);
        }
    }
}

/// Gives the last run's files names with its date, since they may be the only evidence of a fault.
fn keep_unless_passed(folder: &Path, samples: &File, console: Console) -> io::Result<()> {
    let report = Report::read(&folder.join(JSON)).and_then(Result::ok);
    if report.as_ref().is_some_and(|report| Verdict::of(report).grade == Grade::Pass) {
        return Ok(());
    }
    let date = report.and_then(|report| humantime::parse_rfc3339(&report.date).ok());
    let date = date.map_or_else(|| folder.join(JSON).metadata()?.modified(), Ok)?;
    let [json, chart, markdown, csv] = dated(folder, [JSON, CHART, MARKDOWN, SAMPLES], date);
    copy_samples(samples, &folder.join(csv))?;
    if folder.join(MARKDOWN).is_file() {
        let page = String::from_utf8_lossy(&fs::read(folder.join(MARKDOWN))?).into_owned();
        let page = page.replace(&format!("]({CHART})"), &format!("]({chart})"));
        queens::replace_file(folder.join(markdown), page.as_bytes())?;
    }
    for (old, new) in [(CHART, &chart), (JSON, &json)].into_iter().filter(|(old, _)| folder.join(old).is_file()) {
        fs::rename(folder.join(old), folder.join(new))?;
    }
    console.note(format_args!("The last run did not pass, so its report is kept as {}", folder.join(json).display()));
    Ok(())
}

fn keep_unfinished(folder: &Path, samples: &File, console: Console) -> io::Result<()> {
    let kept = folder.join(UNFINISHED_SAMPLES);
    if let Ok(earlier) = kept.metadata() {
        let [name] = dated(folder, [UNFINISHED_SAMPLES], earlier.modified()?);
        fs::rename(&kept, folder.join(name))?;
    }
    copy_samples(samples, &kept)?;
    console.note(format_args!("The samples of a run that never ended are now in {}", kept.display()));
    Ok(())
}

/// To rename the file would take its lock along.
fn copy_samples(samples: &File, path: &Path) -> io::Result<()> {
    let mut copy = File::create(path)?;
    io::copy(&mut samples.take(samples.metadata()?.len()), &mut copy)?;
    queens::sync_file(&copy)
}

/// The names with a date in them, and also a number if the folder has any of them already. Windows allows no colon.
fn dated<const N: usize>(folder: &Path, names: [&str; N], date: SystemTime) -> [String; N] {
    let date = humantime::format_rfc3339_seconds(date.max(SystemTime::UNIX_EPOCH)).to_string().replace(':', "");
    let marks = [date.clone()].into_iter().chain((2..).map(|number| format!("{date}-{number}")));
    let mut choices = marks.map(|mark| names.map(|name| name.replace('.', &format!("-{mark}."))));
    choices.find(|names| !names.iter().any(|name| folder.join(name).exists())).expect("the numbers never end")
}

fn row(cpu: &Status, seconds: f64) -> String {
    csv_row([
        with_decimals(Some(seconds), 2),
        cpu.location.cpu.to_string(),
        or_blank(cpu.sample.workload),
        with_decimals(cpu.sample.speed, 3),
        with_decimals(cpu.megahertz, 0),
        with_decimals(cpu.celsius, 1),
        cpu.checks.to_string(),
        cpu.faults.to_string(),
        cpu.sample.throttled.to_string(),
    ])
}
