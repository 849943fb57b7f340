//! The commands that examine a board.

mod check;
mod moves;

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
