//! A record as SVG plots: time against n, and speed-up against threads.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::record::{Record, Row, Subject};
use crate::output::table::one_line;
use crate::output::units;

const SIZE: (u32, u32) = (760, 460);
const FONT: &str = "sans-serif";
const LONGEST_LABEL: usize = 48;

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(150, 150, 150);
const GRID: RGBColor = RGBColor(228, 228, 228);

struct Line {
    label: String,
    points: Vec<(f64, f64)>,
}

/// The marks on an axis, from its start to its end.
struct Axis {
    title: &'static str,
    marks: Vec<f64>,
    label: fn(f64) -> String,
}

/// Median time against n, on a log scale, at the fewest and the most threads.
pub(crate) fn time(record: &Record) -> String {
    let threads = || record.rows.iter().filter_map(|row| row.subject.threads);
    let ends = [None, threads().min(), threads().max()];
    let lines = lines(record, |row| {
        let Subject { n, threads, .. } = row.subject;
        let label = threads.map(|threads| units::plural(threads, "thread"));
        Some((label, (n as f64, row.summary().filter(|_| ends.contains(&threads))?.median.log10())))
    });
    let whole_numbers = |values: Vec<f64>| -> Vec<f64> {
        let first = values.iter().copied().reduce(f64::min).unwrap_or(0.0).floor() as i32;
        let last = values.iter().copied().reduce(f64::max).unwrap_or(0.0).ceil() as i32;
        (first..=last.max(first + 1)).map(f64::from).collect()
    };
    let (sizes, exponents) = lines.iter().flat_map(|line| line.points.iter().copied()).unzip();
    let across = Axis { title: "n", marks: whole_numbers(sizes), label: |n| format!("{n:.0}") };
    let up = Axis { title: "median time (log scale)", marks: whole_numbers(exponents), label: power_of_ten_seconds };
    draw(&format!("Time to count all solutions: {}", record.machine.model), &across, &up, &lines, false)
}

fn power_of_ten_seconds(exponent: f64) -> String {
    let (shift, unit) =
        [(6.0, "µs"), (3.0, "ms"), (0.0, "s")][usize::from(exponent > -3.5) + usize::from(exponent > -0.5)];
    format!("{} {unit}", 10_f64.powi((exponent + shift).round() as i32))
}

/// Speed-up against threads, at each engine's largest size, beside the ideal line.
pub(crate) fn speed_up(record: &Record) -> String {
    let lines = lines(record, |row| {
        let Subject { n, threads, .. } = row.subject;
        let is_larger_twin =
            |other: &&Row| other.subject.n > n && Subject { n, threads, ..other.subject.clone() } == row.subject;
        let is_largest = !record.rows.iter().filter(is_larger_twin).any(|other| record.speed_up(other).is_some());
        Some((Some(format!("n = {n}")), (threads? as f64, record.speed_up(row).filter(|_| is_largest)?)))
    });
    let marks = |first: f64, values: Vec<f64>| -> Vec<f64> {
        let last = values.into_iter().fold(2.0, f64::max);
        let step = if last <= 4.0 && first == 0.0 { 0.5 } else { (last / 8.0).log2().ceil().exp2().max(1.0) };
        let marks = (1..=(last / step).ceil() as u32).map(|mark| f64::from(mark) * step);
        [first].into_iter().chain(marks.filter(|&mark| mark > first)).collect()
    };
    let (threads, speed_ups): (Vec<_>, Vec<_>) = lines.iter().flat_map(|line| line.points.iter().copied()).unzip();
    let across = Axis { title: "threads", marks: marks(1.0, threads), label: |threads| format!("{threads:.0}") };
    let heights = speed_ups.into_iter().chain(across.marks.last().copied()).collect();
    let up =
        Axis { title: "speed-up over one thread", marks: marks(0.0, heights), label: |factor| format!("{factor}×") };
    draw(&format!("Parallel speed-up: {}", record.machine.model), &across, &up, &lines, true)
}

/// Joins into lines the points of the rows that have the same engine, vector level and further label.
fn lines(record: &Record, point: impl Fn(&Row) -> Option<(Option<String>, (f64, f64))>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (row, (detail, point)) in record.rows.iter().filter_map(|row| Some((row, point(row)?))) {
        let name = one_line(row.subject.name()).chars().take(LONGEST_LABEL).collect();
        let label = [Some(name), row.subject.simd.clone(), detail].into_iter().flatten().collect::<Vec<_>>().join(", ");
        match lines.iter_mut().find(|line| line.label == label) {
            Some(line) => line.points.push(point),
            None => lines.push(Line { label, points: vec![point] }),
        }
    }
    lines.iter_mut().for_each(|line| line.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    lines
}

fn draw(title: &str, across: &Axis, up: &Axis, lines: &[Line], with_ideal: bool) -> String {
    let mut svg = String::new();
    let legend_rows = (lines.len() + usize::from(with_ideal)).div_ceil(2) as u32;
    let area = SVGBackend::with_string(&mut svg, (SIZE.0, SIZE.1 + 22 * legend_rows)).into_drawing_area();
    let drawn = (|| -> Result<(), Box<dyn std::error::Error + '_>> {
        area.fill(&WHITE)?;
        let (plot, legend) = area.split_vertically(SIZE.1 - 8);
        let ends = |axis: &Axis| (axis.marks[0], axis.marks[axis.marks.len() - 1]);
        let ((left, right), (bottom, top)) = (ends(across), ends(up));
        let mut chart = ChartBuilder::on(&plot)
            .caption(one_line(title), (FONT, 21))
            .margin(18)
            .x_label_area_size(44)
            .y_label_area_size(80)
            .build_cartesian_2d(left..right, bottom..top)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .x_labels(0)
            .y_labels(0)
            .x_desc(across.title)
            .y_desc(up.title)
            .axis_desc_style((FONT, 18))
            .draw()?;

        let anchored = |side, height| TextStyle::from((FONT, 17)).pos(Pos::new(side, height));
        for &x in &across.marks {
            chart.draw_series([PathElement::new([(x, bottom), (x, top)], GRID)])?;
            let (at, below) = chart.backend_coord(&(x, bottom));
            area.draw_text(&(across.label)(x), &anchored(HPos::Center, VPos::Top), (at, below + 9))?;
        }
        for &y in &up.marks {
            chart.draw_series([PathElement::new([(left, y), (right, y)], GRID)])?;
            let (beside, at) = chart.backend_coord(&(left, y));
            area.draw_text(&(up.label)(y), &anchored(HPos::Right, VPos::Center), (beside - 9, at))?;
        }

        let ideal = with_ideal.then(|| Line { label: "ideal".to_owned(), points: vec![(left, left), (right, right)] });
        let styled = ideal.iter().zip([GREY]).chain(lines.iter().zip(COLOURS.into_iter().cycle()));
        for (place, (line, colour)) in (0..).zip(styled) {
            chart.draw_series(LineSeries::new(line.points.iter().copied(), colour.stroke_width(2)))?;
            chart.draw_series(
                line.points.iter().filter(|_| colour != GREY).map(|&point| Circle::new(point, 4, colour.filled())),
            )?;
            let (x, y) = (98 + 330 * (place % 2), 8 + 22 * (place / 2));
            legend.draw(&PathElement::new([(x, y), (x + 24, y)], colour.stroke_width(3)))?;
            legend.draw_text(&line.label, &anchored(HPos::Left, VPos::Center), (x + 32, y))?;
        }
        Ok(area.present()?)
    })()
    .is_ok();
    assert!(drawn, "drawing into memory succeeds");
    drop(area);
    svg
}
