/** Repeatable choices for property tests (xorshift32). */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const fraction = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (probability) => fraction() < probability,
    pick: (choices) => choices[below(choices.length)],
    times: (most, make) => Array.from({ length: below(most + 1) }, make),
  };
}
