//! A number within a schema's bounds. It is worked out in billionths, as floats would make 0.3 no multiple of 0.1.

use super::offered;
use crate::json_schema::{Form, Types};
use crate::value::json::{Tree, Value};

const ONE: i128 = 1_000_000_000;
/// Leaves room to add and multiply.
const LARGEST: i128 = ONE * 10_i128.pow(24);

fn billionths(value: Value<'_>) -> Option<i128> {
    value.as_number()?;
    let plain = Some(value.canonical()).filter(|text| !text.contains('e'))?;
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    format!("{whole}{fraction:0<9.9}").parse().ok().filter(|number| (-LARGEST..LARGEST).contains(number))
}

/// The least, the most, and what each is a multiple of.
fn bounds(form: &Form<'_>) -> (i128, i128, Option<i128>) {
    let all = |keyword| form.all(keyword).filter_map(billionths);
    let least =
        all("minimum").chain(all("exclusiveMinimum").map(|bound| bound + 1)).max().unwrap_or(-LARGEST);
    let most = all("maximum").chain(all("exclusiveMaximum").map(|bound| bound - 1)).min().unwrap_or(LARGEST);
    (least, most, all("multipleOf").find(|&divisor| divisor > 0))
}

/// False only for a number that the bounds rule out.
pub(super) fn may_fit(form: &Form<'_>, value: Value<'_>) -> bool {
    billionths(value).is_none_or(|number| {
        let (least, most, divisor) = bounds(form);
        (least..=most).contains(&number) && number % divisor.unwrap_or(1) == 0
    })
}

pub(super) fn sample(form: &Form<'_>, nth: usize) -> Option<Tree> {
    let (least, most, divisor) = bounds(form);
    let must_be_whole = !form.types().meets(Types::FRACTION);
    let fits = |number: &i128| {
        (least..=most).contains(number)
            && number % divisor.unwrap_or(1) == 0
            && (!must_be_whole || number % ONE == 0)
    };
    // The roundest step that fits, from 1 or else from the nearer bound.
    let mut steps = divisor.into_iter().chain((0..10).map(|places| ONE / 10_i128.pow(places)));
    let stepped = |step: i128| {
        let (upward, downward) = ((least.max(1) + step - 1).div_euclid(step), most.min(0).div_euclid(step));
        (0..100).find_map(|more| [(upward + more) * step, (downward - more) * step].into_iter().find(fits))
    };
    let example = offered(form).into_iter().filter_map(billionths).find(|number| nth == 0 && fits(number));
    let first = example.or_else(|| steps.find_map(stepped))?;
    let step = divisor.unwrap_or(ONE) * nth as i128;
    let number = [first + step, first - step].into_iter().find(fits).unwrap_or(first);
    Tree::number(&format!("{number}e-9"))
}
