//! The final report, with the machine and the settings: as text, as JSON and as Markdown.

use std::time::SystemTime;

use bytesize::ByteSize;
use serde::Serialize;

use super::words;
use crate::hardware::Machine;
use crate::output::table::{Column, Table, markdown_text, one_line};
use crate::output::units;
use crate::stress::fault::Fault;
use crate::stress::piece::Workload;
use crate::stress::report::{End, Report, Status};
use crate::stress::schedule::Mode;
use crate::stress::settings::Settings;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    verdict: &'static str,
    #[serde(skip)]
    pub(super) verdict_in_words: String,
    ended_by: End,
    error: Option<String>,
    seconds: f64,
    suspended_seconds: f64,
    /// When the test started.
    date: String,
    queens_version: &'static str,
    pub(super) machine: &'a Machine,
    mode: Mode,
    simd: String,
    workloads: &'a [Workload],
    memory_bytes: u64,
    max_temp: Option<f64>,
    min_speed: Option<f64>,
    /// What the last run in the log was doing, if it never ended.
    unfinished_run: Option<String>,
    pub(super) warnings: Vec<String>,
    pub(super) faults: &'a [Fault],
    /// The CPUs that rule out a pass, because they checked too little.
    untested: Vec<usize>,
    cpus: &'a [Status],
}

impl<'a> Summary<'a> {
    pub(super) fn new(
        report: &'a Report,
        settings: &'a Settings,
        machine: &'a Machine,
        date: SystemTime,
        unfinished_run: Option<String>,
    ) -> Self {
        Self {
            verdict: if report.is_pass() { "pass" } else { "fail" },
            verdict_in_words: words::verdict(report),
            ended_by: report.end,
            error: report.error.as_ref().map(ToString::to_string),
            seconds: report.elapsed.as_secs_f64(),
            suspended_seconds: report.suspended.as_secs_f64(),
            date: humantime::format_rfc3339_seconds(date).to_string(),
            queens_version: env!("CARGO_PKG_VERSION"),
            machine,
            mode: settings.schedule.mode,
            simd: settings.simd.to_string(),
            workloads: &settings.schedule.workloads,
            memory_bytes: settings.memory(),
            max_temp: settings.max_celsius,
            min_speed: settings.min_speed,
            unfinished_run,
            warnings: if report.is_pass() { gaps(report, settings) } else { Vec::new() },
            faults: &report.faults,
            untested: report.untested(),
            cpus: &report.cpus,
        }
    }

    pub(super) fn text(&self) -> String {
        let faults: String = self.faults.iter().map(|fault| format!("{fault}\n\n")).collect();
        let Self { queens_version, date, verdict_in_words, .. } = self;
        let table = words::table(self.cpus).text();
        format!(
            "{faults}{table}\n\n{}, queens {queens_version}, {date}\n{verdict_in_words}",
            one_line(&self.machine.model)
        )
    }

    pub(super) fn markdown(&self, chart_file: &str) -> String {
        let mut sections = vec![format!("# Stress test\n\n**{}**\n", markdown_text(&self.verdict_in_words))];
        let remarks = self.error.iter().chain(&self.unfinished_run).chain(&self.warnings);
        sections.extend(remarks.map(|remark| format!("Note: {}.\n", markdown_text(remark))));
        sections.push(facts(self.circumstances()));
        for fault in self.faults {
            sections.push(format!("## {}\n\n{}", markdown_text(&fault.headline()), facts(fault.details())));
        }
        sections.push(format!("## CPUs\n\n{}", words::table(self.cpus).markdown()));
        sections.push(format!("![Speed, clock and temperature over time]({chart_file})\n"));
        sections.join("\n")
    }

    fn circumstances(&self) -> Vec<(&'static str, String)> {
        let Machine { model, cores, threads, os, governor, .. } = self.machine;
        let workloads: Vec<_> = self.workloads.iter().map(Workload::to_string).collect();
        let hottest = self.cpus.iter().filter_map(|cpu| cpu.max_celsius).reduce(f64::max);
        let facts = [
            (
                "Machine",
                Some(format!("{model}, {}, {}", units::plural(*cores, "core"), units::plural(*threads, "thread"))),
            ),
            ("System", Some(os.clone())),
            ("Governor", governor.clone()),
            ("Program", Some(format!("queens {}", self.queens_version))),
            ("Date", Some(self.date.clone())),
            ("Time tested", Some(units::time(self.seconds))),
            ("Time suspended", (self.suspended_seconds > 0.0).then(|| units::time(self.suspended_seconds))),
            ("Mode", Some(self.mode.to_string())),
            ("Workloads", Some(workloads.join(", "))),
            ("Vector level", Some(self.simd.clone())),
            ("Memory", (self.memory_bytes > 0).then(|| ByteSize(self.memory_bytes).to_string())),
            ("Highest temperature", hottest.map(|celsius| format!("{celsius:.0} °C"))),
            ("Temperature limit", self.max_temp.map(|celsius| format!("{celsius} °C"))),
            ("Minimum speed", self.min_speed.map(|share| format!("{:.0} %", 100.0 * share))),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

fn facts(facts: Vec<(&str, String)>) -> String {
    let rows = facts.into_iter().map(|(name, fact)| vec![name.to_owned(), fact]).collect();
    Table { columns: vec![Column::Left(""); 2], rows }.markdown()
}

/// What a pass leaves untested.
fn gaps(report: &Report, settings: &Settings) -> Vec<String> {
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
    missed.chain(unread).chain(moved).collect()
}
