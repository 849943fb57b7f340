//! `queens stress`

mod arguments;
mod background;
mod chart;
mod folder;
mod history;
mod log;
mod memory_size;
mod summary;
mod table;
mod view;

use std::path::Path;
use std::time::SystemTime;

pub(crate) use self::arguments::Args;
use self::folder::Folder;
pub(super) use self::folder::{JSON as REPORT_FILE, SAMPLES as SAMPLES_FILE};
use self::view::View;
use super::findings::End;
use super::report::{AskedTime, Report};
use super::verdict::{Grade, Verdict, judged};
use super::{supervisor, worker};
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
use crate::hardware::description::Machine;
use crate::hardware::sensors::MemoryErrors;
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

        let errors_before = MemoryErrors::read(Path::new("/"));
        let findings = supervisor::run(&settings, &mut |updates, elapsed| view.show(updates, elapsed), &interrupt);
        let edac = MemoryErrors::read(Path::new("/")).since(errors_before);

        let schedule = &settings.schedule;
        let report = Report {
            queens_version: env!("CARGO_PKG_VERSION").to_owned(),
            label: self.label,
            command: command(),
            date,
            machine: Some(machine),
            duration_seconds: schedule.duration.map_or(AskedTime::Forever, |it| AskedTime::Seconds(it.as_secs_f64())),
            mode: schedule.mode,
            simd: settings.simd.to_string(),
            workloads: schedule.workloads.clone(),
            memory_bytes: settings.memory(),
            max_temp: settings.max_celsius,
            min_speed: settings.min_speed,
            unfinished_run,
            edac,
            warnings: summary::warnings(&findings, settings.memory_per_cpu, edac.corrected_errors),
            findings,
        };
        let (printed, written) = view.finish(&report, || match self.format {
            ReportFormat::Text => print(summary::text(&report)),
            ReportFormat::Json => print_json(&judged(&report)),
        });
        // The test's own outcome sets the exit code, but a file that is missing must still be explained.
        let Err(failure) = exit(&report) else { return written.and(printed) };
        written.map_err(Failure::report).ok();
        Err(failure)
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

/// A failure outranks every other way of ending.
fn exit(report: &Report) -> Outcome {
    match (Verdict::of(report).grade, &report.findings.error) {
        (Grade::Fail, error) => Err(error.as_ref().map_or_else(Failure::no, Failure::wrong)),
        (_, Some(error)) => Err(Failure::system(error)),
        _ if report.findings.ended_by == End::Interrupted => Err(Failure::interrupted()),
        (Grade::NoPass, _) => {
            Err(Failure::cannot_tell("no fault was found, but the test did not do all that a pass needs"))
        }
        (Grade::Pass, _) => Ok(()),
    }
}
