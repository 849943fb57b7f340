//! Shows a running test: a live table on a terminal, plain lines otherwise, the log and the samples.
//!
//! It runs on the supervisor's thread, so it leaves all writing to a [`Background`].

use std::io;
use std::time::{Duration, SystemTime};

use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};

use super::background::{Background, SyncedFile};
use super::folder::Folder;
use super::log::{RESTING, RETESTING, RUNNING, STARTING};
use super::table;
use crate::arguments::ranges;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::Console;
use crate::output::units;
use crate::stress::fault::Fault;
use crate::stress::findings::{Status, Update, named};
use crate::stress::report::Report;
use crate::stress::schedule::Phase;
use crate::stress::settings::Settings;
use crate::stress::verdict::Verdict;

const LINES_EVERY: Duration = Duration::from_secs(30);

/// A long phase repeats its line in the log this often, which dates a freeze.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// The report waits this long for the last notes, since stdout may be open while stderr is stopped.
const SCREEN_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct View<'a> {
    console: Console,
    settings: &'a Settings,
    screen: Background,
    log: Option<SyncedFile>,
    folder: Option<Folder>,
    /// It is hidden unless stderr is a terminal.
    live: ProgressBar,
    /// What is running.
    activity: String,
    /// As of the last samples.
    cpus: Vec<Status>,
    next_lines: Duration,
    next_heartbeat: Duration,
}

impl<'a> View<'a> {
    /// Announces the test. That is the log's first line too, so any trouble with it shows before the load starts.
    pub(super) fn start(
        console: Console,
        settings: &'a Settings,
        log: Option<SyncedFile>,
        folder: Option<Folder>,
        unfinished_run: Option<&str>,
    ) -> Outcome<Self> {
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        let mut view = Self {
            console,
            settings,
            screen: Background::start()?,
            log,
            folder,
            live: if console.is_live() { ProgressBar::no_length().with_style(style) } else { ProgressBar::hidden() },
            activity: "starting".to_owned(),
            cpus: Vec::new(),
            next_lines: LINES_EVERY,
            next_heartbeat: HEARTBEAT,
        };
        if let Some(unfinished_run) = unfinished_run {
            view.warn(unfinished_run);
            view.log(unfinished_run);
        }
        let opening = opening(settings);
        view.log(&opening);
        view.log.as_mut().map_or(Ok(()), SyncedFile::wait).map_err(Failure::system)?;
        view.note(opening);
        Ok(view)
    }

    /// Takes in what is new, and returns whether the log holds all that it has been given.
    pub(super) fn show(&mut self, updates: Vec<Update>, elapsed: Duration) -> io::Result<bool> {
        for update in updates {
            match update {
                Update::Phase(phase) => self.phase(phase, elapsed),
                Update::Retest(piece, jury, reason) => {
                    let cpus: Vec<_> = jury.iter().map(|cpu| format!("CPU {cpu}")).collect();
                    self.log(&format!("{RETESTING} {piece} on {}, after {reason}", cpus.join(" and ")));
                }
                Update::Progress(cpus) => self.progress(cpus, elapsed),
                Update::Fault(fault) => self.fault(&fault),
                Update::Remark(text) => self.log(&text),
            }
        }
        if interrupt::is_report_wanted() {
            self.note(format!("{}: {}", self.time(elapsed), self.heartbeat()));
        }
        self.folder.as_mut().map(|folder| folder.samples.is_synced(elapsed)).transpose()?;
        self.log.as_mut().map_or(Ok(true), |log| log.is_synced(elapsed))
    }

    /// Ends the log, fills the folder, and calls `print`. None of the three waits for another to get through.
    ///
    /// Returns how the printing went, and how the files did.
    pub(super) fn finish(mut self, report: &Report, print: impl FnOnce() -> Outcome) -> (Outcome, Outcome) {
        report.findings.error.iter().for_each(|error| self.log(&format!("error: {error}")));
        report.warnings.iter().for_each(|warning| self.log(&format!("warning: {warning}")));
        self.log(&Verdict::of(report).to_string());
        self.folder.iter_mut().for_each(|folder| folder.add_report(report));
        self.on_screen(ProgressBar::finish_and_clear);
        report.warnings.iter().for_each(|warning| self.warn(warning));
        let _ = self.screen.collect(SCREEN_PATIENCE);
        let printed = print();
        let files = self.log.iter_mut().chain(self.folder.as_mut().map(|folder| &mut folder.samples));
        let written = files.map(SyncedFile::wait).fold(Ok(()), Result::and);
        let _ = self.screen.collect(Duration::MAX);
        (printed, written.map_err(Failure::system))
    }

    fn log(&mut self, message: &str) {
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        self.log.iter_mut().for_each(|file| file.add(format!("{time} {message}\n")));
    }

    fn on_screen(&mut self, draw: impl FnOnce(&ProgressBar) + Send + 'static) {
        let live = self.live.clone();
        self.screen.add(move || {
            draw(&live);
            Ok(())
        });
    }

    fn note(&mut self, message: String) {
        let console = self.console;
        self.on_screen(move |live| live.suspend(|| console.note(message)));
    }

    fn warn(&mut self, message: &str) {
        self.note(format!("warning: {message}"));
    }

    fn time(&self, elapsed: Duration) -> String {
        let total = self.settings.schedule.duration.map(|total| format!(" of {}", units::time(total.as_secs_f64())));
        units::time(elapsed.as_secs_f64()) + &total.unwrap_or_default()
    }

    fn show_table(&mut self, elapsed: Duration) {
        // Tables would pile up behind a stopped terminal.
        if self.screen.collect(Duration::ZERO).is_err() || self.screen.open_jobs > 0 {
            return;
        }
        let headline = format!("{}: {}", self.time(elapsed), self.activity);
        if self.console.is_live() {
            // A terminal shows only so many lines, so the CPUs that need attention come first.
            let mut cpus = self.cpus.clone();
            cpus.sort_by_key(|cpu| (cpu.faults == 0, !cpu.throttled));
            self.on_screen(move |live| live.set_message(format!("{headline}\n{}", table::of(&cpus).text())));
        } else if elapsed >= self.next_lines {
            self.next_lines = elapsed + LINES_EVERY;
            self.note(format!("{headline}\n{}", table::of(&self.cpus).text()));
        }
    }

    fn heartbeat(&self) -> String {
        let cpus = || self.cpus.iter();
        let checks: u64 = cpus().map(|cpu| cpu.checks).sum();
        let faults: u64 = cpus().map(|cpu| cpu.faults).sum();
        let hottest = cpus().filter_map(|cpu| cpu.celsius).reduce(f64::max);
        let throttled: Vec<_> = cpus().filter(|cpu| cpu.sample.throttled).map(|cpu| cpu.location.cpu).collect();
        let facts = [
            Some(format!("{}; {checks} checks so far", self.activity)),
            (faults > 0).then(|| units::plural(faults, "fault")),
            hottest.map(|hottest| format!("up to {hottest:.0} °C")),
            (!throttled.is_empty()).then(|| format!("throttled: {}", ranges::write(&throttled))),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn phase(&mut self, Phase { workload, turn_of, is_rest, .. }: Phase, elapsed: Duration) {
        let settings = self.settings;
        let cpus = turn_of.map_or_else(|| named(&settings.cpu_numbers()), |place| settings.cpus[place].to_string());
        let (word, after) = if is_rest { (RESTING, " after") } else { (RUNNING, "") };
        self.activity = format!("{word}{after} workload {workload} on {cpus}");
        self.next_heartbeat = elapsed + HEARTBEAT;
        self.log(&self.activity.clone());
    }

    fn progress(&mut self, cpus: Vec<Status>, elapsed: Duration) {
        let cannot_pin = |cpus: &[Status]| cpus.iter().any(|cpu| !cpu.pinned && cpu.moved_pieces == 0);
        let before = std::mem::replace(&mut self.cpus, cpus);
        self.show_table(elapsed);
        if cannot_pin(&self.cpus) && !cannot_pin(&before) {
            self.warn("workers cannot be pinned here, so a fault cannot be attributed to a CPU");
        }
        if elapsed >= self.next_heartbeat {
            self.next_heartbeat = elapsed + HEARTBEAT;
            self.log(&self.heartbeat());
        }
        self.folder.iter_mut().for_each(|folder| folder.add(&self.cpus, elapsed.as_secs_f64()));
    }

    fn fault(&mut self, fault: &Fault) {
        let details: String = fault.details().into_iter().map(|(name, fact)| format!("; {name} {fact}")).collect();
        self.log(&(fault.headline() + &details));
        // Otherwise the report follows at once.
        if self.settings.keep_going {
            self.note(fault.to_string());
            self.log(&self.activity.clone());
        }
    }
}

fn opening(settings @ Settings { schedule, simd, .. }: &Settings) -> String {
    let length = schedule.duration.map(|time| format!("for {}", units::time(time.as_secs_f64())));
    let length = length.as_deref().unwrap_or("until interrupted");
    let memory = (settings.memory() > 0).then(|| format!(", {} of memory", ByteSize(settings.memory())));
    let cpus = named(&settings.cpu_numbers());
    format!("{STARTING} {cpus} {length} (mode {}, {simd}{})", schedule.mode, memory.unwrap_or_default())
}
