// Best play, where a position has few enough layouts to list. A move that can show only one clue may be put
// off to the end, so only the cells that tell something are tried. That needs one total for all layouts.

const MOST_LISTED = 2n ** 14n;
const MOST_VARIABLES = 1000;
const MOST_STEPS = 2e7;
const MINED = -1;

class BestPlay {
  // Null where it cannot be worked out.
  static of(board, layouts, isOpen) {
    const isFair = board.keepsTotal && (board.silent || !board.rule.givesChoice);
    const isSmall = layouts.total <= MOST_LISTED && layouts.order.length <= MOST_VARIABLES;
    if (!isFair || !isSmall || layouts.loose.length) return null;
    const places = board.silent ? board.placesOf([...board.peeks.keys()]) : board.covered.keys();
    const telling = [...places].filter((place) => !isOpen(place) && !layouts.safety(place).isImpossible);
    if (!board.silent && telling.length > FEW_PLACES) return null;
    const play = new BestPlay(board, layouts, telling);
    return Number.isNaN(play.most) ? null : play;
  }

  constructor(board, layouts, telling) {
    Object.assign(this, { layouts, telling, steps: 0, remembered: new Map() });
    // For each telling cell, what it shows in each layout.
    this.columns = telling.map(() => []);
    layouts.forEach((mines) => {
      const mineAt = (cell) => board.isMine(cell, mines);
      telling.forEach((place, index) =>
        this.columns[index].push(mines[place] ? MINED : board.rule.outcome(board.covered[place], mineAt)),
      );
    });
    this.most = this.won([...Array(Number(layouts.total)).keys()]);
  }

  // How many of some layouts best play wins. It is NaN if that takes too long to tell.
  won(some) {
    if (some.length < 2) return some.length;
    const key = String.fromCharCode(...some);
    if (!this.remembered.has(key)) this.remembered.set(key, this.search(some));
    return this.remembered.get(key);
  }

  search(some) {
    const guesses = [];
    for (const column of this.columns) {
      if ((this.steps += some.length + 10) > MOST_STEPS) return NaN;
      const groups = new Map();
      for (const layout of some) appendTo(groups, column[layout], layout);
      const isRisky = groups.delete(MINED);
      if (groups.size < 2) continue;
      // A safe cell that tells something can do no harm.
      if (!isRisky) return this.wonInAll(groups);
      guesses.push(groups);
    }
    return Math.max(1, ...guesses.map(this.wonInAll, this));
  }

  wonInAll(groups) {
    return sum([...groups.values()].map(this.won, this));
  }

  // The chance of winning by best play.
  get chance() {
    return new Chance(this.most, this.layouts.total);
  }

  // The chance of winning for a player who opens a place, and then plays best. Null if it takes too long.
  chanceAfter(place) {
    const safe = [];
    let layout = 0;
    this.layouts.forEach((mines) => {
      if (!mines[place]) safe.push(layout);
      layout++;
    });
    this.steps = 0;
    const won = this.won(safe);
    return Number.isNaN(won) ? null : new Chance(won, this.layouts.total);
  }

  // A best guess, if one that tells something is found.
  get move() {
    this.steps = 0;
    return this.telling.find((place, index) => {
      const safe = [...this.columns[index].keys()].filter((layout) => this.columns[index][layout] !== MINED);
      return this.won(safe) === this.most;
    });
  }
}

// Best play on a pp board of any size: a right bet on the output wins, and nothing else wins more.
class BetOnOutput {
  constructor(board, layouts) {
    Object.assign(this, { board, layouts });
    const peeks = board.placesOf([...board.peeks.keys()]);
    this.move = safestOf(peeks, layouts);
    this.chance = layouts.safety(this.move);
  }

  chanceAfter(place) {
    const { literals } = this.board;
    return literals[place] >> 1 === literals[this.move] >> 1 ? this.layouts.safety(place) : null;
  }
}

function safestOf(places, layouts) {
  return places.reduce((best, place) => (layouts.safety(place).exceeds(layouts.safety(best)) ? place : best));
}
