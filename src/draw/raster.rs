//! Paints a scene as pixels.

use std::collections::{BTreeMap, HashMap};

use tiny_skia::{
    BYTES_PER_PIXEL, ColorU8, FillRule, IntRect, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use super::colour::Colour;
use super::figure::{Figure, Segment};
use super::scene::{Area, Point, Scene, Shape};

pub(super) fn paint(scene: &Scene) -> Pixmap {
    let mut pixmap = blank(scene.width, scene.height);
    Painter::default().paint(scene, &mut pixmap);
    pixmap
}

pub(super) fn blank(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width, height).expect("a scene has margins, and a limited size")
}

/// Paints scenes, and keeps what it can use again for the next.
#[derive(Default)]
pub(super) struct Painter {
    outlines: BTreeMap<Figure, Option<Path>>,
    /// For each stamp in each place, what it has done there. `None` until the second scene, which shows that there are several.
    imprints: Option<HashMap<Stamping, Vec<Imprint>>>,
    imprint_bytes: usize,
}

/// A figure, the bits of its origin and its scale, and its colour.
type Stamping = (Figure, [u32; 3], [u8; 3]);

/// The pixels around a stamp, before it was made and after. On the same pixels, copying them does the same.
struct Imprint {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Painter {
    const MOST_IMPRINT_BYTES: usize = 32 << 20;
    const MOST_IMPRINTS_IN_A_PLACE: usize = 32;

    /// The pixmap has the scene's size.
    pub(super) fn paint(&mut self, scene: &Scene, pixmap: &mut Pixmap) {
        for &(shape, colour) in &scene.shapes {
            match shape {
                Shape::Block(area) => fill(pixmap, area, colour),
                Shape::Dashes(area @ Area { height: side, .. }) => {
                    for left in (area.left..area.left + area.width).step_by(2 * side as usize) {
                        fill(pixmap, Area { left, width: side, ..area }, colour);
                    }
                }
                Shape::Line { from, to, width } => {
                    if let Some(line) = path([Segment::Move([from.x, from.y]), Segment::Line([to.x, to.y])]) {
                        pixmap.stroke_path(&line, &brush(colour), &pen(width), Transform::identity(), None);
                    }
                }
                Shape::Stamp { figure, origin, scale } => self.stamp(pixmap, figure, origin, scale, colour),
            }
        }
        self.imprints.get_or_insert_default();
    }

    fn stamp(&mut self, pixmap: &mut Pixmap, figure: Figure, origin: Point, scale: f32, colour: Colour) {
        let Some(outline) = self.outlines.entry(figure).or_insert_with(|| outline(figure)) else { return };
        let place = Transform::from_row(scale, 0.0, 0.0, scale, origin.x, origin.y);
        let fill = |pixmap: &mut Pixmap| pixmap.fill_path(outline, &brush(colour), FillRule::Winding, place, None);
        let bounds = outline.bounds().transform(place).and_then(|bounds| bounds.outset(1.0, 1.0)?.round_out());
        let bounds =
            bounds.and_then(|bounds| bounds.intersect(&IntRect::from_xywh(0, 0, pixmap.width(), pixmap.height())?));
        let Some((imprints, bounds)) = self.imprints.as_mut().zip(bounds) else { return fill(pixmap) };

        let (stride, width) = (BYTES_PER_PIXEL * pixmap.width() as usize, BYTES_PER_PIXEL * bounds.width() as usize);
        let row_start = |row: i32| row as usize * stride + BYTES_PER_PIXEL * bounds.left() as usize;
        let rows = || (bounds.top()..bounds.bottom()).map(|row| row_start(row)..row_start(row) + width);
        let stamping = (figure, [origin.x, origin.y, scale].map(f32::to_bits), colour.0);
        let known = imprints.get(&stamping).map_or(&[][..], Vec::as_slice);
        let fits = |imprint: &&Imprint| rows().map(|row| &pixmap.data()[row]).eq(imprint.before.chunks(width));
        if let Some(Imprint { after, .. }) = known.iter().find(fits) {
            return rows()
                .zip(after.chunks(width))
                .for_each(|(row, after)| pixmap.data_mut()[row].copy_from_slice(after));
        }
        if known.len() == Self::MOST_IMPRINTS_IN_A_PLACE || self.imprint_bytes > Self::MOST_IMPRINT_BYTES {
            return fill(pixmap);
        }
        let copy = |pixmap: &Pixmap| rows().map(|row| &pixmap.data()[row]).collect::<Vec<_>>().concat();
        let before = copy(pixmap);
        fill(pixmap);
        self.imprint_bytes += 2 * before.len();
        imprints.entry(stamping).or_default().push(Imprint { before, after: copy(pixmap) });
    }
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
