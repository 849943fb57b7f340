//! The threads that make the load. Each stays on one CPU for life, so whatever it reports was done there.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use queens::Cancel;

use super::piece::{Answer, Piece, Rig, Workload};
use super::schedule::Crew;

/// Until it has been timed, a piece is taken to be this many times longer than the one before it.
const GROWTH: u32 = 8;

/// How a run of a piece ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Answered(Answer),
    Panicked(String),
    Hung,
    Cancelled,
}

/// What a worker tells the supervisor, with its place in the list of CPUs.
pub(super) enum News {
    Began(usize, Piece),
    Ended { place: usize, piece: Piece, ending: Ending, took: Duration, was_pinned: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Orders {
    pub(super) workload: Workload,
    pub(super) crew: Crew,
    pub(super) until: Instant,
    /// Whether to go on past that time until there are new orders, so that the load has no gaps.
    pub(super) carry_on: bool,
}

/// What the workers share with the supervisor.
#[derive(Default)]
pub(super) struct Noticeboard {
    /// The orders, and how many there have been.
    orders: Mutex<(Option<Orders>, u64)>,
    changed: Condvar,
    pub(super) cancel: Cancel,
}

impl Noticeboard {
    pub(super) fn post(&self, orders: Option<Orders>) {
        let mut posted = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        *posted = (orders, posted.1 + 1);
        self.changed.notify_all();
    }

    /// Stops the workers, even in the middle of a piece.
    pub(super) fn dismiss(&self) {
        self.cancel.cancel();
        self.post(None);
    }

    /// Waits until there is work for this place. Orders that it has not `seen` get a piece, however late it is.
    fn wait_for_orders(&self, place: usize, seen: &mut u64) -> Option<Orders> {
        let is_idle = |(orders, number): &mut (Option<Orders>, u64)| {
            let applies = |orders: Orders| {
                [Crew::Everyone, Crew::Only(place)].contains(&orders.crew)
                    && (orders.carry_on || *number != *seen || Instant::now() < orders.until)
            };
            !self.cancel.is_cancelled() && !orders.is_some_and(applies)
        };
        let posted = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        let posted = self.changed.wait_while(posted, is_idle).unwrap_or_else(PoisonError::into_inner);
        *seen = posted.1;
        posted.0.filter(|_| !self.cancel.is_cancelled())
    }
}

pub(super) struct Worker {
    pub(super) place: usize,
    pub(super) cpu: usize,
    pub(super) pieces: Vec<Piece>,
    pub(super) rig: Arc<dyn Rig>,
    pub(super) noticeboard: Arc<Noticeboard>,
    pub(super) news: Sender<News>,
}

impl Worker {
    pub(super) fn work(self) {
        let Self { place, cpu, rig, noticeboard, .. } = &self;
        let (is_pinned, mut seen) = (rig.pin_to(*cpu), 0);
        let (mut times, mut last) = (HashMap::new(), None);
        while let Some(orders) = noticeboard.wait_for_orders(*place, &mut seen) {
            let piece = self.next_piece(&orders, last, &times);
            // The supervisor only stops listening after it has dismissed the workers.
            let _ = self.news.send(News::Began(*place, piece));
            let started = Instant::now();
            let ending = attempt(&**rig, *cpu, piece, &noticeboard.cancel);
            let (took, was_pinned) = (started.elapsed(), is_pinned && rig.is_on(*cpu));
            let _ = self.news.send(News::Ended { place: *place, piece, ending, took, was_pinned });
            times.insert(piece, took);
            last = Some(piece);
        }
    }

    /// Goes up through the workload's sizes, and back to the smallest when the next would outlast the orders. So a
    /// phase ends on time, and yet no work is dropped unchecked.
    fn next_piece(&self, orders: &Orders, last: Option<Piece>, times: &HashMap<Piece, Duration>) -> Piece {
        let pieces = self.pieces.iter().copied().filter(|piece| piece.workload == orders.workload);
        let fits = |piece: &Piece| {
            let time = times.get(piece).copied().or_else(|| Some(GROWTH * times[&last?]));
            time.is_some_and(|time| Instant::now() + time <= orders.until)
        };
        let larger = pieces.clone().skip_while(|&piece| Some(piece) != last).nth(1).filter(fits);
        larger.or(pieces.clone().next()).expect("every workload has a piece")
    }
}

/// Runs a piece on this thread.
pub(super) fn attempt(rig: &dyn Rig, cpu: usize, piece: Piece, cancel: &Cancel) -> Ending {
    match catch_unwind(AssertUnwindSafe(|| rig.run(cpu, piece, cancel))) {
        Ok(Ok(answer)) => Ending::Answered(answer),
        Ok(Err(_)) if cancel.is_cancelled() => Ending::Cancelled,
        Ok(Err(error)) => Ending::Panicked(error.to_string()),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Ending::Panicked(message.unwrap_or("no message").to_owned())
        }
    }
}
