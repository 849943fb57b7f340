//! Shows a running test: a live table on a terminal, plain lines otherwise, the log and the samples.

use std::io;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::folder::Folder;
use super::log::{Activity, Log};
use super::words;
use crate::arguments::ranges;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::units;
use crate::stress::fault::Fault;
use crate::stress::report::{Report, Status, Update};
use crate::stress::schedule::{Crew, Phase};
use crate::stress::settings::Settings;

const LINES_EVERY: Duration = Duration::from_secs(30);

/// A long phase repeats its line in the log this often, which dates a freeze.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub(super) struct View<'a> {
    console: Console,
    settings: &'a Settings,
    log: Option<Log>,
    folder: Option<&'a mut Folder>,
    live: Option<ProgressBar>,
    /// What is running.
    activity: String,
    next_lines: Duration,
    next_heartbeat: Duration,
    has_warned_of_pinning: bool,
}

impl<'a> View<'a> {
    /// Announces the test. That is the log's first line too, so any trouble with it shows before the load starts.
    pub(super) fn start(
        console: Console,
        settings: &'a Settings,
        log: Option<Log>,
        folder: Option<&'a mut Folder>,
        unfinished_run: Option<&str>,
    ) -> Outcome<Self> {
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        let mut view = Self {
            console,
            settings,
            log,
            folder,
            live: console.is_live().then(|| ProgressBar::no_length().with_style(style)),
            activity: "starting".to_owned(),
            next_lines: LINES_EVERY,
            next_heartbeat: HEARTBEAT,
            has_warned_of_pinning: false,
        };
        if let Some(unfinished_run) = unfinished_run {
            console.warn(unfinished_run);
            view.log(unfinished_run).map_err(Failure::system)?;
        }
        let opening = words::opening(settings);
        view.log(&opening).map_err(Failure::system)?;
        console.note(opening);
        Ok(view)
    }

    pub(super) fn finish(mut self, report: &Report) -> Outcome {
        self.warn_of_pinning(&report.cpus);
        self.live.iter().for_each(ProgressBar::finish_and_clear);
        let error = report.error.iter().map(|error| format!("error: {error}"));
        error.chain([words::verdict(report)]).try_for_each(|line| self.log(&line)).map_err(Failure::system)
    }

    fn log(&mut self, message: &str) -> io::Result<()> {
        self.log.as_mut().map_or(Ok(()), |log| log.write(message))
    }

    fn note(&self, message: &str) {
        match &self.live {
            Some(live) => live.suspend(|| self.console.note(message)),
            None => self.console.note(message),
        }
    }

    fn warn_of_pinning(&mut self, cpus: &[Status]) {
        if !self.has_warned_of_pinning && cpus.iter().any(|cpu| !cpu.pinned && cpu.moved_pieces == 0) {
            self.has_warned_of_pinning = true;
            self.note("warning: workers cannot be pinned here, so a fault cannot be attributed to a CPU");
        }
    }

    fn show_table(&mut self, cpus: &[Status], elapsed: Duration) {
        let total = self.settings.schedule.duration.map(|total| format!(" of {}", units::time(total.as_secs_f64())));
        let headline =
            format!("{}{}: {}", units::time(elapsed.as_secs_f64()), total.unwrap_or_default(), self.activity);
        if let Some(live) = &self.live {
            // A terminal shows only so many lines, so the CPUs that need attention come first.
            let mut cpus = cpus.to_vec();
            cpus.sort_by_key(|cpu| (cpu.faults == 0, !cpu.throttled));
            live.set_message(format!("{headline}\n{}", words::table(&cpus).text()));
        } else if elapsed >= self.next_lines {
            self.next_lines = elapsed + LINES_EVERY;
            self.console.note(format_args!("{headline}\n{}", words::table(cpus).text()));
        }
    }

    fn heartbeat(&self, cpus: &[Status]) -> String {
        let checks: u64 = cpus.iter().map(|cpu| cpu.checks).sum();
        let faults: u64 = cpus.iter().map(|cpu| cpu.faults).sum();
        let hottest = cpus.iter().filter_map(|cpu| cpu.celsius).reduce(f64::max);
        let throttled: Vec<_> = cpus.iter().filter(|cpu| cpu.sample.throttled).map(|cpu| cpu.location.cpu).collect();
        let facts = [
            Some(format!("{}; {checks} checks so far", self.activity)),
            (faults > 0).then(|| units::plural(faults, "fault")),
            hottest.map(|hottest| format!("up to {hottest:.0} °C")),
            (!throttled.is_empty()).then(|| format!("throttled: {}", ranges::write(&throttled))),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub(super) fn show(&mut self, update: Update, elapsed: Duration) -> io::Result<()> {
        match update {
            Update::Phase(phase) => self.phase(phase, elapsed),
            Update::Retest(piece, jury, reason) => {
                let cpus: Vec<_> = jury.iter().map(|cpu| format!("CPU {cpu}")).collect();
                self.log(&Activity::Retesting.line(format_args!("{piece} on {}, after {reason}", cpus.join(" and "))))
            }
            Update::Progress(cpus) => self.progress(&cpus, elapsed),
            Update::Fault(fault) => self.fault(&fault),
            Update::Remark(text) => self.log(&text),
        }
    }

    fn phase(&mut self, Phase { workload, crew, .. }: Phase, elapsed: Duration) -> io::Result<()> {
        let cpus = match crew {
            Crew::Only(place) => self.settings.cpus[place].to_string(),
            Crew::Everyone | Crew::Nobody => words::named(&self.settings.cpu_numbers()),
        };
        let (activity, after) =
            if crew == Crew::Nobody { (Activity::Resting, "after ") } else { (Activity::Running, "") };
        self.activity = activity.line(format_args!("{after}workload {workload} on {cpus}"));
        self.next_heartbeat = elapsed + HEARTBEAT;
        self.log(&self.activity.clone())
    }

    fn progress(&mut self, cpus: &[Status], elapsed: Duration) -> io::Result<()> {
        self.warn_of_pinning(cpus);
        self.show_table(cpus, elapsed);
        if elapsed >= self.next_heartbeat {
            self.next_heartbeat = elapsed + HEARTBEAT;
            self.log(&self.heartbeat(cpus))?;
        }
        self.folder.as_mut().map_or(Ok(()), |folder| folder.add(cpus, elapsed.as_secs_f64()))
    }

    fn fault(&mut self, fault: &Fault) -> io::Result<()> {
        // Otherwise the report follows at once.
        if self.settings.keep_going {
            self.note(&fault.to_string());
        }
        let details: String = fault.details().into_iter().map(|(name, fact)| format!("; {name} {fact}")).collect();
        self.log(&(fault.headline() + &details))?;
        if self.settings.keep_going { self.log(&self.activity.clone()) } else { Ok(()) }
    }
}
