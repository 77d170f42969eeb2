//! The order in which sets and stubs are tried.

use std::sync::Arc;

use crate::format::MockSet;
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
}

impl Listing {
    pub fn new(set: MockSet, step: Option<usize>, index: usize, depth: usize) -> Self {
        let case_indexes = set.tools.iter().map(|tool| Arc::new(Index::of(&tool.cases))).collect();
        Self { set: Arc::new(set), case_indexes, step, index, depth, stub: None }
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
