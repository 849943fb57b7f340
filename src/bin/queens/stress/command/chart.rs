//! The chart of speed, clock and temperature over time, with the faults marked.
//!
//! A few CPUs get a line each. Many would be a tangle, so they are drawn as a band with its median, and only those
//! that had a fault, or slowed the most, get lines of their own.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::history::{History, Moment, Quantity};
use crate::output::chart::{Area, Drawn, FONT, GREY, GRID, Key, MARGIN, Titles, anchored, colour, mark, within};
use crate::stress::fault::Fault;
use crate::stress::verdict::Verdict;

const PANEL_HEIGHT: i32 = 210;
const SPEED_TITLE: &str = "speed vs start, %";

/// More CPUs than this are drawn as a band.
const MOST_LINES: usize = 6;

const BAND: RGBColor = RGBColor(215, 215, 215);
const FAULT: RGBColor = RGBColor(200, 0, 0);

struct Chart<'a> {
    history: &'a History,
    faults: &'a [Fault],
    /// The CPUs that have lines of their own, each with its label.
    lines: Vec<(usize, String)>,
    time_unit: &'static str,
    seconds_in_unit: f64,
    /// In that unit.
    length: f64,
}

pub(super) fn draw(title: String, verdict: &Verdict, history: &History, faults: &[Fault]) -> String {
    let times = history.moments.iter().map(|moment| moment.seconds).chain(faults.iter().map(|fault| fault.seconds));
    let seconds = times.fold(1.0, f64::max);
    let (time_unit, seconds_in_unit) = match seconds {
        ..300.0 => ("seconds", 1.0),
        ..18_000.0 => ("minutes", 60.0),
        _ => ("hours", 3600.0),
    };
    let length = 1.01 * seconds / seconds_in_unit;
    let chart = Chart { history, faults, lines: cpus_with_lines(history, faults), time_unit, seconds_in_unit, length };
    let panels =
        [(Quantity::Speed, SPEED_TITLE), (Quantity::Clock, "clock, MHz"), (Quantity::Temperature, "temperature, °C")];
    let panels = panels.into_iter().filter_map(|(quantity, title)| Some((quantity, title, chart.heights(quantity)?)));
    let mut panels: Vec<_> = panels.collect();
    // A fault in the first moments still needs a panel to be marked in.
    if panels.is_empty() {
        panels.push((Quantity::Speed, SPEED_TITLE, 0.0..110.0));
    }
    // A long note would be cut short, so each part of the verdict gets a line.
    let titles = Titles { title, notes: verdict.to_string().split("; ").map(str::to_owned).collect() };
    titles.picture(PANEL_HEIGHT * panels.len() as i32, &chart.legend(), |area| {
        let mut panels = area.split_evenly((panels.len(), 1)).into_iter().zip(panels);
        panels.try_for_each(|(area, (quantity, title, heights))| chart.draw_panel(&area, quantity, title, heights))
    })
}

fn cpus_with_lines(history: &History, faults: &[Fault]) -> Vec<(usize, String)> {
    let cpus = history.cpus.clone();
    if cpus.len() <= MOST_LINES {
        return cpus.into_iter().map(|cpu| (cpu, format!("CPU {cpu}"))).collect();
    }
    let mean_speed = |cpu| {
        let speeds: Vec<_> = history.moments.iter().filter_map(|moment| moment.value(cpu, Quantity::Speed)).collect();
        (!speeds.is_empty()).then(|| (cpu, speeds.iter().sum::<f64>() / speeds.len() as f64))
    };
    let slowest = cpus.iter().copied().filter_map(mean_speed).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cpu, _)| cpu);
    let faulty =
        cpus.into_iter().filter(|&cpu| Some(cpu) != slowest && faults.iter().any(|fault| fault.location.cpu == cpu));
    let slowest = slowest.map(|cpu| (cpu, format!("CPU {cpu}, most slowed")));
    slowest.into_iter().chain(faulty.map(|cpu| (cpu, format!("CPU {cpu}")))).take(MOST_LINES).collect()
}

impl Chart<'_> {
    fn legend(&self) -> Vec<(Key, String)> {
        let band = [
            (BAND.stroke_width(12), format!("all {} CPUs", self.history.cpus.len())),
            (GREY.stroke_width(2), "median".into()),
        ];
        let lines = (0..).zip(&self.lines).map(|(series, (_, label))| (colour(series).stroke_width(3), label.clone()));
        let fault = self.faults.first().map(|_| (FAULT.stroke_width(1), "fault".to_owned()));
        let all = band.into_iter().filter(|_| self.history.cpus.len() > MOST_LINES).chain(lines).chain(fault);
        all.map(|(style, label)| (Key::Solid(style), label)).collect()
    }

    fn draw_panel(&self, panel: &Area, quantity: Quantity, title: &str, heights: Range<f64>) -> Drawn {
        let sorted_values = |moment: &Moment| moment.sorted_values(quantity);
        let Range { start: bottom, end: top } = heights;
        let mut plot = ChartBuilder::on(panel)
            .margin_top(20)
            .margin_left(10)
            .margin_right(2 * MARGIN)
            .x_label_area_size(44)
            .y_label_area_size(70)
            .build_cartesian_2d(0.0..self.length, bottom..top)?;
        plot.configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .x_label_formatter(&|&value| mark(value))
            .y_label_formatter(&|&value| mark(value))
            .y_labels(7)
            .label_style(FONT)
            .x_desc(self.time_unit)
            .y_desc(title)
            .draw()?;

        let mut lines = Vec::new();
        if self.history.cpus.len() > MOST_LINES {
            let lowest = self.stretches(|moment| sorted_values(moment).first().copied());
            let highest = self.stretches(|moment| sorted_values(moment).last().copied());
            let outline =
                |(low, high): (Vec<_>, Vec<_>)| low.into_iter().chain(high.into_iter().rev()).collect::<Vec<_>>();
            plot.draw_series(lowest.into_iter().zip(highest).map(|edges| Polygon::new(outline(edges), BAND)))?;
            let median = |values: Vec<f64>| values.get(values.len() / 2).copied();
            lines.push((self.stretches(|moment| median(sorted_values(moment))), GREY.to_rgba()));
        }
        let own_line = |&(cpu, _): &(usize, _)| self.stretches(|moment| moment.value(cpu, quantity));
        lines.extend(self.lines.iter().map(own_line).zip((0..).map(colour)));
        for (stretches, colour) in lines {
            let lone_points = stretches.iter().filter(|stretch| stretch.len() == 1);
            plot.draw_series(lone_points.map(|stretch| Circle::new(stretch[0], 2, colour.filled())))?;
            plot.draw_series(stretches.into_iter().map(|stretch| PathElement::new(stretch, colour.stroke_width(2))))?;
        }

        let mut faults: Vec<_> = self.faults.iter().collect();
        faults.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let mut labelled_up_to = i32::MIN;
        for fault in faults {
            let time = fault.seconds / self.seconds_in_unit;
            plot.draw_series([PathElement::new([(time, bottom), (time, top)], FAULT)])?;
            // A label that would run into the one before it is left out.
            let (x, _) = within(panel, plot.backend_coord(&(time, top)));
            if x > labelled_up_to {
                let label = if fault.attributed { format!("CPU {}", fault.location.cpu) } else { "fault".to_owned() };
                panel.draw_text(&label, &anchored(HPos::Center).color(&FAULT), (x, 10))?;
                labelled_up_to = x + 64;
            }
        }
        Ok(())
    }

    /// The points of a line, parted wherever a value is missing.
    fn stretches(&self, value: impl Fn(&Moment) -> Option<f64>) -> Vec<Vec<(f64, f64)>> {
        let point = |moment: &Moment| Some((moment.seconds / self.seconds_in_unit, value(moment)?));
        let points: Vec<_> = self.history.moments.iter().map(point).collect();
        let stretches = points.split(Option::is_none).filter(|stretch| !stretch.is_empty());
        stretches.map(|stretch| stretch.iter().flatten().copied().collect()).collect()
    }

    /// The range of an axis, if there are readings. Speed and clock start at zero, so that noise looks like noise.
    fn heights(&self, quantity: Quantity) -> Option<Range<f64>> {
        let values = self.history.moments.iter().flat_map(|moment| moment.sorted_values(quantity));
        let highest = values.clone().reduce(f64::max)?;
        Some(match quantity {
            Quantity::Temperature => values.fold(highest, f64::min) - 5.0..highest + 5.0,
            Quantity::Speed | Quantity::Clock => 0.0..1.1 * highest.max(100.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::topology::Location;
    use crate::stress::fault::{Kind, Symptom};
    use crate::stress::findings::{Sample, Status};
    use crate::stress::piece::{Piece, Workload};

    /// Half an hour in which CPU 1 throttles, and the last CPU crashes twice.
    fn made_up(cpus: usize) -> String {
        let mut history = History::default();
        for seconds in (1..=1800).map(f64::from) {
            let sample = |cpu| {
                let speed = if cpu == 1 && seconds > 700.0 { 0.7 } else { 1.0 };
                let location = Location { cpu, ..Location::default() };
                let sample = Sample { speed_against_start: Some(speed), ..Sample::default() };
                Status { location, sample, megahertz: Some(4200.0 * speed), celsius: Some(75.0), ..Status::default() }
            };
            history.add(&(0..cpus).map(sample).collect::<Vec<_>>(), seconds);
        }
        assert!((200..=400).contains(&history.moments.len()));
        let crash = |seconds| Fault {
            location: Location { cpu: cpus - 1, ..Location::default() },
            attributed: true,
            symptom: Symptom::new(Kind::Crash, "", ""),
            piece: Piece { workload: Workload::Float, unit: 0 },
            n: None,
            seconds,
            retests: Vec::new(),
            replay: String::new(),
        };
        draw("Made-up <CPU> & co".into(), &Verdict::without_report(), &history, &[crash(1100.0), crash(1790.0)])
    }

    #[test]
    fn two_cpus_get_a_line_each() {
        let svg = made_up(2);
        assert!(svg.contains("CPU 0") && svg.contains("CPU 1") && !svg.contains("median"));
        assert!(svg.contains("Made-up &lt;CPU&gt; &amp; co") && svg.contains("minutes") && svg.contains("MHz"));
    }

    #[test]
    fn of_128_cpus_only_the_slowest_and_the_faulty_get_lines() {
        let svg = made_up(128);
        assert!(svg.contains("all 128 CPUs") && svg.contains("CPU 1, most slowed") && svg.contains("CPU 127"));
        assert!(!svg.contains("CPU 0") && svg.len() < 200_000);
    }

    #[test]
    fn a_test_without_samples_still_has_a_chart() {
        let svg = draw(String::new(), &Verdict::without_report(), &History::default(), &[]);
        assert!(svg.contains(SPEED_TITLE) && !svg.contains("MHz") && !svg.contains("°C"));
    }
}
