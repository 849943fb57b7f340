//! `queens merge`

use std::path::PathBuf;

use queens::checkpoint::Merger;
use serde::Serialize;

use crate::arguments::counting::{Hardware, announce_symmetric_search};
use crate::arguments::ranges;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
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
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let merger = Merger::read(&self.files, &|message| console.warn(message))?;
        let settings = merger.counter().settings()?;
        let missing = merger.missing();
        let mut report = Report {
            n: settings.n,
            engine: settings.engine.to_string(),
            shards: merger.shards(),
            complete: missing.is_empty(),
            missing: ranges::write(&missing),
            solutions: None,
            rechecked_pieces: None,
        };
        if report.complete {
            self.audit(&merger, &mut report, console)?;
        }
        match (self.format, &report.solutions) {
            (ReportFormat::Json, _) => print_json(&report)?,
            (ReportFormat::Text, Some(solutions)) => print(solutions)?,
            (ReportFormat::Text, None) => {}
        }
        let Report { complete: false, shards, missing: list, .. } = report else { return Ok(()) };
        if shards == 1 {
            return Err(Failure::wrong("the count is unfinished; the `queens count` command that began it resumes it"));
        }
        Err(Failure::wrong(format_args!(
            "missing or unfinished, {} of {}: {list}\nCount those, for example with sbatch --array={list}, and merge again",
            missing.len(),
            units::plural(shards, "shard"),
        )))
    }

    /// Checks a complete set of files in every way that applies, and adds the total to the report.
    fn audit(&self, merger: &Merger, report: &mut Report, console: Console) -> Outcome {
        let (n, is_empty_board) = (report.n, merger.counter().settings()?.is_empty_board);
        let display = ProgressDisplay::new(console, format!("n = {n}, rechecking"));
        let counter = merger.counter().unique(is_empty_board);
        let counter = self.hardware.apply(counter).cancel_with(&interrupt::catch());
        let counter = counter.on_progress(|progress| display.update(progress));

        let mut findings =
            vec![format!("the plan is covered exactly once by {}", units::plural(report.shards, "shard"))];
        if let Some(share) = self.recheck {
            let (checked, pieces) = merger.recheck(&counter, share)?;
            findings.push(format!("{checked} of {} came out the same again", units::plural(pieces, "piece")));
            report.rechecked_pieces = Some(checked);
        }
        if is_empty_board {
            announce_symmetric_search(n, console);
        }
        report.solutions = Some(merger.total(&counter)?.solutions.to_string());
        findings.extend(
            (is_empty_board && queens::published_solutions(n).is_some())
                .then(|| "the total is the published one".into()),
        );
        findings.extend((is_empty_board && n >= 2).then(|| "the mod-8 identity holds".into()));
        console.note(format_args!("n = {n}: {}", findings.join("; ")));
        Ok(())
    }
}
