// The position. A cell is y * width + x; a place is a covered cell's rank in reading order.

const { BLANK, COVERED, FLAG } = DATA.states;

async function unpack(text, Type = Int32Array) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

// Whether a ray from the point crosses an odd number of the polygon's sides.
function encloses(corners, x, y) {
  const crossings = corners.filter(([x1, y1], index) => {
    const [x2, y2] = corners.at(index - 1);
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return crossings.length % 2 === 1;
}

class Board {
  static async load(data) {
    const board = new Board(data, await unpack(data.cells, Uint8Array), data.mines);
    board.rule = await Rule.load(data.rule, board);
    if (data.ties) board.ties = await unpack(data.ties);
    if (data.wiring) {
      const { literals, hues, names } = data.wiring;
      Object.assign(board, { literals: await unpack(literals), hues: await unpack(hues), names });
    }
    for (const { outlines } of data.shapes)
      for (const kind in outlines) outlines[kind] = await loadOutline(outlines[kind]);
    board.readParts(data.shapes, await unpack(data.parts));
    board.listWires();
    return board;
  }

  // It has no wires or gadgets until they are read.
  constructor(data, cells, mines) {
    const { width, height, grid, view, construction, silent, balanced } = data;
    Object.assign(this, { data, width, height, grid, view, construction, silent, cells, mines });
    this.keepsTotal = balanced || mines !== null;
    // The mines under the covered cells, where that tells anything.
    const flags = cells.reduce((count, state) => count + (state === FLAG), 0);
    this.hiddenMines = balanced || mines === null ? null : mines - flags;
    const { period, pitch, centres, outlines } = data.grid;
    // For each kind of cell, how far its centre lies from its column and row times the pitch.
    this.shifts = centres.map(([x, y], kind) => [
      x - (kind % period[0]) * pitch[0],
      y - Math.floor(kind / period[0]) * pitch[1],
    ]);
    const farthest = (points) => Math.max(...points.flat().map(Math.abs));
    this.radius = farthest(this.shifts) + farthest(outlines.flat());
    this.peeks = new Map(data.peeks);
    this.placeOf = new Int32Array(cells.length).fill(-1);
    const covered = [];
    for (let cell = 0; cell < cells.length; cell++) {
      if (cells[cell] === COVERED) this.placeOf[cell] = covered.push(cell) - 1;
    }
    this.covered = Int32Array.from(covered);
    // For each place: the literal of the netlist that makes it a mine, or -1; and its literal for counting.
    this.literals = this.covered.map(() => -1);
    this.ties = this.covered.map((_, place) => 2 * place + 2);
    Object.assign(this, { hues: [], names: [], parts: [], partOf: [], wires: [] });
  }

  // Another position of this size, under the same rule.
  withCells(cells, mines) {
    return Object.assign(new Board(this.data, cells, mines), { rule: this.rule });
  }

  // A part's places are those of its own covered cells, and then of its ports. So are its layouts' entries.
  readParts(shapes, numbers) {
    for (const shape of shapes)
      shape.layouts = shape.layouts.map((mines, row) => [...mines, ...shape.rows[row]]);
    this.partOf = new Int32Array(this.covered.length).fill(-1);
    for (let at = 0; at < numbers.length;) {
      const [index, x, y] = numbers.subarray(at, (at += 3));
      const shape = shapes[index];
      const placeAt = ([dx, dy]) => this.placeOf[(y + dy) * this.width + x + dx];
      const own = shape.covered.map(placeAt);
      for (const place of own) this.partOf[place] = this.parts.length;
      const signals = numbers.subarray(at, (at += shape.ports.length));
      const places = [...own, ...shape.ports.map(placeAt)];
      const outline = shape.outlines[this.kind(x, y)];
      this.parts.push({ shape, outline, centre: this.centre(x, y), places, signals });
    }
  }

  // For each node of the netlist that has cells: their places, and the parts that it meets.
  listWires() {
    this.literals.forEach((literal, place) => {
      if (literal >= 0) (this.wires[literal >> 1] ??= { places: [], parts: [] }).places.push(place);
    });
    for (const part of this.parts)
      for (const literal of part.signals) this.wires[literal >> 1]?.parts.push(part);
  }

  position(cell) {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  holds(x, y) {
    const [left, top, width, height] = this.view;
    return x >= left && y >= top && x < left + width && y < top + height;
  }

  kind(x, y) {
    const [columns, rows] = this.grid.period;
    return (y % rows) * columns + (x % columns);
  }

  centre(x, y) {
    const [dx, dy] = this.shifts[this.kind(x, y)];
    return [x * this.grid.pitch[0] + dx, y * this.grid.pitch[1] + dy];
  }

  // The columns and rows whose cells can reach a box of the drawing: first and last of each.
  reaching(low, high) {
    return [0, 1].flatMap((axis) => [
      Math.max(this.view[axis], Math.floor((low[axis] - this.radius) / this.grid.pitch[axis])),
      Math.min(
        this.view[axis] + this.view[axis + 2] - 1,
        Math.ceil((high[axis] + this.radius) / this.grid.pitch[axis]),
      ),
    ]);
  }

  cellAt(...point) {
    const [firstX, lastX, firstY, lastY] = this.reaching(point, point);
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        const [centreX, centreY] = this.centre(x, y);
        const corners = this.grid.outlines[this.kind(x, y)];
        if (encloses(corners, point[0] - centreX, point[1] - centreY)) return y * this.width + x;
      }
    }
    return -1;
  }

  // The cells at some steps from a cell, with -1 for each that is off the board.
  stepsFrom(cell, steps) {
    const [x, y] = this.position(cell);
    return steps.map(([dx, dy]) => (this.holds(x + dx, y + dy) ? cell + dy * this.width + dx : -1));
  }

  // A cell as the command line writes it.
  address(cell) {
    return this.position(cell)
      .map((length, axis) => length - this.data.shift[axis])
      .join(",");
  }

  // `mines` has an entry for each place.
  isMine(cell, mines) {
    return this.cells[cell] === COVERED ? mines[this.placeOf[cell]] : Number(this.cells[cell] === FLAG);
  }

  // The code of the clue that a cell shows from the start, or -1.
  clueAt(cell) {
    return this.cells[cell] < BLANK ? this.cells[cell] : -1;
  }

  placesOf(cells) {
    return cells.map((cell) => this.placeOf[cell]).filter((place) => place >= 0);
  }

  // Whether a cell's number can say more than its gadget's rows do.
  tells(cell) {
    return !this.silent || this.peeks.has(cell);
  }

  literalAt(cell) {
    return this.cells[cell] === COVERED ? this.literals[this.placeOf[cell]] : -1;
  }

  isPrimed(literal) {
    return (literal & 1) !== this.names[literal >> 1][3];
  }

  // A literal as its cells write it.
  written(literal) {
    const { letter, subscript, prime } = this.name(literal);
    return letter + subscript + prime;
  }

  name(literal) {
    const [full, letter, subscript] = this.names[literal >> 1];
    const prime = this.isPrimed(literal) ? "′" : "";
    // A cell on a screen has room for a short word.
    return /^\p{L}{1,4}$/u.test(full)
      ? { full, letter: full, subscript: "", prime }
      : { full, letter, subscript, prime };
  }
}
