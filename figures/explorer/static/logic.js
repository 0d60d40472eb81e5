// What the open cells prove by local reasoning. It never sees the hidden mines.

// How many variables a supposition is followed through, on a board that has no gadgets.
const PROBE_STEPS = 400;
// With more covered cells, no supposition is tried beside the numbers that were open from the start.
const MOST_PROBED_CELLS = 20000;
// On a silent board, only these cells are read by clues that say more than the gadgets' rows.
const NEAR_PEEKS = new Set(withNear([...PEEKS.keys()]));

class Logic {
  // `shown` has the cells' states, and `see` is called for each that is opened later.
  constructor(board, shown) {
    const { variables, covered } = board;
    Object.assign(this, { variables, shown, known: variables.startingValues() });
    // The cells that are proved safe and are not yet open, as of the last `conclude`.
    this.safe = new Set();
    // The variables round which the constraints are yet to be applied. On a silent board the gadgets say all
    // that there is to say at first, so only the constants are.
    this.pending = [...variables.cells.keys()].filter((variable) => variable === 0 || !DATA.silent);
    for (const part of PARTS) this.apply(part, this.pending);
    // Those of which both values are to be tried. The last coin of a pspace board shows in no other way.
    const coins = DATA.signals.filter(({ role }) => role === "coin");
    this.doubtful = new Set(coins.map(({ cell }) => variables.of(cell)));
    for (const cell of DATA.provedSafe) this.settle(cell, 0);
    const isProbed = !PARTS.length && covered.length <= MOST_PROBED_CELLS;
    for (const cell of isProbed ? withNear(covered) : covered) if (shown[cell] < BLANK) this.see(cell);
  }

  see(cell) {
    this.safe.delete(cell);
    this.settle(cell, 0);
    for (const seen of tells(cell) ? around(cell, "sees") : []) {
      if (this.known[seen] !== UNKNOWN) continue;
      this.pending.push(this.variables.of(seen));
      this.doubtful.add(this.variables.of(seen));
    }
  }

  // Gives an unknown cell and its variable their values, and queues that variable.
  settle(cell, value, queue = this.pending) {
    const { variables, known } = this;
    if (known[cell] !== UNKNOWN) return;
    variables.assign(known, variables.of(cell), variables.through(cell, value));
    queue.push(variables.of(cell));
  }

  // Settles the cells on which all the rows that are left agree. False on a contradiction.
  apply(constraint, queue) {
    const rows = rowsFitting(constraint, this.known);
    if (!rows.length) return false;
    constraint.cells.forEach((cell, index) => {
      const isForced = this.known[cell] === UNKNOWN && rows.every((row) => row[index] === rows[0][index]);
      if (isForced) this.settle(cell, rows[0][index], queue);
    });
    return true;
  }

  // Applies the constraints on each variable in the queue, which grows by what they settle.
  spread(queue, most) {
    const { variables, shown } = this;
    const holds = (constraint) => this.apply(constraint, queue);
    for (let next = 0; next < Math.min(queue.length, most); next++) {
      const parts = variables.parts.get(queue[next]) ?? [];
      if (!parts.every(holds)) return false;
      const cells = variables.cells.get(queue[next]);
      const read = DATA.silent ? cells.filter((cell) => NEAR_PEEKS.has(cell)) : cells;
      for (const reader of withNear(read)) {
        if (tells(reader) && !constraintsAt(reader, shown[reader]).every(holds)) return false;
      }
    }
    return true;
  }

  conclude() {
    const queue = [...new Set(this.pending)];
    this.pending = [];
    this.spread(queue, Infinity);
    for (const variable of queue) {
      for (const cell of this.variables.cells.get(variable))
        if (this.known[cell] === 0 && this.shown[cell] > BLANK) this.safe.add(cell);
    }
  }

  refutes(cell, value) {
    const trail = [];
    this.settle(cell, value, trail);
    const isPossible = this.spread(trail, PARTS.length ? Infinity : PROBE_STEPS);
    for (const variable of trail) this.variables.assign(this.known, variable, UNKNOWN);
    return !isPossible;
  }

  // Tries both values of each doubtful variable, and returns whether that settled any.
  probe() {
    let hasLearnt = false;
    for (const variable of this.doubtful) {
      const [cell] = this.variables.cells.get(variable);
      if (this.known[cell] !== UNKNOWN) {
        this.doubtful.delete(variable);
        continue;
      }
      const refuted = [0, 1].find((value) => this.refutes(cell, value));
      if (refuted === undefined) continue;
      hasLearnt = true;
      this.settle(cell, 1 - refuted);
      this.conclude();
    }
    return hasLearnt;
  }
}
