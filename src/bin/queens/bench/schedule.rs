//! Decides which rows a benchmark has, and which of them would take too long.

use std::time::Duration;

use queens::{Cancel, Counter, Engine, Error, Simd};

use super::forecast::Forecast;
use super::record::{EXTERNAL, Record, Subject};

/// With no sizes given, they are chosen to fill about this many seconds.
const DEFAULT_SECONDS: f64 = 60.0;

/// The sizes that each engine then gets: enough to show the growth.
const DEFAULT_SIZES: usize = 3;

/// What the user asked for. An empty list means the default.
pub(crate) struct Request {
    pub(crate) sizes: Vec<usize>,
    pub(crate) engines: Vec<Engine>,
    pub(crate) levels: Vec<Simd>,
    pub(crate) threads: Vec<usize>,
    pub(crate) runs: usize,
    /// The most that all of one row's runs may take.
    pub(crate) max_time: Duration,
    pub(crate) against: Option<String>,
}

/// A row to be timed.
pub(crate) struct Entry {
    pub(crate) subject: Subject,
    /// `None` for another program.
    pub(super) counter: Option<Counter<'static>>,
    /// The predicted seconds of one run. Nothing is known yet of another program's.
    pub(super) seconds: f64,
    /// Whether the baseline timed it. It is then never skipped, or the worst slowdowns would pass unseen.
    pub(crate) has_baseline: bool,
}

/// 1, 2, 4 and so on, and last all of them.
pub(super) fn doubling_up_to(all: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&threads| threads < all).chain([all]).collect()
}

fn or_default<T: Clone + PartialEq>(chosen: Vec<T>, default: impl FnOnce() -> Vec<T>) -> Vec<T> {
    let all = if chosen.is_empty() { default() } else { chosen };
    all.iter().enumerate().filter(|&(at, item)| !all[..at].contains(item)).map(|(_, item)| item.clone()).collect()
}

impl Request {
    /// Fills in the defaults other than the sizes, from `baseline` if there is one, and checks every setting.
    pub(crate) fn settle(self, baseline: Option<&Record>) -> Result<Self, Error> {
        let saved: Vec<&Subject> = baseline.iter().flat_map(|record| &record.rows).map(|row| &row.subject).collect();
        let saved_engines = || saved.iter().filter_map(|subject| subject.engine.parse().ok()).collect();
        let saved_levels = || {
            let levels = saved.iter().filter_map(|subject| subject.simd.as_deref()?.parse().ok());
            levels.filter(|level| Simd::available().contains(level)).collect()
        };
        let saved_threads = || saved.iter().filter_map(|subject| subject.threads).collect();

        let engines = or_default(or_default(self.engines, saved_engines), || vec![Engine::Backtrack, Engine::Join]);
        let levels = or_default(or_default(self.levels, saved_levels), || vec![Simd::Auto]);
        let settled = |level| Counter::new(0).simd(level).settings().map(|settings| settings.simd);
        let levels = levels.into_iter().map(settled).collect::<Result<_, _>>()?;
        let threads = or_default(or_default(self.threads, saved_threads), || doubling_up_to(queens::usable_cpus()));
        let (sizes, levels) = (or_default(self.sizes, Vec::new), or_default(levels, Vec::new));
        Ok(Self { sizes, engines, levels, threads, ..self })
    }

    /// The rows of a settled request, by size. Without sizes, each engine gets those of the baseline or suitable ones.
    pub(crate) fn entries(&self, baseline: Option<&Record>, cancel: &Cancel) -> Result<Vec<Entry>, Error> {
        let largest = self.sizes.iter().copied().max().unwrap_or(usize::MAX);
        let mut forecasts = Vec::new();
        for &engine in &self.engines {
            // The reference engine has no vector levels.
            for &level in if engine == Engine::Reference { &[Simd::Portable] } else { &self.levels[..] } {
                forecasts.push((engine, level, Forecast::measure(engine, level, largest, cancel)?));
            }
        }
        let sizes = match baseline {
            _ if !self.sizes.is_empty() => vec![self.sizes.clone(); self.engines.len()],
            Some(baseline) => self.engines.iter().map(|&engine| saved_sizes(baseline, engine)).collect(),
            None => self.default_sizes(|engine, n| {
                let of_engine = forecasts.iter().filter(|forecast| forecast.0 == engine);
                of_engine.map(|forecast| forecast.2.seconds(n)).sum()
            }),
        };

        let mut entries: Vec<Entry> = Vec::new();
        for (engine, level, forecast) in &forecasts {
            let sizes =
                self.engines.iter().zip(&sizes).filter(|(other, _)| *other == engine).flat_map(|(_, sizes)| sizes);
            for (&n, &threads) in sizes.flat_map(|n| self.threads.iter().map(move |threads| (n, threads))) {
                let counter = Counter::new(n).engine(*engine).simd(*level).threads(threads).cancel_with(cancel);
                let engine = counter.settings()?.engine.to_string();
                let subject =
                    Subject { n, engine, simd: Some(level.to_string()), threads: Some(threads), command: None };
                if entries.iter().all(|entry| entry.subject != subject) {
                    let seconds = forecast.seconds(n) / threads.min(queens::usable_cpus()) as f64;
                    entries.push(Entry { subject, counter: Some(counter), seconds, has_baseline: false });
                }
            }
        }
        entries.extend(self.external_entries(or_default(sizes.concat(), Vec::new)));
        for entry in &mut entries {
            entry.has_baseline = baseline.is_some_and(|baseline| baseline.summary_of(&entry.subject).is_some());
        }
        entries.sort_by_key(|entry| entry.subject.n);
        Ok(entries)
    }

    fn external_entries(&self, sizes: Vec<usize>) -> Vec<Entry> {
        let Some(command) = &self.against else { return Vec::new() };
        let threads: Vec<_> =
            if command.contains("{threads}") { self.threads.iter().copied().map(Some).collect() } else { vec![None] };
        let entry = |n, threads| {
            let subject =
                Subject { n, engine: EXTERNAL.to_owned(), simd: None, threads, command: Some(command.clone()) };
            Entry { subject, counter: None, seconds: 0.0, has_baseline: false }
        };
        sizes.into_iter().flat_map(|n| threads.iter().map(move |&threads| entry(n, threads))).collect()
    }

    /// For each engine, the largest sizes that fit the time, given its one-thread seconds at each size.
    pub(super) fn default_sizes(&self, seconds: impl Fn(Engine, usize) -> f64) -> Vec<Vec<usize>> {
        let cpus = queens::usable_cpus();
        let runs = (self.runs + 1) as f64;
        let shares: f64 = self.threads.iter().map(|&threads| 1.0 / threads.min(cpus) as f64).sum();
        let (mut largest, mut total) = (vec![DEFAULT_SIZES; self.engines.len()], 0.0);
        // Keep raising whichever engine's next size is cheapest.
        loop {
            let next = self.engines.iter().zip(&largest).enumerate().filter(|(_, (engine, n))| **n < engine.max_n());
            let costs = next.map(|(number, (&engine, n))| (number, runs * seconds(engine, n + 1)));
            match costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((number, row))
                    if total + row * shares <= DEFAULT_SECONDS && row <= self.max_time.as_secs_f64() =>
                {
                    total += row * shares;
                    largest[number] += 1;
                }
                _ => return largest.into_iter().map(|n| (n + 1 - DEFAULT_SIZES..=n).collect()).collect(),
            }
        }
    }
}

/// The sizes that a saved run timed with this engine.
fn saved_sizes(baseline: &Record, engine: Engine) -> Vec<usize> {
    let rows = baseline.rows.iter().filter(|row| engine == Engine::Auto || row.subject.engine == engine.to_string());
    or_default(rows.filter(|row| !row.times.is_empty()).map(|row| row.subject.n).collect(), Vec::new)
}
