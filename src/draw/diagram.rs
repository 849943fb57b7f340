//! Pictures of one board: the diagram and the heat map.

use std::iter::successors;

use super::colour::Colour;
use super::grid::Grid;
use super::page::Page;
use super::scene::{Area, Scene};
use super::{DrawError, Style};
use crate::{Board, Square};

/// Squares shrink to keep a board about this many pixels across.
const LONGEST: u32 = 2400;
/// On smaller squares a count is too small to read.
const COUNTS_FROM: u32 = 16;

pub(super) fn diagram(board: &Board, style: Style) -> Result<Scene, DrawError> {
    let page = Page::new(board.size(), style, LONGEST, false)?;
    let mut scene = page.scene();
    draw_position(&mut scene, page.grid, board);
    Ok(scene)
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

pub(super) fn heat_map(board: &Board, style: Style) -> Result<Scene, DrawError> {
    let page = Page::new(board.size(), style, LONGEST, true)?;
    let mut scene = page.scene();
    let grid = page.grid;
    grid.draw_ground(&mut scene, Colour::PAPER);
    let attackers = board.attack_counts();
    let mut most = 0;
    let squares = (0..board.size()).flat_map(|row| (0..board.size()).map(move |column| Square::new(row, column)));
    for square in squares.filter(|&square| !board.has_queen(square) && !board.is_blocked(square)) {
        let area = grid.square(square);
        let count = attackers.at(square);
        let shade = Colour::heat(count);
        let has_count = grid.side >= COUNTS_FROM;
        scene.fill(area.shrunk(u32::from(has_count)), shade);
        if has_count && count > 0 {
            scene.write(&count.to_string(), area, (grid.side as f32 / 4.0).max(8.0), shade.contrast());
        }
        most = most.max(count);
    }
    grid.draw_blocked(&mut scene, board.blocked());
    draw_queens(&mut scene, grid, board);
    draw_legend(&mut scene, page, most);
    Ok(scene)
}

/// `attackers`, and a swatch for each count up to the highest on the board.
fn draw_legend(scene: &mut Scene, page: Page, most: usize) {
    const WORD_SWATCHES: u32 = 3;
    let strip = page.caption_area();
    let text_height = page.text_height as f32;
    let last = most.min(Colour::HEAT.len() - 1);
    let places = WORD_SWATCHES + last as u32 + 1;
    let pitch = (strip.width / places).min(strip.height + 2);
    let left = strip.left + (strip.width - places * pitch) / 2;
    scene.write("attackers", Area { left, width: WORD_SWATCHES * pitch - 4, ..strip }, text_height, Colour::LABEL);
    for count in 0..=last {
        let swatch = Area { left: left + (WORD_SWATCHES + count as u32) * pitch, width: pitch, ..strip }.shrunk(1);
        let label = if count == last && most > last { format!("{count}+") } else { count.to_string() };
        scene.fill(swatch, Colour::heat(count));
        scene.write(&label, swatch, text_height, Colour::heat(count).contrast());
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
            let pairs: Vec<_> = board.attacking_pairs().collect();
            let nearest = pairs.iter().filter(|pair| {
                !pairs
                    .iter()
                    .any(|other| (other.first, other.line) == (pair.first, pair.line) && other.second < pair.second)
            });
            let mut expected: Vec<_> = nearest.map(|pair| (pair.first, pair.second)).collect();
            let mut drawn: Vec<_> = neighbouring_attacks(&board).collect();
            expected.sort();
            drawn.sort();
            assert_eq!(drawn, expected, "{board:#}");
        }
    }
}
