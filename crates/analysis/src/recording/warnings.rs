//! Says what was left out of a recording, and why.

use indexmap::{IndexMap, IndexSet};
use toolmock::value::wording::{counted, quoted};

#[derive(Default)]
pub struct Warnings {
    messages: IndexSet<String>,
    left_out: IndexMap<(String, String), usize>,
    /// By tool, the runs whose results another run's hide.
    other_runs: IndexMap<String, IndexSet<usize>>,
}

impl Warnings {
    pub fn add(&mut self, message: String) {
        self.messages.insert(message);
    }

    pub fn left_out(&mut self, tool: &str, reason: &str) {
        *self.left_out.entry((tool.to_owned(), reason.to_owned())).or_default() += 1;
    }

    pub(super) fn other_run(&mut self, tool: &str, run: usize) {
        self.other_runs.entry(tool.to_owned()).or_default().insert(run + 1);
    }

    pub fn finish(self) -> Vec<String> {
        let left_out = self.left_out.iter().map(|((tool, reason), count)| {
            format!("left out {} of {}: {reason}", counted(*count, "call"), quoted(tool))
        });
        let other_runs = self.other_runs.iter().map(|(tool, runs)| {
            let runs: Vec<String> = runs.iter().map(usize::to_string).collect();
            format!(
                "what {} answered in run {} does not replay, because an earlier run got another result from the same \
                 calls. The set has it as a later case. To replay it, remove the case before it, or import that run alone.",
                quoted(tool),
                runs.join(", ")
            )
        });
        left_out.chain(self.messages.iter().cloned()).chain(other_runs).collect()
    }
}
