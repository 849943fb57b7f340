//! `queens show`

use std::ffi::OsString;

use clap::builder::{PathBufValueParser, TypedValueParser};
use queens::Board;
use queens::draw::check_size;

use super::terminal::{Shading, Terminal};
use super::{Format, Output, Scale};
use crate::arguments::reading::{Reading, require_valid};
use crate::arguments::values;
use crate::boards::move_counts::MoveCounts;
use crate::failure::{Failure, Outcome};
use crate::output::console::{Console, buffered, with_stdout};
use crate::output::files;

const EXAMPLES: &str = "\
Examples:
  queens show '1 3 0 2'                    Draw a board in the terminal
  queens show 'b4 d5' --attacks            Shade each square by its attackers
  queens show 8 --completions              Shade it by the solutions with a queen there
  queens show puzzle.txt -o puzzle.svg     Make a diagram
  queens solve 30 | queens show - -o 30.png";

/// Draw a board in the terminal, or as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, the board itself, or the size of an empty one [default: the empty board of --size]
    #[arg(allow_hyphen_values = true)]
    board: Option<OsString>,

    /// Shade each square by the number of queens that attack it
    #[arg(long)]
    attacks: bool,

    /// Shade each square by the number of completions that put a queen on it, up to n = 32
    #[arg(long, conflicts_with = "attacks")]
    completions: bool,

    /// Write the picture to a .svg or .png file
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Output::new))]
    output: Option<Output>,

    #[command(flatten)]
    scale: Scale,

    /// Threads to count the completions on [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads, requires = "completions")]
    threads: Option<usize>,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        if self.output.as_ref().is_some_and(|output| output.format == Format::Gif) {
            return Err(Failure::usage(
                "show makes a still picture: write to .svg or .png, or animate with `queens draw`",
            ));
        }
        let board = self.reading.board_or_size(self.board.as_deref(), console)?;
        check_size(board.size())?;
        let style = self.scale.style();
        if let Some(output) = &self.output {
            files::check_writable(&output.path)?;
            if self.completions {
                // A picture that would be too large is refused before the counting.
                style.completions(&board, &[])?;
            }
        }
        let shading = self.shading(&board, console)?;
        // This follows the conventions of terminals, `NO_COLOR` and `CLICOLOR_FORCE`.
        let takes_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        let terminal = || Terminal::new(&board, &shading);
        match &self.output {
            Some(output) => output.save_picture(&match &shading {
                Shading::None => style.board(&board),
                Shading::Attackers => style.attacks(&board),
                Shading::Completions(counts) => style.completions(&board, counts),
            }?)?,
            None if takes_colour => buffered(anstream::stdout().lock(), |out| terminal().coloured(out))?,
            None => with_stdout(|out| terminal().plain(out))?,
        }
        warn_of_attacks(&board, console);
        Ok(())
    }

    fn shading(&self, board: &Board, console: Console) -> Outcome<Shading> {
        if !self.completions {
            return Ok(if self.attacks { Shading::Attackers } else { Shading::None });
        }
        require_valid(board)?;
        let mut counts = Vec::new();
        MoveCounts::new(board, usize::MAX)?.run(self.threads, console, |square, count| {
            counts.push((square, count));
            Ok(())
        })?;
        Ok(Shading::Completions(counts))
    }
}

fn warn_of_attacks(board: &Board, console: Console) {
    let mut pairs = board.attacking_pairs();
    if let Some(first) = pairs.next() {
        let others = if pairs.next().is_some() { "; `queens check` lists the other pairs" } else { "" };
        console.warn(format_args!("{}{others}", first.describe(board.size())));
    }
}
