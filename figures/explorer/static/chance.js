// Exact probabilities, and random numbers.

// A fraction with a longer denominator is written as a percentage.
const LONGEST_DENOMINATOR = 9999n;

class Chance {
  constructor(part, whole) {
    Object.assign(this, { part: BigInt(part), whole: BigInt(whole) });
    this.isCertain = this.part === this.whole;
    this.isImpossible = this.part === 0n;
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

// With #seed=N in the address, the same games come again.
const SEED = new URLSearchParams(location.hash.slice(1)).get("seed");
let randomState = SEED === null ? [...crypto.getRandomValues(new Uint32Array(4))] : [0, Number(SEED), 0, 1];
for (let round = 0; round < 16; round++) randomBelow(1);

// Sfc32.
function randomBelow(bound) {
  const [a, b, c, d] = randomState;
  const word = (((a + b) | 0) + d) | 0;
  randomState = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + word) | 0, (d + 1) | 0];
  return Math.floor(((word >>> 0) / 2 ** 32) * bound);
}

function pick(items) {
  return items[randomBelow(items.length)];
}

// So many of the items, or all of them if they are fewer.
function sample(items, count) {
  const chosen = [];
  items.forEach((item, index) => {
    if (randomBelow(items.length - index) < count - chosen.length) chosen.push(item);
  });
  return chosen;
}
