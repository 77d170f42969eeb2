//! Exact decimal numbers, compared by their digits.

use std::cmp::Ordering;
use std::fmt::Write;
use std::iter::repeat_n;

use crate::value::json::is_space;

pub(crate) const MAX_EXPONENT_DIGITS: usize = 18;
const MAX_PLAIN_LENGTH: i64 = 100;
/// Longer exponents are clamped to this. It is far past any exponent that a set may hold, so comparisons with a set's
/// numbers stay exact.
const EXPONENT_CEILING: i64 = 4_000_000_000_000_000_000;

/// The number `0.{head}{tail} × 10^magnitude`. The digits neither start nor end with a zero, and the number zero has
/// no digits. `head` and `tail` borrow them from the two sides of the written decimal point.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<'a> {
    negative: bool,
    head: &'a [u8],
    tail: &'a [u8],
    magnitude: i64,
}

/// A decimal that owns its digits.
#[derive(Clone, Debug)]
pub struct Number {
    negative: bool,
    digits: Box<[u8]>,
    magnitude: i64,
}

impl Number {
    pub fn decimal(&self) -> Decimal<'_> {
        Decimal { negative: self.negative, head: &self.digits, tail: &[], magnitude: self.magnitude }
    }
}

impl From<Decimal<'_>> for Number {
    fn from(decimal: Decimal<'_>) -> Self {
        Self { negative: decimal.negative, digits: decimal.digits().collect(), magnitude: decimal.magnitude }
    }
}

impl<'a> Decimal<'a> {
    const ZERO: Self = Self { negative: false, head: &[], tail: &[], magnitude: 0 };

    /// Reads `[+-]?\d+(\.\d+)?([eE][+-]?\d+)?`, with JSON white space around it.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (negative, rest) = sign(skip_while(text, is_space));
        let (whole, rest) = digits(rest)?;
        let (fraction, rest) = match rest {
            [b'.', rest @ ..] => digits(rest)?,
            _ => (&[] as &[u8], rest),
        };
        let (exponent, rest) = match rest {
            [b'e' | b'E', rest @ ..] => exponent(rest)?,
            _ => (0, rest),
        };
        if !skip_while(rest, is_space).is_empty() {
            return None;
        }
        let whole = skip_while(whole, |digit| digit == b'0');
        let fraction = without_trailing_zeros(fraction);
        let (head, tail, places) = if whole.is_empty() {
            let significant = skip_while(fraction, |digit| digit == b'0');
            (significant, whole, significant.len() as i64 - fraction.len() as i64)
        } else if fraction.is_empty() {
            (without_trailing_zeros(whole), fraction, whole.len() as i64)
        } else {
            (whole, fraction, whole.len() as i64)
        };
        Some(if head.is_empty() {
            Self::ZERO
        } else {
            Self { negative, head, tail, magnitude: places + exponent }
        })
    }

    /// Whether text that reads as a number has an exponent past the limit.
    pub fn exponent_is_too_long(text: &str) -> bool {
        let exponent = text.as_bytes().split(|byte| matches!(byte, b'e' | b'E')).nth(1).unwrap_or_default();
        digits(skip_while(sign(exponent).1, |digit| digit == b'0'))
            .is_some_and(|(digits, _)| digits.len() > MAX_EXPONENT_DIGITS)
    }

    fn digits(self) -> impl Iterator<Item = u8> {
        self.head.iter().chain(self.tail).copied()
    }

    fn digit_count(self) -> i64 {
        (self.head.len() + self.tail.len()) as i64
    }

    fn signum(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.head.is_empty()) }
    }

    pub fn is_whole(self) -> bool {
        self.magnitude >= self.digit_count()
    }

    /// The value if it is whole, clamped to what 64 bits hold.
    pub fn as_integer(self) -> Option<i64> {
        self.is_whole().then(|| {
            let padded = self.digits().chain(std::iter::repeat(b'0')).take(self.magnitude.min(20) as usize);
            whole_number(padded) * i64::from(self.signum())
        })
    }

    /// A hash that is the same for equal numbers, however they were spelled.
    pub fn fingerprint(self) -> u32 {
        let seed = (self.magnitude as u32) << 1 | u32::from(self.negative);
        self.digits().fold(seed, crate::value::text::fnv_step)
    }

    /// Appends plain decimal with no spare zeros, or `d[.ddd]e[-]n` when that would be too long.
    pub fn write(self, out: &mut String) {
        let count = self.digit_count();
        let unsigned_length = match self.magnitude {
            ..=0 => 2 - self.magnitude + count,
            places if places < count => count + 1,
            places => places,
        };
        let mut digits = self.digits().map(char::from);
        if self.negative {
            out.push('-');
        }
        if count == 0 {
            out.push('0');
        } else if unsigned_length + i64::from(self.negative) > MAX_PLAIN_LENGTH {
            out.extend(digits.next());
            if count > 1 {
                out.push('.');
            }
            out.extend(digits);
            _ = write!(out, "e{}", self.magnitude - 1);
        } else if self.magnitude <= 0 {
            out.push_str("0.");
            out.extend(repeat_n('0', -self.magnitude as usize).chain(digits));
        } else {
            out.extend(digits.by_ref().chain(std::iter::repeat('0')).take(self.magnitude as usize));
            if self.magnitude < count {
                out.push('.');
            }
            out.extend(digits);
        }
    }
}

impl Ord for Decimal<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.signum() != other.signum() {
            return self.signum().cmp(&other.signum());
        }
        let by_size = self.magnitude.cmp(&other.magnitude).then_with(|| self.digits().cmp(other.digits()));
        if self.negative { by_size.reverse() } else { by_size }
    }
}

impl PartialOrd for Decimal<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal<'_> {}

fn skip_while(mut bytes: &[u8], skip: impl Fn(u8) -> bool) -> &[u8] {
    while let [first, rest @ ..] = bytes
        && skip(*first)
    {
        bytes = rest;
    }
    bytes
}

fn without_trailing_zeros(mut digits: &[u8]) -> &[u8] {
    while let [rest @ .., b'0'] = digits {
        digits = rest;
    }
    digits
}

fn sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// One digit or more, and what follows.
fn digits(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = skip_while(text, |byte| byte.is_ascii_digit());
    if rest.len() == text.len() { None } else { Some((text.get(..text.len() - rest.len())?, rest)) }
}

fn exponent(text: &[u8]) -> Option<(i64, &[u8])> {
    let (negative, rest) = sign(text);
    let (digits, rest) = digits(rest)?;
    let size = whole_number(digits.iter().copied()).min(EXPONENT_CEILING);
    Some((if negative { -size } else { size }, rest))
}

fn whole_number(digits: impl Iterator<Item = u8>) -> i64 {
    digits.fold(0, |sum: i64, digit| sum.saturating_mul(10).saturating_add(i64::from(digit - b'0')))
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    fn read(text: &str) -> Decimal<'_> {
        Decimal::parse(text.as_bytes()).expect(text)
    }

    #[test]
    fn every_spelling_is_one_number_with_one_fingerprint() {
        let spellings: [&[&str]; 3] = [
            &["0", "-0", "0.000", "0e99", "+00"],
            &["120", "120.0", "1.2e2", "0.0012E+5", " 0120\n", "12000e-2"],
            &["-0.05", "-5e-2", "-0.0500", "-00.5e-1"],
        ];
        for alike in spellings {
            for text in alike {
                assert_eq!(read(text), read(alike[0]), "{text}");
                assert_eq!(read(text).fingerprint(), read(alike[0]).fingerprint(), "{text}");
            }
        }
    }

    #[test]
    fn order_is_exact_past_what_a_float_holds() {
        let rising = "-1e400 -10 -9.99 -1e-400 0 1e-400 0.1 0.10000000000000001 1 1.01 9007199254740992 9007199254740993 1e400";
        let rising: Vec<_> = rising.split(' ').map(read).collect();
        for (i, a) in rising.iter().enumerate() {
            for (j, b) in rising.iter().enumerate() {
                assert_eq!(a.cmp(b), i.cmp(&j), "{i} against {j}");
            }
        }
    }

    #[test]
    fn only_plain_decimal_notation_is_read() {
        for text in
            ["", " ", "-", ".5", "5.", "1e", "1e+", "0x10", "1,5", "1 2", "--1", "NaN", "Infinity", "٣"]
        {
            assert!(Decimal::parse(text.as_bytes()).is_none(), "{text}");
        }
    }

    #[test]
    fn text_is_plain_up_to_a_hundred_characters() {
        let hundred = format!("1{}", "0".repeat(99));
        for (text, expected) in [
            ("-0", "0"),
            ("1.50e1", "15"),
            ("-12e-4", "-0.0012"),
            ("1e99", &hundred),
            ("-1e99", "-1e99"),
            ("15e199", "1.5e200"),
            ("1e-99", "1e-99"),
        ] {
            let mut written = String::new();
            read(text).write(&mut written);
            assert_eq!(written, expected);
        }
    }

    #[test]
    fn whole_numbers_are_clamped_and_fractions_refused() {
        let integers = ["1.2e1", "-3.0", "1.5", "1e30", "-1e30"].map(|text| read(text).as_integer());
        assert_eq!(integers, [Some(12), Some(-3), None, Some(i64::MAX), Some(-i64::MAX)]);
    }

    #[test]
    fn leading_zeros_do_not_make_an_exponent_too_long() {
        assert!(!Decimal::exponent_is_too_long(&format!("1e-000{}", "9".repeat(18))));
        assert!(Decimal::exponent_is_too_long(&format!("1E+{}", "9".repeat(19))));
    }
}
