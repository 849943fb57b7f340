//! `queens solve`

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use queens::Board;
use queens::solve::{SolveError, Solver, Staircases, Stats};

use super::Start;
use crate::arguments::printing::Printing;
use crate::arguments::values;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::interrupt::meanwhile;
use crate::output::console::{Console, print, with_stdout};
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens solve 8
  queens solve 1000000 --random --seed 7 > million.txt
  queens solve 8 --format json
  queens solve 17 --first --stats
  queens solve --from 'b4 d5' --print-as squares
  queens solve --from puzzle.param --timeout 1m

Exit codes:
  0 solved, 1 proved to have no solution, 2 bad usage or input, 3 out of memory, 4 out of time";

/// The largest grid that fits in 80 columns.
const MAX_TERMINAL_GRID: usize = 40;

const REMIND_EVERY: Duration = Duration::from_secs(30);

/// Find one solution, or one completion of a board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Find the lexicographically first; slow beyond about 30 free rows
    #[arg(long, help_heading = "Which solution")]
    first: bool,

    /// Report the placements and backtracks of the plain row-by-row search; implies --first
    #[arg(long, help_heading = "Which solution")]
    stats: bool,

    /// Find a random one, by local search, which finds some solutions more often than others
    #[arg(long, conflicts_with_all = ["first", "stats"], help_heading = "Which solution")]
    random: bool,

    /// Make the random choice repeatable; implies --random
    #[arg(long, value_name = "S", value_parser = values::whole(0..=u64::MAX), help_heading = "Which solution")]
    #[arg(conflicts_with_all = ["first", "stats"])]
    seed: Option<u64>,

    /// Give up after this time, as in 500ms, 30s or 10m
    #[arg(long, value_name = "T", value_parser = values::duration, allow_hyphen_values = true)]
    timeout: Option<Duration>,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    start: Start,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let start = self.start.board(console)?;
        // A notation that cannot hold the answer is refused before the search.
        self.printing.check(start.size())?;
        // An answer that needs no search, and is too large to be shown as a grid too, is never held in memory.
        let is_searched = !start.is_empty() || self.first || self.stats || self.random || self.seed.is_some();
        let is_streamed = !is_searched && start.size() > MAX_TERMINAL_GRID;
        if is_streamed && let Some(columns) = Staircases::new(start.size()).map_err(|error| self.failure(error))? {
            return with_stdout(|stdout| self.printing.write(stdout, columns));
        }

        let solver = self.solver(&start, console);
        let started = Instant::now();
        // The end of the search cannot be foreseen, so there is no bar.
        let remind = || console.note(format!("still searching after {}", units::time(started.elapsed().as_secs_f64())));
        let search = || match self.stats {
            true => solver.first_with_stats().map(|(solution, stats)| (solution, Some(stats))),
            false => solver.run().map(|solution| (solution, None)),
        };
        let (solution, stats) = meanwhile(REMIND_EVERY, remind, search).map_err(|error| self.failure(error))?;
        let printed = solution.as_ref().map_or(Ok(()), |solution| self.print(solution));
        if let Some(Stats { placements, backtracks, .. }) = stats {
            let placements = units::plural(placements, "placement");
            console.note(format_args!("{placements}, {}", units::plural(backtracks, "backtrack")));
        }
        if solution.is_none() {
            console.note(match start.is_empty() {
                true => format!("no solution: the {0} × {0} board has none", start.size()),
                false => "no solution: this board cannot be completed".to_owned(),
            });
        }
        with_verdict(printed, solution.map(drop).ok_or_else(Failure::no))
    }

    fn solver<'a>(&self, start: &'a Board, console: Console) -> Solver<'a> {
        let solver = Solver::new(start).timeout(self.timeout.unwrap_or(Duration::MAX));
        match self.seed {
            Some(seed) => solver.random(seed),
            None if self.random => {
                let seed = fastrand::u32(..);
                console.note(format_args!("--seed {seed} repeats this run"));
                solver.random(seed.into())
            }
            None if self.first => solver.first(),
            None => solver,
        }
    }

    fn print(&self, solution: &Board) -> Outcome {
        let columns: Vec<u32> = solution.queens().map(|queen| queen.column as u32).collect();
        with_stdout(|stdout| self.printing.write(stdout, columns.iter().map(|&column| column as usize)))?;
        let fits = (1..=MAX_TERMINAL_GRID).contains(&solution.size());
        if fits && self.printing.is_default() && io::stdout().is_terminal() {
            print(format_args!("\n{solution:#}"))?;
        }
        Ok(())
    }

    fn failure(&self, error: SolveError) -> Failure {
        match error {
            SolveError::TimedOut => {
                let time = units::time(self.timeout.unwrap_or_default().as_secs_f64());
                let faster = if self.first || self.stats { ", or accept any solution, not the first" } else { "" };
                Failure::cannot_tell(format_args!(
                    "timed out after {time} with the answer unknown: raise --timeout{faster}"
                ))
            }
            SolveError::Cancelled => Failure::interrupted(),
            SolveError::OutOfMemory { .. } => Failure::system(format_args!("{error}: free some, or raise the limit")),
            _ => Failure::wrong(format_args!("{error}; `queens stress` tests the CPU")),
        }
    }
}
