//! `count --stats`

use std::time::Duration;

use queens::Stats;

use crate::output::json::Object;
use crate::output::units;

pub(super) fn json(stats: &Stats) -> Object {
    let mut json = Object::default();
    json.add_count("units", stats.units);
    json.add("largest_unit_share", stats.largest_unit_share());
    json.add("busy_seconds", stats.busy.iter().map(Duration::as_secs_f64).collect::<Vec<_>>());
    if let Some(nodes) = stats.nodes {
        json.add_count("nodes", nodes);
    }
    json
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
