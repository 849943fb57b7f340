//! The one style of every SVG chart: its frame, text, colours and legend.
//!
//! A chart has a white background of its own, so that it reads the same on a dark page.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::table::one_line;

const WIDTH: i32 = 760;
pub(crate) const MARGIN: i32 = 20;
pub(crate) const FONT: (&str, u32) = ("sans-serif", 16);

/// A generous guess at a character's width in that font. The real font is the reader's.
pub(crate) const CHARACTER_WIDTH: i32 = 7;

const LINE_HEIGHT: i32 = 22;
const LONGEST_LINE: usize = 96;

/// The room for a sample of a line in the legend.
const SAMPLE_WIDTH: i32 = 40;

pub(crate) const GREY: RGBColor = RGBColor(110, 110, 110);
pub(crate) const GRID: RGBColor = RGBColor(228, 228, 228);

/// Okabe and Ito's colours and then some of Paul Tol's, both chosen for readers with colour blindness.
const COLOURS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
    RGBColor(238, 51, 119),
    RGBColor(34, 85, 34),
];

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The text above a chart.
pub(crate) struct Titles {
    pub(crate) title: String,
    /// Smaller lines under the title.
    pub(crate) notes: Vec<String>,
}

/// How a line looks in the legend.
pub(crate) enum Key {
    /// The colour and the marker of the series with this number.
    Series(usize),
    /// A line in this style, which may be thick enough to stand for a band.
    Solid(ShapeStyle),
    Dashed,
}

impl Titles {
    /// A picture with these titles, an area of this height for `draw` to fill, and the legend below that.
    pub(crate) fn picture(
        &self,
        height: i32,
        legend: &[(Key, String)],
        draw: impl FnOnce(&Area<'_>) -> Drawn,
    ) -> String {
        let longest = legend.iter().map(|(_, label)| label.chars().count().min(LONGEST_LINE)).max().unwrap_or(0);
        let columns = ((WIDTH - 2 * MARGIN) / (SAMPLE_WIDTH + CHARACTER_WIDTH * longest as i32)).clamp(1, 4);
        let top = 40 + LINE_HEIGHT * self.notes.len() as i32;
        let bottom = 8 + LINE_HEIGHT * legend.len().div_ceil(columns as usize) as i32;
        let fill = |canvas: Area<'_>| -> Drawn {
            canvas.fill(&WHITE)?;
            canvas.draw_text(&shortened(&self.title, 76), &TextStyle::from((FONT.0, 22)), (MARGIN, 14))?;
            for (line, note) in (0..).zip(&self.notes) {
                let style = anchored(HPos::Left).color(&GREY);
                canvas.draw_text(&shortened(note, 100), &style, (MARGIN, 46 + LINE_HEIGHT * line))?;
            }
            draw(&canvas.margin(top, bottom, 0, 0))?;
            for (place, (key, label)) in (0..).zip(legend) {
                let x = MARGIN + (WIDTH - 2 * MARGIN) / columns * (place % columns);
                let y = top + height + 8 + LINE_HEIGHT * (place / columns);
                let ends = [(x, y), (x + 28, y)];
                match *key {
                    Key::Series(series) => {
                        canvas.draw(&PathElement::new(ends, colour(series).stroke_width(2)))?;
                        draw_marker(&canvas, series, (x + 14, y))?;
                    }
                    Key::Solid(style) => canvas.draw(&PathElement::new(ends, style))?,
                    Key::Dashed => canvas.draw(&DashedPathElement::new(ends, 6, 5, GREY))?,
                }
                canvas.draw_text(&shortened(label, LONGEST_LINE), &anchored(HPos::Left), (x + 34, y))?;
            }
            canvas.present()
        };
        let mut svg = String::new();
        let size = (WIDTH as u32, (top + height + bottom) as u32);
        fill(SVGBackend::with_string(&mut svg, size).into_drawing_area()).expect("drawing into memory succeeds");
        svg
    }
}

/// The colour of the series with this number. No two series share one.
pub(crate) fn colour(series: usize) -> RGBAColor {
    // Steps of the golden ratio round the colour wheel never return to the same hue.
    let further = || HSLColor((series as f64 * 0.618_034).fract(), 0.6, 0.5).to_rgba();
    COLOURS.get(series).map_or_else(further, Color::to_rgba)
}

/// Series differ in the shape of their points too, for print and for colours that look alike.
pub(super) fn draw_marker(area: &Area<'_>, series: usize, (x, y): (i32, i32)) -> Drawn {
    let fill = colour(series).filled();
    let corners = match series % 5 {
        0 => return area.draw(&Circle::new((x, y), 4, fill)),
        1 => vec![(-4, -4), (4, -4), (4, 4), (-4, 4)],
        2 => vec![(0, -6), (5, 4), (-5, 4)],
        3 => vec![(0, -6), (5, 0), (0, 6), (-5, 0)],
        _ => vec![(0, 6), (5, -4), (-5, -4)],
    };
    area.draw(&Polygon::new(corners.into_iter().map(|(right, down)| (x + right, y + down)).collect::<Vec<_>>(), fill))
}

/// A plot gives positions on the whole canvas, and an area takes them from its own corner.
pub(crate) fn within(area: &Area<'_>, (x, y): (i32, i32)) -> (i32, i32) {
    let (left, top) = area.get_base_pixel();
    (x - left, y - top)
}

/// Text that is centred on its height, with the given side at its position.
pub(crate) fn anchored(side: HPos) -> TextStyle<'static> {
    TextStyle::from(FONT).pos(Pos::new(side, VPos::Center))
}

/// A round number on an axis, without the error that adding up its steps has left.
pub(crate) fn mark(value: f64) -> String {
    ((value * 1e6).round() / 1e6).to_string()
}

/// The text on one line, with its middle left out if it has more than `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    if characters.len() <= most {
        return String::from_iter(characters);
    }
    let end = characters.len() - (most - 1) / 2;
    characters[..most / 2].iter().chain(&['…']).chain(&characters[end..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_colour_repeats() {
        let colours: std::collections::HashSet<_> = (0..60).map(|series| colour(series).rgb()).collect();
        assert_eq!(colours.len(), 60);
    }

    #[test]
    fn a_long_label_keeps_both_of_its_ends() {
        assert_eq!(shortened("abcdéfghij", 6), "abc…ij");
        assert_eq!(shortened("a\nb", 6), "a b");
    }
}
