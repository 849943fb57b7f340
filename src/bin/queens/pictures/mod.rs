//! The commands that draw, and what they share: the file that a picture goes to, and its scale.

pub(crate) mod draw;
mod gather;
pub(crate) mod show;
mod terminal;

use std::path::PathBuf;

use queens::draw::{DrawError, MAX_FRAMES, MAX_SIDE, Picture, Style};

use crate::arguments::values;
use crate::failure::{Failure, Outcome};
use crate::output::files;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Svg,
    Png,
    Gif,
}

/// A path whose extension names a format.
#[derive(Clone)]
struct Output {
    path: PathBuf,
    format: Format,
}

impl Output {
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Format::Svg,
            Some("png") => Format::Png,
            Some("gif") => Format::Gif,
            _ => return Err("the name chooses the format: end it in .svg or .png, or in .gif for `queens draw`"),
        };
        Ok(Self { path, format })
    }

    fn save_picture(&self, picture: &Picture) -> Outcome {
        let bytes = if self.format == Format::Svg { picture.to_svg().into_bytes() } else { picture.to_png() };
        files::replace(&self.path, &bytes)
    }
}

#[derive(clap::Args, Clone, Copy)]
struct Scale {
    /// The side of a square in the picture [default: to suit the board]
    #[arg(long, value_name = "PIXELS", requires = "output", help_heading = "Layout")]
    #[arg(value_parser = values::whole(1..=MAX_SIDE))]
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
