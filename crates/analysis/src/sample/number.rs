//! A number within a schema's bounds. It is worked out in billionths, as floats would make 0.3 no multiple of 0.1.

use toolmock::json_schema::{Form, Types};
use toolmock::value::json::{Kind, Tree, Value};

use super::keywords::offered;

const ONE: i128 = 1_000_000_000;
/// This bound leaves room in an `i128` for the sums and products below.
const LARGEST: i128 = ONE * 10_i128.pow(24);
pub(super) const KEYWORDS: &[&str] =
    &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

/// A JSON number in billionths, without any further digits. Gives `None` for other values and for extreme numbers.
fn billionths(value: Value<'_>) -> Option<i128> {
    if value.kind() != Kind::Number {
        return None;
    }
    let text = value.canonical();
    if text.contains('e') {
        return None;
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let number: i128 = format!("{whole}{fraction:0<9.9}").parse().ok()?;
    (-LARGEST < number && number < LARGEST).then_some(number)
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

    /// False only for a number that the bounds rule out.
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

    /// Prefers a multiple of the divisor or a whole number, then tenths, hundredths and so on.
    fn roundest(&self) -> Option<i128> {
        let powers_of_ten = (0..=9).map(|digits| ONE / 10_i128.pow(digits));
        self.divisor.into_iter().chain(powers_of_ten).find_map(|step| self.stepped(step))
    }
}

pub(super) fn sample(form: &Form<'_>, nth: usize) -> Option<Tree> {
    let bounds = Bounds::of(form);
    let example = offered(form)
        .iter()
        .find_map(|&value| billionths(value).filter(|&number| nth == 0 && bounds.hold(number)));
    let first = example.or_else(|| bounds.roundest())?;
    let step = bounds.divisor.unwrap_or(ONE) * nth as i128;
    let number =
        [first + step, first - step].into_iter().find(|&number| bounds.hold(number)).unwrap_or(first);
    Tree::number(&format!("{number}e-9"))
}

#[cfg(test)]
mod tests {
    use toolmock::json_schema::Schema;
    use toolmock::value::json::Json;

    fn sample_of(schema: &str) -> Option<String> {
        let schema = Schema::plain(Json::parse(schema).unwrap(), None);
        Some(super::sample(&schema.shape().forms[0], 0)?.compact())
    }

    #[test]
    fn the_roundest_number_within_the_bounds_is_taken() {
        assert_eq!(sample_of(r#"{"exclusiveMinimum":0,"exclusiveMaximum":0.01}"#).unwrap(), "0.001");
        assert_eq!(sample_of(r#"{"maximum":-0.25,"minimum":-0.35,"multipleOf":0.1}"#).unwrap(), "-0.3");
        assert_eq!(sample_of(r#"{"type":"integer","minimum":1.2,"maximum":1.8}"#), None);
    }
}
