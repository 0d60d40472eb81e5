// One game against a hidden layout. `Logic` sees only what the player sees.

const UNKNOWN = 2;
const PROBE_STEPS = 400;

class Logic {
  constructor(board) {
    this.board = board;
    // For each place: 0 safe, 1 a mine, or UNKNOWN; and the number that it shows once it is open.
    this.known = new Uint8Array(board.covered.length).fill(UNKNOWN);
    this.shown = new Int8Array(board.covered.length).fill(-1);
  }

  number(cell) {
    const state = this.board.cells[cell];
    return state === COVERED ? this.shown[this.board.placeOf[cell]] : state === FLAG ? -1 : state;
  }

  // Each rule calls `settle` for what it proves, and returns false if it cannot be met.
  byNumber(cell, settle) {
    let lacking = this.number(cell);
    if (lacking < 0) return true;
    const unknown = [];
    for (const near of this.board.neighbours(cell)) {
      const state = this.board.isMine(near, this.known);
      if (state === UNKNOWN) unknown.push(this.board.placeOf[near]);
      else lacking -= state;
    }
    if (lacking === 0 || lacking === unknown.length)
      unknown.forEach((place) => settle(place, Number(lacking > 0)));
    return lacking >= 0 && lacking <= unknown.length;
  }

  // A gadget's numbers allow only its rows.
  byPart({ shape, places }, settle) {
    const fits = (mines) => places.every((place, index) => this.known[place] !== 1 - mines[index]);
    const left = shape.layouts.filter(fits);
    places.forEach((place, index) => {
      const agreed = left.length && left.every((mines) => mines[index] === left[0][index]);
      if (agreed && this.known[place] === UNKNOWN) settle(place, left[0][index]);
    });
    return left.length > 0;
  }

  // Applies the rules around each place in the queue, which grows by what they settle.
  spread(queue, most, onSettled) {
    const settle = (place, value) => {
      this.known[place] = value;
      queue.push(place);
      onSettled?.(place);
    };
    for (let next = 0; next < Math.min(queue.length, most); next++) {
      const cell = this.board.covered[queue[next]];
      const part = this.board.parts[this.board.partOf[queue[next]]];
      if (part && !this.byPart(part, settle)) return false;
      if (![cell, ...this.board.neighbours(cell)].every((near) => this.byNumber(near, settle))) return false;
    }
    return true;
  }

  refutes(place, value) {
    const trail = [place];
    this.known[place] = value;
    const possible = this.spread(trail, PROBE_STEPS);
    for (const supposed of trail) this.known[supposed] = UNKNOWN;
    return !possible;
  }

  // Settles all that follows from these places, trying both values beside the numbers that were opened.
  conclude(queue, onSettled) {
    const doubtful = new Set();
    while (queue.length) {
      this.spread(queue, Infinity, onSettled);
      for (const place of queue.splice(0)) {
        if (this.shown[place] < 0) continue;
        for (const near of this.board.neighbours(this.board.covered[place])) {
          if (this.board.isMine(near, this.known) === UNKNOWN) doubtful.add(this.board.placeOf[near]);
        }
      }
      for (const place of doubtful) {
        const wrong =
          this.known[place] === UNKNOWN ? [0, 1].find((value) => this.refutes(place, value)) : undefined;
        if (wrong !== undefined) {
          this.known[place] = 1 - wrong;
          queue.push(place);
          onSettled(place);
        }
        if (this.known[place] !== UNKNOWN) doubtful.delete(place);
      }
    }
  }
}

class Game {
  constructor(board, mines) {
    Object.assign(this, { board, mines, logic: new Logic(board), fatal: -1, assisted: false });
    this.flagged = new Uint8Array(mines.length);
    this.left = mines.length - mines.reduce((sum, mine) => sum + mine, 0);
  }

  get over() {
    return this.fatal >= 0 || this.left === 0;
  }

  flag(place) {
    if (!this.over && this.logic.known[place] === UNKNOWN) this.flagged[place] ^= 1;
  }

  open(place, assist) {
    if (this.over || this.flagged[place] || this.logic.known[place] !== UNKNOWN) return;
    const opened = [place];
    for (const next of opened) {
      if (this.logic.known[next] !== UNKNOWN) continue;
      this.reveal(next);
      if (this.logic.shown[next] !== 0) continue;
      const around = this.board.neighbours(this.board.covered[next]).map((near) => this.board.placeOf[near]);
      opened.push(...around.filter((near) => near >= 0));
    }
    if (assist && !this.over) {
      const changed = this.assisted ? opened : opened.concat(this.unexamined());
      this.logic.conclude(changed, (proved) => this.logic.known[proved] || this.reveal(proved));
    }
    this.assisted = assist;
  }

  // Where logic may start, beside the last move: among gadgets, only at constants and known cells.
  unexamined() {
    const { board, logic } = this;
    const all = Array.from(this.mines.keys());
    if (!board.parts.length) return all;
    const starts = board.parts.filter(({ shape }) => shape.rows.length === 1).flatMap(({ places }) => places);
    return starts.concat(all.filter((place) => logic.known[place] !== UNKNOWN));
  }

  reveal(place) {
    if (this.mines[place]) {
      this.fatal = place;
      return;
    }
    const around = this.board.neighbours(this.board.covered[place]);
    this.logic.shown[place] = around.reduce((sum, near) => sum + this.board.isMine(near, this.mines), 0);
    this.logic.known[place] = 0;
    this.left--;
  }
}
