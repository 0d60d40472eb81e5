// Dealers give layouts: {mines, clashes}, with an entry of `mines` for each place, and the parts that
// no row fits. `draw()` gives one, each as likely as any other unless `caveat` says otherwise.
// `toggled(layout, signal, others)` flips a signal and keeps as many of the other cells as it can.
// `adopted(mines)` is the layout with these mines. `complete` says that a failure to draw proves there is none.

const TRIES_MILLISECONDS = 300;
// Where layouts cannot be counted: how many patches of a known one are dealt again, and of how many variables.
const SHUFFLED_PATCHES = 120;
const PATCH_VARIABLES = 9;

// Draws the free wires, and works out the rest gate by gate.
class NetlistDealer {
  static async load(board, netlist, random) {
    const listed = netlist.listed.map((bits) => Array.from(bits, Number));
    const dealer = Object.assign(new NetlistDealer(), netlist, { board, random, listed });
    dealer.gates = await unpack(netlist.gates);
    if (netlist.followers) netlist.followers.gates = await unpack(netlist.followers.gates);
    return dealer;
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

  // The wires, with those that stand for an inference board's gates set to what the inputs make of them.
  followed(wires) {
    if (!this.followers) return wires;
    const { inputs, gates, literals } = this.followers;
    const values = evaluate(gates, wires.slice(0, inputs));
    return wires.map((value, wire) => values[literals[wire]] ?? value);
  }

  // The layout to begin with. A puzzle must not open on its answer, so a few tries are made to miss a goal.
  first() {
    for (let tries = 0; this.goals.length && tries < 32; tries++) {
      const input = () => (tries < 2 ? tries : this.random.below(2));
      const wires = this.followed(this.start.map((value) => value ?? input()));
      const values = this.simulate(wires);
      if (this.goals.some((goal) => !(values[goal] & 1))) return this.layout(wires);
    }
    return this.layout(this.listed[0] ?? this.followed(this.start.map((value) => value ?? 0)));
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

  draw() {
    const deadline = performance.now() + TRIES_MILLISECONDS;
    while (!this.complete && performance.now() < deadline) {
      const words = Array.from({ length: this.wires }, () => this.random.below(2 ** 32) | 0);
      const values = this.simulate(words);
      const allowed = this.ties.reduce((word, tie) => word & values[tie], -1);
      if (allowed) return this.layout(words.map((word) => (word >>> (31 - Math.clz32(allowed))) & 1));
    }
    if (!this.listed.length) return null;
    if (!this.complete)
      this.caveat = `Layouts are drawn from ${this.listed.length} that were found beforehand.`;
    return this.layout(this.random.pick(this.listed));
  }

  toggled(layout, { cell, bits, role }, others) {
    const { board } = this;
    if (this.onlyListed) return nearest(board, this.listed.map(this.layout, this), layout, cell, others);
    const wires = [...layout.wires];
    if (!bits.length) wires[(board.literalAt(cell) >> 1) - 1] ^= 1;
    // A random variable is no free wire. One share of each bit is set so that the variable comes out right.
    const wanted = 1 - board.isMine(cell, layout.mines);
    for (const [shares, values] of bits)
      wires[shares[0]] ^= shares.reduce((parity, share) => parity ^ wires[share], values[wanted]);
    return this.layout(role === "input" ? this.followed(wires) : wires);
  }
}

function nearest(board, candidates, layout, cell, others) {
  const differs = (other, at) => board.isMine(at, other.mines) !== board.isMine(at, layout.mines);
  // Earlier signals count for more, so that a gate's output gives way to its inputs.
  const distance = (other) => sum(others.map((at, index) => differs(other, at) * 2 ** -index));
  return (
    candidates.filter((other) => differs(other, cell)).sort((a, b) => distance(a) - distance(b))[0] ?? null
  );
}

// Draws from the layouts of a position that is known only by its cells.
class PositionDealer {
  // `known` is one layout, if any was found beforehand.
  constructor(board, { known, complete }, random) {
    Object.assign(this, { board, known, complete, random });
  }

  count(assumed) {
    const { board } = this;
    const nothing = new Uint8Array(board.covered.length).fill(UNKNOWN);
    return layoutsGiven(board, nothing, (cell) => board.clueAt(cell), assumed);
  }

  first() {
    return this.known && !this.board.data.countable ? this.adopted(this.known) : this.draw();
  }

  adopted(mines) {
    return { mines, clashes: [] };
  }

  drawFrom(layouts) {
    return layouts?.total ? this.adopted(layouts.draw(layouts.values.slice(), this.random)) : null;
  }

  draw() {
    if (!this.known) return null;
    if (this.layouts === undefined) this.layouts = this.count();
    if (this.layouts) return this.drawFrom(this.layouts);
    this.caveat = "This position has too many layouts to count, so some are dealt more often than others.";
    this.known = this.shuffled(this.known.slice());
    return this.adopted(this.known);
  }

  // Gibbs sampling. Two patches are dealt together, so that mines can move from one to the other.
  shuffled(mines) {
    const { board } = this;
    const placesOf = new Map();
    board.ties.forEach((literal, place) => literal > 1 && appendTo(placesOf, literal >> 1, place));
    const every = [...placesOf.keys()];
    for (let round = 0; round < SHUFFLED_PATCHES; round++) {
      const variables = new Set([0, 1].flatMap(() => this.patch(this.random.pick(every), placesOf)));
      const free = [...variables].flatMap((variable) => placesOf.get(variable));
      const before = free.map((place) => mines[place]);
      for (const place of free) mines[place] = UNKNOWN;
      const total = board.hiddenMines === null ? null : sum(before);
      const layouts = Layouts.count(board, {
        values: mines,
        free,
        mines: total,
        clueAt: (cell) => board.clueAt(cell),
      });
      if (layouts?.total) layouts.draw(mines, this.random);
      else free.forEach((place, index) => (mines[place] = before[index]));
    }
    return mines;
  }

  // A variable, and those nearest to it.
  patch(start, placesOf) {
    const { board } = this;
    const variables = new Set([start]);
    for (const variable of variables) {
      for (const cell of board.rule.near(board.covered[placesOf.get(variable)[0]])) {
        const other = board.ties[board.placeOf[cell]] >> 1;
        if (other > 0 && variables.size < PATCH_VARIABLES) variables.add(other);
      }
    }
    return [...variables];
  }

  toggled(layout, { cell }, others) {
    const { board } = this;
    if (board.ties[board.placeOf[cell]] < 2) return null;
    const assumed = [new Count([cell], 1 - board.isMine(cell, layout.mines))];
    let layouts = this.count(assumed);
    for (const other of layouts?.total ? others : []) {
      const kept = new Count([other], board.isMine(other, layout.mines));
      const narrower = this.count([...assumed, kept]);
      if (!narrower?.total) continue;
      layouts = narrower;
      assumed.push(kept);
    }
    return this.drawFrom(layouts);
  }
}

// Deals ordinary games of a board's size and rule, with as many mines as one of its layouts.
class GameDealer {
  constructor(board, layout, random) {
    const known = Uint8Array.from(board.cells.keys(), (cell) => board.isMine(cell, layout.mines));
    const blank = board.withCells(
      board.cells.map(() => COVERED),
      sum(known),
    );
    const clues = board.cells.filter((state) => state < BLANK).length;
    Object.assign(this, {
      board,
      blank,
      clues,
      random,
      dealer: new PositionDealer(blank, { known }, random),
    });
  }

  // A board and its layout. On a board that starts covered, a place is its cell.
  draw() {
    const { board, blank, random } = this;
    const layout = this.dealer.draw();
    let game = new Game(blank, layout, random.below(2 ** 30));
    if (this.clues) this.begin(game);
    if (game.over) game = new Game(blank, layout, game.salt);
    const cells = Uint8Array.from(game.logic.shown, (code) => (code < 0 ? COVERED : code));
    return {
      board: board.withCells(cells, board.mines === null ? null : game.mineCount),
      layout: { mines: game.mines.filter((_, cell) => !game.isOpen(cell)) },
    };
  }

  // Gives a game a start: one cascade if it has any, and else as many clues as the first board has.
  begin(game) {
    const { blank, random } = this;
    const safe = random.shuffled(game.unopened.filter((cell) => !game.mines[cell]));
    const cascades = (cell) => blank.rule.cascades(cell, game.clueUnder(cell));
    const start = safe.find(cascades);
    if (start !== undefined) game.cascade(start);
    else for (const cell of safe.slice(0, this.clues)) game.reveal(cell);
  }
}
