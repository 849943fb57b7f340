//! The final report for people, as text and as Markdown.

use bytesize::ByteSize;

use super::words;
use crate::hardware::Machine;
use crate::output::table::{Column, Table, markdown_text, one_line};
use crate::output::units;
use crate::stress::findings::{FULL_LOAD, Findings, Status, named};
use crate::stress::piece::Workload;
use crate::stress::report::Report;
use crate::stress::supervisor::THROTTLED_SPEED;
use crate::stress::verdict::Verdict;

pub(super) struct Summary {
    pub(super) report: Report,
    pub(super) verdict: Verdict,
    /// A stored report may lack this, but a new one never does.
    pub(super) machine: Machine,
}

impl Summary {
    /// The label, if there is one, and the CPU's model.
    pub(super) fn title(&self) -> String {
        self.report.label.iter().map(|label| format!("{label}: ")).collect::<String>() + &self.machine.model
    }

    pub(super) fn text(&self) -> String {
        let Report { queens_version, command, date, findings, .. } = &self.report;
        let faults: String = findings.faults.iter().map(|fault| format!("{fault}\n\n")).collect();
        let identity =
            self.machine.identity().into_iter().filter_map(|(name, fact)| Some(format!("{name}: {}", fact?)));
        let lines = [
            self.throttling_explained(),
            Some(format!("{}, queens {queens_version}, {date}", self.title())),
            identity.reduce(|all, fact| format!("{all}; {fact}")),
            Some(format!("Command: {command}")),
            Some(self.verdict.to_string()),
        ];
        let lines: String = lines.iter().flatten().map(|line| format!("\n{}", one_line(line))).collect();
        format!("{faults}{}\n{lines}", words::table(&findings.cpus).text())
    }

    fn throttling_explained(&self) -> Option<String> {
        self.report.findings.cpus.iter().any(|cpu| cpu.throttled).then(|| {
            format!(
                "THROTTLED means that a CPU said it had slowed down for heat, or stayed below {} of its starting speed, \
                 as it does at a power limit. That is no fault. Its row says for how long in all, \
                 when it first began, and its lowest speed against its start.",
                units::percent(THROTTLED_SPEED)
            )
        })
    }

    pub(super) fn markdown(&self, chart_file: &str) -> String {
        let Report { findings, unfinished_run, warnings, .. } = &self.report;
        let mut sections = vec![format!("# Stress test\n\n**{}**\n", markdown_text(&self.verdict.to_string()))];
        let remarks = findings.error.iter().chain(unfinished_run).chain(warnings);
        sections.extend(remarks.map(|remark| format!("Note: {}.\n", markdown_text(remark))));
        sections.push(facts(self.circumstances()));
        for fault in &findings.faults {
            sections.push(format!("## {}\n\n{}", markdown_text(&fault.headline()), facts(fault.details())));
        }
        sections.push(format!("## CPUs\n\n{}", words::table(&findings.cpus).markdown()));
        sections.extend(self.throttling_explained().map(|text| text + "\n"));
        sections.push(format!("![The readings over time]({chart_file})\n"));
        sections.join("\n")
    }

    fn circumstances(&self) -> Vec<(&'static str, String)> {
        let report @ Report { label, command, date, findings, .. } = &self.report;
        let Machine { model, cores, threads, os, governor, .. } = &self.machine;
        let workloads: Vec<_> = report.workloads.iter().map(Workload::to_string).collect();
        let hottest = findings.cpus.iter().filter_map(|cpu| cpu.max_celsius).reduce(f64::max);
        let size = format!("{}, {}", units::plural(*cores, "core"), units::plural(*threads, "thread"));
        let names = [("Label", label.clone()), ("Machine", Some(format!("{model}, {size}")))];
        let facts = [
            ("System", Some(os.clone())),
            ("Governor", governor.clone()),
            ("Program", Some(format!("queens {}", report.queens_version))),
            ("Command", Some(command.clone())),
            ("Date", Some(date.clone())),
            ("Time tested", Some(units::time(findings.seconds))),
            ("Time suspended", (findings.suspended_seconds > 0.0).then(|| units::time(findings.suspended_seconds))),
            ("Mode", Some(report.mode.to_string())),
            ("Workloads", Some(workloads.join(", "))),
            ("Vector level", Some(report.simd.clone())),
            ("Memory tested", (report.memory_bytes > 0).then(|| ByteSize(report.memory_tested_bytes()).to_string())),
            ("Corrected memory errors", Some(memory_errors(report.corrected_errors))),
            ("Uncorrected memory errors", Some(memory_errors(report.uncorrected_errors))),
            ("Highest temperature", hottest.map(|celsius| format!("{celsius:.0} °C"))),
            ("Temperature limit", report.max_temp.map(|celsius| format!("{celsius} °C"))),
            ("Minimum speed", report.min_speed.map(units::percent)),
        ];
        let all = names.into_iter().chain(self.machine.identity()).chain(facts);
        all.filter_map(|(name, fact)| Some((name, fact?))).collect()
    }
}

fn facts(facts: Vec<(&str, String)>) -> String {
    let rows = facts.into_iter().map(|(name, fact)| vec![name.to_owned(), fact]).collect();
    Table { columns: vec![Column::Left(""); 2], rows }.markdown()
}

fn memory_errors(errors: Option<u64>) -> String {
    match errors {
        None => "not counted on this machine".to_owned(),
        Some(0) => "none seen, but Linux can count them late or not at all".to_owned(),
        Some(errors) => errors.to_string(),
    }
}

/// What deserves attention, and has no bearing on the verdict.
pub(super) fn warnings(findings: &Findings, memory_per_cpu: u64, corrected_errors: Option<u64>) -> Vec<String> {
    let cpus_where = |applies: &dyn Fn(&Status) -> bool| {
        Some(findings.cpus_where(applies)).filter(|cpus| !cpus.is_empty()).map(|cpus| named(&cpus))
    };
    let is_part_way = |cpu: &Status| {
        cpu.checks_by_workload.contains_key(&Workload::Memory) && cpu.memory_bytes_checked < memory_per_cpu
    };
    let unread =
        cpus_where(&is_part_way).map(|cpus| format!("{cpus} did not get round all the memory; run for longer"));
    let moved = cpus_where(&|cpu| cpu.moved_pieces > 0)
        .map(|cpus| format!("a worker was moved off {cpus}, and what it did elsewhere does not count"));
    let shared = cpus_where(&|cpu| cpu.faults == 0 && cpu.has_light_load()).map(|cpus| {
        let full = units::percent(FULL_LOAD);
        format!("{cpus} had a load under {full}, so the test was lighter than it should be; stop other programs")
    });
    let corrected = corrected_errors.filter(|&errors| errors > 0).map(|errors| {
        let errors = units::plural(errors, "memory error");
        format!("ECC corrected {errors} during the test, so a module may be failing; the system's log names it")
    });
    [corrected, shared, unread, moved].into_iter().flatten().collect()
}
