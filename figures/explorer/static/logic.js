// What the open cells prove. It never sees the hidden mines.

const UNKNOWN = 2;
// How far a supposition is followed on a board that has no gadgets.
const PROBE_STEPS = 400;
// On a larger board, no supposition is tried beside the numbers that were open from the start.
const MOST_PROBED_PLACES = 20000;

class Logic {
  constructor(board) {
    this.board = board;
    // For each place: 0 safe, 1 a mine, or UNKNOWN; and the number that it shows once it is open.
    this.known = new Uint8Array(board.covered.length).fill(UNKNOWN);
    this.shown = new Int8Array(board.covered.length).fill(-1);
    // The places around which the rules are yet to be applied, and those where both values are to be tried.
    this.pending = [];
    this.doubtful = new Set();
    if (board.parts.length) this.startAtConstants();
    else this.startEverywhere();
  }

  startAtConstants() {
    const settle = this.settler(this.pending);
    for (const place of this.board.wires[0]?.places ?? []) settle(place, this.board.literals[place]);
    for (const part of this.board.parts) this.byPart(part, settle);
  }

  startEverywhere() {
    const { board } = this;
    this.pending = Array.from(this.known.keys());
    if (this.known.length > MOST_PROBED_PLACES) return;
    const touchesNumber = (place) =>
      board.neighbours(board.covered[place]).some((near) => this.number(near) >= 0);
    this.doubtful = new Set(this.pending.filter(touchesNumber));
  }

  see(place, number) {
    const { board } = this;
    this.shown[place] = number;
    if (this.known[place] === UNKNOWN || board.tells(board.covered[place])) this.pending.push(place);
    this.known[place] = 0;
    if (board.tells(board.covered[place])) board.placesAround(board.covered[place]).forEach(this.doubt, this);
  }

  doubt(place) {
    this.doubtful.add(place);
  }

  number(cell) {
    const state = this.board.cells[cell];
    return state === COVERED ? this.shown[this.board.placeOf[cell]] : state === FLAG ? -1 : state;
  }

  // A function that gives a place its value and queues it. It returns false if the place has the other value.
  settler(queue, onSettled) {
    return (place, value) => {
      if (this.known[place] !== UNKNOWN) return this.known[place] !== 1 - value;
      this.known[place] = value;
      queue.push(place);
      onSettled?.(place);
      return true;
    };
  }

  // Each rule calls `settle` for what it proves, and returns false if it cannot be met.
  byNumber(cell, settle) {
    let lacking = this.number(cell);
    if (lacking < 0 || !this.board.tells(cell)) return true;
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
      if (left.length && left.every((mines) => mines[index] === left[0][index]))
        settle(place, left[0][index]);
    });
    return left.length > 0;
  }

  // A wire's numbers tie all its cells together. Its first cell passes the value on to the others.
  byWire(place, settle) {
    const { literals, wires } = this.board;
    const wire = wires[literals[place] >> 1];
    if (!wire || this.known[place] === UNKNOWN) return true;
    const follow = (other) => settle(other, this.known[place] ^ ((literals[place] ^ literals[other]) & 1));
    if (place !== wire.places[0]) return follow(wire.places[0]);
    return wire.places.every(follow) && wire.parts.every((part) => this.byPart(part, settle));
  }

  // Applies the rules around each place in the queue, which grows by what they settle.
  spread(queue, most, onSettled) {
    const { board } = this;
    const settle = this.settler(queue, onSettled);
    for (let next = 0; next < Math.min(queue.length, most); next++) {
      const place = queue[next];
      const [cell, part] = [board.covered[place], board.parts[board.partOf[place]]];
      if (!this.byWire(place, settle) || (part && !this.byPart(part, settle))) return false;
      if (![cell, ...board.neighbours(cell)].every((near) => this.byNumber(near, settle))) return false;
    }
    return true;
  }

  refutes(place, value) {
    const trail = [place];
    this.known[place] = value;
    const possible = this.spread(trail, this.board.parts.length ? Infinity : PROBE_STEPS);
    for (const supposed of trail) this.known[supposed] = UNKNOWN;
    return !possible;
  }

  // Settles what follows from all that has been seen. `onSettled` may open a cell, and so add to that.
  conclude(onSettled) {
    const settle = this.settler(this.pending, onSettled);
    while (this.pending.length) {
      this.spread(this.pending, Infinity, onSettled);
      this.pending.length = 0;
      for (const place of this.doubtful) {
        for (const value of [0, 1]) {
          if (this.known[place] === UNKNOWN && this.refutes(place, value)) settle(place, 1 - value);
        }
        if (this.known[place] !== UNKNOWN) this.doubtful.delete(place);
        if (this.pending.length) break;
      }
    }
  }
}
