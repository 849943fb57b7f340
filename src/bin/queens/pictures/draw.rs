//! `queens draw`

use std::ffi::OsString;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use queens::Board;
use queens::draw::{Animation, DrawError, MAX_BOARDS, MAX_FRAMES, Style, Until, check_size};

use super::{Format, Output, Scale, gather};
use crate::arguments::reading::{self, Reading, require_valid};
use crate::arguments::values;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::{files, units};

const EXAMPLES: &str = "\
Examples:
  queens draw 8 --unique -o unique.svg            A sheet of the 12 unique solutions
  queens draw 20 --limit 6 -o first.png           The first 6 solutions
  queens draw --from 'b4 d5' -o nauck.svg         The completions of a puzzle
  queens draw 8 -o all.gif                        All 92, one after another
  queens draw 8 --search -o search.gif            The search, up to its first solution
  queens draw 30 --search --limit 500 -o 30.gif   Its first 500 frames";

/// Draw a sheet or an animation of the solutions, or animate the search
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The size of the board
    #[arg(value_parser = reading::size, required_unless_present_any = ["from", "size"])]
    n: Option<usize>,

    /// A .svg or .png file for a sheet, or a .gif file for an animation
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Output::new))]
    output: Output,

    /// Draw the completions of this board: a file, - for stdin, or the board itself
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    from: Option<OsString>,

    /// Draw only the first K solutions, or the first K frames of the search
    #[arg(long, value_name = "K", value_parser = at_least_one)]
    limit: Option<usize>,

    /// Of solutions that are rotations or reflections of each other, draw only the first
    #[arg(long, conflicts_with = "search")]
    unique: bool,

    /// Animate the search as it places and takes back queens, up to its first solution
    #[arg(long, help_heading = "Animation")]
    search: bool,

    /// Follow the search past every solution, to its end
    #[arg(long, requires = "search", help_heading = "Animation")]
    all: bool,

    /// The number of boards across a sheet [default: to make a wide sheet]
    #[arg(long, value_name = "C", value_parser = at_least_one, help_heading = "Layout")]
    columns: Option<usize>,

    /// How long a GIF shows each frame, as in 200ms [default: to suit the animation]
    #[arg(long, value_name = "T", value_parser = delay, help_heading = "Animation")]
    delay: Option<Duration>,

    #[command(flatten)]
    scale: Scale,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        self.check_format()?;
        let start = self.reading.board(self.from.as_deref(), self.n, console)?;
        check_size(start.size())?;
        require_valid(&start)?;
        files::check_writable(&self.output.path)?;

        let style = self.scale.style();
        let solutions = |room| gather::solutions(&start, self.unique, self.limit, room, console);
        let content = if self.search {
            let until = if self.all { Until::End } else { Until::FirstSolution };
            self.save_animation(style.search(&start, until, self.limit)?, console)?
        } else if self.output.format == Format::Gif {
            self.save_animation(style.slides(&solutions(MAX_FRAMES)?)?, console)?
        } else {
            self.save_sheet(&solutions(MAX_BOARDS)?)?
        };
        console.note(format_args!("wrote {content} to {}", self.output.path.display()));
        Ok(())
    }

    fn check_format(&self) -> Outcome {
        let misfit = match self.output.format {
            Format::Gif if self.columns.is_some() => "--columns lays out a sheet: write to a .svg or .png file",
            Format::Svg | Format::Png if self.search => "--search makes an animation: write to a .gif file",
            Format::Svg | Format::Png if self.delay.is_some() => "--delay paces an animation: write to a .gif file",
            _ => return Ok(()),
        };
        Err(Failure::usage(misfit))
    }

    /// Says what it saved.
    fn save_sheet(&self, solutions: &[Board]) -> Outcome<String> {
        let style = self.columns.into_iter().fold(self.scale.style(), Style::columns);
        let sheet = style.sheet(solutions).map_err(|error| match error {
            DrawError::TooManyPixels { .. } => {
                Failure::usage(format_args!("{error}: give a lower --limit, a smaller --square or other --columns"))
            }
            _ => error.into(),
        })?;
        self.output.save_picture(&sheet)?;
        Ok(units::plural(solutions.len(), "solution"))
    }

    /// Says what it saved.
    fn save_animation(&self, animation: Animation, console: Console) -> Outcome<String> {
        let animation = self.delay.into_iter().fold(animation, Animation::delay);
        let frames = units::plural(animation.frames(), "frame");
        let display = ProgressDisplay::new(console, frames.clone());
        let mut gif = Vec::new();
        let on_frame = |done: usize| display.advance(done as f64 / animation.frames() as f64);
        let path = &self.output.path;
        animation.write_gif_with_progress(&mut gif, on_frame).map_err(|error| Failure::writing(path, &error))?;
        files::replace(path, &gif)?;
        Ok(frames)
    }
}

fn at_least_one(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&number| number > 0).ok_or("it is a whole number, from 1")
}

fn delay(text: &str) -> Result<Duration, String> {
    let (least, most) = (Animation::MIN_DELAY, Animation::MAX_DELAY);
    let delay = values::duration(text).ok().filter(|delay| (least..=most).contains(delay));
    delay.ok_or_else(|| format!("a GIF shows a frame for {least:?} to {most:?}, as in 200ms or 1.5s"))
}
