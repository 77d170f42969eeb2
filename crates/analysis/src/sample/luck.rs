//! Seeded chance, by which one attempt at a sample differs from the next.

/// Attempts before this one leave nothing to chance.
const FIRST_VARIED: usize = 10;

pub(super) struct Luck(u32);

impl Luck {
    pub fn of(attempt: usize) -> Self {
        Self(if attempt < FIRST_VARIED { 0 } else { (attempt as u32).wrapping_mul(0x9e37_79b9) | 1 })
    }

    pub fn is_on(&self) -> bool {
        self.0 != 0
    }

    /// A number below `count`. It is always 0 where nothing is left to chance.
    pub fn pick(&mut self, count: usize) -> usize {
        // Xorshift, which leaves 0 as it is.
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) as usize % count.max(1)
    }

    /// True one time in `count`, and never where nothing is left to chance.
    pub fn strikes(&mut self, count: usize) -> bool {
        self.is_on() && self.pick(count) == 0
    }

    /// 0 half of the time, and otherwise a number that is mostly small, up to 2 to the power of `bits`.
    pub fn amount(&mut self, bits: usize) -> usize {
        let most = 2 << self.pick(bits);
        self.pick(2) * self.pick(most)
    }
}
