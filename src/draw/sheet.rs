//! Many boards on one page, numbered in reading order.

use super::colour::Colour;
use super::diagram::draw_position;
use super::grid::Grid;
use super::scene::{Area, Scene};
use super::{DrawError, MAX_BOARDS, MAX_SIDE, Picture, Style, check_paper, largest_size};
use crate::Board;

const GAP: u32 = 16;
const NUMBER_ROOM: u32 = 24;
const NUMBER_HEIGHT: f32 = 10.0;

impl Style {
    /// The boards side by side, numbered from 1.
    ///
    /// # Errors
    /// There are no boards or too many, or a board or the picture is too large.
    pub fn sheet(self, boards: &[Board]) -> Result<Picture, DrawError> {
        if boards.len() > MAX_BOARDS {
            return Err(DrawError::TooManyBoards);
        }
        let (size, count) = (largest_size(boards)?, boards.len() as u32);
        let columns = self.columns.map_or_else(|| columns_for(count), |columns| columns.clamp(1, boards.len()) as u32);
        let rows = count.div_ceil(columns);
        let room = ((MAX_SIDE - GAP) / columns.max(rows)).saturating_sub(GAP + NUMBER_ROOM);
        let side = self.square.unwrap_or_else(|| (176 / size).clamp(18, 36).min(room / size).max(2));

        let pitch = u64::from(side) * u64::from(size) + u64::from(GAP);
        let length = |places: u32, pitch: u64| u64::from(GAP) + u64::from(places) * pitch;
        let row_pitch = pitch + u64::from(NUMBER_ROOM - GAP / 4);
        let (width, height) = check_paper(length(columns, pitch), length(rows, row_pitch))?;

        let mut scene = Scene::new(width, height);
        for (place, board) in (0..).zip(boards) {
            let (left, top) = (GAP + place % columns * pitch as u32, GAP + place / columns * row_pitch as u32);
            let grid = Grid { left, top, side, size: board.size() };
            draw_position(&mut scene, grid, board);
            let below = Area { top: top + grid.area().height, height: NUMBER_ROOM, ..grid.area() };
            scene.write(&(place + 1).to_string(), below, NUMBER_HEIGHT, Colour::LABEL);
        }
        Ok(Picture::new(scene, "Positions of", size as usize))
    }
}

/// Of the layouts that are 1½ to 3 times as wide as high, the one with the fewest empty places.
fn columns_for(count: u32) -> u32 {
    let columns_at = |aspect: f64| ((aspect * f64::from(count)).sqrt().ceil() as u32).min(count);
    (columns_at(1.5)..=columns_at(3.0)).min_by_key(|&columns| count.next_multiple_of(columns)).unwrap_or(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_is_wide_and_its_last_row_is_full_where_it_can_be() {
        assert_eq!([1, 2, 4, 10, 12, 40, 92].map(columns_for), [1, 2, 4, 5, 6, 8, 12]);
    }
}
