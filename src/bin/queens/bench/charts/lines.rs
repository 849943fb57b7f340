//! A chart of lines over whole numbers, with a legend below it.

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{self, Area, CHARACTER_WIDTH, Drawn, FONT, GREY, GRID, MARGIN, WIDTH, anchored, shortened};
use crate::output::units;

const PLOT_HEIGHT: u32 = 400;
const LEGEND_ROW_HEIGHT: i32 = 22;

/// The room for a sample of a line in the legend.
const SAMPLE_WIDTH: i32 = 40;
const LONGEST_LABEL: usize = 96;

/// Marks on the horizontal axis are at least this share of its length apart, so that their numbers do not touch.
const LEAST_MARK_GAP: f64 = 0.04;

pub(crate) struct LineChart {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) x_title: String,
    pub(crate) y_title: String,
    pub(crate) scale: Scale,
    /// Together they must have points at two or more values of x.
    pub(crate) lines: Vec<Line>,
}

/// The kind of the vertical axis.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// Seconds, on a logarithmic axis.
    Time,
    /// A factor, from zero up, with a dashed line where it would be if it grew in proportion to x.
    SpeedUp,
}

pub(crate) struct Line {
    pub(crate) label: String,
    /// In order of x.
    pub(crate) points: Vec<(i32, f64)>,
}

impl LineChart {
    pub(crate) fn to_svg(&self) -> String {
        let legend_rows =
            (self.lines.len() as u32 + u32::from(self.ideal().is_some())).div_ceil(self.legend_columns() as u32);
        let height = PLOT_HEIGHT + LEGEND_ROW_HEIGHT as u32 * legend_rows + 12;
        let heights = || self.points().chain(self.ideal().into_iter().flatten()).map(|(_, y)| y);
        let highest = heights().fold(0.0, f64::max);
        style::picture(&self.title, &self.subtitle, height, |area| {
            let (plot, legend) = area.split_vertically(PLOT_HEIGHT);
            match self.scale {
                Scale::SpeedUp => self.draw_plot(&plot, 0.0..1.05 * highest, |factor| style::mark(*factor) + "×")?,
                Scale::Time => {
                    let marks = time_marks(heights().fold(highest, f64::min), highest);
                    let axis = (marks[0]..marks[marks.len() - 1]).log_scale().with_key_points(marks);
                    self.draw_plot(&plot, axis, |seconds| round_time(*seconds))?;
                }
            }
            self.draw_legend(&legend)
        })
    }

    fn points(&self) -> impl Iterator<Item = (i32, f64)> {
        self.lines.iter().flat_map(|line| line.points.iter().copied())
    }

    /// The values of x that have points, as far as there is room. The first and the last are always there.
    fn x_marks(&self) -> Vec<i32> {
        let mut marks: Vec<i32> = self.points().map(|(x, _)| x).collect();
        marks.sort_unstable();
        let last = marks[marks.len() - 1];
        let gap = LEAST_MARK_GAP * f64::from(last - marks[0]);
        marks.retain(|&x| x == last || f64::from(last - x) >= gap);
        marks.dedup_by(|next, kept| f64::from(*next - *kept) < gap);
        marks
    }

    fn ideal(&self) -> Option<[(i32, f64); 2]> {
        let marks = self.x_marks();
        let ends = [marks[0], marks[marks.len() - 1]];
        (self.scale == Scale::SpeedUp).then(|| ends.map(|x| (x, f64::from(x) / f64::from(marks[0]))))
    }

    fn draw_plot<Axis>(&self, area: &Area<'_>, y_axis: Axis, y_mark: fn(&f64) -> String) -> Drawn
    where
        Axis: AsRangedCoord<Value = f64>,
        Axis::CoordDescType: ValueFormatter<f64>,
    {
        let marks = self.x_marks();
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_right(2 * MARGIN)
            .x_label_area_size(46)
            .y_label_area_size(84)
            .build_cartesian_2d((marks[0]..marks[marks.len() - 1]).with_key_points(marks), y_axis)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .y_label_formatter(&y_mark)
            .x_desc(&self.x_title)
            .y_desc(&self.y_title)
            .label_style(FONT)
            .draw()?;

        if let Some(ends) = self.ideal() {
            chart.draw_series(DashedLineSeries::new(ends, 6, 5, GREY.into()))?;
        }
        // The chart gives positions on the whole canvas, and the area takes them from its own corner.
        let corner = area.get_base_pixel();
        for (series, line) in self.lines.iter().enumerate() {
            chart.draw_series(LineSeries::new(line.points.iter().copied(), style::colour(series).stroke_width(2)))?;
            for (x, y) in line.points.iter().map(|point| chart.backend_coord(point)) {
                draw_marker(area, series, (x - corner.0, y - corner.1))?;
            }
        }
        Ok(())
    }

    fn legend_columns(&self) -> i32 {
        let longest = self.lines.iter().map(|line| line.label.chars().count().min(LONGEST_LABEL)).max().unwrap_or(0);
        ((WIDTH as i32 - 2 * MARGIN) / (SAMPLE_WIDTH + CHARACTER_WIDTH * longest as i32)).clamp(1, 3)
    }

    fn draw_legend(&self, area: &Area<'_>) -> Drawn {
        let columns = self.legend_columns();
        let position = |place: usize| {
            let x = MARGIN + (WIDTH as i32 - 2 * MARGIN) / columns * (place as i32 % columns);
            (x, 8 + LEGEND_ROW_HEIGHT * (place as i32 / columns))
        };
        for (series, line) in self.lines.iter().enumerate() {
            let (x, y) = position(series);
            area.draw(&PathElement::new([(x, y), (x + 28, y)], style::colour(series).stroke_width(2)))?;
            draw_marker(area, series, (x + 14, y))?;
            area.draw_text(&shortened(&line.label, LONGEST_LABEL), &anchored(HPos::Left), (x + 34, y))?;
        }
        if self.ideal().is_some() {
            let (x, y) = position(self.lines.len());
            area.draw(&DashedPathElement::new([(x, y), (x + 28, y)], 6, 5, GREY))?;
            area.draw_text("ideal", &anchored(HPos::Left), (x + 34, y))?;
        }
        Ok(())
    }
}

/// Series differ in the shape of their points too, for print and for colours that look alike.
fn draw_marker(area: &Area<'_>, series: usize, (x, y): (i32, i32)) -> Drawn {
    let fill = style::colour(series).filled();
    let corners = match series % 5 {
        0 => return area.draw(&Circle::new((x, y), 4, fill)),
        1 => vec![(-4, -4), (4, -4), (4, 4), (-4, 4)],
        2 => vec![(0, -6), (5, 4), (-5, 4)],
        3 => vec![(0, -6), (5, 0), (0, 6), (-5, 0)],
        _ => vec![(0, 6), (5, -4), (-5, -4)],
    };
    area.draw(&Polygon::new(corners.into_iter().map(|(right, down)| (x + right, y + down)).collect::<Vec<_>>(), fill))
}

/// Round times that enclose these two: the powers of ten, and where there is room, twice and five times each.
fn time_marks(shortest: f64, longest: f64) -> Vec<f64> {
    let steps: &[f64] = if longest / shortest < 1000.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let powers = shortest.log10().floor() as i32 - 1..=longest.log10().ceil() as i32 + 1;
    let marks: Vec<f64> = powers.flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power))).collect();
    marks[marks.partition_point(|&mark| mark < shortest) - 1..=marks.partition_point(|&mark| mark <= longest)].to_vec()
}

fn round_time(seconds: f64) -> String {
    let (unit_seconds, unit) = units::decimal_time_unit(seconds);
    format!("{} {unit}", style::mark(seconds / unit_seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_of_a_time_axis_are_round_and_enclose_the_times() {
        let marks = |shortest, longest| time_marks(shortest, longest).into_iter().map(round_time).collect::<Vec<_>>();
        assert_eq!(marks(0.3, 1.2), ["200 ms", "500 ms", "1 s", "2 s"]);
        assert_eq!(marks(0.0004, 0.9), ["100 µs", "1 ms", "10 ms", "100 ms", "1 s"]);
        assert_eq!(marks(1.0, 1.0), ["500 ms", "1 s", "2 s"]);
    }
}
