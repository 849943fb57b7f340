//! A picture as a list of shapes. Every picture is described once, and the SVG and raster back ends both render this.

use super::colour::Colour;
use super::figure::{self, Figure};
use super::font;

/// In pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

/// A rectangle of whole pixels, so that its edges are sharp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) left: u32,
    pub(super) top: u32,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl Area {
    pub(super) fn square(left: u32, top: u32, side: u32) -> Self {
        Self { left, top, width: side, height: side }
    }

    pub(super) fn centre(self) -> Point {
        Point { x: self.left as f32 + self.width as f32 / 2.0, y: self.top as f32 + self.height as f32 / 2.0 }
    }

    pub(super) fn grown(self, by: u32) -> Self {
        Self { left: self.left - by, top: self.top - by, width: self.width + 2 * by, height: self.height + 2 * by }
    }

    pub(super) fn shrunk(self, by: u32) -> Self {
        Self { left: self.left + by, top: self.top + by, width: self.width - 2 * by, height: self.height - 2 * by }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// A filled rectangle.
    Block(Area),
    /// Every other square along an area that is one square high, from its first.
    Dashes(Area),
    /// A line with round ends.
    Line { from: Point, to: Point, width: f32 },
    /// A figure, scaled about its own origin and then moved to `origin`.
    Stamp { figure: Figure, origin: Point, scale: f32 },
}

/// Shapes on white paper, from the bottom one to the top one.
#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) shapes: Vec<(Shape, Colour)>,
}

impl Scene {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self { width, height, shapes: vec![(Shape::Block(Area { left: 0, top: 0, width, height }), Colour::PAPER)] }
    }

    pub(super) fn add(&mut self, shape: Shape, colour: Colour) {
        self.shapes.push((shape, colour));
    }

    pub(super) fn fill(&mut self, area: Area, colour: Colour) {
        self.add(Shape::Block(area), colour);
    }

    /// Fits a queen, a cross or a dot into a square.
    pub(super) fn stamp(&mut self, figure: Figure, square: Area, colour: Colour) {
        let origin = Point { x: square.left as f32, y: square.top as f32 };
        self.add(Shape::Stamp { figure, origin, scale: square.width as f32 / figure::BOX }, colour);
    }

    /// Centres a text, whose digits are `height` pixels high, in an area. It shrinks if it is too wide.
    pub(super) fn write(&mut self, text: &str, area: Area, height: f32, colour: Colour) {
        let width = font::width(text);
        let scale = (height / font::HEIGHT).min(area.width as f32 / (width + 2.0 * font::PEN));
        let centre = area.centre();
        let mut origin = Point { x: centre.x - scale * width / 2.0, y: centre.y + scale * font::HEIGHT / 2.0 };
        for letter in text.chars() {
            if letter != ' ' {
                self.add(Shape::Stamp { figure: Figure::Glyph(letter), origin, scale }, colour);
            }
            origin.x += scale * font::glyph(letter).advance;
        }
    }
}
