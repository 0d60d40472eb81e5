// What the open cells prove by local reasoning. It never sees the hidden mines.

// How many variables a supposition is followed through, on a board that has no gadgets.
const PROBE_STEPS = 400;
// With more covered cells, no supposition is tried beside the numbers that were open from the start.
const MOST_PROBED_CELLS = 20000;

class Logic {
  // `shown` has the cells' states, and `see` is called for each that is opened later.
  constructor(board, shown) {
    const { variables, covered } = board;
    Object.assign(this, { variables, shown, known: variables.start.slice() });
    // The variables round which the constraints are yet to be applied.
    this.pending = [...variables.cells.keys()];
    // Those of which both values are to be tried. The last coin of a pspace board shows in no other way.
    const coins = DATA.signals.filter(({ role }) => role === "coin");
    this.doubtful = new Set(coins.map(({ cell }) => variables.of(cell)));
    for (const cell of DATA.provedSafe) this.settle(cell, 0);
    const isProbed = !PARTS.length && covered.length <= MOST_PROBED_CELLS;
    for (const cell of isProbed ? withNear(covered) : covered) if (shown[cell] < BLANK) this.see(cell);
  }

  see(cell) {
    this.settle(cell, 0);
    for (const seen of tells(cell) ? around(cell, "sees") : []) {
      if (this.known[seen] !== UNKNOWN) continue;
      this.pending.push(this.variables.of(seen));
      this.doubtful.add(this.variables.of(seen));
    }
  }

  // Gives a cell and its variable their values, and queues that. False if the cell has the other value.
  settle(cell, value, queue = this.pending) {
    const { variables, known } = this;
    if (known[cell] !== UNKNOWN) return (known[cell] ?? 0) === value;
    variables.assign(known, variables.of(cell), variables.through(cell, value));
    queue.push(variables.of(cell));
    return true;
  }

  // Settles the cells on which all the rows that are left agree. False on a contradiction.
  apply(constraint, queue) {
    const [first, ...others] = rowsFitting(constraint, this.known);
    const varies = (index) => others.some((row) => row[index] !== first[index]);
    return first?.every(
      (value, index) => varies(index) || this.settle(constraint.cells[index], value, queue),
    );
  }

  // Applies the constraints on each variable in the queue, which grows by what they settle.
  spread(queue, most) {
    const { variables, shown } = this;
    for (let next = 0; next < Math.min(queue.length, most); next++) {
      const readers = withNear(variables.cells.get(queue[next])).filter(tells);
      const rules = readers.flatMap((cell) => constraintsAt(cell, shown[cell]));
      const parts = variables.parts.get(queue[next]) ?? [];
      if (![...parts, ...rules].every((constraint) => this.apply(constraint, queue))) return false;
    }
    return true;
  }

  conclude() {
    this.spread(this.pending, Infinity);
    this.pending = [];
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
      if (this.known[cell] !== UNKNOWN) this.doubtful.delete(variable);
      else if (this.refutes(cell, 0)) hasLearnt = this.settle(cell, 1);
      else if (this.refutes(cell, 1)) hasLearnt = this.settle(cell, 0);
      this.conclude();
    }
    return hasLearnt;
  }
}
