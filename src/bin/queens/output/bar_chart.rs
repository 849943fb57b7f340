//! A chart of horizontal bars, each with its label on the left and its value on the right.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{
    Area, CHARACTER_WIDTH, Drawn, FONT, GRID, MARGIN, Titles, anchored, colour, mark, shortened, within,
};

/// Each heading and each bar has a slot of this height.
const SLOT_HEIGHT: i32 = 24;
const AXIS_HEIGHT: i32 = 48;
const LONGEST_LABEL: usize = 52;

pub(crate) struct Group {
    pub(crate) heading: Option<String>,
    pub(crate) bars: Vec<Bar>,
}

pub(crate) struct Bar {
    pub(crate) label: String,
    /// Bars of one series have one colour.
    pub(crate) series: usize,
    pub(crate) length: f64,
    /// How far a whisker reaches to either side of the bar's end.
    pub(crate) uncertainty: Option<f64>,
    /// The value in words.
    pub(crate) text: String,
}

impl Bar {
    /// The ends of the whisker.
    fn reach(&self) -> [f64; 2] {
        let uncertainty = self.uncertainty.unwrap_or(0.0).clamp(0.0, self.length);
        [self.length - uncertainty, self.length + uncertainty]
    }
}

/// The chart as SVG. `axis` says what the length of a bar means.
pub(crate) fn svg(titles: &Titles, axis: &str, groups: &[Group]) -> String {
    let slots = groups.iter().map(|group| group.heading.iter().len() + group.bars.len()).sum::<usize>().max(1) as i32;
    titles.picture(SLOT_HEIGHT * slots + AXIS_HEIGHT, &[], |area| draw(area, axis, groups, slots.into()))
}

/// The vertical axis counts slots, from zero to `top`.
fn draw(area: &Area<'_>, axis: &str, groups: &[Group], top: f64) -> Drawn {
    let bars = || groups.iter().flat_map(|group| &group.bars);
    let width_of = |text: &str| CHARACTER_WIDTH * text.chars().count().min(LONGEST_LABEL) as i32;
    let longest = bars().map(|bar| bar.reach()[1]).reduce(f64::max).unwrap_or(1.0);
    let mut chart = ChartBuilder::on(area)
        .margin_left(MARGIN + 8 + bars().map(|bar| width_of(&bar.label)).max().unwrap_or(0))
        .margin_right(MARGIN + bars().map(|bar| width_of(&bar.text)).max().unwrap_or(0))
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(0.0..longest, 0.0..top)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .x_labels(7)
        .x_label_formatter(&|&value| mark(value))
        .x_desc(axis)
        .label_style(FONT)
        .draw()?;

    let at = |length: f64, height: f64| within(area, chart.backend_coord(&(length, height)));
    let mut height = top - 0.5;
    for group in groups {
        if let Some(heading) = &group.heading {
            let bold = TextStyle { font: FONT.into_font().style(FontStyle::Bold), ..anchored(HPos::Left) };
            area.draw_text(&shortened(heading, 90), &bold, (MARGIN, at(0.0, height).1 + 2))?;
            height -= 1.0;
        }
        for bar in &group.bars {
            let (left, y) = at(0.0, height);
            let corners = [(left, y - 9), (at(bar.length, height).0.max(left + 1), y + 9)];
            area.draw(&Rectangle::new(corners, colour(bar.series).mix(0.8).filled()))?;
            let [low, high] = bar.reach().map(|length| at(length, height).0);
            if bar.uncertainty.is_some() {
                let whisker = [(low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)];
                area.draw(&PathElement::new(whisker, BLACK))?;
            }
            area.draw_text(&shortened(&bar.label, LONGEST_LABEL), &anchored(HPos::Right), (left - 8, y))?;
            area.draw_text(&bar.text, &anchored(HPos::Left), (high + 8, y))?;
            height -= 1.0;
        }
    }
    Ok(())
}
