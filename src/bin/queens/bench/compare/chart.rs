//! A comparison as a bar chart.

use super::cases::{Case, Comparison};
use super::caveats;
use super::report::show_ratio;
use super::runs::Run;
use crate::bench::schedule::distinct;
use crate::output::bar_chart::{Bar, BarChart, Group};
use crate::output::chart::Titles;

/// A group of bars for each method and thread count. Of its sizes, that is the largest that the most runs have.
pub(super) fn draw(comparison: &Comparison) -> String {
    let cases = || comparison.cases.iter().filter(|case| case.ratio(0).is_some());
    let chosen = distinct(cases().map(|case| (&case.method, case.threads))).into_iter().filter_map(|kind| {
        let of_kind = cases().filter(|case| (&case.method, case.threads) == kind);
        of_kind.max_by_key(|case| (case.results.iter().flatten().count(), case.n))
    });
    let group = |case: &Case| {
        let bar = |(series, run): (usize, &Run)| {
            let ratio = case.ratio(series)?;
            let value = case.show(case.results[series].as_ref()?);
            let text = if series == 0 { value } else { format!("{value} ({})", show_ratio(ratio)) };
            Some(Bar { label: run.name.clone(), series, length: ratio.value, uncertainty: ratio.uncertainty, text })
        };
        Group { heading: Some(case.description()), bars: comparison.runs.iter().enumerate().filter_map(bar).collect() }
    };
    let subtitle = match caveats::all(comparison).len() {
        0 => "Whiskers show the uncertainty of each ratio.",
        _ => "Whiskers show the uncertainty of each ratio. See the warnings under the table.",
    };
    BarChart {
        titles: Titles {
            title: format!("Speed compared with {}", comparison.runs[0].name),
            notes: vec![subtitle.to_owned()],
        },
        axis: "times as fast; longer is faster".to_owned(),
        groups: chosen.map(group).collect(),
    }
    .to_svg()
}
