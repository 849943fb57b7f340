//! Quantities as people read them.

/// A time to three figures, in the unit that suits it: `840 µs`, `1.25 s`, `3.50 h`.
pub(crate) fn time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let (unit_seconds, unit) = match seconds {
        ..120.0 => decimal_time_unit(seconds),
        ..7200.0 => (60.0, "min"),
        ..172_800.0 => (3600.0, "h"),
        ..63_115_200.0 => (DAY, "days"),
        _ => (365.25 * DAY, "years"),
    };
    format!("{} {unit}", three_figures(seconds / unit_seconds))
}

/// Whichever of µs, ms and s suits this time: its length in seconds, and its name.
pub(crate) fn decimal_time_unit(seconds: f64) -> (f64, &'static str) {
    match seconds {
        ..0.000_999_5 => (1e-6, "µs"),
        ..0.999_5 => (1e-3, "ms"),
        _ => (1.0, "s"),
    }
}

/// A number to three significant figures, or to the unit if it has more.
pub(crate) fn three_figures(value: f64) -> String {
    let decimals = usize::from(value < 9.995) + usize::from(value < 99.95);
    format!("{value:.decimals$}")
}

/// A number to three figures, with a metric prefix: `7.39 M`.
pub(crate) fn large_number(value: f64) -> String {
    let scales = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (scale, prefix) = scales.into_iter().find(|(scale, _)| value >= 0.9995 * scale).unwrap_or((1.0, ""));
    three_figures(value / scale) + prefix
}

/// A share of one, to the nearest hundredth: `85 %`.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.0} %", 100.0 * share)
}

/// `1 thread`, `2 threads`.
pub(crate) fn plural<T: PartialEq + From<u8> + std::fmt::Display>(count: T, noun: &str) -> String {
    format!("{count} {noun}{}", if count == T::from(1) { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_takes_the_unit_that_suits_it() {
        let times = [0.000_84, 0.999_9, 0.012_34, 119.0, 600.0, 12_600.0, 1e6, 1e9].map(time);
        assert_eq!(times, ["840 µs", "1.00 s", "12.3 ms", "119 s", "10.0 min", "3.50 h", "11.6 days", "31.7 years"]);
    }
}
