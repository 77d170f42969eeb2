//! One sort for all that is not on a call's hot path. Each use of the library's own adds kilobytes to the wasm.

use std::cmp::Ordering;

/// The numbers below `count` in the order that `compare` gives them. Equal ones keep their order.
pub(crate) fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}

/// Equal items keep their order.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let compare_at = |a, b| items.get(a).zip(items.get(b)).map_or(Ordering::Equal, |(a, b)| compare(a, b));
    let positions = sorted_positions(items.len(), &compare_at);
    arrange(positions, &mut |a, b| items.swap(a, b));
}

/// Brings to each place the item whose position `sources` has there, by following each cycle once.
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while let Some(source) = sources.get_mut(place).map(|source| std::mem::replace(source, place))
            && source != start
            && source != place
        {
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::sort_by;

    #[test]
    fn sorts_as_the_stable_sort_does() {
        for digits in 0..5_usize.pow(6) {
            let mut items: Vec<_> = (0..6).map(|place| (digits / 5_usize.pow(place) % 5, place)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
