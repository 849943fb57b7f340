//! The final report for people, as text and as Markdown.

use bytesize::ByteSize;

use super::table;
use crate::hardware::description::Machine;
use crate::output::table::{TableBuilder, markdown_text, one_line};
use crate::output::units::{self, plural};
use crate::stress::findings::{FULL_LOAD, Findings, Status, named};
use crate::stress::piece::Workload;
use crate::stress::report::Report;
use crate::stress::supervisor::THROTTLED_SPEED;
use crate::stress::verdict::Verdict;

/// The label, if there is one, and the CPU's model.
pub(super) fn title(Report { label, machine, .. }: &Report) -> String {
    Vec::from_iter(label.iter().chain(machine.as_ref().map(|machine| &machine.model)).cloned()).join(": ")
}

pub(super) fn text(report: &Report) -> String {
    let Report { queens_version, command, date, machine, findings, .. } = report;
    let faults: String = findings.faults.iter().map(|fault| format!("{fault}\n\n")).collect();
    let identity = machine.iter().flat_map(Machine::identity);
    let identity = identity.filter_map(|(name, fact)| Some(format!("{name}: {}", fact?)));
    let lines = [
        throttling_explained(findings),
        Some(format!("{}, queens {queens_version}, {date}", title(report))),
        identity.reduce(|all, fact| format!("{all}; {fact}")),
        Some(format!("Command: {command}")),
        Some(Verdict::of(report).to_string()),
    ];
    let lines: String = lines.iter().flatten().map(|line| format!("\n{}", one_line(line))).collect();
    format!("{faults}{}\n{lines}", table::of(&findings.cpus).text())
}

fn throttling_explained(findings: &Findings) -> Option<String> {
    findings.cpus.iter().any(|cpu| cpu.throttled).then(|| {
        format!(
            "THROTTLED means that a CPU said it had slowed down for heat, or stayed below {} of its starting speed, \
             as it does at a power limit. That is no fault. Its row says for how long in all, \
             when it first began, and its lowest speed against its start.",
            units::percent(THROTTLED_SPEED)
        )
    })
}

pub(super) fn markdown(report: &Report, chart_file: &str) -> String {
    let Report { findings, unfinished_run, warnings, .. } = report;
    let mut sections = vec![format!("# Stress test\n\n**{}**\n", markdown_text(&Verdict::of(report).to_string()))];
    let remarks = findings.error.iter().chain(unfinished_run).chain(warnings);
    sections.extend(remarks.map(|remark| format!("Note: {}.\n", markdown_text(remark))));
    sections.push(facts(circumstances(report)));
    for fault in &findings.faults {
        sections.push(format!("## {}\n\n{}", markdown_text(&fault.headline()), facts(fault.details())));
    }
    sections.push(format!("## CPUs\n\n{}", table::of(&findings.cpus).markdown()));
    sections.extend(throttling_explained(findings).map(|text| text + "\n"));
    sections.push(format!("![The readings over time]({chart_file})\n"));
    sections.join("\n")
}

fn circumstances(report: &Report) -> Vec<(&'static str, String)> {
    let Report { label, command, date, findings, edac, .. } = report;
    let machine = report.machine.as_ref();
    let workloads: Vec<_> = report.workloads.iter().map(Workload::to_string).collect();
    let hottest = findings.cpus.iter().filter_map(|cpu| cpu.max_celsius).reduce(f64::max);
    let size = |machine: &Machine| format!("{}, {}", plural(machine.cores, "core"), plural(machine.threads, "thread"));
    let names = [("Label", label.clone()), ("Machine", machine.map(|it| format!("{}, {}", it.model, size(it))))];
    let errors = |count: Option<u64>| match count {
        None => "not counted on this machine".to_owned(),
        Some(0) => "none seen, but Linux can count them late or not at all".to_owned(),
        Some(count) => count.to_string(),
    };
    let facts = [
        ("System", machine.map(|machine| machine.os.clone())),
        ("Governor", machine.and_then(|machine| machine.governor.clone())),
        ("Program", Some(format!("queens {}", report.queens_version))),
        ("Command", Some(command.clone())),
        ("Date", Some(date.clone())),
        ("Time tested", Some(units::time(findings.seconds))),
        ("Time suspended", (findings.suspended_seconds > 0.0).then(|| units::time(findings.suspended_seconds))),
        ("Mode", Some(report.mode.to_string())),
        ("Workloads", Some(workloads.join(", "))),
        ("Vector level", Some(report.simd.clone())),
        ("Memory tested", (report.memory_bytes > 0).then(|| ByteSize(report.memory_tested_bytes()).to_string())),
        ("Corrected memory errors", Some(errors(edac.corrected_errors))),
        ("Uncorrected memory errors", Some(errors(edac.uncorrected_errors))),
        ("Highest temperature", hottest.map(|celsius| format!("{celsius:.0} °C"))),
        ("Temperature limit", report.max_temp.map(|celsius| format!("{celsius} °C"))),
        ("Minimum speed", report.min_speed.map(units::percent)),
    ];
    let all = names.into_iter().chain(machine.into_iter().flat_map(Machine::identity)).chain(facts);
    all.filter_map(|(name, fact)| Some((name, fact?))).collect()
}

fn facts(facts: Vec<(&str, String)>) -> String {
    let mut columns = TableBuilder::new(&facts);
    columns.left("", |(name, _)| Some(name));
    columns.left("", |(_, fact)| Some(fact));
    columns.table.markdown()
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
        let errors = plural(errors, "memory error");
        format!("ECC corrected {errors} during the test, so a module may be failing; the system's log names it")
    });
    [corrected, shared, unread, moved].into_iter().flatten().collect()
}
