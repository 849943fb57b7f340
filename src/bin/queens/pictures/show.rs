//! `queens show`

use std::ffi::OsString;

use clap::builder::{PathBufValueParser, TypedValueParser};
use queens::Board;
use queens::draw::check_size;

use super::terminal::Terminal;
use super::{Format, Output, Scale};
use crate::arguments::reading::Reading;
use crate::failure::{Failure, Outcome};
use crate::output::console::{Console, stdout_takes_colour, with_coloured_stdout, with_stdout};

const EXAMPLES: &str = "\
Examples:
  queens show '1 3 0 2'                    Draw a board in the terminal
  queens show 'b4 d5' --attacks            Shade each square by its attackers
  queens show puzzle.txt -o puzzle.svg     Make a diagram
  queens solve 30 | queens show - -o 30.png";

/// Draw a board in the terminal, or as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, or the board itself [default: the empty board of --size]
    #[arg(allow_hyphen_values = true)]
    board: Option<OsString>,

    /// Shade each square by the number of queens that attack it
    #[arg(long)]
    attacks: bool,

    /// Write the picture to a .svg or .png file
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Output::new))]
    output: Option<Output>,

    #[command(flatten)]
    scale: Scale,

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
        let board = self.reading.board(self.board.as_deref(), None, console)?;
        check_size(board.size())?;
        match self.output {
            Some(output) => {
                output.check()?;
                let style = self.scale.style();
                output.save_picture(&if self.attacks { style.attacks(&board) } else { style.board(&board) }?)?;
            }
            None if stdout_takes_colour() => {
                with_coloured_stdout(|out| Terminal::new(&board, self.attacks).coloured(out))?
            }
            None => with_stdout(|out| Terminal::new(&board, self.attacks).plain(out))?,
        }
        warn_of_attacks(&board, console);
        Ok(())
    }
}

fn warn_of_attacks(board: &Board, console: Console) {
    let mut pairs = board.attacking_pairs();
    if let Some(first) = pairs.next() {
        let others = if pairs.next().is_some() { "; `queens check` lists the other pairs" } else { "" };
        console.warn(format_args!("{}{others}", first.describe(board.size())));
    }
}
