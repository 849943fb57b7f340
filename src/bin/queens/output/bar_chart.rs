//! A chart of horizontal bars, each with its label on the left and its value on the right.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::chart::{
    Area, CHARACTER_WIDTH, Drawn, FONT, GRID, MARGIN, Titles, anchored, colour, mark, shortened, within,
};

const SLOT_HEIGHT: i32 = 24;
const AXIS_HEIGHT: i32 = 48;
const LONGEST_LABEL: usize = 52;

pub(crate) struct BarChart {
    pub(crate) titles: Titles,
    /// What the length of a bar means.
    pub(crate) axis: String,
    pub(crate) groups: Vec<Group>,
}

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

/// What stands at one height of the chart.
enum Slot<'a> {
    Heading(&'a str),
    Bar(&'a Bar),
}

impl Bar {
    /// The ends of the whisker.
    fn reach(&self) -> [f64; 2] {
        let uncertainty = self.uncertainty.unwrap_or(0.0).clamp(0.0, self.length);
        [self.length - uncertainty, self.length + uncertainty]
    }
}

impl BarChart {
    pub(crate) fn to_svg(&self) -> String {
        let mut slots = Vec::new();
        for group in &self.groups {
            slots.extend(group.heading.as_deref().map(Slot::Heading));
            slots.extend(group.bars.iter().map(Slot::Bar));
        }
        let height = SLOT_HEIGHT * slots.len().max(1) as i32 + AXIS_HEIGHT;
        self.titles.picture(height, &[], |area| self.draw(area, &slots))
    }

    fn draw(&self, area: &Area<'_>, slots: &[Slot<'_>]) -> Drawn {
        let bars = || self.groups.iter().flat_map(|group| &group.bars);
        let width_of = |text: &str| CHARACTER_WIDTH * text.chars().count().min(LONGEST_LABEL) as i32;
        let longest = bars().map(|bar| bar.reach()[1]).reduce(f64::max).unwrap_or(1.0);
        let top = slots.len().max(1) as f64;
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
            .x_desc(&self.axis)
            .label_style(FONT)
            .draw()?;

        for (place, slot) in slots.iter().enumerate() {
            let at = |length: f64| within(area, chart.backend_coord(&(length, top - place as f64 - 0.5)));
            let (left, y) = at(0.0);
            match slot {
                Slot::Heading(heading) => {
                    let bold = TextStyle { font: FONT.into_font().style(FontStyle::Bold), ..anchored(HPos::Left) };
                    area.draw_text(&shortened(heading, 90), &bold, (MARGIN, y + 2))?;
                }
                Slot::Bar(bar) => {
                    let corners = [(left, y - 9), (at(bar.length).0.max(left + 1), y + 9)];
                    area.draw(&Rectangle::new(corners, colour(bar.series).mix(0.8).filled()))?;
                    let [low, high] = bar.reach().map(|length| at(length).0);
                    if bar.uncertainty.is_some() {
                        let whisker = [(low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)];
                        area.draw(&PathElement::new(whisker, BLACK))?;
                    }
                    area.draw_text(&shortened(&bar.label, LONGEST_LABEL), &anchored(HPos::Right), (left - 8, y))?;
                    area.draw_text(&bar.text, &anchored(HPos::Left), (high + 8, y))?;
                }
            }
        }
        Ok(())
    }
}
