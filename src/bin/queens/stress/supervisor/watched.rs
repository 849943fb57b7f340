//! One worker as the supervisor sees it. Nothing that the worker says is trusted until it has been checked here.

use std::io;
use std::time::{Duration, Instant};

use crate::output::units;
use crate::stress::fault::{Kind, Symptom};
use crate::stress::link::{Cause, Link, Message, News, ORDERS_LAST, Order};
use crate::stress::piece::{Answer, Piece};
use crate::stress::settings::Settings;

/// A worker that is stopped reads no orders. With more than this many waiting, a write to its pipe could block.
const MAX_UNREAD_ORDERS: u64 = 16;

/// How often a silent worker is looked at.
const EXAMINE_EVERY: Duration = Duration::from_millis(250);

/// Waiting for a CPU that other programs keep busy is no hang. But a CPU that has locked up looks just the same, so
/// such time still counts, this many times slower.
const WAITING_DISCOUNT: u32 = 30;

pub(super) enum Event {
    Ready {
        could_pin: bool,
    },
    /// The answer is right, but for its signature, which has yet to be compared.
    Answered {
        piece: Piece,
        answer: Answer,
        took: Duration,
        cpu_time: Duration,
        was_on_cpu: bool,
    },
    /// The worker is of no further use.
    Failed(Trouble),
    /// The system would not let the worker run.
    Refused(io::Error),
}

pub(super) struct Trouble {
    pub(super) cpu: usize,
    pub(super) piece: Piece,
    pub(super) symptom: Symptom,
    pub(super) was_on_cpu: bool,
    pub(super) is_failed_allocation: bool,
}

impl Trouble {
    pub(super) fn new(cpu: usize, piece: Piece, symptom: Symptom, was_on_cpu: bool) -> Self {
        Self { cpu, piece, symptom, was_on_cpu, is_failed_allocation: false }
    }
}

/// The time since a worker that owes a message last sent one.
#[derive(Default)]
struct Silence {
    unexamined: Duration,
    /// The part of it that counts toward a hang.
    counted: Duration,
    last_cpu_time: Option<Duration>,
}

pub(super) struct Watched<'a> {
    settings: &'a Settings,
    cpu: usize,
    link: Box<dyn Link>,
    started: Instant,
    is_ready: bool,
    is_idle: bool,
    is_in_piece: bool,
    /// The piece in hand, or else the last one.
    pub(super) piece: Piece,
    began_on_cpu: bool,
    held_order: Option<Order>,
    orders_sent: u64,
    orders_read: u64,
    since_order: Duration,
    silence: Silence,
}

impl<'a> Watched<'a> {
    pub(super) fn launch(settings: &'a Settings, cpu: usize) -> io::Result<Self> {
        let link = (settings.launcher)(cpu).map_err(|error| refusal(cpu, &format!("could not start: {error}")))?;
        Ok(Self {
            settings,
            cpu,
            link,
            started: Instant::now(),
            is_ready: false,
            is_idle: false,
            is_in_piece: false,
            piece: Piece { workload: settings.schedule.workloads[0], unit: settings.units.start },
            began_on_cpu: true,
            held_order: None,
            orders_sent: 0,
            orders_read: 0,
            since_order: Duration::ZERO,
            silence: Silence::default(),
        })
    }

    pub(super) fn order(&mut self, order: Order) {
        self.held_order = Some(order);
        self.send_held_order();
    }

    fn send_held_order(&mut self) {
        if let Some(order) = self.held_order.take_if(|_| self.orders_sent - self.orders_read < MAX_UNREAD_ORDERS) {
            self.link.send(&order);
            self.orders_sent += 1;
            self.since_order = Duration::ZERO;
        }
    }

    /// Whether the worker has carried out all its orders, and so owes no message.
    pub(super) fn is_done(&self) -> bool {
        self.is_idle && self.orders_read == self.orders_sent && self.held_order.is_none()
    }

    /// What has happened since the last call, which was `step` ago. Nothing follows a failure or a refusal.
    pub(super) fn poll(&mut self, step: Duration) -> Vec<Event> {
        let mut events = Vec::new();
        if !self.is_done() {
            self.silence.unexamined += step;
        }
        while let Some(news) = self.link.receive() {
            self.silence = Silence::default();
            events.extend(match news {
                News::Message(message) => self.understand(message),
                News::Nonsense(line) => Some(self.failure(Kind::Nonsense, "a message", &line)),
                News::Died(cause, description) => Some(self.mourn(cause, &description)),
            });
            if matches!(events.last(), Some(Event::Failed(_) | Event::Refused(_))) {
                return events;
            }
        }
        self.send_held_order();
        self.since_order += step;
        if self.since_order >= ORDERS_LAST / 4 && !self.is_idle && self.orders_read == self.orders_sent {
            self.order(Order::Renew);
        }
        if self.has_hung() {
            let actual = format!("no answer in {}", units::time(self.settings.patience.as_secs_f64()));
            events.push(self.failure(Kind::Hang, "an answer", &actual));
        }
        events
    }

    fn understand(&mut self, message: Message) -> Option<Event> {
        let is_between_pieces = self.is_ready && !self.is_in_piece;
        let possible_orders = self.orders_read..=self.orders_sent;
        let Settings { schedule, units, .. } = self.settings;
        let is_in_test = |piece: Piece| schedule.workloads.contains(&piece.workload) && units.contains(&piece.unit);
        match message {
            Message::Ready { could_pin } if !self.is_ready => {
                self.is_ready = true;
                Some(Event::Ready { could_pin })
            }
            Message::Began { piece, orders_read, pinned_to }
                if is_between_pieces && possible_orders.contains(&orders_read) && is_in_test(piece) =>
            {
                self.is_idle = false;
                self.is_in_piece = true;
                self.piece = piece;
                self.orders_read = orders_read;
                self.began_on_cpu = pinned_to == Some(self.cpu);
                None
            }
            Message::Ended { answer, took, cpu_time, pinned_to }
                if self.is_in_piece && took / 2 <= self.started.elapsed() =>
            {
                self.is_in_piece = false;
                let piece = self.piece;
                let was_on_cpu = self.began_on_cpu && pinned_to == Some(self.cpu);
                Some(match Symptom::of_answer(answer, piece, self.settings.simd) {
                    Some(symptom) => Event::Failed(Trouble::new(self.cpu, piece, symptom, was_on_cpu)),
                    None => Event::Answered { piece, answer, took, cpu_time, was_on_cpu },
                })
            }
            Message::Idle { orders_read } if is_between_pieces && possible_orders.contains(&orders_read) => {
                self.is_idle = true;
                self.orders_read = orders_read;
                None
            }
            Message::Panicked(text) => Some(self.failure(Kind::Panic, "an answer", &format!("a panic: {text}"))),
            _ => Some(self.failure(Kind::Nonsense, "a message that fits", &format!("{message:?}"))),
        }
    }

    fn mourn(&self, cause: Cause, description: &str) -> Event {
        if cause == Cause::System || cause != Cause::Signal && !self.is_ready {
            return Event::Refused(refusal(self.cpu, description));
        }
        let symptom = Symptom::new(Kind::Crash, "an answer", &format!("the worker {description}"));
        Event::Failed(Trouble { is_failed_allocation: cause == Cause::FailedAllocation, ..self.trouble(symptom) })
    }

    fn failure(&self, kind: Kind, expected: &str, actual: &str) -> Event {
        Event::Failed(self.trouble(Symptom::new(kind, expected, actual)))
    }

    fn trouble(&self, symptom: Symptom) -> Trouble {
        Trouble::new(self.cpu, self.piece, symptom, self.began_on_cpu && !self.link.has_strayed())
    }

    fn has_hung(&mut self) -> bool {
        let silence = &mut self.silence;
        if silence.unexamined >= EXAMINE_EVERY {
            let waited = std::mem::take(&mut silence.unexamined);
            let cpu_time = self.link.cpu_time_if_runnable();
            let used = cpu_time.map(|now| now.saturating_sub(silence.last_cpu_time.unwrap_or(now)));
            silence.counted += used.map_or(waited, |used| used.max(waited / WAITING_DISCOUNT));
            silence.last_cpu_time = cpu_time;
        }
        silence.counted >= self.settings.patience
    }
}

pub(super) fn refusal(cpu: usize, what_happened: &str) -> io::Error {
    io::Error::other(format!("the worker for CPU {cpu} {what_happened}. This is no fault of the CPU"))
}
