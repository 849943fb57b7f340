//! The signatures that runs of one piece have given, and which of them to believe.
//!
//! A signature has no published value. So that the right one never rests on a single suspect core, it is the one that
//! the most CPUs agree on, among the runs whose count was right. A run that was moved off its CPU must agree too, but
//! it adds no CPU to its side, since it may have run on any.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(super) struct Votes {
    /// For each signature, the CPUs whose workers gave it, and whether they ever did so on that CPU.
    voters: BTreeMap<u64, BTreeMap<usize, bool>>,
    /// For each signature, whether more than one run gave it. A glitch is all but certain never to repeat.
    repeated: BTreeSet<u64>,
}

impl Votes {
    pub(super) fn cast(&mut self, cpu: usize, was_on_cpu: bool, signature: u64) {
        if self.voters.contains_key(&signature) {
            self.repeated.insert(signature);
        }
        *self.voters.entry(signature).or_default().entry(cpu).or_default() |= was_on_cpu;
    }

    /// The CPUs that gave any other signature than this.
    pub(super) fn opponents(&self, signature: u64) -> impl Iterator<Item = usize> {
        self.voters.iter().filter(move |(other, _)| **other != signature).flat_map(|(_, cpus)| cpus.keys()).copied()
    }

    /// The signature to believe, unless there is a tie.
    pub(super) fn winner(&self) -> Option<u64> {
        let cpus = |signature: u64| self.voters[&signature].values().filter(|&&was_on_cpu| was_on_cpu).count();
        let support = |signature: u64| (cpus(signature), self.repeated.contains(&signature));
        let best = self.voters.keys().copied().max_by_key(|&signature| support(signature))?;
        self.voters.keys().all(|&other| other == best || support(other) < support(best)).then_some(best)
    }

    /// Removes the votes that lost, which are all of them in a tie, and returns them as they were cast.
    pub(super) fn take_losers(&mut self) -> Vec<(usize, bool, u64)> {
        let winner = self.winner();
        let mut losers = Vec::new();
        self.voters.retain(|&signature, cpus| {
            let lost = cpus.iter().filter(|_| Some(signature) != winner);
            losers.extend(lost.map(|(&cpu, &was_on_cpu)| (cpu, was_on_cpu, signature)));
            Some(signature) == winner
        });
        self.repeated.retain(|&signature| Some(signature) == winner);
        losers
    }
}
