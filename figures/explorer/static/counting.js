// All the layouts of a position, counted exactly. They are the paths through a layered graph: each layer
// decides one variable, and a node stands for what the constraints that are begun still ask.
// A variable is a set of places that the numbers tie together, each as `board.ties` says.

// A position is not counted if it needs more pairs of a node and a number of mines, more constraints, or more
// of them begun at once.
const MOST_STATES = 250000;
const MOST_CONSTRAINTS = 120000;
const MOST_BEGUN = 400;
// So few cells are all put in the graph, which lets their layouts be listed.
const FEW_PLACES = 24;

// What is left of a table once its first variables are decided: {id, next}, or null if nothing is allowed.
class Remainders {
  made = new Map();

  of(table) {
    if (!table.includes("1")) return null;
    if (!this.made.has(table)) {
      const half = table.length >> 1;
      const next = half ? [this.of(table.slice(0, half)), this.of(table.slice(half))] : [];
      this.made.set(table, { id: this.made.size, next });
    }
    return this.made.get(table);
  }
}

// The order of the variables. Those of the constraint nearest its end go first, so few are ever begun.
// It is null if too many must be.
function narrowOrder(conditions, meeting) {
  const order = new Set();
  for (const start of conditions) {
    // How many variables of each begun constraint are still to come.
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
  return order;
}

// Whole numbers in the ratios of the binomials (size, k), for k from `least` to `most`.
function binomialRatios(size, least, most) {
  let weight = 1n;
  for (let k = least + 1; k <= most; k++) weight *= BigInt(k);
  const weights = new Map();
  for (let k = least; k <= most; k++) {
    weights.set(k, weight);
    weight = (weight * BigInt(size - k)) / BigInt(k + 1);
  }
  return weights;
}

class Layouts {
  // `values` has 0, 1 or UNKNOWN for each place. `free` lists the unknown ones to count, and leaves no
  // variable in part. Constraints on other unknown places are left out. Those of `free` hold `mines` mines, unless
  // that is null. `clueAt(cell)` is a code, or -1. `assumed` are further constraints.
  // The result is null if the graph would be too large.
  static count(board, { values, free, mines, clueAt, assumed = [] }) {
    const layouts = Object.assign(new Layouts(), { board, values, mines, places: new Map() });
    for (const place of free) appendTo(layouts.places, board.ties[place] >> 1, place);
    const constraints = [...assumed, ...constraintsRound(board, free, clueAt)];
    if (constraints.length > MOST_CONSTRAINTS) return null;
    const conditions = layouts.conditions(constraints);
    if (!layouts.arrange(conditions, free.length) || !layouts.countForwards(conditions)) return null;
    layouts.countBackwards();
    return layouts;
  }

  // The constraints that still say something, each with its variables.
  conditions(constraints) {
    const { board } = this;
    const conditions = constraints.map((constraint) => {
      const unknown = constraint.cells.filter((cell) => board.isMine(cell, this.values) === UNKNOWN);
      const variables = new Set(unknown.map((cell) => board.ties[board.placeOf[cell]] >> 1));
      return { constraint, variables: [...variables] };
    });
    const isWithin = ({ variables }) => variables.length && variables.every((one) => this.places.has(one));
    return conditions.filter((condition) => isWithin(condition) && this.table(condition).includes("0"));
  }

  // A constraint's verdict on each setting of its variables, the first of them changing slowest.
  table({ constraint, variables }) {
    const { board } = this;
    const literal = (cell) =>
      board.isMine(cell, this.values) === UNKNOWN ? board.ties[board.placeOf[cell]] : -1;
    const whenAllZero = (cell) => (literal(cell) < 0 ? board.isMine(cell, this.values) : literal(cell) & 1);
    let patterns = [patternOf(constraint.cells, whenAllZero)];
    for (const variable of variables.toReversed()) {
      const flipped = patternOf(constraint.cells, (cell) => Number(literal(cell) >> 1 === variable));
      patterns = patterns.concat(patterns.map((pattern) => pattern ^ flipped));
    }
    return patterns.map((pattern) => Number(constraint.allows(pattern))).join("");
  }

  // Orders the variables. Single cells in no constraint are `loose`: only their number of mines matters.
  arrange(conditions, freeCount) {
    this.meeting = new Map();
    for (const condition of conditions)
      for (const variable of condition.variables) appendTo(this.meeting, variable, condition);
    const order = narrowOrder(conditions, this.meeting);
    if (!order) return false;
    this.order = [...order];
    this.loose = [];
    for (const [variable, places] of this.places) {
      if (this.meeting.has(variable)) continue;
      if (places.length === 1 && freeCount > FEW_PLACES) this.loose.push(places[0]);
      else this.order.push(variable);
    }
    const rank = new Map(this.order.map((variable, index) => [variable, index]));
    for (const { variables } of conditions) variables.sort((a, b) => rank.get(a) - rank.get(b));
    // The mines that each variable adds when it is 0, and when it is 1.
    this.weights = this.order.map((variable) => {
      const places = this.mines === null ? [] : this.places.get(variable);
      const primed = places.filter((place) => this.board.ties[place] & 1).length;
      return [primed, places.length - primed];
    });
    return true;
  }

  // Builds the layers. A node's `before` gives the number of paths to it, by their number of mines.
  countForwards(conditions) {
    const remainders = new Remainders();
    for (const condition of conditions) condition.whole = remainders.of(this.table(condition));
    this.layers = [[{ asked: [], before: new Map([[0, 1n]]) }]];
    let [begun, states] = [[], 0];
    for (const [depth, variable] of this.order.entries()) {
      const met = this.meeting.get(variable) ?? [];
      const fresh = met.filter(({ variables }) => variables[0] === variable);
      const [all, following] = [[...begun, ...fresh], new Map()];
      const moves = all.map((condition) => met.includes(condition));
      const stays = all.map(({ variables }) => variables.at(-1) !== variable);
      for (const node of this.layers[depth]) {
        const asked = [...node.asked, ...fresh.map(({ whole }) => whole)];
        node.next = [0, 1].map((value) => {
          const after = asked.map((left, index) => (moves[index] ? left && left.next[value] : left));
          if (after.includes(null)) return null;
          const child = nodeFor(
            following,
            after.filter((_, index) => stays[index]),
          );
          for (const [mines, ways] of node.before)
            add(child.before, mines + this.weights[depth][value], ways);
          return child;
        });
        node.asked = null;
      }
      this.layers.push([...following.values()]);
      begun = all.filter((_, index) => stays[index]);
      for (const { before } of following.values()) states += before.size;
      if (states > MOST_STATES) return false;
    }
    return true;
  }

  // A node's `after` weighs the ways to finish, by the mines so far. `mined` weighs each variable's being 1.
  countBackwards() {
    const [end] = this.layers.at(-1);
    Object.assign(this, { total: 0n, looseMines: 0n, mined: new Map() });
    if (!end) return;
    end.after = this.endings([...end.before.keys()]);
    for (const [mines, weight] of this.mines === null ? [] : end.after)
      this.looseMines += end.before.get(mines) * weight * BigInt(this.mines - mines);
    for (let depth = this.order.length - 1; depth >= 0; depth--) {
      let mined = 0n;
      for (const node of this.layers[depth]) {
        node.after = new Map();
        for (const [mines, ways] of node.before) {
          const [safe, mine] = this.branches(depth, node, mines);
          node.after.set(mines, safe + mine);
          mined += ways * mine;
        }
      }
      this.mined.set(this.order[depth], mined);
    }
    this.total = this.layers[0][0].after.get(0) ?? 0n;
  }

  // The weight of each number of mines that a path may have, by the ways to put the rest on loose cells.
  endings(sums) {
    if (this.mines === null) return new Map([[0, 1n]]);
    const rests = sums
      .map((sum) => this.mines - sum)
      .filter((rest) => rest >= 0 && rest <= this.loose.length);
    const weights = binomialRatios(this.loose.length, Math.min(...rests), Math.max(...rests));
    return new Map(rests.map((rest) => [this.mines - rest, weights.get(rest)]));
  }

  branches(depth, node, mines) {
    return node.next.map((child, value) => child?.after.get(mines + this.weights[depth][value]) ?? 0n);
  }

  // The share of the layouts in which a place is safe.
  safety(place) {
    if (this.values[place] !== UNKNOWN) return new Chance(1 - this.values[place], 1);
    const literal = this.board.ties[place];
    const mined = this.mined.get(literal >> 1);
    if (mined !== undefined) return new Chance(literal & 1 ? mined : this.total - mined, this.total);
    if (this.mines === null) return new Chance(1, 2);
    const whole = this.total * BigInt(this.loose.length);
    return new Chance(whole - this.looseMines, whole);
  }

  decide(mines, depth, value) {
    for (const place of this.places.get(this.order[depth]))
      mines[place] = value ^ (this.board.ties[place] & 1);
  }

  // Writes a layout into `mines`, each as likely as any other.
  draw(mines, random) {
    let [node, sum] = [this.layers[0][0], 0];
    this.order.forEach((_, depth) => {
      const [safe, mine] = this.branches(depth, node, sum);
      const value = Number(random.next() < new Chance(mine, safe + mine).roughly);
      this.decide(mines, depth, value);
      [node, sum] = [node.next[value], sum + this.weights[depth][value]];
    });
    let left = this.mines - sum;
    this.loose.forEach((place, index) => {
      const share = this.mines === null ? 0.5 : left / (this.loose.length - index);
      left -= mines[place] = Number(random.next() < share);
    });
    return mines;
  }

  // Calls `visit(mines)` with each layout in turn, in one array. There must be no loose cells.
  forEach(visit) {
    const mines = this.values.slice();
    const walk = (depth, node, sum) => {
      if (depth === this.order.length) return visit(mines);
      this.branches(depth, node, sum).forEach((weight, value) => {
        if (!weight) return;
        this.decide(mines, depth, value);
        walk(depth + 1, node.next[value], sum + this.weights[depth][value]);
      });
    };
    walk(0, this.layers[0][0], 0);
  }
}

// The clues and forbidden patterns that may read some places, in reading order.
function constraintsRound(board, places, clueAt) {
  const readers = new Set();
  const note = (cell) => (board.rule.forbids || clueAt(cell) >= 0) && readers.add(cell);
  for (const place of places) [board.covered[place], ...board.rule.near(board.covered[place])].forEach(note);
  return [...Int32Array.from(readers).sort()].flatMap((cell) => board.rule.constraints(cell, clueAt(cell)));
}

function nodeFor(layer, asked) {
  const key = asked.map(({ id }) => id).join();
  if (!layer.has(key)) layer.set(key, { asked, before: new Map() });
  return layer.get(key);
}

function add(counts, key, amount) {
  counts.set(key, (counts.get(key) ?? 0n) + amount);
}

// What is known of each place, 0, 1 or UNKNOWN, passed on along the ties; and the places that are left.
function alongTies(board, known) {
  const settled = new Map([[0, 0]]);
  known.forEach((value, place) => {
    if (value !== UNKNOWN && board.ties[place] > 1)
      settled.set(board.ties[place] >> 1, value ^ (board.ties[place] & 1));
  });
  const free = [];
  const values = known.map((value, place) => {
    const literal = board.ties[place];
    if (value !== UNKNOWN) return value;
    if (settled.has(literal >> 1)) return settled.get(literal >> 1) ^ (literal & 1);
    free.push(place);
    return UNKNOWN;
  });
  return { values, free };
}

// The layouts of a whole position.
function layoutsGiven(board, known, clueAt, assumed) {
  const { values, free } = alongTies(board, known);
  const mines =
    board.hiddenMines === null ? null : board.hiddenMines - sum(values.map((value) => value === 1));
  return Layouts.count(board, { values, free, mines, clueAt, assumed });
}

// The ways to fill only the cells that clues see, with no regard to the rest or to the total. That gives no
// chances, but what holds in all of them is proved.
function layoutsBesideClues(board, known, clueAt) {
  const { values, free } = alongTies(board, known);
  const isSeen = (cell) =>
    board.rule.near(cell).some((near) => clueAt(near) >= 0 && board.rule.sees(near).includes(cell));
  const seen = new Set(
    free.filter((place) => isSeen(board.covered[place])).map((place) => board.ties[place] >> 1),
  );
  const beside = free.filter((place) => seen.has(board.ties[place] >> 1));
  return Layouts.count(board, { values, free: beside, mines: null, clueAt });
}
