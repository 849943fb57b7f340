//! `queens merge`

use std::path::PathBuf;

use queens::checkpoint::{CheckpointError, Merger};
use queens::{Counter, Settings};
use serde::Serialize;

use crate::arguments::counting::{Hardware, announce_symmetric_search};
use crate::arguments::ranges;
use crate::arguments::values::ReportFormat;
use crate::count::UniqueRecord;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::interrupt;
use crate::output::console::{Console, print, print_json};
use crate::output::progress::ProgressDisplay;
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens merge shards/
  queens merge a.ckpt b.ckpt --recheck 1%
  queens merge shards/ --unique --format json";

/// Sum checkpoint files, after checking that they cover their count exactly once
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Checkpoint files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Count up to rotation and reflection
    #[arg(long, conflicts_with = "skip_identity")]
    unique: bool,

    /// Recompute this share of the recorded pieces, chosen at random, as in 1%
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    recheck: Option<f64>,

    /// Do not check the mod-8 identity, which takes many minutes on the largest boards
    #[arg(long)]
    skip_identity: bool,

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
    #[serde(flatten)]
    unique: Option<UniqueRecord>,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let merger = Merger::read(&self.files, |message| console.warn(message)).map_err(with_flags)?;
        let settings = merger.settings()?;
        if self.unique && !settings.is_empty_board {
            return Err(Failure::usage("these files count the completions of a partial board; leave out --unique"));
        }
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
            unique: None,
        };
        let verdict = if report.complete {
            self.audit(merger, &mut report, console)?
        } else {
            Err(Failure::wrong(what_is_missing(&report, missing.len())))
        };
        let answer = report.unique.as_ref().map(|record| &record.unique).or(report.solutions.as_ref());
        let printed = match (self.format, answer) {
            (ReportFormat::Json, _) => print_json(&report),
            (ReportFormat::Text, Some(answer)) => print(answer),
            (ReportFormat::Text, None) => Ok(()),
        };
        with_verdict(printed, verdict)
    }

    /// Checks a complete set of files in every way that applies, adds the total to the report, and gives the verdict on it.
    fn audit(&self, merger: Merger<'_>, report: &mut Report, console: Console) -> Outcome<Outcome> {
        let Settings { n, is_empty_board, .. } = merger.settings()?;
        let display = ProgressDisplay::new(console, format!("n = {n}, rechecking"));
        let cancel = interrupt::catch_with_reports();
        let checks_identity = is_empty_board && n >= 2 && !self.skip_identity;
        let merger = merger.configure(|counter| {
            let counter = self.hardware.apply(counter).unique(checks_identity || self.unique).cancel_with(&cancel);
            counter.on_progress(|progress| display.update(progress))
        });

        let mut findings =
            vec![format!("the plan is covered exactly once by {}", units::plural(report.shards, "shard"))];
        if let Some(share) = self.recheck {
            let recheck = interrupt::reporting_on_request(|| display.report(0.0, ""), || merger.recheck(share))?;
            let pieces = units::plural(recheck.pieces, "piece");
            findings.push(format!("counted {} of the {pieces} again, and found no difference", recheck.checked));
            report.rechecked_pieces = Some(recheck.checked);
        }
        if checks_identity {
            let search = self.hardware.apply(Counter::new(n)).cancel_with(&cancel);
            let advice = if self.unique { "" } else { "; --skip-identity leaves it out" };
            announce_symmetric_search(&search, advice, console)?;
        }
        let total = merger.total()?;
        report.solutions = Some(total.solutions.to_string());
        report.unique = total.unique.filter(|_| self.unique).map(UniqueRecord::new);
        let verdict =
            is_empty_board.then(|| comparison(n, total.solutions).map(|finding| findings.push(finding.into())));
        if checks_identity {
            findings.push("the mod-8 identity holds".to_owned());
        } else if is_empty_board && self.skip_identity {
            findings.push("the mod-8 identity was not checked".to_owned());
        }
        console.note(format_args!("n = {n}: {}", findings.join("; ")));
        Ok(verdict.unwrap_or(Ok(())))
    }
}

/// How a total stands to earlier counts. One that differs from a confirmed count has been refused by now.
fn comparison(n: usize, total: u128) -> Outcome<&'static str> {
    match queens::unconfirmed_solutions(n) {
        _ if queens::published_solutions(n).is_some() => Ok("the total is the published one"),
        Some(earlier) if earlier == total => Ok("the total agrees with the only earlier computation, by pnqueens"),
        Some(earlier) => Err(Failure::cannot_tell(format_args!(
            "The total differs from the only earlier computation, by pnqueens, which gave {earlier}. Nothing here shows \
             which is right; --recheck counts a part again"
        ))),
        None => Ok("there is no published count to compare the total with"),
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

fn what_is_missing(report: &Report, missing: usize) -> String {
    if report.shards == 1 {
        return "the count is unfinished; the `queens count` command that began it resumes it".to_owned();
    }
    let Report { missing: list, engine, plan, .. } = report;
    let shards = units::plural(report.shards, "shard");
    format!(
        "missing or unfinished, {missing} of {shards}: {list}\n\
         Count those, for example with sbatch --array={list}, and merge again\n\
         Unless they are saved beside the others, count them with --engine {engine} --plan {plan}"
    )
}
