//! What a benchmark is asked to time. What the user leaves out comes from the baseline, or else from a default.

use std::time::Duration;

use queens::{Counter, Engine, Error, Reduction, Simd};

use super::distinct;
use super::record::Record;
use super::rival::Rival;
use super::subject::Subject;
use crate::failure::{Failure, Outcome};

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
    /// Whether the others go on when a rival is wrong or crashes.
    pub(super) keep_going: bool,
}

/// 1, 2, 4 and so on, and last all of them.
pub(super) fn doubling_up_to(all: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&threads| threads < all).chain([all]).collect()
}

/// What the user chose, or else what the baseline has, or else the default.
fn choose<T: Clone + PartialEq>(chosen: &[T], saved: impl Iterator<Item = T>, default: &[T]) -> Vec<T> {
    let lists = [chosen.to_vec(), saved.collect(), default.to_vec()];
    distinct(lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default())
}

/// What the baseline's rows time, as far as they could have come from asking for this engine.
fn saved_subjects(baseline: Option<&Record>, engine: Engine) -> impl Iterator<Item = &Subject> {
    let subjects = baseline.into_iter().flat_map(|record| &record.rows).map(|row| &row.subject);
    subjects.filter(move |subject| is_of_engine(subject, engine))
}

fn is_of_engine(subject: &Subject, engine: Engine) -> bool {
    engine == Engine::Auto || subject.engine.parse() == Ok(engine)
}

impl Request {
    /// Whether the flags that the user gave, before [`Self::settle`] adds to them, leave this saved row in.
    pub(super) fn includes(&self, saved: &Subject) -> bool {
        fn allows<T: PartialEq>(chosen: &[T], saved: Option<T>) -> bool {
            chosen.is_empty() || saved.is_some_and(|saved| chosen.contains(&saved))
        }
        saved.command.is_none()
            && allows(&self.sizes, Some(saved.n))
            && allows(&self.engines, saved.engine.parse().ok())
            && allows(&self.plans, saved.plan)
            && allows(&self.levels, saved.simd.as_ref().and_then(|level| level.parse().ok()))
            && allows(&self.splits, saved.symmetry.as_ref().map(|_| saved.split_rows))
            && allows(&self.symmetries, saved.symmetry.as_ref().and_then(|symmetry| symmetry.parse().ok()))
            && allows(&self.threads, saved.threads)
    }

    /// Fills in the engines, levels and threads, from `baseline` if there is one, and checks the settings.
    pub(super) fn settle(mut self, baseline: Option<&Record>) -> Outcome<Self> {
        let saved = || saved_subjects(baseline, Engine::Auto);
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

        match self.plans.iter().find(|&&plan| !self.engines.iter().any(|&engine| has_plan(engine, plan))) {
            Some(plan) => Err(Failure::usage(format_args!(
                "none of these engines has a plan {plan}; leave out --plan for the newest"
            ))),
            None => Ok(self),
        }
    }

    /// Every combination of settings that one engine is to be timed with.
    pub(super) fn methods(&self, engine: Engine, baseline: Option<&Record>) -> Vec<Method> {
        let saved = || saved_subjects(baseline, engine);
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
                    let method = |&split_rows| Method { engine, plan, simd, split_rows, symmetry };
                    methods.extend(splits.iter().map(method));
                }
            }
        }
        methods
    }

    /// The sizes that the user gave, or else those that the baseline timed with this engine. `None` if there is neither.
    pub(super) fn given_sizes(&self, engine: Engine, baseline: Option<&Record>) -> Option<Vec<usize>> {
        let saved = baseline.into_iter().flat_map(Record::timed_rows).map(|row| &row.subject);
        let saved = saved.filter(|subject| is_of_engine(subject, engine)).map(|subject| subject.n);
        (!self.sizes.is_empty() || baseline.is_some()).then(|| choose(&self.sizes, saved, &[]))
    }
}

fn has_plan(engine: Engine, plan: u32) -> bool {
    // `Auto` chooses the join at this size.
    const TYPICAL_N: usize = 18;
    Counter::new(TYPICAL_N).engine(engine).plan(plan).settings().is_ok()
}

/// One way to count: an engine with all of its settings but the size and the threads.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Method {
    pub(super) engine: Engine,
    /// `None` for the newest.
    pub(super) plan: Option<u32>,
    pub(super) simd: Simd,
    pub(super) split_rows: Option<usize>,
    pub(super) symmetry: Reduction,
}

impl Method {
    /// A counter for one size. Where the engine that counts this size lacks the plan, it takes its newest.
    pub(super) fn counter(&self, n: usize, threads: usize) -> Counter<'static> {
        let mut counter = Counter::new(n).engine(self.engine).simd(self.simd).threads(threads);
        if let Some(rows) = self.split_rows {
            counter = counter.split_rows(rows);
        }
        if self.symmetry != Reduction::Full {
            counter = counter.symmetry(self.symmetry);
        }
        let with_plan = self.plan.map(|plan| counter.clone().plan(plan));
        with_plan.filter(|counter| !matches!(counter.settings(), Err(Error::NoSuchPlan { .. }))).unwrap_or(counter)
    }

    /// Checks the settings, and describes what would run.
    pub(super) fn subject(&self, n: usize, threads: usize) -> Result<Subject, Error> {
        let settings = self.counter(n, threads).settings()?;
        Ok(Subject {
            n,
            engine: settings.engine.to_string(),
            plan: Some(settings.plan),
            simd: Some(self.simd.to_string()),
            threads: Some(threads),
            split_rows: self.split_rows,
            symmetry: (settings.engine == Engine::Backtrack).then(|| self.symmetry.to_string()),
            ..Subject::default()
        })
    }
}
