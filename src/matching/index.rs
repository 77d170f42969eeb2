//! Narrows a call to the few cases that can hold, in their order.
//!
//! The index only rules cases out. Each one that it leaves in is still checked in full, so a
//! fingerprint may be shared by different values but must never differ for values that match.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::Arguments;
use super::fingerprint::{loose_fingerprint, strict_fingerprint};
use crate::format::{Entry, GroupKind, MockCase, Test, each_required};
use crate::value::json::Value;
use crate::value::path::Path;
use crate::value::text::LetterCase;

/// A table is built only if at least this many cases can use it. Trying fewer cases is quicker than a lookup.
const MIN_CASES: usize = 3;

#[derive(Debug, Default)]
pub struct Index {
    tables: Vec<Table>,
    /// Cases that every call must try.
    unindexed: Vec<u32>,
}

/// The part of a call that a table is looked up by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Probe {
    Argument(Path),
    /// A path in each item of a list, as `some` and `every` follow it.
    InItems(Path, Path),
    /// The trigrams of an argument's folded text. A pattern is filed under one trigram of its literal text.
    Text(Path),
    /// A top-level key, as `raw.subset` names it.
    Key(String),
    /// All the arguments, apart from these paths.
    Whole(Vec<Path>),
}

#[derive(Debug)]
struct Table {
    probe: Probe,
    cases: FxHashMap<u32, Vec<u32>>,
}

/// A case can hold only if the probe finds one of the fingerprints.
struct Requirement {
    probe: usize,
    fingerprints: Vec<u32>,
}

impl Index {
    pub fn of(cases: &[MockCase]) -> Self {
        let mut probes = FxHashMap::default();
        let requirements: Vec<_> = cases.iter().map(|case| requirements(case, &mut probes)).collect();
        let mut sharing: FxHashMap<(usize, u32), usize> = FxHashMap::default();
        let mut users = vec![0; probes.len()];
        for choices in &requirements {
            let mut counted = None;
            for Requirement { probe, fingerprints } in choices {
                // A pattern has a requirement for each trigram, but counts as one user of its probe.
                if counted.replace(probe) != Some(probe)
                    && let Some(count) = users.get_mut(*probe)
                {
                    *count += 1;
                }
                for &print in fingerprints {
                    *sharing.entry((*probe, print)).or_default() += 1;
                }
            }
        }
        let rivals = |requirement: &&Requirement| {
            requirement
                .fingerprints
                .iter()
                .filter_map(|&print| sharing.get(&(requirement.probe, print)))
                .max()
        };

        let mut tables: Vec<FxHashMap<u32, Vec<u32>>> = vec![FxHashMap::default(); probes.len()];
        let mut unindexed = Vec::new();
        for (case, choices) in (0..).zip(&requirements) {
            let best = choices
                .iter()
                .filter(|choice| users.get(choice.probe) >= Some(&MIN_CASES))
                .min_by_key(rivals);
            let Some((best, table)) = best.and_then(|best| Some((best, tables.get_mut(best.probe)?))) else {
                unindexed.push(case);
                continue;
            };
            for &print in &best.fingerprints {
                let listed = table.entry(print).or_default();
                if listed.last() != Some(&case) {
                    listed.push(case);
                }
            }
        }
        let tables = probes.into_iter().filter_map(|(probe, number): (_, usize)| {
            let cases = std::mem::take(tables.get_mut(number)?);
            (!cases.is_empty()).then_some(Table { probe, cases })
        });
        Self { tables: tables.collect(), unindexed }
    }

    /// The first case for which `holds` is true. Cases are tried in order, and each at most once. A caller that gives
    /// up after `most` cases can pass that number to save work: later cases may then be skipped.
    pub fn first(
        &self,
        arguments: &Arguments<'_>,
        most: usize,
        holds: &mut dyn FnMut(u32) -> bool,
    ) -> Option<u32> {
        // Most calls find one list, and then nothing is allocated.
        let (mut only, mut merged): (&[u32], Vec<u32>) = (&[], Vec::new());
        for table in &self.tables {
            table.look_up(arguments, |cases| {
                if only.is_empty() {
                    only = cases;
                } else {
                    merged.extend(cases.get(..most).unwrap_or(cases));
                }
            });
        }
        if !merged.is_empty() {
            merged.extend(only.get(..most).unwrap_or(only));
            merged.sort_unstable();
            merged.dedup();
            only = &merged;
        }
        let mut unindexed = self.unindexed.iter().copied().peekable();
        for &indexed in only {
            while let Some(earlier) = unindexed.next_if(|&case| case < indexed) {
                if holds(earlier) {
                    return Some(earlier);
                }
            }
            if holds(indexed) {
                return Some(indexed);
            }
        }
        unindexed.find(|&case| holds(case))
    }
}

impl Table {
    /// The distinct trigrams of the argument's text under which some case is filed.
    fn trigrams_in(&self, path: &Path, arguments: &Arguments<'_>) -> Vec<u32> {
        let mut found = Vec::new();
        let mut search = |text: &[u8]| {
            for trigram in trigrams(text).filter(|trigram| self.cases.contains_key(trigram)) {
                if let Err(at) = found.binary_search(&trigram) {
                    found.insert(at, trigram);
                }
            }
            false
        };
        arguments.any(path, &mut |value| {
            value.is_some_and(|value| match value.as_plain() {
                Some(plain) => search(plain),
                None => arguments.with_text(value, LetterCase::Ignored, |text| search(text.as_bytes())),
            })
        });
        found
    }

    fn look_up<'t>(&'t self, arguments: &Arguments<'_>, mut found: impl FnMut(&'t [u32])) {
        let mut report = |print: u32| {
            if let Some(cases) = self.cases.get(&print) {
                found(cases);
            }
        };
        match &self.probe {
            Probe::Argument(path) if path.has_wildcard() => {
                prints_in(path, None, arguments).into_iter().for_each(report)
            }
            Probe::InItems(list, path) => prints_in(list, Some(path), arguments).into_iter().for_each(report),
            Probe::Argument(path) => {
                if let Some(value) = &arguments.first(path) {
                    report(loose_fingerprint(*value));
                }
            }
            Probe::Text(path) => self.trigrams_in(path, arguments).into_iter().for_each(report),
            Probe::Key(key) => {
                if let Some(value) = arguments.object().and_then(|all| all.get(key)) {
                    report(loose_fingerprint(value));
                }
            }
            Probe::Whole(ignore) => {
                _ = arguments.apart_from(ignore, |all| {
                    report(strict_fingerprint(all));
                    false
                })
            }
        }
    }
}

/// Every three bytes in a row of `text` as a number, with ASCII in lower case.
/// A pattern with less literal text than three bytes has no trigram, and is tried on every call.
fn trigrams(text: &[u8]) -> impl Iterator<Item = u32> {
    text.windows(3)
        .map(|bytes| bytes.iter().fold(0, |all, byte| all << 8 | u32::from(byte.to_ascii_lowercase())))
}

/// The distinct fingerprints of the values that `path` finds, or of what `in_items` finds in the items of those
/// values.
fn prints_in(path: &Path, in_items: Option<&Path>, arguments: &Arguments<'_>) -> Vec<u32> {
    let mut prints = Vec::new();
    arguments.any(path, &mut |found| {
        let Some(inner) = in_items else {
            prints.extend(found.map(loose_fingerprint));
            return false;
        };
        for item in found.into_iter().flat_map(Value::items) {
            arguments.in_item(item, |item| {
                prints.extend(prints_in(inner, None, item));
                false
            });
        }
        false
    });
    prints.sort_unstable();
    prints.dedup();
    prints
}

/// What a call must have for all the entries to hold.
fn needs(entries: &[Entry]) -> Vec<(Probe, Vec<u32>)> {
    let mut found = Vec::new();
    each_required(entries, &mut |entry| match entry {
        Entry::Condition(condition) => {
            let fingerprints = match &condition.test {
                Test::OneOf(operands) => {
                    operands.iter().map(|operand| loose_fingerprint(operand.json.root())).collect()
                }
                Test::Order { against, order: Ordering::Equal, is: true } => {
                    vec![against.decimal().fingerprint()]
                }
                // Matching text has every trigram of the pattern's literal text, so the case can be filed under the
                // rarest one.
                Test::Matches(pattern) => {
                    let need = |trigram| (Probe::Text(condition.arg.clone()), vec![trigram]);
                    found.extend(trigrams(pattern.literal().as_bytes()).map(need));
                    return;
                }
                _ => return,
            };
            found.push((Probe::Argument(condition.arg.clone()), fingerprints));
        }
        Entry::Group(group) => match &group.kind {
            GroupKind::AnyOf => found.extend(needs_of_each(&group.parts)),
            GroupKind::Items { list, .. } => {
                for (probe, fingerprints) in needs(&group.parts) {
                    if let Probe::Argument(path) = probe {
                        found.push((Probe::InItems(list.clone(), path), fingerprints));
                    }
                }
            }
            GroupKind::AllOf | GroupKind::Not => {}
        },
    });
    found
}

/// The probes that every choice needs, each with the fingerprints of all the choices.
fn needs_of_each(choices: &[Entry]) -> Vec<(Probe, Vec<u32>)> {
    let mut choices = choices.chunks(1).map(needs);
    let mut shared = choices.next().unwrap_or_default();
    for choice in choices {
        shared.retain_mut(|(probe, fingerprints)| {
            let Some((_, others)) = choice.iter().find(|(other, _)| other == probe) else { return false };
            fingerprints.extend(others);
            true
        });
    }
    shared
}

fn requirements(case: &MockCase, probes: &mut FxHashMap<Probe, usize>) -> Vec<Requirement> {
    let mut found = Vec::new();
    let mut require = |probe, fingerprints| {
        let next = probes.len();
        found.push(Requirement { probe: *probes.entry(probe).or_insert(next), fingerprints });
    };
    for (probe, fingerprints) in needs(&case.when) {
        require(probe, fingerprints);
    }
    if let Some(raw) = &case.raw {
        for (key, value) in raw.subset.iter().flat_map(|subset| subset.root().members()) {
            require(Probe::Key(key.into()), vec![loose_fingerprint(value)]);
        }
        if let Some(equals) = &raw.equals {
            require(Probe::Whole(raw.ignore.clone()), vec![strict_fingerprint(equals.root())]);
        }
    }
    found
}

#[cfg(test)]
mod tests;
