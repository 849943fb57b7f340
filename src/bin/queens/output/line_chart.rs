//! A chart of lines over whole numbers, with a legend below it.

use std::collections::BTreeMap;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::chart::{Area, Drawn, FONT, GREY, GRID, Key, MARGIN, Titles, colour, draw_marker, mark, within};
use super::units;

const HEIGHT: i32 = 400;

/// Marks on the horizontal axis are at least this share of its length apart, so that their numbers do not touch.
const LEAST_MARK_GAP: f64 = 0.04;

pub(crate) struct LineChart<'a> {
    pub(crate) titles: Titles,
    pub(crate) x_title: &'a str,
    pub(crate) y_title: &'a str,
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
    /// A share, from zero up, with a dashed line at 100 %.
    Efficiency,
}

pub(crate) struct Line {
    pub(crate) label: String,
    pub(crate) points: BTreeMap<usize, f64>,
}

impl LineChart<'_> {
    pub(crate) fn to_svg(&self) -> String {
        let series = self.lines.iter().enumerate().map(|(series, line)| (Key::Series(series), line.label.clone()));
        let legend: Vec<_> = series.chain(self.ideal().map(|_| (Key::Dashed, "ideal".to_owned()))).collect();
        let heights = || self.points().chain(self.ideal().into_iter().flatten()).map(|(_, y)| y);
        let highest = heights().fold(0.0, f64::max);
        self.titles.picture(HEIGHT, &legend, |area| match self.scale {
            Scale::SpeedUp => self.draw(area, 0.0..1.05 * highest, |factor| mark(*factor) + "×"),
            Scale::Efficiency => self.draw(area, 0.0..1.05 * highest, |share| mark(100.0 * share) + " %"),
            Scale::Time => {
                let marks = time_marks(heights().fold(highest, f64::min), highest);
                let axis = (marks[0]..marks[marks.len() - 1]).log_scale().with_key_points(marks);
                self.draw(area, axis, |seconds| round_time(*seconds))
            }
        })
    }

    fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        self.lines.iter().flat_map(|line| line.points.clone())
    }

    /// The values of x that have points, as far as there is room. The first and the last are always there.
    fn x_marks(&self) -> Vec<usize> {
        let mut marks: Vec<usize> = self.points().map(|(x, _)| x).collect();
        marks.sort_unstable();
        let last = marks[marks.len() - 1];
        let gap = LEAST_MARK_GAP * (last - marks[0]) as f64;
        marks.retain(|&x| x == last || (last - x) as f64 >= gap);
        marks.dedup_by(|next, kept| ((*next - *kept) as f64) < gap);
        marks
    }

    fn ideal(&self) -> Option<[(usize, f64); 2]> {
        let marks = self.x_marks();
        let ends = [marks[0], marks[marks.len() - 1]];
        let height = |x| if self.scale == Scale::SpeedUp { x as f64 / marks[0] as f64 } else { 1.0 };
        (self.scale != Scale::Time).then(|| ends.map(|x| (x, height(x))))
    }

    fn draw<Axis>(&self, area: &Area<'_>, y_axis: Axis, y_mark: fn(&f64) -> String) -> Drawn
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
            .x_desc(self.x_title)
            .y_desc(self.y_title)
            .label_style(FONT)
            .draw()?;

        if let Some(ends) = self.ideal() {
            chart.draw_series(DashedLineSeries::new(ends, 6, 5, GREY.into()))?;
        }
        for (series, line) in self.lines.iter().enumerate() {
            chart.draw_series(LineSeries::new(line.points.clone(), colour(series).stroke_width(2)))?;
            let mut places = line.points.iter().map(|(&x, &y)| within(area, chart.backend_coord(&(x, y))));
            places.try_for_each(|place| draw_marker(area, series, place))?;
        }
        Ok(())
    }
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
    format!("{} {unit}", mark(seconds / unit_seconds))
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
