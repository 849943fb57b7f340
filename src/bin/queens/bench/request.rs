//! What a benchmark is asked to time. What the user leaves out comes from the baseline, or else from a default.

use queens::{Counter, Engine, Error, Reduction, Simd};

use super::arguments::Args;
use super::distinct;
use super::record::Record;
use super::subject::Subject;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

const DEFAULT_RUNS: usize = 5;

/// The flags, with the settings that all engines share filled in.
pub(super) struct Request<'a> {
    pub(super) args: &'a Args,
    pub(super) baseline: Option<&'a Record>,
    pub(super) engines: Vec<Engine>,
    levels: Vec<Simd>,
    pub(super) threads: Vec<usize>,
    /// The runs of each row, with the one to warm up.
    pub(super) rounds: usize,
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

impl<'a> Request<'a> {
    /// Fails if the flags do not go together.
    pub(super) fn new(args: &'a Args, baseline: Option<&'a Record>) -> Outcome<Self> {
        check_rivals(args)?;
        let saved = || saved_subjects(baseline, Engine::Auto);
        let saved_engines = saved().filter_map(|subject| subject.engine.parse().ok());
        let mut engines = choose(&args.engine, saved_engines, &[Engine::Backtrack, Engine::Join]);
        if !args.split_rows.is_empty() || !args.symmetry.is_empty() {
            let named = args.engine.iter().map(|&it| if it == Engine::Auto { Engine::Backtrack } else { it });
            engines = choose(&[], named, &[Engine::Backtrack]);
            if !engines.contains(&Engine::Backtrack) {
                return Err(Failure::usage(
                    "--split-rows and --symmetry are for the backtracker; add backtrack to --engine, or leave it out",
                ));
            }
        }

        let saved_levels = saved().filter_map(|subject| subject.simd.as_deref()?.parse().ok());
        let levels = choose(&args.simd, saved_levels.filter(|level| Simd::available().contains(level)), &[Simd::Auto]);
        let settled = |level| Counter::new(0).simd(level).settings().map(|settings| settings.simd);
        let levels = distinct(levels.into_iter().map(settled).collect::<Result<Vec<_>, _>>()?);

        let saved_threads = saved().filter_map(|subject| subject.threads);
        let threads = choose(&args.threads.concat(), saved_threads, &doubling_up_to(queens::usable_cpus()));

        if let Some(plan) = args.plan.iter().find(|&&plan| !engines.iter().any(|&engine| has_plan(engine, plan))) {
            let message = format!("none of these engines has a plan {plan}; leave out --plan for the newest");
            return Err(Failure::usage(message));
        }
        Ok(Self { args, baseline, engines, levels, threads, rounds: args.runs.unwrap_or(DEFAULT_RUNS) + 1 })
    }

    pub(super) fn most_threads(&self) -> usize {
        self.threads.iter().copied().max().unwrap_or(1)
    }

    /// The most seconds that one run may take, if its row is to keep within `--max-time`.
    pub(super) fn longest_run(&self) -> f64 {
        self.args.max_time.as_secs_f64() / self.rounds as f64
    }

    /// Every combination of settings that one engine is to be timed with.
    pub(super) fn methods(&self, engine: Engine) -> Vec<Method> {
        let saved = || saved_subjects(self.baseline, engine);
        let plans = choose(&self.args.plan, saved().filter_map(|subject| subject.plan), &[]);
        let plans = choose(&[], plans.into_iter().filter(|&plan| has_plan(engine, plan)).map(Some), &[None]);
        // The reference engine has no vector levels.
        let levels = if engine == Engine::Reference { &[Simd::Portable] } else { &self.levels[..] };
        let mut splits = vec![None];
        let mut symmetries = vec![Reduction::Full];
        if engine == Engine::Backtrack {
            splits = choose(&self.args.split_rows.concat(), saved().map(|subject| subject.split_rows), &splits);
            let saved_symmetries = saved().filter_map(|subject| subject.symmetry.as_deref()?.parse().ok());
            symmetries = choose(&self.args.symmetry, saved_symmetries, &symmetries);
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
    pub(super) fn given_sizes(&self, engine: Engine) -> Option<Vec<usize>> {
        let saved = self.baseline.map(|baseline| baseline.timed_rows().map(|row| &row.subject));
        let saved = saved.map(|saved| saved.filter(|it| is_of_engine(it, engine)).map(|it| it.n).collect());
        self.args.sizes.clone().or(saved).map(distinct)
    }
}

/// Commands pair up with their names and patterns in order. A single pattern serves for all.
fn check_rivals(Args { against: commands, against_name: names, answer: answers, .. }: &Args) -> Outcome {
    if names.len() > commands.len() {
        return Err(Failure::usage("there are more names than rivals; give one --against-name for each --against"));
    }
    if answers.len() > 1 && answers.len() != commands.len() {
        return Err(Failure::usage("give one --answer for all rivals, or one for each --against"));
    }
    let repeated = names.iter().enumerate().find(|&(number, name)| names[..number].contains(name));
    let Some(name) = repeated.map(|(_, name)| one_line(name)) else { return Ok(()) };
    Err(Failure::usage(format_args!("two rivals are called {name}; give each its own --against-name")))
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
        let counter = Counter::new(n).engine(self.engine).simd(self.simd).threads(threads);
        let counter = self.split_rows.into_iter().fold(counter, Counter::split_rows);
        let counter = if self.symmetry == Reduction::Full { counter } else { counter.symmetry(self.symmetry) };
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
