//! Pictures of one board: the diagram and the heat maps.

use std::collections::HashMap;
use std::iter::successors;

use super::colour::Colour;
use super::grid::Grid;
use super::page::Page;
use super::scene::{Area, Scene};
use super::{DrawError, Picture, Style};
use crate::{Board, Square};

/// Squares shrink to keep a board about this many pixels across.
const LONGEST: u32 = 2400;
/// On smaller squares a count is too small to read.
const COUNTS_FROM: u32 = 16;
/// The pixels that each further digit of a count needs.
const DIGIT_WIDTH: u32 = 7;

impl Style {
    /// A diagram of the board, with its files and ranks. Queens that attack each other are red, and joined.
    ///
    /// # Errors
    /// The board or the picture is too large.
    pub fn board(self, board: &Board) -> Result<Picture, DrawError> {
        let page = Page::new(board.size(), self, LONGEST, false)?;
        let mut scene = page.scene();
        draw_position(&mut scene, page.grid, board);
        Ok(Picture::new(scene, "Queens on", board.size()))
    }

    /// A heat map: each square is shaded by the number of queens that attack it.
    ///
    /// # Errors
    /// The board or the picture is too large.
    pub fn attacks(self, board: &Board) -> Result<Picture, DrawError> {
        let page = Page::new(board.size(), self, LONGEST, true)?;
        let attackers = board.attack_counts();
        let shades = open_squares(board).map(|square| {
            let count = attackers.at(square);
            (square, Colour::heat(count), (count > 0).then_some(count as u128))
        });
        let mut scene = heat_map(board, page, shades, (page.grid.side as f32 / 4.0).max(8.0));
        let most = open_squares(board).map(|square| attackers.at(square)).max().unwrap_or(0);
        let last = most.min(Colour::HEAT.len() - 1);
        let label = |count: usize| if count == last && most > last { format!("{count}+") } else { count.to_string() };
        draw_legend(&mut scene, page, "attackers", &(0..=last).map(label).collect::<Vec<_>>());
        Ok(Picture::new(scene, "The attackers of each square of", board.size()))
    }

    /// A heat map: each square in `counts` is shaded by its count, the completions that put a queen on it.
    ///
    /// Other squares are left blank. [`Counter::from_board`](crate::Counter::from_board) finds such counts.
    ///
    /// # Errors
    /// The board or the picture is too large.
    pub fn completions(self, board: &Board, counts: &[(Square, u128)]) -> Result<Picture, DrawError> {
        let counts: HashMap<Square, u128> = counts.iter().copied().collect();
        let most = counts.values().copied().max().unwrap_or(0);
        let needed = COUNTS_FROM + DIGIT_WIDTH * most.checked_ilog10().unwrap_or(0);
        let mut page = Page::new(board.size(), self, LONGEST, true)?;
        // Unless their size was chosen, the squares grow to hold the longest count.
        if self.square.is_none() && page.grid.side < needed {
            page = Page::new(board.size(), self.square(needed), LONGEST, true).unwrap_or(page);
        }
        let side = page.grid.side;
        let shades = open_squares(board).map(|square| {
            let count = counts.get(&square).copied();
            (square, Colour::of_completions(count.unwrap_or(0), most), count.filter(|_| side >= needed))
        });
        let text_height = (side as f32 / 4.0).min(8.0 * side as f32 / needed as f32).max(8.0);
        let mut scene = heat_map(board, page, shades, text_height);
        let swatches = Colour::HEAT.map(|_| String::new());
        match most {
            0 => draw_legend(&mut scene, page, "no completions", &[]),
            _ => draw_legend(&mut scene, page, &format!("completions, 0 to {most}"), &swatches),
        }
        Ok(Picture::new(scene, "The completions through each square of", board.size()))
    }
}

pub(super) fn draw_position(scene: &mut Scene, grid: Grid, board: &Board) {
    grid.draw_chequers(scene);
    grid.draw_blocked(scene, board.blocked());
    for (attacker, target) in neighbouring_attacks(board) {
        grid.draw_attack(scene, attacker, target);
    }
    draw_queens(scene, grid, board);
}

fn draw_queens(scene: &mut Scene, grid: Grid, board: &Board) {
    let attackers = board.attack_counts();
    for queen in board.queens() {
        grid.draw_queen(scene, queen, Colour::of_queen(attackers.at(queen)));
    }
}

/// The attacking pairs with no queen between them. Their lines cover those of all other pairs, and are far fewer.
fn neighbouring_attacks(board: &Board) -> impl Iterator<Item = (Square, Square)> {
    let attackers = board.attack_counts();
    let next_queen = |queen: Square, (down, right): (usize, isize)| {
        let step = |square: &Square| {
            let next = Square::new(square.row + down, square.column.checked_add_signed(right)?);
            (next.row.max(next.column) < board.size()).then_some(next)
        };
        successors(step(&queen), step).find(|&square| board.has_queen(square))
    };
    board.queens().filter(move |&queen| attackers.at(queen) > 0).flat_map(move |queen| {
        [(0, 1), (1, -1), (1, 0), (1, 1)].into_iter().filter_map(move |way| Some((queen, next_queen(queen, way)?)))
    })
}

/// The squares that hold no queen and are not blocked.
fn open_squares(board: &Board) -> impl Iterator<Item = Square> {
    let squares = (0..board.size()).flat_map(|row| (0..board.size()).map(move |column| Square::new(row, column)));
    squares.filter(|&square| !board.has_queen(square) && !board.is_blocked(square))
}

/// The board, with a shade and perhaps a count on each open square.
fn heat_map(
    board: &Board,
    page: Page,
    shades: impl Iterator<Item = (Square, Colour, Option<u128>)>,
    text_height: f32,
) -> Scene {
    let (mut scene, grid) = (page.scene(), page.grid);
    let has_counts = grid.side >= COUNTS_FROM;
    grid.draw_ground(&mut scene, Colour::PAPER);
    for (square, shade, count) in shades {
        scene.fill(grid.square(square).shrunk(u32::from(has_counts)), shade);
        if let Some(count) = count.filter(|_| has_counts) {
            scene.write(&count.to_string(), grid.square(square), text_height, shade.contrast());
        }
    }
    grid.draw_blocked(&mut scene, board.blocked());
    draw_queens(&mut scene, grid, board);
    scene
}

/// `words`, and then a swatch for each label, from the lightest shade.
fn draw_legend(scene: &mut Scene, page: Page, words: &str, labels: &[String]) {
    let strip = page.caption_area();
    let text_height = page.text_height as f32;
    // Three letters are about as wide as a swatch.
    let word_places = words.len() as u32 / 3;
    let places = word_places + labels.len() as u32;
    let pitch = (strip.width / places).min(strip.height + 2);
    let left = strip.left + (strip.width - places * pitch) / 2;
    scene.write(words, Area { left, width: word_places * pitch - 4, ..strip }, text_height, Colour::LABEL);
    for (shade, label) in labels.iter().enumerate() {
        let swatch = Area { left: left + (word_places + shade as u32) * pitch, width: pitch, ..strip }.shrunk(1);
        scene.fill(swatch, Colour::heat(shade));
        scene.write(label, swatch, text_height, Colour::heat(shade).contrast());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_drawn_are_the_attacking_pairs_with_no_queen_between() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let queens: Vec<_> = (0..7).map(|_| Square::new(random.usize(..6), random.usize(..6))).collect();
            let board = Board::from_queens(6, queens).unwrap();
            // A queen's pairs come line by line, the nearest first.
            let mut nearest: Vec<_> = board.attacking_pairs().collect();
            nearest.dedup_by_key(|pair| (pair.first, pair.line));
            let mut expected: Vec<_> = nearest.iter().map(|pair| (pair.first, pair.second)).collect();
            let mut drawn: Vec<_> = neighbouring_attacks(&board).collect();
            expected.sort();
            drawn.sort();
            assert_eq!(drawn, expected, "{board:#}");
        }
    }
}
