// The position. A cell is y * width + x; a place is a covered cell's rank in reading order.

const COVERED = 13;
const FLAG = 14;

async function unpack(text, Type = Int32Array) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

class Board {
  static async load(data) {
    const board = new Board(data, await unpack(data.cells, Uint8Array));
    const count = board.covered.length;
    board.literals = data.wiring ? await unpack(data.wiring.literals) : new Int32Array(count).fill(-1);
    board.hues = data.wiring ? await unpack(data.wiring.hues) : [];
    board.names = data.wiring?.names ?? [];
    board.readParts(data.shapes, await unpack(data.parts));
    return board;
  }

  constructor(data, cells) {
    Object.assign(this, { width: data.width, height: data.height, grid: data.grid, view: data.view, cells });
    this.peeks = new Map(data.peeks);
    this.placeOf = new Int32Array(cells.length).fill(-1);
    const covered = [];
    for (let cell = 0; cell < cells.length; cell++) {
      if (cells[cell] === COVERED) this.placeOf[cell] = covered.push(cell) - 1;
    }
    this.covered = Int32Array.from(covered);
  }

  readParts(shapes, numbers) {
    this.parts = [];
    this.partOf = new Int32Array(this.covered.length).fill(-1);
    for (let at = 0; at < numbers.length;) {
      const [index, x, y] = numbers.subarray(at, (at += 3));
      const shape = shapes[index];
      const places = shape.covered.map(([dx, dy]) => this.placeOf[(y + dy) * this.width + x + dx]);
      for (const place of places) this.partOf[place] = this.parts.length;
      this.parts.push({ shape, places, signals: numbers.subarray(at, (at += shape.ports)) });
    }
  }

  position(cell) {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  holds(x, y) {
    const [left, top, width, height] = this.view;
    return x >= left && y >= top && x < left + width && y < top + height;
  }

  kind(x, y) {
    return 2 * (y & 1) + (x & 1);
  }

  centre(x, y) {
    const first = this.grid.centres[this.kind(x, y)];
    return [first[0] + (x & ~1) * this.grid.pitch[0], first[1] + (y & ~1) * this.grid.pitch[1]];
  }

  // In each of the tilings, a point lies in the cell whose centre is nearest.
  cellAt(pointX, pointY) {
    const [column, row] = [pointX, pointY].map((length, axis) => Math.round(length / this.grid.pitch[axis]));
    let best = [Infinity];
    for (let y = row - 1; y <= row + 1; y++) {
      for (let x = column - 2; x <= column + 2; x++) {
        const [centreX, centreY] = this.centre(x, y);
        const distance = Math.hypot(centreX - pointX, centreY - pointY);
        if (distance < best[0]) best = [distance, x, y];
      }
    }
    return this.holds(best[1], best[2]) ? best[2] * this.width + best[1] : -1;
  }

  neighbours(cell) {
    const x = cell % this.width;
    const y = (cell - x) / this.width;
    const found = [];
    for (const [dx, dy] of this.grid.offsets[this.kind(x, y)]) {
      if (this.holds(x + dx, y + dy)) found.push(cell + dy * this.width + dx);
    }
    return found;
  }

  // `mines` has an entry for each place.
  isMine(cell, mines) {
    return this.cells[cell] === COVERED ? mines[this.placeOf[cell]] : Number(this.cells[cell] === FLAG);
  }

  literalAt(cell) {
    return this.cells[cell] === COVERED ? this.literals[this.placeOf[cell]] : -1;
  }

  name(literal) {
    const [full, letter, subscript, negated] = this.names[literal >> 1];
    return { full, letter, subscript, prime: (literal & 1) === negated ? "" : "′" };
  }
}
