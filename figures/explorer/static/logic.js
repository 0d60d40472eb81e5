// What the open cells prove by local reasoning. It never sees the hidden mines.

// How far a supposition is followed on a board that has no gadgets.
const PROBE_STEPS = 400;
// On a larger board, no supposition is tried beside the numbers that were open from the start.
const MOST_PROBED_PLACES = 20000;

class Logic {
  constructor(board) {
    this.board = board;
    // For each place: 0 safe, 1 a mine, or UNKNOWN; and the code that it shows once it is open.
    this.known = new Uint8Array(board.covered.length).fill(UNKNOWN);
    this.shown = new Int16Array(board.covered.length).fill(-1);
    // The places around which the rules are yet to be applied, and those where both values are to be tried.
    this.pending = [];
    this.doubtful = new Set();
    this.hasBegun = false;
  }

  // Nothing is known until it is asked for, so that a page does not answer its own question.
  begin() {
    this.hasBegun = true;
    if (this.board.parts.length) this.startAtConstants();
    else this.startEverywhere();
  }

  startAtConstants() {
    const settle = this.settler(this.pending);
    for (const place of this.board.wires[0]?.places ?? []) settle(place, this.board.literals[place]);
    for (const part of this.board.parts) this.byPart(part, settle);
    for (const cell of this.board.data.provedSafe) settle(this.board.placeOf[cell], 0);
    // The last coin of a pspace board shows only by trying both of its values.
    for (const { role, cell } of this.board.data.signals)
      if (role === "coin") this.doubt(this.board.placeOf[cell]);
  }

  startEverywhere() {
    const { board } = this;
    this.pending = Array.from(this.known.keys());
    if (this.known.length > MOST_PROBED_PLACES) return;
    const touchesNumber = (place) =>
      board.rule.near(board.covered[place]).some((near) => this.clueAt(near) >= 0);
    this.doubtful = new Set(this.pending.filter(touchesNumber));
  }

  see(place, code) {
    const { board } = this;
    this.shown[place] = code;
    if (this.known[place] === UNKNOWN || board.tells(board.covered[place])) this.pending.push(place);
    this.known[place] = 0;
    if (board.tells(board.covered[place]))
      board.placesOf(board.rule.sees(board.covered[place])).forEach(this.doubt, this);
  }

  doubt(place) {
    this.doubtful.add(place);
  }

  // Takes in a value that was proved in another way.
  learn(place, value, onSettled) {
    this.settler(this.pending, onSettled)(place, value);
  }

  // The code that a cell now shows, or -1.
  clueAt(cell) {
    const { board } = this;
    return board.cells[cell] === COVERED ? this.shown[board.placeOf[cell]] : board.clueAt(cell);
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

  // Each way of reasoning calls `settle` for what it proves, and returns false on a contradiction.
  byRule(cell, settle) {
    const { board } = this;
    if (!board.tells(cell)) return true;
    return board.rule.constraints(cell, this.clueAt(cell)).every((constraint) => {
      const forced = constraint.forces((other) => board.isMine(other, this.known));
      return forced?.every(([other, value]) => settle(board.placeOf[other], value));
    });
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
      if (![cell, ...board.rule.near(cell)].every((near) => this.byRule(near, settle))) return false;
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
    if (!this.hasBegun) this.begin();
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
