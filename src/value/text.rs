//! The form in which texts are compared: Unicode NFC, then simple case folding.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use icu_casemap::CaseMapperBorrowed;
use icu_normalizer::ComposingNormalizerBorrowed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LetterCase {
    Counts,
    Ignored,
}

pub fn nfc(text: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}

/// Two texts are equal under `case` when this gives the same for both.
pub(crate) fn comparable(text: &str, case: LetterCase) -> String {
    match case {
        LetterCase::Counts => nfc(text).into_owned(),
        LetterCase::Ignored if text.is_ascii() => text.to_ascii_lowercase(),
        LetterCase::Ignored => nfc(text).chars().map(fold).collect(),
    }
}

/// Whether ASCII `text` and the already folded `comparable` agree up to the end of the shorter one.
pub(crate) fn starts_alike(text: &[u8], comparable: &[u8], case: LetterCase) -> bool {
    let ignores_case = case == LetterCase::Ignored;
    text.iter()
        .zip(comparable)
        .all(|(byte, wanted)| byte == wanted || (ignores_case && byte.to_ascii_lowercase() == *wanted))
}

/// Maps letters that differ only in case to one letter, by Unicode's simple case folding.
pub fn fold(letter: char) -> char {
    if letter.is_ascii() {
        letter.to_ascii_lowercase()
    } else {
        CaseMapperBorrowed::new().simple_fold(letter)
    }
}

/// Every pair of different letters that fold alike, both ways round, sorted.
static CASE_PAIRS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let mut by_fold: HashMap<char, Vec<char>> = HashMap::new();
    // Only the first two planes of Unicode have letters with a case.
    for letter in ('A'..='\u{1ffff}').filter(|&letter| fold(letter) != letter) {
        by_fold.entry(fold(letter)).or_insert_with_key(|&folded| vec![folded]).push(letter);
    }
    let mut pairs = Vec::new();
    for alike in by_fold.values() {
        for &letter in alike {
            pairs.extend(alike.iter().filter(|&&other| other != letter).map(|&other| (letter, other)));
        }
    }
    pairs.sort_unstable();
    pairs
});

/// The letters outside `first..=last` that differ only in case from one inside it.
pub(crate) fn other_cases(first: char, last: char) -> Vec<char> {
    let range = first..=last;
    let others: Vec<char> = if last.is_ascii() {
        // Most patterns are ASCII, and need not build the table. Only long s and the Kelvin sign fold to ASCII
        // letters.
        let folded: Vec<char> = range.clone().filter(char::is_ascii_alphabetic).map(fold).collect();
        let ascii = folded.iter().flat_map(|&letter| [letter, letter.to_ascii_uppercase()]);
        ascii
            .chain(['\u{17f}', '\u{212a}'].into_iter().filter(|&other| folded.contains(&fold(other))))
            .collect()
    } else {
        let start = CASE_PAIRS.partition_point(|pair| pair.0 < first);
        let inside = CASE_PAIRS.iter().skip(start).take_while(|pair| pair.0 <= last);
        inside.map(|pair| pair.1).collect()
    };
    others.into_iter().filter(|other| !range.contains(other)).collect()
}

/// One step of the FNV-1a hash, which is quick on short texts. Stored reports hold these hashes, so the function must
/// never change.
pub fn fnv_step(hash: u32, byte: u8) -> u32 {
    (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_folds_as_its_other_cases_do() {
        // Only Turkic folding takes dotless i to i.
        for letter in ('\0'..=char::MAX).filter(|&letter| letter != 'ı') {
            for other in [letter.to_uppercase().collect::<Vec<_>>(), letter.to_lowercase().collect()] {
                if let [other] = *other {
                    assert_eq!(fold(other), fold(letter), "{letter:?}");
                }
            }
        }
    }

    #[test]
    fn every_letter_knows_the_one_it_folds_to() {
        for letter in ('\0'..=char::MAX).filter(|&letter| fold(letter) != letter) {
            let folded = fold(letter);
            assert_eq!(fold(folded), folded, "{letter:?}");
            assert!(other_cases(letter, letter).contains(&folded), "{letter:?}");
            assert!(other_cases(folded, folded).contains(&letter), "{letter:?}");
        }
    }
}
