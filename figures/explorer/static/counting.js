// All the layouts of a position, counted exactly. They are the paths through a layered graph: each layer
// decides one variable, and a node stands for what the constraints that are begun still ask.

// A position is not counted if it needs more pairs of a node and a number of mines, more constraints, or more
// of them begun at once.
const MOST_STATES = 250000;
const MOST_CONSTRAINTS = 120000;
const MOST_BEGUN = 400;
// So few cells are all put in the graph, which lets their layouts be listed.
const FEW_CELLS = 24;

// A constraint as one on the variables of its unknown cells. Each of its `settings` gives them all values.
function conditionFor(constraint, values, variables) {
  const unknown = [...constraint.cells.entries()].filter(([, cell]) => values[cell] === UNKNOWN);
  const settings = rowsFitting(constraint, values).flatMap((row) => {
    const pairs = unknown.map(([index, cell]) => [variables.of(cell), variables.through(cell, row[index])]);
    const setting = new Map(pairs);
    return pairs.every(([variable, value]) => setting.get(variable) === value) ? [setting] : [];
  });
  return { variables: [...new Set(unknown.map(([, cell]) => variables.of(cell)))], settings };
}

// Some sorted strings of bits as a node {id, next}, where `next` has what is left of them after a 0 and after
// a 1. It is null if there are none. Equal lists get one node, which `made` remembers.
function remainder(strings, made) {
  if (!strings.length) return null;
  const key = strings.join();
  if (!made.has(key)) {
    const after = (bit) => strings.filter((bits) => bits[0] === bit).map((bits) => bits.slice(1));
    const next = [remainder(after("0"), made), remainder(after("1"), made)];
    made.set(key, { id: made.size, next });
  }
  return made.get(key);
}

// The order of the variables. Those of the condition nearest its end go first, so few are ever begun.
// It is null if too many must be.
function narrowOrder(conditions, meeting) {
  const order = new Set();
  for (const start of conditions) {
    // How many variables of each begun condition are still to come.
    const begun = new Map(order.has(start.variables[0]) ? [] : [[start, start.variables.length]]);
    while (begun.size) {
      if (begun.size > MOST_BEGUN) return null;
      const [next] = [...begun].reduce((best, other) => (other[1] < best[1] ? other : best));
      for (const variable of next.variables.filter((one) => !order.has(one))) {
        order.add(variable);
        for (const other of meeting.get(variable)) {
          const left = (begun.get(other) ?? other.variables.length) - 1;
          if (left) begun.set(other, left);
          else begun.delete(other);
        }
      }
    }
  }
  return [...order];
}

class Layouts {
  // The ways to fill the cells `free`, which are unknown in `values` and leave no variable in part. They hold
  // `mines` mines, unless that is null. `shown` has the cells' states, and `assumed` are further constraints.
  // Those on other unknown cells are left out. The result is null if there is no way, or the graph too large.
  static count({ variables }, { shown, values, free, mines, assumed = [] }) {
    const readers = withNear(free).sort((a, b) => a - b);
    const constraints = readers.flatMap((cell) => constraintsAt(cell, shown[cell]));
    constraints.push(...assumed);
    if (constraints.length > MOST_CONSTRAINTS) return null;
    const own = new Set(free.map(variables.of, variables));
    const conditions = constraints
      .map((constraint) => conditionFor(constraint, values, variables))
      .filter(({ variables }) => variables.length && variables.every((variable) => own.has(variable)))
      .filter(({ variables, settings }) => settings.length < 2 ** variables.length);
    const meeting = indexed(conditions, (condition) => condition.variables);
    const order = narrowOrder(conditions, meeting);
    if (!order) return null;
    // Single cells in no condition are loose: only their number of mines matters.
    const loose = [];
    for (const variable of [...own].filter((one) => !meeting.has(one))) {
      const cells = variables.cells.get(variable);
      if (cells.length === 1 && free.length > FEW_CELLS) loose.push(cells[0]);
      else order.push(variable);
    }
    const layouts = Object.assign(new Layouts(), { variables, values, mines, order, loose });
    return layouts.countForwards(conditions, meeting) && layouts.countBackwards() ? layouts : null;
  }

  // Builds the layers. A node's `before` gives the number of paths to it, by their number of mines.
  countForwards(conditions, meeting) {
    this.depths = new Map(this.order.map((variable, depth) => [variable, depth]));
    // The mines that each variable adds when it is 0, and when it is 1.
    this.weights = this.order.map((variable) => {
      const cells = this.mines === null ? [] : this.variables.cells.get(variable);
      return [0, 1].map((value) => sum(cells.map((cell) => this.variables.through(cell, value))));
    });
    const made = new Map();
    for (const condition of conditions) {
      condition.variables.sort((a, b) => this.depths.get(a) - this.depths.get(b));
      const inBits = (setting) => condition.variables.map((variable) => setting.get(variable)).join("");
      condition.whole = remainder(condition.settings.map(inBits).sort(), made);
    }
    this.layers = [[{ asked: [], before: new Map([[0, 1n]]) }]];
    let [begun, states] = [[], 0];
    for (const [depth, variable] of this.order.entries()) {
      const met = meeting.get(variable) ?? [];
      const fresh = met.filter(({ variables }) => variables[0] === variable);
      const all = [...begun, ...fresh];
      const following = new Map();
      const moves = all.map((condition) => met.includes(condition));
      const stays = all.map(({ variables }) => variables.at(-1) !== variable);
      const staying = (_, index) => stays[index];
      for (const node of this.layers[depth]) {
        const asked = [...node.asked, ...fresh.map(({ whole }) => whole)];
        node.next = this.weights[depth].map((weight, value) => {
          const after = asked.map((left, index) => (moves[index] ? left && left.next[value] : left));
          return after.includes(null) ? null : childOf(node, weight, after.filter(staying), following);
        });
        node.asked = null;
      }
      this.layers.push([...following.values()]);
      begun = all.filter(staying);
      for (const { before } of following.values()) states += before.size;
      if (states > MOST_STATES) return false;
    }
    return this.layers.at(-1).length > 0;
  }

  // A node's `after` weighs the ways to finish, by the mines so far. `mined` weighs each variable's being 1.
  countBackwards() {
    const [end] = this.layers.at(-1);
    end.after = this.endings([...end.before.keys()]);
    this.looseMines = 0n;
    for (const [mines, weight] of this.mines === null ? [] : end.after)
      this.looseMines += end.before.get(mines) * weight * BigInt(this.mines - mines);
    this.mined = this.order.map(() => 0n);
    for (let depth = this.order.length - 1; depth >= 0; depth--) {
      for (const node of this.layers[depth]) {
        node.after = new Map();
        for (const [mines, ways] of node.before) {
          const [safe, mine] = this.branches(depth, node, mines);
          node.after.set(mines, safe + mine);
          this.mined[depth] += ways * mine;
        }
      }
    }
    this.total = this.layers[0][0].after.get(0) ?? 0n;
    return this.total > 0n;
  }

  // For each number of mines that a path may have, a weight in the ratio of the ways to put the rest on the
  // loose cells. Those are binomials, of which each is the last times a fraction.
  endings(sums) {
    if (this.mines === null) return new Map([[0, 1n]]);
    const size = this.loose.length;
    const rests = sums.map((sum) => this.mines - sum).filter((rest) => rest >= 0 && rest <= size);
    const [least, most] = [Math.min(...rests), Math.max(...rests)];
    const weights = new Map();
    let weight = 1n;
    for (let rest = least + 1; rest <= most; rest++) weight *= BigInt(rest);
    for (let rest = least; rest <= most; rest++) {
      if (rests.includes(rest)) weights.set(this.mines - rest, weight);
      weight = (weight * BigInt(size - rest)) / BigInt(rest + 1);
    }
    return weights;
  }

  branches(depth, node, mines) {
    return node.next.map((child, value) => child?.after.get(mines + this.weights[depth][value]) ?? 0n);
  }

  // The share of the layouts in which a cell is safe.
  safety(cell) {
    const { values, variables, total } = this;
    if (values[cell] !== UNKNOWN) return new Chance(1 - values[cell], 1);
    const mined = this.mined[this.depths.get(variables.of(cell))];
    if (mined !== undefined) return new Chance(variables.through(cell, 0) ? mined : total - mined, total);
    if (this.mines === null) return new Chance(1, 2);
    const whole = total * BigInt(this.loose.length);
    return new Chance(whole - this.looseMines, whole);
  }

  safestOf(cells) {
    return cells.reduce((best, cell) => (this.safety(cell).exceeds(this.safety(best)) ? cell : best));
  }

  // Writes a layout into `values`, each as likely as any other.
  draw(values) {
    let [node, sum] = [this.layers[0][0], 0];
    this.order.forEach((variable, depth) => {
      const [safe, mine] = this.branches(depth, node, sum);
      const value = Number(randomBelow(2 ** 32) < 2 ** 32 * new Chance(mine, safe + mine).roughly);
      this.variables.assign(values, variable, value);
      [node, sum] = [node.next[value], sum + this.weights[depth][value]];
    });
    const mined =
      this.mines === null ? this.loose.filter(() => randomBelow(2)) : sample(this.loose, this.mines - sum);
    for (const cell of this.loose) values[cell] = 0;
    for (const cell of mined) values[cell] = 1;
    return values;
  }

  // Every layout, as a function that gives a cell's value. There must be no loose cells.
  list() {
    const { values, variables, depths } = this;
    const layouts = [];
    const path = new Uint8Array(depths.size);
    const layoutOf = (bits) => (cell) =>
      values[cell] === UNKNOWN ? variables.through(cell, bits[depths.get(variables.of(cell))]) : values[cell];
    const walk = (depth, node, sum) => {
      if (depth === path.length) return layouts.push(layoutOf(path.slice()));
      this.branches(depth, node, sum).forEach((ways, value) => {
        path[depth] = value;
        if (ways) walk(depth + 1, node.next[value], sum + this.weights[depth][value]);
      });
    };
    walk(0, this.layers[0][0], 0);
    return layouts;
  }
}

// The node of a layer that asks this much. It gains the paths to `parent`, with `weight` more mines.
function childOf(parent, weight, asked, layer) {
  const key = asked.map(({ id }) => id).join();
  if (!layer.has(key)) layer.set(key, { asked, before: new Map() });
  const { before } = layer.get(key);
  for (const [mines, ways] of parent.before)
    before.set(mines + weight, (before.get(mines + weight) ?? 0n) + ways);
  return layer.get(key);
}

// The layouts of a whole position. A balanced board's total tells nothing.
function layoutsGiven(board, shown, values, assumed) {
  const free = board.covered.filter((cell) => values[cell] === UNKNOWN);
  const isCounted = board.total !== null && !DATA.balanced;
  const mines = isCounted ? board.total - sum(values.map((value) => value === 1)) : null;
  return Layouts.count(board, { shown, values, free, mines, assumed });
}

// The ways to fill only the cells that clues see, with no regard to the rest or to the total. That gives no
// chances, but what holds in all of them is proved.
function layoutsBesideClues(board, shown, values) {
  const { variables } = board;
  const unknown = board.covered.filter((cell) => values[cell] === UNKNOWN);
  const clues = withNear(unknown).filter((cell) => shown[cell] < BLANK);
  const seenCells = clues.flatMap((cell) => around(cell, "sees"));
  const seen = new Set(seenCells.map((cell) => variables.of(cell)));
  const free = unknown.filter((cell) => seen.has(variables.of(cell)));
  return Layouts.count(board, { shown, values, free, mines: null });
}
