//! Animations. A frame is drawn only as it is written, so memory does not grow with the pixels of a long one.

use std::io::{self, Write};
use std::time::Duration;

use super::diagram::draw_position;
use super::film::{self, Film};
use super::grid::Grid;
use super::page::Page;
use super::scene::Scene;
use super::search::{Recording, Until};
use super::{DrawError, MAX_FRAMES, Style, largest_size};
use crate::Board;

/// Squares shrink to keep a board about this many pixels across.
const LONGEST: u32 = 960;
const SLIDE_DELAY: Duration = Duration::from_millis(700);
/// The search slows down for a short animation, within these bounds.
const STEP_DELAYS: (Duration, Duration) = (Duration::from_millis(40), Duration::from_millis(600));
const SEARCH_TIME: Duration = Duration::from_secs(40);

/// A moving picture, which loops.
#[derive(Clone, Debug)]
pub struct Animation {
    page: Page,
    content: Content,
    delay: Duration,
}

#[derive(Clone, Debug)]
enum Content {
    Slides(Vec<Board>),
    Search(Recording),
}

impl Style {
    /// The boards one after another, numbered from 1.
    ///
    /// # Errors
    /// There are no boards or too many, or a board or the picture is too large.
    pub fn slides(self, boards: &[Board]) -> Result<Animation, DrawError> {
        if boards.len() > MAX_FRAMES {
            return Err(DrawError::TooManyFrames);
        }
        let page = Page::new(largest_size(boards)? as usize, self, LONGEST, true)?;
        Ok(Animation { page, content: Content::Slides(boards.to_vec()), delay: SLIDE_DELAY })
    }

    /// The plain row-by-row search from a board, cut short after `frames` if that is given.
    ///
    /// The first frame is the board itself. In each of the others, the search places a queen or takes one back.
    ///
    /// ```
    /// use queens::{Board, draw::{Style, Until}};
    ///
    /// let animation = Style::new().search(&Board::new(4)?, Until::FirstSolution, None)?;
    /// assert_eq!(animation.frames(), 13);
    /// let mut gif = Vec::new();
    /// animation.write_gif(&mut gif)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// There would be no frames or too many, or the board or the picture is too large.
    pub fn search(self, start: &Board, until: Until, frames: Option<usize>) -> Result<Animation, DrawError> {
        let page = Page::new(start.size(), self, LONGEST, true)?;
        let recording = Recording::new(start, until, frames)?;
        let delay = (SEARCH_TIME / recording.frames() as u32).clamp(STEP_DELAYS.0, STEP_DELAYS.1);
        Ok(Animation { page, content: Content::Search(recording), delay })
    }
}

impl Animation {
    /// The shortest delay that browsers honour: they play anything shorter as a tenth of a second.
    pub const MIN_DELAY: Duration = Duration::from_millis(20);
    /// The longest delay that GIF can hold.
    pub const MAX_DELAY: Duration = film::TICK.saturating_mul(u16::MAX as u32);

    /// Sets how long a frame is shown. A search lingers on each solution, and on its last frame.
    ///
    /// The delay is rounded to a hundredth of a second, from [`MIN_DELAY`](Self::MIN_DELAY) to
    /// [`MAX_DELAY`](Self::MAX_DELAY).
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: delay.clamp(Self::MIN_DELAY, Self::MAX_DELAY), ..self }
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        match &self.content {
            Content::Slides(boards) => boards.len(),
            Content::Search(recording) => recording.frames(),
        }
    }

    /// Writes a GIF file, in many small pieces: give it a buffered writer.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write_gif(&self, writer: impl Write) -> io::Result<()> {
        self.write_gif_with_progress(writer, |_| {})
    }

    /// As [`Animation::write_gif`], but after each frame it calls `on_frame` with the number written so far.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write_gif_with_progress(&self, writer: impl Write, mut on_frame: impl FnMut(usize)) -> io::Result<()> {
        let paper = self.page.scene();
        let mut film = Film::new(writer, paper.width, paper.height)?;
        for (number, (scene, hold)) in (1..).zip(self.scenes()) {
            film.add(&scene, self.delay.max(hold))?;
            on_frame(number);
        }
        film.finish()
    }

    /// Each frame, and the least time for which it is shown.
    fn scenes(&self) -> Box<dyn Iterator<Item = (Scene, Duration)> + '_> {
        let page = self.page;
        let frames = self.frames();
        match &self.content {
            Content::Slides(boards) => Box::new((1..).zip(boards).map(move |(number, board)| {
                let mut scene = page.scene();
                // A board that is smaller than the others keeps its corner a1, where the labels start.
                let top = page.grid.square(crate::Square::new(page.grid.size - board.size(), 0)).top;
                draw_position(&mut scene, Grid { top, size: board.size(), ..page.grid }, board);
                page.write_caption(&mut scene, &format!("{number} of {frames}"));
                (scene, Duration::ZERO)
            })),
            Content::Search(recording) => Box::new(recording.scenes(page)),
        }
    }
}
