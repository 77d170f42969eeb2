//! A number within a schema's bounds. It is worked out in billionths, as floats would make 0.3 no multiple of 0.1.

use toolmock::json_schema::{Form, Types};
use toolmock::value::json::{Kind, Tree, Value};

use super::luck::Luck;
use super::offered;

const BILLION: u32 = 1_000_000_000;
const ONE: i128 = BILLION as i128;
/// Leaves room to add and multiply.
const LARGEST: i128 = ONE * 10_i128.pow(24);
pub(super) const KEYWORDS: &[&str] =
    &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

fn billionths(value: Value<'_>) -> Option<i128> {
    (value.kind() == Kind::Number).then_some(())?;
    let (mut number, mut is_negative, mut is_fraction, mut unit) = (0, false, false, BILLION);
    for byte in value.canonical().bytes() {
        let digit = u32::from(byte.wrapping_sub(b'0'));
        match byte {
            b'-' => is_negative = true,
            b'.' => is_fraction = true,
            b'e' => return None,
            _ if is_fraction => unit /= 10,
            _ => number *= 10,
        }
        if digit < 10 {
            number += i128::from(u64::from(digit) * u64::from(unit));
        }
        (number < LARGEST).then_some(())?;
    }
    Some(if is_negative { -number } else { number })
}

pub(super) struct Bounds {
    least: i128,
    most: i128,
    /// What each number is a multiple of.
    divisor: Option<i128>,
    must_be_whole: bool,
}

impl Bounds {
    pub fn of(form: &Form<'_>) -> Self {
        let must_be_whole = !form.types().meets(Types::FRACTION);
        let mut bounds = Self { least: -LARGEST, most: LARGEST, divisor: None, must_be_whole };
        for keyword in KEYWORDS {
            for &value in &form.all(keyword) {
                let Some(bound) = billionths(value) else { continue };
                let gap = i128::from(keyword.starts_with("exclusive"));
                if keyword.ends_with("inimum") {
                    bounds.least = bounds.least.max(bound + gap);
                } else if keyword.ends_with("aximum") {
                    bounds.most = bounds.most.min(bound - gap);
                } else if bound > 0 && bounds.divisor.is_none() {
                    bounds.divisor = Some(bound);
                }
            }
        }
        bounds
    }

    fn hold(&self, number: i128) -> bool {
        (self.least..=self.most).contains(&number)
            && number % self.divisor.unwrap_or(1) == 0
            && (!self.must_be_whole || number % ONE == 0)
    }

    /// False only for a number that they rule out.
    pub fn may_allow(&self, value: Value<'_>) -> bool {
        billionths(value).is_none_or(|number| self.hold(number))
    }

    /// The first multiple of `step` that fits, from 1 or else from the nearer bound.
    fn stepped(&self, step: i128) -> Option<i128> {
        let (above, below) = (self.least.max(1) + step - 1, self.most.min(0) - step + 1);
        let (mut upward, mut downward) = (above - above % step, below - below % step);
        for _ in 0..100 {
            if self.hold(upward) {
                return Some(upward);
            }
            if self.hold(downward) {
                return Some(downward);
            }
            (upward, downward) = (upward + step, downward - step);
        }
        None
    }

    fn roundest(&self) -> Option<i128> {
        let (mut step, mut next) = (self.divisor.unwrap_or(ONE), BILLION);
        while step > 0 {
            if let Some(number) = self.stepped(step) {
                return Some(number);
            }
            (step, next) = (next.into(), next / 10);
        }
        None
    }
}

pub(super) fn sample(form: &Form<'_>, nth: usize, luck: &mut Luck) -> Option<Tree> {
    let bounds = Bounds::of(form);
    let example = offered(form)
        .iter()
        .find_map(|&value| billionths(value).filter(|&number| nth == 0 && bounds.hold(number)));
    let first = example.or_else(|| bounds.roundest())?;
    let unit = if luck.strikes(4) { ONE / 8 } else { bounds.divisor.unwrap_or(ONE) };
    let step = unit * (nth + luck.amount(16)) as i128 * if luck.strikes(2) { -1 } else { 1 };
    let number =
        [first + step, first - step].into_iter().find(|&number| bounds.hold(number)).unwrap_or(first);
    Tree::number(&format!("{number}e-9"))
}
