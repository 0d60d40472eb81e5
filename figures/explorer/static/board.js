// A position, and the wires and gadgets of the page's own.

// What a cell's state says of a mine there, if a flag is believed.
function valueIn(state) {
  return state === COVERED ? UNKNOWN : Number(state === FLAG);
}

class Board {
  // `total` is the number of mines, or null. `ties`, if they are known, are the covered cells' literals.
  constructor(cells, total, ties) {
    Object.assign(this, { cells, total, ties, given: new Uint8Array(cells.length), covered: [] });
    for (let cell = 0; cell < cells.length; cell++) {
      this.given[cell] = valueIn(cells[cell]);
      if (cells[cell] === COVERED) this.covered.push(cell);
    }
  }

  // The entries of the covered cells, out of an array for all cells.
  underCovers(array) {
    return this.covered.map((cell) => array[cell]);
  }

  // Its inverse, which writes them into an array for all cells.
  spread(entries, array) {
    entries.forEach((entry, index) => (array[this.covered[index]] = entry));
    return array;
  }

  get variables() {
    return (this.madeVariables ??= new Variables(this));
  }
}

// A variable is a set of covered cells that the numbers tie together, such as a wire. Each cell has a literal:
// twice its variable, plus 1 if it is a mine when that is 0. Variable 0 is always 0.
class Variables {
  constructor(board) {
    this.board = board;
    this.ties = board.ties && board.spread(board.ties, new Int32Array(board.cells.length));
    this.cells = Map.groupBy(board.covered, (cell) => this.of(cell));
    this.parts = indexed(PARTS, ({ cells }) => new Set(cells.map(this.of, this)));
  }

  // What is known before any reasoning.
  startingValues() {
    const values = this.board.given.slice();
    this.assign(values, 0, 0);
    return values;
  }

  // Without ties, a covered cell that is on no wire is a variable by itself.
  literal(cell) {
    if (this.ties) return this.ties[cell];
    if (this.board.cells[cell] !== COVERED) return 0;
    return LITERALS[cell] >= 0 ? LITERALS[cell] : 2 * (DATA.wires.length + 1 + cell);
  }

  of(cell) {
    return this.literal(cell) >> 1;
  }

  // Turns a cell's value into its variable's, or back.
  through(cell, value) {
    return value ^ (this.literal(cell) & 1);
  }

  assign(values, variable, value) {
    for (const cell of this.cells.get(variable) ?? [])
      values[cell] = value === UNKNOWN ? UNKNOWN : this.through(cell, value);
  }
}

const BOARD = new Board(DATA.cells, DATA.mines, DATA.ties);
// The narrowest array that holds the netlist's literals, since a board may have many millions of cells.
const LiteralArray = [Int8Array, Int16Array, Int32Array].find(
  (type) => 4 * DATA.wires.length <= 256 ** type.BYTES_PER_ELEMENT,
);
// For each cell, the literal of the netlist that makes it a mine, or -1.
const LITERALS = BOARD.spread(DATA.literals, new LiteralArray(DATA.cells.length).fill(-1));
// For each peek cell, what it shows in words.
const PEEKS = new Map(DATA.peeks);
// The gadgets. The cells of each are its ports, and then its own covered cells.
const PARTS = DATA.shapes.flatMap((shape) =>
  shape.origins.map((origin) => {
    const cells = shape.steps.map((step) => origin + step);
    return { shape, origin, centre: centreOf(origin), cells, rows: shape.rows };
  }),
);

// Whether a cell's number can say more than its gadget's rows do.
function tells(cell) {
  return !DATA.silent || PEEKS.has(cell);
}

// A literal's name, its letter and subscript in cells, and its hue or -1.
function wireOf(literal) {
  return DATA.wires[literal >> 1];
}

// The mark of a literal that is the complement of its wire's name.
function primeOf(literal) {
  return (literal & 1) === wireOf(literal).negated ? "" : "′";
}

// A literal as its cells write it.
function written(literal) {
  const { letter, subscript } = wireOf(literal);
  return letter + subscript + primeOf(literal);
}
