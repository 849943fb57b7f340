//! What all charts share: the canvas, the titles, the text and the colours.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::output::palette::COLOURS;
use crate::output::table::one_line;

pub(super) const WIDTH: u32 = 760;
pub(super) const MARGIN: i32 = 20;
pub(super) const FONT: (&str, u32) = ("sans-serif", 16);

/// A generous guess at a character's width in that font. The real font is the reader's.
pub(super) const CHARACTER_WIDTH: i32 = 7;

pub(super) const GREY: RGBColor = RGBColor(110, 110, 110);
pub(super) const GRID: RGBColor = RGBColor(228, 228, 228);

const TITLES_HEIGHT: u32 = 62;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The colour of the series with this number. No two series share one.
pub(super) fn colour(series: usize) -> RGBAColor {
    // Steps of the golden ratio round the colour wheel never return to the same hue.
    let further = || HSLColor((series as f64 * 0.618_034).fract(), 0.6, 0.5).to_rgba();
    COLOURS.get(series).map_or_else(further, Color::to_rgba)
}

/// Text that is centred on its height, with the given side at its position.
pub(super) fn anchored(side: HPos) -> TextStyle<'static> {
    TextStyle::from(FONT).pos(Pos::new(side, VPos::Center))
}

/// A round number on an axis, without the error that adding up its steps has left.
pub(super) fn mark(value: f64) -> String {
    ((value * 1e6).round() / 1e6).to_string()
}

/// The text on one line, with its middle left out if it has more than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    if characters.len() <= most {
        return String::from_iter(characters);
    }
    let end = characters.len() - (most - 1) / 2;
    characters[..most / 2].iter().chain(&['…']).chain(&characters[end..]).collect()
}

/// A picture with two lines of title, and below them an area of this height for `draw` to fill.
pub(super) fn picture(title: &str, subtitle: &str, height: u32, draw: impl FnOnce(&Area<'_>) -> Drawn) -> String {
    let mut svg = String::new();
    let fill = |canvas: Area<'_>| -> Drawn {
        canvas.fill(&WHITE)?;
        canvas.draw_text(&shortened(title, 76), &TextStyle::from((FONT.0, 22)), (MARGIN, 14))?;
        canvas.draw_text(&shortened(subtitle, 100), &anchored(HPos::Left).color(&GREY), (MARGIN, 46))?;
        draw(&canvas.margin(TITLES_HEIGHT, 0, 0, 0))?;
        canvas.present()
    };
    fill(SVGBackend::with_string(&mut svg, (WIDTH, TITLES_HEIGHT + height)).into_drawing_area())
        .expect("drawing into memory succeeds");
    svg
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
