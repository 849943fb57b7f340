//! `queens stress`

mod arguments;
mod chart;
mod folder;
mod history;
mod log;
mod memory_size;
mod summary;
mod view;
mod words;

use std::time::SystemTime;

pub(crate) use self::arguments::Args;
use self::folder::Folder;
use self::log::Log;
use self::summary::Summary;
use self::view::View;
use super::report::{End, Report};
use super::{supervisor, worker};
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
use crate::hardware::Machine;
use crate::interrupt;
use crate::output::console::{Console, print, print_json};

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        if let Some(cpu) = self.worker {
            return worker::serve(cpu, self.simd, self.worker_memory);
        }
        let machine = Machine::detect();
        let settings = self.settings(&machine, console)?;
        let interrupt = interrupt::catch();
        let date = SystemTime::now();
        let unfinished_run = self.log.as_deref().and_then(log::unfinished_run);
        let log = self.log.as_deref().map(Log::open).transpose()?;
        let mut folder = self.output_dir.as_deref().map(|path| Folder::open(path, console)).transpose()?;
        let mut view = View::start(console, &settings, log, folder.as_mut(), unfinished_run.as_deref())?;

        let report = supervisor::run(&settings, &mut |update, elapsed| view.show(update, elapsed), &interrupt);

        let logged = view.finish(&report);
        let summary = Summary::new(&report, &settings, &machine, date, unfinished_run);
        summary.warnings.iter().for_each(|warning| console.warn(warning));
        let saved = folder.map_or(Ok(()), |folder| folder.finish(&summary));
        let printed = match self.format {
            ReportFormat::Text => print(summary.text()),
            ReportFormat::Json => print_json(&summary),
        };
        // The test's own outcome sets the exit code, but a file that is missing must still be explained.
        let written = logged.and(saved);
        match exit(&report) {
            Ok(()) => written.and(printed),
            Err(failure) => {
                written.map_err(Failure::report).ok();
                Err(failure)
            }
        }
    }
}

/// A fault outranks every other way of ending.
fn exit(report: &Report) -> Outcome {
    match (report.end, &report.error) {
        (_, Some(error)) if !report.faults.is_empty() => Err(Failure::wrong(error)),
        _ if !report.faults.is_empty() => Err(Failure::no()),
        (_, Some(error)) => Err(Failure::system(error)),
        (End::Interrupted, _) => Err(Failure::interrupted()),
        (End::MaxTemp, _) => Err(Failure::limit("stopped, because a CPU reached --max-temp")),
        _ if !report.is_pass() => Err(Failure::no()),
        _ => Ok(()),
    }
}
