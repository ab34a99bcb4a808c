// Random numbers for the JavaScript references, which share no code with the product.

export interface Draws {
  /** A value in (0, 1). */
  uniform: () => number;
  normal: () => number;
  /** Beta(3, 4), the shape of the TR's traffic model 2. */
  beta34: () => number;
  /** The HARQ repeats of one message. Five means that it failed. */
  repeats: () => number;
}

/** SplitMix32. */
export function createDraws(seed: number): Draws {
  let state = seed;
  function uniform(): number {
    state = (state + 0x9e3779b9) | 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return (((z ^ (z >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  }
  const gamma = (shape: number): number => (shape ? gamma(shape - 1) - Math.log(uniform()) : 0);
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
    beta34() {
      const first = gamma(3);
      return first / (first + gamma(4));
    },
    repeats() {
      let count = 0;
      while (count < 5 && uniform() < 0.1) count++;
      return count;
    },
  };
}
