//! The commands that read and examine a board, and the arguments through which every command reads and prints one.

mod check;
mod moves;
mod printing;
mod reading;
mod source;

pub(crate) use self::printing::{Printing, SolutionWriter};
pub(crate) use self::reading::{Reading, require_valid, size};
use crate::failure::Outcome;
use crate::output::console::Console;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Check(check::Args),
    Moves(moves::Args),
}

impl Command {
    pub(super) fn run(self, console: Console) -> Outcome {
        match self {
            Self::Check(args) => args.run(console),
            Self::Moves(args) => args.run(console),
        }
    }
}
