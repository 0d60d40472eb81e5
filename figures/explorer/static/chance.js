// Exact probabilities, and random numbers.

// A fraction with a longer denominator is written as a percentage.
const LONGEST_DENOMINATOR = 9999n;

class Chance {
  constructor(part, whole) {
    Object.assign(this, { part: BigInt(part), whole: BigInt(whole) });
  }

  get isCertain() {
    return this.part === this.whole;
  }

  get isImpossible() {
    return this.part === 0n;
  }

  get roughly() {
    return Number((this.part << 53n) / this.whole) / 2 ** 53;
  }

  exceeds(other) {
    return this.part * other.whole > other.part * this.whole;
  }

  toString() {
    let [divisor, rest] = [this.whole, this.part];
    while (rest) [divisor, rest] = [rest, divisor % rest];
    const [part, whole] = [this.part / divisor, this.whole / divisor];
    if (whole <= LONGEST_DENOMINATOR) return whole === 1n ? `${part}` : `${part}/${whole}`;
    // Rounding must not make a guess look certain.
    return this.roughly > 0.999 ? "over 99.9%" : `about ${(100 * this.roughly).toPrecision(3)}%`;
  }
}

// Sfc32. With #seed=N in the address, the same games come again.
class Random {
  constructor(seed) {
    this.state = seed === null ? [...crypto.getRandomValues(new Uint32Array(4))] : [0, seed, 0, 1];
    for (let round = 0; round < 16; round++) this.next();
  }

  next() {
    const [a, b, c, d] = this.state;
    const word = (((a + b) | 0) + d) | 0;
    this.state = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + word) | 0, (d + 1) | 0];
    return (word >>> 0) / 2 ** 32;
  }

  below(bound) {
    return Math.floor(this.next() * bound);
  }

  shuffled(items) {
    items.forEach((item, index) => {
      const other = this.below(index + 1);
      [items[index], items[other]] = [items[other], item];
    });
    return items;
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}
