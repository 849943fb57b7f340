//! The commands that draw, and what they share.

mod draw;
mod gather;
mod output;
mod show;
mod terminal;

use queens::draw::{DrawError, MAX_FRAMES, MAX_SIDE, Style};

use crate::failure::{Failure, Outcome};
use crate::output::console::Console;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Show(show::Args),
    Draw(draw::Args),
}

impl Command {
    pub(super) fn run(self, console: Console) -> Outcome {
        match self {
            Self::Show(args) => args.run(console),
            Self::Draw(args) => args.run(console),
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
struct Scale {
    /// The side of a square in the picture [default: to suit the board]
    #[arg(long, value_name = "PIXELS", requires = "output")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    square: Option<u32>,
}

impl Scale {
    fn style(self) -> Style {
        self.square.map_or(Style::new(), |pixels| Style::new().square(pixels))
    }
}

impl From<DrawError> for Failure {
    fn from(error: DrawError) -> Self {
        match error {
            DrawError::TooManyPixels { .. } => Self::usage(format_args!("{error}: ask for a smaller --square")),
            DrawError::TooManyFrames => Self::usage(format_args!("{error}: give a --limit of {MAX_FRAMES} or less")),
            _ => Self::usage(error),
        }
    }
}
