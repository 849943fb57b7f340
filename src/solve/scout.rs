//! Lets the plain search skip placements that have no completion.
//!
//! The plain search can spend years below a few queens that have no completion. When it stalls, a scout asks the far
//! stronger [`Search`] about the queens on its stack, from the top. Only what is proved to have no completion is
//! skipped, so the solutions and their order stay the same.

use super::Halt;
use super::remainder::Remainder;
use super::search::Search;
use super::walk::Walk;

#[derive(Clone, Debug, Default)]
pub(super) struct Scout {
    /// The free rows' columns in the last completion that was found. No prefix of it is worth asking about.
    witness: Option<Vec<u32>>,
    question: Option<Question>,
}

/// Whether these columns of the top free rows have a completion.
#[derive(Clone, Debug)]
struct Question {
    prefix: Vec<u32>,
    search: Search,
}

impl Scout {
    /// Takes one turn, and moves `walk` on if it can. Returns false if the board has no completion at all.
    pub(super) fn advance(&mut self, remainder: &Remainder, walk: &mut Walk) -> bool {
        let stack: Vec<u32> = walk.columns(remainder).collect();
        let open = self.question.take().filter(|question| stack.starts_with(&question.prefix));
        let Some(mut question) = open.or_else(|| self.ask(remainder, &stack)) else { return true };
        match question.search.advance() {
            Halt::Paused => self.question = Some(question),
            Halt::Solved => {
                let solution = question.search.solution();
                self.witness = Some(remainder.rows.iter().map(|&row| solution[row as usize]).collect());
            }
            Halt::Exhausted if question.prefix.is_empty() => return false,
            Halt::Exhausted => (question.prefix.len()..=stack.len()).for_each(|_| walk.take_back(remainder)),
        }
        true
    }

    /// The question about the shortest prefix of `stack` that is not known to have a completion.
    fn ask(&self, remainder: &Remainder, stack: &[u32]) -> Option<Question> {
        let length = match &self.witness {
            Some(witness) => 1 + stack.iter().zip(witness).position(|(column, known)| column != known)?,
            None => 0,
        };
        let prefix = stack[..length].to_vec();
        Some(Question { search: Search::new(remainder.after(&prefix)?, 0), prefix })
    }
}
