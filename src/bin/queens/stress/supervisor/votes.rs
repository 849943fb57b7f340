//! The signatures that runs of one piece have given, and which of them to believe.
//!
//! A signature has no published value. So that the right one never rests on a single suspect core, it is the one that
//! the most CPUs agree on, among the runs whose count was right.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Votes {
    /// For each signature, the CPUs that gave it.
    voters: BTreeMap<u64, BTreeSet<usize>>,
    /// For each signature, whether more than one run gave it. A glitch is all but certain never to repeat.
    repeated: BTreeSet<u64>,
}

impl Votes {
    pub(super) fn cast(&mut self, cpu: usize, signature: u64) {
        if self.voters.contains_key(&signature) {
            self.repeated.insert(signature);
        }
        self.voters.entry(signature).or_default().insert(cpu);
    }

    pub(super) fn is_unanimous(&self) -> bool {
        self.voters.len() <= 1
    }

    /// The CPUs that gave any other signature than this.
    pub(super) fn opponents(&self, signature: u64) -> impl Iterator<Item = usize> {
        self.voters.iter().filter(move |(other, _)| **other != signature).flat_map(|(_, cpus)| cpus).copied()
    }

    /// The signature to believe, unless there is a tie.
    pub(super) fn winner(&self) -> Option<u64> {
        let support = |signature: u64| (self.voters[&signature].len(), self.repeated.contains(&signature));
        let best = self.voters.keys().copied().max_by_key(|&signature| support(signature))?;
        self.voters.keys().all(|&other| other == best || support(other) < support(best)).then_some(best)
    }

    /// Removes the votes that lost, which are all of them in a tie, and returns each one's CPU and signature.
    pub(super) fn take_losers(&mut self) -> Vec<(usize, u64)> {
        let winner = self.winner();
        let mut losers = Vec::new();
        self.voters.retain(|&signature, cpus| {
            losers.extend(cpus.iter().filter(|_| Some(signature) != winner).map(|&cpu| (cpu, signature)));
            Some(signature) == winner
        });
        self.repeated.retain(|&signature| Some(signature) == winner);
        losers
    }
}
