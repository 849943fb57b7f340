//! Writes a scene as SVG. Each figure is defined once and then referred to, which keeps a sheet small.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::Picture;
use super::colour::Colour;
use super::figure::{Figure, Segment};
use super::scene::{Area, Scene, Shape};

/// A whole document. The title is the library's own words, which need no escaping.
pub(super) struct Svg<'a>(pub(super) &'a Picture);

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Picture { scene: Scene { width, height, shapes }, title } = self.0;
        // Plain `href` is enough for browsers, but not for older typesetting tools.
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
        writeln!(out, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#)?;
        writeln!(out, "<title>{title}</title>\n<defs>")?;
        let figures = shapes.iter().filter_map(|(shape, _)| match shape {
            Shape::Stamp { figure, .. } => Some(*figure),
            _ => None,
        });
        figures.collect::<BTreeSet<_>>().into_iter().try_for_each(|figure| define(out, figure))?;
        writeln!(out, "</defs>")?;
        shapes.iter().try_for_each(|&(shape, colour)| element(out, shape, colour))?;
        writeln!(out, "</svg>")
    }
}

fn define(out: &mut Formatter<'_>, figure: Figure) -> fmt::Result {
    write!(out, r#"<path id="{}" d=""#, id(figure))?;
    for segment in figure.segments() {
        let (command, numbers): (char, &[f32]) = match &segment {
            Segment::Move(numbers) => ('M', numbers),
            Segment::Line(numbers) => ('L', numbers),
            Segment::Quadratic(numbers) => ('Q', numbers),
            Segment::Cubic(numbers) => ('C', numbers),
            Segment::Close => ('Z', &[]),
        };
        let numbers: Vec<_> = numbers.iter().map(|&number| rounded(number).to_string()).collect();
        write!(out, "{command}{}", numbers.join(" "))?;
    }
    match figure.pen() {
        Some(pen) => writeln!(out, r#"" fill="none" stroke-width="{pen}" {ROUND}/>"#),
        None => writeln!(out, r#""/>"#),
    }
}

const ROUND: &str = r#"stroke-linecap="round" stroke-linejoin="round""#;
/// Without it, a scaled picture shows seams between its squares.
const CRISP: &str = r#"shape-rendering="crispEdges""#;

fn element(out: &mut Formatter<'_>, shape: Shape, colour: Colour) -> fmt::Result {
    match shape {
        Shape::Block(Area { left, top, width, height }) => {
            writeln!(out, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{colour}" {CRISP}/>"#)
        }
        Shape::Dashes(area @ Area { height: side, .. }) => {
            write!(out, r#"<path d="M{} {}h{}" stroke="{colour}" "#, area.left, area.centre().y, area.width)?;
            writeln!(out, r#"stroke-width="{side}" stroke-dasharray="{side}" {CRISP}/>"#)
        }
        Shape::Line { from, to, width } => {
            let [x1, y1, x2, y2, width] = [from.x, from.y, to.x, to.y, width].map(rounded);
            writeln!(out, r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-width="{width}" {ROUND}/>"#)
        }
        Shape::Stamp { figure, origin, scale } => {
            let paint = if figure.pen().is_some() { "stroke" } else { "fill" };
            let [x, y] = [origin.x, origin.y].map(rounded);
            write!(out, r##"<use xlink:href="#{}" {paint}="{colour}" "##, id(figure))?;
            writeln!(out, r#"transform="translate({x} {y}) scale({scale:.3})"/>"#)
        }
    }
}

fn id(figure: Figure) -> String {
    match figure {
        Figure::Queen => "queen".to_owned(),
        Figure::Cross => "cross".to_owned(),
        Figure::Dot => "dot".to_owned(),
        Figure::Glyph(letter) => format!("glyph-{:x}", u32::from(letter)),
    }
}

fn rounded(number: f32) -> f64 {
    (f64::from(number) * 100.0).round() / 100.0
}
