//! The flags that say how to count, which `count` and `estimate` share.

use std::ffi::OsString;

use queens::{Board, Counter, Engine, Error, Settings, Simd};

use crate::arguments::choices;
use crate::arguments::reading::{Reading, require_valid};
use crate::arguments::values::{self, Numbers};
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::units;

const METHOD: &str = "Method";

/// What to count on.
#[derive(Clone, Copy, clap::Args)]
pub(crate) struct Hardware {
    /// Threads to count on [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads)]
    threads: Option<usize>,

    /// The level of vector instructions
    #[arg(long, value_parser = choices::simd(), default_value_t, help_heading = METHOD)]
    simd: Simd,
}

impl Hardware {
    pub(crate) fn apply<'a>(self, counter: Counter<'a>) -> Counter<'a> {
        self.threads.into_iter().fold(counter.simd(self.simd), Counter::threads)
    }
}

/// What to count, and how.
#[derive(clap::Args)]
pub(crate) struct Counting {
    /// Board sizes: 18, 8-12 or 8,10,12
    #[arg(value_parser = values::sizes, required_unless_present_any = ["from", "size"])]
    sizes: Option<Numbers>,

    /// Count the completions of this board: a file, - for stdin, or the text itself
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    from: Option<OsString>,

    /// The method of counting
    #[arg(long, value_parser = choices::engine(), default_value_t, help_heading = METHOD)]
    engine: Engine,

    /// The version of the engine's plan [default: that of the checkpoint or of the shards beside it, or else the newest]
    #[arg(long, value_name = "V", value_parser = values::plan, help_heading = METHOD)]
    plan: Option<u32>,

    #[command(flatten)]
    hardware: Hardware,

    #[command(flatten)]
    reading: Reading,
}

impl Counting {
    /// A counter for each size, with the command's own settings added by `finish`, and the board if one was given.
    ///
    /// All of them are checked, so that none is refused after others have run.
    pub(crate) fn counters(
        &self,
        console: Console,
        finish: impl Fn(Counter<'static>) -> Counter<'static>,
    ) -> Outcome<(Vec<Counter<'static>>, Option<Board>)> {
        let sizes = self.sizes.as_deref().unwrap_or_default();
        let (counters, board) = match (&self.from, sizes) {
            (None, sizes) if self.reading.size.is_none() => (sizes.iter().map(|&n| Counter::new(n)).collect(), None),
            (text, [] | [_]) => {
                let board = self.reading.board(text.as_deref(), sizes.first().copied(), console)?;
                require_valid(&board)?;
                (vec![Counter::from_board(&board)], text.as_ref().and(Some(board)))
            }
            _ => return Err(Failure::usage("--from and --size count one board, so give one size or none")),
        };
        let counters = counters.into_iter().map(|counter| self.configure(counter, &finish)).collect::<Outcome<_>>()?;
        Ok((counters, board))
    }

    /// Says so where only the board's size has kept `auto` from the join, and where `--plan` does not apply.
    pub(crate) fn explain_engine(&self, settings: Settings, console: Console) {
        let (n, limit) = (settings.n, Engine::Join.max_n());
        if self.engine == Engine::Auto && n > limit {
            console.note(format_args!(
                "n = {n}: the join counts boards up to n = {limit}, so the backtracker takes this one"
            ));
        }
        if let Some(version) = self.plan.filter(|&version| version != settings.plan) {
            let Settings { engine, plan, .. } = settings;
            console.note(format_args!(
                "n = {n}: --plan {version} does not apply, and the {engine} engine counts under its plan {plan}"
            ));
        }
    }

    /// Adds the flags to a counter, and checks them.
    fn configure<'a>(&self, counter: Counter<'a>, finish: impl Fn(Counter<'a>) -> Counter<'a>) -> Outcome<Counter<'a>> {
        let without_plan = self.hardware.apply(counter.engine(self.engine));
        let counter = finish(self.plan.into_iter().fold(without_plan.clone(), Counter::plan));
        let Err(error) = counter.settings() else { return Ok(counter) };
        let Settings { engine, plan, .. } = finish(without_plan).settings().map_err(with_flags)?;
        Err(Failure::usage(format_args!(
            "{error}; leave out --plan to count under plan {plan} of the {engine} engine, or give another --plan or --engine"
        )))
    }
}

/// A refusal of the settings, with the flags that mend it.
fn with_flags(error: Error) -> Failure {
    match error {
        Error::BacktrackerOnly(_) => {
            Failure::usage(format_args!("{error}; leave out --engine, or else --split-rows and --symmetry"))
        }
        Error::VerifiesItself(_) => Failure::usage(format_args!("{error}, with --engine or --verify-with")),
        _ => error.into(),
    }
}

/// The search behind `--unique` and the mod-8 identity shows no progress, so a long one is announced, with `advice`.
pub(crate) fn announce_symmetric_search(counter: &Counter<'_>, advice: &str, console: Console) -> Outcome {
    const LONG_FROM: usize = 24;
    let n = counter.settings()?.n;
    if n >= LONG_FROM {
        let time = units::time(counter.estimate_unique()?.seconds);
        console.note(format_args!(
            "n = {n}: the last step, a search for the symmetric solutions, takes about {time}{advice}"
        ));
    }
    Ok(())
}
