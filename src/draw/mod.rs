//! Pictures of boards: diagrams, heat maps and sheets as SVG or PNG, and animations as GIF.
//!
//! ```
//! use queens::{Board, draw::Style};
//!
//! let board = Board::from_columns([1, 3, 0, 2])?;
//! let svg = Style::new().square(40).board(&board)?.to_svg();
//! assert!(svg.starts_with("<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! PNG and GIF need the `raster` feature. Queens, digits and letters are outlines, so no picture needs a font.

#[cfg(feature = "raster")]
mod animation;
mod colour;
mod diagram;
mod figure;
#[cfg(feature = "raster")]
mod film;
mod font;
mod grid;
#[cfg(feature = "raster")]
mod lzw;
mod page;
#[cfg(feature = "raster")]
mod raster;
mod scene;
#[cfg(feature = "raster")]
mod search;
mod sheet;
mod svg;

#[cfg(feature = "raster")]
pub use self::animation::Animation;
pub use self::colour::Colour;
use self::scene::Scene;
#[cfg(feature = "raster")]
pub use self::search::Until;
use crate::Board;

/// The most rows of a board that is drawn.
pub const MAX_SIZE: usize = 1000;
/// The most pixels along a side of a picture.
pub const MAX_SIDE: u32 = 6000;
/// The most boards on a sheet.
pub const MAX_BOARDS: usize = 1000;
/// The most frames of an animation.
pub const MAX_FRAMES: usize = 20_000;

/// Why a picture could not be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The board has no rows, or more than [`MAX_SIZE`].
    #[error("cannot draw n = {0}: a picture shows from 1 to {MAX_SIZE} rows")]
    Size(usize),
    /// A side of the picture would be longer than [`MAX_SIDE`].
    #[error("the picture would be {width} × {height} pixels, and a side has at most {MAX_SIDE}")]
    #[non_exhaustive]
    TooManyPixels {
        /// The width that it would have.
        width: u64,
        /// The height that it would have.
        height: u64,
    },
    /// A sheet or an animation was given nothing to show.
    #[error("there are no boards to draw")]
    NoBoards,
    /// A sheet would hold more than [`MAX_BOARDS`].
    #[error("the sheet would hold more than {MAX_BOARDS} boards")]
    TooManyBoards,
    /// An animation would have more than [`MAX_FRAMES`].
    #[error("the animation would have more than {MAX_FRAMES} frames")]
    TooManyFrames,
}

/// Draws pictures. Whatever is not set is chosen to suit the board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    square: Option<u32>,
    columns: Option<usize>,
}

impl Style {
    /// The style that chooses everything itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the side of a square, in pixels. Zero is taken as one.
    #[must_use]
    pub fn square(self, pixels: u32) -> Self {
        Self { square: Some(pixels.max(1)), ..self }
    }

    /// Sets the number of boards across a sheet. Zero is taken as one.
    #[must_use]
    pub fn columns(self, boards: usize) -> Self {
        Self { columns: Some(boards.max(1)), ..self }
    }
}

/// A still picture.
#[derive(Clone, Debug)]
pub struct Picture {
    scene: Scene,
    title: String,
}

impl Picture {
    fn new(scene: Scene, subject: &str, size: usize) -> Self {
        Self { scene, title: format!("{subject} the {size} × {size} board") }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.scene.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.scene.height
    }

    /// The text of an SVG file.
    pub fn to_svg(&self) -> String {
        svg::Svg(self).to_string()
    }

    /// The bytes of a PNG file.
    #[cfg(feature = "raster")]
    pub fn to_png(&self) -> Vec<u8> {
        raster::paint(&self.scene).encode_png().expect("PNG holds any pixmap, and memory takes any write")
    }
}

/// Checks that a board of this size can be drawn. Call it before a long search for the boards to draw.
///
/// # Errors
/// It has no rows, or more than [`MAX_SIZE`].
pub fn check_size(size: usize) -> Result<(), DrawError> {
    if (1..=MAX_SIZE).contains(&size) { Ok(()) } else { Err(DrawError::Size(size)) }
}

fn largest_size(boards: &[Board]) -> Result<u32, DrawError> {
    boards.iter().try_for_each(|board| check_size(board.size()))?;
    boards.iter().map(|board| board.size() as u32).max().ok_or(DrawError::NoBoards)
}

fn check_paper(width: u64, height: u64) -> Result<(u32, u32), DrawError> {
    let fits = width.max(height) <= u64::from(MAX_SIDE);
    if fits { Ok((width as u32, height as u32)) } else { Err(DrawError::TooManyPixels { width, height }) }
}
