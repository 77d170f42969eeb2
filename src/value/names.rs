//! Names, each with a number. Every other type of hash map adds its own code to the wasm.

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(crate) struct Names(FxHashMap<String, usize>);

impl Names {
    #[inline(never)]
    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }

    /// The number that `name` has. If it has none yet, it gets `next`.
    #[inline(never)]
    pub fn number(&mut self, name: &str, next: usize) -> usize {
        self.get(name).unwrap_or_else(|| {
            self.0.insert(name.to_owned(), next);
            next
        })
    }

    /// Adds `item` to `list`, or puts it in the place of the one that was added under `name` before.
    pub fn put<T>(&mut self, name: &str, item: T, list: &mut Vec<T>) {
        let place = self.number(name, list.len());
        match list.get_mut(place) {
            Some(earlier) => *earlier = item,
            None => list.push(item),
        }
    }

    /// Whether `name` is new.
    pub fn add(&mut self, name: &str) -> bool {
        let next = self.0.len();
        self.number(name, next) == next
    }
}
