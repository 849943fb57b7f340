//! The flags of `queens bench`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use queens::{Engine, Reduction, Simd};

use super::answer::Answer;
use super::destination::Destination;
use super::subject::Subject;
use super::verdict::Tolerance;
use crate::arguments::values::{self, Numbers};
use crate::arguments::{choices, ranges};

// Clap prints `{n}` as a line break, so in both texts a style reset, which does not show, stands inside it.
const AGAINST: &str = "Also time this shell command, in which {n\x1b[0m} and {threads} are filled in; it must print the \
                       count. May be repeated";
const EXAMPLES: &str = "\
Examples:
  queens bench
  queens bench --score --label laptop --output-dir laptop
  queens bench 15-18 --engine join --threads 1-4,max --output-dir report
  queens bench 15 --split-rows 2,3,4 --symmetry none,mirror,full
  queens bench --baseline report --tolerance 10%
  queens bench 14-16 --against './other-counter {n\x1b[0m} {threads}' --against-name other";

/// The flags that would change the score's work, or that mean nothing for it.
const NOT_WITH_SCORE: [&str; 7] = ["sizes", "engine", "plan", "split_rows", "symmetry", "max_time", "against"];

// Headings in the help.
const STUDY: &str = "Ways to count";
const GATE: &str = "Checking for a slowdown";
const RIVALS: &str = "Other programs";

/// Time the engines or score the machine, and make tables and charts that are ready to publish
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Board sizes: 18, 8-12 or 8,10,12 [default: those that fill about a minute]
    #[arg(value_parser = values::sizes)]
    pub(super) sizes: Option<Numbers>,

    /// Score one thread and all threads, on work that is the same on every machine; takes half a minute
    #[arg(long, conflicts_with_all = NOT_WITH_SCORE)]
    pub(super) score: bool,

    /// Thread counts, as in 1-4,8,max [default: 1, 2, 4 and so on, up to every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::thread_list)]
    pub(super) threads: Vec<Numbers>,

    /// Engines, with commas between them [default: backtrack,join]
    #[arg(long, value_parser = choices::engine(), value_delimiter = ',')]
    pub(super) engine: Vec<Engine>,

    /// The timed runs of each row, after one to warm up [default: 5, or 24 rounds for the score]
    #[arg(long, value_name = "R", value_parser = values::whole(1..=10_000_usize))]
    pub(super) runs: Option<usize>,

    /// Skip a row whose runs together are predicted to take longer than this
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = values::duration)]
    pub(super) max_time: Duration,

    /// A name for this benchmark, in its record, tables and charts
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new(), help_heading = "Output")]
    pub(super) label: Option<String>,

    #[command(flatten)]
    pub(super) destination: Destination,

    /// Vector levels, with commas between them [default: auto]
    #[arg(long, value_parser = choices::simd(), value_delimiter = ',', help_heading = STUDY)]
    pub(super) simd: Vec<Simd>,

    /// How many rows of the board the backtracker splits into subtrees, as in 2-4,auto [default: auto]
    #[arg(long, value_name = "K", value_parser = splits, value_delimiter = ',', help_heading = STUDY)]
    pub(super) split_rows: Vec<Splits>,

    /// The symmetry that the backtracker makes use of, with commas between them [default: full]
    #[arg(long, value_parser = choices::symmetry(), value_delimiter = ',', help_heading = STUDY)]
    pub(super) symmetry: Vec<Reduction>,

    /// Versions of the engines' plans, with commas between them [default: the newest]
    #[arg(long, value_name = "V", value_parser = values::plan, value_delimiter = ',', help_heading = STUDY)]
    pub(super) plan: Vec<u32>,

    /// Repeat a saved benchmark or score, given as its bench.json or its folder; exit 1 if anything is slower, and 4
    /// if that cannot be ruled out
    #[arg(long, value_name = "FILE", help_heading = GATE)]
    pub(super) baseline: Option<PathBuf>,

    /// The difference from the baseline that still counts as the same [default: 20%]
    #[arg(long, value_name = "P%", requires = "baseline", value_parser = Tolerance::parse)]
    #[arg(allow_hyphen_values = true, help_heading = GATE)]
    pub(super) tolerance: Option<Tolerance>,

    #[arg(long, value_name = "COMMAND", help = AGAINST, value_parser = NonEmptyStringValueParser::new())]
    #[arg(help_heading = RIVALS)]
    pub(super) against: Vec<String>,

    /// What to call a command of --against; they pair up in order
    #[arg(long, value_name = "NAME", requires = "against", value_parser = NonEmptyStringValueParser::new())]
    #[arg(help_heading = RIVALS)]
    pub(super) against_name: Vec<String>,

    /// A pattern whose first group is the count that such a command prints, or none if it prints no count; one for all,
    /// or one for each
    #[arg(long, value_name = "REGEX", requires = "against", value_parser = Answer::parse, help_heading = RIVALS)]
    pub(super) answer: Vec<Answer>,

    /// Give a command that is wrong, crashes or needs an --answer a row that says so, and fail only at the end
    #[arg(long, help_heading = RIVALS)]
    pub(super) keep_going: bool,
}

/// One item of `--split-rows`: a number, a range, or `auto`, which is `None`.
type Splits = Vec<Option<usize>>;

fn splits(text: &str) -> Result<Splits, String> {
    if text.trim() == "auto" {
        return Ok(vec![None]);
    }
    let most = Engine::Backtrack.max_n();
    let rows = |text: &str| {
        let rows = text.parse().ok().filter(|&rows| rows <= most);
        rows.ok_or_else(|| format!("the rows to split are a whole number up to {most}, or auto"))
    };
    Ok(ranges::expand(text, rows)?.into_iter().map(Some).collect())
}

impl Args {
    /// Whether the flags leave this saved row in.
    pub(super) fn includes(&self, saved: &Subject) -> bool {
        fn allows<T: PartialEq>(chosen: &[T], saved: Option<T>) -> bool {
            chosen.is_empty() || saved.is_some_and(|saved| chosen.contains(&saved))
        }
        saved.command.is_none()
            && allows(self.sizes.as_deref().unwrap_or_default(), Some(saved.n))
            && allows(&self.engine, saved.engine.parse().ok())
            && allows(&self.plan, saved.plan)
            && allows(&self.simd, saved.simd.as_ref().and_then(|level| level.parse().ok()))
            && allows(&self.split_rows.concat(), saved.symmetry.as_ref().map(|_| saved.split_rows))
            && allows(&self.symmetry, saved.symmetry.as_ref().and_then(|symmetry| symmetry.parse().ok()))
            && allows(&self.threads.concat(), saved.threads)
    }
}
