//! The final report, with the machine and the settings: as text, as JSON and as Markdown.

use bytesize::ByteSize;
use serde::Serialize;

use super::words;
use crate::hardware::Machine;
use crate::hardware::sensors::Temperature;
use crate::output::table::{Column, Table, markdown_text, one_line};
use crate::output::units;
use crate::stress::fault::Fault;
use crate::stress::piece::Workload;
use crate::stress::report::{End, FULL_LOAD, Report, Status};
use crate::stress::schedule::Mode;
use crate::stress::settings::Settings;
use crate::stress::supervisor::THROTTLED_SPEED;

/// What a report says that is neither in the settings nor found by the supervisor.
#[derive(Serialize)]
pub(super) struct Context {
    pub(super) label: Option<String>,
    pub(super) command: String,
    /// When the test started.
    pub(super) date: String,
    pub(super) machine: Machine,
    /// The errors in memory that ECC corrected during the test.
    pub(super) corrected_errors: Option<u64>,
    /// What the last run in the log was doing, if it never ended.
    pub(super) unfinished_run: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    verdict: &'static str,
    #[serde(skip)]
    pub(super) verdict_in_words: String,
    ended_by: End,
    pub(super) error: Option<String>,
    too_hot: Option<&'a Temperature>,
    seconds: f64,
    suspended_seconds: f64,
    queens_version: &'static str,
    #[serde(flatten)]
    context: Context,
    mode: Mode,
    simd: String,
    workloads: &'a [Workload],
    memory_bytes: u64,
    max_temp: Option<f64>,
    min_speed: Option<f64>,
    pub(super) warnings: Vec<String>,
    pub(super) faults: &'a [Fault],
    /// The CPUs that rule out a pass, because they checked too little or had too little load.
    untested: Vec<usize>,
    cpus: &'a [Status],
}

impl<'a> Summary<'a> {
    pub(super) fn new(report: &'a Report, settings: &'a Settings, context: Context) -> Self {
        Self {
            verdict: if report.is_pass() { "pass" } else { "fail" },
            verdict_in_words: words::verdict(report),
            ended_by: report.end,
            error: report.error.as_ref().map(ToString::to_string),
            too_hot: report.too_hot.as_ref(),
            seconds: report.elapsed.as_secs_f64(),
            suspended_seconds: report.suspended.as_secs_f64(),
            queens_version: env!("CARGO_PKG_VERSION"),
            mode: settings.schedule.mode,
            simd: settings.simd.to_string(),
            workloads: &settings.schedule.workloads,
            memory_bytes: settings.memory(),
            max_temp: settings.max_celsius,
            min_speed: settings.min_speed,
            warnings: warnings(report, settings, context.corrected_errors),
            context,
            faults: &report.faults,
            untested: report.untested(),
            cpus: &report.cpus,
        }
    }

    /// The label, if there is one, and the CPU's model.
    pub(super) fn title(&self) -> String {
        let Context { label, machine, .. } = &self.context;
        label.iter().map(|label| format!("{label}: ")).collect::<String>() + &machine.model
    }

    pub(super) fn text(&self) -> String {
        let faults: String = self.faults.iter().map(|fault| format!("{fault}\n\n")).collect();
        let Context { command, date, machine, .. } = &self.context;
        let identity = machine.identity().into_iter().filter_map(|(name, fact)| Some(format!("{name}: {}", fact?)));
        let lines = [
            self.throttling_explained(),
            Some(format!("{}, queens {}, {date}", self.title(), self.queens_version)),
            identity.reduce(|all, fact| format!("{all}; {fact}")),
            Some(format!("Command: {command}")),
            Some(self.verdict_in_words.clone()),
        ];
        let lines: String = lines.iter().flatten().map(|line| format!("\n{}", one_line(line))).collect();
        format!("{faults}{}\n{lines}", words::table(self.cpus).text())
    }

    fn throttling_explained(&self) -> Option<String> {
        self.cpus.iter().any(|cpu| cpu.throttled).then(|| {
            format!(
                "THROTTLED means that a CPU said it had slowed down for heat, or stayed below {} of its starting speed, \
                 as it does at a power limit or when it is shared. That is no fault. Its row says for how long in all, \
                 when it first began, and its lowest speed against its start.",
                units::percent(THROTTLED_SPEED)
            )
        })
    }

    pub(super) fn markdown(&self, chart_file: &str) -> String {
        let mut sections = vec![format!("# Stress test\n\n**{}**\n", markdown_text(&self.verdict_in_words))];
        let remarks = self.error.iter().chain(&self.context.unfinished_run).chain(&self.warnings);
        sections.extend(remarks.map(|remark| format!("Note: {}.\n", markdown_text(remark))));
        sections.push(facts(self.circumstances()));
        for fault in self.faults {
            sections.push(format!("## {}\n\n{}", markdown_text(&fault.headline()), facts(fault.details())));
        }
        sections.push(format!("## CPUs\n\n{}", words::table(self.cpus).markdown()));
        sections.extend(self.throttling_explained().map(|text| text + "\n"));
        sections.push(format!("![The readings over time]({chart_file})\n"));
        sections.join("\n")
    }

    fn circumstances(&self) -> Vec<(&'static str, String)> {
        let Context { label, command, date, machine, corrected_errors, .. } = &self.context;
        let Machine { model, cores, threads, os, governor, .. } = machine;
        let workloads: Vec<_> = self.workloads.iter().map(Workload::to_string).collect();
        let hottest = self.cpus.iter().filter_map(|cpu| cpu.max_celsius).reduce(f64::max);
        let size = format!("{}, {}", units::plural(*cores, "core"), units::plural(*threads, "thread"));
        let names = [("Label", label.clone()), ("Machine", Some(format!("{model}, {size}")))];
        let facts = [
            ("System", Some(os.clone())),
            ("Governor", governor.clone()),
            ("Program", Some(format!("queens {}", self.queens_version))),
            ("Command", Some(command.clone())),
            ("Date", Some(date.clone())),
            ("Time tested", Some(units::time(self.seconds))),
            ("Time suspended", (self.suspended_seconds > 0.0).then(|| units::time(self.suspended_seconds))),
            ("Mode", Some(self.mode.to_string())),
            ("Workloads", Some(workloads.join(", "))),
            ("Vector level", Some(self.simd.clone())),
            ("Memory tested", (self.memory_bytes > 0).then(|| ByteSize(self.memory_bytes).to_string())),
            (
                "Corrected memory errors",
                Some(corrected_errors.map_or("not counted on this machine".to_owned(), |it| it.to_string())),
            ),
            ("Highest temperature", hottest.map(|celsius| format!("{celsius:.0} °C"))),
            ("Temperature limit", self.max_temp.map(|celsius| format!("{celsius} °C"))),
            ("Minimum speed", self.min_speed.map(units::percent)),
        ];
        let all = names.into_iter().chain(machine.identity()).chain(facts);
        all.filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

fn facts(facts: Vec<(&str, String)>) -> String {
    let rows = facts.into_iter().map(|(name, fact)| vec![name.to_owned(), fact]).collect();
    Table { columns: vec![Column::Left(""); 2], rows }.markdown()
}

fn warnings(report: &Report, settings: &Settings, corrected_errors: Option<u64>) -> Vec<String> {
    let cpus_where = |applies: &dyn Fn(&Status) -> bool| {
        let cpus: Vec<_> = report.cpus.iter().filter(|cpu| applies(cpu)).map(|cpu| cpu.location.cpu).collect();
        (!cpus.is_empty()).then(|| words::named(&cpus))
    };
    let missed = settings.schedule.workloads.iter().filter_map(|workload| {
        let cpus = cpus_where(&|cpu| !cpu.checks_by_workload.contains_key(workload))?;
        Some(format!("{cpus} never ran workload {workload}; run for longer"))
    });
    let is_part_way = |cpu: &Status| {
        cpu.checks_by_workload.contains_key(&Workload::Memory) && cpu.memory_bytes_checked < settings.memory_per_cpu
    };
    let unread =
        cpus_where(&is_part_way).map(|cpus| format!("{cpus} did not get round all the memory; run for longer"));
    let moved = cpus_where(&|cpu| cpu.moved_pieces > 0)
        .map(|cpus| format!("a worker was moved off {cpus}, and what it did elsewhere does not count"));
    let shared = cpus_where(&|cpu| cpu.faults == 0 && cpu.has_load_below(FULL_LOAD)).map(|cpus| {
        let full = units::percent(FULL_LOAD);
        format!("{cpus} had a load under {full}, so the test was lighter than it should be; stop other programs")
    });
    let corrected = corrected_errors.filter(|&errors| errors > 0).map(|errors| {
        let errors = units::plural(errors, "memory error");
        format!("ECC corrected {errors} during the test, so a module may be failing; the system's log names it")
    });
    // Only a pass could be taken to cover what was left untested.
    let gaps = missed.chain(unread).chain(moved).filter(|_| report.is_pass());
    corrected.into_iter().chain(shared).chain(gaps).collect()
}
