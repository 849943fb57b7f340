//! The layout of a picture of one board: ranks to its left, files below it, and room for a caption below them.

use super::colour::Colour;
use super::grid::Grid;
use super::scene::{Area, Scene};
use super::{DrawError, Style, check_paper, check_size, font};
use crate::Square;

/// The least width of a page with a caption, which a tiny board would otherwise squeeze.
const CAPTION_WIDTH: u64 = 280;

#[derive(Clone, Copy, Debug)]
pub(super) struct Page {
    pub(super) grid: Grid,
    /// The height of a digit in a label. Labels grow with the squares, and everything around the board with them.
    pub(super) text_height: u32,
    width: u32,
    height: u32,
    margin: u32,
}

impl Page {
    /// Unless the style says otherwise, the board is at most about `longest` pixels across.
    pub(super) fn new(size: usize, style: Style, longest: u32, has_caption: bool) -> Result<Self, DrawError> {
        check_size(size)?;
        let rows = size as u32;
        let side = style.square.unwrap_or_else(|| (448 / rows).clamp(24, 56).min(longest / rows).max(3));
        let text_height = (side / 5).max(10);
        let text = u64::from(text_height);
        let margin = text * (8 + 3 * u64::from(rows.ilog10() + 1)) / 4;
        let across = u64::from(side) * u64::from(rows);
        let (least_width, caption) = if has_caption { (CAPTION_WIDTH, 3 * text) } else { (0, 0) };
        let (width, height) = check_paper((across + 2 * margin).max(least_width), across + 5 * text + caption)?;
        let grid = Grid { left: (width - across as u32) / 2, top: 2 * text_height, side, size };
        Ok(Self { grid, text_height, width, height, margin: margin as u32 })
    }

    /// The paper, with the files and ranks on it.
    pub(super) fn scene(self) -> Scene {
        let mut scene = Scene::new(self.width, self.height);
        let grid = self.grid;
        let text = self.text_height;
        let step = self.label_step();
        let labelled = (1..=grid.size).filter(|number| number % step == 0 || (*number == 1 && step > 2));
        for number in labelled {
            let square = grid.square(Square::new(grid.size - number, number - 1));
            let rank = Area { left: grid.left - self.margin + text / 2, width: self.margin - text / 2 - 2, ..square };
            scene.write(&number.to_string(), rank, text as f32, Colour::LABEL);
            let file = Area { top: grid.top + grid.area().height + text, height: text / 2, ..square };
            scene.write(&Square::file_name(number - 1), file.grown(text), text as f32, Colour::LABEL);
        }
        scene
    }

    /// Every line is labelled if there is room, or else every fifth, every tenth and so on.
    fn label_step(self) -> usize {
        let letters = Square::file_name(self.grid.size - 1).len();
        let room = self.text_height as f32 * (font::width(&"n".repeat(letters)) / font::HEIGHT + 0.8);
        let fits = |&step: &usize| step as f32 * self.grid.side as f32 >= room;
        [1, 5, 10, 25].into_iter().find(fits).unwrap_or(50)
    }

    /// The strip for the caption, on a page that has one.
    pub(super) fn caption_area(self) -> Area {
        let text = self.text_height;
        Area { left: text, top: self.height - 3 * text - text / 2, width: self.width - 2 * text, height: 5 * text / 2 }
    }

    #[cfg(feature = "raster")]
    pub(super) fn write_caption(self, scene: &mut Scene, caption: &str) {
        scene.write(caption, self.caption_area(), 1.2 * self.text_height as f32, Colour::INK);
    }
}
