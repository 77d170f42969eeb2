//! What changes as a conversation goes on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::plan::Source;
use crate::format::{MockCase, MockTool};
use crate::matching::State;

#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// Into the plan's steps.
    pub step: Option<usize>,
    pub state: State,
    /// By source and case.
    uses: FxHashMap<(usize, usize), u64>,
}

/// A case's answer, before it is counted.
pub(crate) struct Turn {
    source: usize,
    mock: Arc<MockTool>,
    case: usize,
}

impl Turn {
    #[inline(always)]
    pub fn of(source: &Source, case: &MockCase) -> Self {
        Self { source: source.serial, mock: Arc::clone(&source.mock), case: case.position }
    }
}

impl Progress {
    pub fn uses(&self, source: &Source, case: &MockCase) -> u64 {
        self.uses.get(&(source.serial, case.position)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn is_used_up(&self, source: &Source, case: &MockCase) -> bool {
        case.times.is_some_and(|times| self.uses(source, case) >= times)
    }

    /// Which response of the case's sequence is due. The last repeats.
    #[inline(always)]
    pub fn due_response(&self, source: &Source, case: &MockCase) -> usize {
        match case.respond.len() {
            ..=1 => 0,
            count => self.uses(source, case).min(count as u64 - 1) as usize,
        }
    }

    /// Counts the use, and stores the case's state.
    pub fn take_turn(&mut self, turn: &Turn) {
        *self.uses.entry((turn.source, turn.case)).or_default() += 1;
        let case = turn.mock.cases.get(turn.mock.cases.partition_point(|case| case.position < turn.case));
        self.state.extend(case.iter().flat_map(|case| &case.set_state).cloned());
    }
}
