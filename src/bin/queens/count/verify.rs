//! `count --verify`: a second count, by an engine that shares no search code with the first.

use std::time::Duration;

use queens::{Count, Counter, Engine, Error};

use crate::failure::Outcome;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::units;

/// A second count is announced if it will take longer than this.
const LONG_SECONDS: f64 = 5.0;

/// No smaller board takes either fast engine that long.
const LEAST_LONG_N: usize = 17;

/// Roughly how many times longer the reference engine takes than the backtracker.
const REFERENCE_SLOWDOWN: f64 = 300.0;

fn second_engine(first: Engine, n: usize, is_from: bool) -> Engine {
    let join_can = !is_from && (2..=Engine::Join.max_n()).contains(&n);
    match first {
        Engine::Backtrack if join_can => Engine::Join,
        Engine::Backtrack => Engine::Reference,
        _ => Engine::Backtrack,
    }
}

/// Says, before either count starts, when the second will take long.
pub(super) fn warn_if_long(counter: &Counter<'_>, is_from: bool, console: Console) -> Outcome {
    let first = counter.settings()?;
    let engine = second_engine(first.engine, first.n, is_from);
    // The reference engine's units are too large to sample.
    let (sampled, slowdown) =
        if engine == Engine::Reference { (Engine::Backtrack, REFERENCE_SLOWDOWN) } else { (engine, 1.0) };
    if engine == Engine::Reference || first.n >= LEAST_LONG_N {
        let seconds = slowdown * counter.clone().engine(sampled).estimate(Duration::from_millis(100))?.seconds;
        if seconds > LONG_SECONDS {
            console.note(format_args!(
                "Verifying with the {engine} engine will take roughly {} more",
                units::time(seconds)
            ));
        }
    }
    Ok(())
}

/// Fails unless a second engine agrees with `first`, and an empty board's count meets the mod-8 identity.
pub(super) fn verify(counter: &Counter<'_>, is_from: bool, first: &Count, console: Console) -> Outcome {
    let engine = second_engine(first.engine, first.n, is_from);
    let display = ProgressDisplay::new(console, format!("n = {}, verifying", first.n));
    let second = counter.clone().engine(engine).unique(!is_from && first.unique.is_none());
    let second = second.on_progress(|progress| display.update(progress)).run()?;
    if second.solutions != first.solutions {
        let [first, second] =
            [first, &second].map(|count| format!("the {} engine gives {}", count.engine, count.solutions));
        return Err(Error::WrongCount(format!("{first}, but {second}")).into());
    }
    let identity = if is_from || first.n < 2 { "" } else { ", and the mod-8 identity holds" };
    let time = units::time(second.elapsed.as_secs_f64());
    console.note(format_args!("n = {}: verified in {time}: the {engine} engine agrees{identity}", first.n));
    Ok(())
}
