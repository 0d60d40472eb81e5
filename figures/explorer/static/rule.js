// The rule of the game, read from tables. No other script knows what a clue means.
//
// A clue is a code. Bit i of a pattern says whether the i-th of some cells is a mine, and a cell off the
// board is -1. A function `mineAt(cell)` gives 1, 0 or UNKNOWN, and 0 off the board.

const UNKNOWN = 2;

function patternOf(cells, mineAt) {
  return cells.reduce((pattern, cell, index) => pattern | ((mineAt(cell) === 1) << index), 0);
}

// A condition on a few cells, as a table of their patterns.
class Constraint {
  constructor(cells, allows) {
    Object.assign(this, { cells, allows });
  }

  // The pairs [cell, value] that it forces on its unknown cells, or null if it cannot be met.
  forces(mineAt) {
    const known = patternOf(this.cells, mineAt);
    const unknown = patternOf(this.cells, (cell) => Number(mineAt(cell) === UNKNOWN));
    let [canBeMine, canBeSafe, possible] = [0, 0, false];
    let added = 0;
    do {
      if (this.allows(known | added)) {
        canBeMine |= added;
        canBeSafe |= unknown & ~added;
        possible = true;
      }
      // The next subset of the unknown cells.
      added = (added - unknown) & unknown;
    } while (added);
    if (!possible) return null;
    const forced = canBeMine ^ canBeSafe;
    return this.cells.flatMap((cell, index) =>
      (forced >> index) & 1 ? [[cell, (canBeMine >> index) & 1]] : [],
    );
  }
}

function onesIn(pattern) {
  return pattern && 1 + onesIn(pattern & (pattern - 1));
}

// The fast case: some cells hold so many mines.
class Count extends Constraint {
  constructor(cells, total) {
    super(cells, (pattern) => onesIn(pattern) === total);
    this.total = total;
  }

  forces(mineAt) {
    const unknown = this.cells.filter((cell) => mineAt(cell) === UNKNOWN);
    const lacking = this.total - onesIn(patternOf(this.cells, mineAt));
    if (lacking < 0 || lacking > unknown.length) return null;
    if (lacking > 0 && lacking < unknown.length) return [];
    return unknown.map((cell) => [cell, Number(lacking > 0)]);
  }
}

class Rule {
  // `board` gives only its size, so one rule serves every board of a page.
  static async load(data, board) {
    for (const kind of data.kinds) {
      kind.outcomes &&= await unpack(kind.outcomes, Uint16Array);
      for (const ban of kind.bans) ban.allowed = await unpack(ban.allowed, Uint8Array);
    }
    return Object.assign(new Rule(), data, { board, forbids: data.kinds.some(({ bans }) => bans.length) });
  }

  kindAt(x, y) {
    const { period } = this;
    return this.kinds[(y % period[1]) * period[0] + (x % period[0])];
  }

  kindOf(cell) {
    return this.kindAt(...this.board.position(cell));
  }

  // The cells on the board that a cell's clue depends on.
  sees(cell) {
    return this.onBoard(cell, this.kindOf(cell).steps);
  }

  // The other cells on the board that it reads or is read by, in a clue or a forbidden pattern.
  near(cell) {
    return this.onBoard(cell, this.kindOf(cell).near);
  }

  neighbours(cell) {
    return this.onBoard(cell, this.kindOf(cell).neighbours);
  }

  onBoard(cell, steps) {
    return this.board.stepsFrom(cell, steps).filter((other) => other >= 0);
  }

  // The index in `sets` of the clues that a cell may show if it is safe.
  outcome(cell, mineAt) {
    const { steps, outcomes } = this.kindOf(cell);
    const pattern = patternOf(this.board.stepsFrom(cell, steps), mineAt);
    return outcomes ? outcomes[pattern] : onesIn(pattern);
  }

  shows(cell, mineAt) {
    return this.sets[this.outcome(cell, mineAt)];
  }

  get givesChoice() {
    return this.sets.some((codes) => codes.length > 1);
  }

  clue(cell, code) {
    const { steps, outcomes } = this.kindOf(cell);
    const cells = this.board.stepsFrom(cell, steps);
    if (!outcomes) return new Count(cells, code);
    return new Constraint(cells, (pattern) => this.sets[outcomes[pattern]].includes(code));
  }

  // What must hold round a cell, whether it is open or not.
  forbidden(cell) {
    if (!this.forbids) return [];
    const at = (steps) => this.board.stepsFrom(cell, steps);
    return this.kindOf(cell)
      .bans.filter((ban) => !at(ban.inside).includes(-1) && at(ban.outside).every((other) => other < 0))
      .map((ban) => new Constraint(at(ban.steps), (pattern) => ban.allowed[pattern] === 1));
  }

  // All that must hold round a cell that shows this code, or -1 for none.
  constraints(cell, code) {
    return code < 0 ? this.forbidden(cell) : [this.clue(cell, code), ...this.forbidden(cell)];
  }

  // Whether a clue proves some cells safe, given what `mineAt` knows.
  clears(cell, code, cells, mineAt) {
    const forced = new Map(this.clue(cell, code).forces(mineAt));
    return cells.every((other) => forced.get(other) === 0);
  }

  // Whether a clue by itself proves every neighbour safe, as a plain zero does.
  cascades(cell, code) {
    return this.clears(cell, code, this.neighbours(cell), (other) =>
      other < 0 || other === cell ? 0 : UNKNOWN,
    );
  }
}
