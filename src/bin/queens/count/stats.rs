//! `count --stats`

use std::time::Duration;

use queens::Stats;
use serde::Serialize;

use crate::output::units;

#[derive(Serialize)]
pub(super) struct StatsRecord {
    units: String,
    largest_unit_share: f64,
    busy_seconds: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<String>,
}

impl StatsRecord {
    pub(super) fn new(stats: &Stats) -> Self {
        Self {
            units: stats.units.to_string(),
            largest_unit_share: stats.largest_unit_share(),
            busy_seconds: stats.busy.iter().map(Duration::as_secs_f64).collect(),
            nodes: stats.nodes.map(|nodes| nodes.to_string()),
        }
    }
}

/// The lines for stderr.
pub(super) fn text(stats: &Stats) -> String {
    let share = 100.0 * stats.largest_unit_share();
    // Two figures, however small the share is.
    let decimals = if share > 0.0 { (1.0 - share.log10().floor()).max(1.0) as usize } else { 0 };
    let measure = if stats.nodes.is_some() { "boards visited" } else { "busy time" };
    let mut lines = vec![
        format!("  units           {}", stats.units),
        format!("  largest unit    {share:.decimals$} % of the {measure}"),
    ];
    lines.extend(stats.nodes.map(|nodes| format!("  boards visited  {nodes}")));
    for (thread, busy) in (1..).zip(&stats.busy) {
        lines.push(format!("  thread {thread:<9}busy for {}", units::time(busy.as_secs_f64())));
    }
    lines.join("\n")
}
