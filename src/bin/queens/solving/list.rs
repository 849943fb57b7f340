//! `queens list`

use std::io::{self, Write};
use std::time::{Duration, Instant};

use queens::solve::{Halt, Solutions};

use super::Start;
use crate::arguments::printing::{Printing, SolutionWriter};
use crate::arguments::values;
use crate::failure::Outcome;
use crate::output::console::{Console, with_stdout};

const EXAMPLES: &str = "\
Examples:
  queens list 8
  queens list 8 --unique --print-as grid
  queens list 20 --limit 5 --format json
  queens list --from 'b4 d5' --print-as squares";

/// A line waits in the buffer for about this long at most, so that a slow list is seen to grow.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

/// The clock costs as much as a quick solution, so it is read only after this many turns of the search.
const TURNS_PER_LOOK: u64 = 16;

/// List every solution, or every completion of a board, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Stop after this many
    #[arg(long, value_name = "K", value_parser = values::limit)]
    limit: Option<usize>,

    /// Of those that are rotations or reflections of each other, list only the first
    #[arg(long)]
    unique: bool,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    start: Start,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let board = self.start.board(console)?;
        let writer = self.printing.solutions(board.size())?;
        let solutions = Solutions::new(&board).unique(self.unique);
        with_stdout(|stdout| stream(solutions, self.limit, writer, stdout))
    }
}

fn stream(
    mut solutions: Solutions,
    limit: Option<usize>,
    writer: SolutionWriter,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut listed = 0;
    let mut turns = 0;
    let mut flushed = Instant::now();
    while Some(listed) != limit {
        match solutions.advance() {
            Halt::Solved => {
                if listed > 0 {
                    out.write_all(writer.separator())?;
                }
                writer.write(out, solutions.columns().iter().map(|&column| column as usize))?;
                listed += 1;
            }
            Halt::Exhausted => break,
            _ => {}
        }
        turns += 1;
        if turns % TURNS_PER_LOOK == 0 && flushed.elapsed() >= FLUSH_EVERY {
            out.flush()?;
            flushed = Instant::now();
        }
    }
    Ok(())
}
