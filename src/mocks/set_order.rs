//! The order in which sets and stubs are tried.

use std::sync::Arc;

use crate::format::{MockCase, MockSet};
use crate::matching::Index;

/// A set at one place in one list. The same set listed twice counts its uses twice.
#[derive(Clone, Debug)]
pub struct Listing {
    pub set: Arc<MockSet>,
    /// For each of the set's tools, the index of its cases.
    pub(super) case_indexes: Arc<[Arc<Index>]>,
    /// The position of its step among the plan's steps.
    pub step: Option<usize>,
    /// Its position in the list that the set came in.
    pub index: usize,
    /// The depth of the fork that added the set, or 0 for the mocks that were loaded first. Deeper sets are tried
    /// first.
    pub depth: usize,
    /// For a stub, which is a set of one case: where it was written.
    pub stub: Option<Arc<str>>,
    /// The number that lint findings and guard warnings give a tool's first case.
    pub first_case_number: usize,
}

impl Listing {
    pub fn new(set: MockSet, step: Option<usize>, index: usize, depth: usize) -> Self {
        let case_indexes = set.tools.iter().map(|tool| Arc::new(Index::of(&tool.cases))).collect();
        Self { set: Arc::new(set), case_indexes, step, index, depth, stub: None, first_case_number: 0 }
    }

    pub fn case_number(&self, case: &MockCase) -> usize {
        self.first_case_number + case.position
    }

    pub fn is_tried_in(&self, step: Option<usize>) -> bool {
        self.step.is_none() || self.step == step
    }
}

/// Puts listings, which are in the order that they were added, into the order that a call tries them:
///
/// 1. For each fork, the newest first: its stubs, the sets of its steps, and its other sets.
/// 2. For the mocks that were loaded first: the sets of their steps, their stubs, and their other sets.
///
/// Sets keep the order in which they were listed. Among stubs, the latest comes first.
pub(super) fn in_order_tried(listings: &[Listing]) -> Vec<&Listing> {
    let mut tried = Vec::new();
    for own in listings.chunk_by(|a, b| a.depth == b.depth).rev() {
        let (sets, stubs) = own.split_at(own.partition_point(|listing| listing.stub.is_none()));
        let of_steps = sets.iter().filter(|listing| listing.step.is_some());
        let is_fork = own.first().is_some_and(|listing| listing.depth > 0);
        if is_fork {
            tried.extend(stubs.iter().rev().chain(of_steps));
        } else {
            tried.extend(of_steps.chain(stubs.iter().rev()));
        }
        tried.extend(sets.iter().filter(|listing| listing.step.is_none()));
    }
    tried
}

#[cfg(test)]
mod tests {
    use crate::read::read_stub;
    use crate::testing::{body, set_of};
    use crate::{Mocks, Setup};

    fn once(text: &str) -> String {
        format!(r#"{{ "times": 1, "respond": {{ "text": "{text}" }} }}"#)
    }

    /// Two sets and a step, each of which answers once with its own name.
    fn setup(prefix: &str) -> Setup {
        let set =
            |name: &str| set_of(name, &format!(r#"{{ "cases": [{}] }}"#, once(&format!("{prefix}{name}"))));
        Setup::new().set(set("first")).set(set("second")).step("step", [set("step")])
    }

    fn add_stub(mocks: &mut Mocks, text: &str) {
        mocks.add_stub("t", read_stub(once(text).as_bytes(), false).unwrap(), "here").unwrap();
    }

    #[test]
    fn forks_come_first_and_only_their_stubs_beat_a_step() {
        let mut base = setup("").load().unwrap();
        add_stub(&mut base, "old stub");
        add_stub(&mut base, "new stub");
        let mut fork = base.fork_with(setup("fork's ")).unwrap();
        add_stub(&mut fork, "fork's stub");
        fork.step(Some("step")).unwrap();
        let of_fork = ["fork's stub", "fork's step", "fork's first", "fork's second"];
        let of_base = ["step", "new stub", "old stub", "first", "second"];
        assert_eq!(of_fork.map(|_| body(&mut fork, "{}")), of_fork);
        assert_eq!(of_base.map(|_| body(&mut fork, "{}")), of_base);

        // The first mocks insert each stub into their plan, where the fork sorted them all anew.
        base.step(Some("step")).unwrap();
        assert_eq!(of_base.map(|_| body(&mut base, "{}")), of_base);
    }
}
