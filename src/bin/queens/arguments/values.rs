//! Parsers for the values that several commands take, so that each means the same everywhere.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use queens::{Counter, Engine};

use super::ranges;

/// The formats of a command that prints one report.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    #[default]
    Text,
    Json,
}

/// The formats of a command that prints rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TableFormat {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
}

/// The parser of a whole number within a range. Clap's own speaks of digits and target types.
pub(crate) fn whole<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
    }
}

pub(crate) fn plan(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "a plan's version is a whole number, as in 2")
}

pub(crate) fn limit(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "a limit is a whole number, as in --limit 10")
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let threads = if text.trim() == "max" { Some(queens::usable_cpus()) } else { text.trim().parse().ok() };
    let threads = threads.filter(|threads| (1..=Counter::MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("threads are a whole number from 1 to {}, or max", Counter::MAX_THREADS))
}

/// The numbers of one value, such as `1-4,8`, in the order given. Clap takes a plain `Vec` for several values.
pub(crate) type Numbers = Vec<usize>;

pub(crate) fn thread_list(text: &str) -> Result<Numbers, String> {
    ranges::expand(text, threads)
}

/// The SIZES argument: the boards to count.
pub(crate) fn sizes(text: &str) -> Result<Numbers, String> {
    let limit = Engine::Auto.max_n();
    ranges::expand(text, |text| {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("a size is a whole number from 0 to {limit}, as in 18, 8-12 or 8,10,12"));
        }
        let size = text.parse().ok().filter(|&n| n <= limit);
        size.ok_or_else(|| format!("{text} is too large; counts go up to n = {limit}"))
    })
}

/// A time above zero: `500ms`, `30s`, `1h 30m`, or a bare number of seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    // Far beyond any run, and well within what can be added to an `Instant`.
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // To humantime, a capital M is a month, which nobody means here.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    duration
        .filter(|duration| !duration.is_zero() && *duration <= CENTURY)
        .ok_or_else(|| "a time is above zero and under a century, as in 500ms, 30s, 10m or 2h".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_has_a_unit_or_is_in_seconds() {
        for text in ["90", "90s", "1m 30s", "1.5m", "1M30S"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["", "0", "0s", "-1", "soon", "nan", "inf", "1e18"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
