//! The squares of one board on the paper, and what can be put on them.

use super::colour::Colour;
use super::figure::Figure;
use super::scene::{Area, Point, Scene, Shape};
use crate::Square;

/// On smaller squares a figure is a smudge, so the whole square takes its colour.
const FIGURES_FROM: u32 = 10;
/// Smaller chequers shimmer.
const CHEQUERS_FROM: u32 = 6;

/// Where a board lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub(super) left: u32,
    pub(super) top: u32,
    /// The side of a square, in pixels.
    pub(super) side: u32,
    /// The number of rows.
    pub(super) size: usize,
}

impl Grid {
    pub(super) fn area(self) -> Area {
        Area::square(self.left, self.top, self.side * self.size as u32)
    }

    pub(super) fn square(self, Square { row, column }: Square) -> Area {
        Area::square(self.left + self.side * column as u32, self.top + self.side * row as u32, self.side)
    }

    pub(super) fn has_room_for_figures(self) -> bool {
        self.side >= FIGURES_FROM
    }

    /// The frame, filled with one colour.
    pub(super) fn draw_ground(self, scene: &mut Scene, colour: Colour) {
        scene.fill(self.area().grown(if self.side < 24 { 1 } else { 2 }), Colour::INK);
        scene.fill(self.area(), colour);
    }

    pub(super) fn draw_chequers(self, scene: &mut Scene) {
        self.draw_ground(scene, Colour::LIGHT);
        for row in (0..self.size).filter(|_| self.side >= CHEQUERS_FROM) {
            let is_dark = |&square: &Square| Colour::of_square(square, self.size) == Colour::DARK;
            if let Some(first) = (0..self.size).map(|column| Square { row, column }).find(is_dark) {
                let area = Area { width: self.side * (self.size - first.column) as u32, ..self.square(first) };
                scene.add(Shape::Dashes(area), Colour::DARK);
            }
        }
    }

    pub(super) fn draw_blocked(self, scene: &mut Scene, squares: impl Iterator<Item = Square>) {
        for square in squares {
            scene.fill(self.square(square), Colour::BLOCKED);
            if self.has_room_for_figures() {
                scene.stamp(Figure::Cross, self.square(square), Colour::LIGHT);
            }
        }
    }

    pub(super) fn draw_queen(self, scene: &mut Scene, square: Square, colour: Colour) {
        if self.has_room_for_figures() {
            scene.stamp(Figure::Queen, self.square(square), colour);
        } else {
            scene.fill(self.square(square), colour);
        }
    }

    /// Joins two queens. The line stops short of both, so that it hides neither.
    pub(super) fn draw_attack(self, scene: &mut Scene, attacker: Square, target: Square) {
        const CLEARANCE: f32 = 0.4;
        let (start, end) = (self.square(attacker).centre(), self.square(target).centre());
        let share = CLEARANCE * self.side as f32 / (end.x - start.x).hypot(end.y - start.y);
        let towards = |near: f32, far: f32| near + share * (far - near);
        let from = Point { x: towards(start.x, end.x), y: towards(start.y, end.y) };
        let to = Point { x: towards(end.x, start.x), y: towards(end.y, start.y) };
        scene.add(Shape::Line { from, to, width: (self.side as f32 / 18.0).max(1.0) }, Colour::ALARM);
    }
}
