//! `queens stress`

mod arguments;
mod background;
mod chart;
mod folder;
mod history;
mod log;
mod memory_size;
mod summary;
mod view;
mod words;

use std::path::Path;
use std::time::SystemTime;

pub(crate) use self::arguments::Args;
use self::folder::Folder;
pub(super) use self::folder::{JSON as REPORT_FILE, SAMPLES as SAMPLES_FILE};
use self::summary::{Context, Summary};
use self::view::View;
use super::report::{End, Report};
use super::{supervisor, worker};
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
use crate::hardware::{Machine, sensors};
use crate::interrupt;
use crate::output::console::{Console, print, print_json};

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        if let Some(cpu) = self.worker {
            return worker::serve(cpu, self.simd, self.worker_memory);
        }
        let interrupt = interrupt::catch_with_reports();
        let machine = Machine::detect();
        let settings = self.settings(&machine, console)?;
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let (log, unfinished_run) = self.log.as_deref().map(log::open).transpose()?.unzip();
        let unfinished_run = unfinished_run.flatten();
        let folder = self.output_dir.as_deref().map(|path| Folder::open(path, console)).transpose()?;
        let mut view = View::start(console, &settings, log, folder, unfinished_run.as_deref())?;

        let errors_before = sensors::corrected_errors(Path::new("/"));
        let report = supervisor::run(&settings, &mut |updates, elapsed| view.show(updates, elapsed), &interrupt);
        let errors = sensors::corrected_errors(Path::new("/")).zip(errors_before);

        let corrected_errors = errors.map(|(after, before)| after.saturating_sub(before));
        let context =
            Context { label: self.label, command: command(), date, machine, corrected_errors, unfinished_run };
        let summary = Summary::new(&report, &settings, context);
        let (printed, written) = view.finish(&summary, || match self.format {
            ReportFormat::Text => print(summary.text()),
            ReportFormat::Json => print_json(&summary),
        });
        // The test's own outcome sets the exit code, but a file that is missing must still be explained.
        match exit(&report) {
            Ok(()) => written.and(printed),
            Err(failure) => {
                written.map_err(Failure::report).ok();
                Err(failure)
            }
        }
    }
}

/// The command line as a shell would take it. The flags that name files are left out, since a path can name a user.
fn command() -> String {
    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut line = "queens".to_owned();
    while let Some(word) = words.next() {
        if matches!(word.split('=').next(), Some("--log" | "--output-dir")) {
            if !word.contains('=') {
                words.next();
            }
        } else if word.chars().all(|it| it.is_ascii_alphanumeric() || "-_.,:=%/+".contains(it)) {
            line += &format!(" {word}");
        } else {
            line += &format!(" '{}'", word.replace('\'', r"'\''"));
        }
    }
    line
}

/// A fault outranks every other way of ending.
fn exit(report: &Report) -> Outcome {
    match (report.end, &report.error) {
        (_, Some(error)) if !report.faults.is_empty() => Err(Failure::wrong(error)),
        _ if !report.faults.is_empty() => Err(Failure::no()),
        (_, Some(error)) => Err(Failure::system(error)),
        (End::Interrupted, _) => Err(Failure::interrupted()),
        (End::MaxTemp, _) => {
            let sensor = report.too_hot.as_ref().map_or("a sensor", |hot| &hot.sensor);
            Err(Failure::limit(format_args!("stopped, because {sensor} reached --max-temp")))
        }
        _ if !report.is_pass() => Err(Failure::no()),
        _ => Ok(()),
    }
}
