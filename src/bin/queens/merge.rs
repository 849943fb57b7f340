//! `queens merge`

use std::path::PathBuf;

use queens::checkpoint::{CheckpointError, Merger};
use queens::{Counter, Settings};

use crate::arguments::counting::{Hardware, announce_symmetric_search};
use crate::arguments::ranges;
use crate::arguments::values::ReportFormat;
use crate::count::add_unique;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::interrupt;
use crate::output::console::{Console, print};
use crate::output::json::Object;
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

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let merger = Merger::read(&self.files, |message| console.warn(message)).map_err(with_flags)?;
        let settings = merger.settings()?;
        if self.unique && !settings.is_empty_board {
            return Err(Failure::usage("these files count the completions of a partial board; leave out --unique"));
        }
        let missing = merger.missing();
        let mut json = Object::default();
        json.add("n", settings.n);
        json.add("engine", settings.engine.to_string());
        json.add("shards", merger.shards());
        json.add("complete", missing.is_empty());
        // The missing and unfinished shards, as `sbatch --array` takes them.
        json.add("missing", ranges::write(&missing));
        if missing.is_empty() {
            return self.audit(merger, json, console);
        }
        json.add("plan", settings.plan);
        let printed = if self.format == ReportFormat::Json { print(json) } else { Ok(()) };
        with_verdict(printed, Err(Failure::wrong(what_is_missing(settings, merger.shards(), &missing))))
    }

    /// Checks a complete set of files in every way that applies, and prints the total, in JSON after the fields given.
    fn audit(&self, merger: Merger<'_>, mut json: Object, console: Console) -> Outcome {
        let Settings { n, is_empty_board, plan, .. } = merger.settings()?;
        let display = ProgressDisplay::new(console, format!("n = {n}, rechecking"));
        let cancel = interrupt::catch_with_reports();
        let checks_identity = is_empty_board && n >= 2 && !self.skip_identity;
        let merger = merger.configure(|counter| {
            let counter = self.hardware.apply(counter).unique(checks_identity || self.unique).cancel_with(&cancel);
            counter.on_progress(|progress| display.update(progress))
        });

        let mut findings =
            vec![format!("the plan is covered exactly once by {}", units::plural(merger.shards(), "shard"))];
        let mut rechecked = None;
        if let Some(share) = self.recheck {
            let recheck = interrupt::reporting_on_request(|| display.report(0.0, ""), || merger.recheck(share))?;
            let pieces = units::plural(recheck.pieces, "piece");
            findings.push(format!("counted {} of the {pieces} again, and found no difference", recheck.checked));
            rechecked = Some(recheck.checked);
        }
        if checks_identity {
            let search = self.hardware.apply(Counter::new(n)).cancel_with(&cancel);
            let advice = if self.unique { "" } else { "; --skip-identity leaves it out" };
            announce_symmetric_search(&search, advice, console)?;
        }
        let total = merger.total()?;
        let verdict =
            is_empty_board.then(|| comparison(n, total.solutions).map(|finding| findings.push(finding.into())));
        if checks_identity {
            findings.push("the mod-8 identity holds".to_owned());
        } else if is_empty_board && self.skip_identity {
            findings.push("the mod-8 identity was not checked".to_owned());
        }
        console.note(format_args!("n = {n}: {}", findings.join("; ")));

        let unique = total.unique.filter(|_| self.unique);
        json.add_count("solutions", total.solutions);
        rechecked.into_iter().for_each(|pieces| json.add("rechecked_pieces", pieces));
        json.add("plan", plan);
        add_unique(&mut json, unique);
        let answer = unique.map_or(total.solutions, |unique| unique.total);
        let printed = if self.format == ReportFormat::Json { print(json) } else { print(answer) };
        with_verdict(printed, verdict.unwrap_or(Ok(())))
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

fn what_is_missing(Settings { engine, plan, .. }: Settings, shards: usize, missing: &[usize]) -> String {
    if shards == 1 {
        return "the count is unfinished; the `queens count` command that began it resumes it".to_owned();
    }
    let (list, missing, shards) = (ranges::write(missing), missing.len(), units::plural(shards, "shard"));
    format!(
        "missing or unfinished, {missing} of {shards}: {list}\n\
         Count those, for example with sbatch --array={list}, and merge again\n\
         Unless they are saved beside the others, count them with --engine {engine} --plan {plan}"
    )
}
