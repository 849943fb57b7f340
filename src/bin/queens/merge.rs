//! `queens merge`

use std::path::PathBuf;

use queens::checkpoint::{CheckpointError, Merger};
use queens::{Counter, Settings};
use serde::Serialize;

use crate::arguments::counting::{Hardware, announce_symmetric_search};
use crate::arguments::ranges;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::interrupt;
use crate::output::console::{Console, print, print_json};
use crate::output::progress::ProgressDisplay;
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens merge shards/
  queens merge a.ckpt b.ckpt --recheck 1%
  queens merge shards/ --format json";

/// Sum checkpoint files, after checking that they cover their count exactly once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Checkpoint files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Recompute this share of the recorded pieces, chosen at random, as in 1%
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    recheck: Option<f64>,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    hardware: Hardware,
}

fn percentage(text: &str) -> Result<f64, String> {
    let percent = text.strip_suffix('%').and_then(|number| number.trim().parse().ok());
    let share = percent.filter(|percent: &f64| *percent > 0.0 && *percent <= 100.0).map(|percent| percent / 100.0);
    share.ok_or_else(|| "a percentage is above 0 and at most 100, with its sign, as in 1%".to_owned())
}

#[derive(Serialize)]
struct Report {
    n: usize,
    engine: String,
    shards: usize,
    complete: bool,
    /// The missing and unfinished shards, as `sbatch --array` takes them.
    missing: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rechecked_pieces: Option<usize>,
    plan: u32,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let merger = Merger::read(&self.files, |message| console.warn(message)).map_err(with_flags)?;
        let settings = merger.settings()?;
        let missing = merger.missing();
        let mut report = Report {
            n: settings.n,
            engine: settings.engine.to_string(),
            shards: merger.shards(),
            complete: missing.is_empty(),
            missing: ranges::write(&missing),
            solutions: None,
            rechecked_pieces: None,
            plan: settings.plan,
        };
        let verdict = if report.complete {
            self.audit(merger, &mut report, console)?;
            Ok(())
        } else {
            Err(Failure::wrong(what_is_missing(&report, missing.len(), settings)))
        };
        let printed = match (self.format, &report.solutions) {
            (ReportFormat::Json, _) => print_json(&report),
            (ReportFormat::Text, Some(solutions)) => print(solutions),
            (ReportFormat::Text, None) => Ok(()),
        };
        with_verdict(printed, verdict)
    }

    /// Checks a complete set of files in every way that applies, and adds the total to the report.
    fn audit(&self, merger: Merger<'_>, report: &mut Report, console: Console) -> Outcome {
        let Settings { n, is_empty_board, .. } = merger.settings()?;
        let display = ProgressDisplay::new(console, format!("n = {n}, rechecking"));
        let cancel = interrupt::catch_for_count();
        let merger = merger.configure(|counter| {
            self.hardware.apply(counter).cancel_with(&cancel).on_progress(|progress| display.update(progress))
        });

        let mut findings =
            vec![format!("the plan is covered exactly once by {}", units::plural(report.shards, "shard"))];
        if let Some(share) = self.recheck {
            let recheck = interrupt::reporting_on_request(|| display.report(0.0, ""), || merger.recheck(share))?;
            let pieces = units::plural(recheck.pieces, "piece");
            findings.push(format!("{} of {pieces} came out the same again", recheck.checked));
            report.rechecked_pieces = Some(recheck.checked);
        }
        if is_empty_board {
            announce_symmetric_search(n, console);
        }
        report.solutions = Some(merger.total()?.solutions.to_string());
        if is_empty_board && queens::published_solutions(n).is_some() {
            findings.push("the total is the published one".to_owned());
        }
        if is_empty_board && n >= 2 {
            findings.push("the mod-8 identity holds".to_owned());
        }
        console.note(format_args!("n = {n}: {}", findings.join("; ")));
        Ok(())
    }
}

/// A refusal of the files, with the flag that mends it.
fn with_flags(error: CheckpointError) -> Failure {
    let CheckpointError::MixedPlans([(_, first), (_, second)]) = &error else { return error.into() };
    let older = first.min(second);
    Failure::usage(format_args!(
        "{error}. Choose one plan, remove the files of the other, and count those shards again with --plan, as in \
         --plan {older}"
    ))
}

fn what_is_missing(report: &Report, missing: usize, settings: Settings) -> String {
    if report.shards == 1 {
        return "the count is unfinished; the `queens count` command that began it resumes it".to_owned();
    }
    let list = &report.missing;
    let shards = units::plural(report.shards, "shard");
    let mut message = format!(
        "missing or unfinished, {missing} of {shards}: {list}\n\
         Count those, for example with sbatch --array={list}, and merge again"
    );
    let Settings { n, engine, plan, .. } = settings;
    if Counter::new(n).engine(engine).settings().is_ok_and(|newest| newest.plan != plan) {
        message += &format!("\nThe files follow an older plan, so count with --engine {engine} --plan {plan}");
    }
    message
}
