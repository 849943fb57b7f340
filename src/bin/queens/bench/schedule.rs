//! Decides which rows a benchmark has, and predicts how long each takes.

use std::time::Duration;

use queens::{Cancel, Counter, Engine, Error, Reduction, Simd};
use regex_lite::Regex;

use super::method::Method;
use super::record::Record;
use super::rival::Rival;
use super::subject::{EXTERNAL, Subject};
use crate::failure::{Failure, Outcome};

/// With no sizes given, they are chosen to fill about this many seconds.
const DEFAULT_SECONDS: f64 = 60.0;

/// The number of sizes that each engine then gets: enough to show the growth.
const DEFAULT_SIZES: usize = 3;

/// What the user asked for. An empty list means the default.
#[derive(Default)]
pub(super) struct Request {
    pub(super) sizes: Vec<usize>,
    pub(super) engines: Vec<Engine>,
    pub(super) plans: Vec<u32>,
    pub(super) levels: Vec<Simd>,
    /// `None` leaves the split to the backtracker.
    pub(super) splits: Vec<Option<usize>>,
    pub(super) symmetries: Vec<Reduction>,
    pub(super) threads: Vec<usize>,
    pub(super) runs: usize,
    /// The most that all of one row's runs may take.
    pub(super) max_time: Duration,
    pub(super) rivals: Vec<Rival>,
}

/// A row to be timed.
pub(super) struct Entry {
    pub(super) subject: Subject,
    /// `None` for a rival.
    pub(super) counter: Option<Counter<'static>>,
    /// The pattern that finds a rival's count in its output.
    pub(super) answer: Option<Regex>,
    /// The predicted seconds of one run. Nothing is known yet of a rival's.
    pub(super) seconds: f64,
    /// Whether the baseline timed it. It is then never skipped, or the worst slowdowns would pass unseen.
    pub(super) has_baseline: bool,
}

/// 1, 2, 4 and so on, and last all of them.
pub(super) fn doubling_up_to(all: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&threads| threads < all).chain([all]).collect()
}

/// The items in their order, each once.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

/// What the user chose, or else what the baseline has, or else the default.
fn choose<T: Clone + PartialEq>(chosen: &[T], saved: impl Iterator<Item = T>, default: &[T]) -> Vec<T> {
    let lists = [chosen.to_vec(), saved.collect(), default.to_vec()];
    distinct(lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default())
}

/// Whether a saved row could have come from asking for this engine.
fn is_of_engine(subject: &Subject, engine: Engine) -> bool {
    engine == Engine::Auto || subject.engine.parse() == Ok(engine)
}

impl Request {
    /// Fills in the engines, levels and threads, from `baseline` if there is one, and checks the settings.
    pub(super) fn settle(mut self, baseline: Option<&Record>) -> Outcome<Self> {
        let saved = || baseline.iter().flat_map(|record| &record.rows).map(|row| &row.subject);
        if !self.splits.is_empty() || !self.symmetries.is_empty() {
            let named =
                self.engines.iter().map(|&engine| if engine == Engine::Auto { Engine::Backtrack } else { engine });
            self.engines = choose(&[], named, &[Engine::Backtrack]);
            if !self.engines.contains(&Engine::Backtrack) {
                return Err(Failure::usage(
                    "--split-rows and --symmetry are for the backtracker; add backtrack to --engine, or leave it out",
                ));
            }
        }
        let saved_engines = saved().filter_map(|subject| subject.engine.parse().ok());
        self.engines = choose(&self.engines, saved_engines, &[Engine::Backtrack, Engine::Join]);

        let saved_levels = saved().filter_map(|subject| subject.simd.as_deref()?.parse().ok());
        let levels =
            choose(&self.levels, saved_levels.filter(|level| Simd::available().contains(level)), &[Simd::Auto]);
        let settled = |level| Counter::new(0).simd(level).settings().map(|settings| settings.simd);
        self.levels = distinct(levels.into_iter().map(settled).collect::<Result<Vec<_>, _>>()?);

        let saved_threads = saved().filter_map(|subject| subject.threads);
        self.threads = choose(&self.threads, saved_threads, &doubling_up_to(queens::usable_cpus()));

        for &plan in &self.plans {
            if !self.engines.iter().any(|&engine| has_plan(engine, plan)) {
                return Err(Failure::usage(format_args!(
                    "none of these engines has a plan {plan}; leave out --plan for the newest"
                )));
            }
        }
        Ok(self)
    }

    /// Every combination of settings that one engine is to be timed with.
    fn methods(&self, engine: Engine, baseline: Option<&Record>) -> Vec<Method> {
        let saved = || {
            let subjects = baseline.into_iter().flat_map(|record| &record.rows).map(|row| &row.subject);
            subjects.filter(|subject| is_of_engine(subject, engine))
        };
        let plans = choose(&self.plans, saved().filter_map(|subject| subject.plan), &[]);
        let plans = choose(&[], plans.into_iter().filter(|&plan| has_plan(engine, plan)).map(Some), &[None]);
        // The reference engine has no vector levels.
        let levels = if engine == Engine::Reference { &[Simd::Portable] } else { &self.levels[..] };
        let mut splits = vec![None];
        let mut symmetries = vec![Reduction::Full];
        if engine == Engine::Backtrack {
            splits = choose(&self.splits, saved().map(|subject| subject.split_rows), &splits);
            let saved_symmetries = saved().filter_map(|subject| subject.symmetry.as_deref()?.parse().ok());
            symmetries = choose(&self.symmetries, saved_symmetries, &symmetries);
        }

        let mut methods = Vec::new();
        for &plan in &plans {
            for &simd in levels {
                for &symmetry in &symmetries {
                    methods.extend(splits.iter().map(|&split_rows| Method {
                        engine,
                        plan,
                        simd,
                        split_rows,
                        symmetry,
                    }));
                }
            }
        }
        methods
    }

    /// The sizes that the user gave, or else those that the baseline timed with this engine. `None` if there is neither.
    fn given_sizes(&self, engine: Engine, baseline: Option<&Record>) -> Option<Vec<usize>> {
        let saved = baseline.into_iter().flat_map(Record::timed_rows).map(|row| &row.subject);
        let saved = saved.filter(|subject| is_of_engine(subject, engine)).map(|subject| subject.n);
        (!self.sizes.is_empty() || baseline.is_some()).then(|| choose(&self.sizes, saved, &[]))
    }

    /// The rows of a settled request, by size.
    pub(super) fn entries(&self, baseline: Option<&Record>, cancel: &Cancel) -> Result<Vec<Entry>, Error> {
        let cpus = queens::usable_cpus();
        let one_run = self.max_time.as_secs_f64() / (self.runs + 1) as f64;
        let most_threads = self.threads.iter().copied().max().unwrap_or(1).min(cpus);

        let mut forecasts = Vec::new();
        for method in self.engines.iter().flat_map(|&engine| self.methods(engine, baseline)) {
            let forecast = match self.given_sizes(method.engine, baseline).map(|sizes| sizes.into_iter().max()) {
                Some(None) => continue,
                Some(Some(largest)) => {
                    // A size that is refused should be refused before any waiting.
                    method.subject(largest, 1)?;
                    method.forecast(largest, one_run * most_threads as f64, cancel)?
                }
                None => method.forecast(usize::MAX, one_run.min(DEFAULT_SECONDS * most_threads as f64), cancel)?,
            };
            forecasts.push((method, forecast));
        }
        let largest_defaults = self.largest_default_sizes(|engine, n| {
            let of_engine = forecasts.iter().filter(|(method, _)| method.engine == engine);
            of_engine.map(|(_, forecast)| forecast.seconds(n)).collect()
        });

        let mut entries = Vec::new();
        for (&engine, largest) in self.engines.iter().zip(largest_defaults) {
            let sizes = self.given_sizes(engine, baseline);
            let sizes = sizes.unwrap_or_else(|| (largest + 1 - DEFAULT_SIZES..=largest).collect());
            for (method, forecast) in forecasts.iter().filter(|(method, _)| method.engine == engine) {
                for (&n, &threads) in sizes.iter().flat_map(|n| self.threads.iter().map(move |threads| (n, threads))) {
                    entries.push(Entry {
                        subject: method.subject(n, threads)?,
                        counter: Some(method.counter(n, threads).cancel_with(cancel)),
                        answer: None,
                        seconds: forecast.seconds(n) / threads.min(cpus) as f64,
                        has_baseline: false,
                    });
                }
            }
        }
        let sizes = distinct(entries.iter().map(|entry| entry.subject.n));
        entries.extend(self.rivals.iter().flat_map(|rival| self.rival_entries(rival, &sizes)));

        // Two engines can come to the same row, since the backtracker counts the boards that are too small to join.
        let mut seen = std::collections::HashSet::new();
        entries.retain(|entry| seen.insert(entry.subject.clone()));
        for entry in &mut entries {
            entry.has_baseline = baseline.is_some_and(|baseline| baseline.summary_of(&entry.subject).is_some());
        }
        entries.sort_by_key(|entry| entry.subject.n);
        Ok(entries)
    }

    fn rival_entries(&self, rival: &Rival, sizes: &[usize]) -> Vec<Entry> {
        let takes_threads = rival.command.contains("{threads}");
        let threads = if takes_threads { self.threads.iter().copied().map(Some).collect() } else { vec![None] };
        let entry = |n, threads| Entry {
            subject: Subject {
                n,
                engine: EXTERNAL.to_owned(),
                threads,
                command: Some(rival.command.clone()),
                name: rival.name.clone(),
                ..Subject::default()
            },
            counter: None,
            answer: rival.answer.clone(),
            seconds: 0.0,
            has_baseline: false,
        };
        sizes.iter().flat_map(|&n| threads.iter().map(move |&threads| entry(n, threads))).collect()
    }

    /// For each engine, the largest size that fits the time, given the one-thread seconds of each of its methods.
    pub(super) fn largest_default_sizes(&self, seconds: impl Fn(Engine, usize) -> Vec<f64>) -> Vec<usize> {
        let cpus = queens::usable_cpus();
        let runs = (self.runs + 1) as f64;
        let shares: f64 = self.threads.iter().map(|&threads| 1.0 / threads.min(cpus) as f64).sum();
        // The seconds that an engine's rows of one size add, unless one of those rows would be skipped.
        let cost = |engine: Engine, n: usize| {
            let methods = (n <= engine.max_n()).then(|| seconds(engine, n))?;
            let all_fit = methods.iter().all(|seconds| runs * seconds <= self.max_time.as_secs_f64());
            all_fit.then(|| runs * shares * methods.iter().sum::<f64>())
        };

        let mut largest = vec![DEFAULT_SIZES; self.engines.len()];
        let mut total = 0.0;
        // Keep raising whichever engine's next size is cheapest.
        loop {
            let next =
                self.engines.iter().zip(&mut largest).filter_map(|(&engine, n)| Some((cost(engine, *n + 1)?, n)));
            match next.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((cost, n)) if total + cost <= DEFAULT_SECONDS => {
                    total += cost;
                    *n += 1;
                }
                _ => return largest,
            }
        }
    }
}

fn has_plan(engine: Engine, plan: u32) -> bool {
    // `Auto` chooses the join at this size.
    const TYPICAL_N: usize = 18;
    Counter::new(TYPICAL_N).engine(engine).plan(plan).settings().is_ok()
}
