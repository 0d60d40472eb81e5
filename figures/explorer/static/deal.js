// Dealers give layouts: {mines, clashes}, with an entry of `mines` for each place, and the parts that
// no row fits. `random()` draws one, each as likely as any other unless `caveat` says otherwise.
// `toggled(layout, signal, others)` flips a signal and keeps as many of the other cells as it can.
// `adopted(mines)` is the layout with these mines.

// Sfc32. With #seed=N in the address, the same games come again.
function randomNumbers(seed) {
  let [a, b, c, d] = seed === null ? crypto.getRandomValues(new Uint32Array(4)) : [0, seed, 0, 1];
  const next = () => {
    const sum = (((a + b) | 0) + d++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + sum) | 0];
    return (sum >>> 0) / 2 ** 32;
  };
  for (let round = 0; round < 16; round++) next();
  return next;
}

const TRIES_MILLISECONDS = 300;

function fromList(dealer, chance) {
  const count = dealer.listed.length;
  if (!dealer.complete && count)
    dealer.caveat = `Layouts are drawn from ${count} that were found beforehand.`;
  return dealer.listed[Math.floor(chance() * count)] ?? null;
}

// Draws the free wires, and works out the rest gate by gate.
class NetlistDealer {
  static async load(board, netlist, chance) {
    const listed = netlist.listed.map((bits) => Array.from(bits, Number));
    return Object.assign(new NetlistDealer(), netlist, {
      board,
      chance,
      listed,
      gates: await unpack(netlist.gates),
    });
  }

  // Each bit of a word is one trial.
  simulate(words) {
    const values = new Int32Array(2 * (1 + this.wires + this.gates.length / 3));
    let literal = 0;
    const add = (word) => {
      values[literal++] = word;
      values[literal++] = ~word;
    };
    [0, ...words].forEach(add);
    for (let at = 0; at < this.gates.length; at += 3) {
      const left = values[this.gates[at + 1]];
      const right = values[this.gates[at + 2]];
      add(this.gates[at] ? left ^ right : left & right);
    }
    return values;
  }

  layout(wires) {
    const values = this.simulate(wires);
    const mines = Uint8Array.from(this.board.literals, (literal) => values[literal] & 1);
    const clashes = [];
    for (const part of this.board.parts) {
      const { rows, layouts } = part.shape;
      const row = rows.findIndex((bits) =>
        bits.every((bit, port) => bit === (values[part.signals[port]] & 1)),
      );
      if (row < 0) clashes.push(part);
      else part.places.forEach((place, index) => (mines[place] = layouts[row][index]));
    }
    return { wires, mines, clashes };
  }

  first() {
    return this.layout(this.listed[0] ?? Array(this.wires).fill(0));
  }

  // Values of the free wires that miss a tie, if a few tries find any: a puzzle must not open on its answer.
  failing() {
    for (let tries = 0; tries < 32; tries++) {
      const wires = Array.from({ length: this.wires }, () =>
        tries < 2 ? tries : Number(this.chance() < 0.5),
      );
      const values = this.simulate(wires);
      if (this.ties.some((tie) => !(values[tie] & 1))) return this.layout(wires);
    }
    return this.first();
  }

  adopted(mines) {
    const { literals, wires } = this.board;
    const valueAt = (place) => (place === undefined ? 0 : mines[place] ^ (literals[place] & 1));
    return {
      wires: Array.from({ length: this.wires }, (_, index) => valueAt(wires[index + 1]?.places[0])),
      mines,
      clashes: [],
    };
  }

  random() {
    const deadline = performance.now() + TRIES_MILLISECONDS;
    while (!this.complete && performance.now() < deadline) {
      const words = Array.from({ length: this.wires }, () => (this.chance() * 2 ** 32) | 0);
      const values = this.simulate(words);
      const allowed = this.ties.reduce((word, tie) => word & values[tie], -1);
      if (allowed) return this.layout(words.map((word) => (word >>> (31 - Math.clz32(allowed))) & 1));
    }
    const wires = fromList(this, this.chance);
    return wires && this.layout(wires);
  }

  toggled(layout, { cell, bits }, others) {
    const { board } = this;
    if (this.onlyListed) return nearest(board, this.listed.map(this.layout, this), layout, cell, others);
    const wires = [...layout.wires];
    if (!bits.length) wires[(board.literalAt(cell) >> 1) - 1] ^= 1;
    // A random variable is no free wire. One share of each bit is set so that the variable comes out right.
    const wanted = 1 - board.isMine(cell, layout.mines);
    for (const [shares, values] of bits)
      wires[shares[0]] ^= shares.reduce((sum, share) => sum ^ wires[share], values[wanted]);
    return this.layout(wires);
  }
}

function nearest(board, candidates, layout, cell, others) {
  const differs = (other, at) => board.isMine(at, other.mines) !== board.isMine(at, layout.mines);
  // Earlier signals count for more, so that a gate's output gives way to its inputs.
  const distance = (other) => others.reduce((sum, at, index) => sum + differs(other, at) * 2 ** -index, 0);
  return (
    candidates.filter((other) => differs(other, cell)).sort((a, b) => distance(a) - distance(b))[0] ?? null
  );
}

// Walks a graph whose paths are the layouts of the numbers. Each mine is given a weight, `tilt`, that
// makes the right total likely; among the walks that do meet the total, all are then equally likely.
class PathDealer {
  static async load(board, paths, chance) {
    const dealer = Object.assign(new PathDealer(), paths, { board, chance, tilt: 0 });
    const listed = await Promise.all(paths.listed.map((text) => unpack(text, Uint8Array)));
    dealer.listed = listed.map((mines) => ({ mines, clashes: [] }));
    if (paths.literals === undefined) return dealer;
    for (const key of ["variables", "children", "literals", "weights", "loose"])
      dealer[key] = await unpack(paths[key]);
    // The logarithm of the ways to put k mines on the cells that touch no number.
    dealer.ways = [0];
    for (let k = 1; k <= dealer.loose.length; k++) {
      dealer.ways.push(dealer.ways[k - 1] + Math.log((dealer.loose.length - k + 1) / k));
    }
    if (paths.mines !== null) dealer.findTilt();
    return dealer;
  }

  // For each node, the chance that a walk sets its variable; and the mines to expect of a walk.
  weigh(forced) {
    const end = this.variables.length;
    const [logs, means, chances] = [0, 0, 0].map(() => new Float64Array(end + 1));
    for (let node = end - 1; node >= 0; node--) {
      const variable = this.variables[node];
      const [low, high] = [0, 1].map((value) =>
        forced.get(variable) === 1 - value ? -1 : this.children[2 * node + value],
      );
      const safe = low < 0 ? -Infinity : logs[low];
      const mine = high < 0 ? -Infinity : logs[high] + this.tilt * this.weights[variable];
      logs[node] = Math.max(safe, mine);
      if (logs[node] === -Infinity) continue;
      logs[node] += Math.log1p(Math.exp(-Math.abs(safe - mine)));
      const chance = (chances[node] = Math.exp(mine - logs[node]));
      means[node] = (1 - chance) * (means[low] ?? 0) + chance * ((means[high] ?? 0) + this.weights[variable]);
    }
    return logs[0] === -Infinity ? null : { chances, mean: means[0] };
  }

  findTilt() {
    for (let step = 16; step > 0.001; step /= 2) {
      const mean = this.weigh(new Map()).mean + this.loose.length / (1 + Math.exp(-this.tilt));
      this.tilt += mean < this.mines ? step : -step;
    }
  }

  walk(forced) {
    const weighed = this.weigh(forced);
    const peak = this.ways.reduce((best, ways, k) => Math.max(best, ways + k * this.tilt), -Infinity);
    const deadline = performance.now() + 10 * TRIES_MILLISECONDS;
    const values = new Uint8Array(this.weights.length);
    while (weighed && performance.now() < deadline) {
      let left = this.mines;
      for (let node = 0; node < this.variables.length;) {
        const value = (values[this.variables[node]] = Number(this.chance() < weighed.chances[node]));
        left -= value * this.weights[this.variables[node]];
        node = this.children[2 * node + value];
      }
      if (this.mines !== null && !(this.chance() < Math.exp(this.ways[left] + left * this.tilt - peak)))
        continue;
      this.loose.forEach((variable, index) => {
        const chance = this.mines === null ? 0.5 : left / (this.loose.length - index);
        left -= values[variable] = Number(this.chance() < chance);
      });
      if ([...forced].some(([variable, value]) => values[variable] !== value)) continue;
      return {
        mines: Uint8Array.from(this.literals, (literal) => values[literal >> 1] ^ (literal & 1)),
        clashes: [],
      };
    }
    return null;
  }

  first() {
    return this.random();
  }

  random() {
    return (this.literals && this.walk(new Map())) ?? fromList(this, this.chance);
  }

  adopted(mines) {
    return { mines, clashes: [] };
  }

  toggled(layout, { cell }, others) {
    if (!this.literals) return nearest(this.board, this.listed, layout, cell, others);
    const forced = new Map();
    for (const at of [cell, ...others]) {
      const place = this.board.placeOf[at];
      const variable = this.literals[place] >> 1;
      if (place < 0 || forced.has(variable)) continue;
      forced.set(variable, layout.mines[place] ^ (this.literals[place] & 1) ^ (at === cell));
      if (variable > 0 && this.weigh(forced)) continue;
      if (at === cell) return null;
      forced.delete(variable);
    }
    return this.walk(forced);
  }
}
