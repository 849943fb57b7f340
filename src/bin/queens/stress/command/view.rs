//! Shows a running test: a live table on a terminal, plain lines otherwise, and the log.

use std::io;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::log::Log;
use super::report;
use crate::arguments::ranges;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::units;
use crate::stress::Settings;
use crate::stress::fault::Fault;
use crate::stress::health::Status;
use crate::stress::schedule::{Crew, Phase};
use crate::stress::supervisor::{Observer, Report};

const LINES_EVERY: Duration = Duration::from_secs(30);

/// A long phase repeats its line in the log this often, which dates a freeze.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub(super) struct View<'a> {
    console: Console,
    settings: &'a Settings,
    log: Option<Log>,
    live: Option<ProgressBar>,
    /// What is running.
    activity: String,
    next_lines: Duration,
    next_heartbeat: Duration,
    has_warned_of_pinning: bool,
}

impl<'a> View<'a> {
    pub(super) fn new(console: Console, settings: &'a Settings, log: Option<Log>) -> Self {
        console.note(report::opening(settings));
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        Self {
            console,
            settings,
            log,
            live: console.is_live().then(|| ProgressBar::no_length().with_style(style)),
            activity: "starting".to_owned(),
            next_lines: LINES_EVERY,
            next_heartbeat: HEARTBEAT,
            has_warned_of_pinning: false,
        }
    }

    pub(super) fn finish(mut self, report: &Report) -> Outcome {
        self.warn_of_pinning(&report.cpus);
        self.live.iter().for_each(ProgressBar::finish_and_clear);
        self.log(&report::verdict(report)).map_err(Failure::system)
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
        if cpus.iter().any(|cpu| !cpu.pinned) && !std::mem::replace(&mut self.has_warned_of_pinning, true) {
            self.note("warning: threads cannot be pinned here, so a fault cannot be attributed to a CPU");
        }
    }
}

impl Observer for View<'_> {
    fn phase(&mut self, phase: &Phase, elapsed: Duration) -> io::Result<()> {
        let (workload, cpus) = (phase.workload, &self.settings.cpus);
        self.activity = match phase.crew {
            Crew::Only(place) => format!("running workload {workload} on {}", cpus[place].0),
            Crew::Everyone => format!("running workload {workload} on {}", report::cpu_list(self.settings)),
            Crew::Nobody => format!("resting after workload {workload} on {}", report::cpu_list(self.settings)),
        };
        self.next_heartbeat = elapsed + HEARTBEAT;
        self.log(&self.activity.clone())
    }

    fn status(&mut self, cpus: &[Status], elapsed: Duration) -> io::Result<()> {
        self.warn_of_pinning(cpus);
        let total = self.settings.schedule.duration.map(|total| format!(" of {}", units::time(total.as_secs_f64())));
        let headline =
            format!("{}{}: {}", units::time(elapsed.as_secs_f64()), total.unwrap_or_default(), self.activity);
        if let Some(live) = &self.live {
            // A terminal shows only so many lines, so the CPUs that need attention come first.
            let mut cpus = cpus.to_vec();
            cpus.sort_by_key(|cpu| (cpu.faults == 0, !cpu.throttled));
            live.set_message(format!("{headline}\n{}", report::table(&cpus)));
        } else if elapsed >= self.next_lines {
            self.next_lines = elapsed + LINES_EVERY;
            self.console.note(format_args!("{headline}\n{}", report::table(cpus)));
        }
        if elapsed >= self.next_heartbeat {
            self.next_heartbeat = elapsed + HEARTBEAT;
            let checks: u64 = cpus.iter().map(|cpu| cpu.checks).sum();
            let heat = cpus
                .iter()
                .filter_map(|cpu| cpu.celsius)
                .reduce(f64::max)
                .map(|hottest| format!(", up to {hottest:.0} °C"));
            let throttled: Vec<_> = cpus.iter().filter(|cpu| cpu.throttled).map(|cpu| cpu.location.cpu).collect();
            let throttled = (!throttled.is_empty()).then(|| format!(", throttled: {}", ranges::write(&throttled)));
            self.log(&format!(
                "{}; {checks} checks so far{}{}",
                self.activity,
                heat.unwrap_or_default(),
                throttled.unwrap_or_default()
            ))?;
        }
        Ok(())
    }

    fn fault(&mut self, fault: &Fault) -> io::Result<()> {
        // Otherwise the report follows at once.
        if self.settings.keep_going {
            self.note(&fault.to_string());
        }
        let lines: Vec<_> =
            fault.to_string().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        self.log(&lines.join("; "))?;
        if self.settings.keep_going { self.log(&self.activity.clone()) } else { Ok(()) }
    }
}
