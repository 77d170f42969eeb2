//! The lints `contradiction` and `unreachable-case`, which find cases that can never answer. Both report only what
//! they can prove.
//!
//! `facts` collects what is true of every call that a case takes. A case is unreachable when those facts imply all
//! the conditions of an earlier case, its *rival*. `implies` does that reasoning for one argument, with the help of
//! `range` for numbers and `class` for other values. `witness` picks the rivals worth comparing.

mod class;
mod facts;
mod implies;
mod range;
#[cfg(test)]
mod tests;
mod witness;

use toolmock::error::{Diagnostic, Severity};
use toolmock::format::MockCase;
use toolmock::matching::Arguments;
use toolmock::mocks::{Source, ToolPlan};
use toolmock::value::wording::quoted;

use crate::lint::finding::{Report, tool_pointer};
use class::Evaluator;
use facts::Facts;

/// A case is compared with at most this many earlier cases, which keeps the time linear in the size of the set.
const MOST_RIVALS: usize = 200;
const LONG_POINTER: usize = 1000;

pub(super) fn check(tool: &ToolPlan, report: Report<'_>) {
    let mut nodes = Vec::new();
    let Some(evaluator) = Evaluator::new(&mut nodes) else {
        return;
    };
    let catch_alls: Vec<_> =
        tool.sources.iter().map(|source| source.mock.cases.iter().find(|case| takes_all(case))).collect();
    for (count, source) in (1..).zip(&tool.sources) {
        let in_use = |(earlier, _): &(&Source, _)| earlier.listing.is_tried_in(source.listing.step);
        let tried: Vec<_> =
            tool.sources.iter().zip(catch_alls.iter().copied()).take(count).filter(in_use).collect();
        for case in &source.mock.cases {
            let facts = Facts::of(case, &evaluator);
            let finding = match facts.contradiction() {
                Some(cause) => Some((
                    "contradiction",
                    cause,
                    "Correct or remove a condition. For either of two values, use \"isOneOf\".",
                )),
                None => hidden(Some(source.id), case, &facts, &tried),
            };
            if let Some((code, cause, help)) = finding {
                let pointer = format!("{}/cases/{}", tool_pointer(source), case.position);
                // Each finding's pointer repeats the tool's name, so a huge name counts against the budget.
                if pointer.len() > LONG_POINTER && !evaluator.can_afford(pointer.len()) {
                    return;
                }
                let message = format!("{} can never answer: {cause}", case_name(source, case));
                report(
                    Some(&source.listing),
                    Diagnostic::new(Severity::Warning, code, &pointer, message, help),
                );
            }
        }
    }
}

fn takes_all(case: &MockCase) -> bool {
    case.when.is_empty() && case.raw.is_none() && case.when_state.is_empty() && !case.may_pass_calls_on()
}

/// Whether a case or the `otherwise` of `earlier` provably takes every call that `case` could. `case` is from another
/// set.
pub(super) fn hides(earlier: &Source, case: &MockCase) -> bool {
    let mut nodes = Vec::new();
    Evaluator::new(&mut nodes).is_some_and(|evaluator| {
        let catch_all = earlier.mock.cases.iter().find(|case| takes_all(case));
        hidden(None, case, &Facts::of(case, &evaluator), &[(earlier, catch_all)]).is_some()
    })
}

/// Why no call can meet the case's conditions.
pub(super) fn contradiction(case: &MockCase) -> Option<String> {
    Facts::of(case, &Evaluator::new(&mut Vec::new())?).contradiction()
}

/// The code, cause and remedy, if an earlier case or `otherwise` takes every call that `case` could. `tried` holds
/// the sets in the order that a call tries them, up to the case's own set. Each comes with its first case that has no
/// conditions.
fn hidden(
    source: Option<usize>,
    case: &MockCase,
    facts: &Facts<'_>,
    tried: &[(&Source, Option<&MockCase>)],
) -> Option<(&'static str, String, &'static str)> {
    let (witness, mut nodes) = (witness::of(case), Vec::new());
    let witness = Arguments::read(&witness, &mut nodes).ok();
    let mut rivals = 0..MOST_RIVALS;
    tried.iter().find_map(|&(earlier, catch_all)| {
        let same_set = Some(earlier.id) == source;
        let comes_first = |rival: &&MockCase| !same_set || rival.position < case.position;
        let mut cover = None;
        // A rival that takes all of this case's calls also takes the witness call. So only the cases that the index
        // offers for the witness need to be compared.
        if let Some(witness) = witness.as_ref().filter(|_| !rivals.is_empty()) {
            earlier.case_index.first(witness, MOST_RIVALS, &mut |index| {
                let Some((rival, _)) =
                    earlier.mock.cases.get(index as usize).filter(comes_first).zip(rivals.next())
                else {
                    return true;
                };
                cover = facts.are_covered_by(rival).then_some(rival);
                cover.is_some()
            });
        }
        let set = || format!("the earlier set {}", quoted(&earlier.listing.set.name));
        let (cause, help) = match cover.or(catch_all.filter(comes_first)) {
            Some(rival) if same_set => (
                format!("{} comes first and takes every call that it could", case_name(earlier, rival)),
                "Move this case above that one, narrow that one or give it \"times\", or remove this one.",
            ),
            Some(rival) => (
                format!("{} of {} takes every call that it could", case_name(earlier, rival), set()),
                "If that is not meant as an override, put this set first or narrow that case.",
            ),
            None if same_set || earlier.mock.otherwise.as_ref().is_none_or(|it| it.applied) => return None,
            None => (
                format!("the \"otherwise\" of {} answers every call first", set()),
                "If that is not meant as an override, put this set first or make that \"keepLooking\".",
            ),
        };
        Some(("unreachable-case", cause, help))
    })
}

fn case_name(source: &Source, case: &MockCase) -> String {
    let label = case.label.as_deref().map(|label| format!(" ({})", quoted(label))).unwrap_or_default();
    format!("case {}{label}", source.listing.case_number(case))
}
