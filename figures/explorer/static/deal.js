// Dealers give layouts: {mines}, and for a netlist also its free `wires` and the parts that no row fits, which
// are its `clashes`. `draw()` gives one, each as likely as any other unless `caveat` says otherwise.
// `toggled(layout, signal, others)` flips a signal and keeps as many of the other cells as it can.
// `DATA.complete` says that a failure to draw proves there is none.

const TRIES_MILLISECONDS = 300;
// Where layouts cannot be counted: how many patches of a known one are dealt again, and of how many variables.
const SHUFFLED_PATCHES = 120;
const PATCH_VARIABLES = 9;

// Works out a circuit for 32 trials at once. Each literal gets a word, with a bit for each trial in which it
// is known to be true. `inputs` has the pair of words for each input and its complement.
function simulate(gates, inputs) {
  const words = [0, -1, ...inputs.flat()];
  for (let at = 0; at < gates.length; at += 3) {
    const [left, right] = [gates[at + 1], gates[at + 2]];
    const [a, notA] = [words[left], words[left ^ 1]];
    const [b, notB] = [words[right], words[right ^ 1]];
    if (gates[at]) words.push((a & notB) | (notA & b), (a & b) | (notA & notB));
    else words.push(a & b, notA | notB);
  }
  return words;
}

// Each literal's value, 0, 1 or UNKNOWN, from those of the inputs.
function evaluate(gates, inputs) {
  const pairs = inputs.map((value) => [value === 1, value === 0]);
  const words = simulate(gates, pairs);
  return words.map((word, literal) => (word ? 1 : words[literal ^ 1] ? 0 : UNKNOWN));
}

// Draws the free wires, and works out the rest gate by gate.
class NetlistDealer {
  constructor(netlist) {
    Object.assign(this, netlist);
  }

  layout(wires) {
    const values = evaluate(this.gates, wires);
    const mines = BOARD.given.slice();
    const clashes = [];
    for (const cell of BOARD.covered) if (LITERALS[cell] >= 0) mines[cell] = values[LITERALS[cell]];
    for (const part of PARTS) {
      const [row] = rowsFitting(part, mines);
      if (!row) clashes.push(part);
      part.cells.forEach((cell, index) => {
        if (mines[cell] === UNKNOWN) mines[cell] = row ? row[index] : 0;
      });
    }
    return { wires, mines, clashes };
  }

  // The wires, with those that stand for an inference board's gates set to what the inputs make of them.
  followed(wires) {
    if (!this.followers) return wires;
    const { inputs, gates, literals } = this.followers;
    const values = evaluate(gates, wires.slice(0, inputs));
    return wires.map((value, wire) => values[literals[wire]] ?? value);
  }

  // The layout to begin with. A puzzle must not open on its answer, so a few tries are made to miss a goal.
  first() {
    const started = (input) => this.followed(this.start.map((value) => value ?? input()));
    for (let tries = 0; this.goals.length && tries < 32; tries++) {
      const wires = started(() => (tries < 2 ? tries : randomBelow(2)));
      const values = evaluate(this.gates, wires);
      if (this.goals.some((goal) => !values[goal])) return this.layout(wires);
    }
    return this.layout(this.listed[0] ?? started(() => 0));
  }

  draw() {
    const deadline = performance.now() + TRIES_MILLISECONDS;
    while (!DATA.complete && performance.now() < deadline) {
      const trials = this.start.map(() => randomBelow(2 ** 32));
      const pairs = trials.map((word) => [word, ~word]);
      const words = simulate(this.gates, pairs);
      const allowed = this.ties.reduce((word, tie) => word & words[tie], -1);
      if (allowed) return this.layout(trials.map((word) => (word >>> (31 - Math.clz32(allowed))) & 1));
    }
    if (!this.listed.length) return null;
    if (!DATA.complete)
      this.caveat = `Layouts are drawn from ${this.listed.length} that were found beforehand.`;
    return this.layout(pick(this.listed));
  }

  toggled(layout, { cell, bits, role }) {
    const wires = [...layout.wires];
    if (!bits.length) wires[(LITERALS[cell] >> 1) - 1] ^= 1;
    // A random variable is no free wire. One share of each bit is set so that the variable comes out right.
    for (const [shares, values] of bits)
      wires[shares[0]] ^= shares.reduce(
        (parity, share) => parity ^ wires[share],
        values[1 - layout.mines[cell]],
      );
    return this.layout(role === "input" ? this.followed(wires) : wires);
  }
}

// Draws from the layouts of a position that is known only by its cells.
class PositionDealer {
  // `known` is one layout, if any was found beforehand.
  constructor(board, known) {
    Object.assign(this, { board, known });
  }

  count(assumed) {
    return layoutsGiven(this.board, this.board.cells, this.board.variables.startingValues(), assumed);
  }

  // A layout that also meets some constraints, or null.
  drawWith(assumed, layouts = this.count(assumed)) {
    return layouts && { mines: layouts.draw(layouts.values.slice()) };
  }

  first() {
    return this.known && !DATA.countable ? { mines: this.known } : this.draw();
  }

  draw() {
    if (!this.known) return null;
    if (this.layouts === undefined) this.layouts = this.count([]);
    if (this.layouts) return this.drawWith([], this.layouts);
    this.caveat = "This position has too many layouts to count, so some are dealt more often than others.";
    this.known = this.shuffled(this.known.slice());
    return { mines: this.known };
  }

  // Gibbs sampling. Two patches are dealt together, so that mines can move from one to the other.
  shuffled(values) {
    const { board } = this;
    const every = [...board.variables.cells.keys()].filter((variable) => variable > 0);
    for (let round = 0; round < SHUFFLED_PATCHES; round++) {
      const patches = new Set([...this.patch(pick(every)), ...this.patch(pick(every))]);
      const free = [...patches].flatMap((variable) => board.variables.cells.get(variable));
      const before = free.map((cell) => values[cell]);
      for (const cell of free) values[cell] = UNKNOWN;
      const mines = board.total === null ? null : sum(before);
      const layouts = Layouts.count(board, { shown: board.cells, values, free, mines });
      if (layouts) layouts.draw(values);
      else free.forEach((cell, index) => (values[cell] = before[index]));
    }
    return values;
  }

  // A variable, and those nearest to it.
  patch(start) {
    const { variables } = this.board;
    const patch = new Set([start]);
    for (const variable of patch)
      for (const cell of around(variables.cells.get(variable)[0], "near"))
        if (variables.of(cell) > 0 && patch.size < PATCH_VARIABLES) patch.add(variables.of(cell));
    return patch;
  }

  // Earlier signals are kept first, so that a gate's output gives way to its inputs.
  toggled({ mines }, { cell }, others) {
    const assumed = [{ cells: [cell], rows: [[1 - mines[cell]]] }];
    let layout = this.drawWith(assumed);
    if (!layout || layout.mines[cell] === mines[cell]) return null;
    for (const other of others) {
      assumed.push({ cells: [other], rows: [[mines[other]]] });
      const closer = this.drawWith(assumed);
      if (closer) layout = closer;
      else assumed.pop();
    }
    return layout;
  }
}

// A gadget's rim counts wires that its picture leaves out, so its layouts come as a list.
class GadgetDealer extends PositionDealer {
  drawWith(assumed) {
    const fits = ({ mines }) => assumed.every((constraint) => rowsFitting(constraint, mines).length);
    return pick(DATA.cases.filter(fits));
  }

  first() {
    return DATA.cases[0];
  }

  draw() {
    return this.drawWith([]);
  }
}

// Deals ordinary games of the page's size and rule, with as many mines as one of its layouts.
class GameDealer extends PositionDealer {
  constructor(mines) {
    super(new Board(DATA.cells.slice().fill(COVERED), sum(mines)), mines);
  }

  // A game has a start if the first had: one cascade, or else as many clues as that had.
  game() {
    const layout = this.draw();
    const game = new Game(this.board, layout);
    const safe = game.unopened.filter((cell) => !game.mines[cell]);
    const clues = BOARD.cells.filter((state) => state < BLANK).length;
    const starts = clues ? safe.filter((cell) => cascades(cell, game.clueUnder(cell))) : [];
    if (starts.length) game.cascade(pick(starts));
    else sample(safe, clues).forEach(game.reveal, game);
    const board = new Board(game.over ? this.board.cells : game.shown, BOARD.total && this.board.total);
    return new Game(board, game);
  }
}

function dealerFor({ netlist, cases, known }) {
  if (netlist) return new NetlistDealer(netlist);
  return cases ? new GadgetDealer() : new PositionDealer(BOARD, known);
}

const DEALER = dealerFor(DATA);
