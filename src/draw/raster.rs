//! Paints a scene as pixels.

use std::collections::BTreeMap;

use tiny_skia::{ColorU8, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::colour::Colour;
use super::figure::{Figure, Segment};
use super::scene::{Area, Scene, Shape};

pub(super) fn paint(scene: &Scene) -> Pixmap {
    let mut pixmap = Pixmap::new(scene.width, scene.height).expect("a scene has margins, and a limited size");
    let mut outlines = BTreeMap::new();
    for &(shape, colour) in &scene.shapes {
        match shape {
            Shape::Block(area) => fill(&mut pixmap, area, colour),
            Shape::Dashes { area, side } => {
                for left in (area.left..area.left + area.width).step_by(2 * side as usize) {
                    fill(&mut pixmap, Area { left, width: side, ..area }, colour);
                }
            }
            Shape::Line { from, to, width } => {
                if let Some(line) = path([Segment::Move([from.x, from.y]), Segment::Line([to.x, to.y])]) {
                    pixmap.stroke_path(&line, &brush(colour), &pen(width), Transform::identity(), None);
                }
            }
            Shape::Stamp { figure, origin, scale } => {
                if let Some(outline) = outlines.entry(figure).or_insert_with(|| outline(figure)) {
                    let place = Transform::from_row(scale, 0.0, 0.0, scale, origin.x, origin.y);
                    pixmap.fill_path(outline, &brush(colour), FillRule::Winding, place, None);
                }
            }
        }
    }
    pixmap
}

/// Sets the pixels directly: a large heat map has a million blocks, and none needs blending.
fn fill(pixmap: &mut Pixmap, area: Area, Colour([red, green, blue]): Colour) {
    let pixel = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
    let stride = pixmap.width() as usize;
    for row in pixmap.pixels_mut().chunks_exact_mut(stride).skip(area.top as usize).take(area.height as usize) {
        row[area.left as usize..][..area.width as usize].fill(pixel);
    }
}

/// The edge of what a figure covers, whether it is filled or traced.
fn outline(figure: Figure) -> Option<Path> {
    // Traced once, finely enough for the largest letters.
    const MAGNIFICATION: f32 = 8.0;
    let path = path(figure.segments())?;
    match figure.pen() {
        Some(width) => path.stroke(&pen(width), MAGNIFICATION),
        None => Some(path),
    }
}

fn path(segments: impl IntoIterator<Item = Segment>) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for segment in segments {
        match segment {
            Segment::Move([x, y]) => builder.move_to(x, y),
            Segment::Line([x, y]) => builder.line_to(x, y),
            Segment::Quadratic([x1, y1, x, y]) => builder.quad_to(x1, y1, x, y),
            Segment::Cubic([x1, y1, x2, y2, x, y]) => builder.cubic_to(x1, y1, x2, y2, x, y),
            Segment::Close => builder.close(),
        }
    }
    builder.finish()
}

fn brush(Colour([red, green, blue]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn pen(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}
